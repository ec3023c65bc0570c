"""The tests that every game should pass, and tools for testing a game's own rules. This package needs pytest.

Importing it turns on numba's bounds checks, here and in child processes, unless `NUMBA_BOUNDSCHECK` is already set.
"""

import os

import numba
import pytest

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
numba.config.reload_config()
# pytest shows the values in a failed assertion only for the modules that it hears of before they are imported.
pytest.register_assert_rewrite(f"{__name__}.contract")

from lichsim.testing.contract import GameContract  # noqa: E402
from lichsim.testing.playing import first_scenario, play  # noqa: E402
from lichsim.testing.stepper import Stepper  # noqa: E402

__all__ = ["GameContract", "Stepper", "first_scenario", "play"]

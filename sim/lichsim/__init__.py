"""Monte Carlo balance toolkit for tabletop games. These names are the public API; everything else is private."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lichsim.analysis.results import Results, load
    from lichsim.batch.replay import board, replay
    from lichsim.batch.runner import run
    from lichsim.core.errors import InputError, RunError
    from lichsim.core.luck import random_below
    from lichsim.plugins.decorator import policy
    from lichsim.studies.balance import balance
    from lichsim.studies.sensitivity import sensitivity
    from lichsim.studies.tuning import tune

__all__ = [
    "InputError",
    "Results",
    "RunError",
    "balance",
    "board",
    "load",
    "policy",
    "random_below",
    "replay",
    "run",
    "sensitivity",
    "tune",
]

# Imported on first use, so that `lichsim --help` need not wait for numba and pandas.
_HOMES = {
    "InputError": "core.errors",
    "RunError": "core.errors",
    "Results": "analysis.results",
    "balance": "studies.balance",
    "board": "batch.replay",
    "load": "analysis.results",
    "policy": "plugins.decorator",
    "random_below": "core.luck",
    "replay": "batch.replay",
    "run": "batch.runner",
    "sensitivity": "studies.sensitivity",
    "tune": "studies.tuning",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

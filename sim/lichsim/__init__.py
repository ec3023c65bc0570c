"""lichsim is a Monte Carlo balance toolkit for tabletop games. The names in `__all__` are its public API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lichsim.engine.rng import random_below
    from lichsim.errors import InputError, RunError
    from lichsim.execution.results import Results, load
    from lichsim.user_policies.decorator import policy
    from lichsim.workflows.balance import balance
    from lichsim.workflows.calibrate import calibrate
    from lichsim.workflows.env import env
    from lichsim.workflows.make import make
    from lichsim.workflows.replay import board, replay
    from lichsim.workflows.run import run
    from lichsim.workflows.sensitivity import sensitivity
    from lichsim.workflows.tune import tune

__all__ = [
    "InputError",
    "Results",
    "RunError",
    "balance",
    "board",
    "calibrate",
    "env",
    "load",
    "make",
    "policy",
    "random_below",
    "replay",
    "run",
    "sensitivity",
    "tune",
]

# The module of each public name. It is imported on first use, so that the command line starts without numba and pandas.
_MODULES = {
    "InputError": "errors",
    "RunError": "errors",
    "Results": "execution.results",
    "balance": "workflows.balance",
    "board": "workflows.replay",
    "calibrate": "workflows.calibrate",
    "env": "workflows.env",
    "load": "execution.results",
    "make": "workflows.make",
    "policy": "user_policies.decorator",
    "random_below": "engine.rng",
    "replay": "workflows.replay",
    "run": "workflows.run",
    "sensitivity": "workflows.sensitivity",
    "tune": "workflows.tune",
}


def __getattr__(name: str) -> Any:
    """Import and return a public name when it is asked for."""
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

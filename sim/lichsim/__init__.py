"""Monte Carlo balance toolkit for tabletop games. These names are the public API; everything else is private."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lichsim.analysis.results import Results, load
    from lichsim.engine.rng import random_below
    from lichsim.errors import InputError, RunError
    from lichsim.user_policies.decorator import policy
    from lichsim.workflows.balance import balance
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
    "InputError": "errors",
    "RunError": "errors",
    "Results": "analysis.results",
    "balance": "workflows.balance",
    "board": "workflows.replay",
    "load": "analysis.results",
    "policy": "user_policies.decorator",
    "random_below": "engine.rng",
    "replay": "workflows.replay",
    "run": "workflows.run",
    "sensitivity": "workflows.sensitivity",
    "tune": "workflows.tune",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Calls compiled entry points without the checks that numba makes on every call."""

from collections.abc import Callable
from typing import Any

from lichsim.compiler.jit import JIT_IS_OFF


def without_dispatcher(entry: Any) -> Callable[..., Any]:
    """Return the machine code behind an entry point that has one signature, or the function itself if the JIT is off.

    numba's dispatcher can take longer to work out the arguments' types than a whole game takes to play. Without it,
    nothing checks those types, so the caller must pass exactly the ones that were compiled.
    """
    function: Callable[..., Any] = entry if JIT_IS_OFF else entry.overloads[entry.signatures[0]].entry_point
    return function

"""What the two ways of compiling, with our subclasses of numba and without them, have in common."""

import types
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numba

Function = Callable[..., Any]
Options = Mapping[str, Any]
"""Keyword arguments for `numba.jit`."""
RARELY_RUN = "is_rarely_run"
"""The attribute that marks a function of `jit_rarely_run`. numba has no option for that."""


class EntryPoint(NamedTuple):
    """A function to compile for one signature, so that Python can call it."""

    function: Function
    signature: Any
    options: Options
    checked: bool
    """The code is a user's, so it gets bounds checks and may use all that numba offers."""
    cache_key: str | None
    """A text that names all the source and settings behind the machine code, or None to skip the cache."""
    on_compile: Callable[[], None]
    """The backend calls this before it compiles, but not before it loads from the cache."""


class Tracer(Protocol):
    """Finds the line at which compiled code failed. Traced code holds an address, so it must never be cached."""

    @property
    def name(self) -> str:
        """A name that no other tracer in this process has."""

    @property
    def options(self) -> Options:
        """The options under which a function notes each line that it reaches."""

    @property
    def last_line(self) -> tuple[str, int] | None:
        """The file and the line that traced code reached last, or None if none has run."""


class Backend(Protocol):
    """One way to turn Python functions into machine code."""

    def inner_function(self, function: Function, options: Options) -> Function:
        """Return a form of `function` that is compiled for compiled callers, and runs as Python for Python's."""

    def overload_options(self, options: Options) -> Options:
        """Return the `jit_options` under which an overload is compiled like an inner function with `options`."""

    def implementation(self, function: Function) -> Function:
        """Return what an overload must hand to numba to have `function` compiled."""

    def compile_entry(self, entry: EntryPoint) -> Function:
        """Return a numba dispatcher that holds the entry point, compiled or loaded from the cache."""

    def new_tracer(self) -> Tracer | None:
        """Return a new tracer, or None if this backend cannot trace."""


def widened(argument_type: Any) -> Any:
    """Return the type for which an inner function is compiled when it is given an argument of this numba type.

    Every whole number becomes an int64. Otherwise numba would compile again for each width, enum and literal.
    """
    is_whole = isinstance(argument_type, numba.types.Integer | numba.types.IntEnumMember)
    return numba.types.int64 if is_whole else numba.types.unliteral(argument_type)


def renamed(function: Function, name: str) -> Function:
    """Return a copy of a function under another name. Machine code is linked by name, so each version needs one."""
    copy = types.FunctionType(
        function.__code__, function.__globals__, name, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = name
    return copy

"""The project's one way to compile: `jit` for functions that compiled code calls, `compile_entry` for Python's."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite
import numba

from lichsim.compiler.backend import RARELY_RUN, EntryPoint, Function, Options, renamed
from lichsim.compiler.code_hash import code_hash
from lichsim.compiler.switch import backend, warn_once_if_untested

F = TypeVar("F", bound=Callable[..., Any])

JIT_IS_OFF = bool(numba.config.DISABLE_JIT)
"""NUMBA_DISABLE_JIT is set, so everything runs as plain Python."""

# Game code allocates nothing, so it needs no reference counts, which cost both compile and run time.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
_CHECKED_OPTIONS = {"nopython": True, "boundscheck": True}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
OVERLOAD_OPTIONS = backend.overload_options(_INNER_OPTIONS)
"""The `jit_options` under which a numba overload is compiled like a `jit` function."""


def jit(function: F) -> F:
    """Decorate a function so that it is compiled into each compiled caller. Called from Python, it runs as Python.

    The function takes records, arrays and numbers by position. It must not allocate, so it makes no lists or arrays,
    and it must not use a negative index or call itself.
    """
    return _inner(function, _INNER_OPTIONS)


def jit_out_of_line(function: F) -> F:
    """Decorate a function as `jit` does, but let its callers share one copy of the machine code.

    Use it for large functions, to keep compiling short.
    """
    return _inner(function, {**_INNER_OPTIONS, "forceinline": False})


def jit_rarely_run(function: F) -> F:
    """Decorate a function as `jit_out_of_line` does, and have its callers laid out for the case that it is not called.

    Use it for what boxed content never or hardly ever does, so that such code does not slow the rest.
    """
    vars(function)[RARELY_RUN] = True
    return jit_out_of_line(function)


def _inner(function: F, options: Options) -> F:
    if JIT_IS_OFF:
        vars(function).update(py_func=function, targetoptions=options)  # With these, `code_hash` still follows it.
        return function
    return cast(F, backend.inner_function(function, options))


def implementation(function: Function) -> Function:
    """Return what a numba overload must return to have `function` compiled, whether it is plain or jitted."""
    return backend.implementation(getattr(function, "py_func", function))


def compile_entry(
    function: Function,
    signature: Any,
    *,
    name: str,
    source_hash: str | None,
    on_compile: Callable[[], None] = lambda: None,
    checked: bool = False,
    nogil: bool = False,
) -> Function:
    """Compile a function for Python to call, or load it from the cache.

    Args:
        function: A plain function. The cache's key covers it and all that it refers to by name.
        signature: The numba signature to compile it for.
        name: The name of its machine code. One function that is compiled for two games needs two names.
        source_hash: A hash of any other code that is compiled into it, such as the rules behind a call that serves
            every game. None skips the cache.
        on_compile: This is called before a compilation, but not before a load from the cache.
        checked: Add bounds checks and allow allocation, for code that is not ours.
        nogil: Let other threads run during a call.

    Returns:
        A numba dispatcher with that one signature, or `function` itself if the JIT is off.
    """
    if JIT_IS_OFF:
        return function
    warn_once_if_untested()
    options = {**(_CHECKED_OPTIONS if checked else _OPTIONS), "nogil": nogil}
    cache_key = None
    if source_hash is not None:
        tools = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__)
        settings = (options, numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT)
        cache_key = f"{name} {source_hash} {code_hash(function)} {signature} {tools} {settings}"
    return backend.compile_entry(
        EntryPoint(renamed(function, name), signature, options, checked, cache_key, on_compile)
    )

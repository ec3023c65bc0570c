"""The project's one way to compile: `jit` for functions that compiled code calls, `compile_entry` for Python's."""

import pickle
import sys
import types as pytypes
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core import serialize, types
from numba.core.caching import NullCache
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from lichsim.compiler import cache
from lichsim.compiler.code_hash import code_hash
from lichsim.compiler.lowering import Pipeline

F = TypeVar("F", bound=Callable[..., Any])

JIT_IS_OFF = bool(numba.config.DISABLE_JIT)

# Game code allocates nothing, so it needs no reference counts, which cost both compile and run time.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
OVERLOAD_OPTIONS = {**_INNER_OPTIONS, "pipeline_class": Pipeline}


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    """Compiles once for all whole numbers; numba would compile again for each width, enum and literal."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        widened = tuple(_widen(argument) for argument in args)
        return super().get_call_template(widened, {name: _widen(value) for name, value in kws.items()})

    def __call__(self, *args: Any) -> Any:
        # There is no compiled wrapper for Python to call.
        return self.py_func(*args)


def _widen(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer | types.IntEnumMember) else types.unliteral(argument)


def _inner(function: F, options: dict[str, Any]) -> F:
    if JIT_IS_OFF:
        vars(function).update(py_func=function, targetoptions=options)  # So that `code_hash` still follows it.
        return function
    return cast(F, _InnerFunction(function, targetoptions=options, pipeline_class=Pipeline))


def jit(function: F) -> F:
    """Compile `function` into each of its callers. Called from Python, it runs as Python."""
    return _inner(function, dict(_INNER_OPTIONS))


def jit_out_of_line(function: F) -> F:
    """Like `jit`, but callers share one copy. For large or rarely run functions, to keep compiling short."""
    return _inner(function, {**_INNER_OPTIONS, "forceinline": False})


def compile_entry(
    function: Callable[..., Any],
    signature: Any,
    *,
    name: str,
    source_hash: str | None,
    on_compile: Callable[[], None] = lambda: None,
    checked: bool = False,
    nogil: bool = False,
) -> Callable[..., Any]:
    """Compile `function` for one signature, or load it from the cache.

    The cache's key covers what `function` refers to by name. `source_hash` must cover any other code that is compiled
    into it, such as the rules behind a generic call; None skips the cache. `checked` adds bounds checks and allows
    allocation, for code that is not ours. `on_compile` is called before a compilation, not before a load.
    """
    if JIT_IS_OFF:
        return function
    # Machine code is linked by name, so one function compiled for two games needs two names.
    renamed = pytypes.FunctionType(function.__code__, function.__globals__, name, None, function.__closure__)
    renamed.__qualname__ = name
    options = {"nopython": True, "boundscheck": True} if checked else dict(_OPTIONS)
    options["nogil"] = nogil
    entry = CPUDispatcher(renamed, targetoptions=options, pipeline_class=Compiler if checked else Pipeline)
    if source_hash is not None:
        entry._cache = _DiskCache(f"{name} {source_hash} {code_hash(function)}", checked)
    with numba.core.event.install_listener("numba:compile", _FirstCompile(on_compile)):
        entry.compile(signature)
    entry.disable_compile()
    return cast(Callable[..., Any], entry)


class _DiskCache(NullCache):  # type: ignore[misc]
    """Stands in for numba's own cache, which checks nothing that it loads and cannot use a read-only folder."""

    def __init__(self, source: str, checked: bool) -> None:
        self._source, self._checked = source, checked

    def _key(self, signature: Any, context: Any) -> str:
        """Name all that the machine code depends on. Machines that share a home folder can have different CPUs."""
        tools = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__)
        options = (self._checked, numba.config.BOUNDSCHECK, numba.config.OPT)
        system_and_cpu = context.codegen().magic_tuple()
        return f"{self._source} {signature} {tools} {options} {system_and_cpu}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (code := cache.load(self._key(signature, context))) is None:
            return None
        if self._checked:
            context.refresh()
        else:
            # A refresh imports all that numba can compile, which takes half a second. Our own code needs none of it.
            rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Code that holds an address in this process, such as that of a large global array, is useless to another.
        if not compiled.library.has_dynamic_globals and not compiled.lifted:
            cache.save(self._key(signature, compiled.target_context), serialize.dumps(compiled._reduce()))


class _FirstCompile(numba.core.event.Listener):  # type: ignore[misc]
    def __init__(self, callback: Callable[[], None]) -> None:
        self.callbacks = [callback]

    def on_start(self, event: Any) -> None:
        if self.callbacks:
            self.callbacks.pop()()

    def on_end(self, event: Any) -> None:
        pass

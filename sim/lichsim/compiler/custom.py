"""The backend that subclasses numba's dispatcher, pipeline and cache. `switch.py` decides whether it is imported."""

import pickle
from collections.abc import Callable
from typing import Any, cast

from numba.core import event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from lichsim.compiler import cache
from lichsim.compiler.backend import EntryPoint, Function, Options, Tracer, widened
from lichsim.compiler.lowering import Pipeline
from lichsim.compiler.tracing import LineTracer


class CustomBackend:
    """Compiles each entry point as one whole program. `Backend` describes the methods."""

    def inner_function(self, function: Function, options: Options) -> Function:
        return cast(Function, _InnerFunction(function, targetoptions=dict(options), pipeline_class=Pipeline))

    def overload_options(self, options: Options) -> Options:
        return {**options, "pipeline_class": Pipeline}

    def implementation(self, function: Function) -> Function:
        return function

    def compile_entry(self, entry: EntryPoint) -> Function:
        pipeline = Compiler if entry.checked else Pipeline
        dispatcher = CPUDispatcher(entry.function, targetoptions=dict(entry.options), pipeline_class=pipeline)
        if entry.cache_key is not None:
            # Machines that share a home folder can have different CPUs.
            system_and_cpu = dispatcher.targetctx.codegen().magic_tuple()
            dispatcher._cache = _DiskCache(f"{entry.cache_key} {system_and_cpu}", entry.checked)
        with event.install_listener("numba:compile", _FirstCompile(entry.on_compile)):
            dispatcher.compile(entry.signature)
        dispatcher.disable_compile()
        return cast(Function, dispatcher)

    def new_tracer(self) -> Tracer | None:
        return LineTracer()


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that compiles once for all whole numbers, and runs as Python when Python calls it."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        return super().get_call_template(tuple(map(widened, args)), {name: widened(kws[name]) for name in kws})

    def __call__(self, *args: Any) -> Any:
        return self.py_func(*args)


class _DiskCache(NullCache):  # type: ignore[misc]
    """Keeps one entry point's machine code in our cache, under a key that covers all the code compiled into it.

    numba's own cache would miss an edit in a callee, checks nothing that it loads, and cannot use a read-only folder.
    """

    def __init__(self, key: str, checked: bool) -> None:
        self.key, self._checked = key, checked

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (code := cache.load(self.key)) is None:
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
            cache.save(self.key, serialize.dumps(compiled._reduce()))


class _FirstCompile(event.Listener):  # type: ignore[misc]
    """Calls a function once, when numba first starts to compile anything."""

    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback, self._has_called = callback, False

    def on_start(self, event: Any) -> None:
        if not self._has_called:
            self._has_called = True
            self._callback()

    def on_end(self, event: Any) -> None:
        pass

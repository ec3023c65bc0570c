"""The backend that subclasses nothing of numba's. It uses `numba.jit`, numba's extension API and numba's own cache."""

import contextlib
import functools
import hashlib
import inspect
import pickle
import tempfile
import threading
import uuid
import warnings
from pathlib import Path
from typing import Any, cast

import llvmlite.binding as llvm
import numba
from numba.extending import lower_builtin, type_callable

from lichsim.compiler import cache
from lichsim.compiler.backend import EntryPoint, Function, Options, Tracer, renamed, widened

_PROCESS_NAME = uuid.uuid4().hex[:12]
_cache_setting_lock = threading.Lock()


class StockBackend:
    """Compiles each function by itself, as numba usually does. `Backend` describes the methods."""

    def inner_function(self, function: Function, options: Options) -> Function:
        return _InnerFunction(function, options)

    def overload_options(self, options: Options) -> Options:
        return _without_private(options)

    def implementation(self, function: Function) -> Function:
        return _named_for_this_process(function)

    def compile_entry(self, entry: EntryPoint) -> Function:
        source_file = Path(entry.function.__code__.co_filename)
        if entry.cache_key is not None and source_file.is_file():  # numba caches only what lies in a file.
            # numba refuses its cached code after any edit to that file, or on another CPU. So those get a new key.
            source = hashlib.sha256(source_file.read_bytes()).hexdigest()
            cpu = numba.config.CPU_NAME or llvm.get_host_cpu_name()
            if dispatcher := _compile_through_cache(entry, f"stock {entry.cache_key} {source} {cpu}"):
                return dispatcher
        entry.on_compile()
        return cast(Function, numba.jit(entry.signature, **_without_private(entry.options))(entry.function))

    def new_tracer(self) -> Tracer | None:
        return None


def _without_private(options: Options) -> Options:
    return {name: value for name, value in options.items() if not name.startswith("_")}


def _named_for_this_process(function: Function) -> Function:
    """Return a copy of a function whose machine code cannot be mistaken for any that another process cached.

    numba tells the compiled versions of a function apart by counters, which start afresh in each process. Two cached
    programs could otherwise hold, under one name, a function that was compiled for two different games.
    """
    return renamed(function, f"{function.__name__}_{_PROCESS_NAME}")


class _InnerFunction:
    """A function that runs as Python when Python calls it, and that numba knows as an intrinsic.

    The intrinsic widens the whole numbers among its arguments, and then calls the compiled function. So the types in a
    game's code are the same as with our own dispatcher.
    """

    def __init__(self, function: Function, options: Options) -> None:
        functools.update_wrapper(self, function)
        self.py_func, self.targetoptions = function, options
        type_callable(self)(self._typer)
        lower_builtin(self, numba.types.VarArg(numba.types.Any))(lambda *arguments: self._emit_call(*arguments))

    @functools.cached_property
    def _dispatcher(self) -> Any:
        return numba.jit(**_without_private(self.targetoptions))(_named_for_this_process(self.py_func))

    def _typer(self, context: Any) -> Function:
        """Return the function that numba asks for the signature of a call, given the types of its arguments."""
        parameters = inspect.signature(self.py_func)

        def signature_for(*args: Any, **kwargs: Any) -> Any:
            given = parameters.bind(*args, **kwargs).args
            compiled = self._compile_for(context, given)
            return compiled.return_type(*compiled.args[: len(given)])

        vars(signature_for)["__signature__"] = parameters
        return signature_for

    def _emit_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = self._compile_for(context.typing_context, signature.args)
        # An argument that is left out has its default in its type, so any value will do.
        left_out = map(context.get_constant_null, compiled.args[len(args) :])
        return context.get_function(numba.typeof(self._dispatcher), compiled)(builder, [*args, *left_out])

    def _compile_for(self, typing_context: Any, argument_types: Any) -> Any:
        """Compile the function for these arguments, unless that was done before, and return its whole signature."""
        widened_types = tuple(map(widened, argument_types))
        return typing_context.resolve_function_type(numba.typeof(self._dispatcher), widened_types, {})

    def __call__(self, *args: Any) -> Any:
        return self.py_func(*args)

    def __getattr__(self, name: str) -> Any:
        """Pass for a dispatcher, since a game's extension of numba may expect a jitted function to be one."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._dispatcher, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.py_func, self.targetoptions)


def _compile_through_cache(entry: EntryPoint, key: str) -> Function | None:
    """Load or compile an entry point. Return None if numba has no folder that it can cache in.

    numba's own cache would miss an edit in a callee, and checks nothing that it loads. So numba gets an empty temporary
    folder. Its files are copied from there into our cache, and back again when the same key is next asked for.
    """
    with contextlib.ExitStack() as cleanup:
        try:
            temporary = cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="lichsim-", ignore_cleanup_errors=True)
            )
            dispatcher = _dispatcher_caching_in(temporary, entry)
            folder = Path(dispatcher.stats.cache_path)
            if not folder.is_relative_to(temporary):
                return None
            saved = cache.load(key)
            for name, data in pickle.loads(saved).items() if saved else ():
                (folder / name).write_bytes(data)
        except (OSError, RuntimeError):
            return None
        if saved is None:
            entry.on_compile()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Cannot cache compiled function")
            try:
                dispatcher.compile(entry.signature)
            except OSError:
                if not dispatcher.signatures:
                    raise
                dispatcher.disable_compile()
                return cast(Function, dispatcher)  # The code is compiled, and only saving it failed.
        dispatcher.disable_compile()
        if dispatcher.stats.cache_misses and (files := {file.name: file.read_bytes() for file in folder.iterdir()}):
            cache.save(key, pickle.dumps(files))
        return cast(Function, dispatcher)


def _dispatcher_caching_in(folder: str, entry: EntryPoint) -> Any:
    """Return a dispatcher that caches under `folder`. numba reads that setting only when a dispatcher is made."""
    with _cache_setting_lock:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            return numba.jit(cache=True, **_without_private(entry.options))(entry.function)
        finally:
            numba.config.CACHE_DIR = previous

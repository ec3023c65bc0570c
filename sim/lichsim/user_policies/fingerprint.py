"""Hashes a user's function and all that it refers to, since a function from a notebook has no file to hash.

Result folders store this hash, so it is the same in every version of Python, unless some function's source cannot be
found. `code_hash` differs in that: it keys the compile cache, and follows only what numba can compile.
"""

import contextlib
import dataclasses
import dis
import enum
import hashlib
import inspect
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.engine.records import FieldReader
from lichsim.user_policies.modules import Source, is_installed, sources_behind
from lichsim.user_policies.syntax import syntax_of

_PLAIN = str | bytes | int | float | complex | range | enum.Enum | np.generic | Path | None


def is_users(thing: Any, package: str) -> bool:
    """Return whether the user wrote a module, class or function. All in `package` counts, even if it is installed."""
    name = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", None) or "builtins"
    if name == "__main__" or name.partition(".")[0] == package:
        return True
    if inspect.isfunction(thing):
        return not is_installed(thing.__code__.co_filename)
    module = thing if inspect.ismodule(thing) else sys.modules.get(name)
    return module is None or not is_installed(getattr(module, "__file__", None))


def names_in(code: types.CodeType, *operations: str) -> Iterator[str]:
    """Yield the names that these bytecode operations use in some code, including in its nested functions."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant, *operations)


def globals_of(function: Any) -> dict[str, Any]:
    """Return the globals that a function reads, by name."""
    names = sorted(names_in(function.__code__, "LOAD_GLOBAL", "LOAD_NAME"))
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def _imported_in(code: types.CodeType) -> Iterator[str]:
    """Yield the dotted name of all that some code imports as it runs."""
    module = ""
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME":
            yield (module := step.argval)
        elif step.opname == "IMPORT_FROM":
            yield f"{module}.{step.argval}"
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _imported_in(constant)


def _files_imported_by(function: types.FunctionType) -> list[bytes]:
    """Return the source of the user's modules that a function imports as it runs."""
    return [source.code for source in sources_behind(sorted(_imported_in(function.__code__))).values()]


def _is_generated(name: str, member: Any, package: str) -> bool:
    """Return whether Python or lichsim put this in a class or module. Each version of Python adds different things."""
    if not (name.startswith("_") and name.endswith("_")):
        return isinstance(member, FieldReader)
    function = getattr(member, "__func__", member)
    if inspect.isfunction(function) and inspect.isfunction(function := inspect.unwrap(function)):
        is_made = function.__code__.co_qualname.startswith("__create_fn__.")  # `dataclasses` made it.
        is_made |= "_tuple_new" in function.__globals__  # `namedtuple` made it.
        return is_made or name.startswith("__annotate") or not is_users(function, package)
    return name.startswith("__") and (inspect.isroutine(member) or not callable(member))


def _members_of(thing: Any, package: str) -> list[Any]:
    """Return what the user wrote in a class or module."""
    members = {name: value for name, value in vars(thing).items() if not _is_generated(name, value, package)}
    if isinstance(thing, enum.EnumType):
        # An enum's bookkeeping has names such as `_member_map_`.
        written = {
            name: value for name, value in members.items() if not name.endswith("_") or inspect.isfunction(value)
        }
        return [sorted(written.items(), key=lambda item: item[0]), dict(thing.__members__)]
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    return [members, [(field.name, field.default, field.default_factory) for field in fields]]


def _parts_of(thing: Any, package: str) -> list[Any]:
    """Return the smaller things that decide how something behaves, for `_survey` to hash in turn."""
    if isinstance(thing, types.CodeType):
        return [thing.co_code, thing.co_names, thing.co_consts]
    if isinstance(thing, list | tuple | Mapping):
        return [type(thing), *(thing.items() if isinstance(thing, Mapping) else thing)]
    if inspect.isfunction(thing) and is_users(thing, package):
        cells = [cell.cell_contents for cell in thing.__closure__ or () if _is_filled(cell)]
        defaults = [thing.__defaults__, thing.__kwdefaults__]
        code = syntax_of(thing.__code__) or thing.__code__
        return [code, *defaults, cells, globals_of(thing), *_files_imported_by(thing)]
    if inspect.ismodule(thing) or inspect.isclass(thing):
        if not is_users(thing, package):
            return [thing.__name__]
        return [*_members_of(thing, package), *getattr(thing, "__bases__", ())]
    for holders in (("py_func",), ("__func__", "__self__"), ("fget",), ("__wrapped__",)):
        if inspect.getattr_static(thing, holders[0], None) is not None:
            return [getattr(thing, name, None) for name in holders]
    if inspect.isroutine(thing):
        return [getattr(thing, "__qualname__", "")]
    if hasattr(type(thing), "detach") and hasattr(type(thing), "tolist"):
        return [repr(thing.tolist())]  # PyTorch pickles a tensor with its address, which differs in each process.
    # Any other object is what pickle would save of it. An open file or a lock is just its type.
    with contextlib.suppress(Exception):
        saved = thing.__reduce_ex__(4)
        return [type(thing), *(list(part) if isinstance(part, Iterator) else part for part in saved)]
    return [type(thing)]


def _is_filled(cell: types.CellType) -> bool:
    """Return whether a closure's variable has been given a value."""
    with contextlib.suppress(ValueError):
        return cell.cell_contents is cell.cell_contents
    return False


def fingerprint_of(function: Callable[..., Any]) -> str:
    """Return a hash of a function and of all that it refers to. Comments and line numbers do not count."""
    return _survey(function)[0]


def modules_behind(function: Callable[..., Any], with_loaded: bool) -> dict[str, Source]:
    """Return, by name, the user's modules that a function imports as it runs.

    `with_loaded` adds the modules that the function, and all that it refers to, were defined in.
    """
    names: list[str] = []
    for thing in _survey(function)[1]:
        if inspect.isfunction(thing) and is_users(thing, ""):
            names += _imported_in(thing.__code__)
        if with_loaded and (inspect.ismodule(thing) or inspect.isfunction(thing) or inspect.isclass(thing)):
            names.append(thing.__name__ if inspect.ismodule(thing) else thing.__module__)
    sources = sources_behind(name for name in names if name and name != "__main__")
    return {name: source for name, source in sources.items() if name.partition(".")[0] != "lichsim_policies"}


def _survey(function: Callable[..., Any]) -> tuple[str, list[Any]]:
    """Return a hash of all that a function refers to, and a list of those things."""
    digest, package = hashlib.sha256(), function.__module__.partition(".")[0]
    waiting: list[Any] = [function]
    seen: dict[int, tuple[int, Any]] = {}
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, _PLAIN):
            digest.update(repr(thing).encode(errors="replace"))
        elif isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            digest.update(f"{thing.dtype} {thing.shape}".encode() + thing.tobytes())
        elif isinstance(thing, set | frozenset):
            waiting.append(sorted(thing, key=repr))
        elif id(thing) in seen:
            digest.update(f"@{seen[id(thing)][0]}".encode())
        else:
            # Python shares equal tuples and code as it sees fit, so those count afresh each time.
            if not isinstance(thing, tuple | types.CodeType):
                seen[id(thing)] = (len(seen), thing)
            parts = _parts_of(thing, package)
            digest.update(f"({len(parts)}".encode())
            waiting += parts
        digest.update(b"\0")
    return digest.hexdigest()[:16], [thing for _, thing in seen.values()]

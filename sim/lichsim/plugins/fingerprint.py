"""A hash of a function and of all that it refers to, since one from a notebook has no file to hash."""

import enum
import hashlib
import inspect
import site
import sys
import sysconfig
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
    "<frozen ",
)
_DEEPEST = 12


def is_installed(file: str | None) -> bool:
    """Part of Python, of lichsim or of some library, and so not the user's to edit."""
    return file is None or file.startswith(_LIBRARIES)


def names_used(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_used(constant)


def _is_from_a_library(thing: Any, package: str) -> bool:
    module = thing if inspect.ismodule(thing) else sys.modules.get(getattr(thing, "__module__", None) or "")
    if module is None or module.__name__ == "__main__" or module.__name__.partition(".")[0] == package:
        return False
    return is_installed(getattr(module, "__file__", None))


def _parts_of_function(function: types.FunctionType) -> list[Any]:
    used = {name: function.__globals__[name] for name in names_used(function.__code__) if name in function.__globals__}
    cells = [cell.cell_contents for cell in function.__closure__ or () if cell != types.CellType()]
    return [function.__code__, function.__defaults__, function.__kwdefaults__, cells, used]


def _describe(thing: Any, package: str, seen: dict[int, Any], depth: int) -> bytes:
    if isinstance(thing, str | bytes | int | float | complex | range | enum.Enum | np.generic | Path | None):
        return repr(thing).encode()
    if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        return f"{thing.dtype} {thing.shape}".encode() + hashlib.sha256(thing.tobytes()).digest()
    if (id(thing) in seen and not isinstance(thing, tuple | frozenset)) or depth == _DEEPEST:
        return b"..."
    seen[id(thing)] = thing
    thing = inspect.getattr_static(thing, "py_func", None) or inspect.getattr_static(thing, "__wrapped__", thing)

    def each(parts: Any) -> list[bytes]:
        return [_describe(part, package, seen, depth + 1) for part in parts]

    if isinstance(thing, types.CodeType):
        described = each([thing.co_code, thing.co_names, thing.co_consts])
    elif isinstance(thing, set | frozenset):
        described = sorted(each(thing))
    elif isinstance(thing, list | tuple | Mapping):
        described = each(list(thing.items()) if isinstance(thing, Mapping) else thing)
    elif inspect.ismodule(thing) or inspect.isclass(thing) or inspect.isroutine(thing):
        if _is_from_a_library(thing, package) or not hasattr(thing, "__dict__"):
            return str(getattr(thing, "__name__", "")).encode()
        members = {name: value for name, value in vars(thing).items() if callable(value) or not name.startswith("__")}
        described = each(_parts_of_function(thing) if inspect.isfunction(thing) else [members])
    else:
        is_opaque = _is_from_a_library(type(thing), package) and not hasattr(thing, "func")
        described = each([type(thing), None if is_opaque else getattr(thing, "__dict__", None)])
    return hashlib.sha256(b"\0".join(described)).digest()


def fingerprint_of(function: Callable[..., Any]) -> str:
    """Comments and line numbers do not count, and nor do the insides of libraries' objects other than arrays."""
    return _describe(function, function.__module__.partition(".")[0], {}, 0).hex()[:16]

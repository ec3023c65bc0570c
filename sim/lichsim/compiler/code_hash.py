"""Hashes exactly the code that would be compiled, so that other edits neither recompile it nor disturb a run.

The hash follows the names in a function to the jitted functions and constants that it uses, and on through those.
Comments, docstrings and line numbers are left out. Code that teaches numba a new operation is not reached by any name,
so the files that do that, and this package, are hashed whole.
"""

import dis
import enum
import functools
import hashlib
import importlib
import inspect
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.compiler.cache import hash_sources

_CONSTANT = bool | int | float | complex | str | bytes | range | np.generic | np.dtype | types.EllipsisType | None
_USES_CONSTANT = frozenset(dis.hasconst)
_EXTENDS_NUMBA = b"numba.extending"


def code_hash(*functions: Callable[..., Any]) -> str:
    """Return a hash of these functions and of all that numba would compile into them."""
    digest = hashlib.sha256(_compiler_hash().encode())
    for text in _Walk().describe([getattr(function, "py_func", function) for function in functions]):
        digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()[:16]


@functools.cache
def _compiler_hash() -> str:
    return hash_sources([Path(__file__).parent])


def _is_jitted(value: Any) -> bool:
    return callable(value) and not inspect.isclass(value) and inspect.isfunction(getattr(value, "py_func", None))


def _names_in(code: types.CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if inspect.iscode(constant) for name in _names_in(constant))
    return list(dict.fromkeys([*code.co_names, *inner]))


def _closure_of(function: Any) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


@functools.cache
def _extensions_beside(module_name: str) -> list[types.ModuleType]:
    """Return the modules in this module's package that extend numba. A module in no package stands alone."""
    module = sys.modules.get(module_name)
    if not (file := getattr(module, "__file__", None)) or not Path(file).is_file():
        return []
    package = getattr(module, "__package__", "")
    files = {f"{package}.{path.stem}": path for path in sorted(Path(file).parent.glob("*.py"))} if package else {}
    candidates = files or {module_name: Path(file)}
    return [importlib.import_module(name) for name, path in candidates.items() if _EXTENDS_NUMBA in path.read_bytes()]


class _Walk:
    """Describes functions and all that they refer to, as a series of texts."""

    def __init__(self) -> None:
        self._places: dict[Any, int] = {}
        self._waiting: list[Any] = []
        """The functions and extending modules found so far, each once."""

    def describe(self, functions: list[Callable[..., Any]]) -> Iterator[str]:
        yield from map(self._queue, functions)
        for found in self._waiting:
            yield from self._extension(found) if inspect.ismodule(found) else self._function(found)

    def _queue(self, found: Any) -> str:
        if found not in self._places:
            self._places[found] = len(self._waiting)
            self._waiting.append(found)
        return f"#{self._places[found]}"

    def _queue_extensions(self, function: Any) -> list[str]:
        return [self._queue(module) for module in _extensions_beside(function.__module__)]

    def _function(self, function: Any) -> Iterator[str]:
        names = _names_in(function.__code__)
        yield self._code(function.__code__)
        yield self._value((function.__defaults__, *_closure_of(function)), names)
        yield from (self._value(function.__globals__[name], names) for name in names if name in function.__globals__)
        yield from self._queue_extensions(function)

    def _extension(self, module: types.ModuleType) -> Iterator[str]:
        yield hash_sources([Path(inspect.getfile(module))])
        for name, value in vars(module).items():
            if not name.startswith("__") and (
                isinstance(value, _CONSTANT | tuple | enum.EnumType) or _is_jitted(value)
            ):
                yield self._value(value, [])

    def _code(self, code: types.CodeType) -> str:
        """Describe bytecode with each constant's value in place of its number, which a new docstring would shift."""
        constants = [self._code(own) if inspect.iscode(own) else self._value(own, []) for own in code.co_consts]
        steps = zip(code.co_code[::2], code.co_code[1::2], strict=True)
        described = [(step, constants[number] if step in _USES_CONSTANT else number) for step, number in steps if step]
        beyond_a_byte = constants[256:] and constants
        return f"{described} {beyond_a_byte} {code.co_names} {code.co_varnames[: code.co_argcount]}"

    def _value(self, value: Any, names: list[str]) -> str:
        """Describe a global. `names` are those that its user mentions, which picks out the members of a module."""
        if isinstance(value, enum.EnumType):
            return repr([(name, member.value) for name, member in dict[str, Any](value.__members__).items()])
        if isinstance(value, _CONSTANT | enum.Enum):
            return repr(value)
        if isinstance(value, tuple):
            return f"{getattr(value, '_fields', '')}{[self._value(item, names) for item in value]}"
        if isinstance(value, frozenset):
            return repr(sorted(self._value(item, names) for item in value))
        if isinstance(value, np.ndarray):
            return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        if _is_jitted(value):
            return f"{self._queue(value.py_func)} {sorted(getattr(value, 'targetoptions', {}).items())}"
        if inspect.ismodule(value):
            return self._members(value, names)
        if inspect.isfunction(value):
            # Compiled code can call a plain function only if an extension gives it a compiled form.
            constants = tuple(own for own in _closure_of(value) if isinstance(own, _CONSTANT))
            return f"{value.__qualname__} {self._value(constants, [])} {self._queue_extensions(value)}"
        return f"{getattr(value, '__qualname__', type(value).__qualname__)} {getattr(value, '_fields', '')}"

    def _members(self, module: types.ModuleType, names: list[str]) -> str:
        if module.__name__.partition(".")[0] in ("numpy", "numba", *sys.stdlib_module_names):
            return module.__name__
        # Leaving out the name just followed keeps a module that refers to itself from being followed for ever.
        members = [(name, [other for other in names if other != name]) for name in names if name in dir(module)]
        return repr([self._value(getattr(module, name), rest) for name, rest in members])

"""Hashes the code that would be compiled, so that the cache is never stale and other edits cause no recompiling.

The hash follows the names in a function to the functions and constants that it uses, and on through those. Comments,
docstrings and line numbers are left out, and so is anything that depends on the process.

No name leads to the code that teaches numba a new operation. So each file that uses numba's extension API is hashed
whole if it lies in the same folder as a hashed function. A game must keep its extensions there.
"""

import ast
import dis
import enum
import functools
import hashlib
import importlib
import inspect
import re
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np

from lichsim.compiler.backend import RARELY_RUN

_CONSTANT = bool | int | float | complex | str | bytes | range | slice | types.EllipsisType | None
_LIBRARIES = frozenset({"numpy", "numba", "llvmlite", *sys.stdlib_module_names}) - {"__main__"}
_COMPILER_FILES = ("backend", "custom", "expressions", "jit", "linking", "lowering", "statements", "stock", "values")
"""The modules of this package that shape cached machine code."""
_USES_CONSTANT = re.compile(b"[" + re.escape(bytes(step for step in dis.hasconst if step < 256)) + b"]")
_EXTENDS_NUMBA = re.compile(rb"""^[^#"'`\n]*\bnumba(\.core)?(\.| import (\([^)]*|.*))\bextending\b""", re.MULTILINE)


def code_hash(*functions: Callable[..., Any]) -> str:
    """Return a hash of these functions, which can be plain or jitted, and of all that numba would compile into them."""
    texts = [_compiler_hash(), *_Walk().describe(functions)]
    return _digest("\0".join(texts))[:16]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


@functools.cache
def _compiler_hash() -> str:
    return "".join(_file_hash(Path(__file__).with_name(f"{name}.py")) for name in _COMPILER_FILES)


@functools.cache
def _file_hash(file: Path) -> str:
    """Return a hash of a Python file without its comments, docstrings, layout and functions' type annotations."""
    words, waiting = [], list[Any]([ast.parse(file.read_bytes())])
    while waiting:
        node = waiting.pop()
        if type(node) is list:
            items = [item for item in node if type(item) is not ast.Expr or type(item.value) is not ast.Constant]
            words.append(str(len(items)))
            waiting += items
        elif type(node) is ast.arg:
            words.append(node.arg)
        elif isinstance(node, ast.AST):
            words.append(type(node).__name__)
            waiting += [getattr(node, field, None) for field in node._fields if field not in ("ctx", "returns")]
        else:
            words.append(repr(node))
    return _digest(" ".join(words))


def _is_library(module_name: str | None) -> bool:
    """Return whether a module needs no following, because a version or `_compiler_hash` in the key stands for it."""
    name = module_name or ""
    return name.partition(".")[0] in _LIBRARIES or name.startswith(f"{__package__}.")


@functools.cache
def _extensions_in(package: str, folder: Path) -> tuple[types.ModuleType, ...]:
    """Import and return the modules of a package that extend numba."""
    files = (file for file in sorted(folder.glob("*.py")) if file.stem != "__main__" and _extends_numba(file))
    return tuple(importlib.import_module(f"{package}.{file.stem}".removesuffix(".__init__")) for file in files)


def _extends_numba(file: Path) -> bool:
    source = file.read_bytes()
    return b"extending" in source and _EXTENDS_NUMBA.search(source) is not None


@functools.cache
def _extensions_beside(module_name: str) -> tuple[types.ModuleType, ...]:
    """Return the modules in this module's package that extend numba. A module in no package stands alone."""
    module = sys.modules.get(module_name)
    file = Path(getattr(module, "__file__", None) or "")
    if module is None or _is_library(module_name) or not file.is_file():
        return ()
    if module.__package__:
        return _extensions_in(module.__package__, file.parent)
    return (module,) if _extends_numba(file) else ()


@functools.cache
def _names_in(code: types.CodeType) -> tuple[str, ...]:
    """Return the globals and attributes that some code names, including those in its nested functions."""
    nested = (name for constant in code.co_consts if inspect.iscode(constant) for name in _names_in(constant))
    return tuple(dict.fromkeys([*code.co_names, *nested]))


@functools.cache
def _dotted_names_in(code: types.CodeType) -> tuple[tuple[str, ...], ...]:
    """Return each use of a global or a closure's variable with the attributes after it, such as ("np", "sqrt")."""
    uses: list[tuple[str, ...]] = []
    is_in_use = False
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            uses.append((step.argval,))
            is_in_use = True
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and is_in_use:
            uses[-1] += (step.argval,)
        elif step.opname != "EXTENDED_ARG":
            is_in_use = False
    nested = (use for constant in code.co_consts if inspect.iscode(constant) for use in _dotted_names_in(constant))
    return tuple(dict.fromkeys([*uses, *nested]))


@functools.cache
def _bytecode_hash(code: types.CodeType) -> str:
    """Hash bytecode with each constant's value in place of its number, which a new docstring would shift."""
    operations, arguments = code.co_code[::2], bytearray(code.co_code[1::2])
    if len(code.co_consts) > 256:  # Their numbers take more than a byte, so they are left in.
        constants = list(code.co_consts)
    else:
        constants = []
        for use in _USES_CONSTANT.finditer(operations):
            constants.append(code.co_consts[arguments[use.start()]])
            arguments[use.start()] = 0
    stars = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    parameters = (code.co_argcount, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], stars)
    steps = (operations + arguments + code.co_exceptiontable).hex()
    return _digest(f"{steps} {list(map(_literal, constants))} {code.co_names} {code.co_freevars} {parameters}")


def _literal(constant: Any) -> str:
    """Describe a constant in bytecode. A set is sorted, since its order differs between processes."""
    if isinstance(constant, types.CodeType):
        return _bytecode_hash(constant)
    return repr(sorted(map(_literal, constant)) if isinstance(constant, frozenset) else constant)


@functools.cache
def _enum_hash(kind: Any) -> str:
    members = [(name, member.value) for name, member in kind.__members__.items()]
    return _digest(f"{issubclass(kind, int)} {members}")


@functools.cache
def _dtype_hash(dtype: np.dtype[Any]) -> str:
    return _digest(repr(dtype))


def _jitted_function_in(value: Any) -> types.FunctionType | None:
    """Return the function inside a jitted function or another wrapper of numba's, or None if this is no such thing."""
    attributes = getattr(value, "__dict__", {}) if callable(value) and not isinstance(value, type) else {}
    is_numbas = type(value).__module__.startswith("numba.")
    function = attributes.get("py_func") or (attributes.get("__wrapped__") if is_numbas else None)
    return function if isinstance(function, types.FunctionType) else None


def _plain_function_in(value: Any) -> types.FunctionType | None:
    """Return a plain function, or the one that `functools.cache` has wrapped, or None for anything else."""
    if isinstance(value, types.FunctionType):
        return value
    wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
    return wrapped if isinstance(wrapped, types.FunctionType) else None


class _Walk:
    """Describes functions and all that they refer to, as a series of texts.

    A plain function that compiled code calls is described too, since an extension may have numba compile its body. But
    its body may instead be a Python twin that calls anything at all. So a plain function's calls to other plain
    functions are followed only within its module, and into modules that extend numba.
    """

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, bool], int] = {}
        self._waiting: list[tuple[Any, bool]] = []
        """Each function and extending module that was found, once, and whether it is sure to be compiled."""

    def describe(self, functions: Sequence[Callable[..., Any]]) -> Iterator[str]:
        """Yield texts that together change whenever the compiled form of the functions would."""
        for function in functions:
            yield self._value(function) if _jitted_function_in(function) else self._queue(function, is_compiled=True)
        for found, is_compiled in self._waiting:
            if isinstance(found, types.ModuleType):
                yield from self._extension(found)
            else:
                yield from self._function(found, is_compiled)

    def _queue(self, found: Any, is_compiled: bool) -> str:
        """Have a function or a module described later, and return the number that stands for it."""
        key = (found, is_compiled)
        if key not in self._numbers:
            self._numbers[key] = len(self._waiting)
            self._waiting.append(key)
        return f"#{self._numbers[key]}"

    def _function(self, function: Any, is_compiled: bool) -> Iterator[str]:
        code, namespace = function.__code__, function.__globals__
        yield _bytecode_hash(code)
        if function.__defaults__ or function.__kwdefaults__:
            yield self._value((function.__defaults__, tuple((function.__kwdefaults__ or {}).items())))
        variables = [(name, namespace[name]) for name in _names_in(code) if name in namespace]
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if cell != types.CellType():  # An empty cell has no contents to ask for.
                variables.append((name, cell.cell_contents))
        for name, value in variables:
            if isinstance(value, types.ModuleType) and not _is_library(value.__name__):
                uses = (use[1:] for use in _dotted_names_in(code) if use[0] == name)
                members = [member for attributes in uses for member in _members_of(value, attributes, code)]
            else:
                members = [value]
            for member in members:
                is_followed = is_compiled or not _is_foreign_python(member, function.__module__)
                yield f"{name} {self._value(member) if is_followed else ''}"
        for module in _extensions_beside(function.__module__):
            yield self._queue(module, is_compiled=False)

    def _extension(self, module: types.ModuleType) -> Iterator[str]:
        """Describe a module that extends numba: its file, and the values that it holds, which may be imported."""
        yield _file_hash(Path(inspect.getfile(module)))
        for name, value in list(vars(module).items()):
            is_skipped = name.startswith("__") or isinstance(value, types.ModuleType)
            if not is_skipped and not _is_foreign_python(value, module.__name__):
                yield f"{name} {self._value(value)}"

    def _value(self, value: Any) -> str:
        """Describe a value that numba would freeze into the code."""
        if function := _jitted_function_in(value):
            options = [sorted(vars(value).get(kind, {}).items()) for kind in ("targetoptions", "locals")]
            number = self._queue(function, is_compiled="py_func" in vars(value))
            return f"{number} {options} {RARELY_RUN in vars(function)}"
        if isinstance(value, enum.EnumType):
            return _enum_hash(value)
        if isinstance(value, enum.Enum):
            return f"{_enum_hash(type(value))} {value.name} {value.value!r}"
        if isinstance(value, np.ndarray | np.generic):
            return f"{_dtype_hash(value.dtype)} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        if isinstance(value, _CONSTANT):
            return repr(value)
        if isinstance(value, tuple):
            return f"{getattr(value, '_fields', '')}{list(map(self._value, value))}"
        if isinstance(value, frozenset):
            return repr(sorted(map(self._value, value)))
        if isinstance(value, np.dtype):
            return _dtype_hash(value)
        if isinstance(value, numba.types.Type):
            return str(value)
        if isinstance(value, types.ModuleType):
            return value.__name__
        home = getattr(value, "__module__", None)
        if (function := _plain_function_in(value)) and not _is_library(home):
            return self._queue(function, is_compiled=False)
        name = getattr(value, "__name__", type(value).__name__)
        if isinstance(value, type) and issubclass(value, tuple):
            return f"{name} {getattr(value, '_fields', '')} {self._value(getattr(value.__new__, '__defaults__', ()))}"
        return f"{home if _is_library(home) else ''} {name}"


def _is_foreign_python(value: Any, module_name: str) -> bool:
    """Return whether this is a plain function from another module, and one that does not extend numba."""
    if not _plain_function_in(value) or value.__module__ == module_name or _jitted_function_in(value):
        return False
    return sys.modules.get(value.__module__) not in _extensions_beside(value.__module__)


def _members_of(module: types.ModuleType, attributes: Sequence[str], code: types.CodeType) -> list[Any]:
    """Return what `code` can get from a module by following these attributes."""
    found: Any = module
    for attribute in attributes:
        if isinstance(found, types.ModuleType):
            found = getattr(found, attribute, None)
    if not isinstance(found, types.ModuleType) or _is_library(found.__name__):
        return [found]
    # The module itself is put in a variable or passed on, so any of its members may be used.
    names = sorted({*vars(found), *_names_in(code)})
    members = (getattr(found, name, None) for name in names if not name.startswith("__"))
    return [member for member in members if member is not None and not isinstance(member, types.ModuleType)]

"""Finds the source of a user's modules without running them, and imports them from that source on another machine."""

import ast
import contextlib
import importlib.abc
import importlib.machinery
import importlib.util
import site
import sys
import sysconfig
import threading
import types
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
    "<frozen ",
)


def is_installed(file: str | None) -> bool:
    """Return whether a file is part of Python, of lichsim or of some library, and so not the user's to edit."""
    return file is None or file.startswith(_LIBRARIES)


class Source(NamedTuple):
    """A module's source code, and the file that it was read from."""

    file: str
    code: bytes
    is_package: bool


def _source_of(name: str) -> Source | None:
    """Return a module's source, or None if it is not the user's or cannot be found."""
    top, *inner = name.split(".")
    with contextlib.suppress(ImportError, ValueError, OSError, AttributeError, KeyError):
        found = importlib.util.find_spec(top)
        for part in inner:
            folders = list(found.submodule_search_locations or ()) if found else []
            found = importlib.machinery.PathFinder.find_spec(part, folders)
        if found and found.has_location and found.origin and not is_installed(found.origin):
            return Source(found.origin, Path(found.origin).read_bytes(), found.submodule_search_locations is not None)
    return None


def _imports_in(name: str, source: Source) -> Iterator[str]:
    """Yield the full dotted name of all that a module imports."""
    package = name if source.is_package else name.rpartition(".")[0]
    with contextlib.suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(source.code)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{start}.{alias.name}" for alias in node.names)


def sources_behind(names: Iterable[str]) -> dict[str, Source]:
    """Return the source of the user's modules among `names`, of their packages, and of the user's that they import."""
    sources, seen, waiting = {}, {""}, list(names)
    for name in waiting:
        if name not in seen:
            seen.add(name)
            waiting.append(name.rpartition(".")[0])
            if source := _source_of(name):
                sources[name] = source
                waiting += _imports_in(name, source)
    return sources


class _SourceImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports modules from given source. It comes before the disk, where a worker may have older modules."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self.lock = threading.Lock()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if source := self.sources.get(name):
            return importlib.machinery.ModuleSpec(name, self, origin=source.file, is_package=source.is_package)
        # The name may be that of a folder with no __init__.py.
        is_folder = any(other.startswith(f"{name}.") for other in self.sources)
        return importlib.machinery.ModuleSpec(name, None, is_package=True) if is_folder else None

    def exec_module(self, module: types.ModuleType) -> None:
        module.__file__, code, _ = self.sources[module.__name__]
        exec(compile(code, module.__file__, "exec", dont_inherit=True), vars(module))


_importer = _SourceImporter()


def serve(sources: Mapping[str, Source]) -> bool:
    """Import these modules from their given source from now on, and return whether that changes anything."""
    with _importer.lock:
        if sources == _importer.sources:
            return False
        tops = {name.partition(".")[0] for name in (*_importer.sources, *sources)}
        for name in [name for name in list(sys.modules) if name.partition(".")[0] in tops]:
            del sys.modules[name]
        _importer.sources = dict(sources)
        if _importer not in sys.meta_path:
            sys.meta_path.insert(0, _importer)
        return True

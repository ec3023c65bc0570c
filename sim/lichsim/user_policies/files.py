"""Loads the policies in a user's .py file, both here and in workers that may not have that file."""

import atexit
import contextlib
import dataclasses
import functools
import hashlib
import importlib
import linecache
import shutil
import sys
import tempfile
import threading
import types
from collections.abc import Iterator
from pathlib import Path

from lichsim.content.reading import read_text
from lichsim.errors import InputError
from lichsim.user_policies.decorator import DECLARED_IN_FILE, is_declared, policy_from
from lichsim.user_policies.user import UserPolicy, describe_error, place

_MODULE_PREFIX = "lichsim_policy_file_"
Neighbours = tuple[tuple[str, bytes], ...]
"""The relative path and the source of each module that a policy file imports from its own folder."""
_one_at_a_time = threading.Lock()
"""Policy files are loaded under this lock, because the threads of a Dask worker share its modules."""
_neighbours: set[str] = set()
"""The names of the modules that the latest policy file imported from its own folder."""


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a policy file import the modules beside it. They are read afresh, as other folders may share names."""
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        # The folder stays at the end of the path, for imports inside functions.
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
        for name in set(sys.modules) - before:
            top, file = folder / name.partition(".")[0], Path(getattr(sys.modules[name], "__file__", None) or "")
            if file == top.with_suffix(".py") or file.is_relative_to(top):
                _neighbours.add(name)


def _run_file(file: str, text: str, folder: Path) -> types.ModuleType:
    """Run a policy file's text as a new module. Raises InputError, with the line, if that fails."""
    module = types.ModuleType(_MODULE_PREFIX + hashlib.sha256(file.encode(errors="replace")).hexdigest()[:12])
    vars(module).update({"__file__": file, DECLARED_IN_FILE: []})
    sys.modules[module.__name__] = module
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    try:
        with _importing_from(folder):
            exec(compile(text, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == file:
            raise InputError(f"{place(file, error.lineno)}: {type(error).__name__}: {error.msg}") from None
        if isinstance(error, InputError) and ", line " in str(error):
            raise
        raise InputError(describe_error(error, file)) from error
    return module


def _neighbours_in(folder: Path) -> Neighbours:
    """Return the modules that the latest policy file imported from `folder`."""
    files = (Path(getattr(sys.modules[name], "__file__", None) or "") for name in sorted(_neighbours))
    return tuple((file.relative_to(folder).as_posix(), file.read_bytes()) for file in files if file.suffix == ".py")


def _folder_with(neighbours: Neighbours, original: Path) -> Path:
    """Return a folder that holds these modules: the original one if it does, or else a temporary one."""
    with contextlib.suppress(OSError):
        if all((original / name).read_bytes() == code for name, code in neighbours):
            return original
    folder = Path(tempfile.mkdtemp(prefix="lichsim-policy-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, code in neighbours:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(code)
    return folder


def _policies_of(file: str, text: str, folder: Path) -> dict[str, UserPolicy]:
    """Run a file's text, and return by name the policies that it declares or, if there are none, that it imports."""
    names = vars(_run_file(file, text, folder))
    policies: dict[str, UserPolicy] = {}
    for policy in names[DECLARED_IN_FILE] or [policy_from(value) for value in names.values() if is_declared(value)]:
        if policy.name in policies and policies[policy.name].choose is not policy.choose:
            raise InputError(f"{file} has two policies called '{policy.name}'. Give each a name= of its own.")
        rebuild = policy_in_text, (file, text, _neighbours_in(folder), policy.name)
        policies[policy.name] = dataclasses.replace(policy, rebuild=rebuild)
    return policies


def policies_in(path: Path) -> dict[str, UserPolicy]:
    """Run a policy file, and return its policies by name. Raises InputError if it fails or has none."""
    policies = _policies_of(str(path.resolve()), read_text(path), path.resolve().parent)
    if not policies:
        raise InputError(f"{path} has no policy. Put @lichsim.policy above a function that takes (view, actions).")
    return policies


@functools.cache
def policy_in_text(file: str, text: str, neighbours: Neighbours, name: str) -> UserPolicy:
    """Make a file's policy again in a worker. The result is remembered, so the file is not run for every chunk."""
    with _one_at_a_time:
        return _policies_of(file, text, _folder_with(neighbours, Path(file).parent))[name]

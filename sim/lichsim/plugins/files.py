"""Policies in a user's .py file."""

import hashlib
import linecache
import sys
import types
from pathlib import Path

from lichsim.core.errors import InputError
from lichsim.core.inputs import read_text
from lichsim.plugins.decorator import is_declared, policy_from
from lichsim.plugins.user import FILE_MODULE_PREFIX, UserPolicy, describe_error, place


def _module_name(file: str, text: str) -> str:
    return FILE_MODULE_PREFIX + hashlib.sha256(f"{file}\0{text}".encode(errors="replace")).hexdigest()[:12]


def _run_file(file: str, text: str) -> types.ModuleType:
    """As `python file.py` would, it can import the files beside it."""
    module = types.ModuleType(_module_name(file, text))
    vars(module).update(__file__=file, __lichsim_text__=text)
    sys.modules[module.__name__] = module
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    if str(Path(file).parent) not in sys.path:
        sys.path.append(str(Path(file).parent))
    try:
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        if isinstance(error, SyntaxError) and error.filename == file:
            raise InputError(f"{place(file, error.lineno)}: {type(error).__name__}: {error.msg}") from None
        if isinstance(error, InputError) and ", line " in str(error):
            raise
        raise InputError(describe_error(error, file)) from error
    return module


def _declared_in(module: types.ModuleType) -> dict[str, UserPolicy]:
    """Those that it defines or, if there are none, those that it imports."""
    functions = [value for value in vars(module).values() if is_declared(value)]
    own = [function for function in functions if function.__module__ == module.__name__]
    return {policy.name: policy for policy in map(policy_from, own or functions)}


def policies_in(path: Path) -> dict[str, UserPolicy]:
    policies = _declared_in(_run_file(str(path.resolve()), read_text(path)))
    if not policies:
        raise InputError(f"{path} has no policy. Put @lichsim.policy above a function that takes (view, actions).")
    return policies


def policy_in_text(file: str, text: str, name: str) -> UserPolicy:
    """In a worker, which runs each file once."""
    return _declared_in(sys.modules.get(_module_name(file, text)) or _run_file(file, text))[name]

"""What both kinds of user's policy share."""

import functools
import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from lichsim.api.policies import Policy
from lichsim.content.names import nearest
from lichsim.user_policies.fingerprint import fingerprint_of
from lichsim.user_policies.modules import is_installed


def place(file: str, line: int | None) -> str:
    """Such as `mine.py, line 7 (return actions[9])`."""
    code = linecache.getline(file, line or 0).strip()
    shown = Path(file).relative_to(Path.cwd()) if Path(file).is_relative_to(Path.cwd()) else file
    return f"{shown}, line {line}" + (f" ({code})" if 0 < len(code) <= 100 else "")


def place_of(function: Callable[..., Any]) -> str:
    return place(function.__code__.co_filename, function.__code__.co_firstlineno)


def describe_error(error: BaseException, own_file: str) -> str:
    """The error, at the deepest line of the user's code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == own_file or not is_installed(frame.filename)]
    where = place(own[-1].filename, own[-1].lineno) if own else own_file
    return f"{where}: {type(error).__name__}: {error}{_suggestion(error)}"


def _suggestion(error: BaseException) -> str:
    if not isinstance(error, AttributeError) or error.name is None or "Did you mean" in str(error):
        return ""
    guess = nearest(error.name, [name for name in dir(error.obj) if not name.startswith("_")])
    return f". Did you mean '{guess}'?" if guess else ""


@dataclass(frozen=True)
class UserPolicy(Policy):
    ARGUMENTS: ClassVar[tuple[str, ...]]
    rebuild: tuple[Callable[..., "UserPolicy"], tuple[Any, ...]] | None = None
    """If it was asked for by its file: a function and its arguments, which make it again from that file's text."""

    @functools.cached_property
    def source_hash(self) -> str:
        return fingerprint_of(self.choose)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets a file's policy as that file's text, and anything else as joblib sends functions."""
        known = {"source_hash": self.source_hash}
        if self.rebuild:
            return (*self.rebuild, known)
        return type(self), (self.name, self.choose, self.game), known

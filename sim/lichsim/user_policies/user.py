"""What plain and jitted policies have in common, including how errors point to the user's code."""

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
    """Return how a message points to a line of code, such as `mine.py, line 7 (return actions[9])`."""
    code = linecache.getline(file, line or 0).strip()
    shown = Path(file).relative_to(Path.cwd()) if Path(file).is_relative_to(Path.cwd()) else file
    return f"{shown}, line {line}" + (f" ({code})" if 0 < len(code) <= 100 else "")


def place_of(function: Callable[..., Any]) -> str:
    """Return how a message points to the first line of a function."""
    return place(function.__code__.co_filename, function.__code__.co_firstlineno)


def describe_error(error: BaseException, own_file: str) -> str:
    """Return an error's message, with the deepest line of the user's code that the error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    users_frames = [frame for frame in frames if frame.filename == own_file or not is_installed(frame.filename)]
    where = place(users_frames[-1].filename, users_frames[-1].lineno) if users_frames else own_file
    return f"{where}: {type(error).__name__}: {error}{_suggestion(error)}"


def _suggestion(error: BaseException) -> str:
    """Return a guess at the name that a misspelt attribute was meant to have, or an empty text."""
    if not isinstance(error, AttributeError) or error.name is None or "Did you mean" in str(error):
        return ""
    guess = nearest(error.name, [name for name in dir(error.obj) if not name.startswith("_")])
    return f". Did you mean '{guess}'?" if guess else ""


@dataclass(frozen=True)
class UserPolicy(Policy):
    """A policy that a user wrote. It is never trusted, so it gets copies of the game's records."""

    ARGUMENTS: ClassVar[tuple[str, ...]]
    """The names of the arguments that this kind of policy takes."""
    rebuild: tuple[Callable[..., "UserPolicy"], tuple[Any, ...]] | None = None
    """A policy from a file has here a function and its arguments, which make it again from that file's text."""

    @functools.cached_property
    def source_hash(self) -> str:
        """A hash of the policy's function and of all the code and values that it refers to."""
        return fingerprint_of(self.choose)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a file's policy as that file's text, and any other as a function, which joblib knows how to send."""
        known = {"source_hash": self.source_hash}
        if self.rebuild:
            return (*self.rebuild, known)
        return type(self), (self.name, self.choose, self.game), known

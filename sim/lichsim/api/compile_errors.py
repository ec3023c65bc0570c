"""Turns numba's long errors about a game's code into one message that names the line and the cause."""

import contextlib
import re
import traceback
from collections.abc import Iterator
from pathlib import Path

import numba
from numba.core.errors import NumbaError

from lichsim.content.names import advice
from lichsim.errors import InputError

_LIBRARY_FOLDERS = (Path(numba.__file__).parent, Path(__file__).parents[1] / "engine")
"""An error passes through the code in these folders, but its cause lies in the game's."""
_PLACE = re.compile(r'File "(.+)", line (\d+)')
_PLACE_WHILE_LOWERING = re.compile(r'During: lowering ".*" at (.+) \((\d+)\)')
_COLOUR = re.compile(r"\x1b\[\d+m")
_RECORD_TYPE = re.compile(r"Record\(.*;(True|False)\)")
_LIMITS = "Compiled code can use only numbers, records and other compiled functions, and cannot make lists or arrays."


@contextlib.contextmanager
def explained_compile_errors(what: str) -> Iterator[None]:
    """Raise an InputError, with numba's own error as its cause, if the block fails to compile `what`."""
    try:
        yield
    except Exception as error:
        explanation = _from_message(str(error)) if isinstance(error, NumbaError) else _from_frames(error)
        if explanation is None:
            raise
        raise InputError(f"numba cannot compile {what}: {explanation}") from error


def _is_games_own(file: str) -> bool:
    return not any(Path(file).resolve().is_relative_to(folder.resolve()) for folder in _LIBRARY_FOLDERS)


def _from_frames(error: Exception) -> str | None:
    """Explain an error that names no line, as for a misspelt field. Return None if numba was not at a game's line."""
    place, fields = None, None
    for frame, _ in traceback.walk_tb(error.__traceback__):
        owner = frame.f_locals.get("self")
        location = getattr(owner, "loc", None)
        if location is not None and location.line and _is_games_own(location.filename):
            place = f"{location.filename}, line {location.line}"
        if isinstance(owner, numba.types.Record):
            fields = list(owner.fields)
    if place and fields and isinstance(error, KeyError):
        return f"{place}: there is no field {error}. {advice(str(error), fields)}"
    return f"{place}: {type(error).__name__}: {error}" if place else None


def _from_message(message: str) -> str | None:
    """Explain one of numba's own errors. Return None if it names no line of a game."""
    lines = [line.strip() for line in _COLOUR.sub("", message).splitlines() if line.strip()]
    for number, line in enumerate(lines):
        if (found := _PLACE.match(line) or _PLACE_WHILE_LOWERING.match(line)) and _is_games_own(found[1]):
            return f"{Path(found[1]).resolve()}, line {found[2]}: {_cause_in(lines[:number])}"
    return None


def _cause_in(lines: list[str]) -> str:
    """Return the innermost cause in numba's message. Each function that numba was inside adds a "Failed in" line."""
    start = max((number + 1 for number, line in enumerate(lines) if "Failed in " in line), default=0)
    cause = lines[start] if start < len(lines) else "numba gives no reason"
    if plain := re.match(r"Untyped global name '(\w+)'.*'function'", cause):
        return f"the function {plain[1]} is not compiled. Put @api.jit above it."
    if cause.startswith("NRT required"):
        cause = "this line needs new memory"
    if attempt := next((line.removeprefix(">>> ") for line in lines[start:] if line.startswith(">>> ")), None):
        cause = f"there is no compiled form of {attempt}"
    return f"{_RECORD_TYPE.sub('record', cause)[:300].rstrip('.:')}. {_LIMITS}"

"""Finds the installed games, ours and other packages', through the `lichsim.games` entry point."""

import functools
import logging
import traceback
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from lichsim.constants import DEFAULT_GAME
from lichsim.content.names import match
from lichsim.errors import InputError

if TYPE_CHECKING:
    from lichsim.api.game import Game

logger = logging.getLogger("lichsim")
GAMES_GROUP = "lichsim.games"


@functools.cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    """Return the entry points that claim each name, starting with the default game."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=GAMES_GROUP), key=lambda entry: (entry.name != DEFAULT_GAME, entry.name)):
        found.setdefault(entry.name, []).append(entry)
    return found


def game_names() -> list[str]:
    """Return the name of every installed game, starting with the default one. No game is imported."""
    return list(_entry_points())


def find_game(name: str) -> "Game":
    """Import and return the game that a user means by `name`.

    Raises InputError if there is none, or if its package cannot be loaded.
    """
    try:
        found = match(name, game_names(), "game")
    except InputError as error:
        raise InputError(f"{error} Another game needs an installed package with a {GAMES_GROUP} entry point.") from None
    return _load(found)


def usable_games() -> Iterator["Game"]:
    """Yield each installed game that can be loaded. A broken one is left out with a warning, and stops no other."""
    for name in game_names():
        try:
            game = _load(name)
        except InputError as error:
            _warn_once(f"A game is left out, because {error}")
        else:
            yield game


@functools.cache
def _warn_once(message: str) -> None:
    logger.warning("%s", message)


def _place_of(error: Exception, package: str) -> str:
    """Return the last line of a package's own code that led to an error, in brackets, or else an empty text."""
    places = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else ""


@functools.cache
def _load(name: str) -> "Game":
    """Import the game that is installed under exactly this name, or raise an InputError that says what is wrong."""
    from lichsim.api.game import Game  # This imports numba, which listing the names does without.

    entry, *rivals = _entry_points()[name]
    if others := [rival.value for rival in rivals if rival.value != entry.value]:
        raise InputError(f"two installed games are called '{name}': {entry.value} and {others[0]}. Uninstall one.")
    try:
        game = entry.load()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}{_place_of(error, entry.value.replace(':', '.').partition('.')[0])}"
        raise InputError(f"the game '{name}' cannot be loaded from {entry.value}: {cause}") from error
    if not isinstance(game, Game):
        raise InputError(
            f"the entry point '{name}' names {entry.value}, which is a {type(game).__name__} and not a Game. "
            'Write it as "module:GAME" in pyproject.toml, and install the package again.'
        )
    if game.info.name != name:
        raise InputError(
            f"the entry point '{name}' names a game whose GameInfo calls it '{game.info.name}'. "
            "Give both the same name, and install the package again."
        )
    return game

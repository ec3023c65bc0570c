"""Finds the installed games, ours and other packages', through the `lichsim.games` entry point."""

import functools
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from lichsim.constants import DEFAULT_GAME
from lichsim.content.names import match
from lichsim.errors import InputError

if TYPE_CHECKING:
    from lichsim.api.game import Game

GAMES_GROUP = "lichsim.games"


@functools.cache
def _entry_points() -> dict[str, list[EntryPoint]]:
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
    return _load(match(name, game_names(), "game"))


def usable_games() -> Iterator["Game"]:
    """Yield each installed game that can be loaded, so that one broken package does not stop the others."""
    for name in game_names():
        try:
            game = _load(name)
        except InputError:
            continue
        yield game


@functools.cache
def _load(name: str) -> "Game":
    from lichsim.api.game import Game  # This imports numba, which listing the names does without.

    entry, *rivals = _entry_points()[name]
    if others := [rival.value for rival in rivals if rival.value != entry.value]:
        raise InputError(f"two installed games are called '{name}': {entry.value} and {others[0]}. Uninstall one.")
    try:
        game = entry.load()
    except Exception as error:
        raise InputError(
            f"the game '{name}' cannot be loaded from {entry.value}: {type(error).__name__}: {error}"
        ) from error
    if not isinstance(game, Game) or game.info.name != name:
        raise InputError(
            f"the entry point '{name}' must name a Game whose info.name is '{name}', unlike {entry.value}."
        )
    return game

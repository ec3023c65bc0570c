"""The games, by name. Each is an object in its folder's `game` module."""

import importlib
from typing import TYPE_CHECKING, Any

from lichsim.core.names import match

if TYPE_CHECKING:
    from lichsim.core.game import Game

DEFAULT_GAME = "lich-king"
_HOMES = {
    DEFAULT_GAME: ("lich_king", "GAME"),
    "pandemic": ("pandemic", "GAME"),
    "pandemic-legacy": ("pandemic", "LEGACY"),
    "wow-tcg": ("wow_tcg", "GAME"),
    "wow-adventure": ("wow_adventure", "GAME"),
    "tricks": ("tricks", "GAME"),
}
GAME_NAMES = tuple(_HOMES)


def find_game(name: str) -> "Game[Any, Any]":
    folder, attribute = _HOMES[match(name, GAME_NAMES, "game")]
    game: Game[Any, Any] = getattr(importlib.import_module(f"{__name__}.{folder}.game"), attribute)
    return game

"""The games, by name. Each folder's `game` module holds its `GAME`."""

import importlib
from typing import TYPE_CHECKING, Any

from lichsim.core.names import match

if TYPE_CHECKING:
    from lichsim.core.game import Game

DEFAULT_GAME = "lich-king"
GAME_NAMES = (DEFAULT_GAME, "tricks")


def find_game(name: str) -> "Game[Any, Any]":
    folder = match(name, GAME_NAMES, "game").replace("-", "_")
    game: Game[Any, Any] = importlib.import_module(f"{__name__}.{folder}.game").GAME
    return game

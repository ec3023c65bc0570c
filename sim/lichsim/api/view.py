"""What a plain Python policy sees of a position, as far as all games have it in common."""

import functools
import random
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Protocol

import numpy as np


class View:
    """A read-only picture of one position. It is a snapshot, so it stays true if a policy keeps it.

    A game subclasses it, and adds properties that read the state record in `self._state`.

    Args:
        state: A copy of the game's state, which nothing else will change.
        key: The seed of `random`.
        memory: The policy's notes on this game.
        **more: Further attributes for the view.
    """

    memory: dict[Any, Any]
    """A dictionary for the policy's own notes. It is emptied before each game."""
    _state: Any
    _key: int

    def __init__(self, state: Any, key: int, memory: dict[Any, Any], **more: Any) -> None:
        more["_state"], more["_key"], more["memory"] = state, key, memory
        self.__dict__.update(more)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"the view is read-only, so '{name}' cannot be set. Keep notes in view.memory")

    @property
    def turn(self) -> int:
        """The number of the turn that is being played, counting from 1."""
        return int(self._state.turn)

    @functools.cached_property
    def random(self) -> random.Random:
        """A source of random numbers that gives the same ones whenever this game is played again."""
        return random.Random(self._key)


class ActionTable(dict[tuple[Any, ...], Any]):
    """Keeps the object for each action that a policy has been shown. `describe` makes one from the action's fields."""

    def __init__(self, describe: Callable[..., Any]) -> None:
        self._describe = describe

    def __missing__(self, fields: tuple[Any, ...]) -> Any:
        return self.setdefault(fields, self._describe(*fields))

    def actions(self, legal: np.ndarray[Any, Any]) -> tuple[Any, ...]:
        """Return the object for each action record in an array."""
        return tuple(map(self.__getitem__, legal.tolist()))


class Viewer(Protocol):
    """Shows the positions and actions of one scenario to plain Python code."""

    def view(self, state: Any, key: int, memory: dict[Any, Any]) -> View:
        """Return what the player to move sees. The three arguments are passed on to `View`."""

    def actions(self, state: Any, legal: np.ndarray[Any, Any]) -> Sequence[Any]:
        """Return an object for each action record in the array `legal`, in order. Each must print as clear words."""

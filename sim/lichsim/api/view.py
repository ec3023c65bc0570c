"""What a plain Python policy sees, as far as all games have it in common."""

import functools
import random
from collections.abc import Sequence
from typing import Any, NoReturn, Protocol

import numpy as np


class View:
    """A position, in names. It is a snapshot, so it stays true if a policy keeps it."""

    memory: dict[Any, Any]
    """The policy's own notes, emptied before each game."""

    def __init__(self, state: Any, key: int, memory: dict[Any, Any], **more: Any) -> None:
        self.__dict__.update(_state=state, _key=key, memory=memory, **more)

    _state: Any
    _key: int

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"the view is read-only, so '{name}' cannot be set. Keep notes in view.memory")

    @property
    def turn(self) -> int:
        return int(self._state.turn)

    @functools.cached_property
    def random(self) -> random.Random:
        """Random numbers that are the same whenever this game is played again."""
        return random.Random(self._key)


class Viewer(Protocol):
    """Makes the views of one table."""

    def view(self, state: Any, key: int, memory: dict[Any, Any]) -> View: ...

    def actions(self, state: Any, legal: np.ndarray[Any, Any]) -> Sequence[Any]:
        """An object that prints itself for each action."""

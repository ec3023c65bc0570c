"""The actions that a stepped game lists. They are cheap to make, and find their words only when asked."""

import functools
from typing import Any, Self

from lichsim.engine.records import Record, dtype_of
from lichsim.play.stepper import Position


@functools.total_ordering
class Action:
    """One choice of the player to move, from `State.legal_actions` or `State.history`.

    An action prints as words, and has the attributes that a plain policy's actions have in its game, such as `kind`.
    Both describe the position in which it was listed, however far the game has gone since. Actions are equal if they
    have the same words, wherever they were listed. They sort by their words, and can be keys of a dictionary.
    """

    __slots__ = ("_place", "_position")
    _position: Position
    _place: int

    def _key(self) -> tuple[str, int]:
        return self._position.described().keys[self._place]

    def _move(self) -> Any:
        return self._position.described().moves[self._place]

    def __repr__(self) -> str:
        return self._key()[0]

    def __getattr__(self, name: str) -> Any:
        # NumPy, pickle and notebooks probe for private names, which is no reason to work out the words.
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return getattr(self._move(), name)
        except AttributeError:
            names = ", ".join(dir(self))
            raise AttributeError(f"this game's actions have no '{name}'. They have: {names}.") from None

    def __dir__(self) -> list[str]:
        # The viewer's object may offer the action record's fields and properties by `__getattr__`, which `dir` misses.
        move, record = self._move(), self._position.stepper.game.engine.action
        names = {*dir(move), *(dtype_of(record).names or ()), *(set(dir(record)) - set(dir(Record)))}
        return [name for name in names if not name.startswith("_") and hasattr(move, name)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Action):
            return NotImplemented
        if self._position is other._position:
            return self._place == other._place
        return self._key() == other._key()

    def __lt__(self, other: object) -> bool:
        return self._key() < other._key() if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def actions_at(position: Position, places: range) -> list[Action]:
    """Return the actions at these places in a position's list of legal ones."""
    actions = []
    for place in places:
        # Setting the fields here takes half the time that an `__init__` would, and this is the busiest loop.
        action = Action()
        action._position = position
        action._place = place
        actions.append(action)
    return actions


def place_of(action: Action, position: Position) -> int | None:
    """Return where an action, or one equal to it, stands among a position's legal ones, or None if it is not legal."""
    if action._position.has_same_actions_as(position):
        return action._place
    key, keys = action._key(), position.described().keys
    return keys.index(key) if key in keys else None

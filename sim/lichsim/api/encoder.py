"""How a game turns its positions and actions into the numbers that learning libraries take. It is not yet public."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lichsim.compiler.jit import jit
from lichsim.engine.records import Record


class ActionGroup(NamedTuple):
    """A block of the action space, such as one action for each hero and card."""

    name: str
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, eq=False)
class Encoder:
    """The record and the functions that encode one engine's positions and actions."""

    observation: type[Record]
    """A record whose fields are all of one byte, or arrays of such."""
    observe: Callable[..., None]
    """The `jit` function `observe(state, rules, observation)` fills a zeroed record with what `state.seat` may see."""
    action_groups: Callable[[Any, Any], Sequence[ActionGroup]]
    """`action_groups(content, rules)` lists the blocks of the action space."""
    locate: Callable[..., tuple[int, int, int]]
    """The `jit` function `locate(state, rules, action)` returns an action's group, row and column.

    An action that lies outside its group, or on the place of another, takes a free number in the last group.
    """


@jit
def as_byte(number: int) -> int:
    """Return the nearest number that an observation can hold."""
    return max(-128, min(number, 127))


@jit
def seats_after(seat: int, first: int, seats: int) -> int:
    """Return how many places after `first` a seat comes in the lineup, which goes round."""
    return seat - first + seats * (seat < first)

"""The compiled half of the game contract: a game's records and the functions of its state machine.

The module-level functions stand for "whichever game this state belongs to", in compiled code and in
Python alike, so the play loop and generic policies are written once.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numba.extending import overload

from lichsim.core.cache import hash_sources
from lichsim.core.context import Context, context_for
from lichsim.core.game import MAX_SEATS
from lichsim.core.jit import OVERLOAD_OPTIONS, type_of
from lichsim.core.log import Log
from lichsim.core.luck import Stream
from lichsim.core.records import Int8, Int16, Int32, Int64, Ints, Record, define


class BaseState(Record):
    """What the players at the table can know. Every game's state starts with these fields."""

    turn: Int16
    """Turns begun."""
    seat: Int8
    """Who decides next, as a place in the lineup."""
    outcome: Int8


class BaseTally(Record):
    """What a game's row is made from."""

    order: Annotated[Ints, np.int8, MAX_SEATS]
    """Places in the lineup, in the order of play."""
    winner: Int8
    """Competitive games only: a place in the lineup, or NONE."""


class BaseChance(Record):
    """What policies never see. A game adds its streams, what lies face down, and `tally`."""

    log: Log
    seed: Int64
    game_index: Int64
    """With the seed, for a game that plays one deal again with the seats moved on."""


class BaseRow(Record):
    outcome: Int8
    turns: Int16
    decisions: Int32


@dataclass(frozen=True, eq=False)
class Machine:
    """A game's state machine. Creating one registers it."""

    name: str
    folder: Path
    """All of the game's source, for the compile cache."""
    rules: type[Record]
    state: type[BaseState]
    chance: type[BaseChance]
    tally: type[BaseTally]
    action: type[Record]
    max_steps: int
    """A game that takes more actions than this ends as capped."""
    set_up: Callable[..., None]
    list_actions: Callable[..., int]
    apply: Callable[..., None]
    finish: Callable[..., None]
    imagine: Callable[..., None]
    redeal: Callable[..., None] | None = None
    """None if every seat may see the whole state."""

    def __post_init__(self) -> None:
        _machines[self.state] = _machines[type_of(self.state)] = self

    @functools.cached_property
    def source_hash(self) -> str:
        return hash_sources([Path(__file__).parent, self.folder])

    @functools.cached_property
    def row(self) -> type[BaseRow]:
        return define("Row", {"tally": self.tally}, BaseRow)

    @functools.cached_property
    def context(self) -> type[Context]:
        return context_for(self.state, self.chance, self.action)


_machines: dict[Any, Machine] = {}
Actions = Sequence[Any]


def machine_of(state_type: Any) -> Machine:
    """By the state's class, or by its numba type."""
    return _machines[state_type]


def set_up(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Start the game whose luck `key` decides, and run to its first decision."""
    _machines[type(state)].set_up(state, rules, chance, key)


def list_actions(state: Any, rules: Any, legal: Actions) -> int:
    """Fill `legal` and return how many there are. Where a player may pass or decline, that comes first."""
    return _machines[type(state)].list_actions(state, rules, legal)


def apply(state: Any, rules: Any, chance: Any, action: Any) -> None:
    """Take a listed action and run to the next decision or the end."""
    _machines[type(state)].apply(state, rules, chance, action)


def finish(state: Any, rules: Any, chance: Any) -> None:
    """Complete `chance.tally` for a game that is over."""
    _machines[type(state)].finish(state, rules, chance)


def imagine(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Fill a policy's own chance record with luck that fits the state, so that it can play on from there."""
    _machines[type(state)].imagine(state, rules, chance, key)


def redeal(state: Any, rules: Any, stream: Stream) -> None:
    """In a policy's copy of the state, deal afresh what `state.seat` has not seen."""
    if deal := _machines[type(state)].redeal:
        deal(state, rules, stream)


def _nothing_hidden(state: Any, rules: Any, stream: Stream) -> None:
    pass


def _resolve_by_state_type(generic: Callable[..., Any]) -> None:
    def pick(state: Any, *_: Any) -> Any:
        function = getattr(_machines[state], generic.__name__)
        return function.py_func if function else _nothing_hidden

    overload(generic, jit_options=OVERLOAD_OPTIONS, strict=False)(pick)


for _generic in (set_up, list_actions, apply, finish, imagine, redeal):
    _resolve_by_state_type(_generic)

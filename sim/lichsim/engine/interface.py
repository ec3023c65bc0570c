"""The compiled half of the game contract: a game's records and the functions of its state machine.

The module-level functions stand for "whichever game this state belongs to", in compiled code and in
Python alike, so the play loop and generic policies are written once.
"""

import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numba.extending import overload

from lichsim.compiler.code_hash import code_hash
from lichsim.compiler.jit import OVERLOAD_OPTIONS
from lichsim.constants import MAX_SEATS
from lichsim.engine.context import Context, context_for
from lichsim.engine.log import Log
from lichsim.engine.records import Int8, Int16, Int32, Int64, Ints, Record, define, dtype_of, type_of
from lichsim.engine.rng import Stream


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
class Engine:
    """A game's state machine. Creating one registers it."""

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
    finish: Callable[..., None] | None = None
    """None if the tally is complete as soon as the game ends."""
    sample_chance: Callable[..., None] | None = None
    """None if no luck is left once the game is set up."""
    determinize: Callable[..., None] | None = None
    """None if every seat may see the whole state."""

    def __post_init__(self) -> None:
        _engines[self.state] = _engines[type_of(self.state)] = self

    @functools.cached_property
    def source_hash(self) -> str:
        """A hash of the compiled rules and of the layout of their records."""
        layouts = [dtype_of(record) for record in (self.rules, self.state, self.chance, self.action)]
        functions = [getattr(self, generic.__name__) or _do_nothing for generic in _GENERIC_FUNCTIONS]
        return hashlib.sha256(f"{code_hash(*functions)} {layouts} {self.max_steps}".encode()).hexdigest()[:16]

    @functools.cached_property
    def row(self) -> type[BaseRow]:
        return define("Row", {"tally": self.tally}, BaseRow)

    @functools.cached_property
    def context(self) -> type[Context]:
        return context_for(self.state, self.chance, self.action)


_engines: dict[Any, Engine] = {}
Actions = Sequence[Any]


def engine_of(state_type: Any) -> Engine:
    """By the state's class, or by its numba type."""
    return _engines[state_type]


def set_up(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Start the game whose luck `key` decides, and run to its first decision."""
    _engines[type(state)].set_up(state, rules, chance, key)


def list_actions(state: Any, rules: Any, legal: Actions) -> int:
    """Fill `legal` and return how many there are. Where a player may pass or decline, that comes first."""
    return _engines[type(state)].list_actions(state, rules, legal)


def apply(state: Any, rules: Any, chance: Any, action: Any) -> None:
    """Take a listed action and run to the next decision or the end."""
    _engines[type(state)].apply(state, rules, chance, action)


def finish(state: Any, rules: Any, chance: Any) -> None:
    """Complete `chance.tally` for a game that is over."""
    (_engines[type(state)].finish or _do_nothing)(state, rules, chance)


def sample_chance(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Fill a policy's own chance record with luck that fits the state, so that it can play on from there."""
    (_engines[type(state)].sample_chance or _do_nothing)(state, rules, chance, key)


def determinize(state: Any, rules: Any, stream: Stream) -> None:
    """In a policy's copy of the state, deal afresh what `state.seat` has not seen."""
    (_engines[type(state)].determinize or _do_nothing)(state, rules, stream)


def _do_nothing(*arguments: Any) -> None:
    """Stand in for a function that a game leaves out."""


def _resolve_by_state_type(generic: Callable[..., Any]) -> None:
    def pick(state: Any, *_: Any) -> Any:
        function = getattr(_engines[state], generic.__name__) or _do_nothing
        return getattr(function, "py_func", function)

    overload(generic, jit_options=OVERLOAD_OPTIONS, strict=False)(pick)


_GENERIC_FUNCTIONS = (set_up, list_actions, apply, finish, sample_chance, determinize)
for _generic in _GENERIC_FUNCTIONS:
    _resolve_by_state_type(_generic)

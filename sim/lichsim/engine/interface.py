"""The compiled half of the game contract: a game's records and the functions of its state machine.

The functions `set_up`, `apply` and so on in this module call those of whichever game the state belongs to. They work
in compiled code and in Python alike, so the play loop and the policies that play any game are written once.
"""

import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numba.extending import overload

from lichsim.compiler.code_hash import code_hash
from lichsim.compiler.jit import OVERLOAD_OPTIONS, implementation
from lichsim.constants import MAX_SEATS
from lichsim.engine.context import Context, context_for
from lichsim.engine.log import Log
from lichsim.engine.primitives import clear_record
from lichsim.engine.records import NONE, Int8, Int16, Int32, Int64, Ints, Record, define, type_of
from lichsim.engine.rng import Stream
from lichsim.errors import InputError


class BaseState(Record):
    """The fields that every game's state starts with. A state holds what the players at the table can know."""

    turn: Int16
    """The number of turns that have begun."""
    seat: Int8
    """The seat that decides next, as a place in the lineup."""
    outcome: Int8
    """An `Outcome`. It is PLAYING until the game ends. Among rivals, WIN means that seat 0 has won."""


class BaseTally(Record):
    """The fields that every game's tally starts with. A tally holds the counts that go into a game's row of results."""

    order: Annotated[Ints, np.int8, MAX_SEATS]
    """The seats, as places in the lineup, in the order of play."""
    winner: Int8
    """In a competitive game, this is the winning seat or NONE. Set it with `outcome`, since `search` reads it then."""


class BaseChance(Record):
    """The fields that every game's chance record starts with. Policies never see that record.

    A game adds its random streams, whatever lies face down, and a field called `tally`.
    """

    log: Log
    seed: Int64
    game_index: Int64
    """The play loop sets the seed and this index, for a game that plays one deal again with the seats moved on."""


class BaseRow(Record):
    """What the play loop stores for each game. `Engine.row` adds the game's tally."""

    outcome: Int8
    turns: Int16
    decisions: Int32


@dataclass(frozen=True, eq=False)
class Engine:
    """A game's rules as a state machine: five record classes, and the `jit` functions that work on them.

    Creating an engine registers it under its state, so each engine needs a state with fields of its own.
    """

    rules: type[Record]
    """The record of all that stays fixed during a game. `Game.build_rules` fills it, and nothing else writes to it."""
    state: type[BaseState]
    """The record of the position. Policies see it, so it must not hold the order of any shuffled cards."""
    chance: type[BaseChance]
    """The record of the random streams and of what no player knows. It must have a field called `tally`."""
    tally: type[BaseTally]
    """The type of `chance.tally`, which is copied into the game's row of results."""
    action: type[Record]
    """The record of one legal action."""
    max_steps: int
    """A game that takes more actions than this ends as capped."""
    set_up: Callable[..., None]
    """`set_up(state, rules, chance, key)` starts a game, and runs it to its first decision.

    The records still hold the previous game, so it must clear the state and the tally. It opens each stream with `key`.
    """
    list_actions: Callable[..., int]
    """`list_actions(state, rules, legal)` fills the start of the array `legal`, and returns how many actions there are.

    There must be from 1 to `MAX_ACTIONS`. Where a player may pass or decline, that action comes first.
    """
    apply: Callable[..., None]
    """`apply(state, rules, chance, action)` takes a listed action, and runs to the next decision or to the end."""
    finish: Callable[..., None] | None = None
    """`finish(state, rules, chance)` completes `chance.tally` after the game has ended or was capped.

    Leave it out if the tally is always up to date.
    """
    sample_chance: Callable[..., None] | None = None
    """`sample_chance(state, rules, chance, key)` fills a policy's own chance record, to play on from `state`.

    It opens the streams with `key`, and picks whatever lies face down. Leave it out if nothing is random after set-up.
    """
    determinize: Callable[..., None] | None = None
    """`determinize(state, rules, stream)` deals afresh, in a copy of the state, all that `state.seat` has not seen.

    The result must not depend on where the unseen cards really were. Leave it out if the state hides nothing.
    """

    def __post_init__(self) -> None:
        _engines[self.state] = _engines[type_of(self.state)] = self

    @functools.cached_property
    def source_hash(self) -> str:
        """A hash of the compiled rules and of the layout of their records."""
        layouts = [type_of(record).name for record in (self.rules, self.state, self.chance, self.action)]
        functions = [_function_of(self, generic.__name__) for generic in _GENERIC_FUNCTIONS]
        return hashlib.sha256(f"{code_hash(*functions)} {layouts} {self.max_steps}".encode()).hexdigest()[:16]

    @functools.cached_property
    def row(self) -> type[BaseRow]:
        """The record that the play loop fills for each game."""
        return define("Row", {"tally": self.tally}, BaseRow)

    @functools.cached_property
    def context(self) -> type[Context]:
        """The record that each policy of this game has to itself."""
        return context_for(self.state, self.chance, self.action)


_engines: dict[Any, Engine] = {}
"""Each engine is listed here twice: under its state's class, and under that state's numba type."""
_compiled_engines: dict[Any, Engine] = {}
"""The engines whose functions numba has compiled in this process, by their state's numba type."""
Actions = Sequence[Any]


def engine_of(state_type: Any) -> Engine:
    """Return the engine that a state belongs to, given the state's class or its numba type."""
    return _engines[state_type]


def prepare_to_compile(engine: Engine) -> None:
    """Make this module's functions stand for `engine` in the code that is compiled next.

    numba tells states apart only by their fields, and remembers what it has compiled for each. So this raises
    InputError if another engine with the same fields was compiled in this process, whose rules would be played instead.
    """
    state_type = type_of(engine.state)
    if _compiled_engines.setdefault(state_type, engine) is not engine:
        raise InputError(
            f"the state {engine.state.__module__}.{engine.state.__name__} has exactly the same fields as that of "
            "another engine that this process has compiled, so numba cannot tell the two apart. Add or rename a field "
            "in one of them. If you have edited the game in a notebook, restart the kernel."
        )
    _engines[state_type] = engine


def set_up(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Start the game whose random numbers `key` decides, and run to its first decision."""
    _engines[type(state)].set_up(state, rules, chance, key)


def list_actions(state: Any, rules: Any, legal: Actions) -> int:
    """Fill `legal` and return how many there are. Where a player may pass or decline, that comes first."""
    return _engines[type(state)].list_actions(state, rules, legal)


def apply(state: Any, rules: Any, chance: Any, action: Any) -> None:
    """Take a listed action and run to the next decision or the end."""
    _engines[type(state)].apply(state, rules, chance, action)


def finish(state: Any, rules: Any, chance: Any) -> None:
    """Complete `chance.tally` for a game that is over."""
    _function_of(_engines[type(state)], "finish")(state, rules, chance)


def sample_chance(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Fill a policy's own chance record with a future that fits the state, so that it can play on from there."""
    _function_of(_engines[type(state)], "sample_chance")(state, rules, chance, key)


def determinize(state: Any, rules: Any, stream: Stream) -> None:
    """Deal afresh, in a policy's copy of the state, all that `state.seat` has not seen."""
    _function_of(_engines[type(state)], "determinize")(state, rules, stream)


def _do_nothing(state: Any, rules: Any, chance_or_stream: Any) -> None:
    """Stand in for `finish` or `determinize` in a game that leaves it out."""
    return  # numba cannot give line numbers, for profiling, to a function that is only a docstring.


def _clear_tally(state: Any, rules: Any, chance: Any, key: int) -> None:
    """Stand in for `sample_chance` in a game that leaves it out, so that imagined games do not share one tally."""
    clear_record(chance.tally)
    chance.tally.winner = NONE


def _function_of(engine: Engine, name: str) -> Callable[..., Any]:
    """Return the engine's function of this name, or what stands in for it."""
    return getattr(engine, name) or (_clear_tally if name == "sample_chance" else _do_nothing)


def _resolve_by_state_type(generic: Callable[..., Any]) -> None:
    """Teach numba to compile a call to `generic` as a call to the function of that name in the state's engine."""

    def pick(state: Any, *_: Any) -> Any:
        engine = _compiled_engines.setdefault(state, _engines[state])
        return implementation(_function_of(engine, generic.__name__))

    overload(generic, jit_options=OVERLOAD_OPTIONS, strict=False)(pick)


_GENERIC_FUNCTIONS = (set_up, list_actions, apply, finish, sample_chance, determinize)
for _generic in _GENERIC_FUNCTIONS:
    _resolve_by_state_type(_generic)

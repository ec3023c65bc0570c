"""The compiled half of stepping: one entry point that starts, advances, copies and resamples a single game.

It must take the same steps as the play loop in `engine/loop.py`, so that a stepped game meets the same luck.
"""

import functools
import types
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from lichsim.compiler.jit import compile_entry, jit
from lichsim.constants import Outcome
from lichsim.engine.context import LIST_LENGTH
from lichsim.engine.entry_points import announce
from lichsim.engine.interface import Engine, apply, determinize, finish, list_actions, sample_chance, set_up
from lichsim.engine.primitives import address_reader, copy_record
from lichsim.engine.records import NONE, Int64, Record, define, dtype_of
from lichsim.engine.rng import Stream, derive, game_key, next_key, open_policy_stream, open_stream, seek_turn
from lichsim.play.direct_calls import without_dispatcher

# The commands are plain numbers, since reading a member of an enum takes as long as a step of a small game.
START = 0
"""Set up game `index` of the run whose seed is `number`."""
APPLY = 1
"""Take the legal action at place `number`."""
RESAMPLE = 2
"""Deal the hidden cards and the luck to come afresh, from the seed `number`. The other slot is overwritten."""
COPY = 3
"""Make the slot a copy of the other one."""
SHOW = 4
"""Fill the slot with what the player to move may know of the other one."""

# No run has a game with this index, so a resampled game never gets the luck of a real one.
_RESAMPLE_INDEX = 1 << 62
MAX_INDEX = _RESAMPLE_INDEX - 1

Status = tuple[int, int, int, int]
"""The number of legal actions (0 once the game is over), the seat to move, the outcome, and the winner's seat."""

# Records are passed by address. Handing numba a NumPy record takes far longer than a step does.
_SIGNATURE = "UniTuple(int64, 4)(int64, int64, int64, int64, int64, int64, int64)"


class Slot(Record):
    """All that one game under way needs, apart from its rules. `slot_for` adds the fields of the game's own types."""

    key: Int64
    """The key from which the game's luck comes. After SHOW, it is a key for the view's own random numbers."""
    steps: Int64
    """How many actions have been taken, including those for which there was no choice."""
    count: Int64
    """How many entries of `legal` are in use."""
    stream: Stream
    """The random numbers with which hidden cards are dealt afresh."""

    if TYPE_CHECKING:
        legal: Sequence[Any]
        chance: Any
        state: Any


@functools.cache
def slot_for(engine: Engine) -> type[Slot]:
    """Return the slot record for an engine. The state comes last, since most of a large one is never touched."""
    legal = Annotated[Sequence[engine.action], LIST_LENGTH]  # type: ignore[name-defined]
    return define("Slot", {"legal": legal, "chance": engine.chance, "state": engine.state}, Slot)


@jit
def start_game(slot: Slot, rules: Any, seed: int, index: int) -> None:
    """Set up one game of a run. `run_to_decision` must follow."""
    slot.key, slot.steps = game_key(seed, index), 0
    slot.chance.seed, slot.chance.game_index = seed, index
    set_up(slot.state, rules, slot.chance, slot.key)


@jit
def run_to_decision(slot: Slot, rules: Any, max_steps: int, choice: int) -> None:
    """Take the action at place `choice`, unless that is NONE, and then every action that is the only legal one."""
    state, chance = slot.state, slot.chance
    while True:
        if choice != NONE:
            slot.steps += 1
            apply(state, rules, chance, slot.legal[choice])
        if state.outcome != Outcome.PLAYING:
            break
        if slot.steps >= max_steps:
            state.outcome = Outcome.CAPPED
            break
        slot.count = list_actions(state, rules, slot.legal)
        if slot.count > 1:
            return
        choice = 0
    slot.count = 0
    finish(state, rules, chance)


@jit
def _resample(slot: Slot, spare: Slot, rules: Any, seed: int) -> None:
    """Deal the hidden cards and the luck afresh. The legal actions stay, since they cannot depend on hidden cards."""
    # Without the step count, resampling with one seed before every roll of a turn would repeat the same roll.
    slot.key = derive(game_key(seed, _RESAMPLE_INDEX), slot.steps)
    open_stream(slot.stream, slot.key, 0)
    determinize(slot.state, rules, slot.stream)
    # `sample_chance` is written for a look-ahead's own record, so it may wipe the tally of the game so far.
    copy_record(spare.chance.tally, slot.chance.tally)
    sample_chance(slot.state, rules, slot.chance, derive(slot.key, 1))
    copy_record(slot.chance.tally, spare.chance.tally)


@jit
def _copy_position(slot: Slot, source: Slot) -> None:
    """Copy the state and the legal actions, but none of the luck."""
    slot.steps, slot.count = source.steps, source.count
    copy_record(slot.state, source.state)
    for place in range(source.count):
        copy_record(slot.legal[place], source.legal[place])


@jit
def _hide_unseen(slot: Slot, rules: Any, key: int) -> None:
    """Replace what the player to move has not seen by a random deal, as the play loop does for a policy."""
    open_policy_stream(slot.stream, key, slot.state.seat)
    seek_turn(slot.stream, slot.steps)
    determinize(slot.state, rules, slot.stream)
    slot.key = next_key(slot.stream)


@jit
def _run_command(rules: Any, max_steps: int, command: int, slot: Slot, other: Slot, number: int, index: int) -> None:
    """Carry out one of the commands that are defined at the top of this file."""
    if command == RESAMPLE:
        _resample(slot, other, rules, number)
    elif command in (COPY, SHOW):
        _copy_position(slot, other)
        if command == SHOW:
            _hide_unseen(slot, rules, other.key)
        else:
            slot.key = other.key
            copy_record(slot.chance, other.chance)
    else:
        if command == START:
            start_game(slot, rules, number, index)
        # Both commands share this call, because each call would compile in another copy of the rules.
        run_to_decision(slot, rules, max_steps, NONE if command == START else number)


# These turn an address into a record. `kernel_for` defines them for each engine, in a copy of this module's globals.
_rules_at: Any = None
_slot_at: Any = None


def _step(
    rules_address: int, max_steps: int, command: int, slot_address: int, other_address: int, number: int, index: int
) -> Status:
    """Carry out a command on the records at these addresses, and return where the game then stands."""
    slot = _slot_at(slot_address)
    _run_command(_rules_at(rules_address), max_steps, command, slot, _slot_at(other_address), number, index)
    return slot.count, slot.state.seat, slot.state.outcome, slot.chance.tally.winner


_kernels: dict[Engine, Callable[..., Status]] = {}


def kernel_for(engine: Engine, title: str) -> Callable[..., Status]:
    """Return `_step` for one engine, from the cache or freshly compiled. `title` names the game in the log.

    The function takes its records by address. Nothing checks those, so the caller must keep that memory alive.
    """
    if engine in _kernels:
        return _kernels[engine]
    readers = {"_rules_at": address_reader(engine.rules), "_slot_at": address_reader(slot_for(engine))}
    # A closure would be simpler, but numba's own cache has to pickle a closure's variables, and these cannot be.
    step = types.FunctionType(_step.__code__, _step.__globals__ | readers)
    entry = compile_entry(
        step,
        _SIGNATURE,
        name=f"step_{engine.source_hash}",
        # The signature names no record, so the slot's own layout has to be part of the cache's key.
        source_hash=f"{engine.source_hash} {dtype_of(slot_for(engine))}",
        on_compile=announce(f"the rules of {title} for stepping"),
    )
    _kernels[engine] = without_dispatcher(entry)
    return _kernels[engine]

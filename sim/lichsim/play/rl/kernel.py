"""The compiled half of the environments: one entry point that steps a batch of games and encodes each position."""

import functools
import types
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numba
import numpy as np

from lichsim.api.encoder import ActionGroup, Encoder
from lichsim.api.game import Game
from lichsim.compiler.jit import compile_entry, jit
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.entry_points import announce, preparing
from lichsim.engine.interface import Engine, determinize
from lichsim.engine.primitives import address_reader, clear_record, copy_record
from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Int64, Ints, Record, define, dtype_of, type_of
from lichsim.engine.rng import Stream
from lichsim.play.direct_calls import without_dispatcher
from lichsim.play.step_kernel import Slot, run_to_decision, slot_for, start_game

START, STEP, ENCODE = range(3)
"""The commands set up new games, take an action in each, or only encode the positions that the slots hold."""
MAX_GROUPS = 32
_MOST_RESTARTS = 1000
"""This many games in a row can end before their first decision."""


class Batch(Record):
    """What the games of a batch share."""

    seed: Int64
    next_index: Int64
    """The index of the next game to be started."""
    max_steps: Int64
    restarts: Flag
    """A game that ends is replaced by a new one at once."""
    action_count: Int32
    first_spare: Int32
    """An action with no number of its own takes the first free one from here on."""
    starts: Annotated[Ints, np.int32, MAX_GROUPS]
    rows: Annotated[Ints, np.int32, MAX_GROUPS]
    columns: Annotated[Ints, np.int32, MAX_GROUPS]


class Entry(Record):
    """What a batch keeps for each game besides its slot, and what it reports."""

    action: Int32
    """The number of the action to take."""
    place: Int16
    count: Int16
    """How many actions are legal."""
    outcome: Int8
    """How the last step left the game, before any new one was started."""
    winner: Int8
    seat: Int8
    numbers: Annotated[Ints, np.int16, MAX_ACTIONS]
    """The number of each legal action."""


@jit
def _observe_state(state: Any, rules: Any, seen: Any) -> None:
    """Show a state as it is, but with one fixed deal in place of all that the player to move has not seen."""
    copy_record(seen.state, state)
    determinize(seen.state, rules, seen.stream)
    clear_record(seen.stream)


@jit
def _locate_nowhere(state: Any, rules: Any, action: Any) -> tuple[int, int, int]:
    return 0, 1, 0


@functools.cache
def _default_encoder(engine: Engine) -> Encoder:
    """Return an encoder that shows the bytes of a state, and numbers each action by its place among the legal ones."""
    observation = define("Observation", {"state": engine.state, "stream": Stream}, Record)
    return Encoder(observation, _observe_state, lambda *_: [ActionGroup("place", 1, MAX_ACTIONS)], _locate_nowhere)


def encoder_of(game: Game) -> Encoder:
    """Return a game's own encoder, or else the one that serves any game."""
    return game.encoder or _default_encoder(game.engine)


@jit
def _find_action(entry: Entry) -> bool:
    """Note the place of the entry's action among the legal ones, and return whether it has one."""
    entry.place = NONE
    for place in range(entry.count):
        entry.place = place if entry.numbers[place] == entry.action else entry.place
    return entry.place != NONE


@jit
def _advance(command: int, batch: Batch, rules: Any, slot: Slot, entry: Entry) -> None:
    """Start a game or take its action, and play on to a decision. That can be a new game's first."""
    choice = entry.place + 0 if command == STEP else NONE + 0
    entry.outcome = 0
    for _ in range(_MOST_RESTARTS):
        if choice == NONE:
            start_game(slot, rules, batch.seed, batch.next_index)
            batch.next_index += 1
        run_to_decision(slot, rules, batch.max_steps, choice)
        if choice != NONE:
            entry.outcome, entry.winner = slot.state.outcome, slot.chance.tally.winner
        if slot.count or (choice != NONE and not batch.restarts):
            return
        choice = NONE + 0


@jit
def _give_spare_numbers(batch: Batch, entry: Entry, count: int, masks: Any, game: int) -> None:
    number = batch.first_spare + 0
    for place in range(count):
        if entry.numbers[place] == NONE:
            while masks[game, number]:
                number = (number + 1) % batch.action_count
            entry.numbers[place], masks[game, number] = number, 1


_batch_at = address_reader(Batch)
# `kernel_for` defines these for each game, in a copy of this module's globals.
_rules_at: Any = None
_observe: Any = None
_locate: Any = None


def _run(
    command: int,
    batch_address: int,
    rules_address: int,
    slots: Sequence[Slot],
    entries: Sequence[Entry],
    observations: Sequence[Any],
    masks: Any,
) -> int:
    """Carry out a command on every game, and fill in the observations and the masks.

    Return NONE, or the first game whose action is not legal, in which case no game has changed.
    """
    batch, rules = _batch_at(batch_address), _rules_at(rules_address)
    for game in range(len(slots) if command == STEP else 0):
        if not _find_action(entries[game]):
            return game
    for game in range(len(slots)):
        slot, entry, lacks_numbers = slots[game], entries[game], False
        if command != ENCODE:
            _advance(command, batch, rules, slot, entry)
        entry.seat = slot.state.seat
        entry.count = slot.count
        clear_record(observations[game])
        for number in range(batch.action_count):
            masks[game, number] = 0
        _observe(slot.state, rules, observations[game])
        for place in range(slot.count):
            group, row, column = _locate(slot.state, rules, slot.legal[place])
            number = batch.starts[group] + row * batch.columns[group] + column
            if 0 <= row < batch.rows[group] and 0 <= column < batch.columns[group] and masks[game, number] == 0:
                entry.numbers[place], masks[game, number] = number, 1
            else:
                entry.numbers[place], lacks_numbers = NONE, True
        if lacks_numbers:
            _give_spare_numbers(batch, entry, slot.count, masks, game)
    return NONE


@functools.cache
def kernel_for(game: Game) -> Callable[..., int]:
    """Return `_run` for one game, from the cache or freshly compiled."""
    engine, encoder = game.engine, encoder_of(game)
    own = {"_rules_at": address_reader(engine.rules), "_observe": encoder.observe, "_locate": encoder.locate}
    run = types.FunctionType(_run.__code__, _run.__globals__ | own)
    arrays = (type_of(record)[::1] for record in (slot_for(engine), Entry, encoder.observation))
    # Single records are passed by address, since handing numba one takes as long as a hundred steps.
    signature = numba.int64(numba.int64, numba.int64, numba.int64, *arrays, numba.int8[:, ::1])
    entry = compile_entry(
        run,
        signature,
        name=f"batch_{engine.source_hash}",
        source_hash=f"{engine.source_hash} {dtype_of(Batch)}",
        on_compile=preparing(engine, announce(f"the rules of {game.info.title} for learning")),
        nogil=True,
    )
    return without_dispatcher(entry)

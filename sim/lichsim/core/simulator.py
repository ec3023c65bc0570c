"""The Python front of the play loop: it compiles, allocates, and turns faults into messages."""

import contextlib
import logging
import signal
import sys
import threading
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import wait
from typing import Any

import numpy as np
from numba.core import types
from numpy.typing import ArrayLike

from lichsim.core.context import MAX_ACTIONS
from lichsim.core.errors import RunError
from lichsim.core.game import MAX_SEATS, Game, Table
from lichsim.core.jit import JIT_IS_OFF, compile_entry, type_of
from lichsim.core.log import Entry
from lichsim.core.loop import ALWAYS, Job, play_games
from lichsim.core.machine import Machine
from lichsim.core.policies import Policy
from lichsim.core.records import Record, aligned_zeros, allocate, dtype_of, views_of
from lichsim.core.threads import in_background

logger = logging.getLogger("lichsim")
_SECONDS_TO_STOP = 0.3
_compiled: dict[tuple[Machine, str, str], Callable[..., Any]] = {}


def argument(record: Record) -> Any:
    """A record, as an entry point takes it."""
    return record if JIT_IS_OFF else record.raw[0]


def array_argument(record: type[Record], array: np.ndarray[Any, Any]) -> Any:
    return views_of(record, array) if JIT_IS_OFF else array


def policy_signature(machine: Machine) -> Any:
    legal = type_of(machine.action)[::1]
    return types.int64(type_of(machine.state), type_of(machine.rules), legal, types.int64, type_of(machine.context))


def announce(what: str) -> Callable[[], None]:
    return lambda: logger.warning("Compiling %s. This happens once; later runs load it from the cache.", what)


def compile_chooser(
    machine: Machine, policy_name: str, choose: Callable[..., int], source_hash: str | None, checked: bool
) -> Callable[..., int]:
    """Without a `source_hash`, it is compiled afresh and not cached."""
    if source_hash is None:
        return compile_entry(choose, policy_signature(machine), name=choose.__name__, source_hash=None, checked=checked)
    key = (machine, choose.__name__, source_hash)
    if key not in _compiled:
        _compiled[key] = compile_entry(
            choose,
            policy_signature(machine),
            name=f"{choose.__name__}_{machine.name}_{source_hash}",
            source_hash=machine.source_hash,
            on_compile=announce(f"the {policy_name.partition(':')[0]} policy"),
            checked=checked,
        )
    return _compiled[key]


def _policy_slots(game: Game[Any, Any]) -> int:
    return MAX_SEATS if game.competitive else 1


def compile_loop(game: Game[Any, Any], meanwhile: Callable[[], None] = lambda: None) -> Callable[..., bool]:
    """`meanwhile` is called if the loop is not in the cache, before it is compiled."""

    def on_compile() -> None:
        announce(f"the rules of {game.title} (up to a minute or so)")()
        meanwhile()

    machine = game.machine
    key = (machine, play_games.__name__, "")
    if key not in _compiled:
        state, legal = type_of(machine.state), type_of(machine.action)[::1]
        policies = types.UniTuple(types.FunctionType(policy_signature(machine)), _policy_slots(game))
        signature = types.boolean(
            *(type_of(Job), type_of(machine.rules), state, type_of(machine.chance), legal, state, legal),
            *(policies, type_of(machine.context)[::1], type_of(machine.row)[::1]),
        )
        _compiled[key] = compile_entry(
            play_games,
            signature,
            name=f"play_{machine.name}",
            source_hash=machine.source_hash,
            on_compile=on_compile,
            nogil=True,
        )
    return _compiled[key]


def attended(play: Callable[[], object], stop: Callable[[], None], policies: Iterable[Policy]) -> None:
    """Compiled code is deaf to Ctrl-C, so `play` runs in another thread while this one listens."""
    hears = threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))
    # What a policy prints must not mix with tables.
    with contextlib.redirect_stdout(sys.stderr):
        if JIT_IS_OFF or not hears or any(policy.runs_python for policy in policies):
            play()
            return
        outcome = in_background(play)
        try:
            outcome.result()
        finally:
            if not outcome.done():
                stop()
                wait([outcome], _SECONDS_TO_STOP)


class Simulator:
    """One table, ready to play any of its games. A team has one policy; rivals have one each."""

    def __init__(
        self, game: Game[Any, Any], content: Any, table: Table, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        self.game, self.content = game, content
        self.machine = machine = game.machine
        self.policies = policies
        self.state, self.shown_state = allocate(machine.state), allocate(machine.state)
        self.chance = allocate(machine.chance)
        self.legal, self.shown_legal = np.zeros((2, MAX_ACTIONS), dtype_of(machine.action))
        self.contexts = aligned_zeros(machine.context, len(policies))
        self.contexts["budget"] = [policy.budget for policy in policies]
        self.contexts["competitive"] = game.competitive
        self.job = allocate(Job)
        self.job.max_steps = machine.max_steps
        self._is_guarded = not all(policy.trusted for policy in policies)
        self.job.shield = machine.redeal is not None or self._is_guarded
        for seat in range(len(policies)):
            self.job.controller[seat] = seat
        loop: Any = compile_loop(game)
        # Past numba's dispatcher, which takes longer to work out the arguments' types than a game takes to play.
        self._loop: Callable[..., bool] = loop if JIT_IS_OFF else loop.overloads[loop.signatures[0]].entry_point
        compiled = [policy.compile(game) for policy in policies]
        self._choosers = tuple(compiled + compiled[:1] * (_policy_slots(game) - len(compiled)))
        self._set_table(table)
        self.move_to(table, mistakes)

    def _set_table(self, table: Table) -> None:
        self.table, self.rules = table, self.game.compile_rules(self.content, table)
        for controller, policy in enumerate(self.policies):
            self.set_parameters(controller, policy.parameters(self.content, table))
        self._explainers = [policy.sit_down(self, controller) for controller, policy in enumerate(self.policies)]

    def move_to(self, table: Table, mistakes: float) -> None:
        """Cheaper than a new simulator, which takes megabytes."""
        if table != self.table:
            self._set_table(table)
        self.job.mistake_chance = round(mistakes * ALWAYS)

    def set_parameters(self, controller: int, parameters: ArrayLike) -> None:
        self.contexts["parameters"]["values"][controller, : np.size(parameters)] = parameters

    def play(self, seed: int, first_index: int, games: int) -> np.ndarray[Any, Any]:
        """The rows of `games` consecutive games."""
        rows = np.empty(games, dtype_of(self.machine.row))
        attended(lambda: self.play_into(rows, seed, first_index), self.stop, self.policies)
        return rows

    def play_into(self, rows: np.ndarray[Any, Any], seed: int, first_index: int) -> None:
        """Call it through `attended`."""
        machine, job = self.machine, self.job
        job.seed, job.first_index = seed, first_index
        checksum = self._checksum()
        try:
            all_legal = self._loop(
                *map(argument, (job, self.rules, self.state, self.chance)),
                array_argument(machine.action, self.legal),
                argument(self.shown_state),
                array_argument(machine.action, self.shown_legal),
                self._choosers,
                array_argument(machine.context, self.contexts),
                array_argument(machine.row, rows),
            )
        except Exception as error:
            raise self._fault(f"{type(error).__name__}: {error}") from error
        if not all_legal:
            raise self._fault(f"it chose move {job.illegal_choice}, but the legal moves are 0 to {job.choices - 1}.")
        if self._checksum() != checksum:
            names = " or ".join(dict.fromkeys(f"'{policy.name}'" for policy in self.policies))
            raise RunError(f"policy {names} wrote to the rules. A policy may write only to its context.")

    def _checksum(self) -> int:
        return zlib.crc32(self.rules.raw.view("u1").data) if self._is_guarded else 0

    def stop(self) -> None:
        """From another thread. Its rows are then worthless, as are any later ones."""
        self.job.max_steps = 0

    def record(self, seed: int, index: int) -> tuple[np.ndarray[Any, Any], list[Entry]]:
        """The row and the log of one game."""
        log = self.chance.log
        log.recording, log.length = True, 0
        try:
            rows = self.play(seed, index, 1)
        finally:
            log.recording = False
        return rows, views_of(Entry, log.raw["entries"][0, : log.length].copy())

    def pause(self, seed: int, index: int, steps: int) -> None:
        """Leave `state` as it is after so many steps of one game."""
        self.job.max_steps = steps
        try:
            self.play(seed, index, 1)
        finally:
            self.job.max_steps = self.machine.max_steps

    @property
    def game_index(self) -> int:
        """Of the game under way."""
        return self.job.first_index + self.job.games_done

    def _fault(self, what: str) -> RunError:
        controller = self.job.controller[self.state.seat]
        where = f"policy '{self.policies[controller].name}', game {self.game_index}, turn {self.state.turn}"
        return RunError(f"{where}: {self._explainers[controller](what)}")

"""The Python front of the play loop: it compiles, allocates, and turns faults into messages."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.compiler.jit import JIT_IS_OFF
from lichsim.constants import MAX_SEATS
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.entry_points import announce, argument, array_argument, compile_loop
from lichsim.engine.log import Entry, entries_in, start_recording
from lichsim.engine.loop import ALWAYS, Job
from lichsim.engine.records import aligned_zeros, allocate, dtype_of
from lichsim.errors import RunError
from lichsim.play.interrupts import run_interruptibly


def _policy_slots(game: Game) -> int:
    return MAX_SEATS if game.info.competitive else 1


def play_loop_of(game: Game, meanwhile: Callable[[], None] = lambda: None) -> Callable[..., bool]:
    """Return the game's compiled play loop. If it has to be compiled, `meanwhile` is called first."""

    def on_compile() -> None:
        announce(f"the rules of {game.info.title} (up to a minute or so)")()
        meanwhile()

    return compile_loop(game.engine, _policy_slots(game), on_compile)


class Simulator:
    """One table, ready to play any of its games. A team has one policy; rivals have one each."""

    def __init__(
        self, game: Game, content: Any, scenario: Scenario, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        self.game, self.content = game, content
        self.engine = engine = game.engine
        self.policies = policies
        self.state, self.shown_state = allocate(engine.state), allocate(engine.state)
        self.chance = allocate(engine.chance)
        self.legal, self.shown_legal = np.zeros((2, MAX_ACTIONS), dtype_of(engine.action))
        self.contexts = aligned_zeros(engine.context, len(policies))
        self.contexts["budget"] = [policy.budget for policy in policies]
        self.contexts["competitive"] = game.info.competitive
        self.job = allocate(Job)
        self.job.max_steps = engine.max_steps
        self._is_guarded = not all(policy.trusted for policy in policies)
        self.job.shield = engine.determinize is not None or self._is_guarded
        for seat in range(len(policies)):
            self.job.controller[seat] = seat
        loop: Any = play_loop_of(game)
        # Past numba's dispatcher, which takes longer to work out the arguments' types than a game takes to play.
        self._loop: Callable[..., bool] = loop if JIT_IS_OFF else loop.overloads[loop.signatures[0]].entry_point
        compiled = [policy.compile(game) for policy in policies]
        self._choosers = tuple(compiled + compiled[:1] * (_policy_slots(game) - len(compiled)))
        self._set_scenario(scenario)
        self.move_to(scenario, mistakes)

    def _set_scenario(self, scenario: Scenario) -> None:
        self.scenario, self.rules = scenario, self.game.build_rules(self.content, scenario)
        for controller, policy in enumerate(self.policies):
            self.set_parameters(controller, policy.parameters(self.content, scenario))
        self._explainers = [policy.bind(self, controller) for controller, policy in enumerate(self.policies)]

    def move_to(self, scenario: Scenario, mistakes: float) -> None:
        """Cheaper than a new simulator, which takes megabytes."""
        if scenario != self.scenario:
            self._set_scenario(scenario)
        self.job.mistake_chance = round(mistakes * ALWAYS)

    def set_parameters(self, controller: int, parameters: ArrayLike) -> None:
        self.contexts["parameters"]["values"][controller, : np.size(parameters)] = parameters

    def play(self, seed: int, first_index: int, games: int) -> np.ndarray[Any, Any]:
        """The rows of `games` consecutive games."""
        rows = np.empty(games, dtype_of(self.engine.row))
        run_interruptibly(lambda: self.play_into(rows, seed, first_index), self.stop, self.policies)
        return rows

    def play_into(self, rows: np.ndarray[Any, Any], seed: int, first_index: int) -> None:
        """Call it through `run_interruptibly`."""
        engine, job = self.engine, self.job
        job.seed, job.first_index = seed, first_index
        checksum = self._checksum()
        try:
            all_legal = self._loop(
                *map(argument, (job, self.rules, self.state, self.chance)),
                array_argument(engine.action, self.legal),
                argument(self.shown_state),
                array_argument(engine.action, self.shown_legal),
                self._choosers,
                array_argument(engine.context, self.contexts),
                array_argument(engine.row, rows),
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
        buffer = start_recording(self.chance.log)
        try:
            rows = self.play(seed, index, 1)
        finally:
            self.chance.log.address = 0
        return rows, entries_in(buffer)

    def pause(self, seed: int, index: int, steps: int) -> None:
        """Leave `state` as it is after so many steps of one game."""
        self.job.max_steps = steps
        try:
            self.play(seed, index, 1)
        finally:
            self.job.max_steps = self.engine.max_steps

    @property
    def game_index(self) -> int:
        """Of the game under way."""
        return self.job.first_index + self.job.games_done

    def _fault(self, what: str) -> RunError:
        controller = self.job.controller[self.state.seat]
        where = f"policy '{self.policies[controller].name}', game {self.game_index}, turn {self.state.turn}"
        return RunError(f"{where}: {self._explainers[controller](what)}")

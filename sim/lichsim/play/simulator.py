"""Plays batches of games: compiles the play loop, allocates its records, and turns its faults into messages."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import MAX_SEATS
from lichsim.engine.context import LIST_LENGTH
from lichsim.engine.entry_points import announce, argument, array_argument, compile_loop
from lichsim.engine.log import Entry, entries_in, start_recording
from lichsim.engine.loop import ALWAYS, Job
from lichsim.engine.records import aligned_zeros, allocate, dtype_of
from lichsim.errors import RunError
from lichsim.play.direct_calls import without_dispatcher
from lichsim.play.interrupts import run_interruptibly


def _policy_slots(game: Game) -> int:
    """Return how many policies the game's play loop takes. One loop serves any number of players."""
    return MAX_SEATS if game.info.competitive else 1


def play_loop_of(game: Game, meanwhile: Callable[[], None] = lambda: None) -> Callable[..., bool]:
    """Return the game's compiled play loop. If it has to be compiled, `meanwhile` is called first."""

    def on_compile() -> None:
        announce(f"the rules of {game.info.title}")()
        meanwhile()

    return compile_loop(game.engine, _policy_slots(game), on_compile)


class Simulator:
    """Plays any game of one scenario with the given policies.

    A co-operative team has one policy, and rivals have one each. A policy's place in `policies` is called its
    controller. `mistakes` is the chance that a decision is replaced by a worse one.
    """

    def __init__(
        self, game: Game, content: Any, scenario: Scenario, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        self.game, self.content = game, content
        self.engine = engine = game.engine
        self.policies = policies
        # The `shown_` records are the copies that a policy gets if cards are hidden or the policy is not trusted.
        self.state, self.shown_state = allocate(engine.state), allocate(engine.state)
        self.chance = allocate(engine.chance)
        self.legal, self.shown_legal = np.zeros((2, LIST_LENGTH), dtype_of(engine.action))
        self.contexts = aligned_zeros(engine.context, len(policies))
        self.contexts["budget"] = [policy.budget for policy in policies]
        self.contexts["competitive"] = game.info.competitive
        self.job = allocate(Job)
        self.job.max_steps = engine.max_steps
        self._has_untrusted_policy = not all(policy.trusted for policy in policies)
        self.job.shield = engine.determinize is not None or self._has_untrusted_policy
        for seat in range(len(policies)):
            self.job.controller[seat] = seat
        self._loop = without_dispatcher(play_loop_of(game))
        compiled = [policy.compile(game) for policy in policies]
        # The loop takes a fixed number of policies, so the first one also fills the slots that no seat uses.
        self._choosers = tuple(compiled + compiled[:1] * (_policy_slots(game) - len(compiled)))
        self._set_scenario(scenario)
        self.move_to(scenario, mistakes)

    def _set_scenario(self, scenario: Scenario) -> None:
        """Build the rules of a scenario, and prepare each policy for it."""
        self.scenario, self.rules = scenario, self.game.build_rules(self.content, scenario)
        for controller, policy in enumerate(self.policies):
            self.set_parameters(controller, policy.parameters(self.content, scenario))
        self._explainers = [policy.bind(self, controller) for controller, policy in enumerate(self.policies)]

    def move_to(self, scenario: Scenario, mistakes: float) -> None:
        """Switch to another scenario or chance of mistakes, which saves allocating megabytes for a new simulator."""
        if scenario != self.scenario:
            self._set_scenario(scenario)
        self.job.mistake_chance = round(mistakes * ALWAYS)

    def set_parameters(self, controller: int, parameters: ArrayLike) -> None:
        """Give one policy the numbers, such as weights, that it reads from `context.parameters`."""
        self.contexts["parameters"]["values"][controller, : np.size(parameters)] = parameters

    def play(self, seed: int, first_index: int, games: int) -> np.ndarray[Any, Any]:
        """Play `games` consecutive games, and return a row for each. Raises RunError if a policy misbehaves."""
        rows = np.empty(games, dtype_of(self.engine.row))
        run_interruptibly(lambda: self.play_into(rows, seed, first_index), self.stop, self.policies)
        return rows

    def play_into(self, rows: np.ndarray[Any, Any], seed: int, first_index: int) -> None:
        """Play one game for each of `rows`, and fill them in. Call this through `run_interruptibly`, for Ctrl-C."""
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
        """Return a checksum of the rules, or 0 if every policy is trusted not to write to them."""
        return zlib.crc32(self.rules.raw.view("u1").data) if self._has_untrusted_policy else 0

    def stop(self) -> None:
        """End the batch that another thread is playing. Its rows, and those of later batches, must be discarded."""
        self.job.max_steps = 0

    def record(self, seed: int, index: int) -> tuple[np.ndarray[Any, Any], list[Entry]]:
        """Play one game, and return an array that holds its row, and the log of its events."""
        buffer = start_recording(self.chance.log)
        try:
            rows = self.play(seed, index, 1)
        finally:
            self.chance.log.address = 0
        return rows, entries_in(buffer)

    def pause(self, seed: int, index: int, steps: int) -> None:
        """Play the first `steps` actions of one game, and leave `state` in the position that they lead to."""
        self.job.max_steps = steps
        try:
            self.play(seed, index, 1)
        finally:
            self.job.max_steps = self.engine.max_steps

    @property
    def game_index(self) -> int:
        """The index of the game that is being played."""
        return self.job.first_index + self.job.games_done

    def _fault(self, what: str) -> RunError:
        """Return an error that says what went wrong, and for which policy, game and turn."""
        controller = self.job.controller[self.state.seat]
        where = f"policy '{self.policies[controller].name}', game {self.game_index}, turn {self.state.turn}"
        return RunError(f"{where}: {self._explainers[controller](what)}")

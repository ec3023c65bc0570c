"""Plays batches of whole games in the compiled play loop."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import MAX_SEATS
from lichsim.engine.entry_points import announce, argument, array_argument, compile_loop
from lichsim.engine.log import Entry, entries_in, start_recording
from lichsim.engine.records import dtype_of
from lichsim.play.direct_calls import without_dispatcher
from lichsim.play.interrupts import run_interruptibly
from lichsim.play.seated import SeatedPolicies


def _policy_slots(game: Game) -> int:
    """Return how many policies the game's play loop takes. One loop serves any number of players."""
    return MAX_SEATS if game.info.competitive else 1


def play_loop_of(game: Game, meanwhile: Callable[[], None] = lambda: None) -> Callable[..., bool]:
    """Return the game's compiled play loop. If it has to be compiled, `meanwhile` is called first."""

    def on_compile() -> None:
        announce(f"the rules of {game.info.title}")()
        meanwhile()

    return compile_loop(game.engine, _policy_slots(game), on_compile)


class Simulator(SeatedPolicies):
    """Plays any game of one scenario with the given policies."""

    def __init__(
        self, game: Game, content: Any, scenario: Scenario, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        self._loop = without_dispatcher(play_loop_of(game))
        super().__init__(game, content, scenario, policies, mistakes)
        # The loop takes a fixed number of policies, so the first one also fills the slots that no seat uses.
        self._choosers = self._compiled + self._compiled[:1] * (_policy_slots(game) - len(policies))

    def play(self, seed: int, first_index: int, games: int) -> np.ndarray[Any, Any]:
        """Play `games` consecutive games, and return a row for each. Raises RunError if a policy misbehaves."""
        rows = np.empty(games, dtype_of(self.engine.row))
        run_interruptibly(lambda: self.play_into(rows, seed, first_index), self.stop, self.policies)
        return rows

    def play_into(self, rows: np.ndarray[Any, Any], seed: int, first_index: int) -> None:
        """Play one game for each of `rows`, and fill them in. Call this through `run_interruptibly`, for Ctrl-C."""
        self.job.seed, self.job.first_index = seed, first_index
        with self._watching():
            shared = self._loop_arguments(self._choosers)
            self._loop(argument(self.job), argument(self.rules), *shared, array_argument(self.engine.row, rows))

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

"""Plays rollouts from a position, on several cores, and says what came of each."""

import dataclasses
import queue
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import joblib
import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.queries import sides_in
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.entry_points import argument, array_argument, compile_rollouts
from lichsim.engine.records import NONE, allocate, dtype_of
from lichsim.engine.rollouts import Course, rollout_for
from lichsim.play.direct_calls import without_dispatcher
from lichsim.play.seated import SeatedPolicies

Array = np.ndarray[Any, Any]
TO_THE_END = 1 << 30
_LARGEST_PIECE = 128
"""A thread takes this many rollouts at a time, so that the threads end together and Ctrl-C is heard soon."""

# Work is counted, and not timed, so that a seed gives the same answer on any machine. A unit takes about a microsecond.
_A_ROLLOUT, _A_STEP, _AN_OPTION, _A_POSITION, _A_PYTHON_STEP = 1.0, 0.25, 0.05, 1.0, 40


class Request(NamedTuple):
    """Asks for consecutive rollouts from one position."""

    state: Any
    first: int
    games: int
    choice: int = NONE
    """The index of the action to start with, or NONE to let a policy choose."""
    has_opener: bool = False
    """The game's strongest policy plays the rest of the position's turn."""
    measures_luck: bool = False
    turns: int = TO_THE_END
    """How many turns are played, counting the position's own."""
    steps: int | None = None
    """The most actions to take."""


class Samples(NamedTuple):
    """What came of some rollouts, with an entry for each in every array."""

    won: Array
    """This is 1 if the side to move won and 0 if it lost. Among rivals, a game with no winner counts as a half."""
    luck: Array
    """What the dice and the cards added to the network's chance of winning. It averages 0."""
    score: Array
    """The network's score where the rollout stopped, with the luck taken out."""
    first_choice: Array
    threats: Array
    """A row for each rollout says which of the game's threats, and lastly whether a loss, came in the first turn."""
    work: Array
    gauge_work: Array
    """The part of the `work` that measuring luck took."""

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        """Return several sets of samples end to end."""
        return Samples(*map(np.concatenate, zip(*parts, strict=True)))


class _Roller(SeatedPolicies):
    """Plays rollouts in one thread. `policies` holds the player for each seat, and then the opener and the gauge."""

    def __init__(self, game: Game, content: Any, scenario: Scenario, policies: list[Policy], mistakes: float) -> None:
        self._loop = without_dispatcher(compile_rollouts(game.engine, game.info.title))
        super().__init__(game, content, scenario, policies, mistakes)
        self._course, self._row = allocate(Course), rollout_for(game.engine)
        self._shared = self._loop_arguments([self._compiled[0], *self._compiled[-2:]])

    def play(self, request: Request, seed: int) -> Array:
        """Return a `Rollout` record for each rollout of a request."""
        job, course, rows = self.job, self._course, np.zeros(request.games, dtype_of(self._row))
        job.seed, job.first_index, job.max_steps = seed, request.first, request.steps or self.engine.max_steps
        course.first_choice, course.last_turn = request.choice, request.state.turn + request.turns - 1
        course.has_opener, course.measures_luck = request.has_opener, request.measures_luck
        with self._watching():
            records = map(argument, (job, course, self.rules, request.state))
            self._loop(*records, *self._shared, array_argument(self._row, rows))
        return rows


class Rollouts:
    """Plays rollouts of one scenario, in which `policy` plays every seat. `jobs` is the number of threads."""

    def __init__(
        self,
        game: Game,
        content: Any,
        scenario: Scenario,
        policy: Policy,
        *,
        seed: int,
        mistakes: float = 0.0,
        jobs: int | None = None,
    ) -> None:
        self.game, self.scenario, self.policy, self.seed, self.mistakes = game, scenario, policy, seed, mistakes
        self.strongest = strongest = find_policy(game.info.strongest, game)
        self.has_gauge = strongest.gauge is not None
        gauge = dataclasses.replace(strongest, name="luck-measuring", choose=strongest.gauge or strongest.choose)
        seats = len(scenario.lineup) if game.info.competitive else 1
        # A plain Python policy holds the GIL, so more threads would gain nothing.
        self._threads = 1 if policy.runs_python else min(jobs or joblib.cpu_count(), joblib.cpu_count())
        self._idle = queue.SimpleQueue[_Roller]()
        for _ in range(self._threads):
            self._idle.put(_Roller(game, content, scenario, [*[policy] * seats, strongest, gauge], mistakes))

    def play(self, requests: Sequence[Request]) -> list[Samples]:
        """Return the samples of each request, which must ask for at least one rollout."""
        size = max(1, min(_LARGEST_PIECE, sum(request.games for request in requests) // (8 * self._threads)))
        pieces = [
            [
                request._replace(first=request.first + start, games=min(size, request.games - start))
                for start in range(0, request.games, size)
            ]
            for request in requests
        ]
        pool = ThreadPoolExecutor(self._threads)
        try:
            futures = [[pool.submit(self._play_piece, piece) for piece in own] for own in pieces]
            return [Samples.joined([future.result() for future in own]) for own in futures]
        finally:
            pool.shutdown(cancel_futures=True)

    def _play_piece(self, request: Request) -> Samples:
        roller = self._idle.get()
        try:
            rows = roller.play(request, self.seed)
        finally:
            self._idle.put(roller)
        won, positions = self._shares_won(rows, request.state.seat), self.game.positions
        threats = [threat.happened(rows["tally"]) for threat in positions.threats] if positions else []
        a_step = _A_STEP + _A_PYTHON_STEP * self.policy.runs_python + _A_POSITION * self.policy.budget / 2
        gauge_work = _A_POSITION * rows["gauge_effort"]
        work = _A_ROLLOUT + a_step * rows["steps"] + _AN_OPTION * rows["options"] + _A_POSITION * rows["effort"]
        return Samples(
            won,
            rows["luck"] / CERTAIN_WIN,
            rows["score"] / CERTAIN_WIN,
            rows["first_choice"].copy(),
            np.column_stack([*threats, rows["ends_at_once"] & (won == 0)]),
            self.strongest.pace * (work + gauge_work),
            self.strongest.pace * gauge_work,
        )

    def _shares_won(self, rows: Array, seat: int) -> Array:
        if not self.game.info.competitive:
            return np.asarray(rows["outcome"] == Outcome.WIN, float)
        sides = sides_in(self.game, self.scenario)
        is_friend = np.array([side == sides[seat] for side in sides])
        return np.where(np.isin(rows["outcome"], (Outcome.WIN, Outcome.LOSS)), is_friend[rows["winner"]], 0.5)

"""Tunes a policy's named weights with CMA-ES, one difficulty after another.

In a competitive game, each candidate plays against the mean of the weights so far.
"""

import functools
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.api.training import FIRST_TRAINING_SEED, Trainer, Training
from lichsim.constants import Outcome
from lichsim.execution.workers import in_workers
from lichsim.play.simulator import Simulator, play_loop_of
from lichsim_policies.weight_sets import MOST_POINTS, ONLY_SET, WeightSets

CANDIDATES = 24
"""Each generation tries this many sets of weights."""
TABLES_A_GENERATION = 24
"""Each generation plays every candidate in this many scenarios, picked at random."""
_OFFSET = 20
"""Weights are searched as log(weight + offset), which lets a small one reach 0."""


@dataclass
class Tuner:
    """Says how one policy's weights are tuned, and tunes them."""

    sets: WeightSets
    start: Path
    """The file of weights that tuning starts from, unless the user gives another."""
    scenarios: Callable[[Any, str], Sequence[Scenario]]
    """`scenarios(content, difficulty)` lists the scenarios to pick from."""
    score: Callable[[Any, np.ndarray[Any, Any]], int]
    """`score(content, rows)` returns the summed score of some games. Higher is better."""
    games_a_table: int
    """Each candidate plays at most this many games in each scenario."""
    first_step: float
    """The spread of the first generation, on the logarithmic scale that weights are searched on."""
    stages: Callable[[Any], Sequence[str]] = lambda content: list(content.difficulties)
    """`stages(content)` lists the difficulties that each get a set of weights."""

    def trainer(self, games: int) -> Trainer:
        """Return the trainer that `lichsim train` runs, which plays this many games by default."""
        return Trainer(self.tune, self.sets.read, self.sets.shipped, games, self._least_games)

    def _least_games(self, content: Any) -> int:
        """Return the games in one generation for each stage, when a candidate plays one game in each scenario."""
        return len(self.stages(content)) * CANDIDATES * TABLES_A_GENERATION

    def _weights_at(self, point: Any) -> dict[str, int]:
        """Return the named weights that a point of the optimiser stands for."""
        values = np.clip(np.rint(np.exp(point) - _OFFSET), 0, MOST_POINTS)
        return dict(zip(self.sets.names, map(int, values), strict=True))

    def _scores_at(
        self, content: Any, points: Sequence[ArrayLike], seed: int, games: int, slot: tuple[int, Scenario]
    ) -> list[int]:
        """Score the candidates in one scenario, whose number in the whole training decides which games they all play.

        `points` holds the mean and then the candidates.
        """
        number, scenario = slot
        game, scores = find_game(self.sets.game), []
        seats = scenario.players if game.info.competitive else 1
        simulator = Simulator(game, content, scenario, [find_policy(self.sets.policy, game)] * seats)
        for rival in range(1, seats):
            simulator.set_parameters(rival, points[0])
        for parameters in points[1:]:
            simulator.set_parameters(0, parameters)
            scores.append(self.score(content, simulator.play(seed, number * games, games)))
        return scores

    def _optimiser(self, start: Mapping[str, int], random: np.random.RandomState) -> Any:
        """Return a CMA-ES optimiser that starts at these weights, and draws only from `random`."""
        with warnings.catch_warnings(action="ignore"):
            import cma  # It warns when matplotlib is missing.

        options = {"randn": random.randn, "seed": math.nan, "popsize": CANDIDATES, "CMA_diagonal": True, "verbose": -9}
        point = np.log([start[name] + _OFFSET for name in self.sets.names])
        return cma.CMAEvolutionStrategy(point, self.first_step, options)

    def tune(self, training: Training) -> bytes:
        """Tune a set of weights for each stage, and return the contents of the weights file.

        A checkpoint holds only the scores so far. They bring a new optimiser to where the old one was.
        """
        content, game, slots = training.content, find_game(self.sets.game), CANDIDATES * TABLES_A_GENERATION
        stages = self.stages(content)
        games = min(self.games_a_table, training.games // self._least_games(content))
        generations = training.games // (self._least_games(content) * games)
        total, seed = len(stages) * generations * slots * games, FIRST_TRAINING_SEED + training.seed
        starts, sets = self.sets.read(training.start or self.start), {}
        history = list(training.resume().get("scores", ()))
        # The code is compiled here, once, so that the workers find it in the cache.
        play_loop_of(game)
        find_policy(self.sets.policy, game).compile(game)
        for stage, difficulty in enumerate(stages):
            scenarios = self.scenarios(content, difficulty)
            random = np.random.RandomState([*divmod(training.seed, 1 << 32), stage])
            optimiser = self._optimiser(self.sets.set_for(starts, content, difficulty), random)
            for generation in range(stage * generations, (stage + 1) * generations):
                points, picks = optimiser.ask(), random.randint(len(scenarios), size=TABLES_A_GENERATION)
                if generation == len(history):
                    weight_sets = map(self._weights_at, [optimiser.mean, *points])
                    candidates = [self.sets.parameters_from(weights, content) for weights in weight_sets]
                    score = functools.partial(self._scores_at, content, candidates, seed, games)
                    picked = enumerate((scenarios[pick] for pick in picks), generation * TABLES_A_GENERATION)
                    history.append(np.sum(list(in_workers(score, picked, training.jobs)), axis=0))
                    training.save({"scores": np.array(history)})
                    status = f"{difficulty}: score {history[-1].sum() / (slots * games):.0f}"
                    training.report(len(history) * slots * games, total, status)
                optimiser.tell(points, (-history[generation]).tolist())
            sets[difficulty] = self._weights_at(optimiser.mean)
        return self.sets.write(sets)


def _wins(content: Any, rows: np.ndarray[Any, Any]) -> int:
    """Score 1,000 for each game that the first seat won."""
    return 1000 * int(np.count_nonzero(rows["outcome"] == Outcome.WIN))


def rivals_trainer(
    sets: WeightSets,
    scenarios: Callable[[Any, str], Sequence[Scenario]],
    games: int,
    generations: int,
    first_step: float,
) -> Trainer:
    """Return a competitive game's trainer, which tunes one set for wins from the `start.toml` beside the weights."""
    tuner = Tuner(sets, sets.shipped.with_name("start.toml"), scenarios, _wins, games, first_step, lambda _: [ONLY_SET])
    return tuner.trainer(generations * CANDIDATES * TABLES_A_GENERATION * games)

"""Tuning the heuristic with CMA-ES, one difficulty after another."""

import math
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from lichsim.core.game import Outcome, Table
from lichsim.core.policies import find_policy
from lichsim.core.simulator import Simulator, compile_loop
from lichsim.core.training import FIRST_TRAINING_SEED, Trainer, Training
from lichsim.games.lich_king.content import Content
from lichsim.games.lich_king.game import GAME
from lichsim_policies.lich_king.heuristic.weight_sets import MOST_POINTS, SHIPPED, read_sets, set_for, write_sets
from lichsim_policies.lich_king.heuristic.weights import WEIGHT_NAMES, parameters_from
from lichsim_policies.lich_king.tables import every_table

START = Path(__file__).with_name("start.toml")
CANDIDATES = 24
TABLES_A_GENERATION = 24
GAMES_A_TABLE = 100
FIRST_STEP = 0.12
POINTS_FOR_A_WIN = 700
POINTS_FOR_ALL_QUESTS = 300
"""So that lost games still teach something."""
POINTS_A_TURN = -4
"""Among equally safe ways to win, the shorter is preferred: it simulates faster."""
_OFFSET = 20
"""Weights are searched as log(weight + offset), which lets a small one reach 0."""


def _weights_at(point: Any) -> dict[str, int]:
    values = np.clip(np.rint(np.exp(point) - _OFFSET), 0, MOST_POINTS)
    return dict(zip(WEIGHT_NAMES, map(int, values), strict=True))


def _scores_at(
    content: Content, table: Table, candidates: Sequence[Sequence[int]], seed: int, first: int, games: int
) -> list[int]:
    """Every candidate plays the same games."""
    simulator = Simulator(GAME, content, table, [find_policy("heuristic", GAME)])
    scores = []
    for parameters in candidates:
        simulator.set_parameters(0, parameters)
        rows = simulator.play(seed, first, games)
        turns_to_win = rows["turns"][rows["outcome"] == Outcome.WIN]
        progress = POINTS_FOR_ALL_QUESTS * np.count_nonzero(rows["tally"]["quest_turns"]) // (len(content.regions) + 1)
        scores.append(POINTS_FOR_A_WIN * len(turns_to_win) + POINTS_A_TURN * int(turns_to_win.sum()) + int(progress))
    return scores


def _optimiser(start: Mapping[str, int], random: np.random.RandomState) -> Any:
    with warnings.catch_warnings(action="ignore"):
        import cma  # It warns when matplotlib is missing.

    options = {"randn": random.randn, "seed": math.nan, "popsize": CANDIDATES, "CMA_diagonal": True, "verbose": -9}
    return cma.CMAEvolutionStrategy(np.log([start[name] + _OFFSET for name in WEIGHT_NAMES]), FIRST_STEP, options)


def tune(training: Training) -> bytes:
    """A checkpoint is the scores so far: told to the optimiser again, they bring it back to where it was."""
    content: Content = training.content
    slots = CANDIDATES * TABLES_A_GENERATION
    games = max(1, min(GAMES_A_TABLE, training.games // (len(content.difficulties) * slots)))
    generations = max(1, training.games // (len(content.difficulties) * slots * games))
    total, seed = len(content.difficulties) * generations * slots * games, FIRST_TRAINING_SEED + training.seed
    starts, sets, history = read_sets(training.start or START), {}, list(training.resume().get("scores", ()))
    # Compiled here, once, and not in every worker.
    compile_loop(GAME)
    find_policy("heuristic", GAME).compile(GAME)
    with joblib.Parallel(training.jobs) as parallel:
        for stage, difficulty in enumerate(content.difficulties):
            tables = every_table(content, [difficulty])
            random = np.random.RandomState([*divmod(training.seed, 1 << 32), stage])
            optimiser = _optimiser(set_for(starts, content, difficulty), random)
            for generation in range(stage * generations, (stage + 1) * generations):
                points, picks = optimiser.ask(), random.randint(len(tables), size=TABLES_A_GENERATION)
                if generation == len(history):
                    candidates = [parameters_from(_weights_at(point), content) for point in points]
                    scores = parallel(
                        joblib.delayed(_scores_at)(content, tables[pick], candidates, seed, slot * games, games)
                        for slot, pick in enumerate(picks, generation * TABLES_A_GENERATION)
                    )
                    history.append(np.sum(scores, axis=0))
                    training.save({"scores": np.array(history)})
                    status = f"{difficulty}: score {history[-1].sum() / (slots * games):.0f}"
                    training.report(len(history) * slots * games, total, status)
                optimiser.tell(points, (-history[generation]).tolist())
            sets[difficulty] = _weights_at(optimiser.mean)
    return write_sets(sets)


TRAINER = Trainer(tune, read_sets, SHIPPED, games=9_216_000)

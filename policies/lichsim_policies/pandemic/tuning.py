"""The scenarios that the policies' weights are tuned on, and the score that tuning raises."""

from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.engine.codes import MAX_GAMES, Ending
from lichsim.games.pandemic.options import Options, scenarios
from lichsim_policies.tuning import CANDIDATES, TABLES_A_GENERATION, Tuner
from lichsim_policies.weight_sets import WeightSets

POINTS_FOR_A_WIN = 600
POINTS_A_CURE = 100
"""Cures score too, so that lost games still tell good weights from bad ones."""
_SCHEDULES = {
    ("pandemic", "heuristic"): ("start.toml", 20, 70, 0.3),
    ("pandemic-legacy", "heuristic"): ("pandemic-heuristic.toml", 1, 25, 0.2),
    ("pandemic-legacy", "expert"): ("expert/legacy.toml", 1, 3, 0.1),
}
"""Each game and policy has its starting weights, rows for each scenario, generations and first step size."""


def every_lineup(content: Content, difficulty: str) -> list[Scenario]:
    """Return every lineup of two to four players at one difficulty."""
    players = [count for count in (2, 3, 4) if count <= max(2, len(content.roles))]
    return scenarios(content, Options(players=players, difficulty=[difficulty]))


def _score(content: Content, rows: np.ndarray[Any, Any]) -> int:
    """Return the total points of some rows. A campaign scores the mean of its games, since a worse one has more."""
    games, played = rows["tally"]["games"], rows["tally"]["games_played"].astype(np.int64)
    points = POINTS_FOR_A_WIN * (games["ending"] == Ending.OBJECTIVES) + POINTS_A_CURE * games["cures"].astype(np.int64)
    return int(((points * (np.arange(MAX_GAMES) < played[:, None])).sum(axis=1) // played).sum())


def _middle_difficulty(content: Content) -> list[str]:
    """Return the one difficulty to tune on, since a single set of weights serves them all."""
    by_hardness = sorted(content.difficulties, key=lambda key: content.difficulties[key].epidemics)
    return [by_hardness[len(by_hardness) // 2]]


def trainer_for(sets: WeightSets) -> Trainer:
    """Return the trainer of one game's policy."""
    start, games, generations, step = _SCHEDULES[sets.game, sets.policy]
    tuner = Tuner(sets, Path(__file__).parent / start, every_lineup, _score, games, step, _middle_difficulty)
    return tuner.trainer(generations * CANDIDATES * TABLES_A_GENERATION * games)

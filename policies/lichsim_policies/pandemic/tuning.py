"""What the policies are tuned on, and for."""

from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.engine.codes import MAX_GAMES, Ending
from lichsim.games.pandemic.options import Options, scenarios_for
from lichsim_policies.tuning import CANDIDATES, TABLES_A_GENERATION, Tuner
from lichsim_policies.weight_sets import WeightSets

POINTS_FOR_A_WIN = 600
POINTS_A_CURE = 100
"""So that lost games still teach something."""
_COURSES = {
    ("pandemic", "heuristic"): ("start.toml", 20, 70, 0.3),
    ("pandemic", "expert"): ("pandemic-heuristic.toml", 6, 36, 0.25),
    ("pandemic-legacy", "heuristic"): ("pandemic-heuristic.toml", 1, 25, 0.2),
    ("pandemic-legacy", "expert"): ("pandemic-expert.toml", 1, 3, 0.1),
}
"""The weights to start from, the rows at each table, the generations and the first step."""


def _tables(content: Content, difficulty: str) -> list[Scenario]:
    players = [count for count in (2, 3, 4) if count <= max(2, len(content.roles))]
    return scenarios_for(content, Options(players=players, difficulty=[difficulty]))


def _score(content: Content, rows: np.ndarray[Any, Any]) -> int:
    """The mean of each campaign's games, since a worse campaign has more of them."""
    games, played = rows["tally"]["games"], rows["tally"]["games_played"].astype(np.int64)
    points = POINTS_FOR_A_WIN * (games["ending"] == Ending.OBJECTIVES) + POINTS_A_CURE * games["cures"].astype(np.int64)
    return int(((points * (np.arange(MAX_GAMES) < played[:, None])).sum(axis=1) // played).sum())


def _middle_difficulty(content: Content) -> list[str]:
    """One set serves them all."""
    by_hardness = sorted(content.difficulties, key=lambda key: content.difficulties[key].epidemics)
    return [by_hardness[len(by_hardness) // 2]]


def trainer_for(sets: WeightSets) -> Trainer:
    start, games, generations, step = _COURSES[sets.game, sets.policy]
    tuner = Tuner(sets, Path(__file__).with_name(start), _tables, _score, games, step, _middle_difficulty)
    return tuner.trainer(generations * CANDIDATES * TABLES_A_GENERATION * games)

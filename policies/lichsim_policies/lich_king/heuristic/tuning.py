"""Says which scenarios the heuristic's weights are tuned on, and what counts as playing well."""

from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.games.lich_king.content.schema import Content
from lichsim_policies.lich_king.heuristic.weights import SETS
from lichsim_policies.lich_king.scenarios import every_scenario
from lichsim_policies.tuning import Tuner

START = Path(__file__).with_name("start.toml")
POINTS_FOR_A_WIN = 700
POINTS_FOR_ALL_QUESTS = 300
"""Each completed quest earns a share of these points, so that lost games still teach something."""
POINTS_A_TURN = -4
"""Among equally safe ways to win, the shorter is preferred, because it simulates faster."""


def _scenarios(content: Content, difficulty: str) -> list[Scenario]:
    return every_scenario(content, [difficulty])


def _score(content: Content, rows: np.ndarray[Any, Any]) -> int:
    """Return the points that some games earn. Higher is better."""
    turns_to_win = rows["turns"][rows["outcome"] == Outcome.WIN]
    progress = POINTS_FOR_ALL_QUESTS * np.count_nonzero(rows["tally"]["quest_turns"]) // (len(content.regions) + 1)
    return POINTS_FOR_A_WIN * len(turns_to_win) + POINTS_A_TURN * int(turns_to_win.sum()) + int(progress)


TUNER = Tuner(SETS, START, _scenarios, _score, games_a_table=100, first_step=0.12)
TRAINER = TUNER.trainer(games=9_216_000)

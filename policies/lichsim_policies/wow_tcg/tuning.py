"""What the heuristic is tuned on, and for: to beat itself, with any deck against any other."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.core.game import Outcome, Table
from lichsim.core.training import Trainer
from lichsim.games.wow_tcg.content import Content
from lichsim.games.wow_tcg.options import Options, legal_decks, tables_for
from lichsim_policies.tuning import CANDIDATES, TABLES_A_GENERATION, Tuner
from lichsim_policies.weight_sets import ONLY_SET, WeightSets

GAMES_A_TABLE = 60
GENERATIONS = 80
_FIRST_STEP = 0.2


def _tables(content: Content, stage: str) -> list[Table]:
    pairs = itertools.product(legal_decks(content), repeat=2)
    return [table for pair in pairs for table in tables_for(content, Options(deck=list(pair)))]


def _score(content: Content, rows: np.ndarray[Any, Any]) -> int:
    return 1000 * int(np.count_nonzero(rows["outcome"] == Outcome.WIN))


def trainer_for(sets: WeightSets) -> Trainer:
    start = Path(__file__).with_name("start.toml")
    tuner = Tuner(sets, start, _tables, _score, GAMES_A_TABLE, _FIRST_STEP, lambda content: [ONLY_SET])
    return tuner.trainer(GENERATIONS * CANDIDATES * TABLES_A_GENERATION * GAMES_A_TABLE)

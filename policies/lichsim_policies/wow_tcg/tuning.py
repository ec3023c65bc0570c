"""What the heuristic is tuned on, and for: to beat itself, with any deck against any other."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.options import Options, legal_decks, scenarios_for
from lichsim_policies.tuning import rivals_trainer
from lichsim_policies.weight_sets import WeightSets

GAMES_A_TABLE = 60
GENERATIONS = 80
_FIRST_STEP = 0.2


def _tables(content: Content, stage: str) -> list[Scenario]:
    pairs = itertools.product(legal_decks(content), repeat=2)
    return [table for pair in pairs for table in scenarios_for(content, Options(deck=list(pair)))]


def trainer_for(sets: WeightSets) -> Trainer:
    return rivals_trainer(sets, _tables, GAMES_A_TABLE, GENERATIONS, _FIRST_STEP)

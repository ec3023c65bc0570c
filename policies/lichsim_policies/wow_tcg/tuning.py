"""Tunes the heuristic to beat itself, with every legal deck against every other."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.options import Options, legal_decks, scenarios
from lichsim_policies.tuning import rivals_trainer
from lichsim_policies.weight_sets import WeightSets

GAMES_A_SCENARIO = 60
GENERATIONS = 80
_FIRST_STEP = 0.2


def _duels(content: Content, stage: str) -> list[Scenario]:
    """Return a duel for each ordered pair of legal decks."""
    pairs = itertools.product(legal_decks(content), repeat=2)
    return [scenario for pair in pairs for scenario in scenarios(content, Options(deck=list(pair)))]


def trainer_for(sets: WeightSets) -> Trainer:
    """Return the trainer that tunes these weights."""
    return rivals_trainer(sets, _duels, GAMES_A_SCENARIO, GENERATIONS, _FIRST_STEP)

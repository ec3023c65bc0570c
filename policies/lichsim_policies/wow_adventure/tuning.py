"""Tunes the heuristic to beat itself, as any character and with any number of players."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import MAX_PLAYERS
from lichsim_policies.tuning import rivals_trainer
from lichsim_policies.weight_sets import WeightSets

GAMES_A_SCENARIO = 30
GENERATIONS = 50
_FIRST_STEP = 0.3


def _scenarios(content: Content, stage: str) -> list[Scenario]:
    """Return every lineup once with each of its characters first, because the candidate weights play seat 0."""
    return [
        Scenario((first, *others), players, settings={"seating": "random"})
        for players in range(2, MAX_PLAYERS + 1)
        for first in content.characters
        for others in itertools.combinations([key for key in content.characters if key != first], players - 1)
    ]


def trainer_for(sets: WeightSets) -> Trainer:
    """Return the trainer that tunes these weights."""
    return rivals_trainer(sets, _scenarios, GAMES_A_SCENARIO, GENERATIONS, _FIRST_STEP)

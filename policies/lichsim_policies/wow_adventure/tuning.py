"""What the heuristic is tuned on, and for: to beat itself, as any character at a table of any size."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import MAX_PLAYERS
from lichsim_policies.tuning import rivals_trainer
from lichsim_policies.weight_sets import WeightSets

GAMES_A_TABLE = 30
GENERATIONS = 50
_FIRST_STEP = 0.3


def _tables(content: Content, stage: str) -> list[Scenario]:
    """Each character is the first of its tables, since that is the candidate's place."""
    return [
        Scenario((own, *others), players, settings={"seating": "random"})
        for players in range(2, MAX_PLAYERS + 1)
        for own in content.characters
        for others in itertools.combinations([key for key in content.characters if key != own], players - 1)
    ]


def trainer_for(sets: WeightSets) -> Trainer:
    return rivals_trainer(sets, _tables, GAMES_A_TABLE, GENERATIONS, _FIRST_STEP)

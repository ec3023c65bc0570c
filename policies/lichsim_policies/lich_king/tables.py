"""The tables that policies are trained on."""

import itertools
from collections.abc import Sequence

from lichsim.api.scenarios import Scenario
from lichsim.errors import InputError
from lichsim.games.lich_king.content.schema import SOLO_HEROES, Content
from lichsim.games.lich_king.engine.codes import MAX_HEROES

RANDOM_SET_UP = {"seating": "random", "quests": [], "rewards": []}


def every_table(content: Content, difficulties: Sequence[str]) -> list[Scenario]:
    """Every lineup for 1 to 5 players, with random set-ups."""
    if len(content.heroes) < 2:
        raise InputError("heroes: training needs at least 2.")
    return [
        Scenario(lineup, players, {"difficulty": difficulty}, RANDOM_SET_UP)
        for players in range(1, MAX_HEROES + 1)
        for lineup in itertools.combinations(content.heroes, SOLO_HEROES if players == 1 else players)
        for difficulty in difficulties
    ]

"""The tables that policies are trained on."""

import itertools
from collections.abc import Sequence

from lichsim.core.errors import InputError
from lichsim.core.game import Table
from lichsim.games.lich_king.codes import MAX_HEROES
from lichsim.games.lich_king.content import SOLO_HEROES, Content

RANDOM_SET_UP = {"seating": "random", "quests": [], "rewards": []}


def every_table(content: Content, difficulties: Sequence[str]) -> list[Table]:
    """Every lineup for 1 to 5 players, with random set-ups."""
    if len(content.heroes) < 2:
        raise InputError("heroes: training needs at least 2.")
    return [
        Table(lineup, players, {"difficulty": difficulty}, RANDOM_SET_UP)
        for players in range(1, MAX_HEROES + 1)
        for lineup in itertools.combinations(content.heroes, SOLO_HEROES if players == 1 else players)
        for difficulty in difficulties
    ]

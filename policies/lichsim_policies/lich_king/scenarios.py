"""Lists the scenarios that policies are trained on."""

import itertools
from collections.abc import Sequence

from lichsim.api.scenarios import Scenario
from lichsim.errors import InputError
from lichsim.games.lich_king.content.schema import SOLO_HEROES, Content
from lichsim.games.lich_king.engine.codes import MAX_HEROES

RANDOM_SET_UP = {"seating": "random", "quests": [], "rewards": []}


def every_scenario(content: Content, difficulties: Sequence[str]) -> list[Scenario]:
    """Return every lineup for 1 to 5 players at each difficulty, with random set-ups.

    Raises InputError if the content has fewer than two heroes.
    """
    if len(content.heroes) < 2:
        raise InputError("heroes: training needs at least 2. Add a hero.")
    return [
        Scenario(lineup, players, {"difficulty": difficulty}, RANDOM_SET_UP)
        for players in range(1, MAX_HEROES + 1)
        for lineup in itertools.combinations(content.heroes, SOLO_HEROES if players == 1 else players)
        for difficulty in difficulties
    ]

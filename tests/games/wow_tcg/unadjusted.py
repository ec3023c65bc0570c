"""The heuristic without its fitted adjustments, for the tests of how it reads a card's rows."""

import dataclasses

from lichsim.api.policies import find_policy
from lichsim.games.wow_tcg.game import GAME
from lichsim_policies.wow_tcg.adjustments import MOST_CARDS

HEURISTIC = find_policy("heuristic", GAME)


def _parameters(content, scenario):
    return [*HEURISTIC.parameters(content, scenario)[:-MOST_CARDS], *[0] * MOST_CARDS]


UNADJUSTED = dataclasses.replace(HEURISTIC, parameters=_parameters)

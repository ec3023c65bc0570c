"""Measures the luck of a roll or a draw, as the network sees it.

Luck is what came, less what could be expected. It averages to 0 however wrong the network is. So taking it off a game's
result leaves the mean as it was, and removes most of the noise.
"""

from typing import Any

from lichsim.compiler.jit import jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim_policies.learned.dispatch import imagine, look_past
from lichsim_policies.learned.memory import notes_in


@jit_out_of_line
def luck_ahead(state: Any, rules: Any, chance: Any, context: Context, samples: int, key: int) -> tuple[int, int]:
    """Return what the roll or draw that is next in `chance` adds to the chance of winning, and to the margin.

    It looks at the luck to come, so a policy may call it only for a game that it has imagined itself.
    """
    estimate = notes_in(context.scratch).estimate
    number = weights = wins = margins = 0
    weight = imagine(state, rules, context, number, samples, key)
    while weight:
        look_past(state, rules, context)
        number, weights = number + 1, weights + weight
        wins, margins = wins + weight * estimate.win, margins + weight * estimate.margin
        weight = imagine(state, rules, context, number, samples, key)
    copy_record(context.chance, chance)
    look_past(state, rules, context)
    return estimate.win - wins // weights, estimate.margin - margins // weights

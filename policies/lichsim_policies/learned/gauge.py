"""Lets the rollouts behind advice measure their luck with a network, whichever policy plays them."""

from typing import Any

from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.interface import Actions
from lichsim.engine.primitives import copy_record
from lichsim.engine.rng import next_key
from lichsim_policies.learned.dispatch import advance, evaluate, take
from lichsim_policies.learned.luck import luck_ahead
from lichsim_policies.learned.memory import score_of

DRAWS_SAMPLED = 8


def gauge(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Return what luck adds to the chance of winning between the action `legal[0]` and the next decision.

    `context.search_chance` must be a copy of the rollout's own chance record, and is used up. What luck adds to the
    score is left in `context.gain`. With a `count` of 0, this returns the score of the position itself.
    """
    if count == 0:
        score: int = evaluate(state, rules, context)
        return score
    line, chance, past_chance = context.search_spare.state, context.search_chance, False
    wins = margins = 0
    copy_record(line, state)
    take(line, rules, chance, legal[0])
    while not advance(line, rules, chance, past_chance) and line.outcome == Outcome.PLAYING:
        win, margin = luck_ahead(line, rules, chance, context, DRAWS_SAMPLED, next_key(context.stream))
        wins, margins, past_chance = wins + win, margins + margin, True
    context.gain = score_of(wins, margins)
    return wins

"""The simplest policies, which play any game. The first line of each docstring is what users see listed."""

from typing import Any

from lichsim.api.policies import register
from lichsim.engine.context import Context
from lichsim.engine.interface import Actions
from lichsim.engine.rng import random_below


@register("idle", trusted=True)
def idle(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Ends each turn at once and declines everything optional, which shows the game's own clock."""
    return 0


@register("random", trusted=True)
def random(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Takes each legal action equally often."""
    return random_below(context.stream, count)

"""Policies that play any game."""

from typing import Any

from lichsim.core.context import Context
from lichsim.core.luck import random_below
from lichsim.core.machine import Actions
from lichsim.core.policies import register


@register("idle", trusted=True)
def idle(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Ends each turn at once and declines everything optional: the game's own clock."""
    return 0


@register("random", trusted=True)
def random(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Takes each legal action equally often."""
    return random_below(context.stream, count)

"""Compiled policies that do what a careless user's might. They play any game."""

from typing import Any

from lichsim.engine.context import Context
from lichsim.engine.interface import Actions
from lichsim.engine.primitives import clear_record
from lichsim.engine.rng import random_below


def last(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Take the last action, and so never pass."""
    return count - 1


def last_after_burning_luck(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Draw some random numbers for nothing, and take the last action."""
    for _ in range(7):
        random_below(context.stream, 100)
    return count - 1


def last_after_scribbling(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Wipe the state and the list of actions, and take the last action."""
    clear_record(state)
    for index in range(count):
        clear_record(legal[index])
    return count - 1


def illegal_after_turn_one(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Take the first action until turn 2, and then one that is past the end of the list."""
    return count if state.turn >= 2 else 0


def negative(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Return a negative index."""
    return -1


def reads_out_of_bounds(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Read far past the end of an array."""
    return context.scratch.values[100_000]

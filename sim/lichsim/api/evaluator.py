"""What a learned player tells the search and the trainer about its game. It is not yet public, and may change."""

from collections.abc import Callable
from typing import NamedTuple


class Evaluator(NamedTuple):
    """The `jit` functions through which a network sees a game.

    Unlike the engine's `apply`, they stop at each roll and each draw, so that its luck can be measured.
    """

    take: Callable[..., None]
    """`take(state, rules, chance, action)` takes an action, and stops short of any die or card that it leads to."""
    advance: Callable[..., bool]
    """`advance(state, rules, chance, past_chance)` runs the game, and returns True at a decision, or False at the end,
    a roll or a draw. With `past_chance`, a roll or a draw that comes at once is played."""
    is_judged: Callable[..., bool]
    """`is_judged(state, rules)` says whether the value head applies where `advance` stopped. It does before a draw, and
    it does not before a roll."""
    is_ranked: Callable[..., bool]
    """`is_ranked(state, rules)` says whether the policy head applies to a decision."""
    evaluate: Callable[..., int]
    """`evaluate(state, rules, context)` returns the score of any position, and leaves its estimate in the notes."""
    describe_action: Callable[..., bool]
    """`describe_action(state, rules, context, action)` writes an action's features into the notes, after `evaluate`. It
    returns False for an action that the player never takes."""
    imagine: Callable[..., int]
    """`imagine(state, rules, context, number, samples, key)` sets `context.chance` to one outcome of the roll or draw
    that is next, and returns its weight. That is 0 once `number` is past the last. It lists outcomes if they are few,
    and otherwise draws `samples` of them."""
    look_past: Callable[..., None]
    """`look_past(state, rules, context)` plays that roll or draw on a copy, with `context.chance`, and evaluates it."""

"""Plays a search's lines for a learned player: on past the draw, with the luck taken out of what they are worth."""

from typing import Any

from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.interface import list_actions
from lichsim.engine.rng import derive
from lichsim_policies.learned.dispatch import advance, ask_guide, evaluate, is_judged, take
from lichsim_policies.learned.luck import luck_ahead
from lichsim_policies.learned.memory import DELIBERATE, USUAL, notes_in, score_of

DRAWS_SAMPLED = 12
BUDGET_FOR_TWO_TURNS = 50_000
"""From this budget on, a line runs for two more turns and not one, and for another at each fourfold."""
LONGEST_LINE = 2000


@jit
def _turns_ahead(budget: int) -> int:
    turns = 1
    while budget >= BUDGET_FOR_TWO_TURNS:
        turns, budget = turns + 1, budget // 4
    return turns


@jit
def play_past_draws(line: Any, rules: Any, action: Any, context: Context, key: int) -> tuple[int, int]:
    """Take an action in an imagined game, and play on until the draw of a later turn.

    Returns:
        The score of where the line ends less all the luck on the way, and the number of positions examined.
    """
    chance, legal, last_turn = (
        context.search_chance,
        context.search_spare.legal,
        line.turn + _turns_ahead(context.budget),
    )
    notes_in(context.scratch).care, past_chance = USUAL, False
    luck = effort = draws = 0
    turn = line.turn + 0
    take(line, rules, chance, action)
    for _ in range(LONGEST_LINE):
        is_decision, context.effort = advance(line, rules, chance, past_chance), 0
        past_chance = not is_decision
        is_draw = not is_decision and is_judged(line, rules)
        if line.outcome != Outcome.PLAYING or (is_draw and line.turn >= last_turn):
            break
        if is_decision:
            count = list_actions(line, rules, legal)
            take(line, rules, chance, legal[ask_guide(line, rules, legal, count, context) if count > 1 else 0])
        else:
            # All the lines of a round sample the same cards for the same draw.
            draws, turn = (draws if line.turn == turn else 0) + is_draw, line.turn + 0
            win, margin = luck_ahead(line, rules, chance, context, DRAWS_SAMPLED, derive(key, 64 * turn + draws))
            luck += score_of(win, margin)
        effort += context.effort
    return evaluate(line, rules, context) - luck, effort + 1


@jit
def ask_to_deliberate(context: Context) -> None:
    """Have the player plan afresh and more widely at the next decision, and score every good move."""
    notes_in(context.scratch).care = DELIBERATE

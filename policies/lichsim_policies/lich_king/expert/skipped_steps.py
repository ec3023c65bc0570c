"""Finds the worth of skipping the spawning step or the abomination step, when that is decided before the hero draw.

The network learned these from a card that is played after the draw. So it is asked about the position as it will stand
when the step comes, once with the step and once without.
"""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import copy_record
from lichsim.games.lich_king.engine.codes import Op, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.evaluate import evaluate
from lichsim_policies.lich_king.expert.fast_forward import advance, decide_quickly
from lichsim_policies.lich_king.expert.lookahead import settled_worth
from lichsim_policies.lich_king.expert.memory import AFTER_ACTION

SURVIVING = CERTAIN_WIN // 20
"""Skipping a step that would lose the game gains this much more. Where all looks lost, the network hardly sees that."""


@jit
def _after_the_draw(state: State, context: Context) -> State:
    """Return a spare copy of a position, moved on to the spawning step with no hero cards drawn."""
    later: State = context.spares[AFTER_ACTION].state
    copy_record(later, state)
    later.depth, later.acting, later.stack[0].step, later.stack[0].amount = 1, False, Step.SPAWN_STEP, 0
    return later


@jit
def _would_lose(state: State, rules: Rules, context: Context) -> bool:
    """Return whether this turn's spawning step loses the game, with the cards that the look-ahead imagines."""
    later = _after_the_draw(state, context)
    while later.outcome == Outcome.PLAYING and later.stack[0].step == Step.SPAWN_STEP:
        if advance(later, rules, context.chance, True):
            decide_quickly(later, rules, context.chance, context.spares[AFTER_ACTION].legal, False)
    return later.outcome == Outcome.LOSS


@jit
def _worth_at(state: State, rules: Rules, context: Context, op: int, is_skipped: bool) -> int:
    """Return the worth of the position as it will stand when the step that `op` skips comes."""
    later = _after_the_draw(state, context)
    if op == Op.SKIP_SPAWNING:
        later.skip_spawning = is_skipped
        return evaluate(later, rules, context)
    # The abominations need no dice or cards, so their step is played out.
    later.stack[0].step, later.skip_abominations = Step.ABOMINATION_STEP, is_skipped
    return settled_worth(later, rules, context, False)


@jit_rarely_run
def skipped_steps_worth(state: State, rules: Rules, context: Context, ability: int) -> int:
    """Return what the steps that an ability skips would have cost, or 0 once the hero draw is over."""
    if state.stack[0].step != Step.ACTIONS and state.stack[0].step != Step.DRAW:
        return 0
    row, total = rules.abilities[ability].first_effect + 0, 0
    while True:
        op = rules.effects[row].op
        if (op == Op.SKIP_SPAWNING and not state.skip_spawning) or (
            op == Op.SKIP_ABOMINATIONS and not state.skip_abominations
        ):
            total += max(0, _worth_at(state, rules, context, op, True) - _worth_at(state, rules, context, op, False))
            total += SURVIVING if op == Op.SKIP_SPAWNING and _would_lose(state, rules, context) else 0
        if rules.effects[row].is_last:
            return total
        row += 1

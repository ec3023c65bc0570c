"""Finds the worth of skipping the spawning step or the abomination step, when that is decided before the hero draw.

The network learned these from a card that is played after the draw. So it is asked about the position as it will stand
when the step comes, once with the step and once without.
"""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.games.lich_king.engine.codes import Op, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.evaluate import evaluate
from lichsim_policies.lich_king.expert.lookahead import settled_worth
from lichsim_policies.lich_king.expert.memory import AFTER_ACTION


@jit
def _worth_at(state: State, rules: Rules, context: Context, op: int, is_skipped: bool) -> int:
    """Return the worth of the position as it will stand when the step that `op` skips comes."""
    later = context.spares[AFTER_ACTION].state
    copy_record(later, state)
    later.depth, later.acting, later.stack[0].amount = 1, False, 0
    if op == Op.SKIP_SPAWNING:
        later.stack[0].step, later.skip_spawning = Step.SPAWN_STEP, is_skipped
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
        if rules.effects[row].is_last:
            return total
        row += 1

"""Finds the worth of one action, by the position that it leads to and by what the network cannot see of it."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.lich_king.expert.candidates import could_remove_more
from lichsim_policies.lich_king.expert.fast_forward import take
from lichsim_policies.lich_king.expert.lookahead import (
    expected_worth,
    full_worth,
    is_choosing,
    is_preparing,
    rolled_worth,
)
from lichsim_policies.lich_king.expert.memory import AFTER_ACTION, parameters_in
from lichsim_policies.lich_king.expert.skipped_steps import skipped_steps_worth
from lichsim_policies.lich_king.foresight import AN_ACTION
from lichsim_policies.lich_king.obvious_abilities import has_few_uses
from lichsim_policies.lich_king.preparations import deferred_worth, lasting_worth, upcoming_rolls

POINTS_A_LOGIT = 2000
"""This many of the heuristic's points, about eight actions, move the odds of winning by a factor of e."""
LEAST_GAIN = CERTAIN_WIN // 300
SAMPLES = 6
"""An action whose luck the look-ahead cannot list is tried this many times."""
_GAMBLES = 1 << Op.ROLL | 1 << Op.DRAW | 1 << Op.REVEAL_SCOURGE
_SKIPS = 1 << Op.SKIP_SPAWNING | 1 << Op.SKIP_ABOMINATIONS
_DEFERRED = 1 << Op.LOOK | 1 << Op.GRANT | 1 << Op.REFRESH


@jit
def _ops_of(state: State, rules: Rules, action: Action) -> int:
    """Return a mask of the `Op`s of the ability that an action uses, or whose option or hero it picks."""
    if action.kind == Kind.USE_ABILITY:
        return rules.abilities[action.item].ops
    is_steering = is_preparing(state, rules) or is_choosing(state, rules, Op.GRANT)
    return rules.abilities[rules.effects[top(state).row].ability].ops if is_steering and action.kind != Kind.PASS else 0


@jit_rarely_run
def _deferred_points(state: State, rules: Rules, action: Action) -> int:
    """Return what the heuristic would give for those of an action's effects that the network cannot see."""
    frame = top(state)
    if frame.step == Step.ACTIONS:
        row = rules.abilities[action.item].first_effect
        return deferred_worth(state, rules, row, action.hero, action.hero, state.position[action.hero], 0)
    if action.kind == Kind.USE_ABILITY:
        hero, space = (
            (frame.hero, frame.space) if frame.step == Step.TRIGGERED else (action.hero, state.position[action.hero])
        )
        return deferred_worth(state, rules, rules.abilities[action.item].first_effect, action.hero, hero, space, NONE)
    if action.kind == Kind.CHOOSE_OPTION:
        return deferred_worth(state, rules, action.item, frame.owner, frame.hero, frame.space, NONE)
    effect = rules.effects[frame.row]
    if effect.op == Op.GRANT:
        rolls = upcoming_rolls(state, rules, action.hero)
        return lasting_worth(state, rules, effect, action.hero, frame.amount, rolls, state.actions_left)
    return (
        0
        if effect.is_last
        else deferred_worth(state, rules, frame.row + 1, frame.owner, action.hero, action.space, NONE)
    )


@jit_out_of_line
def action_worth(state: State, rules: Rules, context: Context, action: Action) -> int:
    """Return the worth of taking an action. A reroll is averaged over the die's faces, and other luck over samples.

    The position that the action leads to is left in the spare state AFTER_ACTION.
    """
    after, chance, step = context.spares[AFTER_ACTION].state, context.chance, top(state).step
    ops, skipped = _ops_of(state, rules, action), 0
    if action.kind == Kind.USE_ABILITY and parameters_in(context.parameters).static.skips_early:
        skipped = skipped_steps_worth(state, rules, context, action.item)
    is_sampled = action.kind == Kind.REROLL_ALL or ops & _GAMBLES != 0
    total, tries = 0, rules.faces + 0 if action.kind == Kind.REROLL else SAMPLES if is_sampled else 1
    for face in range(tries):
        copy_record(after, state)
        chance.loaded_count, chance.loaded_faces[0] = action.kind == Kind.REROLL, face
        take(after, rules, chance, action)
        if step == Step.FIGHT or step == Step.REROLL:
            total += rolled_worth(after, rules, context)
        elif (
            action.kind == Kind.USE_ABILITY
            or action.kind == Kind.PLAY_CARD
            or is_preparing(state, rules)
            or is_choosing(state, rules, Op.MOVE_ENEMIES)
        ):
            total += full_worth(after, rules, context)
        else:
            total += expected_worth(after, rules, context)
    worth = total // tries + skipped
    points = _deferred_points(state, rules, action) if ops & _DEFERRED else 0
    if has_few_uses(rules, action):
        points -= AN_ACTION // (1 + 3 * state.citadel_open)  # The network does not see that a use is gone.
    if step == Step.FIGHT and action.kind == Kind.PLAY_CARD:
        # A card must gain more than the network's noise, and plainly more if it removes no enemy.
        worth -= LEAST_GAIN // 8 if could_remove_more(state, rules, action) else LEAST_GAIN
    if points:
        slope = max(0, worth * (CERTAIN_WIN - worth) // CERTAIN_WIN)
        worth += slope * max(-POINTS_A_LOGIT, min(points, POINTS_A_LOGIT)) // POINTS_A_LOGIT
    return worth


@jit
def is_plain_journey(rules: Rules, action: Action) -> bool:
    """Return whether an action starts by moving a hero, and does nothing that only `action_worth` could weigh."""
    if action.kind == Kind.PLAY_CARD:
        return rules.card_icon[action.item] == Icon.TRAVEL
    if action.kind != Kind.USE_ABILITY:
        return False
    ability = rules.abilities[action.item]
    is_plain = ability.ops & (_GAMBLES | _DEFERRED | _SKIPS) == 0 and not has_few_uses(rules, action)
    return is_plain and rules.effects[ability.first_effect].op <= Op.PLACE

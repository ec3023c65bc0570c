"""Scores each legal action by the worth of the position that it leads to."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import copy_record, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import next_key
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import sample_chance
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.lich_king.expert.evaluate import begin_looking, evaluate
from lichsim_policies.lich_king.expert.fast_forward import take
from lichsim_policies.lich_king.expert.lookahead import (
    AFTER_ACTION,
    expected_worth,
    full_worth,
    is_choosing,
    is_preparing,
    rolled_worth,
)
from lichsim_policies.lich_king.expert.memory import EvaluationCache, cache_in, parameters_in
from lichsim_policies.lich_king.expert.skipped_steps import skipped_steps_worth
from lichsim_policies.lich_king.foresight import AN_ACTION, arrangement_score, shuffle_worth
from lichsim_policies.lich_king.obvious_abilities import has_few_uses, is_free_gain, only_harms, would_do_nothing
from lichsim_policies.lich_king.preparations import deferred_worth, lasting_worth, preparation_for, upcoming_rolls

NOT_CONSIDERED = -1
"""An action that the expert rules out gets this score, which is below any real one."""
POINTS_A_LOGIT = 2000
"""This many of the heuristic's points, about eight actions, move the odds of winning by a factor of e."""
SAMPLES = 6
"""An action whose luck the look-ahead cannot list is tried this many times."""
_GAMBLES = 1 << Op.ROLL | 1 << Op.DRAW | 1 << Op.REVEAL_SCOURGE
_DEFERRED = 1 << Op.LOOK | 1 << Op.GRANT | 1 << Op.REFRESH


@jit
def _is_time_for(state: State, rules: Rules, cache: EvaluationCache, op: int) -> bool:
    """Return whether this is a moment to weigh playing a reward whose first effect is `op`.

    A reward could be played a dozen times a turn, so it is weighed only at the few moments that differ most.
    """
    frame = top(state)
    if op == Op.SKIP_ABOMINATIONS and frame.step != Step.HAND_LIMIT:
        return state.stack[0].step == Step.ABOMINATION_STEP
    if frame.step == Step.REWARD_WINDOW:
        has_just_drawn = state.stack[0].step == Step.SPAWN_STEP and state.stack[0].amount <= 1 and state.depth <= 3
        needs_the_draw = op != Op.MOVE and op != Op.TAKE_DISCARDS
        return frame.amount == Trigger.MID_RISE or (has_just_drawn and needs_the_draw)
    if frame.step != Step.ACTIONS:
        return True
    if op == Op.EXTRA_ACTIONS:
        return state.actions_left == 0
    is_early = state.actions_left == cache.actions_at_start
    return op != Op.SKIP_SPAWNING and (is_early or (state.actions_left == 1 and op != Op.CLEANSE))


@jit
def _is_worth_considering(state: State, rules: Rules, cache: EvaluationCache, action: Action) -> bool:
    """Return whether an action deserves a look-ahead."""
    if action.kind == Kind.USE_ABILITY and only_harms(rules, action.item):
        return False
    if action.kind == Kind.USE_ABILITY and rules.abilities[action.item].ops == 1 << Op.SHUFFLE_SCOURGE:
        # The network sees only the top of the deck, and so misses what a shuffle could bring up.
        return shuffle_worth(state, rules) > 0
    if has_few_uses(rules, action) and would_do_nothing(state, rules, action):
        return False
    if action.kind == Kind.USE_ABILITY and rules.abilities[action.item].leaves_game:
        ability = rules.abilities[action.item]
        is_last_chance = state.actions_left == 0 and not has(rules.rewards_for[Trigger.ANY_TIME], ability.bearer)
        return is_last_chance or _is_time_for(state, rules, cache, rules.effects[ability.first_effect].op)
    if top(state).step != Step.ACTIONS:
        return True
    if action.kind == Kind.PLAY_CARD and rules.card_icon[action.item] == Icon.HEAL:
        return state.health[action.hero] < rules.max_health[action.hero]
    # With two actions, a step away and back is as good as passing.
    return action.kind != Kind.PASS or state.actions_left < 2


@jit
def _could_repeat_for_ever(state: State, rules: Rules, action: Action) -> bool:
    """Return whether an action is a free ability with no limit, which must gain something to be chosen."""
    if action.kind != Kind.USE_ABILITY or top(state).step != Step.ACTIONS:
        return False
    ability = rules.abilities[action.item]
    return not (ability.actions > 0 or ability.leaves_game or ability.limit_bits != 0)


@jit
def _imagine(state: State, rules: Rules, context: Context) -> None:
    """Draw new luck for the look-ahead. It never looks at a deck, since the cards that it saw would be made up."""
    sample_chance(state, rules, context.chance, next_key(context.stream))
    context.chance.skips_looks = True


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


@jit
def _worth_of(state: State, rules: Rules, context: Context, action: Action) -> int:
    """Return the worth of taking an action. A reroll is averaged over the die's faces, and other luck over samples."""
    after, chance, step = context.spares[AFTER_ACTION].state, context.chance, top(state).step
    ops = _ops_of(state, rules, action)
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
    worth = total // tries
    if action.kind == Kind.USE_ABILITY and parameters_in(context.parameters).static.skips_early:
        worth += skipped_steps_worth(state, rules, context, action.item)
    points = _deferred_points(state, rules, action) if ops & _DEFERRED else 0
    if has_few_uses(rules, action):
        points -= AN_ACTION // (1 + 3 * state.citadel_open)  # The network does not see that a use is gone.
    if points:
        slope = max(0, worth * (CERTAIN_WIN - worth) // CERTAIN_WIN)
        worth += slope * max(-POINTS_A_LOGIT, min(points, POINTS_A_LOGIT)) // POINTS_A_LOGIT
    return worth


@jit
def _overrule(context: Context, best: int, index: int) -> int:
    """Return `index`, and score it above `best`. A search that this policy guides must not undo the choice."""
    context.scores[index] = max(0, context.scores[best]) + 1
    context.scores[best] = NOT_CONSIDERED
    return index


@jit_rarely_run
def _arrange(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Choose among the cards that are being looked at by rule, since the network knows nothing of their order."""
    best = 0
    for index in range(count):
        context.scores[index] = NOT_CONSIDERED
        best = (
            index
            if arrangement_score(state, rules, legal[index]) > arrangement_score(state, rules, legal[best])
            else best
        )
    context.scores[best] = 0
    return best


@jit
def _free_gain_instead(state: State, rules: Rules, legal: Legal, count: int, context: Context, best: int) -> int:
    """Return the index of a free gain that the `best` action would forgo for this turn, or else `best` itself."""
    is_passing = legal[best].kind == Kind.PASS
    for index in range(count if is_passing or state.actions_left == 1 else 0):
        if legal[index].kind == Kind.USE_ABILITY and index != best:
            is_last_chance = is_passing or rules.abilities[legal[index].item].actions > 0
            if is_last_chance and is_free_gain(state, rules, legal[index]):
                return _overrule(context, best, index)
    return best


@jit_out_of_line
def choose(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the best legal action, and fill in the context's scores, gain and effort."""
    cache, is_action_step = cache_in(context.scratch), top(state).step == Step.ACTIONS
    context.has_scores = context.evaluates = True
    context.gain = context.effort = cache.effort = 0
    if is_action_step and cache.turn_asked != state.turn:
        cache.turn_asked, cache.actions_at_start = state.turn, state.actions_left
    if top(state).step == Step.ARRANGE:
        return _arrange(state, rules, legal, count, context)
    considered = best = 0
    for index in range(count):
        is_considered = _is_worth_considering(state, rules, cache, legal[index])
        context.scores[index] = 0 if is_considered else NOT_CONSIDERED
        considered += is_considered
        best = index if is_considered else best
    if considered == 0 or (considered == 1 and best == 0):
        return best
    _imagine(state, rules, context)
    begin_looking(state, cache)
    present = evaluate(state, rules, parameters_in(context.parameters), cache) if is_action_step else 0
    best, best_score = 0, NOT_CONSIDERED
    for index in range(count):
        if context.scores[index] != NOT_CONSIDERED:
            score = _worth_of(state, rules, context, legal[index])
            if score <= present and _could_repeat_for_ever(state, rules, legal[index]):
                score = NOT_CONSIDERED
            context.scores[index] = score
            # Among targets a tie goes against stopping, since a chain may need a link that gains nothing itself.
            if score > best_score or (score == best_score and best == 0 and top(state).step == Step.EFFECT_CHOICE):
                best, best_score = index, score
    best = _free_gain_instead(state, rules, legal, count, context, best)
    preparation = preparation_for(state, rules, legal, count, best)
    if preparation != NONE and preparation != best:
        best = _overrule(context, best, preparation)
    context.gain = best_score - present if is_action_step and best_score != NOT_CONSIDERED else 0
    context.effort = cache.effort
    return best

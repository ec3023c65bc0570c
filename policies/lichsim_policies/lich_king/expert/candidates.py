"""Rules out the actions that need no look-ahead, because they waste something or come at the wrong moment."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit
from lichsim.games.lich_king.engine.abilities import card_value, has_listeners
from lichsim.games.lich_king.engine.cards import helpers
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Source, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.lich_king.expert.memory import (
    EvaluationCache,
    cache_in,
    parameters_in,
)
from lichsim_policies.lich_king.foresight import shuffle_worth
from lichsim_policies.lich_king.obvious_abilities import has_few_uses, only_harms, would_do_nothing

_MOST_FROM_CARDS = 40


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
def _spendable(state: State, rules: Rules, successes: int) -> int:
    """Return the most of `successes` that the fight under way could spend on enemies."""
    space, most = state.attempt.space, 0
    for abominations in range(min(state.abominations[space], successes // rules.abomination_health) + 1):
        most = max(most, min(successes, abominations * rules.abomination_health + state.ghouls[space]))
    return most


@jit_out_of_line
def could_remove_more(state: State, rules: Rules, action: Action) -> bool:
    """Return whether a Fight card removes more enemies, alone or as a needed part of a set of cards."""
    heroes, sums = helpers(state, rules, state.attempt.hero, Icon.FIGHT), 1
    for hero in range(rules.hero_count):
        for card in range(rules.card_types if has(heroes, hero) else 0):
            copies = state.cards[rules.hand_of[hero], card] - ((hero == action.hero) & (card == action.item))
            for _ in range(copies if rules.card_icon[card] == Icon.FIGHT else 0):
                sums = (sums | sums << card_value(state, rules, hero, card)) & (1 << _MOST_FROM_CARDS) - 1
    value = card_value(state, rules, action.hero, action.item)
    while sums:
        others = state.attempt.successes + lowest_bit(sums)
        sums &= sums - 1
        if _spendable(state, rules, others + value) > _spendable(state, rules, others):
            return True
    return False


@jit
def successes_left_unfinished(state: State, rules: Rules, action: Action) -> int:
    """Return the successes after a Fight card that removes an enemy only with another card, or else 0."""
    if top(state).step != Step.FIGHT or action.kind != Kind.PLAY_CARD:
        return 0
    attempt, value = state.attempt, card_value(state, rules, action.hero, action.item)
    for successes in range(attempt.successes, attempt.successes + attempt.convertible + 1):
        if _spendable(state, rules, successes + value) > _spendable(state, rules, successes):
            return 0
    return (attempt.successes + value) * could_remove_more(state, rules, action)


@jit
def _is_ability_worth_considering(state: State, rules: Rules, cache: EvaluationCache, action: Action) -> bool:
    ability = rules.abilities[action.item]
    if only_harms(rules, action.item) or (has_few_uses(rules, action) and would_do_nothing(state, rules, action)):
        return False
    if ability.ops == 1 << Op.DRAW and hero_cards_left(state) == 0:
        return False  # It could only raise despair.
    if ability.ops == 1 << Op.SHUFFLE_SCOURGE:
        # The network sees only the top of the deck, and so misses what a shuffle could bring up.
        return shuffle_worth(state, rules) > 0
    if ability.source == Source.REWARD and has(state.rewards_in_hand & ~cache.known_rewards, ability.bearer):
        return False  # The look-ahead made this reward up.
    if not ability.leaves_game:
        return True
    is_last_chance = state.actions_left == 0 and not has(rules.rewards_for[Trigger.ANY_TIME], ability.bearer)
    return is_last_chance or _is_time_for(state, rules, cache, rules.effects[ability.first_effect].op)


@jit_out_of_line
def is_worth_considering(state: State, rules: Rules, context: Context, action: Action) -> bool:
    """Return whether an action deserves a look-ahead."""
    kind, step = action.kind, top(state).step
    if kind == Kind.USE_ABILITY:
        return _is_ability_worth_considering(state, rules, cache_in(context.scratch), action)
    if step == Step.FIGHT and kind == Kind.PLAY_CARD:
        gains_anyway = has(parameters_in(context.parameters).static.gain_by_cards, action.hero)
        return gains_anyway or could_remove_more(state, rules, action)
    if kind == Kind.STRIKE:
        return not 0 < cache_in(context.scratch).unfinished_successes == state.attempt.successes
    if kind == Kind.REST or (kind == Kind.PLAY_CARD and rules.card_icon[action.item] == Icon.HEAL):
        return state.health[action.hero] < rules.max_health[action.hero] or has_listeners(rules, Trigger.AFTER_REST)
    return True


@jit
def could_repeat_for_ever(state: State, rules: Rules, action: Action) -> bool:
    """Return whether an action is a free ability with no limit, which must gain something to be chosen."""
    if action.kind != Kind.USE_ABILITY or top(state).step != Step.ACTIONS:
        return False
    ability = rules.abilities[action.item]
    return not (ability.actions > 0 or ability.leaves_game or ability.limit_bits != 0)

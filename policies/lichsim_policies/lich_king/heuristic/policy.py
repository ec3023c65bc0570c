"""Registers the heuristic, which scores each legal action by readable rules and takes the best."""

from lichsim.api.policies import register
from lichsim.api.training import Trainer
from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.context import Context
from lichsim.engine.lanes import (
    highest,
    in_all_lanes,
)
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import card_value, is_spent
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Per, Source, Stat, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.standing import ability_user
from lichsim.games.lich_king.engine.state import Action, State
from lichsim.games.lich_king.engine.targets import aim_of, chooses_items
from lichsim_policies.lich_king.foresight import arrangement_score
from lichsim_policies.lich_king.heuristic.abilities import (
    ability_worth,
    begin_use,
    chosen_hero_worth,
    sequel_worth,
    worth_from,
)
from lichsim_policies.lich_king.heuristic.effects import choice_worth, enemy_move_worth, move_worth, push_worth
from lichsim_policies.lich_king.heuristic.goals import (
    arrival_worth,
    journey_worth,
    map_sites,
    step_worth,
    update_goals,
)
from lichsim_policies.lich_king.heuristic.odds import (
    HOPELESS,
    UNHARMED,
    advance_worth,
    best_strike,
    face_enemies,
    fight_worth,
    quest_worth,
    rest_worth,
    strike_worth,
)
from lichsim_policies.lich_king.heuristic.plan import Plan, plan_in
from lichsim_policies.lich_king.heuristic.weights import SETS, Weights, weights_in
from lichsim_policies.lich_king.heuristic.worth import card_points, card_worth, damage_cost, healing_worth, size_up
from lichsim_policies.lich_king.obvious_abilities import only_harms
from lichsim_policies.lich_king.preparations import preparation_for
from lichsim_policies.lich_king.rolls import reroll_gain
from lichsim_policies.skill.lapses import best_scored

_BEFORE_OTHER_ACTIONS = 2000


def _trainer() -> Trainer:
    """Import and return the trainer, which playing does not need."""
    from lichsim_policies.lich_king.heuristic.tuning import TRAINER

    return TRAINER


@register("heuristic", game="lich-king", configure=SETS.configure, trainer=_trainer, trusted=True)
def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Readable rules with tuned weights: gathers the heroes at a quest, and detours for danger and rest."""
    weights, plan = weights_in(context.parameters), plan_in(context.scratch)
    return choose_by_rules(state, rules, weights, plan, legal, count, context)


@jit
def choose_by_rules(
    state: State, rules: Rules, weights: Weights, plan: Plan, legal: Legal, count: int, context: Context
) -> int:
    """Score every legal action, and return the index of the best."""
    step = top(state).step
    if step == Step.ACTIONS:
        _score_actions(state, rules, weights, plan, legal, count, context)
    elif step == Step.FIGHT:
        size_up(state, rules, weights, plan)
        face_enemies(state, rules, weights, plan, state.attempt.hero, state.attempt.space)
        for index in range(count):
            context.scores[index] = _score_fight(state, rules, weights, plan, legal[index])
    elif step == Step.TRAVEL:
        if plan.goal_count == 0:  # A rollout can begin here, with nothing planned yet.
            _make_plan(state, rules, weights, plan)
        for index in range(count):
            context.scores[index] = arrival_worth(state, rules, weights, plan, legal[index].hero, legal[index].space)
    elif step == Step.STRONGHOLD:
        map_sites(state, rules, weights, plan)
        for index in range(count):
            context.scores[index] = plan.site_worth[legal[index].space]
    elif step == Step.ABOMINATION_MOVE or step == Step.ABOMINATION_STRIKE:
        for index in range(count):
            context.scores[index] = _score_abomination(
                state, rules, weights, legal[index], step == Step.ABOMINATION_STRIKE
            )
    else:
        _score_answers(state, rules, weights, plan, legal, count, context)
    best = best_scored(context, count)
    context.has_scores = True
    preparation = preparation_for(state, rules, legal, count, best)
    if preparation == NONE:
        return best
    context.scores[preparation] = context.scores[best] + _BEFORE_OTHER_ACTIONS
    return preparation


@jit_rarely_run
def _make_plan(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    size_up(state, rules, weights, plan)
    update_goals(state, rules, weights, plan)


@jit_out_of_line
def _score_actions(
    state: State, rules: Rules, weights: Weights, plan: Plan, legal: Legal, count: int, context: Context
) -> None:
    """Score the actions of the action step."""
    size_up(state, rules, weights, plan)
    update_goals(state, rules, weights, plan)
    for index in range(count):
        context.scores[index] = _score_action(state, rules, weights, plan, legal[index])


@jit_out_of_line
def _score_answers(
    state: State, rules: Rules, weights: Weights, plan: Plan, legal: Legal, count: int, context: Context
) -> None:
    """Score the answers to a decision about cards or abilities."""
    size_up(state, rules, weights, plan)
    if top(state).step in (Step.EFFECT_CHOICE, Step.HAND_LIMIT, Step.TRIGGERED, Step.OPTION):
        update_goals(state, rules, weights, plan)
    frame = top(state)
    if (
        frame.step == Step.EFFECT_CHOICE
        and rules.effects[frame.row].op <= Op.PLACE
        and rules.effects[frame.row].is_last
    ):
        # Such a move has dozens of targets, and nothing comes after it.
        for index in range(count):
            action, effect = legal[index], rules.effects[frame.row]
            is_pass = action.kind == Kind.PASS
            context.scores[index] = (
                0 if is_pass else move_worth(state, rules, weights, plan, effect, action.hero, action.space)
            )
        return
    for index in range(count):
        context.scores[index] = _score_answer(state, rules, weights, plan, legal[index])


@jit
def _score_action(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the score of an action of the action step."""
    kind, hero = action.kind, state.current
    if kind == Kind.PASS:
        return -weights.wasted_turn if state.actions_left else 0
    if kind == Kind.MOVE or kind == Kind.FLIGHT_PATH:
        return step_worth(state, rules, weights, plan, action.space, state.actions_left - 1)
    if kind == Kind.FIGHT:
        return fight_worth(state, rules, weights, plan, hero, action.space, False, 0)
    if kind == Kind.QUEST:
        return quest_worth(state, rules, weights, plan, hero, action.space, False, 0)
    if kind == Kind.REST:
        return rest_worth(state, rules, weights, hero, 0) + weights.rest_action
    if kind == Kind.USE_ABILITY:
        worth = ability_worth(state, rules, weights, plan, action.item, action.hero)
        ability = rules.abilities[action.item]
        if ability.actions:
            # An action that gives itself back stands in the way of no other, so it comes before them.
            return worth + _BEFORE_OTHER_ACTIONS * has(ability.ops, Op.EXTRA_ACTIONS) if worth > 0 else HOPELESS
    else:
        value = card_value(state, rules, hero, action.item)
        if rules.card_icon[action.item] == Icon.TRAVEL:
            worth = journey_worth(state, rules, weights, plan, action.hero, value, False)
        else:
            worth = rest_worth(state, rules, weights, action.hero, value)
        if worth == HOPELESS:
            return HOPELESS
        worth -= card_worth(state, rules, weights, plan, hero, action.item, 1)
        worth += _gain_for_playing(state, rules, weights, hero, action.item) * (worth > -weights.ghoul)
    # What costs no action is taken whenever it gains anything, and early.
    return worth + weights.free_action_first if worth > 0 else HOPELESS


@jit
def _score_answer(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the score of an answer to any decision outside the action step. A pass scores 0."""
    frame, kind = top(state), action.kind
    step = frame.step
    if kind == Kind.PASS or kind == Kind.SPEND_SUCCESS:
        return 0
    if kind == Kind.USE_ABILITY:
        return ability_worth(state, rules, weights, plan, action.item, action.hero)
    if step == Step.DEFEND:
        return _score_defence(state, rules, weights, plan, action)
    if step == Step.EFFECT_CHOICE:
        return _score_choice(state, rules, weights, plan, action)
    if step == Step.REROLL:
        return reroll_gain(state, rules, action.item)
    if step > Step.DISCARD:
        return _score_ability_step(state, rules, weights, plan, action)
    gain = advance_worth(state, weights) if kind == Kind.CONTRIBUTE else 0
    return gain - card_worth(state, rules, weights, plan, action.hero, action.item, 1)


@jit_rarely_run
def _score_ability_step(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the score of an option, of a card that is being looked at, or of where an enemy is moved to."""
    frame = top(state)
    if frame.step == Step.ARRANGE:
        return arrangement_score(state, rules, action)
    if frame.step == Step.DESTINATION:
        return enemy_move_worth(state, rules, weights, plan, frame.space, action.space, frame.amount == 0)
    begin_use(state, rules, plan, rules.effects[frame.row].ability, frame.owner)
    return worth_from(state, rules, weights, plan, action.item, frame.hero, frame.space)


@jit
def _gain_for_playing(state: State, rules: Rules, weights: Weights, hero: int, card: int) -> int:
    """Return roughly what the abilities that answer the playing of a card gain, or cost."""
    gain = 0
    for index in range(rules.first_listener[Trigger.CARD_PLAYED], rules.first_listener[Trigger.CARD_PLAYED + 1]):
        ability = rules.abilities[rules.listeners[index]]
        user = ability_user(state, rules, ability, ability.who, hero, state.position[hero])
        if has(ability.kinds, rules.card_icon[card]) and user != NONE and not is_spent(state, ability):
            gain += (
                -weights.ghoul * (not ability.optional)
                if only_harms(rules, rules.listeners[index])
                else weights.ghoul // 2
            )
    return gain


@jit_out_of_line
def _price_of_card(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the worth of keeping a card, less what abilities give for playing it."""
    price = card_worth(state, rules, weights, plan, action.hero, action.item, 1)
    price -= _gain_for_playing(state, rules, weights, action.hero, action.item)
    attempt = state.attempt
    if state.acting and action.hero == attempt.hero:
        trigger = Trigger.AFTER_FIGHT + attempt.activity
        for index in range(rules.first_listener[trigger], rules.first_listener[trigger + 1]):
            ability = rules.abilities[rules.listeners[index]]
            effect = rules.effects[ability.first_effect]
            is_own = ability.source == Source.HERO and ability.bearer == action.hero
            if is_own and effect.op == Op.HEAL and effect.multiplier.per == Per.CARD_PLAYED:
                price -= healing_worth(state, rules, weights, action.hero, effect.amount)
    return price


@jit
def _score_fight(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the worth of a strike, or of the best strike after a Fight card or a converted block."""
    attempt = state.attempt
    damage = lich_king_damage(state, rules, attempt.space) + attempt.bonus[Stat.ADD_DAMAGE] - attempt.blocks
    damage = UNHARMED if attempt.unharmed else damage
    if action.kind == Kind.STRIKE:
        return highest(
            strike_worth(
                state, rules, weights, plan, in_all_lanes(attempt.successes), action.item, in_all_lanes(damage)
            )
        )
    spare = card_points(state, rules, attempt.hero, Icon.FIGHT) + attempt.convertible
    if action.kind == Kind.CONVERT_BLOCK:
        gained, price, damage = 1, 0, damage + 1
    else:
        gained, price = (
            card_value(state, rules, action.hero, action.item),
            _price_of_card(state, rules, weights, plan, action),
        )
    successes = in_all_lanes(attempt.successes + gained)
    return highest(best_strike(state, rules, weights, plan, successes, spare - gained, in_all_lanes(damage))) - price


@jit
def _score_defence(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the cost of the damage that a Defend card stops, less the card's price."""
    victim, prevented = top(state).owner, card_value(state, rules, action.hero, action.item)
    wounds, defence = state.wounds[victim], card_points(state, rules, victim, Icon.DEFEND)
    saved = damage_cost(state, rules, weights, victim, wounds, 0)
    saved -= damage_cost(state, rules, weights, victim, wounds - prevented, defence - prevented)
    return saved - _price_of_card(state, rules, weights, plan, action)


@jit
def _score_choice(state: State, rules: Rules, weights: Weights, plan: Plan, action: Action) -> int:
    """Return the worth of a target for the effect under way, with what it means for the ability's later effects."""
    frame = top(state)
    effect = rules.effects[frame.row]
    begin_use(state, rules, plan, effect.ability, frame.owner)
    if effect.op == Op.CHOOSE_HERO:
        return chosen_hero_worth(state, rules, weights, plan, action.hero)
    target = action.item + 0 if chooses_items(effect.op) else action.space + 0
    worth = plan.abomination_worth + 0
    if action.kind == Kind.PICK_ABOMINATION:
        worth = push_worth(state, rules, weights, plan, effect, frame.goal, target, False)
    elif action.kind == Kind.CHOOSE:
        worth = choice_worth(state, rules, weights, plan, effect, aim_of(frame), action.hero, target)
    return worth + sequel_worth(state, rules, weights, plan, action.hero, target)


@jit
def _score_abomination(state: State, rules: Rules, weights: Weights, action: Action, is_victim: bool) -> int:
    """Return the score of an abomination's move or victim, which is highest where its blow costs least."""
    score, is_met = 0, False
    for hero in range(rules.hero_count):
        if hero == action.hero if is_victim else state.position[hero] == action.space:
            before = damage_cost(state, rules, weights, hero, state.wounds[hero], 0)
            change = before - damage_cost(state, rules, weights, hero, state.wounds[hero] + rules.abomination_damage, 0)
            score, is_met = max(score, change) if is_met else change, True
    return score

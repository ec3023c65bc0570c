"""Finds the worth of one effect, and of each of its targets, from the position as it stands."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abominations import distance_to_heroes
from lichsim.games.lich_king.engine.board import area
from lichsim.games.lich_king.engine.codes import ALL, ANY_ICON, Icon, Op, Place, Step, Who
from lichsim.games.lich_king.engine.readiness import changes_anything
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import impending, top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.targets import Aim, abomination_targets, enemy_destinations, reach, targets
from lichsim.games.lich_king.engine.turn import scourge_cards_to_come
from lichsim_policies.lich_king.foresight import draw_worth, look_worth, shuffle_worth
from lichsim_policies.lich_king.heuristic.goals import arrival_worth, journey_worth, map_sites, step_worth
from lichsim_policies.lich_king.heuristic.odds import (
    HOPELESS,
    WINNING_THE_GAME,
    advance_worth,
    fight_worth,
    quest_worth,
    rest_worth,
)
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.scourge import (
    abomination_step_cost,
    abominations_cost,
    despair_cost,
    ghouls_cost,
    overruns_ahead_cost,
    prevention_worth,
    scourge_cards_cost,
)
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import (
    card_points,
    card_worth,
    damage_cost,
    defeat_cost,
    discard_cost,
    healing_worth,
    removal_worth,
)
from lichsim_policies.lich_king.preparations import grant_worth, lasting_worth, refresh_worth, upcoming_rolls

_NEVER_A_LOSS = 1 << Op.PULL_GHOULS | 1 << Op.TAKE_DISCARDS


@jit_out_of_line
def _best_removals(state: State, rules: Rules, weights: Weights, plan: Plan, spaces: int, picks: int, each: int) -> int:
    """Return the worth of taking `each` ghouls from each of the best `picks` of `spaces`."""
    total = 0
    spaces &= state.ghoul_spaces
    while picks > 0 and spaces:
        best, best_space, unseen = 0, lowest_bit(spaces), spaces
        while unseen:
            worth = removal_worth(state, rules, weights, plan, lowest_bit(unseen), each)
            if worth > best:
                best, best_space = worth, lowest_bit(unseen)
            unseen &= unseen - 1
        total += best
        spaces &= ~(1 << best_space)
        picks -= 1
    return total


@jit
def _shared_removals(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, spaces: int, amount: int
) -> int:
    """Return the worth of sharing `amount` among the ghouls on `spaces`: thinly, or if it has few spaces, in stacks."""
    picks = min(amount, 1 if effect.where == Place.HERE else effect.spaces + 0)
    if picks == 0 or not effect.hits_ghouls:
        return 0
    worth = _best_removals(state, rules, weights, plan, spaces, picks, amount // picks)
    if effect.abomination_cost <= 1:
        return max(worth, _best_removals(state, rules, weights, plan, spaces, 1, amount))
    return worth


@jit_out_of_line
def strike_worth_from(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, origin: int, amount: int
) -> int:
    """Return the worth of an effect that removes enemies, measured from `origin`. It counts at most one abomination."""
    spaces, cost = reach(state, rules, effect, origin), effect.abomination_cost
    if effect.op == Op.REMOVE_GHOULS:
        return _best_removals(state, rules, weights, plan, spaces, effect.spaces, amount)
    worth = _shared_removals(state, rules, weights, plan, effect, spaces, amount)
    if spaces & state.abomination_spaces and 0 < cost <= amount:
        worth = max(
            worth, plan.abomination_worth + _shared_removals(state, rules, weights, plan, effect, spaces, amount - cost)
        )
    return worth


@jit
def is_plain_strike(effect: EffectRow) -> bool:
    """Return whether an effect removes enemies from spaces that do not depend on its first choice."""
    is_strike = effect.op == Op.DAMAGE_ENEMIES or effect.op == Op.REMOVE_GHOULS
    return is_strike and effect.where != Place.ANY_REGION and effect.where != Place.GROUP


@jit
def _health_worth(state: State, rules: Rules, weights: Weights, op: int, hero: int, amount: int) -> int:
    """Return what a `heal` or a `hurt` is worth on one hero. Healing a hero who is falling averts the defeat."""
    is_falling = state.health[hero] == 0
    if op == Op.HEAL:
        return healing_worth(state, rules, weights, hero, amount) + defeat_cost(state, rules, weights) * is_falling
    return 0 if is_falling else -damage_cost(state, rules, weights, hero, amount, 0)


@jit_rarely_run
def enemy_move_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, start: int, end: int, is_ghoul: bool
) -> int:
    """Return the worth of moving an enemy: off a crowded space, away from the heroes, or into the next fight."""
    here = state.position[state.current]
    into_fight = (end == here) and state.acting and state.actions_left > 0
    if is_ghoul:
        worth = removal_worth(state, rules, weights, plan, start, 1) + removal_worth(
            state, rules, weights, plan, end, -1
        )
        return worth + weights.pull_before_fight * into_fight
    power = plan.slaying_power + card_points(state, rules, state.current, Icon.FIGHT)
    if into_fight and power >= rules.abomination_health:
        return weights.pull_before_fight + 0
    steps_gained = min(3, max(1, distance_to_heroes(state, rules, end))) - min(
        3, max(1, distance_to_heroes(state, rules, start))
    )
    return steps_gained * damage_cost(state, rules, weights, state.current, rules.abomination_damage, ALL)


@jit_rarely_run
def push_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, goal: int, start: int, is_ghoul: bool
) -> int:
    """Return the worth of moving an enemy from `start` to the best space that an effect allows."""
    best, spaces = HOPELESS, enemy_destinations(state, rules, effect, goal, start, is_ghoul)
    while spaces:
        best = max(best, enemy_move_worth(state, rules, weights, plan, start, lowest_bit(spaces), is_ghoul))
        spaces &= spaces - 1
    return best


@jit
def _marker_worth(state: State, rules: Rules, weights: Weights, plan: Plan, op: int, space: int, amount: int) -> int:
    """Return the worth of moving the marker of the quest on `space`."""
    region = rules.region[space]
    left = rules.quests[state.quest[region]].length - state.progress[region]
    if op == Op.RETREAT_QUEST:
        return -advance_worth(state, weights) * min(amount, state.progress[region])
    if amount >= left and space == rules.citadel:
        return WINNING_THE_GAME
    worth = advance_worth(state, weights) * min(amount, left) + weights.completion * (amount >= left)
    return worth + weights.quest_action * plan.use.takes_action


@jit_rarely_run
def _rare_choice_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim, hero: int, target: int
) -> int:
    """Do as `choice_worth` does, for the effects that no boxed component has."""
    op, amount = effect.op, aimed.amount
    if op == Op.REST:
        return rest_worth(state, rules, weights, hero, effect.bonus) + weights.rest_action * plan.use.takes_action
    if op == Op.QUEST:
        return quest_worth(state, rules, weights, plan, hero, target, effect.unharmed, effect.bonus)
    if op == Op.GIVE_CARDS or op == Op.TAKE_CARDS:
        giver, taker = (aimed.owner, hero + 0) if op == Op.GIVE_CARDS else (hero + 0, aimed.owner)
        has_room = state.hand_size[rules.hand_of[taker]] < rules.hand_limit
        gain = card_worth(state, rules, weights, plan, taker, target, 0) * has_room
        return gain - card_worth(state, rules, weights, plan, giver, target, 1)
    if op == Op.RECOVER_REWARD:
        return weights.keep_reward + weights.extra_action
    if op == Op.MOVE_ENEMIES:
        return push_worth(state, rules, weights, plan, effect, aimed.goal, target, True)
    if op == Op.REMOVE_STRONGHOLD:
        return rules.distance[1, target, rules.citadel] - 2 * weights.extra_action
    if op == Op.ADVANCE_QUEST or op == Op.RETREAT_QUEST:
        return _marker_worth(state, rules, weights, plan, op, target, amount)
    if op == Op.REDIRECT:
        saved = prevention_worth(state, rules, weights, plan, ALL)
        return saved - damage_cost(state, rules, weights, hero, impending(state).amount + state.wounds[hero], 0)
    if op == Op.DRAW:
        return draw_worth(state, rules, hero, amount)
    if op == Op.GRANT:
        return lasting_worth(state, rules, effect, hero, amount, upcoming_rolls(state, rules, hero), state.actions_left)
    figures = 1 if effect.pooled else amount
    if op == Op.SPAWN:
        return -ghouls_cost(state, rules, weights, plan, 1 << target, figures)
    if op == Op.SPAWN_ABOMINATION:
        return distance_to_heroes(state, rules, target) - abominations_cost(state, rules, weights, plan, figures)
    return 0


@jit
def move_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, hero: int, space: int
) -> int:
    """Return the worth of a `move` or a `place` that takes `hero` to `space`."""
    worth = arrival_worth(state, rules, weights, plan, hero, space)
    # Staying put is worth weighing only where it is an option.
    if effect.times > 1 or effect.optional or effect.op == Op.PLACE or effect.to != NONE:
        worth -= arrival_worth(state, rules, weights, plan, hero, state.position[hero])
    return worth


@jit_out_of_line
def choice_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim, hero: int, target: int
) -> int:
    """Return the worth of one choice of an effect. `target` is a space, a card or a reward."""
    op, origin, amount, choices_left = effect.op, aimed.origin, aimed.amount, aimed.choices_left
    if op == Op.MOVE or op == Op.PLACE:
        return move_worth(state, rules, weights, plan, effect, hero, target)
    if op == Op.HEAL or op == Op.HURT:
        return _health_worth(state, rules, weights, op, hero, amount)
    if op == Op.FIGHT:
        return fight_worth(state, rules, weights, plan, hero, target, effect.unharmed, effect.bonus)
    if op == Op.TAKE_DISCARDS:
        return card_worth(state, rules, weights, plan, hero, target, 0)
    if op == Op.STRONGHOLD:
        map_sites(state, rules, weights, plan)
        return plan.site_worth[target]
    if op == Op.CLEANSE:
        return removal_worth(state, rules, weights, plan, target, ALL) + weights.nearly_full_space
    if op != Op.REMOVE_GHOULS and op != Op.DAMAGE_ENEMIES and op != Op.PULL_GHOULS:
        return _rare_choice_worth(state, rules, weights, plan, effect, aimed, hero, target)
    worth = removal_worth(state, rules, weights, plan, target, 1 if effect.pooled else amount)
    if op == Op.PULL_GHOULS:
        will_fight = state.acting and state.actions_left > 0
        return worth + removal_worth(state, rules, weights, plan, origin, -1) + weights.pull_before_fight * will_fight
    if effect.where == Place.GROUP and choices_left > 1:
        onward = area(state, rules, Place.CONNECTED, target) | area(state, rules, Place.CONNECTED, origin)
        taken = state.marked | 1 << target | 1 << origin
        worth += _best_removals(
            state, rules, weights, plan, onward & ~taken, choices_left - 1, 1 if effect.pooled else amount
        )
    elif effect.where == Place.ANY_REGION and not state.marked:
        region = area(state, rules, Place.REGION, target) & ~(1 << target)
        worth += _best_removals(state, rules, weights, plan, region, choices_left - 1, 1)
    return worth


@jit_out_of_line
def best_choice(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim, hero: int
) -> tuple[int, int]:
    """Return the worth of an effect's best first choice for `hero`, and its target, which is NONE if it has none."""
    has_begun = effect.op == Op.REMOVE_GHOULS and effect.where == Place.GROUP and not effect.optional
    options = targets(state, rules, effect, aimed, hero) if aimed.choices_left > 0 else 0
    best, best_target = HOPELESS, aimed.origin if has_begun else NONE
    while options:
        worth = choice_worth(state, rules, weights, plan, effect, aimed, hero, lowest_bit(options))
        if worth > best:
            best, best_target = worth, lowest_bit(options)
        options &= options - 1
    if has_begun:
        return max(0, best) + removal_worth(state, rules, weights, plan, aimed.origin, aimed.amount), best_target
    # What must be chosen counts even at a loss. A first move or fight is only weighed by what it can gain.
    is_forced = best_target != NONE and not effect.optional and (effect.op > Op.QUEST or effect.to != NONE)
    return best if is_forced and not has(_NEVER_A_LOSS, effect.op) else max(0, best), best_target


@jit
def _worth_for_hero(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim, hero: int
) -> int:
    """Return the worth of an effect if it acts on `hero`."""
    op, amount = effect.op, aimed.amount
    if op == Op.HEAL or op == Op.HURT:
        return _health_worth(state, rules, weights, op, hero, amount)
    if op == Op.DRAW:
        return draw_worth(state, rules, hero, amount)
    if op == Op.DISCARD:
        return -discard_cost(state, rules, weights, plan, hero, amount, effect.multiplier.icons)
    if op == Op.MOVE or op == Op.PLACE:
        # A card's move is kept for the action step, where the hero can act on arriving.
        if plan.use.is_card and not state.acting:
            return 0
        if effect.to != NONE:
            return _passage_worth(state, rules, weights, plan, effect, aimed, hero)
        steps = amount * effect.times if op == Op.MOVE else ALL
        return journey_worth(state, rules, weights, plan, hero, steps, plan.use.takes_action)
    # The weight `new_card` is tuned for a free pick from the pile. A card that must come from the top is judged below.
    if op == Op.TAKE_DISCARDS and not effect.from_top and effect.multiplier.icons == ANY_ICON:
        room = max(0, rules.hand_limit - state.hand_size[rules.hand_of[hero]])
        return weights.new_card * min(amount, state.discard_count, room)
    worth = best_choice(state, rules, weights, plan, effect, aimed, hero)[0]
    # Each of several spawns costs about as much as the first.
    return worth * min(aimed.choices_left, 3) if effect.is_mandatory else worth


@jit_rarely_run
def _passage_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim, hero: int
) -> int:
    """Return what a move to one of a few set spaces gains. One that takes an action is measured as a Move action is."""
    worth, target = best_choice(state, rules, weights, plan, effect, aimed, hero)
    if hero == state.current and plan.use.takes_action and target != NONE and worth > 0:
        return step_worth(state, rules, weights, plan, target, state.actions_left - 1)
    return worth


@jit
def _respite_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int) -> int:
    """Return what it is worth to skip the spawning step or the abomination step."""
    effect, can_wait = rules.effects[row], plan.use.is_any_time
    if effect.op == Op.SKIP_SPAWNING:
        if can_wait:
            return overruns_ahead_cost(state, rules, weights)
        return scourge_cards_cost(state, rules, weights, plan, scourge_cards_to_come(state, rules))
    # A card that stops the spawning too is kept for the overruns that it averts.
    is_kept = row > rules.abilities[effect.ability].first_effect and rules.effects[row - 1].op == Op.SKIP_SPAWNING
    if can_wait and (is_kept or state.stack[0].step != Step.ABOMINATION_STEP):
        return 0
    return abomination_step_cost(state, rules, weights) * changes_anything(state, rules, effect, 0, 0, 1)


@jit
def _worth_for_heroes(state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim) -> int:
    """Return the worth of an effect for the best of its heroes if one is chosen, and otherwise for all."""
    heroes, is_chosen = aimed.heroes, effect.who == Who.ONE or effect.who == Who.ANOTHER
    # A hero must be picked, even if none gains by it.
    worth = HOPELESS if is_chosen and heroes != 0 and effect.op in (Op.HURT, Op.DISCARD, Op.DRAW) else 0
    while heroes:
        one = _worth_for_hero(state, rules, weights, plan, effect, aimed, lowest_bit(heroes))
        worth = max(worth, one) if is_chosen else worth + one
        heroes &= heroes - 1
    spaces = abomination_targets(state, rules, effect, aimed)
    if effect.op == Op.DAMAGE_ENEMIES:
        is_roaming = effect.where == Place.ANY_REGION and 0 < effect.abomination_cost <= aimed.amount
        return max(worth, plan.abomination_worth) if (state.abomination_spaces if is_roaming else spaces) else worth
    while spaces:
        worth = max(worth, push_worth(state, rules, weights, plan, effect, aimed.goal, lowest_bit(spaces), False))
        spaces &= spaces - 1
    return worth


@jit_out_of_line
def effect_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, aimed: Aim) -> int:
    """Return the worth of the effect at `row` by itself. Its amount must not be 0."""
    effect, origin, amount = rules.effects[row], aimed.origin, aimed.amount
    op = effect.op
    if is_plain_strike(effect):
        return strike_worth_from(state, rules, weights, plan, effect, origin, amount)
    if op == Op.STRONGHOLD:
        return weights.keep_reward + 1 if targets(state, rules, effect, aimed, plan.use.user) else 0
    if op == Op.GRANT:
        # In the action step, `preparation_for` picks the moment for what improves the next action.
        rolls_now = 0 if top(state).step == Step.ACTIONS else NONE
        return grant_worth(state, rules, effect, aimed, rolls_now, state.actions_left)
    if op == Op.CHOOSE_HERO or op == Op.CHOOSE_SPACE:
        return 0
    if effect.asks or Op.HEAL <= op <= Op.DRAW or op == Op.DISCARD:
        return _worth_for_heroes(state, rules, weights, plan, effect, aimed)
    if op == Op.EXTRA_ACTIONS:
        # Where the player picks the moment, it is best to see first how the usual actions turn out.
        is_time = (
            plan.use.takes_action or top(state).step == Step.TRIGGERED or (state.acting and not state.actions_left)
        )
        return weights.extra_action * (amount - plan.use.takes_action) * is_time
    if op == Op.SKIP_SPAWNING or op == Op.SKIP_ABOMINATIONS:
        return _respite_worth(state, rules, weights, plan, row)
    if op == Op.PREVENT or op == Op.REDUCE_DAMAGE:
        return prevention_worth(state, rules, weights, plan, ALL if op == Op.PREVENT else amount)
    if op == Op.LOOK:
        # A step toward a goal scores less than an action is worth, so a look must not outbid it by that alone.
        return look_worth(state, rules, effect, plan.use.user, amount) - weights.step * plan.use.takes_action
    if op == Op.REVEAL_SCOURGE:
        return -scourge_cards_cost(state, rules, weights, plan, amount)
    if op == Op.SHUFFLE_SCOURGE:
        return shuffle_worth(state, rules)
    if op == Op.REFRESH:
        return refresh_worth(state, rules)
    spaces = reach(state, rules, effect, origin)
    if op == Op.SPAWN:
        return -ghouls_cost(state, rules, weights, plan, spaces, amount)
    if op == Op.SPAWN_ABOMINATION:
        return -abominations_cost(state, rules, weights, plan, amount * count_bits(spaces))
    if op == Op.REPLACE_QUEST:
        return -weights.advance * rules.quests[effect.quest].length
    return -despair_cost(state, rules, weights, amount) if op == Op.DESPAIR else 0

"""What abilities and rewards are worth, judged by their effects alone, so that homebrew ones are used too."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import count_bits, has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import ALL, Around, Op, Place, Step, Who
from lichsim.games.lich_king.engine.board import area
from lichsim.games.lich_king.engine.effects import impending
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.targets import origin_of, subjects, targets
from lichsim_policies.lich_king.heuristic.goals import arrival_worth, journey_worth, stronghold_worth
from lichsim_policies.lich_king.heuristic.odds import HOPELESS, fight_worth
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import (
    LOSING_THE_GAME,
    card_worth,
    damage_cost,
    defeat_cost,
    healing_worth,
    removal_worth,
)


@jit_out_of_line
def _best_removals(state: State, rules: Rules, weights: Weights, plan: Plan, spaces: int, picks: int, each: int) -> int:
    """The worth of taking `each` ghouls from the best `picks` spaces."""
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
def _damage_worth(state: State, rules: Rules, weights: Weights, plan: Plan, spaces: int, damage: int) -> int:
    worth = _best_removals(state, rules, weights, plan, spaces, damage, 1)
    if spaces & state.abomination_spaces and damage >= rules.abomination_health:
        rest = _best_removals(state, rules, weights, plan, spaces, damage - rules.abomination_health, 1)
        worth = max(worth, plan.abomination_worth + rest)
    return worth


@jit_out_of_line
def _strike_worth(state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, origin: int) -> int:
    spaces = area(state, rules, effect.where, origin)
    if effect.op == Op.DAMAGE_ENEMIES:
        return _damage_worth(state, rules, weights, plan, spaces, effect.amount)
    return _best_removals(state, rules, weights, plan, spaces, effect.spaces, effect.amount)


@jit
def _is_plain_strike(effect: EffectRow) -> bool:
    is_strike = effect.op == Op.DAMAGE_ENEMIES or effect.op == Op.REMOVE_GHOULS
    return is_strike and effect.where != Place.ANY_REGION and effect.where != Place.GROUP


@jit
def _is_charge(rules: Rules, row: int) -> bool:
    """The user moves, and then strikes from the new space."""
    effect = rules.effects[row]
    if effect.is_last or effect.op > Op.PLACE or effect.who != Who.SELF:
        return False
    strike = rules.effects[row + 1]
    return _is_plain_strike(strike) and strike.anchor == NONE and strike.around != Around.THERE


@jit
def landing_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, space: int) -> int:
    """What the effect after a move to `space` gains there."""
    return _strike_worth(state, rules, weights, plan, rules.effects[row + 1], space) if _is_charge(rules, row) else 0


@jit_out_of_line
def _charge_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, hero: int) -> int:
    here, best = state.position[hero], 0
    stay, spaces = (
        arrival_worth(state, rules, weights, plan, hero, here),
        targets(state, rules, rules.effects[row], hero, here, 1),
    )
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        best = max(
            best,
            arrival_worth(state, rules, weights, plan, hero, space)
            - stay
            + landing_worth(state, rules, weights, plan, row, space),
        )
    return best


@jit_out_of_line
def choice_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan,
    effect: EffectRow, hero: int, target: int, origin: int, choices_left: int,
) -> int:  # fmt: skip
    """What one choice of an effect is worth. `target` is a space, or a card from the discard pile."""
    op = effect.op
    if op == Op.MOVE or op == Op.PLACE:
        # Staying put is worth weighing only where it is an option.
        stay = (
            arrival_worth(state, rules, weights, plan, hero, state.position[hero])
            if effect.times > 1 or effect.optional or op == Op.PLACE
            else 0
        )
        return arrival_worth(state, rules, weights, plan, hero, target) - stay
    if op == Op.FIGHT:
        return fight_worth(state, rules, weights, plan, hero, target, effect.unharmed)
    if op == Op.TAKE_DISCARDS:
        return card_worth(state, rules, weights, plan, hero, target, 0)
    if op == Op.STRONGHOLD:
        return stronghold_worth(state, rules, weights, target)
    if op == Op.CLEANSE:
        return removal_worth(state, rules, weights, plan, target, ALL) + weights.nearly_full_space
    worth = removal_worth(state, rules, weights, plan, target, 1 if effect.pooled else effect.amount)
    if op == Op.PULL_GHOULS:
        will_fight = state.acting and state.actions_left > 0
        return worth + removal_worth(state, rules, weights, plan, origin, -1) + weights.pull_before_fight * will_fight
    if effect.where == Place.GROUP and choices_left > 1:
        onward = area(state, rules, Place.CONNECTED, target) | area(state, rules, Place.CONNECTED, origin)
        taken = state.marked | 1 << target | 1 << origin
        worth += _best_removals(state, rules, weights, plan, onward & ~taken, choices_left - 1, effect.amount)
    elif effect.where == Place.ANY_REGION and not state.marked:
        region = area(state, rules, Place.REGION, target) & ~(1 << target)
        worth += _best_removals(state, rules, weights, plan, region, choices_left - 1, 1)
    return worth


@jit
def _best_choice(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, hero: int, origin: int
) -> int:
    is_group = effect.where == Place.GROUP
    choices = effect.amount + 0 if effect.pooled else effect.times - is_group
    options = targets(state, rules, effect, hero, origin, choices) if choices > 0 else 0
    best = 0
    while options:
        best = max(
            best,
            choice_worth(state, rules, weights, plan, effect, hero, lowest_bit(options), origin, choices),
        )
        options &= options - 1
    return best + (removal_worth(state, rules, weights, plan, origin, effect.amount) if is_group else 0)


@jit
def _worth_for_hero(
    state: State,
    rules: Rules,
    weights: Weights,
    plan: Plan,
    effect: EffectRow,
    hero: int,
    origin: int,
    takes_action: bool,
) -> int:
    op = effect.op
    if op == Op.HEAL:
        return healing_worth(state, rules, weights, hero, effect.amount)
    if op == Op.HURT:
        return -damage_cost(state, rules, weights, hero, effect.amount, 0)
    if op == Op.MOVE or op == Op.PLACE:
        if not state.acting:
            return 0
        steps = effect.amount * effect.times if op == Op.MOVE else ALL
        return journey_worth(state, rules, weights, plan, hero, steps, takes_action)
    # `new_card` is tuned for a free pick. The top card is judged as itself.
    if op == Op.TAKE_DISCARDS and not effect.from_top:
        room = max(0, rules.hand_limit - state.hand_size[rules.hand_of[hero]])
        return weights.new_card * min(effect.amount, state.discard_count, room)
    return _best_choice(state, rules, weights, plan, effect, hero, origin)


@jit
def _prevention_worth(state: State, rules: Rules, weights: Weights, plan: Plan) -> int:
    threat = impending(state)
    if threat.step == Step.DEFEAT:
        return defeat_cost(state, rules, weights)
    if has(state.full_spaces, threat.space) or state.ghoul_supply == 0:
        return despair_cost(state, rules, weights, 1 + (state.abomination_supply == 0))
    return -removal_worth(state, rules, weights, plan, threat.space, -1)


@jit
def despair_cost(state: State, rules: Rules, weights: Weights, despair: int) -> int:
    return LOSING_THE_GAME if state.despair + despair >= rules.despair_limit else weights.overrun * despair


@jit
def _quiet_worth(state: State, rules: Rules, weights: Weights) -> int:
    """The overruns that the rest of this turn's Scourge cards would bring, known only once the hero draw is over."""
    deck = state.scourge_deck
    if state.stack[0].step != Step.SPAWN_STEP or state.depth > 3 or deck.layer_count == 0:
        return 0
    layer = deck.layers[deck.layer_count - 1]
    cards = rules.scourge_rates[state.rises] - state.stack[0].amount + 1
    cost = despair_cost(state, rules, weights, 1 + (state.abomination_supply == 0))
    return cost * count_bits(layer & state.full_spaces) * min(cards, count_bits(layer)) // count_bits(layer)


@jit_out_of_line
def _effect_worth(
    state: State,
    rules: Rules,
    weights: Weights,
    plan: Plan,
    effect: EffectRow,
    user: int,
    that_hero: int,
    takes_action: bool,
) -> int:
    op = effect.op
    origin = origin_of(state, effect, user, that_hero, state.position[that_hero])
    if _is_plain_strike(effect):
        return _strike_worth(state, rules, weights, plan, effect, origin)
    if op == Op.STRONGHOLD:
        return weights.keep_reward + 1
    if op <= Op.HURT and op != Op.CHOOSE_HERO:
        heroes, worth = subjects(state, rules, effect, user, that_hero, origin), 0
        while heroes:
            one = _worth_for_hero(state, rules, weights, plan, effect, lowest_bit(heroes), origin, takes_action)
            worth = max(worth, one) if effect.asks else worth + one
            heroes &= heroes - 1
        can_slay = (
            op == Op.DAMAGE_ENEMIES and state.abomination_spaces != 0 and effect.amount >= rules.abomination_health
        )
        return max(worth, plan.abomination_worth) if can_slay else worth
    if op == Op.EXTRA_ACTIONS:
        return weights.extra_action * effect.amount * (state.acting and state.actions_left == 0)
    if op == Op.SKIP_SPAWNING:
        return _quiet_worth(state, rules, weights)
    if op == Op.PREVENT:
        return _prevention_worth(state, rules, weights, plan)
    if op == Op.SPAWN:
        return -weights.nearly_full_space * effect.amount * count_bits(area(state, rules, effect.where, origin))
    return -despair_cost(state, rules, weights, effect.amount) if op == Op.DESPAIR else 0


@jit_out_of_line
def effects_worth(
    state: State,
    rules: Rules,
    weights: Weights,
    plan: Plan,
    row: int,
    user: int,
    that_hero: int,
    takes_action: bool,
) -> int:
    """The effects from `row` to the end of their ability, each judged on the present state."""
    total = 0
    while True:
        worth = _effect_worth(state, rules, weights, plan, rules.effects[row], user, that_hero, takes_action)
        if _is_charge(rules, row):
            worth = max(worth, _charge_worth(state, rules, weights, plan, row, user))
            row += 1
        total += worth
        if rules.effects[row].is_last:
            return total
        row += 1


@jit_out_of_line
def ability_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, user: int, that_hero: int) -> int:
    ability = rules.abilities[row]
    chooses_hero = rules.effects[ability.first_effect].op == Op.CHOOSE_HERO
    worth = HOPELESS
    for hero in range(rules.hero_count):
        if chooses_hero or hero == that_hero:
            worth = max(
                worth,
                effects_worth(state, rules, weights, plan, ability.first_effect, user, hero, ability.takes_action),
            )
    if ability.health_cost:
        worth -= damage_cost(state, rules, weights, user, ability.health_cost, 0)
    if ability.leaves_game:
        is_late = state.citadel_open or state.despair + 2 >= rules.despair_limit
        worth -= weights.keep_reward_late if is_late else weights.keep_reward
    return worth

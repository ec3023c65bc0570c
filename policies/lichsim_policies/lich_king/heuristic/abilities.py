"""Finds the worth of abilities and rewards from their effects alone, so that homebrew ones are used too."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import area
from lichsim.games.lich_king.engine.codes import ALL, Around, Op, Place, Step, Trigger, Who
from lichsim.games.lich_king.engine.effects import amount_of, changes_anything
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.targets import origin_of, subjects, targets
from lichsim_policies.lich_king.heuristic.goals import arrival_worth, journey_worth, stronghold_worth
from lichsim_policies.lich_king.heuristic.odds import HOPELESS, fight_worth
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.scourge import (
    abomination_step_cost,
    abominations_cost,
    despair_cost,
    ghouls_cost,
    overruns_ahead_cost,
    prevention_worth,
    spawning_step_cost,
)
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import (
    card_worth,
    damage_cost,
    defeat_cost,
    healing_worth,
    removal_worth,
)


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
def _damage_worth(state: State, rules: Rules, weights: Weights, plan: Plan, spaces: int, damage: int) -> int:
    """Return the worth of splitting `damage` among the enemies on `spaces`, with at most one abomination."""
    worth = _best_removals(state, rules, weights, plan, spaces, damage, 1)
    if spaces & state.abomination_spaces and damage >= rules.abomination_health:
        rest = _best_removals(state, rules, weights, plan, spaces, damage - rules.abomination_health, 1)
        worth = max(worth, plan.abomination_worth + rest)
    return worth


@jit_out_of_line
def _strike_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, origin: int, amount: int
) -> int:
    """Return the worth of an effect that damages enemies or removes ghouls, measured from `origin`."""
    spaces = area(state, rules, effect.where, origin)
    if effect.op == Op.DAMAGE_ENEMIES:
        return _damage_worth(state, rules, weights, plan, spaces, amount)
    return _best_removals(state, rules, weights, plan, spaces, effect.spaces, amount)


@jit
def _is_plain_strike(effect: EffectRow) -> bool:
    """Return whether an effect removes enemies from spaces that do not depend on its first choice."""
    is_strike = effect.op == Op.DAMAGE_ENEMIES or effect.op == Op.REMOVE_GHOULS
    return is_strike and effect.where != Place.ANY_REGION and effect.where != Place.GROUP


@jit
def _is_charge(rules: Rules, row: int) -> bool:
    """Return whether the effect at `row` moves its user, and the next effect strikes from the new space."""
    effect = rules.effects[row]
    if effect.is_last or effect.op > Op.PLACE or effect.who != Who.SELF:
        return False
    strike = rules.effects[row + 1]
    return _is_plain_strike(strike) and strike.anchor == NONE and strike.around != Around.THAT_HERO


@jit
def _landing_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, space: int) -> int:
    """Return what the strike after the move at `row` gains, if that move ends on `space`."""
    strike = rules.effects[row + 1]
    return _strike_worth(state, rules, weights, plan, strike, space, strike.amount)


@jit_out_of_line
def _charge_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, hero: int) -> int:
    """Return the worth of the best move and strike together, for the move at `row`."""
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
            + _landing_worth(state, rules, weights, plan, row, space),
        )
    return best


@jit
def _health_worth(state: State, rules: Rules, weights: Weights, op: int, hero: int, amount: int) -> int:
    """Return what a `heal` or a `hurt` is worth on one hero. Healing a hero who is falling averts the defeat."""
    is_falling = state.health[hero] == 0
    if op == Op.HEAL:
        return healing_worth(state, rules, weights, hero, amount) + defeat_cost(state, rules, weights) * is_falling
    return 0 if is_falling else -damage_cost(state, rules, weights, hero, amount, 0)


@jit_out_of_line
def choice_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan,
    effect: EffectRow, hero: int, target: int, origin: int, amount: int, choices_left: int,
) -> int:  # fmt: skip
    """Return the worth of one choice of an effect. `target` is a space, or a card from the discard pile."""
    op = effect.op
    if op == Op.MOVE or op == Op.PLACE:
        # Staying put is worth weighing only where it is an option.
        stay = (
            arrival_worth(state, rules, weights, plan, hero, state.position[hero])
            if effect.times > 1 or effect.optional or op == Op.PLACE
            else 0
        )
        return arrival_worth(state, rules, weights, plan, hero, target) - stay
    if op == Op.HEAL or op == Op.HURT:
        return _health_worth(state, rules, weights, op, hero, amount)
    if op == Op.FIGHT:
        return fight_worth(state, rules, weights, plan, hero, target, effect.unharmed)
    if op == Op.TAKE_DISCARDS:
        return card_worth(state, rules, weights, plan, hero, target, 0)
    if op == Op.STRONGHOLD:
        return stronghold_worth(state, rules, weights, target)
    if op == Op.CLEANSE:
        return removal_worth(state, rules, weights, plan, target, ALL) + weights.nearly_full_space
    worth = removal_worth(state, rules, weights, plan, target, 1 if effect.pooled else amount)
    if op == Op.PULL_GHOULS:
        will_fight = state.acting and state.actions_left > 0
        return worth + removal_worth(state, rules, weights, plan, origin, -1) + weights.pull_before_fight * will_fight
    if effect.where == Place.GROUP and choices_left > 1:
        onward = area(state, rules, Place.CONNECTED, target) | area(state, rules, Place.CONNECTED, origin)
        taken = state.marked | 1 << target | 1 << origin
        worth += _best_removals(state, rules, weights, plan, onward & ~taken, choices_left - 1, amount)
    elif effect.where == Place.ANY_REGION and not state.marked:
        region = area(state, rules, Place.REGION, target) & ~(1 << target)
        worth += _best_removals(state, rules, weights, plan, region, choices_left - 1, 1)
    return worth


@jit_out_of_line
def _best_choice(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, hero: int, origin: int, amount: int
) -> tuple[int, int]:
    """Return the worth of an effect's best first choice for `hero`, and its target, which is NONE if it has none."""
    has_begun = effect.where == Place.GROUP and not effect.optional
    choices = amount if effect.pooled else effect.times - int(has_begun)
    options = targets(state, rules, effect, hero, origin, choices) if choices > 0 else 0
    best, best_target = HOPELESS, origin if has_begun else NONE
    while options:
        worth = choice_worth(state, rules, weights, plan, effect, hero, lowest_bit(options), origin, amount, choices)
        if worth > best:
            best, best_target = worth, lowest_bit(options)
        options &= options - 1
    return max(0, best) + (removal_worth(state, rules, weights, plan, origin, amount) if has_begun else 0), best_target


@jit
def _worth_for_hero(
    state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, hero: int, origin: int, amount: int
) -> int:
    """Return the worth of an effect if it acts on `hero`."""
    op = effect.op
    if op == Op.HEAL or op == Op.HURT:
        return _health_worth(state, rules, weights, op, hero, amount)
    if op == Op.MOVE or op == Op.PLACE:
        # A card's move is kept for the action step, where the hero can act on arriving.
        if plan.use.is_card and not state.acting:
            return 0
        steps = amount * effect.times if op == Op.MOVE else ALL
        return journey_worth(state, rules, weights, plan, hero, steps, plan.use.takes_action)
    # The weight `new_card` is tuned for a free pick from the pile. A card that must come from the top is judged below.
    if op == Op.TAKE_DISCARDS and not effect.from_top:
        room = max(0, rules.hand_limit - state.hand_size[rules.hand_of[hero]])
        return weights.new_card * min(amount, state.discard_count, room)
    return _best_choice(state, rules, weights, plan, effect, hero, origin, amount)[0]


@jit
def _respite_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int) -> int:
    """Return what it is worth to skip the spawning step or the abomination step."""
    effect, can_wait = rules.effects[row], plan.use.is_any_time
    if effect.op == Op.SKIP_SPAWNING:
        return (
            overruns_ahead_cost(state, rules, weights) if can_wait else spawning_step_cost(state, rules, weights, plan)
        )
    # A card that stops the spawning too is kept for the overruns that it averts.
    is_kept = row > rules.abilities[effect.ability].first_effect and rules.effects[row - 1].op == Op.SKIP_SPAWNING
    if can_wait and (is_kept or state.stack[0].step != Step.ABOMINATION_STEP):
        return 0
    return abomination_step_cost(state, rules, weights) * changes_anything(state, rules, effect, 0, 0)


@jit_out_of_line
def _effect_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, row: int, heroes: int, origin: int, amount: int
) -> int:
    """Return the worth of the effect at `row` by itself, given the mask of heroes that it can reach."""
    effect = rules.effects[row]
    op = effect.op
    if _is_plain_strike(effect):
        return _strike_worth(state, rules, weights, plan, effect, origin, amount)
    if op == Op.STRONGHOLD:
        return weights.keep_reward + 1 if targets(state, rules, effect, plan.use.user, origin, 1) else 0
    if op <= Op.HURT and op != Op.CHOOSE_HERO:
        # A hero must be picked to take the damage, even though none gains by it.
        worth = HOPELESS if op == Op.HURT and effect.asks and heroes != 0 else 0
        while heroes:
            one = _worth_for_hero(state, rules, weights, plan, effect, lowest_bit(heroes), origin, amount)
            worth = max(worth, one) if effect.asks else worth + one
            heroes &= heroes - 1
        can_slay = op == Op.DAMAGE_ENEMIES and state.abomination_spaces != 0 and amount >= rules.abomination_health
        return max(worth, plan.abomination_worth) if can_slay else worth
    if op == Op.EXTRA_ACTIONS:
        # Where the player picks the moment, it is best to see first how the usual actions turn out.
        is_time = (
            plan.use.takes_action or top(state).step == Step.TRIGGERED or (state.acting and not state.actions_left)
        )
        return weights.extra_action * (amount - int(plan.use.takes_action)) * is_time
    if op == Op.SKIP_SPAWNING or op == Op.SKIP_ABOMINATIONS:
        return _respite_worth(state, rules, weights, plan, row)
    if op == Op.PREVENT:
        return prevention_worth(state, rules, weights, plan)
    spaces = area(state, rules, effect.where, origin)
    if op == Op.SPAWN:
        return -ghouls_cost(state, rules, weights, plan, spaces, amount)
    if op == Op.SPAWN_ABOMINATION:
        return -abominations_cost(state, rules, weights, plan, amount * count_bits(spaces))
    if op == Op.REPLACE_QUEST:
        return -weights.advance * rules.quests[effect.quest].length
    return -despair_cost(state, rules, weights, amount) if op == Op.DESPAIR else 0


@jit
def _leads_there(rules: Rules, row: int) -> bool:
    """Return whether a later effect is measured from the space that the one at `row` chooses."""
    is_chosen = rules.effects[row].names_space
    while is_chosen and not rules.effects[row].is_last:
        row += 1
        if rules.effects[row].around == Around.THERE:
            return True
        is_chosen = not rules.effects[row].names_space
    return False


@jit_out_of_line
def _effects_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, row: int, that_hero: int, there: int, chosen: int
) -> int:
    """Return the worth of the effects from `row` to the end of their ability, each judged on the present state.

    `chosen` is the hero whom a `choose_hero` among them would pick. `begin_use` must have been called.
    """
    use, total = plan.use, 0
    successes, blocks = use.successes + 0, use.blocks + 0
    while True:
        effect, worth, heroes, amount = rules.effects[row], 0, 0, 0
        origin = origin_of(state, effect, use.user, that_hero, there)
        if origin != NONE:
            heroes = subjects(state, rules, effect, use.user, that_hero, origin)
            amount = amount_of(state, effect, origin, successes, blocks, use.cards_played)
        if amount:
            worth = _effect_worth(state, rules, weights, plan, row, heroes, origin, amount)
        if effect.op == Op.CHOOSE_HERO:
            if heroes and not has(heroes, chosen):
                return HOPELESS
            that_hero = chosen if heroes else NONE
        elif effect.op == Op.ROLL or effect.op == Op.FIGHT:
            dice = amount if effect.op == Op.ROLL else rules.dice + 0
            successes, blocks = max(1, weights.usual_successes * dice // rules.dice), 1
        if _is_charge(rules, row):
            worth = max(worth, _charge_worth(state, rules, weights, plan, row, use.user))
            row += 1
        elif _leads_there(rules, row):
            there = NONE
            if heroes and amount:
                there = _best_choice(state, rules, weights, plan, effect, lowest_bit(heroes), origin, amount)[1]
        total += worth
        if rules.effects[row].is_last:
            return total
        row += 1


@jit
def begin_use(state: State, rules: Rules, plan: Plan, row: int, user: int) -> None:
    """Fill in `plan.use` for the ability at `row`, which is on offer or under way."""
    use, ability, frame = plan.use, rules.abilities[row], top(state)
    use.user, use.successes, use.blocks, use.cards_played = user, frame.successes, frame.blocks, frame.cards_played
    use.takes_action = ability.takes_action and frame.step == Step.ACTIONS
    use.is_card = ability.leaves_game
    use.is_any_time = ability.leaves_game and has(rules.rewards_for[Trigger.ANY_TIME], ability.bearer)


@jit
def sequel_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int) -> int:
    """Return what the later effects of the ability under way gain, if the present one chooses `hero` and `space`."""
    frame = top(state)
    if _is_charge(rules, frame.row):
        return _landing_worth(state, rules, weights, plan, frame.row, space)
    if not _leads_there(rules, frame.row):
        return 0
    that_hero = hero if rules.effects[frame.row].names_hero else frame.hero + 0
    return _best_hero_worth(state, rules, weights, plan, frame.row + 1, that_hero, space)


@jit_out_of_line
def _best_hero_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, row: int, that_hero: int, there: int
) -> int:
    """Return the worth of the effects from `row` on, with the best hero for any `choose_hero` among them."""
    last = row
    while rules.effects[last].op != Op.CHOOSE_HERO and not rules.effects[last].is_last:
        last += 1
    worth = HOPELESS
    for hero in range(rules.hero_count if rules.effects[last].op == Op.CHOOSE_HERO else 1):
        worth = max(worth, _effects_worth(state, rules, weights, plan, row, that_hero, there, hero))
    return worth


@jit
def chosen_hero_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int) -> int:
    """Return what the rest of the ability under way is worth, if its `choose_hero` picks `hero`."""
    frame = top(state)
    if rules.effects[frame.row].is_last:
        return 0
    return _best_hero_worth(state, rules, weights, plan, frame.row + 1, hero, frame.space)


@jit
def gives_action_back(rules: Rules, row: int) -> bool:
    """Return whether the ability at `row` grants extra actions."""
    effect = rules.abilities[row].first_effect + 0
    while rules.effects[effect].op != Op.EXTRA_ACTIONS and not rules.effects[effect].is_last:
        effect += 1
    return rules.effects[effect].op == Op.EXTRA_ACTIONS


@jit_out_of_line
def ability_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, user: int) -> int:
    """Return what using an ability that is on offer is worth, less its cost in health or as a card."""
    ability, frame = rules.abilities[row], top(state)
    begin_use(state, rules, plan, row, user)
    is_event = frame.step == Step.TRIGGERED
    that_hero, there = (frame.hero + 0, frame.space + 0) if is_event else (user, state.position[user] + 0)
    worth = _best_hero_worth(state, rules, weights, plan, ability.first_effect, that_hero, there)
    if ability.health_cost:
        worth -= damage_cost(state, rules, weights, user, ability.health_cost, 0)
    if ability.leaves_game:
        is_late = state.citadel_open or state.despair + 2 >= rules.despair_limit
        worth -= weights.keep_reward_late if is_late else weights.keep_reward
    return worth

"""Finds the worth of abilities and rewards from their effects alone, so that homebrew ones are used too."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.primitives import copy_record, count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import enemies_on
from lichsim.games.lich_king.engine.codes import Around, Op, Place, Step, Trigger, Who
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.targets import Aim, aim, targets
from lichsim_policies.lich_king.heuristic.effects import best_choice, effect_worth, is_plain_strike, strike_worth_from
from lichsim_policies.lich_king.heuristic.goals import arrival_worth
from lichsim_policies.lich_king.heuristic.odds import HOPELESS, fight_worth
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import damage_cost, discard_cost, removal_worth


@jit
def _is_charge(rules: Rules, row: int) -> bool:
    """Return whether the effect at `row` moves its user, and the next effect strikes or fights from the new space."""
    effect = rules.effects[row]
    if effect.is_last or effect.op > Op.PLACE or effect.who != Who.SELF:
        return False
    strike = rules.effects[row + 1]
    if strike.op == Op.FIGHT:
        return strike.is_plain and strike.where == Place.HERE
    return (
        is_plain_strike(strike) and strike.anchor == NONE and strike.around != Around.THAT_HERO and strike.only_if == 0
    )


@jit_rarely_run
def _landing_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, space: int) -> int:
    """Return what the strike or the fight after the move at `row` gains, if that move ends on `space`."""
    strike = rules.effects[row + 1]
    if strike.op != Op.FIGHT:
        return strike_worth_from(state, rules, weights, plan, strike, space, strike.amount)
    if enemies_on(state, space) == 0:
        return 0
    worth = fight_worth(state, rules, weights, plan, plan.use.user, space, strike.unharmed, strike.bonus)
    return max(0, worth) if strike.optional else worth


@jit_rarely_run
def _charge_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, aimed: Aim) -> int:
    """Return the worth of the best move and strike together, for the move at `row`."""
    hero, best = aimed.owner, 0
    here = state.position[hero]
    stay, spaces = (
        arrival_worth(state, rules, weights, plan, hero, here),
        targets(state, rules, rules.effects[row], aimed, hero),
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
def _leads_there(rules: Rules, row: int) -> bool:
    """Return whether a later effect is measured from the space that the one at `row` chooses."""
    is_chosen = rules.effects[row].names_space
    while is_chosen and not rules.effects[row].is_last:
        row += 1
        if rules.effects[row].around == Around.THERE or rules.effects[row].to_around == Around.THERE:
            return True
        is_chosen = not rules.effects[row].names_space
    return False


@jit_rarely_run
def _likely_space(state: State, rules: Rules, weights: Weights, plan: Plan, effect: EffectRow, aimed: Aim) -> int:
    """Return the space that an effect is likely to choose, or NONE. A bare choice is taken to be for a strike."""
    if not (aimed.heroes and aimed.amount):
        return NONE
    if effect.op != Op.CHOOSE_SPACE:
        return best_choice(state, rules, weights, plan, effect, aimed, lowest_bit(aimed.heroes))[1]
    best, best_worth, spaces = NONE, -1, targets(state, rules, effect, aimed, aimed.owner)
    while spaces:
        worth = (
            removal_worth(state, rules, weights, plan, lowest_bit(spaces), 2) + state.abominations[lowest_bit(spaces)]
        )
        best, best_worth = lowest_bit(spaces) if worth > best_worth else best, max(worth, best_worth)
        spaces &= spaces - 1
    return best


@jit
def _expect_counts(rules: Rules, weights: Weights, plan: Plan, op: int, amount: int, worth: int) -> None:
    """Note what an effect is expected to leave for the effects after it to count."""
    counts = plan.use.expected
    if op == Op.ROLL or Op.FIGHT <= op <= Op.QUEST:
        dice = amount if op == Op.ROLL else rules.dice + 0
        counts.successes, counts.blocks = max(1, weights.usual_successes * dice // rules.dice), 1
    if op == Op.REST:
        counts.points = counts.successes
    if worth > 0 and op in (Op.FIGHT, Op.REMOVE_GHOULS, Op.DAMAGE_ENEMIES):
        counts.enemies_removed = 2 if op == Op.FIGHT else min(amount, 2)


@jit_out_of_line
def _effects_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, row: int, that_hero: int, there: int, chosen: int
) -> int:
    """Return the worth of the effects from `row` to the end of their ability, each judged on the present state.

    Of several options, the best counts. `chosen` is the hero whom a `choose_hero` among the effects would pick.
    `begin_use` must have been called.
    """
    use, total, repeats = plan.use, 0, 1
    best_option = before_options = HOPELESS
    copy_record(use.expected, use.counts)
    while True:
        effect = rules.effects[row]
        aimed = aim(state, rules, effect, use.user, that_hero, there, use.expected)
        worth = effect_worth(state, rules, weights, plan, row, aimed) if aimed.amount else 0
        if effect.op == Op.CHOOSE_HERO:
            if aimed.heroes and not has(aimed.heroes, chosen):
                total += HOPELESS
            that_hero = chosen if aimed.heroes else NONE
            # The best hero stands in for the others, who gain about half as much.
            repeats = (
                min(count_bits(aimed.heroes), effect.times if effect.asks else rules.hero_count + 0)
                if effect.for_each
                else 1
            )
        elif effect.op == Op.EITHER:
            if aimed.amount == 0:
                break
            before_options, best_option = total, max(best_option, total) if effect.optional else best_option
        elif effect.op == Op.OR:
            if before_options == HOPELESS:
                break
            best_option, total, repeats = max(best_option, total), before_options, 1
        _expect_counts(rules, weights, plan, effect.op, aimed.amount, worth)
        if _is_charge(rules, row):
            worth = max(worth, _charge_worth(state, rules, weights, plan, row, aimed))
            row += 1
        elif _leads_there(rules, row):
            there = _likely_space(state, rules, weights, plan, effect, aimed)
        total += worth + worth * max(0, repeats - 1) // 2
        if rules.effects[row].is_last:
            break
        row += 1
    return max(best_option, total)


@jit
def begin_use(state: State, rules: Rules, plan: Plan, row: int, user: int) -> None:
    """Fill in `plan.use` for the ability at `row`, which is on offer or under way."""
    use, ability, frame = plan.use, rules.abilities[row], top(state)
    use.user = user
    copy_record(use.counts, frame.counts)
    use.takes_action = ability.actions > 0 and frame.step == Step.ACTIONS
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
    return worth_from(state, rules, weights, plan, frame.row + 1, that_hero, space)


@jit
def worth_from(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, that_hero: int, there: int) -> int:
    """Return the worth of the effects from `row` on, with the best hero for any `choose_hero` among them."""
    has_choice, worth = has(rules.abilities[rules.effects[row].ability].ops, Op.CHOOSE_HERO), HOPELESS
    for hero in range(rules.hero_count if has_choice else 1):
        worth = max(worth, _effects_worth(state, rules, weights, plan, row, that_hero, there, hero))
    return worth


@jit
def chosen_hero_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int) -> int:
    """Return what the rest of the ability under way is worth, if its `choose_hero` picks `hero`."""
    frame = top(state)
    if rules.effects[frame.row].is_last:
        return 0
    return worth_from(state, rules, weights, plan, frame.row + 1, hero, frame.space)


@jit_out_of_line
def ability_worth(state: State, rules: Rules, weights: Weights, plan: Plan, row: int, user: int) -> int:
    """Return the worth of using an ability that is on offer, less all that it costs beyond one action."""
    ability, frame = rules.abilities[row], top(state)
    begin_use(state, rules, plan, row, user)
    is_event = frame.step == Step.TRIGGERED
    that_hero, there = (frame.hero + 0, frame.space + 0) if is_event else (user, state.position[user] + 0)
    row = ability.first_effect
    if rules.effects[row].is_last:
        # Most abilities are one effect, which needs none of the bookkeeping of a longer list.
        aimed = aim(state, rules, rules.effects[row], user, that_hero, there, frame.counts)
        worth = effect_worth(state, rules, weights, plan, row, aimed) if aimed.amount else 0
    else:
        worth = worth_from(state, rules, weights, plan, row, that_hero, there)
    if ability.health_cost:
        worth -= damage_cost(state, rules, weights, user, ability.health_cost, 0)
    if ability.card_cost:
        worth -= discard_cost(state, rules, weights, plan, user, ability.card_cost, ability.cost_icons)
    worth -= weights.extra_action * max(0, ability.actions - 1)
    if ability.limit_bits & rules.once_a_game and not state.citadel_open:
        # What can be used only once or twice is kept for a moment at which it gains a fair amount.
        worth -= weights.keep_reward_late
    if ability.leaves_game:
        is_late = state.citadel_open or state.despair + 2 >= rules.despair_limit
        worth -= weights.keep_reward_late if is_late else weights.keep_reward
    return worth

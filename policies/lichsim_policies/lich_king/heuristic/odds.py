"""Finds the worth of a fight, a quest action or a rest, averaged over the rolls."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.lanes import (
    Lanes,
    greatest,
    in_all_lanes,
    lanes_at,
    least,
    look_up,
    total_of,
)
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import enemies_on, lich_king_damage
from lichsim.games.lich_king.engine.codes import STATS, Activity, Icon, Per, Stat
from lichsim.games.lich_king.engine.contributions import allowances_for, furthest_advance
from lichsim.games.lich_king.engine.health import room_to_heal
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.standing import counts_the_roll, is_modified, standing, user_of
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import CERTAIN, Weights
from lichsim_policies.lich_king.heuristic.worth import (
    card_points,
    damage_cost,
    damage_costs,
    healing_worth,
    relief,
    removal_worth,
)

WINNING_THE_GAME = 5000
HOPELESS = -1_000_000
"""An action that should never be chosen gets this score."""
UNHARMED = -1000
"""A fight that cannot hurt counts this as its extra damage, which is so low that no enemies make up for it."""


@jit_rarely_run
def _for_a_usual_roll(state: State, rules: Rules, activity: int, stat: int, hero: int, space: int) -> int:
    """Return the sum of the standing effects that count the roll, if each die shows a success and one a block."""
    group, total = activity * STATS + stat, 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if counts_the_roll(modifier) and user_of(state, rules, modifier, hero, space) != NONE:
            per = modifier.multiplier.per
            total += modifier.amount * (
                (rules.dice * (per != Per.BLOCK) + (per != Per.SUCCESS)) // modifier.multiplier.every
            )
    return total


@jit
def bonus(state: State, rules: Rules, activity: int, stat: int, hero: int, space: int) -> int:
    """Return what the standing effects on one stat usually add up to."""
    total = standing(state, rules, activity, stat, hero, space)
    return total + _for_a_usual_roll(state, rules, activity, stat, hero, space) if rules.counts_rolls else total


@jit
def extra_successes(state: State, rules: Rules, activity: int, hero: int, space: int) -> int:
    """Return the successes that standing effects usually add to a roll, less those that they cancel."""
    if not is_modified(state, rules, activity, hero):
        return 0
    added = bonus(state, rules, activity, Stat.ADD_SUCCESSES, hero, space)
    added += standing(state, rules, activity, Stat.ADD_DICE, hero, space)
    return added - min(rules.dice, standing(state, rules, activity, Stat.CANCEL_SUCCESSES, hero, space))


@jit
def extra_damage(state: State, rules: Rules, activity: int, hero: int, space: int) -> int:
    """Return the damage that the Lich King and standing effects add to a fight or a quest action."""
    damage = lich_king_damage(state, rules, space) + bonus(state, rules, activity, Stat.ADD_DAMAGE, hero, space)
    damage -= standing(state, rules, Activity.GENERAL, Stat.IGNORE_DAMAGE, hero, space)
    return damage - bonus(state, rules, activity, Stat.ADD_BLOCKS, hero, space)


@jit
def face_enemies(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int) -> None:
    """Fill in `plan.fight`, which `strike_worth` and `best_strike` read."""
    fight = plan.fight
    fight.hero, fight.ghouls, fight.abominations = hero, state.ghouls[space], state.abominations[space]
    is_at_risk = state.health[hero] <= fight.ghouls + fight.abominations + rules.lich_king_damage
    fight.defence = card_points(state, rules, hero, Icon.DEFEND) if is_at_risk else 0
    for removed in range(1, fight.ghouls + 1):
        fight.relief[removed] = relief(weights, plan, plan.exposure[space], fight.ghouls, removed)


@jit
def strike_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, successes: Lanes, abominations: int, damage: Lanes
) -> Lanes:
    """Return the worth of spending `successes` on so many abominations and then on ghouls, with a lane for each roll.

    `damage` is what the hero takes besides one for each enemy that survives.
    """
    fight = plan.fight
    ghouls = least(successes - abominations * rules.abomination_health, fight.ghouls)
    damage = damage - ghouls + (fight.ghouls + fight.abominations - abominations)
    worth: Lanes = look_up(lanes_at(fight.relief, 0), ghouls) + plan.abomination_worth * abominations
    return worth - damage_costs(state, rules, weights, fight.hero, damage, fight.defence)


@jit
def best_strike(
    state: State, rules: Rules, weights: Weights, plan: Plan, successes: Lanes, card_successes: int, damage: Lanes
) -> Lanes:
    """Return the worth of the best strike at ghouls or abominations, with or without Fight cards."""
    best = strike_worth(state, rules, weights, plan, successes, 0, damage)
    if card_successes:
        with_card = strike_worth(state, rules, weights, plan, successes + 1, 0, damage) - weights.fight_card_point
        best = greatest(best, with_card)
    for abominations in range(1, plan.fight.abominations + 1):
        short = greatest(abominations * rules.abomination_health - successes, 0)
        worth = strike_worth(state, rules, weights, plan, successes + short, abominations, damage)
        best = best + greatest(worth - weights.fight_card_point * short - best, 0) * (short <= card_successes)
    return best


@jit_out_of_line
def fight_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int, unharmed: bool, added: int
) -> int:
    """Return the worth of a fight by `hero` on `space`, with `added` successes besides those of standing effects."""
    face_enemies(state, rules, weights, plan, hero, space)
    added += extra_successes(state, rules, Activity.FIGHT, hero, space)
    convertible = standing(state, rules, Activity.FIGHT, Stat.BLOCKS_AS_SUCCESSES, hero, space)
    damage = UNHARMED if unharmed else extra_damage(state, rules, Activity.FIGHT, hero, space)
    if enemies_on(state, space) == plan.fight.ghouls == 1 and state.health[hero] > 1 + damage:
        # A lone ghoul falls to almost any roll.
        return plan.fight.relief[1] - damage_cost(state, rules, weights, hero, damage, 0) + weights.fight_action
    cards = card_points(state, rules, hero, Icon.FIGHT)
    total = 0
    for batch in range(weights.roll_batches):
        rolls = weights.rolls[batch]
        converted = least(lanes_at(rolls.blocks, 0), convertible)
        successes = greatest(lanes_at(rolls.successes, 0) + added, 0) + converted
        blocks = lanes_at(rolls.blocks, 0) - converted
        worth = best_strike(state, rules, weights, plan, successes, cards, damage - blocks)
        total += total_of(lanes_at(rolls.chances, 0) * worth)
    return total // CERTAIN + weights.fight_action


@jit
def advance_worth(state: State, weights: Weights) -> int:
    """Return the worth of advancing a quest by one space."""
    return weights.advance + weights.advance_at_citadel * state.citadel_open


@jit_out_of_line
def quest_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int, unharmed: bool, added: int
) -> int:
    """Return the worth of a quest action by `hero` on `space`. The other arguments are as for `fight_worth`."""
    region = rules.region[space]
    quest = rules.quests[state.quest[region]]
    left = quest.length - state.progress[region]
    added += extra_successes(state, rules, Activity.QUEST, hero, space)
    # Cards take every roll about as much further as they take a sample one.
    sample = weights.usual_successes if left > weights.usual_successes else 0
    by_cards = furthest_advance(state, rules, region, sample, allowances_for(state, rules, hero, space)) - sample
    by_cards += bonus(state, rules, Activity.QUEST, Stat.ADD_PROGRESS, hero, space)
    damage = UNHARMED if unharmed else quest.damage + extra_damage(state, rules, Activity.QUEST, hero, space)
    harm = plan.extra_quest_damage[region]
    damage = max(0, damage) + harm if harm else damage
    cancelled = standing(state, rules, Activity.QUEST, Stat.CANCEL_BLOCKS, hero, space)
    defence = card_points(state, rules, hero, Icon.DEFEND) if damage >= state.health[hero] else 0
    total = 0
    for batch in range(weights.roll_batches):
        rolls = weights.rolls[batch]
        advance = least(greatest(lanes_at(rolls.successes, 0) + added, 0) + by_cards, left)
        blocks = greatest(lanes_at(rolls.blocks, 0) - cancelled, 0)
        gain = advance_worth(state, weights) * advance - damage_costs(
            state, rules, weights, hero, damage - blocks, defence
        )
        completion = WINNING_THE_GAME - gain if space == rules.citadel else in_all_lanes(weights.completion)
        total += total_of(lanes_at(rolls.chances, 0) * (gain + completion * (advance == left)))
    worth = total // CERTAIN + weights.quest_action
    if has(plan.spawning_quests, space):
        worth += (
            -weights.overrun if has(state.full_spaces, space) else removal_worth(state, rules, weights, plan, space, -1)
        )
    return worth


@jit
def usual_healing(state: State, rules: Rules, weights: Weights, hero: int, space: int) -> int:
    """Return what a rest on `space` heals with an average roll."""
    healing = weights.usual_successes + extra_successes(state, rules, Activity.REST, hero, space)
    healing += bonus(state, rules, Activity.REST, Stat.ADD_HEALING, hero, space)
    return max(0, healing + rules.stronghold_healing * has(state.strongholds, space))


@jit
def rest_worth(state: State, rules: Rules, weights: Weights, hero: int, card_healing: int) -> int:
    """Return the worth of a rest with an average roll. Healing that a good roll would waste counts against it."""
    missing = room_to_heal(state, rules, hero)
    if missing == 0:
        return HOPELESS
    healing = usual_healing(state, rules, weights, hero, state.position[hero]) + card_healing
    wasted = weights.wasted_healing * max(0, healing + 1 - missing)
    return healing_worth(state, rules, weights, hero, healing) - wasted

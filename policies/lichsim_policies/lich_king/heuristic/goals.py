"""Decides where heroes should be: at a quest, with detours for dangerous enemies and for rest."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.board import MAX_SPACES, UNREACHABLE
from lichsim.engine.lanes import (
    LANES,
    Lanes,
    bits_of,
    greatest,
    highest,
    in_all_lanes,
    lanes_at,
    least,
    look_up,
    store_lanes,
)
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE, Ints
from lichsim.games.lich_king.engine.actions import may_rest
from lichsim.games.lich_king.engine.board import enemies_on, lich_king_damage
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, Activity, Icon, Stat
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.standing import has_modifiers
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.heuristic.odds import (
    HOPELESS,
    advance_worth,
    extra_successes,
    usual_healing,
)
from lichsim_policies.lich_king.heuristic.plan import MAX_GOALS, Goal, Plan, Pulls
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import card_points, damage_cost, healing_worth, removal_worth
from lichsim_policies.lich_king.preparations import is_barred

BARRED = 5000
"""A quest that must wait for another is worth this much less as a goal."""
NEAR = 4
"""An ally counts as near a quest if fewer than this many actions away."""
SOON = 4
"""An icon counts as needed soon if it is among this many next spaces of the track."""
USUAL_FREE_STEPS = 2
"""Cards and abilities are assumed to give about this many steps that take no action."""
LONGEST_USEFUL_FLIGHT = 3


@jit
def _by_air(state: State, rules: Rules, citadel_open: int, first: int) -> Lanes:
    """Return the actions that it takes to reach the spaces from `first` on, by way of a stronghold."""
    actions, strongholds = in_all_lanes(UNREACHABLE), state.strongholds
    while strongholds:
        actions = least(actions, 1 + lanes_at(rules.distance, citadel_open, lowest_bit(strongholds), first))
        strongholds &= strongholds - 1
    return actions


@jit
def _actions_to(state: State, rules: Rules, plan: Plan, space: int, start: int) -> int:
    """Return the actions that it takes to reach `space` from `start`, on foot or by air."""
    return min(rules.distance[state.citadel_open, start, space], plan.by_air[space])


@jit
def _walks_to(state: State, rules: Rules, plan: Plan, goal: Goal, first: int) -> Lanes:
    """Return the actions that it takes to reach a goal from each of the spaces from `first` on."""
    return least(lanes_at(rules.distance, state.citadel_open, goal.space, first), plan.by_air[goal.space])


@jit
def _map_quest_pull(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Fill in `plan.quest_pull`."""
    for first in range(0, rules.space_count, LANES):
        best = in_all_lanes(HOPELESS)
        for index in range(plan.quest_goals):
            goal = plan.goals[index]
            best = greatest(best, goal.worth - weights.step * _walks_to(state, rules, plan, goal, first))
        store_lanes(plan.quest_pull, first, best)


@jit_out_of_line
def _map_pulls(state: State, rules: Rules, weights: Weights, plan: Plan, pulls: Pulls, actions: int) -> None:
    """Fill in `pulls` for a number of actions. Enemies are worth no detour once the actions are spent."""
    pulls.actions = actions
    for first in range(0, rules.space_count, LANES):
        best = lanes_at(plan.quest_pull, first)
        for index in range(plan.goal_count if actions > 0 else 0):
            goal = plan.goals[index]
            walks = _walks_to(state, rules, plan, goal, first)
            best = greatest(best, goal.worth - weights.step * walks + goal.in_time * (walks < actions))
        store_lanes(pulls.worth, first, best)


@jit
def _pulls_with(state: State, rules: Rules, weights: Weights, plan: Plan, actions: int) -> Pulls:
    """Return the worth of each space to the current hero, who has `actions` left there."""
    pulls = plan.pulls[actions & 1]
    if pulls.actions != max(0, actions):
        _map_pulls(state, rules, weights, plan, pulls, max(0, actions))
    return pulls


@jit
def _best_within(state: State, rules: Rules, worth: Ints, start: int, steps: int) -> int:
    """Return the highest `worth` of any space that is at most `steps` from `start`."""
    best, spaces = in_all_lanes(HOPELESS), rules.within[state.citadel_open, min(steps, MAX_SPACES - 1), start]
    for first in range(0, rules.space_count, LANES):
        best = greatest(best, (lanes_at(worth, first) - HOPELESS) * bits_of(spaces >> first) + HOPELESS)
    return highest(best)


@jit
def _quest_damage(state: State, rules: Rules, space: int) -> int:
    return rules.quests[state.quest[rules.region[space]]].damage + lich_king_damage(state, rules, space)


@jit
def _choose_quest_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Make a goal of each quest. Allies nearby raise its worth, because each adds a card to the others' actions."""
    hero, best = state.current, HOPELESS
    plan.quest_goals = 0
    for region in range(rules.region_count + 1):
        if state.quest[region] == NONE:
            continue
        quest, goal = rules.quests[state.quest[region]], plan.goals[plan.quest_goals]
        plan.quest_goals += 1
        goal.space = quest.space
        goal.worth = -weights.track_left * (quest.length - state.progress[region])
        goal.worth -= weights.quest_damage * _quest_damage(state, rules, quest.space)
        if has_modifiers(state, rules, Activity.GENERAL, Stat.FORBID_QUEST, hero) and is_barred(
            state, rules, quest.space
        ):
            goal.worth -= BARRED
        contributors = 0
        for ally in range(rules.hero_count):
            distance = _actions_to(state, rules, plan, quest.space, state.position[ally])
            company = weights.ally_near_quest * max(0, NEAR - distance) + weights.ally_on_quest * (distance == 0)
            goal.worth += company * (ally != hero)
            contributors += (ally == hero) | (distance == 0)
        walk = _actions_to(state, rules, plan, quest.space, state.position[hero])
        goal.seen = weights.usual_successes + contributors
        if goal.worth - weights.step * walk > best:
            best, plan.needed_icons = goal.worth - weights.step * walk, 0
            for icon in range(ICONS):
                plan.needed_icons |= int(quest.icons[icon] >> state.progress[region] & (1 << SOON) - 1 != 0) << icon


@jit
def _weigh_enemies(state: State, rules: Rules, weights: Weights, plan: Plan, goal: Goal) -> None:
    """Work out what it is worth to reach a goal's enemies with an action left to fight them."""
    space = goal.space
    goal.seen = enemies_on(state, space)
    worth = removal_worth(state, rules, weights, plan, space, plan.slaying_power) * weights.fight_plan_percent
    worth *= state.ghouls[space] > 1
    if state.abominations[space]:
        power = plan.slaying_power + card_points(state, rules, state.current, Icon.FIGHT)
        worth = max(
            worth,
            plan.abomination_worth * weights.abomination_plan_percent * (power >= rules.abomination_health),
        )
    damage = goal.seen - plan.slaying_power + lich_king_damage(state, rules, space)
    cost = weights.detour_action + damage_cost(state, rules, weights, state.current, damage, 0)
    goal.in_time = max(0, worth // 100 - cost)


@jit
def _choose_enemy_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Make a goal of each space whose enemies repay the detour on the way to a quest."""
    here = state.position[state.current]
    plan.slaying_power = max(
        0, weights.usual_successes + extra_successes(state, rules, Activity.FIGHT, state.current, here)
    )
    direct = plan.quest_pull[here]
    plan.goal_count = plan.quest_goals
    spaces = (state.stacked_spaces | state.abomination_spaces) & ~(1 << here)
    while spaces and plan.goal_count < MAX_GOALS:
        goal = plan.goals[plan.goal_count]
        goal.space = lowest_bit(spaces)
        spaces &= spaces - 1
        goal.worth = plan.quest_pull[goal.space]
        _weigh_enemies(state, rules, weights, plan, goal)
        on_foot = max(0, rules.distance[state.citadel_open, here, goal.space] - USUAL_FREE_STEPS)
        walk = min(on_foot, plan.by_air[goal.space])
        plan.goal_count += (goal.in_time > 0) & (goal.worth + goal.in_time - weights.step * walk > direct)


@jit_out_of_line
def _choose_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Choose the goals afresh, quests and enemies both."""
    for first in range(0, rules.space_count, LANES):
        store_lanes(plan.by_air, first, _by_air(state, rules, state.citadel_open, first))
    _choose_quest_goals(state, rules, weights, plan)
    _map_quest_pull(state, rules, weights, plan)
    _choose_enemy_goals(state, rules, weights, plan)


@jit
def update_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Choose goals when a turn starts, a quest falls or an ally moves. In between, only weigh them again."""
    hero = state.current
    goals_key = 2 * state.turn + state.acting
    for ally in (0, 1, 2, 3, 4):
        goals_key = goals_key << 6 | state.position[ally]
    goals_key &= ~(63 << 6 * (MAX_HEROES - 1 - hero))
    if (goals_key ^ plan.goals_key) | (state.active_quests ^ plan.goal_quests):
        plan.goals_key, plan.goal_quests, plan.health_seen = goals_key, state.active_quests, NONE
        _choose_goals(state, rules, weights, plan)
    if plan.health_seen != state.health[hero]:
        plan.health_seen, plan.pulls[0].actions, plan.pulls[1].actions = state.health[hero], NONE, NONE
        for index in range(plan.quest_goals):
            goal = plan.goals[index]
            cost = damage_cost(state, rules, weights, hero, _quest_damage(state, rules, goal.space), 0)
            goal.in_time = max(0, advance_worth(state, weights) * goal.seen - cost) * weights.quest_plan_percent // 100
    for index in range(plan.quest_goals, plan.goal_count):
        if plan.goals[index].seen != enemies_on(state, plan.goals[index].space):
            plan.pulls[0].actions = plan.pulls[1].actions = NONE
            _weigh_enemies(state, rules, weights, plan, plan.goals[index])


@jit_out_of_line
def _rest_stop(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, actions: int) -> int:
    """Return the worth of stepping off a quest to rest on `space`, or HOPELESS if that gains nothing."""
    hero = state.current
    healing = usual_healing(state, rules, weights, hero, space)
    worth = healing_worth(state, rules, weights, hero, healing) - weights.detour_action
    if worth <= 0 or not may_rest(state, rules, hero, space):
        return HOPELESS
    return worth * (weights.rest_plan_percent if actions else weights.late_rest_percent) // 100 + plan.quest_pull[space]


@jit
def step_worth(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, actions: int) -> int:
    """Return what the current hero gains by going to `space`, and having `actions` left there."""
    hero, best = state.current, _pulls_with(state, rules, weights, plan, actions).worth[space]
    # Off a quest, a hurt hero rests on the spot.
    if has(state.quest_spaces, state.position[hero]) and state.health[hero] + 1 < rules.max_health[hero]:
        best = max(best, _rest_stop(state, rules, weights, plan, space, actions))
    if has(plan.hurting_spaces, space) and state.health[hero] <= plan.entry_damage + 1:
        # A hero has to cross such a space to get on, so only the threat of a defeat counts.
        best -= damage_cost(state, rules, weights, hero, plan.entry_damage, 0)
    return best - plan.quest_pull[state.position[hero]]


@jit
def _ally_gain(state: State, weights: Weights, plan: Plan, ally: int, pull: int, reaches_leader: bool) -> int:
    """Return what the team gains if another hero gets to a space with this quest pull, perhaps the current hero's."""
    start, leader = state.position[ally], state.position[state.current]
    joins = reaches_leader & (start != leader) & has(state.quest_spaces, leader)
    return (pull - plan.quest_pull[start]) * weights.ally_move_percent // 100 + weights.ally_arrives * joins


@jit
def arrival_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int) -> int:
    """Return what putting any hero on `space` gains, at no cost in actions."""
    if hero != state.current:
        return _ally_gain(state, weights, plan, hero, plan.quest_pull[space], space == state.position[state.current])
    return step_worth(state, rules, weights, plan, space, state.actions_left * state.acting)


@jit
def journey_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, steps: int, takes_action: bool
) -> int:
    """Return what a move of up to `steps` spaces gains at best."""
    here = state.position[hero]
    if hero != state.current:
        reaches_leader = rules.distance[state.citadel_open, here, state.position[state.current]] <= steps
        pull = _best_within(state, rules, plan.quest_pull, here, steps)
        return _ally_gain(state, weights, plan, hero, pull, reaches_leader)
    pulls = _pulls_with(state, rules, weights, plan, state.actions_left * state.acting - takes_action)
    staying, going = pulls.worth[here], _best_within(state, rules, pulls.worth, here, steps)
    # A journey that takes an action is measured as a Move action is, so that the two can be compared.
    return going - (plan.quest_pull[here] if takes_action and going > staying else staying)


@jit_out_of_line
def map_sites(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Fill in `plan.site_worth`. A stronghold shortens the way to far quests, and speeds up rests by near ones."""
    for first in range(0, rules.space_count, LANES):
        worth = in_all_lanes(0)
        for region in range(rules.region_count + 1):
            is_citadel = region == rules.region_count
            if is_citadel or state.quest[region] != NONE:
                target = rules.citadel if is_citadel else rules.quests[state.quest[region]].space
                flight = 1 + lanes_at(rules.distance, state.citadel_open | is_citadel, target, first)
                by_air = look_up(_by_air(state, rules, 1, target & -LANES), in_all_lanes(target % LANES))
                saved = in_all_lanes(0)
                for hero in range(rules.hero_count):
                    saved = saved + greatest(least(by_air, rules.distance[1, state.position[hero], target]) - flight, 0)
                gain = saved * (weights.stronghold_to_citadel if is_citadel else weights.stronghold_shortcut)
                gain = gain + weights.stronghold_for_rest * (flight == 2) * (flight < by_air)
                worth = worth + gain * (flight <= LONGEST_USEFUL_FLIGHT)
        store_lanes(plan.site_worth, first, worth)

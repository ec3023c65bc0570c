"""Decides where heroes should be: at a quest, with detours for dangerous enemies and for rest."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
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
from lichsim_policies.lich_king.heuristic.plan import MAX_GOALS, Goal, Plan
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
def _by_air(state: State, rules: Rules, space: int, citadel_open: int) -> int:
    """Return the actions that it takes to reach `space` from anywhere, by flying to a stronghold and walking on."""
    actions, strongholds = UNREACHABLE, state.strongholds
    while strongholds:
        actions = min(actions, 1 + rules.distance[citadel_open, lowest_bit(strongholds), space])
        strongholds &= strongholds - 1
    return actions


@jit
def _actions_to(state: State, rules: Rules, goal: Goal, start: int, free_steps: int) -> int:
    """Return the actions that it takes to reach a goal from `start`, on foot after `free_steps` or by air."""
    actions = min(rules.distance[state.citadel_open, start, goal.space] - free_steps, goal.by_air)
    return max(0, actions) if free_steps else actions


@jit
def _quest_pull(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, free_steps: int) -> int:
    """Return the worth of the best quest, less the cost of getting to it from `space`."""
    best = HOPELESS
    for index in range(plan.quest_goals):
        goal = plan.goals[index]
        best = max(best, goal.worth - weights.step * _actions_to(state, rules, goal, space, free_steps))
    return best


@jit
def _goals_open(plan: Plan, actions: int) -> int:
    """Return how many of the goals count. Enemies are worth no detour once the actions are spent."""
    return plan.goal_count if actions > 0 else plan.quest_goals


@jit
def _goal_worth(
    state: State, rules: Rules, weights: Weights, goal: Goal, space: int, free_steps: int, actions: int
) -> int:
    """Return the worth of aiming for a goal from `space`, with `actions` left."""
    walk = _actions_to(state, rules, goal, space, free_steps)
    return goal.worth - weights.step * walk + goal.in_time * (walk < actions)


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
        goal.space, goal.by_air = quest.space, _by_air(state, rules, quest.space, state.citadel_open)
        goal.worth = -weights.track_left * (quest.length - state.progress[region])
        goal.worth -= weights.quest_damage * _quest_damage(state, rules, quest.space)
        if has_modifiers(state, rules, Activity.GENERAL, Stat.FORBID_QUEST) and is_barred(state, rules, quest.space):
            goal.worth -= BARRED
        contributors = 0
        for ally in range(rules.hero_count):
            distance = _actions_to(state, rules, goal, state.position[ally], 0)
            company = weights.ally_near_quest * max(0, NEAR - distance) + weights.ally_on_quest * (distance == 0)
            goal.worth += company * (ally != hero)
            contributors += (ally == hero) | (distance == 0)
        walk = _actions_to(state, rules, goal, state.position[hero], 0)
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
    direct = plan.pull[state.current]
    plan.goal_count = plan.quest_goals
    spaces = (state.stacked_spaces | state.abomination_spaces) & ~(1 << here)
    while spaces and plan.goal_count < MAX_GOALS:
        goal = plan.goals[plan.goal_count]
        goal.space = lowest_bit(spaces)
        spaces &= spaces - 1
        goal.by_air = _by_air(state, rules, goal.space, state.citadel_open)
        goal.worth = _quest_pull(state, rules, weights, plan, goal.space, 0)
        _weigh_enemies(state, rules, weights, plan, goal)
        walk = _actions_to(state, rules, goal, here, USUAL_FREE_STEPS)
        plan.goal_count += (goal.in_time > 0) & (goal.worth + goal.in_time - weights.step * walk > direct)


@jit_out_of_line
def update_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Choose goals when a turn starts, a quest falls or an ally moves. In between, only weigh them again."""
    hero = state.current
    goals_key = 2 * state.turn + state.acting
    for ally in range(MAX_HEROES):
        goals_key = goals_key << 6 | state.position[ally] * (ally != hero)
    if (goals_key ^ plan.goals_key) | (state.active_quests ^ plan.goal_quests):
        plan.goals_key, plan.goal_quests, plan.health_seen = goals_key, state.active_quests, NONE
        _choose_quest_goals(state, rules, weights, plan)
        for anyone in range(rules.hero_count):
            plan.pull[anyone] = _quest_pull(state, rules, weights, plan, state.position[anyone], 0)
        _choose_enemy_goals(state, rules, weights, plan)
    if plan.health_seen != state.health[hero]:
        plan.health_seen = state.health[hero]
        for index in range(plan.quest_goals):
            goal = plan.goals[index]
            cost = damage_cost(state, rules, weights, hero, _quest_damage(state, rules, goal.space), 0)
            goal.in_time = max(0, advance_worth(state, weights) * goal.seen - cost) * weights.quest_plan_percent // 100
    for index in range(plan.quest_goals, plan.goal_count):
        if plan.goals[index].seen != enemies_on(state, plan.goals[index].space):
            _weigh_enemies(state, rules, weights, plan, plan.goals[index])
    plan.pull[hero] = _quest_pull(state, rules, weights, plan, state.position[hero], 0)


@jit
def _rest_stop(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, actions: int) -> int:
    """Return the worth of stepping off a quest to rest on `space`, or HOPELESS if that gains nothing."""
    hero = state.current
    healing = usual_healing(state, rules, weights, hero, space)
    worth = healing_worth(state, rules, weights, hero, healing) - weights.detour_action
    if worth <= 0 or not may_rest(state, rules, hero, space):
        return HOPELESS
    worth = worth * (weights.rest_plan_percent if actions else weights.late_rest_percent) // 100
    return worth + _quest_pull(state, rules, weights, plan, space, 0)


@jit
def step_worth(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, actions: int) -> int:
    """Return what the current hero gains by going to `space`, and having `actions` left there."""
    hero = state.current
    best = HOPELESS
    for index in range(_goals_open(plan, actions)):
        best = max(best, _goal_worth(state, rules, weights, plan.goals[index], space, 0, actions))
    # Off a quest, a hurt hero rests on the spot.
    if has(state.quest_spaces, state.position[hero]) and state.health[hero] + 1 < rules.max_health[hero]:
        best = max(best, _rest_stop(state, rules, weights, plan, space, actions))
    if has(plan.hurting_spaces, space) and state.health[hero] <= plan.entry_damage + 1:
        # A hero has to cross such a space to get on, so only the threat of a defeat counts.
        best -= damage_cost(state, rules, weights, hero, plan.entry_damage, 0)
    return best - plan.pull[hero]


@jit
def _ally_gain(state: State, rules: Rules, weights: Weights, plan: Plan, ally: int, space: int, free_steps: int) -> int:
    """Return what the team gains if another hero is put on `space`, and can go `free_steps` further."""
    start, leader = state.position[ally], state.position[state.current]
    pull = _quest_pull(state, rules, weights, plan, space, free_steps) - plan.pull[ally]
    reaches_leader = (start != leader) & (rules.distance[state.citadel_open, space, leader] <= free_steps)
    return pull * weights.ally_move_percent // 100 + weights.ally_arrives * (
        reaches_leader & has(state.quest_spaces, leader)
    )


@jit
def arrival_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int) -> int:
    """Return what putting any hero on `space` gains, at no cost in actions."""
    if hero != state.current:
        return _ally_gain(state, rules, weights, plan, hero, space, 0)
    return step_worth(state, rules, weights, plan, space, state.actions_left * state.acting)


@jit
def journey_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, steps: int, takes_action: bool
) -> int:
    """Return what a move of up to `steps` spaces gains at best."""
    here = state.position[hero]
    if hero != state.current:
        return _ally_gain(state, rules, weights, plan, hero, here, steps)
    actions = state.actions_left * state.acting - takes_action
    staying = going = HOPELESS
    for index in range(_goals_open(plan, actions)):
        staying = max(staying, _goal_worth(state, rules, weights, plan.goals[index], here, 0, actions))
        going = max(going, _goal_worth(state, rules, weights, plan.goals[index], here, steps, actions))
    # A journey that takes an action is measured as a Move action is, so that the two can be compared.
    return going - (plan.pull[hero] if takes_action and going > staying else staying)


@jit_out_of_line
def stronghold_worth(state: State, rules: Rules, weights: Weights, space: int) -> int:
    """Return the worth of a stronghold, which shortens the way to far quests and speeds up rests by near ones."""
    worth = 0
    for region in range(rules.region_count + 1):
        is_citadel = region == rules.region_count
        if is_citadel or state.quest[region] != NONE:
            target = rules.citadel if is_citadel else rules.quests[state.quest[region]].space
            flight = 1 + rules.distance[state.citadel_open | is_citadel, space, target]
            if flight <= LONGEST_USEFUL_FLIGHT:
                by_air, saved = _by_air(state, rules, target, 1), 0
                for hero in range(rules.hero_count):
                    saved += max(0, min(by_air, rules.distance[1, state.position[hero], target]) - flight)
                worth += saved * (weights.stronghold_to_citadel if is_citadel else weights.stronghold_shortcut)
                worth += weights.stronghold_for_rest * (flight == 2 and by_air > 2)
    return worth

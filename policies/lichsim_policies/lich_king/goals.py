"""Where heroes should be: at a quest, with detours for dangerous enemies and for rest."""

from lichsim.core.board import UNREACHABLE
from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import Activity, Icon, Stat
from lichsim.games.lich_king.engine.board import enemies_on, lich_king_damage
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.odds import (
    USUAL_SUCCESSES,
    advance_by_cards,
    advance_worth,
    bonus,
    extra_healing,
    extra_successes,
)
from lichsim_policies.lich_king.plan import MAX_GOALS, Goal, Plan
from lichsim_policies.lich_king.weights import Weights
from lichsim_policies.lich_king.worth import card_points, damage_cost, healing_worth, removal_worth

HOPELESS = -1_000_000
NEAR = 4


@jit
def _by_air(state: State, rules: Rules, space: int) -> int:
    actions, strongholds = UNREACHABLE, state.strongholds
    while strongholds:
        actions = min(actions, 1 + rules.distance[state.citadel_open, lowest_bit(strongholds), space])
        strongholds &= strongholds - 1
    return actions


@jit
def _add_goal(state: State, rules: Rules, plan: Plan, space: int) -> Goal:
    goal = plan.goals[plan.goal_count]
    plan.goal_count += 1
    goal.space = space
    goal.by_air = _by_air(state, rules, space)
    goal.worth = goal.in_time = goal.as_turn_ends = 0
    return goal


@jit
def _actions_to(state: State, rules: Rules, goal: Goal, start: int, free_steps: int) -> int:
    return max(0, min(rules.distance[state.citadel_open, goal.space, start] - free_steps, goal.by_air))


@jit_out_of_line
def quest_pull(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, free_steps: int) -> int:
    """The worth of the best quest, less the walk to it."""
    best = HOPELESS
    for index in range(plan.quest_goals):
        goal = plan.goals[index]
        best = max(best, goal.worth - weights.step * _actions_to(state, rules, goal, space, free_steps))
    return best


@jit
def _add_quest_goal(state: State, rules: Rules, weights: Weights, plan: Plan, region: int) -> None:
    """Heroes gather at one quest, because each adds a card to the others' actions."""
    hero, quest = state.current, rules.quests[state.quest[region]]
    goal = _add_goal(state, rules, plan, quest.space)
    damage = quest.damage + lich_king_damage(state, rules, quest.space)
    goal.worth = -weights.track_left * (quest.length - state.progress[region]) - weights.quest_damage * damage
    for ally in range(rules.hero_count):
        if ally != hero:
            distance = _actions_to(state, rules, goal, state.position[ally], 0)
            goal.worth += weights.ally_near_quest * max(0, NEAR - distance) + weights.ally_on_quest * (
                distance == 0
            )
            goal.as_turn_ends += weights.waiting_with_allies * (distance <= 1)
    if _actions_to(state, rules, goal, state.position[hero], 0) <= state.actions_left + NEAR // 2:
        advance = USUAL_SUCCESSES + advance_by_cards(state, rules, hero, quest.space)
        net = advance_worth(state, weights) * advance - damage_cost(state, rules, weights, hero, damage, 0)
        goal.in_time = max(0, net) * weights.quest_plan_percent // 100


@jit
def _add_enemy_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    hero = state.current
    successes = USUAL_SUCCESSES + extra_successes(state, rules, Activity.FIGHT, hero, state.position[hero])
    can_slay = successes + card_points(state, rules, hero, Icon.FIGHT) >= rules.abomination_health
    spaces = (state.ghoul_spaces | state.abomination_spaces) & ~(1 << state.position[hero])
    while spaces and plan.goal_count < MAX_GOALS:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        worth = (
            plan.abomination_worth * weights.abomination_plan_percent // 100
            if can_slay and state.abominations[space]
            else 0
        )
        if state.ghouls[space] > 1:
            worth = max(
                worth,
                removal_worth(state, rules, weights, plan, space, successes)
                * weights.fight_plan_percent
                // 100,
            )
        if worth > weights.detour_action:
            damage = enemies_on(state, space) - successes + lich_king_damage(state, rules, space)
            worth -= weights.detour_action + damage_cost(state, rules, weights, hero, damage, 0)
            if worth > 0:
                goal = _add_goal(state, rules, plan, space)
                late = worth * min(100, weights.late_fight_percent) // 100
                goal.worth = quest_pull(state, rules, weights, plan, space, 0) + late
                goal.in_time = worth - late


@jit_out_of_line
def set_goals(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    plan.goal_count = 0
    for region in range(rules.region_count + 1):
        if state.quest[region] != NONE:
            _add_quest_goal(state, rules, weights, plan, region)
    plan.quest_goals = plan.goal_count
    _add_enemy_goals(state, rules, weights, plan)


@jit_out_of_line
def outlook(
    state: State, rules: Rules, weights: Weights, plan: Plan, space: int, free_steps: int, actions: int
) -> int:
    """The best that the current hero can aim for from `space`, with `actions` left."""
    best = HOPELESS
    for index in range(plan.goal_count):
        goal = plan.goals[index]
        walk = _actions_to(state, rules, goal, space, free_steps)
        worth = goal.worth - weights.step * walk
        best = max(best, worth + goal.in_time * (walk < actions) + goal.as_turn_ends * (walk <= actions))
    return best


@jit
def _rest_stop(state: State, rules: Rules, weights: Weights, space: int, actions: int) -> int:
    hero = state.current
    if state.health[hero] == rules.max_health[hero] or has(state.quest_spaces, space):
        return 0
    healing = USUAL_SUCCESSES + max(0, extra_healing(state, rules, hero, space))
    worth = healing_worth(state, rules, weights, hero, healing) - weights.detour_action
    if worth <= 0 or bonus(state, rules, Activity.GENERAL, Stat.FORBID_REST, hero, space) > 0:
        return 0
    return worth * (weights.rest_plan_percent if actions else weights.late_rest_percent) // 100


@jit_out_of_line
def arrival_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, space: int, actions: int
) -> int:
    """What putting any hero on `space` gains. `actions` is what the current hero then has left."""
    here = state.position[hero]
    before = quest_pull(state, rules, weights, plan, here, 0)
    if hero != state.current:
        return _ally_gain(
            state,
            rules,
            weights,
            plan,
            hero,
            quest_pull(state, rules, weights, plan, space, 0) - before,
            space,
        )
    best = outlook(state, rules, weights, plan, space, 0, actions)
    if has(state.quest_spaces, here):
        # Elsewhere a hurt hero rests on the spot.
        rest = _rest_stop(state, rules, weights, space, actions)
        best = max(best, quest_pull(state, rules, weights, plan, space, 0) + rest) if rest else best
    return best - before


@jit
def _ally_gain(
    state: State, rules: Rules, weights: Weights, plan: Plan, ally: int, pull: int, space: int
) -> int:
    joins = has(state.quest_spaces, space) and space == state.position[state.current] != state.position[ally]
    return pull * weights.ally_move_percent // 100 + weights.ally_arrives * joins


@jit_out_of_line
def journey_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, steps: int, takes_action: bool
) -> int:
    """What a move of up to `steps` spaces gains at best."""
    here = state.position[hero]
    before = quest_pull(state, rules, weights, plan, here, 0)
    if hero != state.current:
        pull = quest_pull(state, rules, weights, plan, here, steps) - before
        leader = state.position[state.current]
        end = leader if rules.distance[state.citadel_open, here, leader] <= steps else here
        return _ally_gain(state, rules, weights, plan, hero, pull, end)
    actions = state.actions_left * state.acting - takes_action
    gain = outlook(state, rules, weights, plan, here, steps, actions) - outlook(
        state, rules, weights, plan, here, 0, actions
    )
    if takes_action and gain > 0:
        # Measured as a Move action is, so that the two compare.
        return gain + outlook(state, rules, weights, plan, here, 0, actions) - before
    return gain


@jit_out_of_line
def stronghold_worth(state: State, rules: Rules, weights: Weights, space: int) -> int:
    """A stronghold shortens the way to quests that are far off, and speeds up resting next to near ones."""
    worth = 0
    for region in range(rules.region_count + 1):
        is_citadel = region == rules.region_count
        if is_citadel or state.quest[region] != NONE:
            target = rules.citadel if is_citadel else rules.quests[state.quest[region]].space
            flight = 1 + rules.distance[1 if is_citadel else state.citadel_open, space, target]
            by_air, strongholds = UNREACHABLE, state.strongholds
            while strongholds:
                by_air = min(by_air, 1 + rules.distance[1, lowest_bit(strongholds), target])
                strongholds &= strongholds - 1
            for hero in range(rules.hero_count):
                saved = max(0, min(by_air, rules.distance[1, state.position[hero], target]) - flight)
                worth += saved * (
                    weights.stronghold_to_citadel if is_citadel else weights.stronghold_shortcut
                )
            worth += weights.stronghold_for_rest * (flight == 2 and by_air > 2)
    return worth

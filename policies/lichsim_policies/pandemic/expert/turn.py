"""Extends the planner's lines through the actions of a turn."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record, has
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Ending, Kind, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.engine.state_machine import list_actions
from lichsim_policies.learned.network import prepare_policy_head, prior
from lichsim_policies.learned.planner import (
    RULED_OUT,
    gap_left,
    is_a_loop,
    is_new,
    next_line,
    offer,
    set_choice,
    turn_into_gaps,
)
from lichsim_policies.pandemic.expert.action_features import describe_action, is_worth_considering
from lichsim_policies.pandemic.expert.evaluate import evaluate, uses_network
from lichsim_policies.pandemic.expert.keys import decision_key, layout_key
from lichsim_policies.pandemic.expert.memory import (
    AFTER_ACTION,
    AFTER_CHOICE,
    IN_LINE,
    cache_in,
    parameters_in,
    workspace_in,
)
from lichsim_policies.pandemic.fast_forward import is_choosing_a_city, settle, take
from lichsim_policies.pandemic.pawns import places_of_interest


@jit_out_of_line
def list_legal(state: State, rules: Rules, legal: Legal) -> int:
    """List the legal actions. This wrapper is compiled once, so the engine's code is not inlined at each call."""
    return list_actions(state, rules, legal)


@jit
def is_ranked(state: State, rules: Rules) -> bool:
    """Return whether the policy head applies to a decision."""
    return top(state).step == Step.ACTIONS or is_choosing_a_city(state)


@jit
def _rank_by_weights(state: State, rules: Rules, legal: Legal, count: int, context: Context, step: int) -> None:
    """Shortlist every action that is worth considering, and every city of interest."""
    workspace, cities = workspace_in(context.workspace), -1
    if is_choosing_a_city(state):
        evaluate(state, rules, context)
        cities = places_of_interest(state, rules, workspace.heuristic.threats, workspace.heuristic.cures)
    for index in range(count):
        is_near = legal[index].city == NONE or has(cities, legal[index].city)
        workspace.gaps[step, index] = 0 if is_near and is_worth_considering(state, rules, legal[index]) else RULED_OUT


@jit_out_of_line
def rank_actions(state: State, rules: Rules, legal: Legal, count: int, context: Context, step: int) -> None:
    """Fill in the gaps for one step of a move."""
    parameters, own = parameters_in(context.parameters), cache_in(context.scratch).notes.activations
    if not (uses_network(context) and is_ranked(state, rules)):
        _rank_by_weights(state, rules, legal, count, context, step)
        return
    network, gaps = parameters.player.network, workspace_in(context.workspace).gaps
    evaluate(state, rules, context)
    prepare_policy_head(network, own)
    for index in range(count):
        gaps[step, index] = prior(network, own) if describe_action(state, rules, context, legal[index]) else -RULED_OUT
    turn_into_gaps(gaps, step, count)


@jit_out_of_line
def _offer_position(state: State, rules: Rules, context: Context, steps: int) -> None:
    """Offer the planner the position that a move leads to, unless it has had it."""
    workspace, cache, board = workspace_in(context.workspace), cache_in(context.scratch), state.board
    planning = workspace.planning
    settle(state, rules, cache.outlook, context)
    is_acting = top(state).step == Step.ACTIONS and board.ending == Ending.NOT_YET
    if is_acting:
        layout = layout_key(state)
        if is_a_loop(planning, cache.notes.plan, layout) or not is_new(planning, layout, board.actions_left):
            return
    elif top(state).step == Step.DRAW:
        board.actions_left = 0
    worth, may_go_on = evaluate(state, rules, context), is_acting and board.actions_left > 0
    offer(planning, workspace.positions, context, state, worth, steps, False, may_go_on)


@jit_out_of_line
def _try_cities(state: State, rules: Rules, context: Context) -> None:
    """Try the shortlisted cities for the flight or the event that has just been chosen."""
    workspace, legal = workspace_in(context.workspace), context.spares[AFTER_ACTION].legal
    after = context.spares[AFTER_CHOICE].state
    planning, count, layout = workspace.planning, list_legal(state, rules, legal), layout_key(state)
    key, spent = decision_key(state, layout, count), planning.move_gap
    rank_actions(state, rules, legal, count, context, 1)
    for index in range(count):
        # There are many cities, so they get only half of the gap that is left.
        if workspace.gaps[1, index] <= max(0, gap_left(planning) - spent) // 2:
            planning.move_gap = spent + workspace.gaps[1, index]
            set_choice(planning, 1, key, layout, index)
            copy_record(after, state)
            take(after, rules, context.chance, legal[index])
            _offer_position(after, rules, context, 2)


@jit_out_of_line
def _try_actions(state: State, rules: Rules, legal: Legal, count: int, context: Context, tries_events: bool) -> None:
    """Try each shortlisted action of a decision that has been ranked."""
    workspace, after = workspace_in(context.workspace), context.spares[AFTER_ACTION].state
    planning, has_network = workspace.planning, uses_network(context)
    layout = layout_key(state)
    key = decision_key(state, layout, count)
    # Declining a small decision leaves the layout as it was, and is no loop. So such a decision gets the layout 0.
    layout *= top(state).step == Step.ACTIONS
    for index in range(count):
        gap, is_event = workspace.gaps[0, index], legal[index].kind == Kind.PLAY_EVENT
        is_shortlisted = gap <= gap_left(planning) and (has_network or not is_event)
        if is_shortlisted or (is_event and tries_events and gap < RULED_OUT):
            planning.move_gap = gap
            set_choice(planning, 0, key, layout, index)
            copy_record(after, state)
            take(after, rules, context.chance, legal[index])
            if is_choosing_a_city(after):
                _try_cities(after, rules, context)
            else:
                _offer_position(after, rules, context, 1)
    if planning.offers == 0 and top(state).step == Step.ACTIONS:
        # The line has nowhere new to go, and ends here with a pass.
        set_choice(planning, 0, key, layout, 0)
        copy_record(after, state)
        take(after, rules, context.chance, legal[0])
        _offer_position(after, rules, context, 1)


@jit_out_of_line
def plan_turn(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Extend lines from the real position, which has been ranked, until all have ended.

    Events are tried there whatever the policy head says. With no network, they are tried only there, and on the best
    line of each round.
    """
    workspace, has_network = workspace_in(context.workspace), uses_network(context)
    _try_actions(state, rules, legal, count, context, True)
    planning, later = workspace.planning, context.spares[IN_LINE].legal
    place, last_beam = next_line(planning), NONE + 0
    while place != NONE:
        position, is_best = workspace.positions[place], planning.filling != last_beam
        last_beam = planning.filling + 0
        count = list_legal(position, rules, later)
        rank_actions(position, rules, later, count, context, 0)
        _try_actions(position, rules, later, count, context, is_best and not has_network)
        place = next_line(planning)

"""Scores each action by the position that it leads to, as the weights value it."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import station_sites
from lichsim.games.pandemic.engine.codes import Kind, Op, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim.games.pandemic.engine.travel import flight_destinations
from lichsim_policies.pandemic.cures import weigh_cures
from lichsim_policies.pandemic.fast_forward import is_choosing_a_city, settle, take
from lichsim_policies.pandemic.pawns import actions_between, places_of_interest, worth_of
from lichsim_policies.pandemic.records import DeckOutlook, workspace_in
from lichsim_policies.pandemic.threats import weigh_threats
from lichsim_policies.pandemic.weights import Weights

NOT_CONSIDERED = -1 << 30
BEFORE, AFTER = range(2)
"""These index `context.spares`, which holds the positions before and after the move that is being tried."""


@jit
def _is_plain_step(state: State, action: Action) -> bool:
    """Return whether a move costs one action and changes only a pawn's city, so the engine need not play it."""
    traits, player = state.traits, state.board.current
    costs_more = traits[player, Trait.STATION_EXIT_ACTIONS] | traits[player, Trait.FULL_CITY_EXIT_CARDS]
    clears = traits[action.pawn, Trait.CLEARS_CURED] * state.board.cured
    return action.kind != Kind.DIRECT_FLIGHT and not (costs_more | clears | has(state.campaign.collapsing, action.city))


@jit_out_of_line
def _worth_in_full(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook,
    context: Context, action: Action, pawns: int, cities: int,
) -> int:  # fmt: skip
    """Play an action with the engine, on a copy of the state, and return the worth of the result.

    If it puts one of `pawns` in one of `cities`, it is played once, and each pair is scored on that one result. If it
    asks only for a city, that is the one in `cities`.
    """
    workspace, after, board = workspace_in(context.workspace), context.spares[AFTER].state, state.board
    copy_record(after, state)
    take(after, rules, context.chance, action)
    if is_choosing_a_city(after):
        answer = workspace.answer
        answer.kind, answer.pawn = Kind.CHOOSE, lowest_bit(pawns) if pawns else NONE
        answer.city = board.position[answer.pawn] + 0 if pawns else lowest_bit(cities)
        take(after, rules, context.chance, answer)
    settle(after, rules, outlook, context)
    threats, cures = workspace.threats, workspace.cures
    changed = (after.board.stations ^ board.stations) | (after.board.cured ^ board.cured)
    cubes = cards = changed
    for disease in range(rules.disease_count):
        cubes |= after.board.supply[disease] ^ board.supply[disease]
    for player in range(rules.player_count):
        cards |= (after.board.hands[player] ^ board.hands[player]) | (after.board.stored[player] ^ board.stored[player])
    if cubes:
        threats = workspace.threats_after
        weigh_threats(after, rules, weights, outlook, threats)
    if cards:
        cures = workspace.cures_after
        weigh_cures(after, rules, weights, outlook, cures)
    best = NOT_CONSIDERED if pawns else worth_of(after, rules, weights, outlook, threats, cures)
    while pawns:
        pawn, places = lowest_bit(pawns), cities
        pawns &= pawns - 1
        while places:
            city = lowest_bit(places)
            places &= places - 1
            if actions_between(state, rules, board.position[pawn], city) > 1:
                after.board.position[pawn] = city
                best = max(best, worth_of(after, rules, weights, outlook, threats, cures))
        after.board.position[pawn] = board.position[pawn]
    return best


@jit
def _worth_of_event(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, context: Context, action: Action
) -> int:
    """Return an event's worth on the best of its promising targets. One that works on the infection deck has none."""
    workspace, op, best = workspace_in(context.workspace), rules.events[state.event_of[action.item]].op, NOT_CONSIDERED
    if op == Op.MOVE_PAWN:
        cities = places_of_interest(state, rules, workspace.threats, workspace.cures)
        return _worth_in_full(state, rules, weights, outlook, context, action, (1 << rules.player_count) - 1, cities)
    if op >= Op.EXTRA_ACTIONS:
        return _worth_in_full(state, rules, weights, outlook, context, action, 0, 0)
    for player in range(rules.player_count * (op == Op.BUILD)):
        site = station_sites(state, rules) & 1 << state.board.position[player]
        if site:
            best = max(best, _worth_in_full(state, rules, weights, outlook, context, action, 0, site))
    return best


@jit
def _worth_after(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, context: Context, action: Action
) -> int:
    """Return the worth of the position that an action leads to. `state` is changed on the way, and then restored."""
    workspace, board, kind = workspace_in(context.workspace), state.board, action.kind
    actions, threats, cures = board.actions_left, workspace.threats, workspace.cures
    if kind == Kind.PLAY_EVENT:
        return _worth_of_event(state, rules, weights, outlook, context, action)
    if kind == Kind.CHARTER_FLIGHT or kind == Kind.STATION_FLIGHT:
        cities = places_of_interest(state, rules, threats, cures) & flight_destinations(state, rules, action.pawn)
        return _worth_in_full(state, rules, weights, outlook, context, action, 1 << action.pawn, cities)
    if kind == Kind.DIRECT_FLIGHT and actions_between(state, rules, board.position[action.pawn], action.city) <= 1:
        return NOT_CONSIDERED
    if kind > Kind.DISPATCH or not (kind == Kind.PASS or _is_plain_step(state, action)):
        return _worth_in_full(state, rules, weights, outlook, context, action, 0, 0)
    pawn = max(0, action.pawn)
    here = board.position[pawn]
    if kind == Kind.PASS:
        board.actions_left = actions * (top(state).step != Step.ACTIONS)
    else:
        board.position[pawn], board.actions_left = action.city, actions - 1
    worth = worth_of(state, rules, weights, outlook, threats, cures)
    board.position[pawn], board.actions_left = here, actions
    return worth


@jit_out_of_line
def score_moves(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, legal: Legal, count: int, context: Context
) -> None:
    """Score each action whose score is above NOT_CONSIDERED."""
    workspace, before = workspace_in(context.workspace), context.spares[BEFORE].state
    copy_record(before, state)
    weigh_threats(state, rules, weights, outlook, workspace.threats)
    weigh_cures(state, rules, weights, outlook, workspace.cures)
    cities = places_of_interest(state, rules, workspace.threats, workspace.cures) if is_choosing_a_city(state) else -1
    for index in range(count):
        action, score = legal[index], NOT_CONSIDERED
        if context.scores[index] > NOT_CONSIDERED and (action.city == NONE or has(cities, action.city)):
            score = _worth_after(before, rules, weights, outlook, context, action)
        context.scores[index] = score

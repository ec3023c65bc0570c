"""Planning the rest of a turn. Each level extends the best lines by one move. A width of 0 stops after the first."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import station_sites
from lichsim.games.pandemic.engine.codes import Ending, Kind, Op, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim.games.pandemic.engine.state_machine import list_actions
from lichsim.games.pandemic.engine.travel import flight_destinations
from lichsim_policies.pandemic.cures import weigh_cures
from lichsim_policies.pandemic.fast_forward import play
from lichsim_policies.pandemic.memory import MAX_MOVES, Cures, Desk, Threats, desk_in, outlook_in
from lichsim_policies.pandemic.pawns import actions_between, places_of_interest, worth_of
from lichsim_policies.pandemic.threats import weigh_threats
from lichsim_policies.pandemic.weights import weights_in

NOT_CONSIDERED = -1 << 30
_UNFINISHED = -1 << 26
"""Ranks a first move, all of whose lines were dropped, below any that has a whole turn."""
BEFORE, AFTER = range(2)
"""Which spare holds each."""


@jit
def _worth(state: State, rules: Rules, context: Context, threats: Threats, cures: Cures) -> int:
    context.effort += 1
    return worth_of(state, rules, weights_in(context.parameters), outlook_in(context.scratch), threats, cures)


@jit_out_of_line
def _remember(desk: Desk, worth: int, mark: int) -> None:
    """Put the line under way, with one more move, in the beam if it is good enough and new."""
    beam = desk.beams[desk.level]
    for index in range(beam.count):
        if beam.lines[index].worth == worth and beam.lines[index].mark == mark:
            return
    line = beam.lines[beam.count if beam.count < desk.width else beam.worst]
    beam.count = min(beam.count + 1, desk.width)
    copy_record(line, desk.line)
    copy_record(line.moves[line.length], desk.move)
    line.length, line.worth, line.mark = line.length + 1, worth, mark
    worst, least = 0, beam.lines[0].worth
    for index in range(beam.count if beam.count == desk.width else 0):
        worst, least = index if beam.lines[index].worth < least else worst, min(least, beam.lines[index].worth)
    beam.worst = worst


@jit_out_of_line
def _note(state: State, rules: Rules, context: Context, threats: Threats, cures: Cures) -> None:
    """Score the position that `desk.move` has led to."""
    desk, board, worth = desk_in(context.workspace), state.board, _worth(state, rules, context, threats, cures)
    goes_on = board.actions_left > 0 and board.ending == Ending.NOT_YET and desk.line.length + 1 < MAX_MOVES
    if goes_on and desk.width:
        beam, mark = desk.beams[desk.level], board.actions_left + 0
        if beam.count < desk.width or worth > beam.lines[beam.worst].worth:
            for player in range(rules.player_count):
                mark = mark << 6 | board.position[player]
            _remember(desk, worth, mark)
        worth += _UNFINISHED + desk.line.length * (-_UNFINISHED // MAX_MOVES // 2)
    context.scores[desk.line.first] = max(context.scores[desk.line.first], worth)


@jit
def _is_plain_step(state: State, action: Action) -> bool:
    """It costs one action and changes nothing but the pawn's place, so the engine need not play it."""
    traits, player = state.traits, state.board.current
    costs_more = traits[player, Trait.STATION_EXIT_ACTIONS] | traits[player, Trait.FULL_CITY_EXIT_CARDS]
    clears = traits[action.pawn, Trait.CLEARS_CURED] * state.board.cured
    return action.kind != Kind.DIRECT_FLIGHT and not (costs_more | clears | has(state.campaign.collapsing, action.city))


@jit_out_of_line
def _try_in_full(state: State, rules: Rules, context: Context, pawns: int, cities: int) -> None:
    """Play `desk.move`. If it places one of `pawns` in one of `cities`, each pair is tried on that one result."""
    desk, after, board = desk_in(context.workspace), context.spares[AFTER].state, state.board
    weights, outlook, move = weights_in(context.parameters), outlook_in(context.scratch), desk.move
    copy_record(after, state)
    if pawns:
        move.pawn = lowest_bit(pawns)
        move.city = board.position[move.pawn]
    play(after, rules, context, move)
    threats, cures = desk.threats, desk.cures
    changed = (after.board.stations ^ board.stations) | (after.board.cured ^ board.cured)
    cubes = cards = changed
    for disease in range(rules.disease_count):
        cubes |= after.board.supply[disease] ^ board.supply[disease]
    for player in range(rules.player_count):
        cards |= (after.board.hands[player] ^ board.hands[player]) | (after.board.stored[player] ^ board.stored[player])
    if cubes:
        threats = desk.threats_after
        weigh_threats(after, rules, weights, outlook, threats)
    if cards:
        cures = desk.cures_after
        weigh_cures(after, rules, weights, outlook, cures)
    if not pawns:
        _note(after, rules, context, threats, cures)
    while pawns:
        move.pawn, places = lowest_bit(pawns), cities
        pawns &= pawns - 1
        here = board.position[move.pawn]
        while places:
            move.city = lowest_bit(places)
            places &= places - 1
            if actions_between(state, rules, here, move.city) > 1:
                after.board.position[move.pawn] = move.city
                _note(after, rules, context, threats, cures)
        after.board.position[move.pawn] = here


@jit
def _try_event(state: State, rules: Rules, context: Context, op: int) -> None:
    desk = desk_in(context.workspace)
    if op == Op.MOVE_PAWN:
        cities = places_of_interest(state, rules, desk.threats, desk.cures)
        _try_in_full(state, rules, context, (1 << rules.player_count) - 1, cities)
    elif op == Op.BUILD:
        for player in range(rules.player_count):
            desk.move.city = state.board.position[player]
            if has(station_sites(state, rules), desk.move.city):
                _try_in_full(state, rules, context, 0, 0)
    elif op >= Op.EXTRA_ACTIONS:
        _try_in_full(state, rules, context, 0, 0)


@jit_out_of_line
def _try(state: State, rules: Rules, context: Context, action: Action) -> None:
    """`state` is ours to change, and is left as it was."""
    desk, board, kind = desk_in(context.workspace), state.board, action.kind
    actions = board.actions_left
    copy_record(desk.move.action, action)
    if kind == Kind.PASS:
        board.actions_left = actions * (top(state).step != Step.ACTIONS)
        _note(state, rules, context, desk.threats, desk.cures)
        board.actions_left = actions
    elif kind <= Kind.DISPATCH:
        here = board.position[action.pawn]
        if _is_plain_step(state, action):
            board.position[action.pawn], board.actions_left = action.city, actions - 1
            _note(state, rules, context, desk.threats, desk.cures)
            board.position[action.pawn], board.actions_left = here, actions
        elif kind != Kind.DIRECT_FLIGHT or actions_between(state, rules, here, action.city) > 1:
            _try_in_full(state, rules, context, 0, 0)
    elif kind <= Kind.STATION_FLIGHT:
        cities = places_of_interest(state, rules, desk.threats, desk.cures)
        _try_in_full(state, rules, context, 1 << action.pawn, cities & flight_destinations(state, rules, action.pawn))
    elif kind == Kind.PLAY_EVENT:
        _try_event(state, rules, context, rules.events[state.event_of[action.item]].op)
    else:
        _try_in_full(state, rules, context, 0, 0)


@jit
def _weigh(state: State, rules: Rules, context: Context) -> None:
    desk, weights, outlook = desk_in(context.workspace), weights_in(context.parameters), outlook_in(context.scratch)
    weigh_threats(state, rules, weights, outlook, desk.threats)
    weigh_cures(state, rules, weights, outlook, desk.cures)


@jit_out_of_line
def _extend(state: State, rules: Rules, context: Context) -> None:
    """Try each action after `desk.line`. Events are left for when they can really be played."""
    desk, spare = desk_in(context.workspace), context.spares[BEFORE]
    copy_record(spare.state, state)
    for index in range(desk.line.length):
        play(spare.state, rules, context, desk.line.moves[index])
    if top(spare.state).step != Step.ACTIONS:
        context.scores[desk.line.first] = max(context.scores[desk.line.first], desk.line.worth)
        return
    _weigh(spare.state, rules, context)
    for index in range(list_actions(spare.state, rules, spare.legal)):
        if spare.legal[index].kind != Kind.PLAY_EVENT:
            _try(spare.state, rules, context, spare.legal[index])


@jit_out_of_line
def plan(state: State, rules: Rules, legal: Legal, count: int, context: Context, width: int) -> None:
    """Score each action whose score is above NOT_CONSIDERED by the best turn that starts with it."""
    desk, before, step = desk_in(context.workspace), context.spares[BEFORE].state, top(state).step
    copy_record(before, state)
    _weigh(before, rules, context)
    is_anywhere = step in (Step.DESTINATION, Step.AIRLIFT, Step.STATION_SITE)
    cities = places_of_interest(state, rules, desk.threats, desk.cures) if is_anywhere else -1
    desk.width, desk.level, desk.line.length, desk.beams[0].count = width, 0, 0, 0
    for index in range(count):
        is_considered = context.scores[index] > NOT_CONSIDERED
        context.scores[index], desk.line.first = NOT_CONSIDERED, index
        if is_considered and (legal[index].city == NONE or has(cities, legal[index].city)):
            _try(before, rules, context, legal[index])
    while desk.beams[desk.level].count:
        beam = desk.beams[desk.level]
        desk.level = 1 - desk.level
        desk.beams[desk.level].count = 0
        for index in range(beam.count):
            copy_record(desk.line, beam.lines[index])
            _extend(state, rules, context)

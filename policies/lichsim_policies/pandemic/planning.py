"""Plans the rest of a turn by beam search: each level extends the best lines of play by one move.

A beam width of 0 stops after the first move.
"""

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
from lichsim_policies.pandemic.pawns import actions_between, places_of_interest, worth_of
from lichsim_policies.pandemic.records import (
    MAX_MOVES,
    CureSummary,
    PlannerWorkspace,
    ThreatSummary,
    outlook_in,
    workspace_in,
)
from lichsim_policies.pandemic.threats import weigh_threats
from lichsim_policies.pandemic.weights import weights_in

NOT_CONSIDERED = -1 << 30
_UNFINISHED = -1 << 26
"""This penalty ranks a first move whose lines were all dropped below any move that starts a whole turn."""
BEFORE, AFTER = range(2)
"""These index `context.spares`, which holds the positions before and after the move that is being tried."""


@jit
def _worth(state: State, rules: Rules, context: Context, threats: ThreatSummary, cures: CureSummary) -> int:
    """Return the worth of a position, and count it as one unit of effort."""
    context.effort += 1
    return worth_of(state, rules, weights_in(context.parameters), outlook_in(context.scratch), threats, cures)


@jit_out_of_line
def _add_to_beam(workspace: PlannerWorkspace, worth: int, fingerprint: int) -> None:
    """Add the current line and move to the beam, replacing its worst line if it is full, unless they are a repeat."""
    beam = workspace.beams[workspace.level]
    for index in range(beam.count):
        if beam.lines[index].worth == worth and beam.lines[index].fingerprint == fingerprint:
            return
    line = beam.lines[beam.count if beam.count < workspace.width else beam.worst]
    beam.count = min(beam.count + 1, workspace.width)
    copy_record(line, workspace.line)
    copy_record(line.moves[line.length], workspace.move)
    line.length, line.worth, line.fingerprint = line.length + 1, worth, fingerprint
    worst, least = 0, beam.lines[0].worth
    for index in range(beam.count if beam.count == workspace.width else 0):
        worst, least = index if beam.lines[index].worth < least else worst, min(least, beam.lines[index].worth)
    beam.worst = worst


@jit_out_of_line
def _score_position(state: State, rules: Rules, context: Context, threats: ThreatSummary, cures: CureSummary) -> None:
    """Score the position that the current move has reached, and keep its line if it is good and the turn goes on."""
    workspace, board, worth = (
        workspace_in(context.workspace),
        state.board,
        _worth(state, rules, context, threats, cures),
    )
    goes_on = board.actions_left > 0 and board.ending == Ending.NOT_YET and workspace.line.length + 1 < MAX_MOVES
    if goes_on and workspace.width:
        beam, fingerprint = workspace.beams[workspace.level], board.actions_left + 0
        if beam.count < workspace.width or worth > beam.lines[beam.worst].worth:
            for player in range(rules.player_count):
                fingerprint = fingerprint << 6 | board.position[player]
            _add_to_beam(workspace, worth, fingerprint)
        worth += _UNFINISHED + workspace.line.length * (-_UNFINISHED // MAX_MOVES // 2)
    context.scores[workspace.line.first] = max(context.scores[workspace.line.first], worth)


@jit
def _is_plain_step(state: State, action: Action) -> bool:
    """Return whether a move costs one action and changes only a pawn's city, so the engine need not play it."""
    traits, player = state.traits, state.board.current
    costs_more = traits[player, Trait.STATION_EXIT_ACTIONS] | traits[player, Trait.FULL_CITY_EXIT_CARDS]
    clears = traits[action.pawn, Trait.CLEARS_CURED] * state.board.cured
    return action.kind != Kind.DIRECT_FLIGHT and not (costs_more | clears | has(state.campaign.collapsing, action.city))


@jit_out_of_line
def _try_in_full(state: State, rules: Rules, context: Context, pawns: int, cities: int) -> None:
    """Play the current move with the engine, on a copy of the state, and score the result.

    If the move puts one of `pawns` in one of `cities`, it is played once, and each pair is scored on that one result.
    """
    workspace, after, board = workspace_in(context.workspace), context.spares[AFTER].state, state.board
    weights, outlook, move = weights_in(context.parameters), outlook_in(context.scratch), workspace.move
    copy_record(after, state)
    if pawns:
        move.pawn = lowest_bit(pawns)
        move.city = board.position[move.pawn]
    play(after, rules, context, move)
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
    if not pawns:
        _score_position(after, rules, context, threats, cures)
    while pawns:
        move.pawn, places = lowest_bit(pawns), cities
        pawns &= pawns - 1
        here = board.position[move.pawn]
        while places:
            move.city = lowest_bit(places)
            places &= places - 1
            if actions_between(state, rules, here, move.city) > 1:
                after.board.position[move.pawn] = move.city
                _score_position(after, rules, context, threats, cures)
        after.board.position[move.pawn] = here


@jit
def _try_event(state: State, rules: Rules, context: Context, op: int) -> None:
    """Score an event with each of its promising targets. Events that work on the infection deck are skipped."""
    workspace = workspace_in(context.workspace)
    if op == Op.MOVE_PAWN:
        cities = places_of_interest(state, rules, workspace.threats, workspace.cures)
        _try_in_full(state, rules, context, (1 << rules.player_count) - 1, cities)
    elif op == Op.BUILD:
        for player in range(rules.player_count):
            workspace.move.city = state.board.position[player]
            if has(station_sites(state, rules), workspace.move.city):
                _try_in_full(state, rules, context, 0, 0)
    elif op >= Op.EXTRA_ACTIONS:
        _try_in_full(state, rules, context, 0, 0)


@jit_out_of_line
def _try(state: State, rules: Rules, context: Context, action: Action) -> None:
    """Score an action as the next move of the current line. `state` is changed on the way, and then restored."""
    workspace, board, kind = workspace_in(context.workspace), state.board, action.kind
    actions = board.actions_left
    copy_record(workspace.move.action, action)
    if kind == Kind.PASS:
        board.actions_left = actions * (top(state).step != Step.ACTIONS)
        _score_position(state, rules, context, workspace.threats, workspace.cures)
        board.actions_left = actions
    elif kind <= Kind.DISPATCH:
        here = board.position[action.pawn]
        if _is_plain_step(state, action):
            board.position[action.pawn], board.actions_left = action.city, actions - 1
            _score_position(state, rules, context, workspace.threats, workspace.cures)
            board.position[action.pawn], board.actions_left = here, actions
        elif kind != Kind.DIRECT_FLIGHT or actions_between(state, rules, here, action.city) > 1:
            _try_in_full(state, rules, context, 0, 0)
    elif kind <= Kind.STATION_FLIGHT:
        cities = places_of_interest(state, rules, workspace.threats, workspace.cures)
        _try_in_full(state, rules, context, 1 << action.pawn, cities & flight_destinations(state, rules, action.pawn))
    elif kind == Kind.PLAY_EVENT:
        _try_event(state, rules, context, rules.events[state.event_of[action.item]].op)
    else:
        _try_in_full(state, rules, context, 0, 0)


@jit
def _weigh(state: State, rules: Rules, context: Context) -> None:
    """Summarize the cubes and the cards of a position into the workspace."""
    workspace, weights, outlook = (
        workspace_in(context.workspace),
        weights_in(context.parameters),
        outlook_in(context.scratch),
    )
    weigh_threats(state, rules, weights, outlook, workspace.threats)
    weigh_cures(state, rules, weights, outlook, workspace.cures)


@jit_out_of_line
def _extend(state: State, rules: Rules, context: Context) -> None:
    """Replay the current line, and try each action after it. Events wait until they can really be played."""
    workspace, spare = workspace_in(context.workspace), context.spares[BEFORE]
    copy_record(spare.state, state)
    for index in range(workspace.line.length):
        play(spare.state, rules, context, workspace.line.moves[index])
    if top(spare.state).step != Step.ACTIONS:
        context.scores[workspace.line.first] = max(context.scores[workspace.line.first], workspace.line.worth)
        return
    _weigh(spare.state, rules, context)
    for index in range(list_actions(spare.state, rules, spare.legal)):
        if spare.legal[index].kind != Kind.PLAY_EVENT:
            _try(spare.state, rules, context, spare.legal[index])


@jit_out_of_line
def plan(state: State, rules: Rules, legal: Legal, count: int, context: Context, width: int) -> None:
    """Score each action whose score is above NOT_CONSIDERED by the best turn that starts with it."""
    workspace, before, step = workspace_in(context.workspace), context.spares[BEFORE].state, top(state).step
    copy_record(before, state)
    _weigh(before, rules, context)
    is_anywhere = step in (Step.DESTINATION, Step.AIRLIFT, Step.STATION_SITE)
    cities = places_of_interest(state, rules, workspace.threats, workspace.cures) if is_anywhere else -1
    workspace.width, workspace.level, workspace.line.length, workspace.beams[0].count = width, 0, 0, 0
    for index in range(count):
        is_considered = context.scores[index] > NOT_CONSIDERED
        context.scores[index], workspace.line.first = NOT_CONSIDERED, index
        if is_considered and (legal[index].city == NONE or has(cities, legal[index].city)):
            _try(before, rules, context, legal[index])
    while workspace.beams[workspace.level].count:
        beam = workspace.beams[workspace.level]
        workspace.level = 1 - workspace.level
        workspace.beams[workspace.level].count = 0
        for index in range(beam.count):
            copy_record(workspace.line, beam.lines[index])
            _extend(state, rules, context)

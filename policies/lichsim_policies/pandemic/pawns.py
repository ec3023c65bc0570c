"""Values a whole position, adding how near the pawns are to cubes, to each other and to stations."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Ending, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.records import CureSummary, DeckOutlook, ThreatSummary, Trip
from lichsim_policies.pandemic.weights import FAR, Weights

WINNING = 1 << 24
"""A won game is worth this much, which is more than any other position."""


@jit
def actions_between(state: State, rules: Rules, start: int, end: int) -> int:
    """Return the actions that it takes to get from one city to another by road and shuttle, at most FAR."""
    return min(rules.distance[start, end], state.board.to_station[start] + 1 + state.board.to_station[end], FAR)


@jit
def _trip_worth(state: State, rules: Rules, weights: Weights, trip: Trip) -> tuple[int, int]:
    """Return the share of a trip's gain that counts already, in 1024ths, and the actions needed to finish the trip.

    The actions are given as FAR unless the current player could finish the trip alone.
    """
    board, city = state.board, trip.city
    here, is_mine = board.position[trip.player], trip.player == board.current
    if trip.partner == NONE:
        steps = min(board.to_station[here], FAR) if city == NONE else actions_between(state, rules, here, city)
        return weights.lab[steps] + 0, steps if is_mine else FAR
    there, is_theirs = board.position[trip.partner], trip.partner == board.current
    if city == NONE:
        steps = actions_between(state, rules, here, there)
        return weights.visit[steps] + 0, steps if is_mine | is_theirs else FAR
    one, other = actions_between(state, rules, here, city), actions_between(state, rules, there, city)
    is_waiting = (min(one, other) == 0) & (one + other < rules.actions)
    can_come = is_mine & (other == 0) | is_theirs & (one == 0)
    share = weights.meeting[min(one + other, FAR)] + 10 * weights.waiting_percent * is_waiting
    return min(share, 1000), one + other if can_come else FAR


@jit
def guarded_cities(state: State, rules: Rules) -> int:
    """Return the cities that a pawn keeps in quarantine."""
    cities = 0
    for player in range(rules.player_count):
        here = state.board.position[player]
        cities |= (rules.neighbours[here] | 1 << here) * (state.traits[player, Trait.QUARANTINES] > 0)
    return cities


@jit
def _scar_risk(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook) -> int:
    """Return the cost of the pawns that stand in full cities, where an outbreak would scar them."""
    risk = 0
    for player in range(rules.player_count):
        here = state.board.position[player]
        risk += outlook.threat[here] * has(state.board.full[rules.disease[here]], here)
    return risk * weights.scar_percent // 100


@jit_out_of_line
def worth_of(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, threats: ThreatSummary, cures: CureSummary
) -> int:
    """Return the worth of a whole position, given the summaries of its cubes and its cards.

    The actions left in the turn earn part of the best treatment or trip that they can still reach.
    """
    board, actions, current = state.board, state.board.actions_left + 0, state.board.current
    if board.ending == Ending.OBJECTIVES:
        return WINNING + actions
    # `near` sums the credit for being close to things, in 1024ths of a point. `in_time` is the best gain that this turn
    # can still reach, in hundredths. `medics` is the mask of the players who remove all cubes when they treat.
    near = in_time = best = medics = 0
    first_to_station = FAR
    for player in range(rules.player_count):
        steps = min(board.to_station[board.position[player]], FAR)
        near, first_to_station = near - 1024 * weights.near_station * steps, min(first_to_station, steps)
        medics |= int(state.traits[player, Trait.TREATS_ALL] > 0) << player
    medic, guarded = board.position[lowest_bit(medics) if medics else 0], guarded_cities(state, rules)
    # With fewer than four players, some of these are the same pawn.
    after, last = state.next_player[current], state.next_player[state.next_player[current]]
    here, second = board.position[current], board.position[after]
    third, fourth = board.position[last], board.position[state.next_player[last]]
    medic_percent = weights.thorough_cover_percent * (medics != 0)
    treat_percent = min(weights.treat_in_time_percent, 95) * (3 + has(medics, current)) // 4
    for index in range(threats.count):
        target = threats.targets[index]
        city, by_air = target.city, min(board.to_station[target.city] + 1, FAR)
        steps = min(rules.distance[city, here], by_air + board.to_station[here])
        on_foot = min(rules.distance[city, second], rules.distance[city, third], rules.distance[city, fourth])
        nearest = min(steps, on_foot, by_air + first_to_station, FAR)
        by_medic = (
            weights.cover[min(rules.distance[city, medic], by_air + board.to_station[medic], FAR)] * medic_percent
        )
        share = weights.cover[nearest] + by_medic // 128 + 10 * weights.quarantine_percent * has(guarded, target.city)
        near += target.cost * min(share, 1000)
        in_time = max(in_time, (target.cost * treat_percent - 100 * weights.step * steps) * (steps < actions))
    for index in range(cures.count):
        trip = cures.trips[index]
        share, steps = _trip_worth(state, rules, weights, trip)
        best = max(best, trip.gain * share)
        near, best = near + best * trip.ends_group, best * (not trip.ends_group)
        gain = trip.gain * min(weights.share_in_time_percent, 95) - 100 * weights.step * steps
        in_time = max(in_time, gain * (steps < min(actions, FAR)))
    worth = threats.worth + cures.worth + (near >> 10) + in_time // 100 + weights.action * actions
    return worth - _scar_risk(state, rules, weights, outlook) if rules.is_campaign else worth


@jit
def places_of_interest(state: State, rules: Rules, threats: ThreatSummary, cures: CureSummary) -> int:
    """Return the only destinations that are tried for a move to anywhere: stations, pawns and targets."""
    cities = state.board.stations
    for player in range(rules.player_count):
        cities |= 1 << state.board.position[player]
    for index in range(threats.count):
        cities |= 1 << threats.targets[index].city
    for index in range(cures.count):
        cities |= int(cures.trips[index].city != NONE) << max(0, cures.trips[index].city)
    return cities

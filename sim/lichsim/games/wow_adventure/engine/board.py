"""Spaces: where a character can go, and the markers of undefeated enemies."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.cards import discard_card, is_fierce, pick_up
from lichsim.games.wow_adventure.engine.codes import MOST, SPAN, Event, Kind, Step
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, Legal, State, push_for

_HALF = 62
"""There are too many spaces for one mask, so a set of them is split into two masks at this space."""


@jit
def is_pinned(state: State, seat: int) -> bool:
    """Return whether a fierce enemy keeps the character from leaving its space."""
    return state.fierce_at[state.players[seat].space] > 0


@jit
def is_in_city(state: State, rules: Rules, seat: int) -> bool:
    """Return whether the character stands in a city."""
    return rules.spaces[state.players[seat].space].is_city


@jit
def arrive(state: State, chance: Chance, seat: int, space: int) -> None:
    """Put the character on a space."""
    state.players[seat].space = space
    note(chance.log, Event.ARRIVE, seat, space, 0)


@jit_out_of_line
def _search_walks(state: State, rules: Rules, legal: Legal, count: int, seat: int, most: int) -> int:
    """Do the work of `list_walks` by a breadth-first search that stops at fierce enemies.

    The list of legal actions doubles as the queue of the search.
    """
    here, steps, level, place = state.players[seat].space + 0, 0, state.players[seat].level, count
    low, high = (1 << here, 0) if here < _HALF else (0, 1 << here - _HALF)
    while steps < most:
        space = rules.spaces[here]
        for index in range(space.neighbour_count * (state.fierce_at[here] == 0)):
            other = space.neighbours[index] + 0
            is_seen = has(low, other) if other < _HALF else has(high, other - _HALF)
            if not is_seen and rules.spaces[other].level <= level:
                low, high = (low | 1 << other, high) if other < _HALF else (low, high | 1 << other - _HALF)
                action = legal[count]
                action.kind, action.item, action.extra = Kind.GO, other, steps + 1
                count += 1
        if place == count:
            break
        here, steps, place = legal[place].item + 0, legal[place].extra + 0, place + 1
    return count


@jit_out_of_line
def list_walks(state: State, rules: Rules, legal: Legal, count: int, seat: int, most: int) -> int:
    """Add a GO action for each space within `most` steps to the first `count` of `legal`, and return the new count.

    The rules record lists these spaces in advance, so a search is needed only if a fierce enemy may be in the way.
    """
    here, level, is_barred = state.players[seat].space, state.players[seat].level, False
    for place in range(state.marker_count):
        space = state.markers[place].space
        is_barred |= (state.fierce_at[space] > 0) & (rules.distance[here, space] < most)
    if is_barred:
        return _search_walks(state, rules, legal, count, seat, most)
    place = 1
    while place < rules.space_count and rules.walks[level, here, place] <= min(most, UNREACHABLE - 1):
        action = legal[count]
        action.kind, action.item, action.extra = (
            Kind.GO,
            rules.nearest[level, here, place],
            rules.walks[level, here, place],
        )
        count, place = count + 1, place + 1
    return count


@jit
def distance_to_city(rules: Rules, space: int) -> int:
    """Return the distance from a space to the nearest city."""
    least = MOST
    for other in range(rules.space_count):
        if rules.spaces[other].is_city:
            least = min(least, rules.distance[space, other])
    return least


@jit
def distance_to_marker(state: State, rules: Rules, space: int) -> int:
    """Return the distance from a space to the nearest undefeated enemy."""
    least = MOST
    for place in range(state.marker_count):
        least = min(least, rules.distance[space, state.markers[place].space])
    return least


@jit_out_of_line
def place_marker(state: State, rules: Rules, chance: Chance, card: int, space: int) -> None:
    """Leave an undefeated enemy on a space, or discard it in a city.

    If every marker is in use, the active player first removes one of the nearest.
    """
    if rules.spaces[space].is_city or rules.enemy_markers == 0:
        discard_card(state, rules, card)
    elif state.marker_count == rules.enemy_markers:
        push_for(state, Step.MARKER, state.turn_seat, NONE, card, space, NONE)
    else:
        pick_up(state, rules, card)
        state.decks[card // SPAN].loose &= ~(1 << card % SPAN)
        marker = state.markers[state.marker_count]
        marker.card, marker.space = card, space
        state.marker_count += 1
        state.fierce_at[space] += is_fierce(state, rules, card)
        note(chance.log, Event.MARKER, state.turn_seat, space, is_fierce(state, rules, card))


@jit
def is_on_track(state: State, card: int) -> bool:
    """Return whether a card is among the undefeated enemies."""
    place = 0
    while place < state.marker_count and state.markers[place].card != card:
        place += 1
    return place < state.marker_count

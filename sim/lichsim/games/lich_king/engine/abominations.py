"""Runs the abomination step, in which each abomination moves toward the nearest hero and may strike."""

from lichsim.compiler.jit import jit
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.log import note
from lichsim.engine.primitives import lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import add_abominations, area, heroes_in
from lichsim.games.lich_king.engine.codes import Event, Kind, Place, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, pop, push, top
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def activate_abominations(state: State) -> None:
    """Put a move on the stack for each abomination. Their damage lands together, once all have moved."""
    push(state, Step.WOUNDS, state.current, NONE, 0)
    spaces = state.abomination_spaces
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        for _ in range(state.abominations[space]):
            push(state, Step.ABOMINATION_MOVE, state.current, space, 0)


@jit
def distance_to_heroes(state: State, rules: Rules, space: int) -> int:
    """Return the number of steps from `space` to the nearest hero."""
    nearest = UNREACHABLE
    for hero in range(rules.hero_count):
        nearest = min(nearest, rules.distance[state.citadel_open, space, state.position[hero]])
    return nearest


@jit
def abomination_moves(state: State, rules: Rules, space: int) -> int:
    """Return a mask of where an abomination on `space` can go: one step along any shortest path to a nearest hero."""
    distance = distance_to_heroes(state, rules, space)
    closer = 0
    for hero in range(rules.hero_count):
        closer |= rules.within[state.citadel_open, max(0, distance - 1), state.position[hero]]
    return closer & area(state, rules, Place.CONNECTED if distance else Place.HERE, space)


@jit
def move_abomination(state: State, rules: Rules, chance: Chance, destination: int) -> None:
    """Move the abomination of the top frame. If a hero is on `destination`, its strike comes next."""
    frame = top(state)
    add_abominations(state, frame.space, -1)
    add_abominations(state, destination, 1)
    note(chance.log, Event.ABOMINATION_MOVE, frame.space, destination, 0)
    frame.space = destination
    frame.step = Step.ABOMINATION_STRIKE
    if not heroes_in(state, rules, 1 << destination):
        pop(state)


@jit
def list_victims(state: State, rules: Rules, legal: Legal, space: int) -> int:
    """List the heroes that an abomination on `space` can strike, and return their number."""
    count = 0
    for hero in range(rules.hero_count):
        if state.position[hero] == space:
            count = offer(legal, count, Kind.CHOOSE, hero, space, NONE)
    return count

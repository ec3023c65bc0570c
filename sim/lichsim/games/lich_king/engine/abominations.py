"""Runs the abomination step, in which each abomination moves toward the nearest hero and may strike."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import add_abominations, area, heroes_on
from lichsim.games.lich_king.engine.codes import ANYONE, Activity, Event, Kind, Place, Stat, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, pop, push, top
from lichsim.games.lich_king.engine.standing import has_modifiers, standing_here
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def activate_abominations(state: State) -> None:
    """Put a move on the stack for each abomination. Their damage lands together, once all have moved."""
    push(state, Step.ABOMINATION_WOUNDS, state.current, NONE, 0)
    spaces = state.abomination_spaces
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        for _ in range(state.abominations[space]):
            push(state, Step.ABOMINATION_MOVE, state.current, space, 0)


@jit_rarely_run
def _greatest_threats(state: State, rules: Rules, heroes: int) -> int:
    prey = most = 0
    for hero in range(rules.hero_count):
        threat = standing_here(state, rules, Stat.ADD_THREAT, hero)
        if has(heroes, hero) and (prey == 0 or threat >= most):
            prey, most = 1 << hero | (prey if threat == most else 0), threat
    return prey


@jit
def _prey_among(state: State, rules: Rules, heroes: int) -> int:
    """Return those of the mask `heroes` whom abominations go for: all of them, unless some have more threat."""
    return (
        _greatest_threats(state, rules, heroes)
        if has_modifiers(state, rules, Activity.GENERAL, Stat.ADD_THREAT, ANYONE)
        else heroes
    )


@jit
def _pursuit(state: State, rules: Rules, space: int) -> tuple[int, int]:
    """Return the steps from `space` to the nearest heroes whom abominations go for, and the spaces nearer to those."""
    nearest, closer, prey = UNREACHABLE, 0, _prey_among(state, rules, (1 << rules.hero_count) - 1)
    while prey:
        goal = state.position[lowest_bit(prey)]
        prey &= prey - 1
        distance = rules.distance[state.citadel_open, space, goal]
        spaces = rules.within[state.citadel_open, max(0, distance - 1), goal]
        # A negated truth value is all ones or all zeros, which selects without a branch.
        closer = closer & -int(distance >= nearest) | spaces & -int(distance <= nearest)
        nearest = min(nearest, distance)
    return nearest, closer


@jit
def distance_to_heroes(state: State, rules: Rules, space: int) -> int:
    """Return the number of steps from `space` to the nearest hero whom abominations go for."""
    return _pursuit(state, rules, space)[0]


@jit
def abomination_moves(state: State, rules: Rules, space: int) -> int:
    """Return a mask of where an abomination on `space` can go: one step along any shortest path to a nearest hero."""
    return _pursuit(state, rules, space)[1] & area(state, rules, Place.NEARBY, space)


@jit
def move_abomination(state: State, rules: Rules, chance: Chance, destination: int) -> None:
    """Move the abomination of the top frame. If a hero is on `destination`, its strike comes next."""
    frame = top(state)
    add_abominations(state, frame.space, -1)
    add_abominations(state, destination, 1)
    note(chance.log, Event.ABOMINATION_MOVE, frame.space, destination, 0)
    frame.space = destination
    frame.step = Step.ABOMINATION_STRIKE
    if not heroes_on(state, rules, destination):
        pop(state)


@jit
def list_victims(state: State, rules: Rules, legal: Legal, space: int) -> int:
    """List the heroes that an abomination on `space` can strike, and return their number."""
    count, victims = 0, _prey_among(state, rules, heroes_on(state, rules, space))
    while victims:
        count = offer(legal, count, Kind.CHOOSE, lowest_bit(victims), space, NONE)
        victims &= victims - 1
    return count

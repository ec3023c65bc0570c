"""Changes to the cubes, research stations and pawns on the board."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.games.pandemic.engine.codes import Event, Step, Trait
from lichsim.games.pandemic.engine.objectives import check_objectives
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def add_cubes(state: State, rules: Rules, disease: int, city: int, cubes: int) -> None:
    """Move cubes from the supply to a city, or back if `cubes` is negative. This never causes an outbreak."""
    board, others = state.board, ~(1 << city)
    total = board.cubes[disease, city] + cubes
    board.cubes[disease, city] = total
    board.supply[disease] -= cubes
    board.infected[disease] = board.infected[disease] & others | int(total > 0) << city
    board.stacked[disease] = board.stacked[disease] & others | int(total > 1) << city
    board.full[disease] = board.full[disease] & others | int(total == rules.cubes_per_city) << city


@jit
def check_eradication(state: State, rules: Rules, chance: Chance, disease: int) -> None:
    """Eradicate a disease if it is cured and has no cube left on the board."""
    board = state.board
    if has(board.cured & ~board.eradicated, disease) and board.infected[disease] == 0:
        board.eradicated |= 1 << disease
        note(chance.log, Event.ERADICATE, disease, 0, 0)
        check_objectives(state, rules, chance)


@jit
def remove_cubes(state: State, rules: Rules, chance: Chance, disease: int, city: int, cubes: int) -> None:
    """Return cubes from a city to the supply, which may eradicate their disease."""
    add_cubes(state, rules, disease, city, -cubes)
    note(chance.log, Event.CUBES_REMOVED, disease, city, cubes)
    check_eradication(state, rules, chance, disease)


@jit_out_of_line
def clear_cured(state: State, rules: Rules, chance: Chance, pawn: int) -> None:
    """Remove the cubes of every cured disease from the pawn's city, as the Medic does."""
    city = state.board.position[pawn]
    for disease in range(rules.disease_count):
        if has(state.board.cured, disease) and state.board.cubes[disease, city]:
            note(chance.log, Event.CLEAR, pawn, 0, 0)
            remove_cubes(state, rules, chance, disease, city, state.board.cubes[disease, city])


@jit
def move_pawn(state: State, rules: Rules, chance: Chance, pawn: int, city: int, kind: int) -> None:
    """Put a pawn in a city, at no cost. `kind` tells the log how it got there."""
    state.board.position[pawn] = city
    note(chance.log, Event.MOVE, pawn, city, kind)
    if state.board.cured and state.traits[pawn, Trait.CLEARS_CURED]:
        clear_cured(state, rules, chance, pawn)


@jit_out_of_line
def set_stations(state: State, rules: Rules, stations: int) -> None:
    """Replace the set of cities with a station, and update each city's distance to the nearest one."""
    board = state.board
    board.stations = stations
    for city in range(rules.city_count):
        board.to_station[city] = UNREACHABLE
    while stations:
        station = lowest_bit(stations)
        stations &= stations - 1
        for city in range(rules.city_count):
            board.to_station[city] = min(board.to_station[city], rules.distance[station, city])


@jit
def station_sites(state: State, rules: Rules) -> int:
    """Return the cities where a station can be built."""
    return rules.cities & ~state.board.stations & ~state.campaign.rioting


@jit_out_of_line
def build_station(state: State, rules: Rules, chance: Chance, city: int) -> None:
    """Build a station. If the supply is empty, first ask the current player which one to take from the board."""
    if count_bits(state.board.stations) >= rules.stations:
        push(state, Step.STATION_TO_MOVE, state.board.current, city, 0)
        return
    set_stations(state, rules, state.board.stations | 1 << city)
    note(chance.log, Event.BUILD, city, 0, 0)
    check_objectives(state, rules, chance)


@jit
def remove_station(state: State, rules: Rules, chance: Chance, city: int) -> None:
    """Return a city's station to the supply."""
    set_stations(state, rules, state.board.stations & ~(1 << city))
    note(chance.log, Event.STATION_REMOVED, city, 0, 0)

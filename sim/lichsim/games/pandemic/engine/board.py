"""Cubes, stations and pawns."""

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
    """Take them from the supply or, for a negative number, put them back."""
    board, others = state.board, ~(1 << city)
    total = board.cubes[disease, city] + cubes
    board.cubes[disease, city] = total
    board.supply[disease] -= cubes
    board.infected[disease] = board.infected[disease] & others | int(total > 0) << city
    board.stacked[disease] = board.stacked[disease] & others | int(total > 1) << city
    board.full[disease] = board.full[disease] & others | int(total == rules.cubes_per_city) << city


@jit
def check_eradication(state: State, rules: Rules, chance: Chance, disease: int) -> None:
    board = state.board
    if has(board.cured & ~board.eradicated, disease) and board.infected[disease] == 0:
        board.eradicated |= 1 << disease
        note(chance.log, Event.ERADICATE, disease, 0, 0)
        check_objectives(state, rules, chance)


@jit
def remove_cubes(state: State, rules: Rules, chance: Chance, disease: int, city: int, cubes: int) -> None:
    add_cubes(state, rules, disease, city, -cubes)
    note(chance.log, Event.CUBES_REMOVED, disease, city, cubes)
    check_eradication(state, rules, chance, disease)


@jit_out_of_line
def clear_cured(state: State, rules: Rules, chance: Chance, pawn: int) -> None:
    city = state.board.position[pawn]
    for disease in range(rules.disease_count):
        if has(state.board.cured, disease) and state.board.cubes[disease, city]:
            note(chance.log, Event.CLEAR, pawn, 0, 0)
            remove_cubes(state, rules, chance, disease, city, state.board.cubes[disease, city])


@jit
def move_pawn(state: State, rules: Rules, chance: Chance, pawn: int, city: int, kind: int) -> None:
    state.board.position[pawn] = city
    note(chance.log, Event.MOVE, pawn, city, kind)
    if state.board.cured and state.traits[pawn, Trait.CLEARS_CURED]:
        clear_cured(state, rules, chance, pawn)


@jit_out_of_line
def set_stations(state: State, rules: Rules, stations: int) -> None:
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
    return rules.cities & ~state.board.stations & ~state.campaign.rioting


@jit_out_of_line
def build_station(state: State, rules: Rules, chance: Chance, city: int) -> None:
    """If none is left in the supply, the players first choose one to take from the board."""
    if count_bits(state.board.stations) >= rules.stations:
        push(state, Step.STATION_TO_MOVE, state.board.current, city, 0)
        return
    set_stations(state, rules, state.board.stations | 1 << city)
    note(chance.log, Event.BUILD, city, 0, 0)
    check_objectives(state, rules, chance)


@jit
def remove_station(state: State, rules: Rules, chance: Chance, city: int) -> None:
    set_stations(state, rules, state.board.stations & ~(1 << city))
    note(chance.log, Event.STATION_REMOVED, city, 0, 0)

"""How diseases spread: infections, epidemics and outbreaks."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.masks import where_any
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import add_cubes
from lichsim.games.pandemic.engine.cards import check_every_hand_later
from lichsim.games.pandemic.engine.codes import Cause, Ending, Event, Step, Trait
from lichsim.games.pandemic.engine.events import MID_EPIDEMIC, open_window
from lichsim.games.pandemic.engine.infection_deck import draw_infection_card
from lichsim.games.pandemic.engine.objectives import end_game
from lichsim.games.pandemic.engine.panic import raise_panic
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def protected_cities(state: State, rules: Rules, disease: int) -> int:
    """Return the cities where no cube of this disease can be placed."""
    board = state.board
    cities = -int(has(board.eradicated, disease))  # -1 has every bit set, so it stands for all cities.
    guards = where_any(state.trait_masks, 1 << Trait.QUARANTINES | int(has(board.cured, disease)) << Trait.CLEARS_CURED)
    while guards:
        player = lowest_bit(guards)
        guards &= guards - 1
        here = board.position[player]
        cities |= (rules.neighbours[here] | 1 << here) * (state.traits[player, Trait.QUARANTINES] > 0)
        cities |= int((state.traits[player, Trait.CLEARS_CURED] > 0) & has(board.cured, disease)) << here
    return cities


@jit
def place_cubes(state: State, rules: Rules, chance: Chance, disease: int, city: int, cubes: int) -> bool:
    """Place cubes in a city, and return whether the supply had enough. If it did not, the game is lost."""
    placed = min(cubes, state.board.supply[disease])
    if placed:
        add_cubes(state, rules, disease, city, placed)
        note(chance.log, Event.CUBES_ADDED, disease, city, state.board.cubes[disease, city])
    if placed < cubes:
        end_game(state, Ending.CUBES)
    return placed == cubes


@jit_out_of_line
def outbreak(state: State, rules: Rules, chance: Chance, disease: int, city: int, cause: int) -> None:
    """Resolve an outbreak and its whole chain reaction.

    A campaign follows the chain past the outbreak that loses the game, to learn which cities may panic.
    """
    board, safe = state.board, protected_cities(state, rules, disease)
    waiting, broken_out, outbreaks_left = 1 << city, 0, rules.outbreak_limit - board.outbreaks
    while waiting:
        city = lowest_bit(waiting)
        waiting &= waiting - 1
        broken_out |= 1 << city
        if board.outbreaks < rules.outbreak_limit:
            board.outbreaks += 1
            chance.tally.games[state.campaign.games_played].outbreaks_from[cause] += 1
        note(chance.log, Event.OUTBREAK, disease, city, rules.outbreak_limit - outbreaks_left + count_bits(broken_out))
        if board.outbreaks == rules.outbreak_limit:
            end_game(state, Ending.OUTBREAKS)
            if not rules.is_campaign:
                return
        reached, cause = rules.neighbours[city] & ~safe & ~broken_out, Cause.CHAIN + 0
        waiting |= reached & board.full[disease]
        reached &= ~board.full[disease]
        while reached:
            if not place_cubes(state, rules, chance, disease, lowest_bit(reached), 1):
                reached = waiting = 0
            reached &= reached - 1
    if rules.is_campaign and state.stack[0].step == Step.INFECT:
        check_every_hand_later(state, rules)
    if rules.is_campaign and count_bits(broken_out) > outbreaks_left:
        board.choices = broken_out
        push(state, Step.PANIC, board.current, NONE, outbreaks_left)
    elif rules.is_campaign:
        while broken_out:
            raise_panic(state, rules, chance, lowest_bit(broken_out))
            broken_out &= broken_out - 1


@jit
def infect(state: State, rules: Rules, chance: Chance, from_bottom: bool) -> None:
    """Draw an infection card and infect its city. A card from the bottom is an epidemic's, and fills the city."""
    city = draw_infection_card(state, chance, from_bottom)
    if city == NONE:
        return
    disease = rules.disease[city]
    if has(protected_cities(state, rules, disease), city):
        note(chance.log, Event.SPARED, disease, city, int(has(state.board.eradicated, disease)))
        return
    cubes = rules.cubes_per_city + 0 if from_bottom else 1
    room = rules.cubes_per_city - state.board.cubes[disease, city]
    if place_cubes(state, rules, chance, disease, city, min(cubes, room)) and cubes > room:
        outbreak(state, rules, chance, disease, city, Cause.EPIDEMIC if from_bottom else Cause.INFECTION)


@jit_out_of_line
def epidemic(state: State, rules: Rules, chance: Chance) -> None:
    """Raise the infection rate and infect the bottom card's city. An event window and the shuffle are queued."""
    state.board.epidemics += 1
    note(chance.log, Event.EPIDEMIC, rules.infection_rates[state.board.epidemics], 0, 0)
    push(state, Step.INTENSIFY, state.board.current, NONE, 0)
    open_window(state, rules, MID_EPIDEMIC)
    infect(state, rules, chance, True)

"""Set-up: seating the players once, then laying out the board and dealing for each game."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import put_on_top, shuffle_into_pile, split_into_piles
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, count_bits, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import derive, open_stream, random_below, random_member, seek_turn
from lichsim.games.pandemic.engine.board import add_cubes, set_stations
from lichsim.games.pandemic.engine.codes import Event, Step
from lichsim.games.pandemic.engine.infection_deck import draw_infection_card
from lichsim.games.pandemic.engine.panic import take_role
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State
from lichsim.games.pandemic.engine.turn import draw_ordinary_card, seek_streams

EPIDEMIC_CARD = 0
"""Epidemics are the only kind of special card in the player deck's piles."""
_SEATING, _FIRST_PLAYER = range(2)


@jit
def _open_streams(chance: Chance, game: int) -> None:
    """Open the random streams of one game of the campaign.

    Each game has its own, so that game N of two campaigns with one seed gets the same random numbers.
    """
    key = derive(chance.key, game)
    streams = (chance.setup, chance.infections, chance.bottom_infections, chance.epidemics, chance.player_cards)
    for source, stream in enumerate(streams):
        open_stream(stream, key, source)


@jit
def sample_chance(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Replace all the random numbers to come with those of `key`, and clear the tally."""
    clear_record(chance.tally)
    chance.key = key
    _open_streams(chance, state.campaign.games_played)
    seek_streams(chance, state.board.turn)


@jit_out_of_line
def seat_players(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Do the set-up that happens only once, however many games follow, and queue the first game."""
    clear_record(state)
    sample_chance(state, rules, chance, key)
    order, waiting = chance.tally.order, (1 << rules.player_count) - 1
    seek_turn(chance.setup, _SEATING)
    for seat in range(rules.player_count):
        order[seat] = random_member(chance.setup, waiting) if rules.random_seating else seat
        waiting &= ~(1 << order[seat])
        take_role(state, rules, seat, rules.lineup[seat])
    for seat in range(rules.player_count):
        state.next_player[order[seat]] = order[(seat + 1) % rules.player_count]
    state.event_cards = cards = rules.event_cards
    while cards:
        state.event_of[lowest_bit(cards)] = lowest_bit(cards) - rules.city_count
        cards &= cards - 1
    state.campaign.funding = rules.first_funding
    state.campaign.starting_stations = 1 << rules.start_city
    push(state, Step.NEW_GAME, 0, NONE, 0)


@jit_out_of_line
def lay_out_board(state: State, rules: Rules, chance: Chance) -> None:
    """Start a game: clear the board, place the stations and first cubes, and ask which events to fund."""
    board, campaign = state.board, state.campaign
    clear_record(board)
    _open_streams(chance, campaign.games_played)
    note(chance.log, Event.NEW_GAME, campaign.month, campaign.tries_used, campaign.funding)
    set_stations(state, rules, campaign.starting_stations)
    for disease in range(rules.disease_count):
        board.supply[disease] = rules.cubes
    put_on_top(board.infections, rules.cities)
    for card in range(rules.starting_infections):
        city = draw_infection_card(state, chance, False)
        add_cubes(state, rules, rules.disease[city], city, rules.starting_cubes[card])
        note(chance.log, Event.CUBES_ADDED, rules.disease[city], city, rules.starting_cubes[card])
    board.deck = rules.cities
    state.stack[0].step = Step.DEAL
    if rules.is_campaign:
        push(state, Step.FUND, 0, NONE, campaign.funding)
    else:
        board.deck |= rules.event_cards


@jit
def _first_player(state: State, rules: Rules, chance: Chance) -> int:
    """Return who plays first.

    With fixed seating that is player 0. Otherwise a campaign picks at random, and a plain game picks whoever holds the
    most populous city.
    """
    first, most = 0, NONE
    if not rules.random_seating:
        return first
    if rules.is_campaign:
        seek_turn(chance.setup, _FIRST_PLAYER)
        return random_below(chance.setup, rules.player_count)
    for player in range(rules.player_count):
        cards = state.board.hands[player] & rules.cities
        while cards:
            population = rules.population[lowest_bit(cards)]
            first, most = player if population > most else first, max(population, most)
            cards &= cards - 1
    return first


@jit
def place_pawns(state: State, rules: Rules, chance: Chance, city: int) -> None:
    """Finish the set-up by placing the pawns and picking the first player.

    The first player is picked last, so that no choice in the set-up can depend on it.
    """
    for player in range(rules.player_count):
        state.board.position[player] = city
    note(chance.log, Event.START, city, 0, 0)
    state.board.current = player = _first_player(state, rules, chance)
    for seat in range(rules.player_count if state.campaign.games_played == 0 else 0):
        chance.tally.order[seat] = player
        player = state.next_player[player] + 0
    state.stack[0].step = Step.BEGIN_TURN


@jit_out_of_line
def deal(state: State, rules: Rules, chance: Chance) -> None:
    """Deal the hands and build the player deck. A campaign then asks for the characters and a starting city.

    The first game's characters are the lineup.
    """
    board = state.board
    for player in range(rules.player_count):
        for _ in range(rules.starting_hand):
            draw_ordinary_card(state, chance, player)
    split_into_piles(board.piles, count_bits(board.deck), max(1, rules.epidemics))
    for pile in range(rules.epidemics):
        shuffle_into_pile(board.piles, pile, EPIDEMIC_CARD)
    if not rules.is_campaign:
        place_pawns(state, rules, chance, rules.start_city)
        return
    push(state, Step.START_CITY, 0, NONE, 0)
    may_change = state.campaign.games_played > 0 and not rules.keeps_characters
    for player in range(rules.player_count):
        if may_change or state.campaign.characters[player].role == rules.role_count:
            push(state, Step.RECRUIT, player, NONE, 0)

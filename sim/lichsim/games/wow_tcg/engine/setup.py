"""Seats the players, and deals opening hands and mulligans."""

from lichsim.compiler.jit import jit
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import derive, game_key, open_stream, random_member
from lichsim.games.wow_tcg.engine import piles
from lichsim.games.wow_tcg.engine.codes import HERO_KIND, MAX_PLAYERS, SPAN, Ask, Event, Zone
from lichsim.games.wow_tcg.engine.copying import clear_state
from lichsim.games.wow_tcg.engine.pieces import enter_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Chance, State, ask
from lichsim.games.wow_tcg.engine.turn import begin_turn

_SEATING_SOURCE, _DICE_SOURCE = MAX_PLAYERS, MAX_PLAYERS + 1


@jit
def open_streams(rules: Rules, chance: Chance, key: int) -> None:
    """Open the streams of the decks and the dice. A deck's stream goes by its place in the order of play."""
    for place in range(rules.players):
        open_stream(chance.decks[chance.tally.order[place]], key, place)
    open_stream(chance.dice, key, _DICE_SOURCE)


@jit
def _seat_players(rules: Rules, chance: Chance, key: int, shift: int) -> None:
    """Write the order of play, in which the teams alternate. Each step of `shift` moves everyone on one place."""
    order, waiting, players = chance.tally.order, (1 << rules.players) - 1, rules.players
    open_stream(chance.seating, derive(key, _SEATING_SOURCE), 0)
    unseated_sides = waiting
    for place in range(players):
        side = unseated_sides if place < rules.sides else rules.friends[order[(place - rules.sides + shift) % players]]
        # The first entrant anchors the circle, so that the shift alone says where they sit.
        is_drawn = place > 0 and rules.random_seating
        seat = random_member(chance.seating, side & waiting) if is_drawn else lowest_bit(side & waiting)
        order[(place + shift) % players] = seat
        waiting &= ~(1 << seat)
        unseated_sides &= ~rules.friends[seat]


@jit
def lay_out(state: State, rules: Rules, chance: Chance) -> None:
    """Set up a game, up to the first mulligan.

    With random seating, as many games in a row as there are players share one deal, each with the seats moved on.
    """
    clear_state(state)
    state.player_count, chance.steps = rules.players, 0
    clear_record(chance.tally)
    rotation = rules.players + 0 if rules.random_seating else 1
    key, order = game_key(chance.seed, chance.game_index // rotation), chance.tally.order
    _seat_players(rules, chance, key, chance.game_index % rotation)
    open_streams(rules, chance, key)
    chance.tally.winner = state.attacker = state.defender = NONE
    state.turn_seat = state.regular_seat = order[0]
    for place in range(rules.players):
        seat = order[place]
        player, deck = state.players[seat], rules.decks[seat]
        player.next_seat = order[(place + 1) % rules.players]
        player.weapon = player.unspent_quest = NONE
        for kind in range(deck.kinds):
            piles.add(player.piles[Zone.DECK], kind, deck.copies[kind])
        enter_play(state, rules, chance, seat * SPAN + HERO_KIND, seat, NONE)
        piles.draw(state, rules, chance, seat, rules.opening_hand)
    ask(state, Ask.MULLIGAN, state.turn_seat)


@jit
def decide_mulligan(state: State, rules: Rules, chance: Chance, is_taken: bool) -> None:
    """Deal a new hand to a player who takes a mulligan. Otherwise ask the next player, or begin the first turn."""
    seat, player = state.seat, state.players[state.seat]
    if is_taken:
        player.mulligans += 1
        note(chance.log, Event.MULLIGAN, seat, 0, 0)
        piles.return_hand(player)
        piles.draw(state, rules, chance, seat, rules.opening_hand)
        ask(state, Ask.MULLIGAN, seat)
    elif player.next_seat != state.turn_seat:
        ask(state, Ask.MULLIGAN, player.next_seat)
    else:
        begin_turn(state, rules, chance, state.turn_seat)

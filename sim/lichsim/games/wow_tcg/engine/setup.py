"""Seats the players, deals opening hands and mulligans, and goes on to the next game of a match."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import derive, game_key, open_stream, random_member
from lichsim.games.wow_tcg.engine import piles
from lichsim.games.wow_tcg.engine.codes import HERO_KIND, MAX_PLAYERS, SPAN, Ask, Event, Zone
from lichsim.games.wow_tcg.engine.copying import clear_state
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.pieces import enter_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Chance, State, ask
from lichsim.games.wow_tcg.engine.turn import begin_turn, record_health

_SEATING_SOURCE, _DICE_SOURCE, _NEXT_GAME = range(MAX_PLAYERS, MAX_PLAYERS + 3)


@jit
def open_streams(rules: Rules, chance: Chance, key: int) -> None:
    """Open the streams of the decks and the dice. A deck's stream goes by its place in the order of play."""
    chance.key = key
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


@jit_out_of_line
def _fill_decks(state: State, rules: Rules, chance: Chance) -> None:
    """Give each player their deck and their hero, from the first player on."""
    chance.tally.winner = state.attacker = state.defender = NONE
    state.regular_seat = seat = state.turn_seat + 0
    for _ in range(rules.players):
        player, deck = state.players[seat], rules.decks[seat]
        player.weapon = player.unspent_quest = NONE
        for kind in range(deck.kinds):
            piles.add(player.piles[Zone.DECK], kind, deck.later_copies[kind] if state.games_over else deck.copies[kind])
        enter_play(state, rules, chance, seat * SPAN + HERO_KIND, seat, NONE)
        seat = player.next_seat + 0


@jit_out_of_line
def _deal(state: State, rules: Rules, chance: Chance) -> None:
    """Deal the opening hands, and ask for the first mulligan."""
    seat = state.turn_seat + 0
    for _ in range(rules.players):
        piles.draw(state, rules, chance, seat, rules.opening_hand)
        seat = state.players[seat].next_seat + 0
    ask(state, Ask.MULLIGAN, state.turn_seat)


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
    for place in range(rules.players):
        state.players[order[place]].next_seat = order[(place + 1) % rules.players]
    state.turn_seat = order[0]
    _fill_decks(state, rules, chance)
    _deal(state, rules, chance)


@jit
def _is_match_over(state: State, rules: Rules) -> bool:
    lead = abs(state.players[0].games_won - state.players[1].games_won)
    return lead > rules.best_of - state.games_over or state.games_over == rules.best_of


@jit_out_of_line
def close_game_of_match(state: State, rules: Rules, chance: Chance) -> None:
    """Count a finished game between two players, and end the match or set up its next game. The loser goes first."""
    if state.outcome == Outcome.CAPPED:
        return
    one, other = state.players[0], state.players[1]
    one.games_won += state.outcome == Outcome.WIN
    other.games_won += state.outcome == Outcome.LOSS
    state.games_over += 1
    if _is_match_over(state, rules):
        lead = one.games_won - other.games_won
        state.outcome = Outcome.DRAW if lead == 0 else Outcome.WIN if lead > 0 else Outcome.LOSS
        chance.tally.winner = NONE if lead == 0 else int(lead < 0)
        return
    record_health(state, rules, chance)
    first = chance.tally.order[0] + 0 if state.outcome == Outcome.DRAW else int(state.outcome == Outcome.WIN)
    kept, turn, games_over = state.kept, state.turn + 0, state.games_over + 0
    wins, losses, mulligans = one.games_won + 0, other.games_won + 0, one.mulligans + 0
    clear_state(state)
    state.player_count, state.turn, state.turns_before, state.games_over = rules.players, turn, turn, games_over
    one.games_won, other.games_won, one.next_seat, state.turn_seat = wins, losses, 1, first
    chance.tally.mulligans += mulligans
    note(chance.log, Event.NEW_GAME, games_over + 1, wins, losses)
    open_streams(rules, chance, derive(chance.key, _NEXT_GAME))
    _fill_decks(state, rules, chance)
    # Each piece enters at or below its old slot, so none overwrites one that has yet to be read.
    for slot in members(kept):
        card = state.pieces[slot].card + 0
        if state.players[card // SPAN].piles[Zone.DECK].copies[card % SPAN]:
            piles.take(state.players[card // SPAN], Zone.DECK, card % SPAN, True)
            enter_play(state, rules, chance, card, card // SPAN, NONE)
    state.trigger_count = 0  # What stays in play does not enter it.
    _deal(state, rules, chance)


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

"""Hashes the parts of a position, so that the expert can tell when it meets them again."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.rng import derive
from lichsim.games.pandemic.engine.codes import MAX_DISEASES, MAX_PLAYERS
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.learned.planner import mixed


@jit
def decks_key(state: State) -> int:
    """Return a hash of the two decks, and of how far the turn has got with them."""
    board, deck = state.board, state.board.infections
    moment = ((state.turn << 8 | board.piles.cards_left) << 8 | deck.layer_count) << 8 | board.epidemics
    cards = mixed(mixed(moment << 1 | board.quiet_night, board.infection_discards), board.infections_removed)
    for layer in range(deck.layer_count):
        cards = mixed(cards, deck.layers[layer])
    return cards


@jit
def cards_key(state: State) -> int:
    """Return a hash of the hands, the cures and the stations."""
    key = mixed(state.board.cured + 1, state.board.stations)
    for player in range(MAX_PLAYERS):
        key = mixed(key, state.board.hands[player] | state.board.stored[player])
    return key


@jit
def cubes_key(state: State) -> int:
    """Return a hash of the cubes, the cures and the stations."""
    board = state.board
    key = mixed(board.cured + 1, board.stations)
    for disease in range(MAX_DISEASES):
        key = mixed(
            mixed(key, board.infected[disease] ^ board.full[disease]), board.stacked[disease] ^ board.supply[disease]
        )
    return key


@jit_out_of_line
def layout_key(state: State) -> int:
    """Return a hash of all that a turn's actions can change, but for their number."""
    pawns = state.board.has_flown_from_station << 1 | state.board.has_treated_nearby
    for player in range(MAX_PLAYERS):
        pawns = pawns << 6 | state.board.position[player]
    return derive(cards_key(state) ^ mixed(cubes_key(state), pawns), 0)


@jit
def decision_key(state: State, layout: int, count: int) -> int:
    """Return the key of a decision with `count` legal actions, in a position with this `layout_key`."""
    return layout ^ (top(state).step << 24 | count << 8 | state.board.actions_left)

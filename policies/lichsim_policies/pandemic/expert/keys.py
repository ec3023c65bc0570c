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
    key = mixed(mixed(moment << 1 | board.quiet_night, board.infection_discards), board.deck)
    for layer in range(deck.layer_count):
        key = mixed(key, deck.layers[layer])
    return key


@jit
def cards_key(state: State) -> int:
    """Return a hash of the players' cards, the cures and the stations."""
    key, stored = mixed(state.board.cured + 1, state.board.stations), 0
    for player in range(MAX_PLAYERS):
        key, stored = mixed(key, state.board.hands[player]), stored | state.board.stored[player]
    return mixed(key, stored)


@jit
def cubes_key(state: State) -> int:
    """Return a hash of the cubes, the cures and the stations."""
    board, key = state.board, mixed(state.board.cured + 1, state.board.stations)
    for disease in range(MAX_DISEASES):
        # Each disease is hashed apart from the others, so that the CPU can work on all at once.
        own = mixed(mixed(board.supply[disease] + 1, board.infected[disease]), board.stacked[disease])
        key = mixed(key, mixed(own, board.full[disease]))
    return key


@jit_out_of_line
def layout_key(state: State) -> int:
    """Return a hash of the pawns, the cubes, the stations, the cures and the players' cards."""
    pawns = state.board.has_flown_from_station << 1 | state.board.has_treated_nearby
    for player in range(MAX_PLAYERS):
        pawns = pawns << 6 | state.board.position[player]
    return derive(mixed(mixed(cards_key(state), cubes_key(state)), pawns), 0)


@jit
def decision_key(state: State, layout: int, count: int) -> int:
    """Return the key of a decision with `count` legal actions, in a position with this `layout_key`."""
    return layout ^ (top(state).step << 24 | count << 8 | state.board.actions_left)

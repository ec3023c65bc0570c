"""The infection deck: drawing its cards, looking at them, and putting its discards back."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import draw_from_layer, put_on_top
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Event
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def intensify(state: State, chance: Chance) -> None:
    """Shuffle the infection discard pile and put it on top of the deck."""
    put_on_top(state.board.infections, state.board.infection_discards)
    state.board.infection_discards = 0
    note(chance.log, Event.INTENSIFY, 0, 0, 0)


@jit
def draw_infection_card(state: State, chance: Chance, from_bottom: bool) -> int:
    """Draw and discard an infection card. Return its city, or NONE if every card has left the game."""
    deck = state.board.infections
    if deck.layer_count == 0:
        intensify(state, chance)
        if deck.layer_count == 0:
            return NONE
    layer = 0 if from_bottom else deck.layer_count - 1
    city = draw_from_layer(deck, layer, chance.bottom_infections if from_bottom else chance.infections)
    state.board.infection_discards |= 1 << city
    note(chance.log, Event.INFECTION_CARD, city, int(from_bottom), 0)
    return city


@jit
def _take_top_card(state: State, chance: Chance) -> int:
    """Take the top card off the infection deck without discarding it, and return its city."""
    deck = state.board.infections
    city = draw_from_layer(deck, deck.layer_count - 1, chance.infections)
    note(chance.log, Event.SEEN, city, 0, 0)
    return city


@jit_out_of_line
def take_top_cards(state: State, chance: Chance, cards: int) -> int:
    """Take up to `cards` cards off the infection deck, and return them as a mask. The caller puts them back."""
    taken = 0
    for _ in range(cards):
        if state.board.infections.layer_count:
            taken |= 1 << _take_top_card(state, chance)
    return taken


@jit_out_of_line
def look_at_top_cards(state: State, chance: Chance, cards: int) -> None:
    """Reveal up to `cards` cards on top of the infection deck, and leave them in their order."""
    deck, taken = state.board.infections, 0
    # The revealed cards wait at the far end of `layers`, which the deck cannot reach while they are out of it.
    last = MAX_SPACES - 1
    while taken < cards and deck.layer_count:
        city = _take_top_card(state, chance)
        deck.layers[last - taken] = 1 << city
        taken += 1
    for place in range(last + 1 - taken, last + 1):
        put_on_top(deck, deck.layers[place])

"""Decks that are never shuffled in advance: a draw picks from the cards that could lie there when it happens.

A deck therefore holds exactly what a careful player knows, and there is no order for a policy to peek at. A zeroed deck
is empty. No function checks for an empty deck, so the rules must do that before they draw.
"""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.records import NONE, Int8, Int16, Ints, Record
from lichsim.engine.rng import Stream, random_below, random_member

SURE = 64
"""The chances that this module returns are out of this number."""
MAX_PILES = 12
MAX_LAYERS = MAX_PILES + 2
MAX_CARD_TYPES = 16
"""A bag can hold this many different kinds of card."""
SPECIAL_KINDS = 2
FIRST_SPECIAL = MAX_CARD_TYPES
"""`draw_from_piles` numbers the kinds of special card from here, after the types of ordinary card."""


class LayeredDeck(Record):
    """A deck of up to 62 distinct cards, numbered from 0, onto which shuffled cards can be put back.

    Each batch of cards that is put on top makes a layer. Within a layer, every order is equally likely.
    """

    layers: Annotated[Ints, np.int64, MAX_LAYERS]
    """A mask of the cards in each layer, from the bottom layer up."""
    layer_count: Int8


class Bag(Record):
    """Shuffled cards of up to `MAX_CARD_TYPES` types, numbered from 0. Cards of one type are alike."""

    counts: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    """The number of cards of each type."""
    types: Int8
    """One more than the highest type that was ever added."""
    total: Int16
    """The number of cards in the bag."""


class PiledDeck(Record):
    """A deck that was split into piles, had special cards shuffled into each pile, and was stacked up again.

    To make one, fill its bag with `add_to_bag`, and then call `split_into_piles` and `shuffle_into_pile`.
    """

    bag: Bag
    """The ordinary cards of all the piles together."""
    ordinary: Annotated[Ints, np.int8, MAX_PILES]
    """The number of ordinary cards in each pile, from the top pile down."""
    specials: Annotated[Ints, np.int8, MAX_PILES, SPECIAL_KINDS]
    """The number of special cards of each kind in each pile."""
    top_pile: Int8
    """The pile that the next card comes from."""
    cards_left: Int16


@jit
def put_on_top(deck: LayeredDeck, cards: int) -> None:
    """Shuffle the cards in the mask `cards`, and lay them on the deck as a new layer. An empty mask does nothing."""
    if cards:
        deck.layers[deck.layer_count] = cards
        deck.layer_count += 1


@jit
def draw_from_layer(deck: LayeredDeck, layer: int, stream: Stream) -> int:
    """Remove a random card from one layer, and return it. A layer that becomes empty is removed too.

    Args:
        deck: The deck to draw from.
        layer: 0 for the bottom of the deck, or `deck.layer_count - 1` for the top.
        stream: The random numbers that decide the card.
    """
    card = random_member(stream, deck.layers[layer])
    deck.layers[layer] &= ~(1 << card)
    if deck.layers[layer] == 0:
        deck.layer_count -= 1
        while layer < deck.layer_count:
            deck.layers[layer] = deck.layers[layer + 1]
            layer += 1
    return card


@jit
def add_to_bag(bag: Bag, card: int, copies: int) -> None:
    """Put `copies` cards of the type `card` into the bag."""
    bag.counts[card] += copies
    bag.total += copies
    bag.types = max(bag.types, card + 1)


@jit
def draw_from_bag(bag: Bag, stream: Stream) -> int:
    """Remove a random card from the bag, which must not be empty, and return its type."""
    position = random_below(stream, bag.total)
    card = 0
    for other in range(bag.types):
        position -= bag.counts[other]
        card += position >= 0
    bag.counts[card] -= 1
    bag.total -= 1
    return card


@jit
def split_into_piles(deck: PiledDeck, cards: int, piles: int) -> None:
    """Share `cards` ordinary cards among `piles` piles as evenly as possible, with the smaller piles at the bottom."""
    for pile in range(piles):
        deck.ordinary[pile] = (cards + piles - 1 - pile) // piles
    deck.cards_left = cards


@jit
def shuffle_into_pile(deck: PiledDeck, pile: int, special: int) -> None:
    """Add one special card of the kind `special` to a pile. The top pile is pile 0."""
    deck.specials[pile, special] += 1
    deck.cards_left += 1


@jit
def pile_size(deck: PiledDeck, pile: int) -> int:
    """Return how many cards are left in a pile, counting both ordinary and special ones."""
    size = deck.ordinary[pile] + 0
    for special in range(SPECIAL_KINDS):
        size += deck.specials[pile, special]
    return size


@jit
def share_drawn(drawn: int, size: int) -> int:
    """Return the chance, out of SURE, that a given one of `size` shuffled cards is among the first `drawn`."""
    return SURE * max(0, min(drawn, size)) // max(1, size)


@jit_out_of_line
def special_chance(deck: PiledDeck, special: int, cards: int) -> int:
    """Return roughly the chance, out of SURE, that the next `cards` cards include a special card of this kind."""
    pile, chance = deck.top_pile + 0, 0
    while cards > 0 and pile < MAX_PILES:
        chance += deck.specials[pile, special] * share_drawn(cards, pile_size(deck, pile))
        cards -= pile_size(deck, pile)
        pile += 1
    return min(chance, SURE)


@jit
def reach_into_piles(deck: PiledDeck, placement: Stream) -> int:
    """Take the top card, and return its kind if it is special, or NONE if it is ordinary.

    The bag is left as it is, so the caller picks which ordinary card it was.
    `placement` decides where the special cards lie.
    """
    pile = deck.top_pile
    size = pile_size(deck, pile)
    position = random_below(placement, size)
    deck.cards_left -= 1
    if size == 1:
        deck.top_pile += 1
    for special in range(SPECIAL_KINDS):
        position -= deck.specials[pile, special]
        if position < 0:
            deck.specials[pile, special] -= 1
            return special
    deck.ordinary[pile] -= 1
    return NONE


@jit
def draw_from_piles(deck: PiledDeck, placement: Stream, contents: Stream) -> int:
    """Take the top card, and return its type if it is ordinary, or `FIRST_SPECIAL` plus its kind if it is special.

    Args:
        deck: The deck to draw from, which must not be empty.
        placement: The random numbers that decide where the special cards lie.
        contents: The random numbers that decide which ordinary card is drawn.
    """
    special = reach_into_piles(deck, placement)
    return draw_from_bag(deck.bag, contents) if special == NONE else FIRST_SPECIAL + special


@jit
def draw_from_bottom(deck: PiledDeck, placement: Stream, contents: Stream) -> int:
    """Do as `draw_from_piles` does, but take the bottom card."""
    top_pile = deck.top_pile + 0
    while deck.top_pile + 1 < MAX_PILES and pile_size(deck, deck.top_pile + 1):
        deck.top_pile += 1
    card = draw_from_piles(deck, placement, contents)
    deck.top_pile = top_pile
    return card

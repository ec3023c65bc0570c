"""Decks that are never shuffled in advance: a draw picks from what could lie there when it happens.

A deck therefore holds exactly what a careful player knows, and there is no order for a policy to peek at.
"""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.records import NONE, Int8, Int16, Ints, Record
from lichsim.engine.rng import Stream, random_below, random_member

SURE = 64
MAX_PILES = 12
MAX_LAYERS = MAX_PILES + 2
MAX_CARD_TYPES = 16
SPECIAL_KINDS = 2
FIRST_SPECIAL = MAX_CARD_TYPES
"""`draw_from_piles` numbers the kinds of special card from here."""


class LayeredDeck(Record):
    """Distinct cards, as masks from the bottom layer up. Within a layer every order is equally likely."""

    layers: Annotated[Ints, np.int64, MAX_LAYERS]
    layer_count: Int8


class Bag(Record):
    """Shuffled cards of a few types."""

    counts: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    types: Int8
    total: Int16


class PiledDeck(Record):
    """Piles from the top down. They share one bag of ordinary cards, and each has its own specials."""

    bag: Bag
    ordinary: Annotated[Ints, np.int8, MAX_PILES]
    specials: Annotated[Ints, np.int8, MAX_PILES, SPECIAL_KINDS]
    top_pile: Int8
    cards_left: Int16


@jit
def put_on_top(deck: LayeredDeck, cards: int) -> None:
    """Shuffle `cards` and lay them on the deck."""
    if cards:
        deck.layers[deck.layer_count] = cards
        deck.layer_count += 1


@jit
def draw_from_layer(deck: LayeredDeck, layer: int, stream: Stream) -> int:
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
    bag.counts[card] += copies
    bag.total += copies
    bag.types = max(bag.types, card + 1)


@jit
def draw_from_bag(bag: Bag, stream: Stream) -> int:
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
    """Share out the ordinary cards as evenly as possible, with the smaller piles at the bottom."""
    for pile in range(piles):
        deck.ordinary[pile] = (cards + piles - 1 - pile) // piles
    deck.cards_left = cards


@jit
def shuffle_into_pile(deck: PiledDeck, pile: int, special: int) -> None:
    deck.specials[pile, special] += 1
    deck.cards_left += 1


@jit
def pile_size(deck: PiledDeck, pile: int) -> int:
    size = deck.ordinary[pile] + 0
    for special in range(SPECIAL_KINDS):
        size += deck.specials[pile, special]
    return size


@jit
def share_drawn(drawn: int, size: int) -> int:
    """The chance, out of SURE, for one of `size` shuffled cards to be among the first `drawn`."""
    return SURE * max(0, min(drawn, size)) // max(1, size)


@jit_out_of_line
def special_chance(deck: PiledDeck, special: int, cards: int) -> int:
    """About the chance, out of SURE, that the next `cards` hold a special of this kind."""
    pile, chance = deck.top_pile + 0, 0
    while cards > 0 and pile < MAX_PILES:
        chance += deck.specials[pile, special] * share_drawn(cards, pile_size(deck, pile))
        cards -= pile_size(deck, pile)
        pile += 1
    return min(chance, SURE)


@jit
def reach_into_piles(deck: PiledDeck, placement: Stream) -> int:
    """Take the top card: the kind of special, or NONE for an ordinary card, which the caller then picks."""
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
    """The top card: a type from the bag, or `FIRST_SPECIAL` plus the kind of special."""
    special = reach_into_piles(deck, placement)
    return draw_from_bag(deck.bag, contents) if special == NONE else FIRST_SPECIAL + special

"""Decks that pick a card only when it is drawn give the same odds as decks that were physically shuffled."""

import random
from collections import Counter

import pytest
from scipy.stats import chi2_contingency

from lichsim.engine import decks
from lichsim.engine.records import allocate
from lichsim.engine.rng import Stream, game_key, open_stream

TRIALS = 3000


def stream_for(trial, source=0):
    stream = allocate(Stream)
    open_stream(stream, game_key(0, trial), source)
    return stream


def assert_same_distribution(ours, physical):
    ours, physical = Counter(ours), Counter(physical)
    assert ours.keys() == physical.keys()
    assert chi2_contingency([[ours[key] for key in ours], [physical[key] for key in ours]]).pvalue > 0.001


def layered_draws(trial):
    """Draw two cards from the top and one from the bottom, shuffle those back on top, and then draw the whole deck."""
    deck, stream = allocate(decks.LayeredDeck), stream_for(trial)
    decks.put_on_top(deck, 0b1111)
    drawn = [decks.draw_from_layer(deck, 0, stream) for _ in range(3)]
    decks.put_on_top(deck, sum(1 << card for card in drawn))
    return (*drawn, *(decks.draw_from_layer(deck, deck.layer_count - 1, stream) for _ in range(4)))


def physical_layered_draws(rng):
    deck = rng.sample(range(4), 4)
    drawn = [deck.pop(), deck.pop(), deck.pop(0)]
    deck += rng.sample(drawn, 3)
    return (*drawn, *reversed(deck))


def test_a_layered_deck_matches_a_physical_one():
    rng = random.Random(0)
    assert_same_distribution(map(layered_draws, range(TRIALS)), (physical_layered_draws(rng) for _ in range(TRIALS)))


def piled_draws(trial):
    deck, placement, contents = allocate(decks.PiledDeck), stream_for(trial), stream_for(trial, 1)
    decks.add_to_bag(deck.bag, 0, 2)
    decks.add_to_bag(deck.bag, 1, 1)
    decks.split_into_piles(deck, deck.bag.total, 2)
    for pile, special in ((0, 0), (0, 1), (1, 0)):
        decks.shuffle_into_pile(deck, pile, special)
    return tuple(decks.draw_from_piles(deck, placement, contents) for _ in range(deck.cards_left))


def physical_piled_draws(rng):
    cards = rng.sample([0, 0, 1], 3)
    top, bottom = [*cards[:2], decks.FIRST_SPECIAL, decks.FIRST_SPECIAL + 1], [cards[2], decks.FIRST_SPECIAL]
    return (*rng.sample(top, 4), *rng.sample(bottom, 2))


def test_a_piled_deck_matches_a_physical_one():
    rng = random.Random(0)
    assert_same_distribution(map(piled_draws, range(TRIALS)), (physical_piled_draws(rng) for _ in range(TRIALS)))


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_an_emptied_layer_goes_and_the_others_keep_their_order(layer):
    deck = allocate(decks.LayeredDeck)
    for card in range(3):
        decks.put_on_top(deck, 1 << card)
    assert decks.draw_from_layer(deck, layer, stream_for(0)) == layer
    assert list(deck.layers[: deck.layer_count]) == [1 << card for card in range(3) if card != layer]

"""Keeps track of the cards that the players have looked at, and draws from decks that may hold some.

A deck has no order until someone looks. Looking settles where those cards lie, and nothing else. So the state holds
exactly what the players have learnt, and a policy can use that and no more.
"""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.decks import LayeredDeck, draw_from_bottom, draw_from_layer, draw_from_piles
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import Stream, random_member
from lichsim.games.lich_king.engine.codes import MAX_SEEN, Deck
from lichsim.games.lich_king.engine.state import Chance, SeenCards, State


@jit
def _insert(seen: SeenCards, place: int, card: int) -> None:
    for later in range(seen.count, place, -1):
        seen.cards[later] = seen.cards[later - 1]
    seen.cards[place] = card
    seen.count += 1


@jit_rarely_run
def take_out(seen: SeenCards, place: int) -> int:
    """Take the card at `place` out of the list, and return it."""
    card = seen.cards[place] + 0
    seen.count -= 1
    seen.on_top -= place < seen.on_top
    for later in range(place, seen.count):
        seen.cards[later] = seen.cards[later + 1]
    return card


@jit
def hero_cards_left(state: State) -> int:
    """Return the number of cards in the hero deck, seen or not."""
    return state.hero_deck.cards_left + state.seen[Deck.HERO].count


@jit
def hero_cards_in_view(state: State, from_bottom: bool) -> int:
    """Return how many cards at one end of the hero deck have been seen."""
    seen = state.seen[Deck.HERO]
    if state.hero_deck.cards_left == 0:
        return seen.count
    return seen.count - seen.on_top if from_bottom else seen.on_top + 0


@jit
def next_hero_card(state: State) -> int:
    """Return the top card of the hero deck if it has been seen, or else NONE."""
    return state.seen[Deck.HERO].cards[0] + 0 if hero_cards_in_view(state, False) else NONE


@jit
def draw_hero_card(state: State, chance: Chance) -> int:
    """Take the top card of the hero deck, which must not be empty."""
    if next_hero_card(state) != NONE:
        return take_out(state.seen[Deck.HERO], 0)
    return draw_from_piles(state.hero_deck, chance.special_cards, chance.hero_cards)


@jit_out_of_line
def scourge_cards_in_view(state: State, from_bottom: bool) -> int:
    """Return how many cards at one end of the Scourge deck have been seen."""
    deck, cards = state.scourge_deck, 0
    near_side = state.scourge_seen & (state.scourge_sunk if from_bottom else ~state.scourge_sunk)
    for number in range(deck.layer_count):
        layer = deck.layers[number if from_bottom else deck.layer_count - 1 - number]
        if layer & ~state.scourge_seen:
            return cards + count_bits(layer & near_side)
        cards += count_bits(layer)
    return cards


@jit
def cards_in_view(state: State, deck: int, from_bottom: bool) -> int:
    """Return how many cards at one end of a `Deck` have been seen."""
    return hero_cards_in_view(state, from_bottom) if deck == Deck.HERO else scourge_cards_in_view(state, from_bottom)


@jit
def _scourge_cards(state: State) -> int:
    """Return a mask of the cards in the Scourge deck."""
    cards = 0
    for layer in range(state.scourge_deck.layer_count):
        cards |= state.scourge_deck.layers[layer]
    return cards


@jit
def has_unseen_cards(state: State, deck: int) -> bool:
    """Return whether looking further into a `Deck` could show another card."""
    if deck == Deck.HERO:
        return state.hero_deck.cards_left > 0 and state.seen[Deck.HERO].count < MAX_SEEN
    return _scourge_cards(state) & ~state.scourge_seen != 0


@jit_rarely_run
def see_another(state: State, chance: Chance, deck: int, from_bottom: bool) -> None:
    """Look at the first unseen card from one end of a `Deck`, which must have one."""
    seen = state.seen[deck]
    if deck == Deck.HERO and from_bottom:
        _insert(seen, seen.on_top, draw_from_bottom(state.hero_deck, chance.special_cards, chance.hero_cards))
    elif deck == Deck.HERO:
        _insert(seen, seen.on_top, draw_from_piles(state.hero_deck, chance.special_cards, chance.hero_cards))
        seen.on_top += 1
    else:
        layers, unseen, depth = state.scourge_deck, 0, scourge_cards_in_view(state, from_bottom)
        for number in range(layers.layer_count):
            layer = layers.layers[number if from_bottom else layers.layer_count - 1 - number]
            unseen = unseen if unseen else layer & ~state.scourge_seen
        card = random_member(chance.scourge_bottom if from_bottom else chance.scourge, unseen)
        _insert(seen, seen.count - depth if from_bottom else depth, card)
        state.scourge_seen |= 1 << card
        state.scourge_sunk |= int(from_bottom) << card


@jit
def _remove_from_layers(deck: LayeredDeck, card: int) -> None:
    """Take a card out of its layer, and the layer too if that empties it."""
    kept = 0
    for layer in range(deck.layer_count):
        deck.layers[kept] = deck.layers[layer] & ~(1 << card)
        kept += deck.layers[kept] != 0
    deck.layer_count = kept


@jit_rarely_run
def _draw_among_seen(state: State, layer: int, from_bottom: bool, stream: Stream) -> int:
    seen = state.seen[Deck.SCOURGE]
    if scourge_cards_in_view(state, from_bottom):
        card = take_out(seen, seen.count - 1 if from_bottom else 0)
    else:
        card = random_member(stream, state.scourge_deck.layers[layer] & ~state.scourge_seen)
    _remove_from_layers(state.scourge_deck, card)
    state.scourge_seen &= ~(1 << card)
    state.scourge_sunk &= ~(1 << card)
    return card


@jit
def draw_from_scourge_deck(state: State, chance: Chance, from_bottom: bool) -> int:
    """Take the top or the bottom card of the Scourge deck, which must not be empty."""
    layer = 0 if from_bottom else state.scourge_deck.layer_count - 1
    stream = chance.scourge_bottom if from_bottom else chance.scourge
    if state.scourge_seen:
        return _draw_among_seen(state, layer, from_bottom, stream)
    return draw_from_layer(state.scourge_deck, layer, stream)


@jit
def _swapped(mask: int, one: int, other: int) -> int:
    return mask ^ (1 << one | 1 << other) if has(mask, one) != has(mask, other) else mask


@jit_rarely_run
def swap(state: State, deck: int, place: int, other_place: int) -> None:
    """Exchange two seen cards of a `Deck`, by their places in its list."""
    seen = state.seen[deck]
    one, other = seen.cards[place] + 0, seen.cards[other_place] + 0
    seen.cards[place], seen.cards[other_place] = other, one
    if deck == Deck.SCOURGE:
        state.scourge_sunk = _swapped(state.scourge_sunk, one, other)
        for layer in range(state.scourge_deck.layer_count):
            state.scourge_deck.layers[layer] = _swapped(state.scourge_deck.layers[layer], one, other)


@jit_rarely_run
def bury(state: State, deck: int, place: int) -> None:
    """Put the seen card at `place` of a `Deck`'s list at the bottom of that deck."""
    seen, layers = state.seen[deck], state.scourge_deck
    card = take_out(seen, place)
    _insert(seen, seen.count, card)
    if deck == Deck.SCOURGE:
        _remove_from_layers(layers, card)
        layers.layer_count = max(1, layers.layer_count)  # If this was the only card, its emptied layer is used again.
        layers.layers[0] |= 1 << card
        state.scourge_sunk |= 1 << card


@jit
def is_shuffled(state: State) -> bool:
    """Return whether nothing is known of the order of the Scourge deck."""
    return state.scourge_deck.layer_count <= 1 and state.scourge_seen == 0


@jit
def shuffle_scourge_deck(state: State) -> None:
    """Shuffle the whole Scourge deck, which must not be empty, so that all knowledge of its order is lost."""
    state.scourge_deck.layers[0] = _scourge_cards(state)
    state.scourge_deck.layer_count = 1
    state.scourge_seen = state.scourge_sunk = state.seen[Deck.SCOURGE].count = 0

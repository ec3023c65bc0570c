"""Works out what the face-down decks hold, from the set-up and from the cards that a position file places."""

import logging
from collections import Counter
from collections.abc import Sequence

from lichsim.api.positions import (
    UniqueCards,
    among_the_first,
    fewest_drawn,
    find_top_pile,
    piles_emptied,
    remove_from_top,
    under,
)
from lichsim.engine.board import mask_of
from lichsim.engine.decks import FIRST_SPECIAL, add_to_bag, shuffle_into_pile, split_into_piles
from lichsim.engine.primitives import has
from lichsim.engine.records import fill
from lichsim.errors import InputError
from lichsim.games.lich_king.engine.codes import MAX_SEEN, Deck, Op, Special
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.positions.keys import Components, Pile, Position
from lichsim.text import counted

logger = logging.getLogger("lichsim")


def refuse_extra_copies(names: Components, cards: Sequence[int], places: str) -> None:
    """Raise an InputError if `cards` has more copies of a hero card than the game does."""
    for card, copies in Counter(cards).items():
        if copies > (most := names.rules.card_count[card]):
            raise InputError(f"{places} hold {copies} copies of {names.cards.name(card)}, and the game has {most}.")


def _dealt(rules: Rules) -> int:
    return rules.starting_hand * (1 if rules.solo else rules.hero_count)


def build_hero_deck(state: State, names: Components, written: Position) -> int:
    """Fill in the hero deck and its discards, once the hands and the strongholds are. Return how many were drawn."""
    rules, deck = names.rules, state.hero_deck
    total = sum(rules.card_count[card] for card in range(rules.card_types))
    split_into_piles(deck, total - _dealt(rules), rules.piles)
    for pile in range(rules.piles):
        shuffle_into_pile(deck, pile, Special.SCOURGE_RISES)
        if has(rules.stronghold_piles, pile):
            shuffle_into_pile(deck, pile, Special.STRONGHOLD)
    at_start = deck.cards_left
    if (written.scourge_rises or 0) > rules.piles:
        raise InputError(f"scourge_rises: the deck has only {rules.piles} of those cards on {written.difficulty}.")
    held = [card for card, copies in enumerate(state.raw["cards"][0].sum(axis=0)) for _ in range(copies)]
    with under("hero_discards"):
        discards = list(map(names.cards.number, written.hero_discards or []))
    seen = _seen_hero_cards(state, names, written)
    gone = held + discards + [card for card in seen if card < FIRST_SPECIAL]
    refuse_extra_copies(names, gone, "the hands and hero_discards" + " and the seen cards" * bool(seen))
    fewest_cards, fewest_rises = _least_progress(state, rules, written)
    if written.hero_discards is None and written.hero_piles is None:
        discards = _likely_discards(rules, gone, _dealt(rules) + fewest_cards - len(gone))
        gone += discards
    fill(state, "discards", discards[::-1])
    state.discard_count = len(discards)
    for card in range(rules.card_types):
        add_to_bag(deck.bag, card, rules.card_count[card] - gone.count(card))
    seen_specials = [seen.count(FIRST_SPECIAL + special) for special in Special]
    if written.hero_piles is None:
        _infer_piles(state, rules, written, len(gone) - _dealt(rules), fewest_rises, seen_specials)
    else:
        with under("hero_piles"):
            _copy_piles(state, rules, written.hero_piles, seen_specials, written.scourge_rises)
    return max(0, at_start - deck.cards_left - len(seen))


def _seen_hero_cards(state: State, names: Components, written: Position) -> list[int]:
    """Fill in the hero cards that have been looked at, and return them."""
    with under("hero_seen_on_top or hero_seen_at_bottom"):
        texts = written.hero_seen_on_top + written.hero_seen_at_bottom
        cards = [names.code_of(names.drawn.number(text)) for text in texts]
        if len(cards) > MAX_SEEN:
            raise InputError(f"that is {len(cards)} cards, and the most is {MAX_SEEN}.")
    seen = state.seen[Deck.HERO]
    fill(seen, "cards", cards)
    seen.count, seen.on_top = len(cards), len(written.hero_seen_on_top)
    return cards


def _least_progress(state: State, rules: Rules, written: Position) -> tuple[int, int]:
    """Return the fewest ordinary cards and The Scourge Rises that can have been drawn, by all but the discards."""
    deck, built = state.hero_deck, state.strongholds.bit_count() * (not has(rules.ops, Op.STRONGHOLD))
    piles_begun = max([pile + 1 for pile in range(rules.piles) if has(rules.stronghold_piles, pile)][:built], default=0)
    draws = ((written.turn or 1) - 1) * rules.hero_draws
    if (rises := written.scourge_rises) is None:
        by_turn, piles_used = among_the_first(deck, rules.piles, draws if written.hero_discards is None else 0)
        rises = min(max(piles_used, piles_begun - 1, sum(map(bool, written.scourge_on_top or []))), rules.piles)
    else:
        by_turn = draws - rises - built
    return max(fewest_drawn(deck, max(rises, piles_begun)), by_turn), rises


def _likely_discards(rules: Rules, gone: list[int], count: int) -> list[int]:
    """Return so many of the cards that the file does not place, in the same mix as those are."""
    left = {card: rules.card_count[card] - gone.count(card) for card in range(rules.card_types)}
    evenly = sorted(((copy + 0.5) / copies, card) for card, copies in left.items() for copy in range(copies))
    discards = [card for _, card in evenly[: max(0, count)]]
    if discards:
        logger.warning(
            "hero_discards is not given, so it is taken to be a fair mix of %s, the fewest that fit. "
            "The deck may be shorter, and the advice too hopeful.",
            counted(len(discards), "card"),
        )
    return discards


def _infer_piles(
    state: State, rules: Rules, written: Position, drawn: int, fewest_rises: int, seen_specials: list[int]
) -> None:
    """Take `drawn` ordinary cards off the piles, with the special cards that must have gone too."""
    deck = state.hero_deck
    if drawn < 0:
        raise InputError(
            f"hero_discards: {counted(_dealt(rules), 'card')} were dealt, but the hands and the discards hold "
            f"{_dealt(rules) + drawn}. List the others."
        )
    emptied, begun = piles_emptied(deck, rules.piles, drawn)
    seen_rises, seen_strongholds = seen_specials
    rises = max(fewest_rises + seen_rises, emptied * (written.scourge_rises is None))
    if not emptied <= rises <= begun:
        raise InputError(
            f"scourge_rises: the hands and hero_discards hold {counted(_dealt(rules) + drawn, 'card')}, so the deck is "
            f"in pile {emptied + 1} of {rules.piles}, and The Scourge Rises has come {emptied} to {begun} times, not "
            f"{rises}. Check those three, and the difficulty."
        )
    if written.scourge_rises is None and (drawn or rises):
        logger.warning("scourge_rises is not given, so it is taken to be %s, the fewest that fit.", rises - seen_rises)
    state.rises = rises - seen_rises
    strongholds = _strongholds_drawn(state, rules, max(emptied, rises - 1), min(begun, rises + 1), seen_strongholds)
    remove_from_top(deck, rules.piles, drawn, [rises, strongholds])


def _strongholds_drawn(state: State, rules: Rules, emptied: int, begun: int, seen: int) -> int:
    """Return how many Stronghold cards have left the piles, of which so many are empty, and so many can be begun."""
    least, most = ((rules.stronghold_piles & (1 << piles) - 1).bit_count() for piles in (emptied, begun))
    built = state.strongholds.bit_count()
    is_short = built + seen < least and built < rules.strongholds and not has(rules.ops, Op.REMOVE_STRONGHOLD)
    if is_short or (built + seen > most and not has(rules.ops, Op.STRONGHOLD)):
        span = str(least) if least == most else f"{least} to {most}"
        raise InputError(
            f"strongholds: {built} on the board, but by this point of the hero deck the heroes have drawn {span}. "
            f"Check them, hero_discards{', the seen hero cards' * bool(seen)} and the difficulty."
        )
    return max(least, min(built + seen, most))


def _copy_piles(state: State, rules: Rules, piles: list[Pile], seen_specials: list[int], rises: int | None) -> None:
    """Fill in the piles as the file lists them. Those that it leaves out at the top are empty."""
    deck = state.hero_deck
    if len(piles) > rules.piles:
        raise InputError(f"this difficulty has {rules.piles} piles, not {len(piles)}.")
    piles = [Pile()] * (rules.piles - len(piles)) + piles
    sizes = [pile.cards + pile.scourge_rises + pile.stronghold for pile in piles]
    if (listed := sum(pile.cards for pile in piles)) != deck.bag.total:
        raise InputError(f"they hold {counted(listed, 'card')}, but {deck.bag.total} are in no hand or discard pile.")
    if " " in "".join("x" if size else " " for size in sizes).strip():
        raise InputError("an empty pile lies between two others. Leave it out.")
    to_come = sum(pile.scourge_rises for pile in piles) + seen_specials[Special.SCOURGE_RISES]
    if to_come > rules.piles or rises not in (None, rules.piles - to_come):
        raise InputError(f"The Scourge Rises is still to come {to_come} times of {rules.piles}. Check scourge_rises.")
    fill(deck, "ordinary", [pile.cards for pile in piles])
    fill(deck, "specials", [[pile.scourge_rises, pile.stronghold] for pile in piles])
    deck.cards_left, state.rises = sum(sizes), rules.piles - to_come
    find_top_pile(deck, rules.piles)


def build_scourge_deck(state: State, names: Components, written: Position) -> None:
    """Fill in the Scourge deck and its discards, once the enemies and the number of rises are."""
    rules = names.rules
    cards = UniqueCards(names.spaces, (1 << rules.space_count) - 1 & ~(1 << rules.citadel))
    infested = state.ghoul_spaces | state.abomination_spaces
    state.scourge_removed = cards.take("scourge_removed", written.scourge_removed)
    state.scourge_discards = cards.take("scourge_discards", written.scourge_discards or [])
    layers = [cards.take("scourge_on_top", layer) for layer in written.scourge_on_top or [] if layer]
    if len(layers) > state.rises:
        raise InputError(
            f"scourge_on_top: each The Scourge Rises puts back one batch of cards, and it has come {state.rises} "
            f"times, but this lists {len(layers)}. Check scourge_rises."
        )
    if written.scourge_discards is None and state.rises:
        logger.warning("scourge_discards is not given, so the pile is taken to be empty.")
    if guessed := names.spaces.names(infested & cards.left):
        if written.scourge_discards is None and not state.rises:
            logger.warning("scourge_discards is not given, so it is taken to be the spaces that have enemies.")
            state.scourge_discards = cards.take("scourge_discards", guessed)
        elif written.scourge_on_top is None and state.rises:
            logger.warning(
                "scourge_on_top is not given, so the cards that were shuffled back on top are taken to be those of "
                "the spaces that have enemies, less the discards. List the real ones for better advice."
            )
            layers = [cards.take("scourge_on_top", guessed)]
    cards.stack(state.scourge_deck, layers)
    with under("scourge_seen_above or scourge_seen_below"):
        _note_seen_scourge_cards(state, names, written, [*layers, cards.left])


def _note_seen_scourge_cards(state: State, names: Components, written: Position, layers: list[int]) -> None:
    """Fill in the Scourge cards whose places are known. `layers` is the whole deck, from the top down."""
    cards = names.spaces.distinct(written.scourge_seen_above + written.scourge_seen_below)
    depths = {card: depth for depth, layer in enumerate(layers) for card in cards if has(layer, card)}
    for card in set(cards) - set(depths):
        raise InputError(f"{names.spaces.name(card)} is not in the Scourge deck.")
    seen = state.seen[Deck.SCOURGE]
    fill(seen, "cards", sorted(cards, key=lambda card: depths[card]))
    seen.count, state.scourge_seen = len(cards), mask_of(cards)
    state.scourge_sunk = mask_of(cards[len(written.scourge_seen_above) :])

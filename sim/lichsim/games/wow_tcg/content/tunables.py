"""The card game's `Tunables`: the values that a study can move, and the other readings of doubtful ones."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from lichsim.api import doubts
from lichsim.api.protocols import Alternative
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob
from lichsim.content.paths import KeyPath
from lichsim.games.wow_tcg.content.in_play import in_play, label
from lichsim.games.wow_tcg.content.schema import Content

_NUMBERS_OF_PLAY = ("opening_hand", "hand_limit", "draws", "first_draws", "resources_a_turn", "mulligans")


def _giving_way(content: Content, deck_key: str, card: str) -> str | None:
    """Return the card whose place one more copy of `card` takes: a blank, or else the one with the most copies."""
    deck = content.decks[deck_key]
    others = [key for key, copies in deck.cards.items() if copies and key != card]

    def rank(key: str) -> tuple[bool, int, str]:
        return not (content.cards[key].is_blank or key in deck.blank), -deck.cards[key], key

    return min(others, key=rank, default=None)


def _keeping_size(content: Content, deck_key: str, card: str, steps: int) -> dict[KeyPath, Any]:
    """Return the other changes that keep a deck at its size when it has `steps` more copies of a card."""
    copies, entry = content.decks[deck_key].cards, content.cards[card]
    if steps > 0:
        other = _giving_way(content, deck_key, card)
        return {("decks", deck_key, "cards", other): copies[other] - steps} if other else {}
    # With this cost and key the blank takes the card's place in the order of the deck, so the draws stay alike.
    key = f"{card}-blank"
    blank = {
        "name": f"Blank for {entry.name}",
        "type": "ability",
        "cost": entry.cost,
        "keywords": ["blank", "unlimited"],
    }
    return {("cards", key): blank, ("decks", deck_key, "cards", key): copies.get(key, 0) - steps} if steps else {}


def _copies_knobs(content: Content, deck_key: str) -> Iterator[Knob]:
    """Yield a knob for the copies of each card in a deck. Moving one keeps the deck at its size."""
    deck = content.decks[deck_key]
    for card, copies in deck.cards.items():
        if not content.cards[card].is_blank:
            other = _giving_way(content, deck_key, card)
            meaning = (
                f"{deck.name} stays at {sum(deck.cards.values())} cards: a blank replaces a copy of "
                f"{content.cards[card].name} that is taken out"
                + (f", and one that is added replaces a copy of {content.cards[other].name}." if other else ".")
            )
            also = functools.partial(_keeping_size, content, deck_key, card)
            yield Knob(("decks", deck_key, "cards", card), copies, False, int.__add__, also, meaning)


def knobs(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """Yield the knobs. The main ones are the rules' numbers, the heroes' health, and the first deck's costs."""
    yield from (Knob(("numbers", key), getattr(content.numbers, key)) for key in _NUMBERS_OF_PLAY)
    playing = in_play(content, scenarios)
    yield from (Knob(("heroes", key, "health"), content.heroes[key].health) for key in playing["heroes"])
    for key in playing["cards"]:
        card, is_in_first = content.cards[key], key in content.decks[playing["decks"][0]].cards
        for name in ("cost", "atk", "health", "defense", "strike_cost"):
            if name in card.model_fields_set and not card.is_blank:
                yield Knob(("cards", key, name), getattr(card, name), is_main=is_in_first and name == "cost")
    yield from (knob for key in playing["decks"] for knob in _copies_knobs(content, key))


def alternatives(content: Content, scenarios: Sequence[Scenario]) -> list[Alternative]:
    """Return the other readings of the doubtful values that these scenarios rest on."""
    return doubts.single_readings(content, in_play(content, scenarios), label)

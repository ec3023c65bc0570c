"""The card game's `DeckBuilder`, through which `tune` tries other cards in the first deck."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from lichsim.api.protocols import Swappable
from lichsim.api.scenarios import Scenario
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_lists.reader import read_collection
from lichsim.games.wow_tcg.content.in_play import decks_in
from lichsim.games.wow_tcg.content.legality import may_include
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.options import Options
from lichsim.text import counted, setting, some_of

logger = logging.getLogger("lichsim")


def swappable(content: Content, options: Options, scenario: Scenario, owned: Path | None) -> Swappable:
    """Return the cards that may be cut and added. Raises InputError if there is no deck, or no telling what is owned.

    An unknown card is never cut, since its real worth is unknown too. Nor is a card that a plan for a match moves.
    """
    if options.sealed and owned is None:
        raise InputError(f"sealed: such a deck is limited to the cards opened. List them with {setting('owned')}.")
    deck, collection = decks_in(content, scenario)[0], None
    if owned:
        collection, unknown = read_collection(owned, content)
        if unknown:
            logger.warning(
                "%s has %s, left out: %s.", owned, counted(len(unknown), "unknown name"), some_of(unknown, 5)
            )
    fixed = {key for plan in deck.plans.values() for key in plan} | {*deck.blank}
    cards = {key: card for key, card in content.cards.items() if key not in fixed and not card.is_unknown}
    room = {}
    for key, card in cards.items():
        most = content.numbers.copies
        if options.sealed or "unlimited" in card.keywords:
            most += deck.cards.get(key, 0)
        most = most if collection is None else min(most, collection.get(key, 0) - deck.side.get(key, 0))
        if most > deck.cards.get(key, 0) and not card.is_blank and may_include(content, deck.hero, key):
            room[key] = most - deck.cards.get(key, 0)
    held = {key: copies for key, copies in deck.cards.items() if copies and key in cards}
    return Swappable(held, room, {key: card.name for key, card in cards.items()})


def changed(scenario: Scenario, copies: Mapping[str, int], blank: str | None = None) -> Scenario:
    """Return the scenario with these copies added to the first deck or taken out, and perhaps one card as a blank."""
    return dataclasses.replace(scenario, settings={**scenario.settings, "changes": dict(copies), "blank": blank})


def as_list(content: Content, scenario: Scenario, comments: Sequence[str]) -> str:
    """Return the first deck as a plain deck list."""
    deck = decks_in(content, scenario)[0]

    def lines_of(cards: Mapping[str, int]) -> list[str]:
        named = sorted((content.cards[key].name, copies) for key, copies in cards.items() if copies)
        return [f"{copies} {name}" for name, copies in named]

    lines = [
        *(f"# {comment}" for comment in comments),
        f"Hero: {content.heroes[deck.hero].name}",
        *lines_of(deck.cards),
    ]
    return "\n".join([*lines, *["", "Sideboard"] * bool(deck.side), *lines_of(deck.side), ""])

"""The card game's `Catalog`, which holds the tables that `lichsim show` lists."""

import functools
from collections.abc import Callable

from lichsim.api import doubts
from lichsim.api.protocols import Listing
from lichsim.games.wow_tcg.content.in_play import label
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.display.describe import entry_in_words


def _cards(content: Content) -> Listing:
    return [
        {
            "card": key,
            "name": card.name,
            "for": " ".join(
                filter(None, [None if card.faction == "neutral" else card.faction, card.talent, *card.classes])
            ),
            "supported": "no" if card.unsupported else "yes",
            "rarity": card.rarity or "",
            "effect": entry_in_words(card),
        }
        for key, card in content.cards.items()
    ]


def _heroes(content: Content) -> Listing:
    return [
        {"hero": key, "name": hero.name, "faction": hero.faction, "talent": hero.talent, "effect": entry_in_words(hero)}
        for key, hero in content.heroes.items()
    ]


def _extras(table: str, content: Content) -> Listing:
    """List the tokens or the gifts."""
    return [
        {table.removesuffix("s"): key, "effect": entry_in_words(entry)}
        for key, entry in getattr(content, table).items()
    ]


def _decks(content: Content) -> Listing:
    return [
        {
            "deck": key,
            "name": deck.name,
            "hero": content.heroes[deck.hero].name,
            "cards": "; ".join(f"{copies} {content.cards[card].name}" for card, copies in deck.cards.items() if copies),
        }
        for key, deck in content.decks.items()
    ]


def topics(as_csv: bool) -> dict[str, Callable[[Content], Listing]]:
    """Return the function that lists each topic. The tables are the same in CSV, since this game reads none back."""
    return {
        "cards": _cards,
        "heroes": _heroes,
        "decks": _decks,
        **{table: functools.partial(_extras, table) for table in ("tokens", "gifts")},
        "assumptions": functools.partial(doubts.listing_of_doubts, label=label),
    }

"""What `lichsim show` lists for this game."""

import functools
from collections.abc import Callable, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Listing
from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.display.describe import entry_in_words


def _cards(content: Content) -> Listing:
    return [
        {
            "card": key,
            "name": card.name,
            "for": " ".join(
                [*[card.faction] * (card.faction != "neutral"), *filter(None, [card.talent]), *card.classes]
            ),
            "supported": "no" if card.unsupported else "yes",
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
    return [
        {table.removesuffix("s"): key, "effect": entry_in_words(own)} for key, own in getattr(content, table).items()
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


def label(content: Content, path: str) -> str:
    table, key, *rest = [*path.split("."), ""]
    entries = getattr(content, table)
    name = getattr(entries.get(key), "name", None) if isinstance(entries, dict) else None
    return f"{rest[0].replace('_', ' ')} of {name}" if name and rest[0] else name or path


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    keys = list(
        dict.fromkeys(scenario.settings["decks"][entrant] for scenario in scenarios for entrant in scenario.lineup)
    )
    decks = [content.decks[key] for key in keys]
    return {
        "decks": keys,
        "heroes": list(dict.fromkeys(deck.hero for deck in decks)),
        "cards": list(dict.fromkeys(card for deck in decks for card, copies in deck.cards.items() if copies)),
    }


TOPICS: dict[str, Callable[[Content], Listing]] = {
    "cards": _cards,
    "heroes": _heroes,
    "decks": _decks,
    **{table: functools.partial(_extras, table) for table in ("tokens", "gifts")},
    "assumptions": functools.partial(doubts.listing_of_doubts, label=label),
}

"""Finds the entries of the content that some scenarios use, and names their values for people."""

from collections.abc import Sequence

from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.schema import Content


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """Return the keys of the decks, heroes and cards in some scenarios, by table. The first deck comes first."""
    keys = list(
        dict.fromkeys(scenario.settings["decks"][entrant] for scenario in scenarios for entrant in scenario.lineup)
    )
    decks = [content.decks[key] for key in keys]
    return {
        "decks": keys,
        "heroes": list(dict.fromkeys(deck.hero for deck in decks)),
        "cards": list(dict.fromkeys(card for deck in decks for card, copies in deck.cards.items() if copies)),
    }


def label(content: Content, path: str) -> str:
    """Return a short name for the value at a dotted path, such as "strike cost of Krol Blade"."""
    table, key, *rest = [*path.split("."), ""]
    entries = getattr(content, table)
    name = getattr(entries.get(key), "name", None) if isinstance(entries, dict) else None
    return f"{rest[0].replace('_', ' ')} of {name}" if name and rest[0] else name or path

"""Finds the entries of the content that some scenarios use, and names their values for people."""

from collections.abc import Sequence

from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.schema import Content, Deck


def _with_slot(content: Content, deck: Deck, slot: Sequence[str]) -> Deck:
    """Return a deck with a full set of the first card of `slot`, and none of its others.

    Room is made by cutting copies of the most numerous cards, so the rest is the same whichever card comes first.
    """
    cards = {key: count for key, count in deck.cards.items() if key not in slot}
    copies = max(content.numbers.copies, sum(deck.cards.values()) - sum(cards.values()))
    for _ in range(sum(cards.values()) + copies - sum(deck.cards.values())):
        cards[max(cards, key=cards.__getitem__)] -= 1
    return deck.model_copy(update={"cards": cards | {slot[0]: copies}})


def deck_keys(scenario: Scenario) -> list[str]:
    """Return the key of each seat's deck in the content."""
    return [scenario.settings["decks"].get(entrant, entrant) for entrant in scenario.lineup]


def decks_in(content: Content, scenario: Scenario) -> list[Deck]:
    """Return each seat's deck. The first may have a slot for `balance`, or the changes that `tune` is trying."""
    first, *others = (content.decks[key] for key in deck_keys(scenario))
    if slot := scenario.settings.get("slot"):
        first = _with_slot(content, first, slot)
    if changes := scenario.settings.get("changes"):
        first = first.model_copy(update={"cards": first.with_copies(changes)})
    if blank := scenario.settings.get("blank"):
        first = first.model_copy(update={"blank": (*first.blank, blank)})
    return [first, *others]


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """Return the keys of the decks, heroes and cards in some scenarios, by table. The first deck comes first."""
    keys = list(dict.fromkeys(key for scenario in scenarios for key in deck_keys(scenario)))
    decks = [deck for scenario in scenarios for deck in decks_in(content, scenario)]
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

"""Lets `balance` judge a card: it takes one slot of a deck, as each boxed card like it does in turn."""

import dataclasses
from collections.abc import Sequence

from lichsim.api.protocols import Dealer, DesignKind, Field
from lichsim.api.scenarios import Scenario
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.legality import may_include
from lichsim.games.wow_tcg.content.schema import Content, Deck, boxed_content
from lichsim.text import counted, listed, setting

_FEWEST_RIVALS, _MOST_RIVALS = 5, 10


def _rivals(content: Content, deck: Deck, key: str) -> list[str]:
    """Return the boxed cards of a card's type that a deck lacks and may include, of its cost or the nearest."""
    card, boxed = content.cards[key], boxed_content().cards
    alike = [
        other
        for other, entry in content.cards.items()
        if other in boxed and other != key and not deck.cards.get(other)
        if entry.type == card.type and may_include(content, deck.hero, other)
    ]

    def distance(other: str) -> int:
        return abs(content.cards[other].cost - card.cost)

    # A class card is paid for by its narrowness, so cards of the same breadth come first.
    alike.sort(key=lambda other: (distance(other), bool(content.cards[other].classes) != bool(card.classes)))
    reach = max(map(distance, alike[:_FEWEST_RIVALS]), default=0)
    return [other for other in alike if distance(other) <= reach][:_MOST_RIVALS]


def field(content: Content, scenarios: Sequence[Scenario], key: str) -> Field:
    """Return a card's rivals, and the duels of the first deck that may include it against each other deck."""
    card, decks = content.cards[key], scenarios[0].settings["decks"]
    if any(scenario.players > 2 for scenario in scenarios):
        raise InputError("players: balance judges a card in duels. Leave out the players and the teams.")
    hosts = [entrant for entrant, deck in decks.items() if may_include(content, content.decks[deck].hero, key)]
    if not hosts:
        raise InputError(f"none of these decks may include {card.name}. Give one that may with {setting('deck')}.")
    host = next((own for own in hosts if content.decks[decks[own]].cards.get(key)), hosts[0])
    if content.numbers.best_of > 1 and content.decks[decks[host]].plans:
        raise InputError(f"plan: balance changes the deck {host}, so its plans would no longer fit. Leave them out.")
    if not (rivals := _rivals(content, content.decks[decks[host]], key)):
        raise InputError(f"the deck {host} may include no boxed {card.type}, so {card.name} has no rival there.")
    low, *_, high = sorted([content.cards[other].cost for other in rivals] * 2)
    costs = "" if card.type == "quest" else f" and of cost {low}{f' to {high}' * (low < high)}"
    opponents = [entrant for entrant in decks if entrant != host]
    words = (
        f"The deck {host} played {content.numbers.copies} copies of {card.name} against {listed(opponents)}, and then "
        f"of each of {counted(len(rivals), 'boxed card')} of its type{costs}. "
        "Any room for them came from its most numerous cards. "
        f"To try another deck, name it first with {setting('deck')}."
    )
    return Field(rivals, [(host, opponent) for opponent in opponents], words)


def deal(content: Content, scenario: Scenario, table: str, key: str, others: Sequence[str]) -> Scenario:
    """Return the scenario in which the first deck plays one card in its slot, and none of the `others`."""
    return dataclasses.replace(scenario, settings={**scenario.settings, "slot": [key, *others]})


DEALER = Dealer([DesignKind("card", "cards")], deal, field)

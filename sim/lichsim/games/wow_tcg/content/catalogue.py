"""The numbers by which compiled code knows the cards at one table."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.schema import Card, Content, Deck, Gift
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import FACE_DOWN_KIND, FIRST_EXTRA, HERO_KIND, SPAN

_JUST_PLAYED = Power(when="play")


def powers_of(entry: Gift) -> tuple[Power, ...]:
    """A card that says nothing of being played still needs a way to be."""
    is_played = isinstance(entry, Card) and entry.type != "quest"
    lacks_one = is_played and not any(power.when == "play" for power in entry.powers)
    return (*entry.powers, _JUST_PLAYED) if lacks_one else entry.powers


class Catalogue:
    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.entrants = scenario.lineup
        self.decks: list[Deck] = [content.decks[scenario.settings["decks"][entrant]] for entrant in scenario.lineup]
        self.keys: dict[int, str] = {}
        self.entries: dict[int, Gift] = {}
        self.blanks: set[int] = set()
        for seat, deck in enumerate(self.decks):
            # By cost, so that one seat's luck is about as good for either deck. A blank keeps its card's place.
            kinds = sorted(filter(deck.cards.get, deck.cards), key=lambda key: (content.cards[key].cost, key))
            for number, key in enumerate(kinds, seat * SPAN):
                self.keys[number], self.entries[number] = key, content.cards[key]
                self.blanks |= {number} if key in deck.blank or content.cards[key].is_blank else set()
            hero = seat * SPAN + HERO_KIND
            self.keys[hero], self.entries[hero] = deck.hero, content.heroes[deck.hero]
        for number, (key, entry) in enumerate([*content.tokens.items(), *content.gifts.items()], FIRST_EXTRA):
            self.keys[number], self.entries[number] = key, entry
        self.tokens = dict(zip(content.tokens, itertools.count(FIRST_EXTRA)))
        self.gifts = dict(zip(content.gifts, itertools.count(FIRST_EXTRA + len(content.tokens))))
        self.powers: list[Power] = []
        self.first_powers: dict[int, int] = {}
        firsts: dict[int, int] = {}
        for number, entry in self.entries.items():
            if id(entry) not in firsts:
                firsts[id(entry)] = len(self.powers)
                self.powers += powers_of(entry)
            self.first_powers[number] = firsts[id(entry)]
        self.effects: list[Effect] = [row for power in self.powers for row in power.rows]

    def name(self, card: int) -> str:
        if card < FIRST_EXTRA and card % SPAN == FACE_DOWN_KIND:
            return "face-down resource"
        entry = self.entries[card]
        return f"blank ({entry.name})" if card in self.blanks and not getattr(entry, "is_blank", 0) else entry.name

    def key(self, card: int) -> str:
        return "blank" if card in self.blanks else self.keys.get(card, "face-down")

    def owned(self, card: int) -> str:
        """With its owner, if it has one."""
        return f"{self.entrants[card // SPAN]}'s {self.name(card)}" if card < FIRST_EXTRA else self.name(card)

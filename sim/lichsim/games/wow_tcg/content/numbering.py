"""Gives numbers to the cards and powers of one scenario, by which compiled code knows them."""

import itertools

from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.in_play import deck_keys, decks_in
from lichsim.games.wow_tcg.content.schema import Card, Content, Deck, Gift
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import FACE_DOWN_KIND, FIRST_EXTRA, HERO_KIND, SPAN

_JUST_PLAYED = Power(when="play")


def powers_of(entry: Gift) -> tuple[Power, ...]:
    """Return an entry's powers. A card with no power for being played gets an empty one, so that it can be played."""
    is_played = isinstance(entry, Card) and entry.type != "quest"
    lacks_one = is_played and not any(power.when == "play" for power in entry.powers)
    return (*entry.powers, _JUST_PLAYED) if lacks_one else entry.powers


class CardNumbers:
    """Maps the numbers of one scenario's cards, powers and rows back to the content.

    `keys`, `entries` and `first_powers` go by a card's number. `tokens` and `gifts` give the number for each key.
    """

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.entrants = scenario.lineup
        self.decks: list[Deck] = decks_in(content, scenario)
        opponents = deck_keys(scenario)[::-1]
        is_match = content.numbers.best_of > 1
        self.later_cards = [
            deck.against(opponent) if is_match else deck.cards
            for deck, opponent in zip(self.decks, opponents, strict=True)
        ]
        """These are each seat's copies in the later games of a match."""
        self.keys: dict[int, str] = {}
        self.entries: dict[int, Gift] = {}
        self.blanks: set[int] = set()
        for seat, deck in enumerate(self.decks):
            # Sorting by cost makes one random draw about as good for either deck. A blank keeps its card's place.
            held = {key for cards in (deck.cards, self.later_cards[seat]) for key, copies in cards.items() if copies}
            kinds = sorted(held, key=lambda key: (content.cards[key].cost, key))
            for number, key in enumerate(kinds, seat * SPAN):
                self.keys[number], self.entries[number] = key, content.cards[key]
                if key in deck.blank or content.cards[key].is_blank:
                    self.blanks.add(number)
            hero = seat * SPAN + HERO_KIND
            self.keys[hero], self.entries[hero] = deck.hero, content.heroes[deck.hero]
        for number, (key, entry) in enumerate([*content.tokens.items(), *content.gifts.items()], FIRST_EXTRA):
            self.keys[number], self.entries[number] = key, entry
        self.tokens = dict(zip(content.tokens, itertools.count(FIRST_EXTRA)))
        self.gifts = dict(zip(content.gifts, itertools.count(FIRST_EXTRA + len(content.tokens))))
        self.powers: list[Power] = []
        self.first_powers: dict[int, int] = {}
        firsts: dict[int, int] = {}  # Decks that share a card share its powers too.
        for number, entry in self.entries.items():
            if id(entry) not in firsts:
                firsts[id(entry)] = len(self.powers)
                self.powers += powers_of(entry)
            self.first_powers[number] = firsts[id(entry)]
        self.effects: list[Effect] = [row for power in self.powers for row in power.rows]

    def name(self, card: int) -> str:
        """Return the name of a card for people to read."""
        if card < FIRST_EXTRA and card % SPAN == FACE_DOWN_KIND:
            return "face-down resource"
        entry = self.entries[card]
        return f"blank ({entry.name})" if card in self.blanks and not getattr(entry, "is_blank", 0) else entry.name

    def key(self, card: int) -> str:
        """Return a card's key in the content, or "blank" or "face-down"."""
        return "blank" if card in self.blanks else self.keys.get(card, "face-down")

    def owned(self, card: int) -> str:
        """Return a card's name with its owner, as in "mage's Fire Blast". A token or a gift has no owner."""
        return f"{self.entrants[card // SPAN]}'s {self.name(card)}" if card < FIRST_EXTRA else self.name(card)

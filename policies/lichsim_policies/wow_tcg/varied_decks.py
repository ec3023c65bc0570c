"""Makes up decks to train on, so that every card is met and not only those of the shipped decks."""

from collections import Counter

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.games.wow_tcg.content.legality import may_include
from lichsim.games.wow_tcg.content.schema import Content, Deck
from lichsim.games.wow_tcg.options import legal_decks

Rng = np.random.RandomState
DUEL = Scenario(("a", "b"), 2, settings={"seating": "random", "decks": {}, "teams": []})
_LEEWAY = 8
"""A hero starts from a deck that suits it, to within this many cards."""


class DeckMaker:
    """Varies the legal decks of some content."""

    def __init__(self, content: Content) -> None:
        self.content = content.model_copy(update={"numbers": content.numbers.model_copy(update={"best_of": 1})})
        self.decks, self.keys = [content.decks[key] for key in legal_decks(content)], list(content.cards)
        allowed = np.array([[may_include(content, hero, key) for key in self.keys] for hero in content.heroes])
        # A card that few heroes may include is picked more often for those, so that all come up about as often.
        odds = allowed / np.maximum(1, allowed.sum(axis=0))
        self.odds = dict(zip(content.heroes, odds / odds.sum(axis=1, keepdims=True), strict=True))

    def deck(self, rng: Rng, most_changes: int) -> Deck:
        """Return a deck with random cards in place of a few, and at times another hero, unless `most_changes` is 0."""
        if not most_changes:
            return self.decks[rng.randint(len(self.decks))]
        deck = self.decks[rng.randint(len(self.decks))]
        hero = deck.hero
        if rng.randint(3) == 0:
            hero = list(self.odds)[rng.randint(len(self.odds))]
            deck = max(self.decks, key=lambda own: self._fit(own, hero) + _LEEWAY * rng.rand())
        cards = Counter[str]()
        for key, copies in deck.cards.items():
            cards[key if may_include(self.content, hero, key) else self._any_card(hero, rng)] += copies
        for _ in range(1 + rng.randint(most_changes)):
            new = self._any_card(hero, rng)
            # People mostly swap like for like, so that a weapon is judged as a deck's weapon and not as a second one.
            alike = [key for key in cards if self.content.cards[key].type == self.content.cards[new].type]
            old = alike if alike and rng.randint(3) else list(cards)
            copies = cards.pop(old[rng.randint(len(old))])
            cards[new] += copies
        return deck.model_copy(update={"hero": hero, "cards": dict(cards), "blank": ()})

    def _any_card(self, hero: str, rng: Rng) -> str:
        return self.keys[rng.choice(len(self.keys), p=self.odds[hero])]

    def _fit(self, deck: Deck, hero: str) -> int:
        return sum(copies for key, copies in deck.cards.items() if may_include(self.content, hero, key))

    def with_decks(self, one: Deck, other: Deck) -> Content:
        """Return the content in which these two decks play `DUEL`."""
        return self.content.model_copy(update={"decks": dict(zip(DUEL.lineup, (one, other), strict=True))})

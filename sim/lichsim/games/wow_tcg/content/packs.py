"""Opens booster packs for sealed play or a draft, and builds a deck from each player's cards.

The builder is simple. It rates a card by what is printed on it, and knows of no combinations.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lichsim.content.provenance import YOURS, plays_as
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.legality import may_include
from lichsim.games.wow_tcg.content.schema import Card, Content

Array = np.ndarray[Any, Any]
Rng = np.random.RandomState
POD = 8
"""This many players sit at a table, and pass packs round it in a draft."""
USUAL_PODS, MOST_PODS = 50, 60
FILLER = "filler"
"""A player with too few cards that their hero may include makes up the deck with this blank."""
_DECK_A_QUEST, _DECK_A_DEAR_CARD, _DEAR = 5, 6, 6
"""A deck wants one quest in 5 cards, and can bear one card in 6 that costs 6 or more."""
_SURPLUS = 0.5
"""A quest or a dear card beyond that counts for this share of its rating."""
_LOYALTY = 0.35
"""A drafter's liking for a hero grows e-fold with each 1 / this of rating that their picks give that hero."""
_ANSWERS = ("damage", "destroy", "exile", "control")


def rating(card: Card) -> float:
    """Return how good a card looks, from 0 for a blank to about 5."""
    rows = [row for power in card.powers for row in power.effects]
    is_an_answer = any(row.do in _ANSWERS and row.on not in ("self", "me") for row in rows)
    draws = any(row.do in ("draw", "to-hand") for row in rows)
    if card.is_blank:
        return 0.0
    if card.type == "ally":
        size = (card.atk + card.health) * (1 if card.atk else 0.6) + 0.7 * len(card.keywords) + bool(rows)
        return min(5.0, max(1.0, 2.9 + 0.35 * (size + is_an_answer + draws - 1.8 * card.cost - 1.5)))
    if card.type == "quest":
        return 2.5 + 0.6 * draws
    if card.type == "weapon":
        return min(4.0, max(1.0, 2.2 + 0.45 * (card.atk - card.strike_cost) - 0.1 * card.cost))
    return min(3.5, 1 + 0.5 * card.defense + draws + is_an_answer * (2.3 if card.type == "ability" else 1))


def rules_of_packs(content: Content) -> str:
    """Return a checksum of all that decides what packs hold, and how large their decks are."""
    rarities = {key: card.rarity for key, card in content.cards.items() if card.rarity}
    return f"{zlib.crc32(repr((plays_as(content.boosters), content.numbers.sealed_deck_size, rarities)).encode()):x}"


class Builder:
    """Opens packs and builds decks. It knows a card by its place in `keys`."""

    def __init__(self, content: Content) -> None:
        self.content, self.heroes, self.rules = content, list(content.heroes), rules_of_packs(content)
        self.keys = [key for key, card in content.cards.items() if card.rarity and not card.unsupported]
        self.cards = [content.cards[key] for key in self.keys]
        allowed = np.array([[may_include(content, hero, key) for key in self.keys] for hero in self.heroes])
        self.ratings = allowed * np.array(list(map(rating, self.cards)))
        """This has a row for each hero, in which a card that the hero may not include has 0."""

    def _some(self, rarity: str, count: int, rng: Rng) -> list[int]:
        places = [place for place, card in enumerate(self.cards) if card.rarity == rarity]
        if len(places) < count:
            raise InputError(f"boosters: a pack needs {count} {rarity} cards, and the content has {len(places)}.")
        return [places[index] for index in rng.permutation(len(places))[:count]]

    def pack(self, rng: Rng) -> list[int]:
        """Return the cards of one pack. Its hero is left out, since a player may be any hero."""
        boosters = self.content.boosters
        epics = int(np.count_nonzero(rng.randint(boosters.epic_one_in, size=boosters.rares) == 0))
        counts = {"common": boosters.commons, "uncommon": boosters.uncommons, "rare": boosters.rares - epics}
        return [card for rarity, count in (counts | {"epic": epics}).items() for card in self._some(rarity, count, rng)]

    def sealed_pools(self, rng: Rng) -> list[list[int]]:
        """Return the cards of each player of a pod, who keep all that they open."""
        return [[card for _ in range(self.content.boosters.sealed) for card in self.pack(rng)] for _ in range(POD)]

    def _pick(self, pack: list[int], picks: list[int]) -> int:
        """Return the card that is best for the heroes that a drafter's picks lean towards."""
        strengths = self.ratings[:, picks].sum(axis=1)
        likings = np.exp(_LOYALTY * (strengths - strengths.max()))
        # Rounding keeps the last digits, which differ between machines, from settling a tie.
        return pack[int(np.argmax(np.round(likings @ self.ratings[:, pack] / likings.sum(), 6)))]

    def draft_pools(self, rng: Rng) -> list[list[int]]:
        """Return the picks of each player of a pod. Packs go to the left, and change direction in each round."""
        pools: list[list[int]] = [[] for _ in range(POD)]
        for number in range(self.content.boosters.draft):
            packs, step = [self.pack(rng) for _ in range(POD)], -1 if number % 2 else 1
            while packs[0]:
                for pack, picks in zip(packs, pools, strict=True):
                    picks.append(self._pick(pack, picks))
                    pack.remove(picks[-1])
                packs = [packs[(seat - step) % POD] for seat in range(POD)]
        return pools

    def _best_cards(self, pool: list[int], hero: int) -> list[tuple[float, int]]:
        """Return the cards that a hero would play from a pool, each with what it adds."""
        size, taken, found = self.content.numbers.sealed_deck_size, Counter[str](), []
        most = {"quest": size // _DECK_A_QUEST, "dear": size // _DECK_A_DEAR_CARD, "": size}
        for card in sorted(
            (card for card in pool if self.ratings[hero, card]), key=lambda card: -self.ratings[hero, card]
        ):
            sort = "quest" if self.cards[card].type == "quest" else "dear" * (self.cards[card].cost >= _DEAR)
            taken[sort] += 1
            found.append((float(self.ratings[hero, card]) * (1 if taken[sort] <= most[sort] else _SURPLUS), card))
        return sorted(found, reverse=True)[:size]

    def deck_from(self, pool: list[int], rng: Rng) -> dict[str, Any]:
        """Return the smallest legal deck with the best cards of a pool, for whichever hero makes the most of it."""
        choices = {int(hero): self._best_cards(pool, hero) for hero in rng.permutation(len(self.heroes))}
        hero = max(choices, key=lambda hero: round(sum(worth for worth, _ in choices[hero]), 6))
        cards = Counter(self.keys[card] for _, card in choices[hero])
        cards += Counter({FILLER: self.content.numbers.sealed_deck_size - cards.total()})
        return {
            "hero": self.heroes[hero],
            "cards": dict(sorted(cards.items())),
            "opened_by": self.rules,
            "standing": YOURS,
        }


def opened_decks(content: Content, way: str, pods: int, seed: int) -> dict[str, dict[str, Any]]:
    """Return a deck for each player of some pods, as entries of `decks`. `way` is "sealed" or "draft"."""
    builder, decks = Builder(content), {}
    for pod in range(1, pods + 1):
        rng = Rng([*divmod(seed, 1 << 32), pod])
        for seat, pool in enumerate(builder.sealed_pools(rng) if way == "sealed" else builder.draft_pools(rng), 1):
            # With the seed in its key, `compare` cannot take a deck for the one in its seat in another run.
            deck = {"name": f"Pod {pod}, seat {seat}", **builder.deck_from(pool, rng)}
            decks[f"{way}-{seed}-pod-{pod}-seat-{seat}"] = deck
    return decks


def pairings(decks: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the duels in each pod. A player meets both neighbours, and the player opposite."""
    for first in range(0, len(decks), POD):
        pod = decks[first : first + POD]
        yield from ((pod[seat], pod[(seat + 1) % POD]) for seat in range(POD))
        yield from ((pod[seat], pod[seat + POD // 2]) for seat in range(POD // 2))

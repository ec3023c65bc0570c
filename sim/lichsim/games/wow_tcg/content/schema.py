"""The models of content.toml. The checks of the content as a whole are in `checks.py`."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.games.wow_tcg.content.phrases import as_label
from lichsim.games.wow_tcg.content.vocabulary import DamageType, Powers, Small
from lichsim.games.wow_tcg.engine import codes

CARD_TYPES = ("ally", "ability", "weapon", "armor", "item", "quest")
_PIECE_KEYWORDS = ("protector", "elusive", "ferocity", "long-range", "stealth", "unique")
Label = Annotated[str, AfterValidator(as_label)]
CardKey = Annotated[str, Names("cards")]
Name = Annotated[str, Field(min_length=1)]


def _odd(games: int) -> int:
    if games % 2 == 0:
        raise ValueError("a match has an odd number of games, such as 3.")
    return games


BestOf = Annotated[Whole, Field(ge=1, le=9), AfterValidator(_odd)]
Copies = dict[str, Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]]
OTHERS = "others"
"""A deck's plan under this key is for each opponent that has no plan of its own."""
DeckSize = Annotated[Whole, Field(ge=1, le=codes.MAX_DECK)]


class Numbers(Sourced):
    """The numbers in the rules of play and of deck building."""

    opening_hand: Annotated[Whole, Field(ge=0, le=20)]
    hand_limit: Small
    draws: Annotated[Whole, Field(ge=1, le=9)]
    """A player draws this many cards in each draw step."""
    first_draws: Annotated[Whole, Field(ge=0, le=9)]
    """The first player draws this many cards in their first draw step."""
    resources_a_turn: Annotated[Whole, Field(ge=0, le=9)]
    mulligans: Annotated[Whole, Field(ge=0, le=9)]
    deck_size: DeckSize
    sealed_deck_size: DeckSize
    copies: Annotated[Whole, Field(ge=1, le=codes.MAX_COPIES)]
    side_deck: Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]
    best_of: BestOf = 1
    """Above 1, two players play a match of up to this many games."""


class Boosters(Sourced):
    """What a booster pack holds besides a hero, and how many packs each player opens.

    The defaults are for stored content that has no such table.
    """

    commons: Annotated[Whole, Field(ge=0, le=20)] = 0
    uncommons: Annotated[Whole, Field(ge=0, le=20)] = 0
    rares: Annotated[Whole, Field(ge=0, le=20)] = 0
    epic_one_in: Annotated[Whole, Field(ge=1, le=999)] = 1
    """One in this many rares is an epic card instead."""
    sealed: Annotated[Whole, Field(ge=1, le=12)] = 1
    draft: Annotated[Whole, Field(ge=1, le=12)] = 1


class Gift(Sourced):
    """Powers that one card gives to another. Tokens, heroes and cards extend this model, since they have powers too."""

    name: Name
    powers: Powers = ()


class Token(Gift):
    """An ally that a card makes, and that is in nobody's deck."""

    faction: Annotated[str, Word("alliance", "horde", "neutral")] = "neutral"
    labels: tuple[Label, ...] = ()
    """Labels are the race, class, school, material and tags, which other cards and `limits` can refer to."""
    keywords: tuple[Annotated[str, Word(*_PIECE_KEYWORDS)], ...] = ()
    atk: Small = 0
    damage_type: DamageType = "melee"
    health: Small = 0


class Hero(Token):
    """The character that a player starts with in play, and loses the game with."""

    number: str = ""
    faction: Annotated[str, Word("alliance", "horde")]
    hero_class: Label
    talent: Label
    health: Annotated[Whole, Field(ge=1, le=99)]


class Card(Token):
    """A card that can be in a deck."""

    number: str = ""
    """This is the collector's number, which does not affect play."""
    type: Annotated[str, Word(*CARD_TYPES)]
    classes: tuple[Label, ...] = ()
    """Only heroes of these classes may include the card. If the list is empty, every hero may."""
    talent: Label | None = None
    keywords: tuple[
        Annotated[str, Word(*_PIECE_KEYWORDS, "instant", "ongoing", "totem", "unlimited", "blank")], ...
    ] = ()
    cost: Small = 0
    defense: Small = 0
    strike_cost: Small = 0
    unsupported: str | None = None
    """This says why lichsim cannot play the card. A deck that holds such a card is refused."""
    rarity: Annotated[str, Word("common", "uncommon", "rare", "epic")] | None = None
    """Only a card with a rarity is found in booster packs."""
    is_unknown: bool = False
    """The card is a blank that stands in for one which a deck list names and the content lacks."""

    @property
    def is_blank(self) -> bool:
        """A blank card can only be placed face down as a resource."""
        return "blank" in self.keywords


class Deck(Sourced):
    """A hero, and the number of copies of each card by its key."""

    name: Name
    hero: Annotated[str, Names("heroes")]
    cards: Copies
    side: Copies = Field(default_factory=dict)
    plans: dict[str, dict[str, Annotated[Whole, Field(ge=-codes.MAX_DECK, le=codes.MAX_DECK)]]] = Field(
        default_factory=dict
    )
    """For each opponent, the copies that come in from the side deck after a match's first game, or go out."""
    blank: tuple[CardKey, ...] = ()
    """These cards are played as blanks, which can only be placed face down as resources."""
    ours: bool = False
    """A run that names no decks plays all the decks that have this set."""
    opened_by: str = ""
    """If the deck was built from booster packs for this run, this stands for the rules by which they were opened."""

    def with_copies(self, changes: Mapping[str, int]) -> dict[str, int]:
        """Return the copies of each card once these are added or, where negative, taken out."""
        return {key: self.cards.get(key, 0) + changes.get(key, 0) for key in (*self.cards, *changes)}

    def against(self, opponent: str) -> dict[str, int]:
        """Return the copies of each card in the later games of a match."""
        return self.with_copies(self.plans.get(opponent, self.plans.get(OTHERS, {})))


class Content(Model):
    """All of the card game's components."""

    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    boosters: Boosters = Boosters()
    limits: dict[str, Annotated[Whole, Field(ge=1, le=99)]]
    """One player can control at most this many cards with each of these labels."""
    decks: dict[str, Deck]
    heroes: Annotated[dict[str, Hero], Field(min_length=1)]
    cards: dict[str, Card]
    tokens: dict[str, Token] = Field(default_factory=dict)
    gifts: dict[str, Gift] = Field(default_factory=dict)
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """Each doubt is stored under the dotted path of the value that it is about."""

    def bearers(self) -> list[tuple[str, str, Gift]]:
        """Return the table, the key and the entry of everything that can have powers."""
        tables = ("heroes", "cards", "tokens", "gifts")
        return [(table, key, entry) for table in tables for key, entry in getattr(self, table).items()]


@functools.cache
def boxed_content() -> Content:
    """Return the first set, Heroes of Azeroth, with the shipped decks."""
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

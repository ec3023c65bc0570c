"""The models of content.toml. The checks of the content as a whole are in `checks.py`."""

import functools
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

    @property
    def is_blank(self) -> bool:
        """A blank card can only be placed face down as a resource."""
        return "blank" in self.keywords


class Deck(Sourced):
    """A hero, and the number of copies of each card by its key."""

    name: Name
    hero: Annotated[str, Names("heroes")]
    cards: dict[str, Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]]
    blank: tuple[CardKey, ...] = ()
    """These cards are played as blanks, which can only be placed face down as resources."""
    ours: bool = False
    """A run that names no decks plays all the decks that have this set."""


class Content(Model):
    """All of the card game's components."""

    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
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

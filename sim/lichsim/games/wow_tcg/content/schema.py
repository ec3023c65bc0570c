"""The schema of content.toml."""

import functools
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.games.wow_tcg.content.faults import unplayable
from lichsim.games.wow_tcg.content.phrases import as_label
from lichsim.games.wow_tcg.content.vocabulary import DamageType, Powers, Small
from lichsim.games.wow_tcg.engine import codes

CARD_TYPES = ("ally", "ability", "weapon", "armor", "item", "quest")
_OF_PIECES = ("protector", "elusive", "ferocity", "long-range", "stealth", "unique")
Label = Annotated[str, AfterValidator(as_label)]
CardKey = Annotated[str, Names("cards")]
Name = Annotated[str, Field(min_length=1)]
DeckSize = Annotated[Whole, Field(ge=1, le=codes.MAX_DECK)]


class Numbers(Sourced):
    opening_hand: Annotated[Whole, Field(ge=0, le=20)]
    hand_limit: Small
    draws: Annotated[Whole, Field(ge=1, le=9)]
    """In each draw step."""
    first_draws: Annotated[Whole, Field(ge=0, le=9)]
    """In the first player's first draw step."""
    resources_a_turn: Annotated[Whole, Field(ge=0, le=9)]
    mulligans: Annotated[Whole, Field(ge=0, le=9)]
    deck_size: DeckSize
    sealed_deck_size: DeckSize
    copies: Annotated[Whole, Field(ge=1, le=codes.MAX_COPIES)]
    side_deck: Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]


class Gift(Sourced):
    """Powers that one card gives to another."""

    name: Name
    powers: Powers = ()


class Token(Gift):
    faction: Annotated[str, Word("alliance", "horde", "neutral")] = "neutral"
    labels: tuple[Label, ...] = ()
    """Its race, class, school, material and tags, which other cards and `limits` can refer to."""
    keywords: tuple[Annotated[str, Word(*_OF_PIECES)], ...] = ()
    atk: Small = 0
    damage_type: DamageType = "melee"
    health: Small = 0


class Hero(Token):
    number: str = ""
    faction: Annotated[str, Word("alliance", "horde")]
    hero_class: Label
    talent: Label
    health: Annotated[Whole, Field(ge=1, le=99)]


class Card(Token):
    number: str = ""
    """The collector's number."""
    type: Annotated[str, Word(*CARD_TYPES)]
    classes: tuple[Label, ...] = ()
    """The heroes that may include it. Empty for all."""
    talent: Label | None = None
    keywords: tuple[Annotated[str, Word(*_OF_PIECES, "instant", "ongoing", "totem", "unlimited", "blank")], ...] = ()
    cost: Small = 0
    defense: Small = 0
    strike_cost: Small = 0
    unsupported: str | None = None
    """Why the vocabulary cannot say what it does. A deck with it is refused."""

    @property
    def is_blank(self) -> bool:
        """Whether it can only be placed face down as a resource."""
        return "blank" in self.keywords


class Deck(Sourced):
    name: Name
    hero: Annotated[str, Names("heroes")]
    cards: dict[str, Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]]
    blank: tuple[CardKey, ...] = ()
    """Cards that are played as blanks, which can only be placed face down as resources."""
    ours: bool = False
    """One of the class decks that a run plays if it names none."""


class Content(Model):
    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    limits: dict[str, Annotated[Whole, Field(ge=1, le=99)]]
    """How many cards with each of these labels one player can control."""
    decks: dict[str, Deck]
    heroes: Annotated[dict[str, Hero], Field(min_length=1)]
    cards: dict[str, Card]
    tokens: dict[str, Token] = Field(default_factory=dict)
    gifts: dict[str, Gift] = Field(default_factory=dict)
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """By the dotted path of the value in doubt."""

    def bearers(self) -> list[tuple[str, str, Gift]]:
        """Return the table, the key and the entry of everything that can have powers."""
        tables = ("heroes", "cards", "tokens", "gifts")
        return [(table, key, entry) for table in tables for key, entry in getattr(self, table).items()]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for fault in unplayable(self):
            raise ValueError(fault)
        return self


@functools.cache
def boxed_content() -> Content:
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

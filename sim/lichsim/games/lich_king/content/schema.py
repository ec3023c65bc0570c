"""Defines the models that content.toml and users' content files are read into.

A model checks only its own values. `errors.py` checks the content as a whole.
"""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.games.lich_king.content.effect_words import BANS
from lichsim.games.lich_king.content.vocabulary import Ability, Count, Effect, Number
from lichsim.games.lich_king.content.words import OF_THE_SCOURGE, OF_THE_TURN, PLAYED
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import Source

Few = Annotated[Whole, Field(ge=0, le=12)]
SpaceKey = Annotated[str, Names("spaces")]
SOLO_HEROES = 3
"""The number of heroes that a solo player controls."""


class Numbers(Sourced):
    """The supplies, limits and amounts that the rulebook sets."""

    ghouls: Annotated[Whole, Field(ge=0, le=999)]
    abominations: Few
    strongholds: Few
    despair_limit: Count
    scourge_rates: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_PILES + 1)]
    """The number of Scourge cards a turn, at the start and after each The Scourge Rises. The last rate stays."""
    actions: Few
    hero_draws: Annotated[Whole, Field(ge=1, le=8)]
    hand_limit: Count
    starting_hands: Annotated[tuple[Few, ...], Field(min_length=5, max_length=5)]
    """The number of cards in a starting hand, for 1 to 5 players."""
    starting_ghouls: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_SPACES)]
    """The number of ghouls placed for each Scourge card that is drawn at set-up."""
    starting_abominations: Few
    ghouls_per_space: Annotated[Whole, Field(ge=1, le=12)]
    abomination_health: Count
    abomination_damage: Few
    lich_king_damage: Few
    stronghold_healing: Few
    overrun_despair: Few
    defeat_despair: Few
    quest_cards: Few
    """The number of cards that each hero may contribute to a quest action."""
    blank_first_space: bool
    """If true, the progress marker starts before a track's first icon, not on it."""


class Face(Model):
    """The symbols on one face of a die."""

    successes: Annotated[Whole, Field(ge=0, le=6)] = 0
    blocks: Annotated[Whole, Field(ge=0, le=6)] = 0


class Dice(Sourced):
    """The dice that are rolled together for a fight, a quest action or a rest."""

    count: Annotated[Whole, Field(ge=1, le=codes.MAX_DICE)]
    faces: Annotated[tuple[Face, ...], Field(min_length=1, max_length=codes.MAX_FACES)]


class Card(Sourced):
    """One type of hero card, and how many copies of it the deck holds."""

    name: str
    icon: Annotated[str, Word("fight", "defend", "travel", "heal")]
    value: Annotated[Whole, Field(ge=1, le=codes.MAX_MOVE)]
    count: Number


class Difficulty(Sourced):
    """The way that the hero deck is built at one difficulty."""

    also_called: tuple[str, ...] = ()
    piles: Annotated[Whole, Field(ge=1, le=MAX_PILES)]
    """The number of piles that the hero deck is split into. Each pile holds one The Scourge Rises."""
    stronghold_piles: tuple[Count, ...]
    """The piles that get a Stronghold card, counted from 1 at the top."""


class Space(Sourced):
    """One space of the board."""

    name: str
    region: Annotated[str, Names()] | None = None
    """The region that the space lies in. Only the citadel has none."""
    position: tuple[Whole, Whole] = (0, 0)
    """The x and y at which the space is drawn. y grows southward."""
    connected_to: tuple[SpaceKey, ...] = ()
    """The spaces next to this one. A connection listed at either end goes both ways."""


class Bearer(Sourced):
    """Anything that can have abilities: a hero, a quest or a reward."""

    name: str
    abilities: Annotated[dict[str, Ability], Field(max_length=8)] = Field(default_factory=dict)


class Hero(Bearer):
    """A hero's sheet."""

    health: Count
    starts_at: SpaceKey


def _tidy_track(written: str) -> str:
    """Return a quest track as capital letters with no separators. Raises ValueError if it is not a valid track."""
    track = re.sub(r"[\s,-]", "", written).upper()
    if unknown := re.search("[^FDTH]", track):
        raise ValueError(f"{unknown[0]!r} is no icon. Write F for Fight, D for Defend, T for Travel and H for Heal.")
    if not 2 <= len(track) <= codes.MAX_TRACK:
        raise ValueError(f"it has {len(track)} icons. Give 2 to {codes.MAX_TRACK}.")
    return track


class Quest(Bearer):
    """A quest's sheet, with the space that it lies on and the damage that a quest action takes there."""

    space: SpaceKey
    damage: Few
    track: Annotated[str, AfterValidator(_tidy_track)]
    """A letter for each icon: F for Fight, D for Defend, T for Travel and H for Heal."""


class Reward(Bearer):
    """A prize for completing a quest."""

    @property
    def is_card(self) -> bool:
        """Return whether the reward is held in the hand and played once. Any other reward stays with its hero."""
        return any(ability.when in PLAYED for ability in self.abilities.values())


class FirstGame(Sourced):
    """The quests and rewards that the rulebook lays out for a first game."""

    quests: tuple[Annotated[str, Names("quests")], ...]
    rewards: tuple[Annotated[str, Names("rewards")], ...]


@dataclass(frozen=True)
class PlacedAbility:
    """An ability, together with the hero, quest or reward that has it, which is its bearer."""

    source: Source
    bearer_key: str
    bearer: Bearer
    key: str
    ability: Ability

    @property
    def name(self) -> str:
        """Return the ability's name, or its bearer's if it has none."""
        return self.ability.name or self.bearer.name

    @property
    def title(self) -> str:
        """Return what prose calls the ability. A hero's nameless one goes by its key, so as not to read as the hero."""
        return self.ability.name or (self.key if self.source is Source.HERO else self.bearer.name)

    @property
    def keys(self) -> tuple[str, ...]:
        """Return the keys that lead to the ability in the content, such as `("heroes", "jaina", "abilities", KEY)`."""
        table = {Source.HERO: "heroes", Source.QUEST: "quests", Source.REWARD: "rewards"}[self.source]
        return table, self.bearer_key, "abilities", self.key

    @property
    def path(self) -> str:
        """Return the ability's dotted path in the content."""
        return ".".join(self.keys)

    @property
    def column(self) -> str | None:
        """Return the name of the result column that counts the ability's uses.

        A standing effect on no roll, such as a larger hand limit, is always in force. It has no column, and gives None.
        """
        if self.ability.when == "always" and not self.ability.rolls:
            return None
        is_sole = self.source is not Source.HERO and len(self.bearer.abilities) == 1
        name = self.bearer_key if is_sole else f"{self.bearer_key}_{self.key}"
        return f"uses_{name}".replace("-", "_")

    @property
    def who(self) -> str:
        """Return whose rolls or events the ability concerns, with the default filled in."""
        concerns_no_hero = self.source is Source.QUEST or self.ability.when in OF_THE_SCOURGE
        return "all" if concerns_no_hero else self.ability.who or "self"

    @property
    def played_effects(self) -> list[Effect]:
        """Return the ability's effects, with the words for heroes and spaces as the engine takes them."""
        return self.ability.effects_as_played(self.source is Source.QUEST)

    def who_for(self, effect: Effect) -> str:
        """Return whose rolls one standing effect concerns. Contributing from afar is only of use in others' rolls."""
        return "others" if effect.do == "contribute_from_afar" and self.source is not Source.QUEST else self.who

    @property
    def binds_all_contributors(self) -> bool:
        """Return whether `add_quest_cards` holds for every hero who contributes, and not only the one who acts."""
        return self.source is Source.QUEST and self.ability.who != "self" and self.ability.when == "always"

    @property
    def where(self) -> str:
        """Return where the ability's rolls or events must happen, with the default filled in.

        The default for a quest is its own space, unless the ability concerns the turn as a whole.
        """
        ability = self.ability
        concerns_the_turn = ability.when in OF_THE_TURN or (
            ability.when == "always" and not ability.rolls and not any(map(_bans_on_the_spot, ability.effects))
        )
        is_local = (self.source is Source.QUEST and not concerns_the_turn) or ability.around is not None
        return ability.where or ("here" if is_local else "anywhere")


def _bans_on_the_spot(effect: Effect) -> bool:
    """Return whether an effect is a ban that a quest could mean for its own space, where nobody can rest anyway."""
    return effect.do in BANS and effect.do != "forbid_rest"


class Content(Model):
    """All the components of the game."""

    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    dice: Dice
    cards: Annotated[dict[str, Card], Field(min_length=1, max_length=MAX_CARD_TYPES)]
    difficulties: Annotated[dict[str, Difficulty], Field(min_length=1)]
    first_game: FirstGame
    heroes: dict[str, Hero]
    quests: Annotated[dict[str, Quest], Field(max_length=codes.MAX_QUESTS)]
    rewards: Annotated[dict[str, Reward], Field(max_length=codes.MAX_REWARDS)]
    spaces: Annotated[dict[str, Space], Field(max_length=MAX_SPACES)]
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """Other readings of doubtful values, by the dotted path of each value."""

    @functools.cached_property
    def regions(self) -> list[str]:
        """Return the names of the regions, in the order in which the spaces first mention them."""
        return list(dict.fromkeys(space.region for space in self.spaces.values() if space.region))

    @functools.cached_property
    def citadel(self) -> str:
        """Return the key of the citadel, which is the one space with no region."""
        return next(key for key, space in self.spaces.items() if not space.region)

    @functools.cached_property
    def abilities(self) -> list[PlacedAbility]:
        """Return every ability. An ability's index in this list is its number in compiled code."""
        tables: list[Mapping[str, Bearer]] = [self.heroes, self.quests, self.rewards]
        return [
            PlacedAbility(source, bearer_key, bearer, key, ability)
            for source, table in zip(Source, tables, strict=True)
            for bearer_key, bearer in table.items()
            for key, ability in bearer.abilities.items()
        ]

    def connections(self, citadel_open: bool) -> list[tuple[int, int]]:
        """Return the connections as pairs of space numbers. The citadel's count only once it is open."""
        number = {key: index for index, key in enumerate(self.spaces)}
        return [
            (number[key], number[other])
            for key, space in self.spaces.items()
            for other in space.connected_to
            if citadel_open or self.citadel not in (key, other)
        ]

    @functools.cached_property
    def neighbours(self) -> dict[str, set[str]]:
        """Return the keys of the spaces that are connected to each space, once the citadel is open."""
        neighbours = {key: set(space.connected_to) for key, space in self.spaces.items()}
        for key, space in self.spaces.items():
            for other in space.connected_to:
                neighbours[other].add(key)
        return neighbours

    def region_of(self, quest: str) -> str | None:
        """Return the region that a quest lies in, or None for the citadel's quest."""
        return self.spaces[self.quests[quest].space].region

    def follow_ups(self, quest: str) -> list[str]:
        """Return the keys of the quests that can take this quest's place when it is completed."""
        abilities = self.quests[quest].abilities.values()
        return [effect.quest for ability in abilities for effect in ability.effects if effect.quest]

    @functools.cached_property
    def _later_quests(self) -> frozenset[str]:
        return frozenset(follow_up for quest in self.quests for follow_up in self.follow_ups(quest))

    def opening_quests(self, region: str | None) -> list[str]:
        """Return the keys of the quests that set-up can lay out in a region: all but those that replace another."""
        return [quest for quest in self.quests if self.region_of(quest) == region and quest not in self._later_quests]


@functools.cache
def boxed_content() -> Content:
    """Return the components as they come in the box."""
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

"""The schema of content.toml."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from lichsim.content.overlay import Layer, overlaid
from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.games.lich_king.content.faults import unplayable
from lichsim.games.lich_king.content.vocabulary import PLAYED, Ability, Count, Effect
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ALL, Source

Number = Annotated[Whole, Field(ge=0, lt=ALL)]
Few = Annotated[Whole, Field(ge=0, le=12)]
SpaceKey = Annotated[str, Names("spaces")]
SOLO_HEROES = 3


class Numbers(Sourced):
    ghouls: Annotated[Whole, Field(ge=0, le=999)]
    abominations: Few
    strongholds: Few
    despair_limit: Count
    scourge_rates: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_PILES + 1)]
    """Scourge cards a turn, at the start and after each The Scourge Rises. The last rate stays."""
    actions: Few
    hero_draws: Annotated[Whole, Field(ge=1, le=8)]
    hand_limit: Count
    starting_hands: Annotated[tuple[Few, ...], Field(min_length=5, max_length=5)]
    """For 1 to 5 players."""
    starting_ghouls: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_SPACES)]
    """For each Scourge card drawn at set-up."""
    starting_abominations: Few
    ghouls_per_space: Annotated[Whole, Field(ge=1, le=12)]
    abomination_health: Count
    abomination_damage: Few
    lich_king_damage: Few
    stronghold_healing: Few
    overrun_despair: Few
    defeat_despair: Few
    quest_cards: Few
    """What each hero may contribute to a quest action."""
    blank_first_space: bool
    """The progress marker starts before a track's first icon, not on it."""


class Face(Model):
    successes: Annotated[Whole, Field(ge=0, le=6)] = 0
    blocks: Annotated[Whole, Field(ge=0, le=6)] = 0


class Dice(Sourced):
    count: Annotated[Whole, Field(ge=1, le=codes.MAX_DICE)]
    faces: Annotated[tuple[Face, ...], Field(min_length=1, max_length=codes.MAX_FACES)]


class Card(Sourced):
    name: str
    icon: Annotated[str, Word("fight", "defend", "travel", "heal")]
    value: Annotated[Whole, Field(ge=1, le=codes.MAX_MOVE)]
    count: Number


class Difficulty(Sourced):
    also_called: tuple[str, ...] = ()
    piles: Annotated[Whole, Field(ge=1, le=MAX_PILES)]
    """Of the hero deck. Each holds one The Scourge Rises."""
    stronghold_piles: tuple[Count, ...]
    """The piles that get a Stronghold card, counted from 1 at the top."""


class Space(Sourced):
    name: str
    region: Annotated[str, Names()] | None = None
    """Only the citadel has none."""
    position: tuple[Whole, Whole] = (0, 0)
    """For drawing the board. y grows southward."""
    connected_to: tuple[SpaceKey, ...] = ()
    """A connection listed at either end goes both ways."""


class Bearer(Sourced):
    name: str
    abilities: Annotated[dict[str, Ability], Field(max_length=8)] = Field(default_factory=dict)


class Hero(Bearer):
    health: Count
    starts_at: SpaceKey


def _track(written: str) -> str:
    track = re.sub(r"[\s,-]", "", written).upper()
    if unknown := re.search("[^FDTH]", track):
        raise ValueError(f"{unknown[0]!r} is no icon. Write F for Fight, D for Defend, T for Travel and H for Heal.")
    if not 2 <= len(track) <= codes.MAX_TRACK:
        raise ValueError(f"it has {len(track)} icons. Give 2 to {codes.MAX_TRACK}.")
    return track


class Quest(Bearer):
    space: SpaceKey
    damage: Few
    track: Annotated[str, AfterValidator(_track)]
    """A letter for each icon: F for Fight, D for Defend, T for Travel and H for Heal."""


class Reward(Bearer):
    @property
    def is_card(self) -> bool:
        """It is held in the hand and played once. Any other reward stays with the hero who took it."""
        return any(ability.when in PLAYED for ability in self.abilities.values())


class FirstGame(Sourced):
    quests: tuple[Annotated[str, Names("quests")], ...]
    rewards: tuple[Annotated[str, Names("rewards")], ...]


@dataclass(frozen=True)
class Placed:
    """An ability, with the hero, quest or reward that has it."""

    source: Source
    bearer_key: str
    bearer: Bearer
    key: str
    ability: Ability

    @property
    def name(self) -> str:
        return self.ability.name or self.bearer.name

    @property
    def title(self) -> str:
        """What prose calls it. A hero's nameless ability goes by its key, or it would be taken for the hero."""
        return self.ability.name or (self.key if self.source is Source.HERO else self.bearer.name)

    @property
    def keys(self) -> tuple[str, ...]:
        table = {Source.HERO: "heroes", Source.QUEST: "quests", Source.REWARD: "rewards"}[self.source]
        return table, self.bearer_key, "abilities", self.key

    @property
    def path(self) -> str:
        return ".".join(self.keys)

    @property
    def column(self) -> str | None:
        """Of its uses. None for a standing effect on no roll, such as a hand limit: it is only ever in force."""
        if self.ability.when == "always" and not self.ability.during:
            return None
        is_sole = self.source is not Source.HERO and len(self.bearer.abilities) == 1
        return "_".join(["uses", self.bearer_key, *([] if is_sole else [self.key])]).replace("-", "_")

    @property
    def who(self) -> str:
        concerns_no_hero = self.source is Source.QUEST or self.ability.when == "would_spawn"
        return "all" if concerns_no_hero else self.ability.who or "self"

    def who_for(self, effect: Effect) -> str:
        """Return whose rolls one standing effect concerns. Contributing from afar is only of use in others' rolls."""
        return "others" if effect.do == "contribute_from_afar" and self.source is not Source.QUEST else self.who

    @property
    def binds_all_contributors(self) -> bool:
        """Whether its `add_quest_cards` holds for every hero who contributes, and not only for the one who acts."""
        return self.source is Source.QUEST and self.ability.who != "self"

    @property
    def where(self) -> str:
        """A quest's effects concern its own space, unless they belong to the turn."""
        ability = self.ability
        of_the_turn = ability.when in ("turn_start", "after_action_step") or (
            ability.when == "always" and not ability.during
        )
        return ability.where or ("here" if self.source is Source.QUEST and not of_the_turn else "anywhere")


class Content(Model):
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
    """By the dotted path of the value in doubt."""

    @functools.cached_property
    def regions(self) -> list[str]:
        return list(dict.fromkeys(space.region for space in self.spaces.values() if space.region))

    @functools.cached_property
    def citadel(self) -> str:
        return next(key for key, space in self.spaces.items() if not space.region)

    @functools.cached_property
    def abilities(self) -> list[Placed]:
        """Every ability. Its place in this list is its number in compiled code."""
        tables: list[Mapping[str, Bearer]] = [self.heroes, self.quests, self.rewards]
        return [
            Placed(source, bearer_key, bearer, key, ability)
            for source, table in zip(Source, tables, strict=True)
            for bearer_key, bearer in table.items()
            for key, ability in bearer.abilities.items()
        ]

    def connections(self, citadel_open: bool) -> list[tuple[int, int]]:
        number = {key: index for index, key in enumerate(self.spaces)}
        return [
            (number[key], number[other])
            for key, space in self.spaces.items()
            for other in space.connected_to
            if citadel_open or self.citadel not in (key, other)
        ]

    @functools.cached_property
    def neighbours(self) -> dict[str, set[str]]:
        """The spaces that are connected to each space, once the citadel is open."""
        neighbours = {key: set(space.connected_to) for key, space in self.spaces.items()}
        for key, space in self.spaces.items():
            for other in space.connected_to:
                neighbours[other].add(key)
        return neighbours

    def region_of(self, quest: str) -> str | None:
        return self.spaces[self.quests[quest].space].region

    def follow_ups(self, quest: str) -> list[str]:
        abilities = self.quests[quest].abilities.values()
        return [effect.quest for ability in abilities for effect in ability.effects if effect.quest]

    @functools.cached_property
    def _later_quests(self) -> frozenset[str]:
        return frozenset(follow_up for quest in self.quests for follow_up in self.follow_ups(quest))

    def opening_quests(self, region: str | None) -> list[str]:
        """Those that set-up can lay out there: all but the ones that replace another."""
        return [quest for quest in self.quests if self.region_of(quest) == region and quest not in self._later_quests]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for fault in unplayable(self):
            raise ValueError(fault)
        return self


def load_content(*changes: Mapping[str, Any]) -> Content:
    """The boxed game, with any changes laid over it."""
    boxed = _boxed()
    return overlaid(boxed, [Layer(own) for own in changes]) if changes else boxed


@functools.cache
def _boxed() -> Content:
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

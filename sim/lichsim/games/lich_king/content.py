"""The schema of content.toml."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lichsim.core.board import MAX_SPACES, UNREACHABLE, distances
from lichsim.core.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.core.inputs import Model, Whole, overlay, read_toml, validate, word
from lichsim.core.names import advice
from lichsim.games.lich_king import codes
from lichsim.games.lich_king.codes import ALL, Source
from lichsim.games.lich_king.provenance import Sourced
from lichsim.games.lich_king.vocabulary import PLACES, PLAYED, TAKEN, Ability, Count

Number = Annotated[Whole, Field(ge=0, lt=ALL)]
Few = Annotated[Whole, Field(ge=0, le=12)]
SOLO_HEROES = 3


class Numbers(Sourced):
    ghouls: Annotated[Whole, Field(ge=0, le=999)]
    abominations: Few
    strongholds: Few
    despair_limit: Count
    scourge_rates: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_PILES + 1)]
    actions: Few
    hero_draws: Annotated[Whole, Field(ge=1, le=8)]
    hand_limit: Count
    starting_hands: Annotated[tuple[Few, ...], Field(min_length=5, max_length=5)]
    """For 1 to 5 players."""
    starting_ghouls: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_SPACES)]
    starting_abominations: Few
    ghouls_per_space: Annotated[Whole, Field(ge=1, le=12)]
    abomination_health: Count
    abomination_damage: Few
    lich_king_damage: Few
    stronghold_healing: Few
    overrun_despair: Few
    defeat_despair: Few
    quest_cards: Few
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
    icon: Annotated[str, word("fight", "defend", "travel", "heal")]
    value: Annotated[Whole, Field(ge=1, le=codes.MAX_MOVE)]
    count: Number


class Difficulty(Sourced):
    also_called: tuple[str, ...] = ()
    piles: Annotated[Whole, Field(ge=1, le=MAX_PILES)]
    stronghold_piles: tuple[Count, ...]
    """The piles that get a Stronghold card, counted from 1 at the top."""


class Space(Sourced):
    name: str
    region: str | None = None
    """None for the citadel alone."""
    position: tuple[Whole, Whole] = (0, 0)
    connected_to: tuple[str, ...] = ()
    """A connection listed at either end goes both ways."""


class Bearer(Sourced):
    name: str
    abilities: Annotated[dict[str, Ability], Field(max_length=8)] = Field(default_factory=dict)


class Hero(Bearer):
    health: Count
    starts_at: str


class Quest(Bearer):
    space: str
    damage: Few
    track: Annotated[str, Field(pattern="^[FDTH]+$", min_length=2, max_length=codes.MAX_TRACK)]


class Reward(Bearer):
    @property
    def is_card(self) -> bool:
        """It is held in the hand and played once. Any other reward stays with the hero who took it."""
        return any(ability.when in PLAYED for ability in self.abilities.values())


class FirstGame(Sourced):
    quests: tuple[str, ...]
    rewards: tuple[str, ...]


class Doubt(Model):
    """Another reading of a value, to measure how much it matters."""

    note: str
    otherwise: str
    changes: dict[str, Any]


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
    def path(self) -> str:
        table = {Source.HERO: "heroes", Source.QUEST: "quests", Source.REWARD: "rewards"}[self.source]
        return f"{table}.{self.bearer_key}.abilities.{self.key}"

    @property
    def who(self) -> str:
        concerns_no_hero = self.source is Source.QUEST or self.ability.when == "would_spawn"
        return "all" if concerns_no_hero else self.ability.who or "self"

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

    def region_of(self, quest: str) -> str | None:
        return self.spaces[self.quests[quest].space].region

    def follow_ups(self, quest: str) -> list[str]:
        abilities = self.quests[quest].abilities.values()
        return [effect.quest for ability in abilities for effect in ability.effects if effect.quest]

    def opening_quests(self, region: str | None) -> list[str]:
        """Those that set-up can lay out there: all but the ones that replace another."""
        later = {follow_up for quest in self.quests for follow_up in self.follow_ups(quest)}
        return [quest for quest in self.quests if self.region_of(quest) == region and quest not in later]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for check in (_name_faults, _broken_references, _board_faults, _supply_faults, _ability_faults):
            for fault in check(self):
                raise ValueError(fault)
        return self


def _name_faults(content: Content) -> Iterator[str]:
    for table in ("heroes", "quests", "rewards", "difficulties"):
        for key in getattr(content, table):
            if set(key) & set("+/,"):
                yield f"{table}.{key}: a key cannot hold + / or a comma, which separate keys in results. Rename it."
    names = [space.name for space in content.spaces.values()]
    for key, space in content.spaces.items():
        if names.count(space.name) > 1:
            yield f"spaces.{key}.name: another space is called {space.name!r} too. Rename one."


def _broken_references(content: Content) -> Iterator[str]:
    spaces, places = list(content.spaces), [*PLACES, *content.spaces]
    references: list[tuple[str, str | None, list[str]]] = []
    for key, space in content.spaces.items():
        references += [(f"spaces.{key}.connected_to", other, spaces) for other in space.connected_to]
    references += [(f"heroes.{key}.starts_at", hero.starts_at, spaces) for key, hero in content.heroes.items()]
    references += [(f"quests.{key}.space", quest.space, spaces) for key, quest in content.quests.items()]
    references += [("first_game.quests", key, list(content.quests)) for key in content.first_game.quests]
    references += [("first_game.rewards", key, list(content.rewards)) for key in content.first_game.rewards]
    for placed in content.abilities:
        references.append((f"{placed.path}.where", placed.ability.where, places))
        for effect in placed.ability.effects:
            references.append((f"{placed.path}.effects.where", effect.where, [*places, "any_region", "group"]))
            references.append((f"{placed.path}.effects.quest", effect.quest, list(content.quests)))
    for path, value, known in references:
        if value is not None and value not in known:
            yield f"{path}: unknown name {value!r}. {advice(value, known)}"


def _board_faults(content: Content) -> Iterator[str]:
    if sum(not space.region for space in content.spaces.values()) != 1:
        yield "spaces: exactly one space, the citadel, has no region."
    if not 1 <= len(content.regions) <= codes.MAX_REGIONS:
        yield f"spaces: a board has 1 to {codes.MAX_REGIONS} regions."
    keys = list(content.spaces)
    start = next(key for key in keys if key != content.citadel)
    for citadel_open in (False, True):
        steps = distances(len(keys), content.connections(citadel_open))[keys.index(start)]
        for key, distance in zip(keys, steps, strict=True):
            if distance == UNREACHABLE and (citadel_open or key != content.citadel):
                yield f"spaces.{key}: no path leads here from {start}. Add a connection."
    for key, hero in content.heroes.items():
        if hero.starts_at == content.citadel:
            yield f"heroes.{key}.starts_at: the citadel is closed at the start. Choose another space."
    for region in content.regions:
        if not content.opening_quests(region):
            yield f"quests: the {region} region has no quest to start with. Add one."
    if sum(quest.space == content.citadel for quest in content.quests.values()) != 1:
        yield f"quests: exactly one quest lies at {content.citadel}."


def _supply_faults(content: Content) -> Iterator[str]:
    numbers = content.numbers
    if len(content.rewards) < len(content.regions):
        yield f"rewards: {len(content.regions)} regions need as many rewards."
    if sum(card.count for card in content.cards.values()) > codes.MAX_HERO_CARDS:
        yield f"cards: the hero deck holds at most {codes.MAX_HERO_CARDS} cards."
    dealt = max(players * hand for players, hand in enumerate(numbers.starting_hands, 1))
    if dealt > sum(card.count for card in content.cards.values()):
        yield f"cards: the starting hands alone need {dealt} cards."
    if max(numbers.starting_hands) > numbers.hand_limit:
        yield "numbers.starting_hands: a starting hand is over the hand limit."
    if len(numbers.starting_ghouls) + numbers.starting_abominations >= len(content.spaces):
        yield "numbers.starting_ghouls: set-up would draw more Scourge cards than there are."
    if sum(numbers.starting_ghouls) > numbers.ghouls or numbers.starting_abominations > numbers.abominations:
        yield "numbers: set-up would place more figures than the supply holds."
    if max(numbers.starting_ghouls) > numbers.ghouls_per_space:
        yield "numbers.starting_ghouls: a space would hold more than ghouls_per_space."
    for key, difficulty in content.difficulties.items():
        piles = difficulty.stronghold_piles
        if max(piles, default=1) > difficulty.piles or len(set(piles)) < len(piles):
            yield f"difficulties.{key}.stronghold_piles: name each of piles 1 to {difficulty.piles} at most once."


def _ability_faults(content: Content) -> Iterator[str]:
    abilities = [placed.ability for placed in content.abilities]
    rows = sum(len(ability.effects) * max(1, len(ability.during)) for ability in abilities)
    if len(abilities) > codes.MAX_ABILITIES or rows > codes.MAX_EFFECTS:
        yield f"content holds at most {codes.MAX_ABILITIES} abilities, with {codes.MAX_EFFECTS} effects."
    if sum(ability.limit != "none" for ability in abilities) > codes.MAX_LIMITED_ABILITIES:
        yield f"at most {codes.MAX_LIMITED_ABILITIES} abilities can have a limit."
    for placed in content.abilities:
        when, bearer = placed.ability.when, placed.bearer
        if when in (*PLAYED, "receipt") and placed.source is not Source.REWARD:
            yield f"{placed.path}.when: only a reward can have '{when}'."
        if when in TAKEN and placed.source is Source.QUEST:
            yield f"{placed.path}.when: a quest cannot have '{when}'."
        if isinstance(bearer, Reward) and bearer.is_card and when not in (*PLAYED, "receipt"):
            yield f"{placed.path}.when: a reward that is played from the hand cannot also have '{when}'."
        for follow_up in (effect.quest for effect in placed.ability.effects if effect.quest):
            region = content.region_of(placed.bearer_key) if placed.source is Source.QUEST else None
            if not region or content.region_of(follow_up) != region or placed.where != "here":
                yield f"{placed.path}: only a quest can be replaced, on its own completion, by one of its region."


def load_content(*changes: Mapping[str, Any]) -> Content:
    """The boxed game, with any changes laid over it."""
    return validate(Content, functools.reduce(overlay, changes, read_toml(Path(__file__).with_name("content.toml"))))

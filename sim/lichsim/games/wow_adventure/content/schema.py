"""The schema of content.toml. Every entry is flat, so that a spreadsheet's row can hold it."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.faults import unplayable
from lichsim.games.wow_adventure.content.phrases import as_word, words_for
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import LEVELS, MOST


def _parsed_by(parse: Callable[[str], object]) -> AfterValidator:
    def check(text: str) -> str:
        parse(text)
        return text

    return AfterValidator(check)


def _for_each_level(value: Any) -> Any:
    """One number stands for all four. A spreadsheet's cell may part them by spaces or slashes."""
    items = value if isinstance(value, list | tuple) else [value]
    numbers = [
        part for item in items for part in (re.split(r"[\s/]+", item.strip()) if isinstance(item, str) else [item])
    ]
    if len(numbers) not in (0, 1, LEVELS):
        raise ValueError(f"it has {len(numbers)} numbers. Give one, or one for each of the {LEVELS} levels.")
    return numbers * LEVELS if len(numbers) == 1 else numbers


def _parted(value: Any) -> Any:
    """One text may hold several words, as in "beast/fierce"."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return [part for item in value for part in re.split("[,;/|&+]", item) if part.strip()]
    return value


Small = Annotated[Whole, Field(ge=0, le=MOST)]
Positive = Annotated[Whole, Field(ge=1, le=MOST)]
Copies = Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]
ByLevel = Annotated[tuple[Small, ...], BeforeValidator(_for_each_level)]
Name = Annotated[str, Field(min_length=1)]
Words = Annotated[tuple[Annotated[str, AfterValidator(as_word), Field(min_length=1)], ...], BeforeValidator(_parted)]
Powers = Annotated[str, _parsed_by(phrases.powers)]
Effects = Annotated[str, _parsed_by(phrases.effects)]
_EITHER_SPELLING = BeforeValidator(
    lambda text: {"gray": "grey", "armour": "armor"}.get(str(text).strip().lower(), text)
)
LevelName = Annotated[str, Word(*phrases.LEVEL_WORDS), _EITHER_SPELLING]
AttackType = Annotated[str, Word("melee", "ranged")]
SpaceKey = Annotated[str, Names("spaces")]


class Numbers(Sourced):
    valor_to_win: Annotated[Whole, Field(ge=1, le=60)]
    starting_quests: Annotated[Whole, Field(ge=0, le=codes.MAX_QUESTS)]
    most_quests: Annotated[Whole, Field(ge=1, le=codes.MAX_QUESTS)]
    starting_hand: Annotated[Whole, Field(ge=0, le=20)]
    hand_limit: Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]
    level_cards: Annotated[Whole, Field(ge=0, le=20)]
    """Ability cards drawn with a new level."""
    defender_energy: Small
    enemy_markers: Annotated[Whole, Field(ge=0, le=codes.MAX_MARKERS)]


class Die(Sourced):
    """A number for each face."""

    movement: Annotated[
        tuple[Annotated[Whole, Field(ge=0, le=20)], ...], Field(min_length=1, max_length=codes.MAX_DIE_FACES)
    ]
    energy: tuple[Small, ...]


class Discoveries(Sourced):
    """How many tokens there are of each kind."""

    gold: Small
    hearthstone: Small
    far_sight: Small
    rocket_boots: Small
    merchant: Small
    ambush: Small
    false_map: Small
    mana_drain: Small
    disease: Small


class Character(Sourced):
    """Its numbers are lists, from grey to red. The back of its cards is like the front, but for what is given."""

    name: Name
    faction: Annotated[str, Word("alliance", "horde")]
    symbols: Words = ()
    """The weapons and armor that it can equip."""
    health: Annotated[ByLevel, Field(min_length=1)]
    attack: Annotated[ByLevel, Field(min_length=1)]
    attack_type: AttackType = "melee"
    defense: Annotated[ByLevel, Field(min_length=1)]
    damage: Annotated[ByLevel, Field(min_length=1)]
    powers: Powers = ""
    back_health: ByLevel = ()
    back_attack: ByLevel = ()
    back_attack_type: AttackType | None = None
    back_defense: ByLevel = ()
    back_damage: ByLevel = ()
    back_powers: Powers | None = None


class Ability(Sourced):
    name: Name
    character: Annotated[str, Names("characters")]
    copies: Copies = 1
    cost: Small = 0
    timing: Annotated[str, Word("movement", "before", "after", "combat", "response")]
    """Before or after the roll, either (combat), or in response to another's ability."""
    attack: Small | None = None
    """If it has one, it is played in place of a weapon."""
    attack_type: AttackType = "ranged"
    effects: Effects = ""
    green: Effects = ""
    """An upgrade: more effects from this level on."""
    yellow: Effects = ""
    red: Effects = ""
    powers: Powers = ""
    """Of whoever it is attached to."""


class Item(Sourced):
    """Its level is that of the deck that it is in."""

    name: Name
    slot: Annotated[str, Word(*words_for(codes.Slot)), _EITHER_SPELLING]
    symbols: Words = ()
    attack: Small = 0
    attack_type: AttackType = "melee"
    defense: Small = 0
    potions: tuple[Annotated[str, Word(*words_for(codes.Potion))], ...] = ()
    powers: Powers = ""
    aids_abilities: bool = False
    """A weapon whose powers stay when an ability takes its place."""


class BoardEnemy(Sourced):
    """With no defense there is no fight, and only its `visit` powers count."""

    name: Name
    traits: Words = ()
    attack: Small = 0
    attack_type: AttackType = "melee"
    defense: Small = 0
    damage: Small = 0
    powers: Powers = ""
    reward: Effects = ""


class Challenge(BoardEnemy):
    level: LevelName
    kind: Annotated[str, Word(*words_for(codes.Face))] = "enemy"
    """Or the kind of event."""
    copies: Copies = 1
    """0 for what is only the back of an event."""
    space: SpaceKey | None = None
    """Where a location event goes."""
    item: Annotated[str, Names("items")] | None = None
    back: Annotated[str, Names("challenges")] | None = None
    """What an event turns into, if that is no item."""


class Space(Sourced):
    name: Name
    level: LevelName = "grey"
    city: bool = False
    neighbours: tuple[SpaceKey, ...] = ()
    """It is enough that one of the two names the other."""
    resources: tuple[Annotated[str, Word(*words_for(codes.Resource))], ...] = ()
    enemy: Annotated[str, Names("board_enemies")] | None = None
    x: Annotated[Whole, Field(ge=-9999, le=9999)] | None = None
    """Only for drawing."""
    y: Annotated[Whole, Field(ge=-9999, le=9999)] | None = None


class Quest(Sourced):
    """It is complete once its tokens are collected and its task is done, and then at `travel`, if it has one."""

    name: Name
    deck: Annotated[str, Word("starting", "elite")]
    copies: Copies = 1
    valor: Positive
    collect: Annotated[tuple[SpaceKey, ...], Field(max_length=codes.MAX_STOPS)] = ()
    task: Annotated[str, Word(*list(words_for(codes.Task))[1:])] | None = None
    target: Annotated[str, AfterValidator(as_word)] | None = None
    """A trait, a board enemy, `character`, a faction, or `left` for the next player."""
    count: Positive = 1
    travel: SpaceKey | None = None


class Trophy(Sourced):
    name: Name
    valor: Positive
    copies: Small = 1
    once: bool = False
    """No character gets it twice."""


class Content(Model):
    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    die: Die
    discoveries: Discoveries
    characters: Annotated[dict[str, Character], Field(min_length=2)]
    abilities: dict[str, Ability] = Field(default_factory=dict)
    spaces: Annotated[dict[str, Space], Field(min_length=1, max_length=codes.MAX_SPACES)]
    board_enemies: dict[str, BoardEnemy] = Field(default_factory=dict)
    trophies: Annotated[dict[str, Trophy], Field(max_length=codes.MAX_TROPHIES - 1)] = Field(default_factory=dict)
    items: Annotated[dict[str, Item], Field(max_length=codes.MAX_ITEMS)] = Field(default_factory=dict)
    challenges: dict[str, Challenge] = Field(default_factory=dict)
    quests: dict[str, Quest] = Field(default_factory=dict)
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """By the dotted path of the value in doubt."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for fault in unplayable(self):
            raise ValueError(fault)
        return self


TABLES: dict[str, type[Sourced]] = {
    "characters": Character,
    "abilities": Ability,
    "spaces": Space,
    "board_enemies": BoardEnemy,
    "trophies": Trophy,
    "items": Item,
    "challenges": Challenge,
    "quests": Quest,
}


@functools.cache
def boxed_content() -> Content:
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

"""The models of the game's content. Every entry is flat, so that a spreadsheet's row can hold it.

A model checks each value by itself. The checks that compare values are in `unplayable` and `misleading`.
"""

import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import as_word, words_for
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import LEVELS, MOST


def _parsed_by(parse: Callable[[str], object]) -> AfterValidator:
    """Return a validator that keeps a text as it is, if `parse` accepts it."""

    def check(text: str) -> str:
        parse(text)
        return text

    return AfterValidator(check)


def _for_each_level(value: Any) -> Any:
    """Return a number for each level. One number stands for all four, and spaces or slashes can separate them."""
    items = value if isinstance(value, list | tuple) else [value]
    numbers = [
        part for item in items for part in (re.split(r"[\s/]+", item.strip()) if isinstance(item, str) else [item])
    ]
    if len(numbers) not in (0, 1, LEVELS):
        raise ValueError(f"it has {len(numbers)} numbers. Give one, or one for each of the {LEVELS} levels.")
    return numbers * LEVELS if len(numbers) == 1 else numbers


def _split_words(value: Any) -> Any:
    """Split each text of a list that holds several words, as "beast/fierce" does."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return [part for item in value for part in re.split("[,;/|&+]", item) if part.strip()]
    return value


Small = Annotated[Whole, Field(ge=0, le=MOST)]
Positive = Annotated[Whole, Field(ge=1, le=MOST)]
Copies = Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]
ByLevel = Annotated[tuple[Small, ...], BeforeValidator(_for_each_level)]
Name = Annotated[str, Field(min_length=1)]
Words = Annotated[
    tuple[Annotated[str, AfterValidator(as_word), Field(min_length=1)], ...], BeforeValidator(_split_words)
]
Powers = Annotated[str, _parsed_by(phrases.powers)]
Effects = Annotated[str, _parsed_by(phrases.effects)]
_EITHER_SPELLING = BeforeValidator(
    lambda text: {"gray": "grey", "armour": "armor"}.get(str(text).strip().lower(), text)
)
LevelName = Annotated[str, Word(*phrases.LEVEL_WORDS), _EITHER_SPELLING]
AttackType = Annotated[str, Word("melee", "ranged")]
SpaceKey = Annotated[str, Names("spaces")]


class Numbers(Sourced):
    """The numbers that the rulebook gives."""

    valor_to_win: Annotated[Whole, Field(ge=1, le=60)]
    starting_quests: Annotated[Whole, Field(ge=0, le=codes.MAX_QUESTS)]
    most_quests: Annotated[Whole, Field(ge=1, le=codes.MAX_QUESTS)]
    starting_hand: Annotated[Whole, Field(ge=0, le=20)]
    hand_limit: Annotated[Whole, Field(ge=0, le=codes.MAX_DECK)]
    level_cards: Annotated[Whole, Field(ge=0, le=20)]
    """A character who gains a level draws this many ability cards."""
    defender_energy: Small
    """A character who is attacked has this much energy for the combat."""
    enemy_markers: Annotated[Whole, Field(ge=0, le=codes.MAX_MARKERS)]
    """This many undefeated enemies can be on the board at once."""


class Die(Sourced):
    """The movement die, as the movement and the energy on each of its faces."""

    movement: Annotated[
        tuple[Annotated[Whole, Field(ge=0, le=20)], ...], Field(min_length=1, max_length=codes.MAX_DIE_FACES)
    ]
    energy: tuple[Small, ...]


class Discoveries(Sourced):
    """The number of discovery tokens of each kind."""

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
    """A character. Its numbers are lists with a value for each level, from grey to red.

    The back of its cards is like the front, except where a key that starts with `back_` is given.
    """

    name: Name
    faction: Annotated[str, Word("alliance", "horde")]
    symbols: Words = ()
    """The character can equip a weapon or armor only if it has all of that item's symbols."""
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
    """A card of one character's ability deck."""

    name: Name
    character: Annotated[str, Names("characters")]
    copies: Copies = 1
    cost: Small = 0
    timing: Annotated[str, Word("movement", "before", "after", "combat", "response")]
    """The card is played while moving, before or after the roll, at either (combat), or in response to an ability."""
    attack: Small | None = None
    """An ability with an attack is played in place of a weapon."""
    attack_type: AttackType = "ranged"
    effects: Effects = ""
    green: Effects = ""
    """An upgrade adds these effects from this level on."""
    yellow: Effects = ""
    red: Effects = ""
    powers: Powers = ""
    """These powers work for whoever the card is attached to."""


class Item(Sourced):
    """An item on the back of a challenge card. Its level is that of the card's deck."""

    name: Name
    slot: Annotated[str, Word(*words_for(codes.Slot)), _EITHER_SPELLING]
    symbols: Words = ()
    attack: Small = 0
    attack_type: AttackType = "melee"
    defense: Small = 0
    potions: tuple[Annotated[str, Word(*words_for(codes.Potion))], ...] = ()
    powers: Powers = ""
    aids_abilities: bool = False
    """The weapon's powers still work when an ability takes its place."""


class BoardEnemy(Sourced):
    """An enemy that is printed on the board. With no defense there is no fight, and only `visit` powers count."""

    name: Name
    traits: Words = ()
    attack: Small = 0
    attack_type: AttackType = "melee"
    defense: Small = 0
    damage: Small = 0
    powers: Powers = ""
    reward: Effects = ""


class Challenge(BoardEnemy):
    """A card of a challenge deck, which is an enemy or an event."""

    level: LevelName
    kind: Annotated[str, Word(*words_for(codes.Face))] = "enemy"
    """The card is an enemy, or a global, location or special event."""
    copies: Copies = 1
    """An entry that is only the back of an event has 0 copies."""
    space: SpaceKey | None = None
    """A location event is put on this space."""
    item: Annotated[str, Names("items")] | None = None
    back: Annotated[str, Names("challenges")] | None = None
    """An event with no item on its back turns into this entry."""


class Space(Sourced):
    """A space of the board."""

    name: Name
    level: LevelName = "grey"
    city: bool = False
    neighbours: tuple[SpaceKey, ...] = ()
    """A path joins two spaces if either of them names the other."""
    resources: tuple[Annotated[str, Word(*words_for(codes.Resource))], ...] = ()
    enemy: Annotated[str, Names("board_enemies")] | None = None
    x: Annotated[Whole, Field(ge=-9999, le=9999)] | None = None
    """The coordinates are used only to draw the board."""
    y: Annotated[Whole, Field(ge=-9999, le=9999)] | None = None


class Quest(Sourced):
    """A quest card.

    It is complete once its tokens are collected and its task is done, and then at `travel` if given.
    """

    name: Name
    deck: Annotated[str, Word("starting", "elite")]
    copies: Copies = 1
    valor: Positive
    collect: Annotated[tuple[SpaceKey, ...], Field(max_length=codes.MAX_STOPS)] = ()
    task: Annotated[str, Word(*list(words_for(codes.Task))[1:])] | None = None
    target: Annotated[str, AfterValidator(as_word)] | None = None
    """The task concerns a trait, a board enemy, `character`, a faction, or `left` for the next player."""
    count: Positive = 1
    travel: SpaceKey | None = None


class Trophy(Sourced):
    """A trophy, which an effect can give and which is worth valor."""

    name: Name
    valor: Positive
    copies: Small = 1
    once: bool = False
    """No character can win this trophy twice."""


class Content(Model):
    """All the components of the game."""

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
    """The key of each doubt is the dotted path of the value that it is about."""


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
"""These are the tables of cards and spaces, with the model of their entries. A sheet can hold any one of them."""


def entries_of(content: Content) -> Iterator[tuple[str, str, Any]]:
    """Yield every entry of `TABLES`, as the name of its table, its key, and the entry itself."""
    for table in TABLES:
        for key, entry in getattr(content, table).items():
            yield table, key, entry


@functools.cache
def boxed_content() -> Content:
    """Return the content that comes with lichsim: the rulebook's numbers, and stand-ins for the rest."""
    return validate(Content, read_toml(Path(__file__).with_name("content.toml")))

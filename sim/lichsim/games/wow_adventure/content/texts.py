"""Walks through the powers and effects that a content holds, and looks up the names that they refer to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lichsim.content.memo import once_a_content
from lichsim.content.names import exactly
from lichsim.content.paths import dotted
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import Effect, Power, as_word, word_for
from lichsim.games.wow_adventure.content.schema import Content, Quest
from lichsim.games.wow_adventure.engine.codes import Trait, Verb, When

UPGRADES = ("effects", "green", "yellow", "red")
"""These fields hold an ability's effects. The index of each is the level that it needs."""
NEXT_PLAYER = "left"
"""A quest with this target is aimed at the next player."""
COMMON_TRAITS = ("beast", "undead", "humanoid", "demon", "elemental", "dragon")
"""These traits always exist, so that stand-ins which name them stay valid beside an owner's decks."""
TEXT_FIELDS = {
    "characters": ("powers", "back_powers"),
    "abilities": (*UPGRADES, "powers"),
    "board_enemies": ("powers", "reward"),
    "items": ("powers",),
    "challenges": ("powers", "reward"),
}
"""These fields of each table hold powers or effects."""


class Text(NamedTuple):
    """One power, or one field of plain effects, and the entry where it is written."""

    table: str
    key: str
    field: str
    entry: Any
    power: Power
    """Plain effects are held as a power whose moment is NOW."""

    @property
    def path(self) -> str:
        """Return the dotted path of the field that holds this text."""
        return dotted([self.table, self.key, self.field])


def texts_on(table: str, key: str, entry: Any) -> Iterator[Text]:
    """Yield every power and every field of effects of one entry."""
    for field in TEXT_FIELDS.get(table, ()):
        if not (text := getattr(entry, field)):
            continue
        powers = phrases.powers(text) if field.endswith("powers") else [Power(When.NOW, phrases.effects(text))]
        yield from (Text(table, key, field, entry, power) for power in powers)


@once_a_content
def texts_of(content: Content) -> list[Text]:
    """Return every power and every field of effects of the content. Several checks go through these in turn."""
    entries = ((table, key, entry) for table in TEXT_FIELDS for key, entry in getattr(content, table).items())
    return [text for table, key, entry in entries for text in texts_on(table, key, entry)]


def effects_of(content: Content, verb: Verb) -> Iterator[tuple[Text, Effect]]:
    """Yield every effect with this verb, together with the text that holds it."""
    return ((text, effect) for text in texts_of(content) for effect in text.power.effects if effect.verb is verb)


def traits_of_character(content: Content, key: str) -> tuple[str, ...]:
    """Return a character's traits: `character`, its faction, and its own key."""
    return word_for(Trait.CHARACTER), content.characters[key].faction, as_word(key)


def character_traits(content: Content) -> list[str]:
    """Return every trait that a character can have. Both factions count, whoever is in the content."""
    return ["alliance", "horde", *(trait for key in content.characters for trait in traits_of_character(content, key))]


def all_traits(content: Content) -> list[str]:
    """Return every trait that the content can name, in the order in which the rules record numbers them."""
    enemies = (*content.board_enemies.values(), *content.challenges.values())
    enemy_traits = (trait for enemy in enemies for trait in enemy.traits)
    return list(dict.fromkeys([*map(word_for, Trait), *character_traits(content), *enemy_traits, *COMMON_TRAITS]))


def key_in(table: dict[str, Any], word: str) -> str | None:
    """Return the key of the entry that a word names, by key or by name, or None if there is none."""
    return exactly(word, {key: [entry.name] for key, entry in table.items()})


def board_enemy_wanted(content: Content, quest: Quest) -> str | None:
    """Return the key of the board enemy that a quest asks to defeat, or None if it names none."""
    return key_in(content.board_enemies, quest.target) if quest.target and quest.task == "defeat" else None


def links_of(content: Content) -> list[tuple[int, int]]:
    """Return each path of the board once, as the numbers of its two spaces."""
    number = {key: place for place, key in enumerate(content.spaces)}
    pairs = ((number[key], number[other]) for key, space in content.spaces.items() for other in space.neighbours)
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

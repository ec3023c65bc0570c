"""Every power and effect that a content holds, and the names that they refer to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from lichsim.content.names import exactly
from lichsim.content.paths import dotted
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import Effect, Power, as_word, word_for
from lichsim.games.wow_adventure.engine.codes import Trait, Verb, When

if TYPE_CHECKING:
    from lichsim.games.wow_adventure.content.schema import Content, Quest

UPGRADES = ("effects", "green", "yellow", "red")
"""An ability's effects, by the level that they need."""
NEXT_PLAYER = "left"
COMMON_TRAITS = ("beast", "undead", "humanoid", "demon", "elemental", "dragon")
"""Stand-ins speak of them, and must stay valid beside an owner's decks that lack them."""
_FIELDS = {
    "characters": ("powers", "back_powers"),
    "abilities": (*UPGRADES, "powers"),
    "board_enemies": ("powers", "reward"),
    "items": ("powers",),
    "challenges": ("powers", "reward"),
}


class Text(NamedTuple):
    table: str
    key: str
    field: str
    entry: Any
    power: Power
    """Plain effects come as a power whose moment is NOW."""

    @property
    def path(self) -> str:
        return dotted([self.table, self.key, self.field])


def texts_on(table: str, key: str, entry: Any) -> Iterator[Text]:
    for field in (field for field in _FIELDS.get(table, ()) if getattr(entry, field)):
        text = getattr(entry, field)
        powers = phrases.powers(text) if field.endswith("powers") else [Power(When.NOW, phrases.effects(text))]
        yield from (Text(table, key, field, entry, power) for power in powers)


def texts_of(content: Content) -> Iterator[Text]:
    for table in _FIELDS:
        for key, entry in getattr(content, table).items():
            yield from texts_on(table, key, entry)


def effects_of(content: Content, verb: Verb) -> Iterator[tuple[Text, Effect]]:
    return ((text, effect) for text in texts_of(content) for effect in text.power.effects if effect.verb is verb)


def traits_of_character(content: Content, key: str) -> tuple[str, ...]:
    return word_for(Trait.CHARACTER), content.characters[key].faction, as_word(key)


def character_traits(content: Content) -> list[str]:
    """Return every trait that a character can have. Both factions count, whoever is in the content."""
    return ["alliance", "horde", *(own for key in content.characters for own in traits_of_character(content, key))]


def all_traits(content: Content) -> list[str]:
    enemies = (*content.board_enemies.values(), *content.challenges.values())
    theirs = (trait for enemy in enemies for trait in enemy.traits)
    return list(dict.fromkeys([*map(word_for, Trait), *character_traits(content), *theirs, *COMMON_TRAITS]))


def key_in(table: dict[str, Any], word: str) -> str | None:
    return exactly(word, {key: [entry.name] for key, entry in table.items()})


def board_enemy_wanted(content: Content, quest: Quest) -> str | None:
    return key_in(content.board_enemies, quest.target) if quest.target and quest.task == "defeat" else None


def links_of(content: Content) -> list[tuple[int, int]]:
    number = {key: place for place, key in enumerate(content.spaces)}
    pairs = ((number[key], number[other]) for key, space in content.spaces.items() for other in space.neighbours)
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

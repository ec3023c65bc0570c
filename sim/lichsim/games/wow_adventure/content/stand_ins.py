"""Which of the content is our invention, when it gives way to an owner's, and what every output must say till then."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from lichsim.content.names import exactly, fold
from lichsim.content.paths import names_in, value_at
from lichsim.content.provenance import ASSUMED, YOURS, Sourced
from lichsim.games.wow_adventure.content.schema import TABLES, Content, boxed_content

DECKS = {"abilities": "character", "challenges": "level", "quests": "deck"}
"""The key that says which deck a card is in."""
_AFFECTED = {
    "characters": ("abilities",),
    "spaces": ("challenges", "items", "board_enemies", "trophies", "quests"),
    "challenges": ("items", "trophies"),
    "board_enemies": ("trophies", "quests"),
}
"""The tables whose stand-ins may go along with those of another, each after those that it depends on."""


def is_stand_in(entry: Any) -> bool:
    return bool(entry.standing == ASSUMED)


@functools.cache
def _shipped() -> dict[str, Any]:
    return boxed_content().model_dump(mode="json", exclude_unset=True)


def as_shipped(table: str, key: str, entry: Sourced) -> dict[str, Any] | None:
    """The stand-in that `entry` is, if no more than its name has changed."""
    known = exactly(key, list(_shipped()[table]))
    own = entry.model_dump()
    if known and getattr(boxed_content(), table)[known].model_dump() | {"name": own["name"]} == own:
        return {**_shipped()[table][known], "name": own["name"]}
    return None


class Replacement(NamedTuple):
    """Which stand-ins go when a sheet comes. `data` is the content so far, which nothing has validated yet."""

    table: str
    entries: Mapping[str, Any]

    @property
    def tables(self) -> tuple[str, ...]:
        return self.table, *_AFFECTED.get(self.table, ())

    def drops(self, table: str, data: Mapping[str, Any], key: str) -> bool:
        old = data[table][key]
        if old != _shipped()[table].get(key):
            return False
        if table in DECKS:
            return self._is_of_its_decks(table, data, old) or self._has_lost_its_place(data, old)
        if table == self.table and exactly(key, names_in(self.entries)):
            return True
        is_due = table == self.table or YOURS in self._values(data, table, "standing")
        return is_due and not self._is_needed(table, data, key)

    def _after(self, data: Mapping[str, Any], table: str) -> dict[str, Any]:
        old = data.get(table)
        return {**(old if isinstance(old, Mapping) else {}), **(self.entries if table == self.table else {})}

    def _values(self, data: Mapping[str, Any], table: str, field: str) -> list[str]:
        return [str(own) for entry in self._after(data, table).values() if (own := value_at(entry, [field]))]

    def _is_of_its_decks(self, table: str, data: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
        decks = {entry[DECKS[table]] for entry in self.entries.values()} if table == self.table else set()
        if table == "abilities":
            if self.table == "characters":
                # An earlier sheet may have called a character by the name that it gets only now.
                decks = {
                    own for own in self._values(data, table, "character") if not exactly(own, _shipped()["characters"])
                }
            characters = names_in(self._after(data, "characters"))
            return exactly(old["character"], characters) in {None, *(exactly(own, characters) for own in decks)}
        return old[DECKS[table]] in decks

    def _has_lost_its_place(self, data: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
        spaces, target = self._after(data, "spaces"), old.get("target")
        named = filter(None, [old.get("space"), old.get("travel"), *old.get("collect", ())])
        keys = [exactly(own, names_in(spaces)) for own in named]
        if None in keys or ("space" in old and value_at(spaces, [str(keys[0]), "city"])):
            return True
        enemies = names_in(self._after(data, "board_enemies"))
        return target in _shipped()["board_enemies"] and not exactly(str(target), enemies)

    def _is_needed(self, table: str, data: Mapping[str, Any], key: str) -> bool:
        """So that an owner can type in one deck at a time."""
        if table == "trophies":
            texts = (
                text
                for own in TABLES
                for field in ("powers", "back_powers", "reward", "effects", "green", "yellow", "red")
                for text in self._values(data, own, field)
            )
            return any(f"trophy{fold(key)}" in fold(text) for text in texts)
        user = {"items": ("challenges", "item"), "board_enemies": ("spaces", "enemy")}.get(table)
        return user is not None and fold(key) in map(fold, self._values(data, *user))


def stand_ins(content: Content) -> list[str]:
    counts = {table: sum(map(is_stand_in, getattr(content, table).values())) for table in TABLES}
    return [
        *["the movement die"] * is_stand_in(content.die),
        *["the mix of discoveries"] * is_stand_in(content.discoveries),
        *(
            f"{count} of {len(getattr(content, table))} {table.replace('_', ' ')}"
            for table, count in counts.items()
            if count
        ),
    ]


def notice(content: Content) -> str | None:
    marks = [is_stand_in(entry) for table in TABLES for entry in getattr(content, table).values()]
    if not any(marks):
        left = " and ".join(stand_ins(content))
        return f"Some of this is stand-in content, made up for lichsim: {left}." if left else None
    share = "This is" if all(marks) else "Some of this is"
    return f"{share} stand-in content, made up for lichsim. It tells nothing about the boxed game's balance."

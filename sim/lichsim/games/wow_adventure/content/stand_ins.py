"""Tracks the stand-ins: the cards and spaces that were made up for lichsim, because the real ones are not public.

They give way to an owner's sheets, and every output carries a notice until none is left.
"""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.names import exactly, fold
from lichsim.content.paths import names_in, value_at
from lichsim.content.provenance import ASSUMED, YOURS, Sourced
from lichsim.games.wow_adventure.content.schema import TABLES, Content, boxed_content, entries_of

DECKS = {"abilities": "character", "challenges": "level", "quests": "deck"}
"""In each of these tables, the given field says which deck a card is in."""
_AFFECTED = {
    "characters": ("abilities",),
    "spaces": ("challenges", "items", "board_enemies", "trophies", "quests"),
    "challenges": ("items", "trophies"),
    "board_enemies": ("trophies", "quests"),
}
"""A sheet for one table can also drop stand-ins from these others. Each comes after those that it depends on."""


def is_stand_in(entry: Any) -> bool:
    """Return whether an entry is made up, rather than taken from the box or given by the user."""
    return bool(entry.standing == ASSUMED)


@functools.cache
def _shipped() -> dict[str, Any]:
    """Return the boxed content as plain data."""
    return boxed_content().model_dump(mode="json", exclude_unset=True)


def as_shipped(table: str, key: str, entry: Sourced) -> dict[str, Any] | None:
    """Return the data of the stand-in that an entry equals in all but its name, or None if there is none."""
    known = exactly(key, list(_shipped()[table]))
    values = entry.model_dump()
    if known and getattr(boxed_content(), table)[known].model_dump() | {"name": values["name"]} == values:
        return {**_shipped()[table][known], "name": values["name"]}
    return None


class Replacement(NamedTuple):
    """Decides which stand-ins give way to the entries of one sheet.

    In its methods, `data` is the content so far, as plain data that has not been validated yet.
    """

    table: str
    entries: Mapping[str, Any]

    @property
    def tables(self) -> tuple[str, ...]:
        """Return the sheet's own table, and the others from which stand-ins may be dropped."""
        return self.table, *_AFFECTED.get(self.table, ())

    def drops(self, table: str, data: Mapping[str, Any], key: str) -> bool:
        """Return whether an entry is an unchanged stand-in that must go when the sheet comes."""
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
        """Return the entries of a table with the sheet's added to them."""
        old = data.get(table)
        return {**(old if isinstance(old, Mapping) else {}), **(self.entries if table == self.table else {})}

    def _values(self, data: Mapping[str, Any], table: str, field: str) -> list[str]:
        """Return every value that one field has in a table, including the sheet's."""
        return [str(value) for entry in self._after(data, table).values() if (value := value_at(entry, [field]))]

    def _is_of_its_decks(self, table: str, data: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
        """Return whether a stand-in is in a deck that the sheet replaces, or its character is gone."""
        decks = {entry[DECKS[table]] for entry in self.entries.values()} if table == self.table else set()
        if table == "abilities":
            if self.table == "characters":
                # An earlier sheet may have called a character by the name that it gets only now.
                decks = {
                    name
                    for name in self._values(data, table, "character")
                    if not exactly(name, _shipped()["characters"])
                }
            characters = names_in(self._after(data, "characters"))
            return exactly(old["character"], characters) in {None, *(exactly(name, characters) for name in decks)}
        return old[DECKS[table]] in decks

    def _has_lost_its_place(self, data: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
        """Return whether a stand-in names a space or board enemy that is gone, or would lie in a city."""
        spaces, target = self._after(data, "spaces"), old.get("target")
        named = filter(None, [old.get("space"), old.get("travel"), *old.get("collect", ())])
        keys = [exactly(name, names_in(spaces)) for name in named]
        if None in keys or ("space" in old and value_at(spaces, [str(keys[0]), "city"])):
            return True
        enemies = names_in(self._after(data, "board_enemies"))
        return target in _shipped()["board_enemies"] and not exactly(str(target), enemies)

    def _is_needed(self, table: str, data: Mapping[str, Any], key: str) -> bool:
        """Return whether anything still names a stand-in. Keeping those lets an owner type in one deck at a time."""
        if table == "trophies":
            texts = (
                text
                for other_table in TABLES
                for field in ("powers", "back_powers", "reward", "effects", "green", "yellow", "red")
                for text in self._values(data, other_table, field)
            )
            return any(f"trophy{fold(key)}" in fold(text) for text in texts)
        user = {"items": ("challenges", "item"), "board_enemies": ("spaces", "enemy")}.get(table)
        return user is not None and fold(key) in map(fold, self._values(data, *user))


def stand_ins(content: Content) -> list[str]:
    """Return short names for the parts of the content that are still stand-ins, such as "3 of 40 items"."""
    parts = {"the movement die": content.die, "the mix of discoveries": content.discoveries}
    names = [name for name, part in parts.items() if is_stand_in(part)]
    for table in TABLES:
        entries = getattr(content, table).values()
        if count := sum(map(is_stand_in, entries)):
            names.append(f"{count} of {len(entries)} {table.replace('_', ' ')}")
    return names


def notice(content: Content) -> Diagnostic | None:
    """Return the notice that every output of this content must carry, or None if it has no stand-ins."""
    marks = [is_stand_in(entry) for _, _, entry in entries_of(content)]
    if any(marks):
        share = "This is" if all(marks) else "Some of this is"
        message = f"{share} stand-in content, made up for lichsim. It tells nothing about the boxed game's balance."
    elif left := stand_ins(content):
        message = f"Some of this is stand-in content, made up for lichsim: {' and '.join(left)}."
    else:
        return None
    return Diagnostic(Severity.NOTICE, "", message)

"""Finds the values that a user's entries leave out, so that no default is taken without being said."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pydantic import BaseModel

Defaults = dict[tuple[str, ...], dict[str, Any]]
"""For the path of each entry that leaves something out, the default of each key that it leaves out."""
_MOST_NAMED = 3


def defaults_taken(
    content: BaseModel, boxed: BaseModel, tables: Iterable[str], keys_used: Callable[[str, Any], Iterable[str]]
) -> Defaults:
    """Return the defaults that the entries of `tables` are played with.

    `keys_used` gives the keys with a default that matter for one entry of a table. A key that the box itself leaves
    out of the same entry is not counted, because the user had no part in that.
    """

    def left_out(table: str, entry: Any) -> list[str]:
        return [] if entry is None else [key for key in keys_used(table, entry) if key not in entry.model_fields_set]

    found: Defaults = {}
    for table in tables:
        for name, entry in getattr(content, table).items():
            in_the_box = left_out(table, getattr(boxed, table).get(name))
            if taken := {key: getattr(entry, key) for key in left_out(table, entry) if key not in in_the_box}:
                found[table, name] = taken
    return found


def cautions_about_numbers(defaults: Defaults) -> Iterator[str]:
    """Yield one sentence for each number that entries leave out. These go with every result of the content."""
    names: dict[tuple[str, str, int], list[str]] = {}
    for (table, name), taken in defaults.items():
        for key, value in taken.items():
            if type(value) is int:
                names.setdefault((table, key, value), []).append(name)
    for (table, key, value), entries in names.items():
        more = f" and {len(entries) - _MOST_NAMED} more" * (len(entries) > _MOST_NAMED)
        listed = ", ".join(entries[:_MOST_NAMED]) + more
        yield f"No number is given for {key} in these {table.replace('_', ' ')}, so it is taken as {value}: {listed}."

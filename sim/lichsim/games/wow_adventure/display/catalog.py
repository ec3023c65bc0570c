"""Lists the game's components for `lichsim show`. This module is the game's `Catalog`."""

import functools
from collections.abc import Callable

from lichsim.api.protocols import Listing
from lichsim.games.wow_adventure.content.schema import TABLES, Content
from lichsim.games.wow_adventure.content.sheets import rows_of
from lichsim.games.wow_adventure.content.stand_ins import is_stand_in, stand_ins
from lichsim.games.wow_adventure.display.describe import entry_in_words


def _in_words(table: str, content: Content) -> Listing:
    return [
        {
            "key": key,
            "name": entry.name,
            "effect": entry_in_words(content, entry),
            "stand_in": "yes" if is_stand_in(entry) else "no",
        }
        for key, entry in getattr(content, table).items()
    ]


def _assumptions(content: Content) -> Listing:
    return [{"value": value, "standing": "assumed", "note": "A stand-in."} for value in stand_ins(content)]


def topics(as_csv: bool) -> dict[str, Callable[[Content], Listing]]:
    """Return the function that lists each topic. With `as_csv`, a table is listed as a sheet that can be read back."""
    list_table = rows_of if as_csv else _in_words
    return {
        **{table.replace("_", "-"): functools.partial(list_table, table) for table in TABLES},
        "heroes": functools.partial(_in_words, "characters"),
        "assumptions": _assumptions,
    }

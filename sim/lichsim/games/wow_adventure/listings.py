"""What `lichsim show` lists for this game, and what a study can move."""

import functools
from collections.abc import Callable, Iterator, Sequence

from lichsim.core.game import Listing, Table
from lichsim.core.knobs import Knob, every_number
from lichsim.games.wow_adventure.codes import LEVELS
from lichsim.games.wow_adventure.content import TABLES, Content
from lichsim.games.wow_adventure.describe import entry_in_words
from lichsim.games.wow_adventure.sheets import rows_of
from lichsim.games.wow_adventure.stand_ins import is_stand_in, stand_ins


def _in_words(table: str, content: Content) -> Listing:
    return [
        {
            "key": key,
            "name": own.name,
            "effect": entry_in_words(content, own),
            "stand_in": "yes" if is_stand_in(own) else "no",
        }
        for key, own in getattr(content, table).items()
    ]


def _assumptions(content: Content) -> Listing:
    return [{"value": value, "standing": "assumed", "note": "A stand-in."} for value in stand_ins(content)]


TOPICS: dict[str, Callable[[Content], Listing]] = {
    **{table.replace("_", "-"): functools.partial(_in_words, table) for table in TABLES},
    "heroes": functools.partial(_in_words, "characters"),
    "assumptions": _assumptions,
}
SHEETS: dict[str, Callable[[Content], Listing]] = {
    table.replace("_", "-"): functools.partial(rows_of, table) for table in TABLES
}


def knobs_of(content: Content, tables: Sequence[Table]) -> Iterator[Knob]:
    """A character's numbers move one level at a time."""
    playing = {key for table in tables for key in table.lineup}
    for knob in every_number(content):
        table, key, field = [*knob.path, "", ""][:3]
        if table == "characters" and key in playing:
            is_main = field in ("health", "attack", "defense")
            yield from (Knob((*knob.path, str(level)), knob.value[level], is_main) for level in range(LEVELS))
        elif table == "abilities" and content.abilities[key].character in playing:
            yield Knob(knob.path, knob.value, False)
        elif table not in ("format", "characters", "abilities", "spaces"):
            yield Knob(knob.path, knob.value, table == "numbers")

"""Which of the content is our invention, and what every output must then say."""

from typing import Any

from lichsim.core.provenance import ASSUMED
from lichsim.games.wow_adventure.content import TABLES, Content


def is_stand_in(entry: Any) -> bool:
    return bool(entry.standing == ASSUMED)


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
    """The die and the discoveries alone are only assumed values."""
    marks = [is_stand_in(entry) for table in TABLES for entry in getattr(content, table).values()]
    if not any(marks):
        return None
    share = "This is" if all(marks) else "Some of this is"
    return f"{share} stand-in content, made up for lichsim. It tells nothing about the boxed game's balance."

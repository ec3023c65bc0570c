"""Numbers and groups in words, the same in tables, figures and sentences."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

NOTICE = "notice"
"""Among a table's `attrs`: what every output of its content must say."""
ASSUMED_MARK = "†"
_UNSAID = {"mistakes": 0, "variant": "base"}


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(share: float) -> str:
    return signed(100 * share, 1)


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def with_interval(row: Mapping[Any, Any], column: str, style: Callable[[float], str], unit: str = "") -> str:
    return f"{style(row[column])}{unit} ({style(row['ci_low'])} to {style(row['ci_high'])})"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def goes_unsaid(column: str, value: Any) -> bool:
    return column in _UNSAID and value == _UNSAID[column]


def value_in_words(column: str, value: Any) -> str:
    if column == "players":
        return "solo" if value == 1 else f"{value} players"
    if column == "mistakes":
        return f"{100 * value:g}% mistakes"
    return f"for {value}" if column == "entrant" else str(value)


def group_in_words(key: Mapping[str, Any]) -> str:
    return ", ".join(value_in_words(column, value) for column, value in key.items() if not goes_unsaid(column, value))


def marked(name: str, assumed: bool) -> str:
    return f"{name} {ASSUMED_MARK}" if assumed else name


def ranks_in_words(best: int, worst: int) -> str:
    return str(best) if best == worst else f"{best} to {worst}"


def without_controls(text: str) -> str:
    """Spell out the characters that a terminal would obey, or that XML forbids. Line breaks stay."""
    return re.sub(
        "[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", lambda found: f"\\x{ord(found[0]):02x}", text
    )


def noticed(table: "pd.DataFrame", notice: str | None) -> "pd.DataFrame":
    if notice:
        table.attrs[NOTICE] = notice
    return table

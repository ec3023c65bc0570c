"""Numbers and groups in words, the same in tables, figures and sentences."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

NOTICE = "notice"
"""Among a table's `attrs`: what every output of its content must say."""
ASSUMED_MARK = "†"
UNKNOWN = "unknown"
"""Stands for a rate when every game behind it was capped."""
_UNSAID = {"mistakes": 0, "variant": "base"}
_MOST_DIGITS = 7
Style = Callable[[float, int], str]
"""Writes a number, with at least that many digits more than usual."""


def _digits_for(value: float, digits: int, *ends: float) -> int:
    """Add digits until a value that is only near one of the ends no longer reads as that end."""
    while digits < _MOST_DIGITS and round(value, digits) in ends and round(value, 9) not in ends:
        digits += 1
    return digits


def percent(share: float, extra_digits: int = 0) -> str:
    if math.isnan(share):
        return UNKNOWN
    return f"{100 * share:.{_digits_for(100 * share, 1 + extra_digits, 0, 100)}f}%"


def points(share: float, extra_digits: int = 0) -> str:
    return _with_sign(100 * share, _digits_for(100 * share, 1 + extra_digits, 0))


def signed(value: float, extra_digits: int = 0) -> str:
    return _with_sign(value, 2 + extra_digits)


def _with_sign(value: float, digits: int) -> str:
    if math.isnan(value):
        return UNKNOWN
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def interval_in_words(low: float, high: float, style: Style) -> str:
    """Write an interval with enough digits that its ends differ."""
    extra = next((digits for digits in range(_MOST_DIGITS) if style(low, digits) != style(high, digits)), 0)
    return f"{style(low, extra)} to {style(high, extra)}"


def with_interval(row: Mapping[Any, Any], column: str, style: Style, unit: str = "") -> str:
    value = "an unknown amount" if math.isnan(row[column]) else f"{style(row[column], 0)}{unit}"
    return f"{value} ({interval_in_words(row['ci_low'], row['ci_high'], style)})"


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


def ranks_in_words(best: int | None, worst: int | None) -> str:
    if best is None:
        return ""
    return str(best) if best == worst else f"{best} to {worst}"


def noticed(table: "pd.DataFrame", notice: str | None) -> "pd.DataFrame":
    if notice:
        table.attrs[NOTICE] = notice
    return table

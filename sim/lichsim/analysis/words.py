"""Writes numbers and groups of games in words, so that tables, figures and sentences all say them alike."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from lichsim.analysis.players import who

if TYPE_CHECKING:
    import pandas as pd

NOTICE = "notice"
"""The key, among a table's `attrs`, of the sentence that every output of its content must carry."""
ASSUMED_MARK = "†"
"""Follows the name of a hero or component that rests on values with no source."""
UNKNOWN = "unknown"
"""Stands for a rate when every game behind it was capped."""
_UNSAID = {"mistakes": 0, "variant": "base"}
_MOST_DIGITS = 7
Style = Callable[[float, int], str]
"""A function that writes a number, given how many more digits than usual it should show."""


def _digits_for(value: float, digits: int, *ends: float) -> int:
    """Return enough digits that a value which is only near one of `ends` does not read as that end."""
    while digits < _MOST_DIGITS and round(value, digits) in ends and round(value, 9) not in ends:
        digits += 1
    return digits


def percent(share: float, extra_digits: int = 0) -> str:
    """Write a share as a percentage, such as "50.7%"."""
    if math.isnan(share):
        return UNKNOWN
    return f"{100 * share:.{_digits_for(100 * share, 1 + extra_digits, 0, 100)}f}%"


def whole_percent(share: float) -> str:
    """Write a rough share as a whole percentage. One that is only near 0 or 100% does not read as either."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def points(share: float, extra_digits: int = 0) -> str:
    """Write a difference between two shares in percentage points, with its sign, such as "+4.2"."""
    return _with_sign(100 * share, _digits_for(100 * share, 1 + extra_digits, 0))


def _with_sign(value: float, digits: int) -> str:
    if math.isnan(value):
        return UNKNOWN
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def _digits_in(value: float) -> int:
    """Return the decimals with which a mean, or a difference of means, is written."""
    return 1 if abs(value) >= 20 else _digits_for(value, 2, 0)


def plain_number(value: float, extra_digits: int = 0) -> str:
    """Write a mean, such as "84.2" or "0.35"."""
    return UNKNOWN if math.isnan(value) else f"{value:,.{_digits_in(value) + extra_digits}f}"


def signed_number(value: float, extra_digits: int = 0) -> str:
    """Write a difference between two means, with its sign."""
    return _with_sign(value, _digits_in(value) + extra_digits)


def interval_in_words(low: float, high: float, style: Style) -> str:
    """Write an interval with enough digits that its ends differ."""
    extra = next((digits for digits in range(_MOST_DIGITS) if style(low, digits) != style(high, digits)), 0)
    return f"{style(low, extra)} to {style(high, extra)}"


def with_interval(row: Mapping[Any, Any], column: str, style: Style, unit: str = "") -> str:
    """Write a row's value and then its interval in brackets, such as "50.7% (48.1% to 53.3%)"."""
    value = "an unknown amount" if math.isnan(row[column]) else f"{style(row[column], 0)}{unit}"
    return f"{value} ({interval_in_words(row['ci_low'], row['ci_high'], style)})"


def size_in_points(share: float, extra_digits: int = 0) -> str:
    """Write the size of a difference in percentage points, for a sentence that says its direction in words."""
    return points(abs(share), extra_digits).removeprefix("+")


def points_of(row: Mapping[Any, Any], column: str) -> str:
    """Write the size of a difference that is clearly not 0, with its interval, such as "4.2 points (2.0 to 6.4)"."""
    low, high = sorted((abs(row["ci_low"]), abs(row["ci_high"])))
    return with_interval({column: row[column], "ci_low": low, "ci_high": high}, column, size_in_points, " points")


def range_in_words(low: int, high: int) -> str:
    """Write a range of counts, such as "1,000 to 1,200", or one count if they are equal."""
    return f"{low:,} to {high:,}" if low < high else f"{high:,}"


def goes_unsaid(column: str, value: Any) -> bool:
    """Return whether a cell column has its usual value, such as no mistakes, which labels leave out."""
    return column in _UNSAID and value == _UNSAID[column]


def value_in_words(column: str, value: Any) -> str:
    """Write one value of a cell column, such as "3 players"."""
    if column == "players":
        return "solo" if value == 1 else f"{value} players"
    if column == "mistakes":
        return f"{100 * value:g}% mistakes"
    return f"for {value}" if column == "entrant" else str(value)


def group_in_words(key: Mapping[str, Any]) -> str:
    """Write the values that a group of cells shares, such as "expert, 3 players, mythic"."""
    return ", ".join(value_in_words(column, value) for column, value in key.items() if not goes_unsaid(column, value))


def setting_in_words(key: Mapping[str, Any]) -> str:
    """Write a group's values for a reader who does not know the policies, such as "the expert bot, 3 players"."""
    labels: dict[str, Callable[[Any], str]] = {"policy": who, "variant": "variant {}".format}
    return group_in_words(
        {
            column: labels[column](value) if column in labels else value
            for column, value in key.items()
            if not goes_unsaid(column, value)
        }
    )


def marked(name: str, assumed: bool) -> str:
    """Return a name, with a mark after it if it rests on assumed values."""
    return f"{name} {ASSUMED_MARK}" if assumed else name


def ranks_in_words(best: int | None, worst: int | None) -> str:
    """Write the ranks that a row could have, such as "2 to 5"."""
    if best is None:
        return ""
    return str(best) if best == worst else f"{best} to {worst}"


def noticed(table: "pd.DataFrame", notice: str | None) -> "pd.DataFrame":
    """Attach the content's notice to a table, if there is one, and return the table."""
    if notice:
        table.attrs[NOTICE] = notice
    return table

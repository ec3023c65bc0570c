"""Formats a table for people to read, in the terminal and in the report."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from lichsim.analysis.words import (
    Style,
    goes_unsaid,
    interval_in_words,
    marked,
    percent,
    plain_number,
    points,
    ranks_in_words,
    signed_number,
)

if TYPE_CHECKING:
    import pandas as pd

_SHARES = (
    "win_rate",
    "baseline_rate",
    "rival_rate",
    "rate_with",
    "rate_without",
    "playing",
    "even_share",
    "baseline_share",
    "rival_share",
)
_POINTS = ("effect", "difference", "worth", "worth_per_copy", "synergy")
_UNITS = dict.fromkeys(_POINTS, " (points)")
_FOLDED_IN = ("ci_high", "worst_rank", "assumed", "rival_assumed", "component", "step", "alternative")
_MARKED_BY = {"name": "assumed", "rival": "rival_assumed"}
_COUNTS = ("games", "wins", "draws", "capped", "count", "flipped_to_win", "flipped_to_loss")
_DECIMALS = {"mean": 2, "rounds": 1, "funding": 1, "panic": 1, "scars": 2, "characters_lost": 2}
_SHOWN_IF_ANY = ("draws", "capped", "share_drawn", "share_capped", "disagree", "reason")


class Column(NamedTuple):
    """One column of a table, as it is shown."""

    heading: str
    texts: list[str]
    numbers: list[Any] | None
    """The values to sort by, if the column is numeric."""


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return a table's rows as dictionaries, with None for each missing value."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]


def _not_a_formula(value: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def csv_text(headings: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """Return rows as CSV, in which users' text stays text."""
    text, lines = io.StringIO(), [headings, *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows([map(_not_a_formula, line) for line in lines])
    return text.getvalue()


def synergy_in_points(table: pd.DataFrame) -> pd.DataFrame:
    """Return a synergy table with its differences in win rate in place of its log-odds, which few can read."""
    in_points = {"synergy": table["gain"], "ci_low": table["gain_low"], "ci_high": table["gain_high"]}
    return table.assign(**in_points).drop(columns=["gain", "gain_low", "gain_high"])


def _style_of(name: str, is_of_means: bool = False) -> Style:
    if is_of_means and (name.endswith("mean") or name == "difference"):
        return signed_number if name == "difference" else plain_number
    if name in _SHARES or name.startswith("share"):
        return percent
    if name in _POINTS:
        return points
    if name in _DECIMALS:
        return lambda value, extra_digits: f"{value:.{_DECIMALS[name] + extra_digits}f}"
    if name in _COUNTS:
        return lambda value, _: f"{value:,}"
    return lambda value, _: ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _hidden(table: pd.DataFrame) -> set[str]:
    """Return the columns that are not shown, because they are empty or another column says the same."""
    names = list(table.columns)
    hidden = {*_FOLDED_IN, *(name for name in _SHOWN_IF_ANY if name in names and not table[name].any())}
    if "house_rules" in names:
        hidden |= {"house_rules", "target"}
    if "name" in names:
        hidden |= {"hero", "card", "upgrade"}
    if "alternative" in names:
        hidden |= {"variant", "games", "baseline_rate"}
    if "games" in names and "cell" in names and table["cell"].is_unique and not {"baseline", "entrant"} & {*names}:
        hidden |= set(names[: names.index("games")]) - {"cell"}
    if "policy" in names:
        hidden |= {name for name in names if all(goes_unsaid(name, value) for value in table[name].unique())}
    return hidden | {name for name in names if name.startswith("flipped") and table[name].isna().all()}


def columns_of(table: pd.DataFrame) -> list[Column]:
    """Return the columns to show of a table, with their headings and their values in words."""
    table = synergy_in_points(table) if "synergy" in table else table
    rows, hidden, columns = records(table), _hidden(table) if len(table) else set(), []
    style, is_of_means = _style_of(""), {"metric", "mean"} <= set(table.columns)
    for name in (name for name in table.columns if name not in hidden):
        heading = (name if "." in name else name.replace("_", " ")) + ("" if is_of_means else _UNITS.get(name, ""))
        values = [row[name] for row in rows]
        if name == "ci_low":
            heading, texts = "95% interval", [interval_in_words(row["ci_low"], row["ci_high"], style) for row in rows]
        elif name == "rank":
            texts = [ranks_in_words(row["rank"], row["worst_rank"]) for row in rows]
        elif name in _MARKED_BY:
            texts = [marked(row[name], row.get(_MARKED_BY[name], False)) for row in rows]
        else:
            style = _style_of(name, is_of_means)
            texts = ["" if value is None else style(value, 0) for value in values]
        columns.append(Column(heading, texts, values if table[name].dtype.kind in "iuf" else None))
    return columns

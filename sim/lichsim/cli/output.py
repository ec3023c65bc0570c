"""Printing. Data goes to stdout and notes to stderr, and users' text stays text in both."""

from __future__ import annotations

import csv
import json
import logging
import re
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Rows = Sequence[Mapping[str, Any]]
_PIPED_LISTING_WIDTH = 140


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def printable(text: str) -> str:
    """Spell out the control characters that a terminal would obey, and what its encoding lacks."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", text)
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _not_a_formula(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def _print_data(rows: Rows, output_format: Format) -> None:
    if output_format is Format.JSON:
        print(json.dumps(list(rows), indent=2))
    elif rows:
        lines = [list(rows[0]), *(row.values() for row in rows)]
        csv.writer(sys.stdout, lineterminator="\n").writerows([map(_not_a_formula, line) for line in lines])


def _print_table(rows: Rows, right_aligned: set[str], wraps: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.HORIZONTALS if wraps else box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_lines=wraps)
    for name in rows[0] if rows else ():
        table.add_column(Text(printable(name)), justify="right" if name in right_aligned else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable("" if value is None else str(value))) for value in row.values()))
    console = Console()
    if not wraps or not console.is_terminal:
        # Keys get copied from a summary, so its lines are never broken.
        console.width = _PIPED_LISTING_WIDTH if wraps else 10_000
    console.print(table)


def print_listing(rows: Rows, output_format: Format) -> None:
    if output_format is Format.TABLE:
        _print_table(rows, set(), wraps=True)
    else:
        _print_data(rows, output_format)


def print_summary(summary: pd.DataFrame, output_format: Format) -> None:
    records = summary.astype(object).where(summary.notna(), None).to_dict("records")
    rows = [{str(name): value for name, value in record.items()} for record in records]
    if output_format is not Format.TABLE:
        _print_data(rows, output_format)
        return
    groups = list(summary.columns[: list(summary.columns).index("games")])
    if "cell" in groups and summary["cell"].is_unique:
        groups = ["cell"]
    counts = ["games", "wins", *(name for name in ("draws", "capped") if summary[name].any())]
    shown = [
        {
            **{name: row[name] for name in groups},
            **{name: f"{row[name]:,}" for name in counts},
            "win rate": f"{row['win_rate']:.1%}",
            "95% interval": f"{row['ci_low']:.1%} to {row['ci_high']:.1%}",
        }
        for row in rows
    ]
    _print_table(shown, {*counts, "win rate", "95% interval"}, wraps=False)

"""Prints data to stdout and notes to stderr. Users' text stays text in both."""

from __future__ import annotations

import contextlib
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TextIO

from lichsim.analysis.display import columns_of, csv_text, records
from lichsim.analysis.words import ASSUMED_MARK, NOTICE
from lichsim.text import for_shell, without_controls

if TYPE_CHECKING:
    import pandas as pd

Rows = Sequence[Mapping[str, Any]]
_PIPED_LISTING_WIDTH = 140


class Format(StrEnum):
    """The forms in which a table can be printed."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def note(text: str) -> None:
    """Print a message on stderr, with the settings that it names written as flags."""
    print(without_controls(for_shell(text)), file=sys.stderr, flush=True)


def print_sentences(sentences: Iterable[str]) -> None:
    """Print sentences of an answer on stdout, one a line, with the settings that they name written as flags."""
    print(*(without_controls(for_shell(sentence)) for sentence in sentences), sep="\n", flush=True)


@contextlib.contextmanager
def prints_as_notes() -> Iterator[TextIO]:
    """Send what users' policies print to stderr, so that it cannot spoil a table. Yields the real stdout."""
    stdout = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        yield stdout


class NoteHandler(logging.Handler):
    """Prints the library's log messages as notes, each only once."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.said:
            self.said.add(message)
            note(message)


def _print_data(headings: list[str], rows: Rows, output_format: Format) -> None:
    if output_format is Format.JSON:
        print(json.dumps(list(rows), indent=2))
    elif headings:
        sys.stdout.write(csv_text(headings, rows))


def _print_table(headings: list[str], lines: Iterable[Iterable[Any]], right_aligned: set[str], wraps: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.HORIZONTALS if wraps else box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_lines=wraps)
    for name in headings:
        table.add_column(
            Text(without_controls(name)), justify="right" if name in right_aligned else "left", overflow="fold"
        )
    for line in lines:
        table.add_row(*(Text(without_controls("" if value is None else str(value))) for value in line))
    console = Console()
    if not wraps or not console.is_terminal:
        # Keys get copied from a summary, so its lines are never broken.
        console.width = _PIPED_LISTING_WIDTH if wraps else 10_000
    console.print(table)


def print_columns(columns: Mapping[str, Sequence[str]], right_aligned: set[str]) -> None:
    """Print columns of text under their headings, with a line for each row."""
    _print_table(list(columns), zip(*columns.values(), strict=True), right_aligned, wraps=False)


def print_listing(rows: Rows, output_format: Format) -> None:
    """Print rows of text, such as a list of heroes."""
    headings = list(rows[0]) if rows else []
    if output_format is Format.TABLE and not rows:
        print("There are none.")
    elif output_format is Format.TABLE:
        _print_table(headings, (row.values() for row in rows), set(), wraps=True)
    else:
        _print_data(headings, rows, output_format)


def print_table(table: pd.DataFrame, output_format: Format, with_notice: bool = True) -> None:
    """Print a table of results, with the notice that its content carries unless `with_notice` is false."""
    notice = with_notice and table.attrs.get(NOTICE)
    if output_format is not Format.TABLE:
        # A file outlives what was said beside it.
        table = table.assign(**{NOTICE: notice}) if notice else table
        _print_data(list(table.columns), records(table), output_format)
        return
    columns = columns_of(table)
    right_aligned = {column.heading for column in columns if column.numbers}
    lines = zip(*(column.texts for column in columns), strict=True)
    _print_table([column.heading for column in columns], lines, right_aligned, wraps=False)
    if notice and not (sys.stdout.isatty() and sys.stderr.isatty()):
        print(without_controls(notice))
    if any(table[name].any() for name in ("assumed", "rival_assumed") if name in table):
        note(f"{ASSUMED_MARK} Rests on assumed values. See `lichsim show assumptions`.")

"""A spreadsheet's CSV, as people save it: any separator, a title above the headings, and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lichsim.core.errors import InputError
from lichsim.core.reading import read_text

_SEPARATORS = ",;\t|"
_MOST_ROWS = 5000


class Row(NamedTuple):
    line: int
    cells: list[str]


def _tidy(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading text as a formula."""
    return re.sub("^'(?=[=+@-])", "", re.sub("[\u200b\ufeff]", "", cell).strip())


def _rows(text: str, separator: str) -> list[Row]:
    reader, rows, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), [], 1
    for cells in reader:
        if any(tidy := list(map(_tidy, cells))):
            rows.append(Row(line, tidy))
        line = reader.line_num + 1
    return rows


def read_sheet(path: Path, are_headings: Callable[[Sequence[str]], bool]) -> tuple[list[str], list[Row]]:
    """The headings, and the rows below. Headings that come again, and comments, are left out."""
    text, found = read_text(path), []
    for separator in _SEPARATORS:
        try:
            rows = _rows(text, separator)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as CSV: {error}. Look for a stray quote.") from None
        found += [rows[place:] for place, row in enumerate(rows[:50]) if are_headings(row.cells)][:1]
    if not found:
        raise InputError(f"{path} is neither TOML nor a CSV with a row of headings, such as: name, level, attack.")
    (_, headings), *rows = max(found, key=lambda own: sum(map(bool, own[0].cells)))
    if len(rows) > _MOST_ROWS:
        raise InputError(f"{path} has {len(rows):,} rows, and the most is {_MOST_ROWS:,}. Is it the right file?")
    rows = [row for row in rows if row.cells != headings and not re.match(r"#(\s|$)", row.cells[0])]
    for row in rows:
        for cell, heading in zip(row.cells, [*headings, *[""] * len(row.cells)], strict=False):
            if cell and not heading:
                raise InputError(
                    f"{path}, line {row.line}: {cell[:40]!r} has no heading above it. "
                    "Add one, or put quotes round a cell that holds the separator."
                )
    return headings, rows

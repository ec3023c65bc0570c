"""A spreadsheet's CSV, as people save it: any separator, a title above the headings, and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lichsim.content.reading import CODE_FENCE, read_text
from lichsim.errors import InputError

_SEPARATORS = ",;\t|"
_MOST_ROWS = 5000
_FAILED_FORMULA = re.compile(r"#[^\W\d][\w/]+[!?]|#N/[AD]|#NV|(Err|Fehler|Błąd):\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    headings: list[str]
    rows: list[Row]
    """Without comments, and without headings that come again."""
    above: list[Row]
    """What stands above the headings."""


def _tidy(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading text as a formula."""
    cell = re.sub(r"[^\S\n]+", " ", re.sub("[\u200b\ufeff]", "", cell))
    return re.sub("^'(?=[=+@-])", "", cell.strip())


def _rows(text: str, separator: str) -> list[Row]:
    reader, rows, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), [], 1
    for cells in reader:
        rows.append(Row(line, cells))
        line = reader.line_num + 1
    return rows


def _filled(rows: Sequence[Row]) -> list[Row]:
    return [Row(row.line, cells) for row in rows if any(cells := list(map(_tidy, row.cells)))]


def _check_quotes(path: Path, text: str, separator: str, width: int) -> None:
    """An open quote swallows the rows below it."""
    rows = _rows(text + "\n\0", separator)
    for row in rows:
        lines = [line for cell in row.cells for line in cell.split("\n")[1:]]
        if lines[-1:] == ["\0"] or any(line.count(separator) >= max(3, width - 1) for line in lines):
            raise InputError(f"{path}, line {row.line}: a quote is opened and not closed. Close it, or remove it.")


def _check_cells(path: Path, headings: Sequence[str], row: Row) -> None:
    for cell, heading in zip(row.cells, [*headings, *[""] * len(row.cells)], strict=False):
        if cell and not heading:
            raise InputError(
                f"{path}, line {row.line}: {cell[:40]!r} has no heading above it. "
                "Add one, or put quotes round a cell that holds the separator."
            )
        if _FAILED_FORMULA.fullmatch(cell):
            raise InputError(f"{path}, line {row.line}: {heading}: {cell} is a formula that failed. Type the value.")


def _headed(path: Path, text: str, are_headings: Callable[[Sequence[str]], bool]) -> tuple[str, Sheet]:
    found = {}
    for separator in _SEPARATORS:
        try:
            rows = _filled(_rows(text, separator))
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as CSV: {error}. Look for a stray quote.") from None
        place = next((place for place, row in enumerate(rows[:_MOST_ROWS]) if are_headings(row.cells)), None)
        if place is not None:
            found[separator] = Sheet(rows[place].cells, rows[place + 1 :], rows[:place])
    if not found:
        raise InputError(
            f"{path} is neither TOML nor a CSV with a row of headings, such as: name, level, attack. "
            "The headings are in English, and one must be name."
        )
    return max(found.items(), key=lambda own: sum(map(bool, own[1].headings)))


def headings_of(path: Path, are_headings: Callable[[Sequence[str]], bool]) -> list[str]:
    """Whatever is wrong with the rows."""
    return _headed(path, read_text(path), are_headings)[1].headings


def read_sheet(path: Path, are_headings: Callable[[Sequence[str]], bool]) -> Sheet:
    text = read_text(path)
    separator, (headings, rows, above) = _headed(path, text, are_headings)
    if len(rows) > _MOST_ROWS:
        raise InputError(f"{path} has {len(rows):,} rows, and the most is {_MOST_ROWS:,}. Is it the right file?")
    _check_quotes(path, text, separator, sum(map(bool, headings)))
    rows = [row for row in rows if not re.match(r"#(\s|$)", row.cells[0]) and not CODE_FENCE.match(row.cells[0])]
    rows = [row for row in rows if "\n".join(row.cells).rstrip().lower() != "\n".join(headings).rstrip().lower()]
    for row in rows:
        if are_headings(row.cells):
            raise InputError(f"{path}, line {row.line}: other headings start here. Save each table as its own file.")
        _check_cells(path, headings, row)
    return Sheet(headings, rows, above)

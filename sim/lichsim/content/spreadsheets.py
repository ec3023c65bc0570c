"""Reads a spreadsheet's CSV as people save it: with any separator, a title above the headings, and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lichsim.content.reading import CODE_FENCE, read_text
from lichsim.errors import InputError

_SEPARATORS = ",;\t|"
MOST_ROWS = 5000
_FAILED_FORMULA = re.compile(r"#[^\W\d][\w/]+[!?]|#N/[AD]|#NV|(Err|Fehler|Błąd):\d{3}")


class NoHeadingsError(InputError):
    """No row of a file holds the headings that were looked for."""


class Row(NamedTuple):
    """The cells of one row, and the line of the file on which it starts."""

    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """A spreadsheet, divided at its row of headings."""

    headings: list[str]
    rows: list[Row]
    """The rows below the headings, without comments and without headings that are repeated."""
    above: list[Row]
    """The rows above the headings, such as a title."""


def _tidy(cell: str) -> str:
    """Return a cell without odd spaces, and without the apostrophe that keeps a spreadsheet from seeing a formula."""
    cell = re.sub(r"[^\S\n]+", " ", re.sub("[\u200b\ufeff]", "", cell))
    return re.sub("^'(?=[=+@-])", "", cell.strip())


def _rows(text: str, separator: str) -> list[Row]:
    reader, rows, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), [], 1
    for cells in reader:
        rows.append(Row(line, cells))
        line = reader.line_num + 1
    return rows


def _filled(rows: Sequence[Row]) -> list[Row]:
    """Return the rows that are not empty, with their cells tidied."""
    return [Row(row.line, cells) for row in rows if any(cells := list(map(_tidy, row.cells)))]


def _check_quotes(path: Path, text: str, separator: str, width: int) -> None:
    """Refuse a quote that is never closed, since it would swallow the rows below it."""
    rows = _rows(text + "\n\0", separator)
    for row in rows:
        lines = [line for cell in row.cells for line in cell.split("\n")[1:]]
        if lines[-1:] == ["\0"] or any(line.count(separator) >= max(3, width - 1) for line in lines):
            raise InputError(f"{path}, line {row.line}: a quote is opened and not closed. Close it, or remove it.")


def _check_cells(path: Path | str, headings: Sequence[str], row: Row) -> None:
    """Refuse a cell that has no heading, or that holds the error of a formula."""
    for cell, heading in zip(row.cells, [*headings, *[""] * len(row.cells)], strict=False):
        if cell and not heading:
            raise InputError(
                f"{path}, line {row.line}: {cell[:40]!r} has no heading above it. "
                "Add one, or put quotes round a cell that holds the separator."
            )
        if _FAILED_FORMULA.fullmatch(cell):
            raise InputError(f"{path}, line {row.line}: {heading}: {cell} is a formula that failed. Type the value.")


def _divided(rows: list[Row], are_headings: Callable[[Sequence[str]], bool]) -> Sheet | None:
    place = next((place for place, row in enumerate(rows[:MOST_ROWS]) if are_headings(row.cells)), None)
    return None if place is None else Sheet(rows[place].cells, rows[place + 1 :], rows[:place])


def _headed(path: Path, text: str, are_headings: Callable[[Sequence[str]], bool]) -> tuple[str, Sheet]:
    """Return the separator that gives the most headings, and the sheet as it reads with that one."""
    found = {}
    for separator in _SEPARATORS:
        try:
            rows = _filled(_rows(text, separator))
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as CSV: {error}. Look for a stray quote.") from None
        if sheet := _divided(rows, are_headings):
            found[separator] = sheet
    if not found:
        raise NoHeadingsError(
            f"{path} is neither TOML nor a CSV with a row of headings, such as: name, level, attack. "
            "The headings are in English, and one must be name."
        )
    return max(found.items(), key=lambda own: sum(map(bool, own[1].headings)))


def headings_of(path: Path, are_headings: Callable[[Sequence[str]], bool]) -> list[str]:
    """Return a sheet's headings, without checking its rows. `are_headings` recognises the row that holds them."""
    return _headed(path, read_text(path), are_headings)[1].headings


def read_sheet(path: Path, are_headings: Callable[[Sequence[str]], bool]) -> Sheet:
    """Return the sheet in a CSV file. `are_headings` recognises the row of headings.

    Raises InputError, with the line, if the file cannot be read as one table.
    """
    text = read_text(path)
    separator, sheet = _headed(path, text, are_headings)
    if len(sheet.rows) <= MOST_ROWS:
        _check_quotes(path, text, separator, sum(map(bool, sheet.headings)))
    return _checked(path, sheet, are_headings)


def sheet_of(source: str, rows: Sequence[Row], are_headings: Callable[[Sequence[str]], bool]) -> Sheet:
    """Do as `read_sheet` does, for the rows of one sheet of a workbook. `source` is what messages call it."""
    if not (sheet := _divided(_filled(rows), are_headings)):
        raise NoHeadingsError(f"{source} has no row of headings. Put them back, or call the sheet notes.")
    return _checked(source, sheet, are_headings)


def _checked(path: Path | str, sheet: Sheet, are_headings: Callable[[Sequence[str]], bool]) -> Sheet:
    """Return a sheet without its comments and repeated headings. Raises InputError if it is not one table."""
    headings, rows, above = sheet
    if len(rows) > MOST_ROWS:
        raise InputError(f"{path} has {len(rows):,} rows, and the most is {MOST_ROWS:,}. Is it the right file?")
    rows = [row for row in rows if not re.match(r"#(\s|$)", row.cells[0]) and not CODE_FENCE.match(row.cells[0])]
    rows = [row for row in rows if "\n".join(row.cells).rstrip().lower() != "\n".join(headings).rstrip().lower()]
    for row in rows:
        if are_headings(row.cells):
            raise InputError(f"{path}, line {row.line}: other headings start here. Save each table as its own file.")
        _check_cells(path, headings, row)
    return Sheet(headings, rows, above)

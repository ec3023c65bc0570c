"""Writes and reads .xlsx workbooks, whose sheets hold what CSV files would."""

import datetime
import io
import itertools
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lichsim.content.spreadsheets import MOST_ROWS, Row
from lichsim.errors import InputError

_MOST_BYTES, _MOST_SHEETS, _MOST_COLUMNS = 40 << 20, 50, 100
"""A workbook is refused past these. The bytes are counted unpacked."""
_ROWS_PREPARED = 200


class Column(NamedTuple):
    """One column of a sheet to fill in."""

    heading: str
    hint: str
    example: Any = ""
    choices: Sequence[str] = ()
    """The words of a menu, if a cell must be one of them."""


class BlankSheet(NamedTuple):
    """A sheet to fill in. Its title, its hints and its example are comments, which are never read as cards."""

    title: str
    columns: Sequence[Column]


def is_workbook(path: Path) -> bool:
    """Return whether a file's name says that it is a workbook."""
    return path.suffix.lower() == ".xlsx"


def blank_workbook(instructions: Sequence[str], sheets: Mapping[str, BlankSheet]) -> bytes:
    """Return a workbook with a sheet of instructions, called "read me", and then these sheets."""
    import openpyxl
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book, wrapped = openpyxl.Workbook(), Alignment(wrap_text=True, vertical="top")
    book.active.title, book.active.column_dimensions["A"].width = "read me", 110
    for row, text in enumerate(instructions, 1):
        cell = book.active.cell(row, 1, text)
        cell.alignment, cell.font = wrapped, Font(bold=row == 1)
    for name, (title, columns) in sheets.items():
        sheet = book.create_sheet(name)
        sheet.cell(1, 1, f"# {title}").font, sheet.freeze_panes = Font(bold=True), "B3"
        for place, column in enumerate(columns, 1):
            mark, letter = "# " * (place == 1), get_column_letter(place)
            heading = sheet.cell(2, place, column.heading)
            heading.font, heading.fill = Font(bold=True), PatternFill("solid", start_color="DDE6F0")
            for row, text in ((3, mark + column.hint), (4, f"{mark}{column.example}")):
                cell = sheet.cell(row, place, text or None)
                cell.alignment, cell.font = wrapped, Font(color="666666", italic=row == 4, size=9 if row == 3 else 11)
            longest = max(len(column.heading) + 3, len(column.hint) / 4, len(str(column.example)) + 3, 12)
            sheet.column_dimensions[letter].width = min(longest, 36)
            # In a cell that is not marked as text, a spreadsheet takes 4/5 for a date.
            for row in range(5, _ROWS_PREPARED):
                sheet.cell(row, place).number_format = "@"
            if column.choices:
                menu = DataValidation(type="list", formula1=f'"{",".join(column.choices)}"', allow_blank=True)
                menu.add(f"{letter}5:{letter}{_ROWS_PREPARED}")
                sheet.add_data_validation(menu)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _cells_in(path: Path) -> dict[str, list[tuple[Any, ...]]]:
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and menus, which are not read.
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > _MOST_BYTES:
            raise InputError(f"{path} holds more than {_MOST_BYTES >> 20} MB. Is it the right file?")
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        if len(sheets) > _MOST_SHEETS:
            raise InputError(f"{path} has more than {_MOST_SHEETS} sheets. Is it the right file?")
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
        return {
            sheet.title: list(itertools.islice(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True), 2 * MOST_ROWS))
            for sheet in sheets
        }


def _text_of(value: Any) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        # No number or power reads like this, so a message will quote it.
        return "(made a date: format it as text)"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def read_workbook(path: Path) -> dict[str, list[Row]]:
    """Return the rows of each sheet, by its name. Raises InputError if the file cannot be read."""
    try:
        sheets = _cells_in(path)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}. Check the path.") from None
    except Exception:  # zipfile, the XML parser and openpyxl each have errors of their own for a damaged file.
        raise InputError(f"{path} is damaged, or is no workbook. Save it again, as .xlsx.") from None
    return {
        name: [
            Row(line, list(map(_text_of, values)))
            for line, values in enumerate(rows, 1)
            if any(value is not None for value in values)
        ]
        for name, rows in sheets.items()
    }

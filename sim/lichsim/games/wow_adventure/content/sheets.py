"""Reads content from spreadsheets, and lists it in the same form. This module is the game's `Importer`.

A file holds one table, and its headings are the keys of that table's entries.
"""

import functools
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic
from lichsim.constants import SEPARATOR
from lichsim.content.names import advice, as_key, exactly, fold
from lichsim.content.overlay import Layer
from lichsim.content.paths import names_in, value_at
from lichsim.content.provenance import ASSUMED, YOURS, Sourced
from lichsim.content.shapes import shape_of
from lichsim.content.spreadsheets import Row, Sheet, headings_of, read_sheet
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content.defaults import keys_with_defaults, numbers_needed
from lichsim.games.wow_adventure.content.misleading import misleading_entry
from lichsim.games.wow_adventure.content.schema import TABLES, Content
from lichsim.games.wow_adventure.content.stand_ins import DECKS, Replacement, as_shipped
from lichsim.games.wow_adventure.content.unplayable import unplayable_entry

logger = logging.getLogger("lichsim")

_KEY = "key"
_OTHER_HEADINGS = {
    "defence": "defense",
    "neighbors": "neighbours",
    "colour": "level",
    "color": "level",
    "valour": "valor",
}
"""These spellings of a heading are accepted too."""
_DISTINCTIVE_HEADINGS = {
    "characters": "faction",
    "abilities": "timing",
    "items": "slot",
    "quests": "deck",
    "spaces": "neighbours",
    "trophies": "valor",
    "challenges": "level",
    "board_enemies": "reward",
}
"""When several tables fit a sheet equally well, the first whose heading here is in the sheet is chosen."""
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
"""A column with one of these headings is ignored."""
_TRUTHS = {
    **dict.fromkeys(("x", "y", "ja", "wahr", "tak", "prawda"), True),
    **dict.fromkeys(("n", "nein", "falsch", "nie", "fałsz"), False),
}
"""A cell can say yes or no in these ways too, as English, German and Polish spreadsheets do."""
DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")


def _fields(table: str) -> list[str]:
    """Return the headings that a sheet of this table can have."""
    return [_KEY, *(field for field in TABLES[table].model_fields if field != "standing_of")]


def _heading(text: str) -> str:
    """Return a heading in the spelling that the schema uses."""
    return _OTHER_HEADINGS.get(fold(text), text)


def _table_of(path: Path | str, headings: Sequence[str]) -> str:
    """Return the table that a sheet's headings fit best. Raises InputError if they leave it open."""
    written = set(map(fold, headings))
    fits = {table: len(written & set(map(fold, _fields(table)))) for table in _DISTINCTIVE_HEADINGS}
    best = [table for table in fits if fits[table] == max(fits.values())]
    if chosen := [table for table in best if _DISTINCTIVE_HEADINGS[table] in written or len(best) == 1]:
        return chosen[0]
    choices = ", ".join(f"{_DISTINCTIVE_HEADINGS[table]} for {table.replace('_', ' ')}" for table in best)
    raise InputError(f"{path}: its headings do not say what it lists. It needs one of: {choices}.")


def _columns(path: Path | str, headings: Sequence[str]) -> tuple[str, list[str]]:
    """Return a sheet's table and the field of each column, which is empty for a column to ignore."""
    written = [_heading(text) for text in headings]
    table = _table_of(path, written)
    columns, listed = [exactly(text, _fields(table)) or "" for text in written], table.replace("_", " ")
    for text, spelled, column in zip(headings, written, columns, strict=True):
        if text and not column and fold(text) not in _NOTES:
            raise InputError(f"{path}: {listed} have no column {text!r}. {advice(spelled, [*_fields(table), 'notes'])}")
        if column and columns.count(column) > 1:
            raise InputError(f"{path}: the column {column} comes twice. Keep one.")
    if missing := [field for field in shape_of(TABLES[table]).required if field not in columns]:
        raise InputError(f"{path}: {listed} need a column for {' and '.join(missing)}. Add it to the headings.")
    return table, columns


def _value(model: type[Sourced], field: str, text: str) -> Any:
    """Return a cell's text as the value that its field expects: a truth, a list or a text."""
    shape, annotation = shape_of(model).fields[field], model.model_fields[field].annotation
    if annotation is bool:
        return _TRUTHS.get(text.lower(), text)
    if shape.item:
        # A name can hold a comma, so commas separate names only in a cell that has no other separator.
        separators = "[;|\n]" if shape.item.names and re.search("[;|\n]", text) else "[,;|\n]"
        return [part.strip() for part in re.split(separators, text) if part.strip()]
    if field == "name":
        return " ".join(text.split())
    # Some spreadsheets save the number 2 as 2,00.
    return re.sub(r"^(-?\d+),00?$", r"\1", text)


def _key_by_name(table: str, entry: Any) -> str:
    """Return the key of an entry that was given none. It includes the deck, since one name can be in several."""
    deck = f" ({value_at(entry, [DECKS[table]])})" if table in DECKS else ""
    key = as_key(f"{value_at(entry, ['name'])}{deck}")
    return key.replace(SEPARATOR, "-") if table == "characters" else key


def _refuse_empty_numbers(table: str, columns: Sequence[str], entry: Any) -> None:
    """Raise an InputError for a number that a row lacks.

    An empty cell in a column of numbers could mean none, one, or the same as above, so nothing is assumed.
    """
    needed = numbers_needed(table, entry)
    numbers = [field for field in keys_with_defaults(table, entry) if type(getattr(entry, field)) is int]
    for field in (field for field in (*numbers, *needed) if field not in entry.model_fields_set):
        if field in columns:
            card = needed.get(field, "this card")
            raise InputError(f"{field}: {card} needs one, and this cell has no number. Fill it in.")
        if field in needed:
            raise InputError(f"{field}: {needed[field]} needs this number. Add a column with the heading {field}.")


def _cells(table: str, columns: Sequence[str], row: Row) -> dict[str, str]:
    """Return the cells that say something. A dash means 0 where 0 means none, and is otherwise an empty cell."""
    zeros = [
        field for field, info in TABLES[table].model_fields.items() if type(info.default) is int and not info.default
    ]
    filled = ((column, text) for column, text in zip(columns, row.cells, strict=False) if column and text)
    return {column: "0" if text in DASHES else text for column, text in filled if text not in DASHES or column in zeros}


def _validated(table: str, cells: Mapping[str, str]) -> Any:
    """Return the model of one row. Raises InputError if a cell is missing or not valid."""
    if empty := [field for field in shape_of(TABLES[table]).required if field not in cells]:
        raise InputError(f"this row has no {empty[0]}. Fill it in or, if the row is no card, start it with '# '.")
    values = {field: _value(TABLES[table], field, text) for field, text in cells.items() if field != _KEY}
    return validate(TABLES[table], {"standing": YOURS} | values)


def entry_faults(table: str, entry: Any) -> Iterator[Diagnostic]:
    """Yield the faults that show in one entry without the rest of the content, so that a message can name its line."""
    yield from unplayable_entry(table, "", entry, None)
    yield from misleading_entry(table, "", entry, None)


def _entry(table: str, columns: Sequence[str], row: Row) -> tuple[str, dict[str, Any]]:
    """Return the key and the data of one row, after every check that needs no other row."""
    cells = _cells(table, columns, row)
    key, checked = as_key(cells.get(_KEY, "")), _validated(table, cells)
    _refuse_empty_numbers(table, columns, checked)
    entry = checked.model_dump(mode="json", exclude_unset=True)
    if checked.standing == ASSUMED:
        # People who type over a printed sheet leave its `standing` column as it is, so a changed row counts as theirs.
        entry = as_shipped(table, key or entry["name"], checked) or entry | {"standing": YOURS}
    for fault in entry_faults(table, checked):
        raise InputError(str(fault))
    return key or _key_by_name(table, entry), entry


def _entries(path: Path | str, table: str, columns: Sequence[str], rows: Sequence[Row]) -> dict[str, tuple[int, Any]]:
    """Return the line and the data of each row, by its key. Raises InputError, naming the line at fault."""
    found: dict[str, tuple[int, Any]] = {}
    for row in rows:
        try:
            key, entry = _entry(table, columns, row)
            if twin := exactly(key, list(found)):
                line, first = found[twin]
                if fold(first["name"]) != fold(entry["name"]):
                    raise InputError(f"the key {key!r} is on line {line} too. Change one, or leave it empty.")
                fix = "Give it once, with its copies, or rename one." if "copies" in _fields(table) else "Rename one."
                raise InputError(f"{entry['name']} is on line {line} too. {fix}")
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
        found[key] = row.line, entry
    return found


def _refuse_cards_above(path: Path | str, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """Raise an InputError if a card stands above the headings, as happens when a sheet is sorted."""
    for row in rows:
        try:
            name = _validated(table, _cells(table, columns, row)).name
        except InputError:
            continue
        if sum(map(bool, row.cells)) > 1 and not row.cells[0].startswith("#"):
            raise InputError(
                f"{path}, line {row.line}: {name} stands above the headings. Move the headings to the top."
            )


def are_headings(cells: Sequence[str]) -> bool:
    """Return whether a row looks like the headings: it has `name` and at least one other known heading."""
    written = set(map(fold, cells))
    return "name" in written and len(written & _KNOWN_HEADINGS) > 1


_KNOWN_HEADINGS = {fold(field) for table in TABLES for field in _fields(table)} | set(_OTHER_HEADINGS)


def recognizes(path: Path) -> bool:
    """Return whether a file is a sheet of this game.

    A name and a cost are not enough, since another game's deck list can have those, and a faction too.
    """
    try:
        headings = headings_of(path, are_headings)
    except InputError:
        return False
    return bool(
        {fold(_heading(text)) for text in headings} & {*_DISTINCTIVE_HEADINGS.values(), "symbols"} - {"faction"}
    )


def read(path: Path, source: str) -> Layer:
    """Return a sheet as a change to the content, in which its rows take the place of the stand-ins of their decks.

    `source` is what messages call the file. Raises InputError, naming the line at fault where there is one.
    """
    return layer_of(path, read_sheet(path, are_headings), source)


def layer_of(path: Path | str, sheet: Sheet, source: str) -> Layer:
    """Do the work of `read`, for a sheet of a CSV file or of a workbook."""
    table, columns = _columns(path, sheet.headings)
    _refuse_cards_above(path, table, columns, sheet.above)
    found = _entries(path, table, columns, sheet.rows)
    if not found:
        raise InputError(f"{path} has headings, and no rows under them.")
    entries = {key: entry for key, (_, entry) in found.items()}
    for entry in (entry for entry in entries.values() if "back" in entry):
        # A back is looked for in its own deck first.
        deck = {key: other for key, other in entries.items() if other["level"] == entry["level"]}
        entry["back"] = exactly(entry["back"], names_in(deck)) or entry["back"]
    replacement, warned = Replacement(table, entries), set[str]()
    named = {fold(_key_by_name(table, entry)): key for key, entry in entries.items()}

    def is_replaced(data: Mapping[str, Any], key: str) -> bool:
        """Return whether an old entry gives way to the sheet, and warn if it came from the user's earlier file."""
        old = data[table][key]
        # A row with no key also replaces an entry that has a key, if the name and the deck are the same.
        twin = exactly(key, list(entries)) or exactly(_key_by_name(table, old), list(entries)) or named.get(fold(key))
        if twin and twin not in warned and value_at(old, ["standing"]) == YOURS and old != entries[twin]:
            warned.add(twin)
            line, entry = found[twin]
            logger.warning("%s, line %d: %s replaces the one of an earlier file.", source, line, entry["name"])
        return bool(twin) or replacement.drops(table, data, key)

    replaces = {affected: functools.partial(replacement.drops, affected) for affected in replacement.tables}
    lines: dict[tuple[str, ...], int] = {(table, key): line for key, (line, _) in found.items()}
    return Layer({table: entries}, source, replaces={**replaces, table: is_replaced}, lines=lines)


def as_cell(value: Any) -> Any:
    """Return a value as it is written in a cell."""
    if isinstance(value, list):
        return "/".join(map(str, value)) if all(isinstance(item, int) for item in value) else "; ".join(value)
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else value


def rows_of(table: str, content: Content) -> list[dict[str, Any]]:
    """Return a table as the rows of a sheet that `read` accepts."""
    fields = [field for field in _fields(table)[1:] if field != "standing"]
    entries = {key: entry.model_dump(mode="json") for key, entry in getattr(content, table).items()}
    return [
        {_KEY: key, **{field: as_cell(values[field]) for field in (*fields, "standing")}}
        for key, values in entries.items()
    ]

"""Cards from a spreadsheet, one table a file. Its headings are the keys of that table's entries."""

import functools
import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.constants import SEPARATOR
from lichsim.content.names import advice, as_key, exactly, fold
from lichsim.content.overlay import Layer
from lichsim.content.paths import names_in, value_at
from lichsim.content.provenance import ASSUMED, YOURS, Sourced
from lichsim.content.shapes import shape_of
from lichsim.content.spreadsheets import Row, headings_of, read_sheet
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content.defaults import keys_with_defaults, numbers_needed
from lichsim.games.wow_adventure.content.faults import entry_faults
from lichsim.games.wow_adventure.content.schema import TABLES, Content
from lichsim.games.wow_adventure.content.stand_ins import DECKS, Replacement, as_shipped

logger = logging.getLogger("lichsim")

_KEY = "key"
_OTHER_HEADINGS = {
    "defence": "defense",
    "neighbors": "neighbours",
    "colour": "level",
    "color": "level",
    "valour": "valor",
}
_TELLING = {
    "characters": "faction",
    "abilities": "timing",
    "items": "slot",
    "quests": "deck",
    "spaces": "neighbours",
    "trophies": "valor",
    "challenges": "level",
    "board_enemies": "reward",
}
"""The heading that decides between tables which fit a sheet equally well. The first that it has counts."""
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_TRUTHS = {
    **dict.fromkeys(("x", "y", "ja", "wahr", "tak", "prawda"), True),
    **dict.fromkeys(("n", "nein", "falsch", "nie", "fałsz"), False),
}
_DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")


def _fields(table: str) -> list[str]:
    return [_KEY, *(field for field in TABLES[table].model_fields if field != "standing_of")]


def _heading(text: str) -> str:
    return _OTHER_HEADINGS.get(fold(text), text)


def _table_of(path: Path, headings: Sequence[str]) -> str:
    written = set(map(fold, headings))
    fits = {table: len(written & set(map(fold, _fields(table)))) for table in _TELLING}
    best = [table for table in fits if fits[table] == max(fits.values())]
    if telling := [table for table in best if _TELLING[table] in written or len(best) == 1]:
        return telling[0]
    told = ", ".join(f"{_TELLING[table]} for {table.replace('_', ' ')}" for table in best)
    raise InputError(f"{path}: its headings do not say what it lists. It needs one of: {told}.")


def _columns(path: Path, headings: Sequence[str]) -> tuple[str, list[str]]:
    written = [_heading(text) for text in headings]
    table = _table_of(path, written)
    columns, listed = [exactly(text, _fields(table)) or "" for text in written], table.replace("_", " ")
    for text, own, column in zip(headings, written, columns, strict=True):
        if text and not column and fold(text) not in _NOTES:
            raise InputError(f"{path}: {listed} have no column {text!r}. {advice(own, [*_fields(table), 'notes'])}")
        if column and columns.count(column) > 1:
            raise InputError(f"{path}: the column {column} comes twice. Keep one.")
    if missing := [field for field in shape_of(TABLES[table]).required if field not in columns]:
        raise InputError(f"{path}: {listed} need a column for {' and '.join(missing)}. Add it to the headings.")
    return table, columns


def _value(model: type[Sourced], field: str, text: str) -> Any:
    shape, annotation = shape_of(model).fields[field], model.model_fields[field].annotation
    if annotation is bool:
        return _TRUTHS.get(text.lower(), text)
    if shape.item:
        # A name can hold a comma, so semicolons go first.
        separators = "[;|\n]" if shape.item.names and re.search("[;|\n]", text) else "[,;|\n]"
        return [part.strip() for part in re.split(separators, text) if part.strip()]
    if field == "name":
        return " ".join(text.split())
    return re.sub(r"^(-?\d+),00?$", r"\1", text)


def _key_by_name(table: str, entry: Any) -> str:
    """One name may stand in several decks, and those in several files."""
    deck = f" ({value_at(entry, [DECKS[table]])})" if table in DECKS else ""
    key = as_key(f"{value_at(entry, ['name'])}{deck}")
    return key.replace(SEPARATOR, "-") if table == "characters" else key


def _refuse_empty_numbers(table: str, columns: Sequence[str], entry: Any) -> None:
    """An empty cell in a column of numbers could mean none, one, or the same as above, so nothing is assumed."""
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
    zeros = [field for field, own in TABLES[table].model_fields.items() if type(own.default) is int and not own.default]
    filled = ((column, text) for column, text in zip(columns, row.cells, strict=False) if column and text)
    return {
        column: "0" if text in _DASHES else text for column, text in filled if text not in _DASHES or column in zeros
    }


def _read(table: str, cells: Mapping[str, str]) -> Any:
    if empty := [field for field in shape_of(TABLES[table]).required if field not in cells]:
        raise InputError(f"this row has no {empty[0]}. Fill it in or, if the row is no card, start it with '# '.")
    values = {field: _value(TABLES[table], field, text) for field, text in cells.items() if field != _KEY}
    return validate(TABLES[table], {"standing": YOURS} | values)


def _entry(table: str, columns: Sequence[str], row: Row) -> tuple[str, dict[str, Any]]:
    cells = _cells(table, columns, row)
    key, checked = as_key(cells.get(_KEY, "")), _read(table, cells)
    _refuse_empty_numbers(table, columns, checked)
    entry = checked.model_dump(mode="json", exclude_unset=True)
    if checked.standing == ASSUMED:
        # Whoever types over a printed sheet leaves its last column as it is.
        entry = as_shipped(table, key or entry["name"], checked) or entry | {"standing": YOURS}
    for fault in entry_faults(table, checked):
        raise InputError(fault)
    return key or _key_by_name(table, entry), entry


def _entries(path: Path, table: str, columns: Sequence[str], rows: Sequence[Row]) -> dict[str, tuple[int, Any]]:
    """Each with its line."""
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


def _refuse_cards_above(path: Path, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """Sorting a sheet can move its headings down."""
    for row in rows:
        try:
            name = _read(table, _cells(table, columns, row)).name
        except InputError:
            continue
        if sum(map(bool, row.cells)) > 1 and not row.cells[0].startswith("#"):
            raise InputError(f"{path}, line {row.line}: {name} stands above the headings. Move them to the top.")


def _are_headings(cells: Sequence[str]) -> bool:
    written = set(map(fold, cells))
    return "name" in written and len(written & _KNOWN_HEADINGS) > 1


_KNOWN_HEADINGS = {fold(field) for table in TABLES for field in _fields(table)} | set(_OTHER_HEADINGS)


def is_sheet(path: Path) -> bool:
    """A deck list of the card game can have a name and a cost too, but none of the telling headings."""
    try:
        headings = headings_of(path, _are_headings)
    except InputError:
        return False
    return bool({fold(_heading(text)) for text in headings} & {*_TELLING.values(), "symbols"} - {"faction"})


def layer_from(path: Path, source: str) -> Layer:
    """Its rows take the place of the stand-ins of their decks."""
    sheet = read_sheet(path, _are_headings)
    table, columns = _columns(path, sheet.headings)
    _refuse_cards_above(path, table, columns, sheet.above)
    found = _entries(path, table, columns, sheet.rows)
    if not found:
        raise InputError(f"{path} has headings, and no rows under them.")
    entries = {key: entry for key, (_, entry) in found.items()}
    for entry in (entry for entry in entries.values() if "back" in entry):
        # A back is looked for in its own deck first.
        deck = {key: own for key, own in entries.items() if own["level"] == entry["level"]}
        entry["back"] = exactly(entry["back"], names_in(deck)) or entry["back"]
    replacement, told = Replacement(table, entries), set[str]()
    named = {fold(_key_by_name(table, entry)): key for key, entry in entries.items()}

    def is_replaced(data: Mapping[str, Any], key: str) -> bool:
        old = data[table][key]
        # A row with no key is also the card of that name and deck that has one.
        twin = exactly(key, list(entries)) or exactly(_key_by_name(table, old), list(entries)) or named.get(fold(key))
        if twin and twin not in told and value_at(old, ["standing"]) == YOURS and old != entries[twin]:
            told.add(twin)
            line, entry = found[twin]
            logger.warning("%s, line %d: %s replaces the one of an earlier file.", source, line, entry["name"])
        return bool(twin) or replacement.drops(table, data, key)

    replaces = {own: functools.partial(replacement.drops, own) for own in replacement.tables}
    lines: dict[tuple[str, ...], int] = {(table, key): line for key, (line, _) in found.items()}
    return Layer({table: entries}, source, replaces={**replaces, table: is_replaced}, lines=lines)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return "/".join(map(str, value)) if all(isinstance(item, int) for item in value) else "; ".join(value)
    return "" if value is None else ("yes" if value else "") if isinstance(value, bool) else value


def rows_of(table: str, content: Content) -> list[dict[str, Any]]:
    """As `layer_from` reads them."""
    fields = [field for field in _fields(table)[1:] if field != "standing"]
    entries = {key: entry.model_dump(mode="json") for key, entry in getattr(content, table).items()}
    return [
        {_KEY: key, **{field: _cell(own[field]) for field in (*fields, "standing")}} for key, own in entries.items()
    ]

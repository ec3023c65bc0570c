"""Cards from a spreadsheet, one table a file. Its headings are the keys of that table's entries."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.core.errors import InputError
from lichsim.core.inputs import validate
from lichsim.core.names import advice, as_key, exactly, fold
from lichsim.core.overlay import Layer
from lichsim.core.provenance import ASSUMED, YOURS, Sourced
from lichsim.core.shapes import shape_of
from lichsim.core.spreadsheets import Row, read_sheet
from lichsim.games.wow_adventure.content import TABLES, Content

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
"""The heading by which each table is known. The first that a sheet has counts."""
_DECKS = {"abilities": "character", "challenges": "level", "quests": "deck"}
_TRUTHS = {"x": True, "y": True, "n": False}


def _fields(table: str) -> list[str]:
    return [_KEY, *(field for field in TABLES[table].model_fields if field != "standing_of")]


def _heading(text: str) -> str:
    return _OTHER_HEADINGS.get(fold(text), text)


def _columns(path: Path, headings: Sequence[str]) -> tuple[str, list[str]]:
    written = [_heading(text) for text in headings]
    table = next((table for table, field in _TELLING.items() if field in map(fold, written)), None)
    if table is None:
        told = ", ".join(f"{field} for {table.replace('_', ' ')}" for table, field in _TELLING.items())
        raise InputError(f"{path}: its headings do not say what it lists. It needs one of: {told}.")
    columns = [exactly(text, _fields(table)) or "" for text in written]
    for text, column in zip(written, columns, strict=True):
        if text and not column and fold(text) not in ("note", "notes", "comment", "comments"):
            raise InputError(f"{path}: {table} have no column {text!r}. {advice(text, [*_fields(table), 'notes'])}")
        if column and columns.count(column) > 1:
            raise InputError(f"{path}: the column {column} comes twice. Keep one.")
    return table, columns


def _value(model: type[Sourced], field: str, text: str) -> Any:
    shape, annotation = shape_of(model).fields[field], model.model_fields[field].annotation
    if annotation is bool:
        return _TRUTHS.get(text.lower(), text)
    if shape.item:
        # A name can hold a comma, so semicolons go first.
        return [part.strip() for part in re.split("[;|\n]" if re.search("[;|\n]", text) else ",", text) if part.strip()]
    return text


def _entry(table: str, columns: Sequence[str], row: Row) -> tuple[str, dict[str, Any]]:
    cells = {column: text for column, text in zip(columns, row.cells, strict=False) if column and text}
    key = cells.pop(_KEY, cells.get("name", ""))
    entry = {"standing": YOURS} | {field: _value(TABLES[table], field, text) for field, text in cells.items()}
    checked = validate(TABLES[table], entry).model_dump(mode="json", exclude_unset=True)
    return as_key(key), checked


def _entries(path: Path, table: str, columns: Sequence[str], rows: Sequence[Row]) -> dict[str, dict[str, Any]]:
    """One name may stand in several decks."""
    entries: dict[str, dict[str, Any]] = {}
    lines: dict[str, int] = {}
    for row in rows:
        try:
            key, entry = _entry(table, columns, row)
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
        deck = entry.get(_DECKS.get(table, ""))
        if (twin := exactly(key, list(entries))) and deck and fold(deck) != fold(entries[twin][_DECKS[table]]):
            key = f"{key} {as_key(deck)}"
        if twin := exactly(key, list(entries)):
            advice = "Give it once, with its copies." if "copies" in _fields(table) else "Rename one."
            raise InputError(f"{path}, line {row.line}: {entry['name']} is on line {lines[twin]} too. {advice}")
        entries[key], lines[key] = entry, row.line
    return entries


def _are_headings(cells: Sequence[str]) -> bool:
    known = {fold(field) for table in TABLES for field in _fields(table)} | set(_OTHER_HEADINGS)
    return "name" in map(fold, cells) and len(known & set(map(fold, cells))) > 1


def is_sheet(path: Path) -> bool:
    """A deck list of the card game can have a name and a cost too, but none of the telling headings."""
    try:
        headings = read_sheet(path, _are_headings)[0]
    except InputError:
        return False
    return bool({fold(_heading(text)) for text in headings} & ({*_TELLING.values(), "symbols"} - {"faction"}))


def layer_from(path: Path, source: str) -> Layer:
    """Its rows take the place of the stand-ins of their decks."""
    headings, rows = read_sheet(path, _are_headings)
    table, columns = _columns(path, headings)
    entries, field = _entries(path, table, columns, rows), _DECKS.get(table, "")
    if not entries:
        raise InputError(f"{path} has headings, and no rows under them.")
    decks = {fold(entry[field]) for entry in entries.values() if field}

    def is_replaced(data: Mapping[str, Any], key: str) -> bool:
        old = data[table][key]
        deck = old.get(field, "")
        names = [deck, data["characters"].get(deck, {}).get("name", deck)]
        is_of_those_decks = not field or bool(decks & set(map(fold, names)))
        return bool(exactly(key, list(entries))) or (old.get("standing") == ASSUMED and is_of_those_decks)

    return Layer({table: entries}, source, replaces={table: is_replaced})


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

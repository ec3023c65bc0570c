"""The workbook for typing in a box: a sheet for each kind of card, the board, the die and the tokens."""

import functools
from collections.abc import Sequence
from pathlib import Path

from lichsim.content.names import fold, match
from lichsim.content.overlay import Layer
from lichsim.content.provenance import YOURS
from lichsim.content.spreadsheets import Row, Sheet, sheet_of
from lichsim.content.workbooks import BlankSheet, Column, blank_workbook, read_workbook
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, words_for
from lichsim.games.wow_adventure.content.schema import TABLES, Discoveries, boxed_content
from lichsim.games.wow_adventure.content.sheets import DASHES, are_headings, as_cell, layer_of
from lichsim.games.wow_adventure.engine import codes
from lichsim.text import call, for_shell

_INSTRUCTIONS = (
    "Type in your box of World of Warcraft: The Adventure Game",
    "Each sheet is one kind of card. Type a row for each different card, under the example. A row that starts with "
    "'# ' is never read.",
    "You need not do it all at once. A deck that you leave empty keeps lichsim's made-up cards, and one that you begin "
    "holds only what you have typed. The board is a good start, since quests and events name its spaces.",
    "Write 0 or a dash for a number that a card lacks. Put semicolons between the items of a list.",
    "A power says when, and then what: 'roll 5-6: damage +1; green+ before pay 1 vs beast: ranged'. The words are in "
    "docs/wow-adventure.md, under Powers.",
)
_TITLES = {
    "spaces": "The board. A row for each space. Begin with a city, since a board needs one.",
    "board_enemies": "The enemies that are printed on the board.",
    "characters": "The four characters. A row holds all the level cards of one. Type at least two.",
    "abilities": "The ability cards of each character.",
    "items": "The items on the backs of the challenge cards.",
    "challenges": "The fronts of the challenge cards: enemies and events.",
    "quests": "The starting and the elite quests.",
    "trophies": "The trophies.",
}
_BY_LEVEL, _IF_DIFFERENT = "From grey to red, as in 4/5/6/7", "Only if the back differs"
_HINTS = {
    "name": "As printed",
    "copies": "How many the deck has",
    "cost": "Energy",
    "powers": "When: effect, effect; when: effect",
    "effects": "Effect, effect",
    "reward": "Effects for defeating it",
    "traits": "Such as beast; fierce",
    "symbols": "Your own word for each symbol",
    "neighbours": "Names of spaces. One end of a path is enough",
    "resources": "; ".join(words_for(codes.Resource)),
    "potions": "; ".join(words_for(codes.Potion)),
    "enemy": "A name from the sheet board enemies",
    "x": "For the picture: whole mm from the left edge",
    "y": "For the picture: whole mm from the top edge",
    "space": "Where a location event goes",
    "item": "The item on its back, from the sheet items",
    "back": "Or the event on its back, a row here with 0 copies",
    "character": "A name from the sheet characters",
    "collect": "Spaces at which to collect a token",
    "target": "A trait, a board enemy, character, a faction or left",
    "count": "How many times to do the task",
    "travel": "The space at which it ends",
    "once": "No character can win it twice",
    "aids_abilities": "Its powers work with an ability in its place",
    "abilities.attack": "Only if it replaces a weapon",
    "abilities.powers": "While it is attached",
    **{level: f"More effects from {level} on" for level in LEVEL_WORDS},
    **{f"characters.{field}": _BY_LEVEL for field in ("health", "attack", "defense", "damage")},
}
_DIE, _DISCOVERIES = ("movement", "energy"), ("token", "copies")
_TOKENS = [name for name, field in Discoveries.model_fields.items() if field.is_required()]
_UNREAD = ("readme", "note", "notes")


def _choices(table: str, field: str) -> list[str]:
    schema = TABLES[table].model_json_schema()["properties"][field]
    words: list[str] = next((own["enum"] for own in (schema, *schema.get("anyOf", ())) if "enum" in own), [])
    return ["yes", "no"] if schema.get("type") == "boolean" else list(words)


def _blank_sheet(table: str) -> BlankSheet:
    """Return a table's sheet. Its example is the stand-in that fills in the most."""
    box = boxed_content()
    entry = max(getattr(box, table).values(), key=lambda own: len(own.model_fields_set)).model_dump(mode="json")
    names = {key: own.name for other in TABLES for key, own in getattr(box, other).items()}
    for field in entry.keys() & {"neighbours", "collect"}:
        entry[field] = [names[key] for key in entry[field]]
    for field in entry.keys() & {"enemy", "space", "item", "back", "character", "travel"}:
        entry[field] = names.get(entry[field])
    columns = [
        Column(
            field,
            _IF_DIFFERENT if field.startswith("back_") else _HINTS.get(f"{table}.{field}", _HINTS.get(field, "")),
            as_cell(value),
            _choices(table, field),
        )
        for field, value in entry.items()
        if not field.startswith("standing")
    ]
    return BlankSheet(_TITLES[table], [*columns, Column("notes", "For you alone")])


def workbook() -> bytes:
    """Return the workbook to fill in, as an .xlsx file."""
    sheets = {table.replace("_", " "): _blank_sheet(table) for table in _TITLES}
    faces = [Column(_DIE[0], "The number on a face", 2), Column(_DIE[1], "Its energy symbols", 3)]
    kinds = [name.replace("_", " ") for name in _TOKENS]
    tokens = [Column(_DISCOVERIES[0], "One of the nine kinds", "gold", kinds), Column(_DISCOVERIES[1], "How many", 3)]
    sheets["die"] = BlankSheet("The movement die. A row for each face.", faces)
    sheets["discoveries"] = BlankSheet("The discovery tokens. A kind with no row has none.", tokens)
    this = {"game": "wow-adventure", "content": "THIS.xlsx"}
    steps = (
        f"To hear each card said back, and what is still missing: {call('check', 'THIS.xlsx')}",
        f"To compare the board with yours: {call('show', 'board', **this)}",
        f"To play: {call('run', **this)}",
    )
    return blank_workbook([*_INSTRUCTIONS, *map(for_shell, steps)], sheets)


def _has(headings: Sequence[str], cells: Sequence[str]) -> bool:
    return set(headings) <= set(map(fold, cells))


def _pairs(source: str, sheet: Sheet, headings: Sequence[str]) -> list[tuple[str, str]]:
    """Return each row's cells under two headings. Raises InputError if one is empty."""
    places, pairs = [list(map(fold, sheet.headings)).index(heading) for heading in headings], []
    for row in sheet.rows:
        first, second = (row.cells[place] for place in places)
        if not (first and second):
            raise InputError(f"{source}, line {row.line}: it needs both {' and '.join(headings)}. Fill them in.")
        pairs.append((first, "0" if second in DASHES else second))
    return pairs


def _of_the_die(source: str, sheet: Sheet) -> Layer:
    movement, energy = map(list, zip(*_pairs(source, sheet, _DIE), strict=True))
    return Layer({"die": {"movement": movement, "energy": energy, "standing": YOURS}}, source)


def _of_the_discoveries(source: str, sheet: Sheet) -> Layer:
    counts: dict[str, str] = {}
    for row, (name, copies) in zip(sheet.rows, _pairs(source, sheet, _DISCOVERIES), strict=True):
        try:
            if (kind := match(name, _TOKENS, "token")) in counts:
                raise InputError(f"{name} has a row already. Give it once, with its copies.")
        except InputError as error:
            raise InputError(f"{source}, line {row.line}: {error}") from None
        counts[kind] = copies
    return Layer({"discoveries": dict.fromkeys(_TOKENS, "0") | counts | {"standing": YOURS}}, source)


def _layers_of(source: str, name: str, rows: list[Row]) -> list[Layer]:
    """Return a sheet's changes, which are none if nothing is typed in."""
    for word, headings, read in (("die", _DIE, _of_the_die), ("discoveries", _DISCOVERIES, _of_the_discoveries)):
        if fold(name) == word:
            sheet = sheet_of(source, rows, functools.partial(_has, headings))
            return [read(source, sheet)] if sheet.rows else []
    sheet = sheet_of(source, rows, are_headings)
    return [layer_of(source, sheet, source)] if sheet.rows else []


def read(path: Path, source: str) -> list[Layer]:
    """Return the changes that a filled workbook makes. Raises InputError, naming the sheet and the line at fault."""
    sheets = {name: rows for name, rows in read_workbook(path).items() if rows and fold(name) not in _UNREAD}
    return [layer for name, rows in sheets.items() for layer in _layers_of(f"{source}, sheet {name}", name, rows)]

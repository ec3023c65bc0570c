"""The layouts that deck lists are saved in: text of several kinds, CSV and XML. Each comes down to entries."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple
from xml.parsers import expat

from lichsim.core.errors import InputError
from lichsim.core.names import fold

MAX_LINES = 2000
_SIDE = {"side", "sideboard", "sidedeck", "sb"}
_MAIN = {"main", "maindeck", "mainboard", "deck", "decklist"}
_HERO = {"hero", "heroes", "startinghero"}
_GROUPS = {
    *("ability", "abilities", "ally", "allies", "armor", "armors", "armour", "weapon", "weapons", "item", "items"),
    *("equipment", "quest", "quests", "resource", "resources", "location", "locations", "other", "total", "cards"),
}
_NAME_COLUMNS = ("cardname", "name", "card", "cards", "title")
_COUNT_COLUMNS = ("count", "qty", "quantity", "copies", "amount", "number", "num", "no")
"""Likeliest first: beside a count, a number is the collector's."""

_TIMES = "[x\N{MULTIPLICATION SIGN}*]"
_DASHES = "\N{EN DASH}\N{EM DASH}-"
_COUNT = re.compile(rf"{_TIMES}? ?(\d{{1,9}})(?:[.,]0+)? ?{_TIMES}?", re.IGNORECASE)
_COUNT_FIRST = re.compile(rf"{_TIMES}?(\d{{1,9}})(?: ?{_TIMES})? (.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(.+?) [(\[]?(?:{_TIMES} ?)?(\d{{1,9}}){_TIMES}?[)\]]?", re.IGNORECASE)
_BRACKETED = re.compile(r"\[[^\]]*\]|\{[^}]*\}|\([^)]*\)")
_COMMENT = re.compile(r"\s*(?:#|//)")
_HERO_LABEL = re.compile(rf"\W*(?:starting )?hero[ :=,;|*{_DASHES}]+(.+)", re.IGNORECASE)
_SIDE_LABEL = re.compile(r"(?:sb|side|sideboard) ?: ?(.+)", re.IGNORECASE)
_OTHER_LABEL = re.compile(
    r"sep=|(?:deck|deck ?name|name|title|author|creator|player|event|date|format|class|faction|source) ?:|https?://",
    re.IGNORECASE,
)


class Role(Enum):
    CARD = auto()
    HERO = auto()
    """Marked as the hero."""
    REMARK = auto()
    """A comment that starts with the word hero. It may name one."""
    TITLE = auto()
    """Words above a table."""
    OPENING = auto()
    """Words with no count, above every card: a title or a card."""


class Entry(NamedTuple):
    line: int
    name: str
    copies: int | None = None
    role: Role = Role.CARD
    is_side: bool = False
    has_empty_cell: bool = False
    """Where its count belongs. That could mean none or one."""


class _Columns(NamedTuple):
    name: int
    copies: int
    width: int


def entries_in(text: str, is_name: Callable[[str], bool]) -> list[Entry]:
    """`is_name` knows the cards and heroes, whose names can hold what looks like a count. Errors start with a line."""
    if text.lstrip().startswith("<"):
        return _xml_entries(text)
    lines = [(number, line.strip(" ")) for number, line in enumerate(text.split("\n"), 1) if fold(line)]
    for number, line in lines:
        if len(line) > 1000:
            raise InputError(f"line {number}: it is too long for a deck list. Is it the right file?")
    if len(lines) > MAX_LINES:
        raise InputError(f"line {lines[MAX_LINES][0]}: no deck list is this long. Is it the right file?")
    return list(_Lines(is_name).entries(lines))


def _count(cell: str) -> int | None:
    found = _COUNT.fullmatch(cell)
    return int(found[1]) if found else None


def _heading(text: str) -> str | None:
    """Its word, from such as `Abilities: 4`, `4 Allies` or `== Side deck (10 cards) ==`."""
    word = re.sub(r"\d", "", fold(text))
    return next((own for own in (word, word.removesuffix("cards")) if own in _SIDE | _MAIN | _HERO | _GROUPS), None)


def _cells(line: str, separator: str) -> list[str]:
    (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [" ".join(cell.split()) for cell in cells]


def _is_row(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(_count(own) is not None for own in cells)


def _separator(lines: Sequence[str]) -> str | None:
    """None unless there is a header, or most of the lines that are no headings are rows of a table."""
    lines = [line for line in lines if not _COMMENT.match(line) and not _heading(line)]
    tables = {own: [_cells(line, own) for line in lines] for own in "\t;|,"}
    rows = {own: len(lines) if any(map(_header, table)) else sum(map(_is_row, table)) for own, table in tables.items()}
    best = max(rows, key=rows.__getitem__)
    return best if 2 * rows[best] >= len(lines) > 0 else None


def _header(cells: Sequence[str]) -> _Columns | None:
    words = list(map(fold, cells))
    names, counts = ([words.index(own) for own in known if own in words] for known in (_NAME_COLUMNS, _COUNT_COLUMNS))
    return _Columns(names[0], counts[0], len(cells)) if names and counts else None


class _Lines:
    """Reads text and CSV, and remembers what the lines so far have said of those to come."""

    def __init__(self, is_name: Callable[[str], bool]) -> None:
        self.is_name = is_name
        self.columns: _Columns | None = None
        self.in_side = self.under_hero = self.has_begun = False

    def entries(self, lines: Sequence[tuple[int, str]]) -> Iterator[Entry]:
        separator = _separator([line for _, line in lines])
        rows = [_cells(line, separator) if separator else [line] for _, line in lines]
        for place, ((number, line), cells) in enumerate(zip(lines, rows, strict=True)):
            text = " ".join((", ".join(filter(None, cells)) if separator else line.strip('",;')).split())
            try:
                # A title can hold a number, but it stands apart, and the rows below are wider.
                is_title = not place and len(lines) > 1 and lines[1][0] > number + 1 and len(cells) < len(rows[1])
                entry = self._entry(number, text, [] if is_title else cells, bool(separator))
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
            if entry:
                is_card = entry.role is not Role.TITLE and self.is_name(entry.name)
                self.has_begun |= is_card or entry.copies is not None
                yield entry._replace(is_side=entry.is_side or self.in_side)

    def _entry(self, number: int, text: str, cells: Sequence[str], in_table: bool) -> Entry | None:
        if columns := _header(cells):
            if _SIDE & set(map(fold, cells)):
                raise InputError("the side deck has a column. List those cards under a row that says Sideboard.")
            self.columns, self.has_begun = columns, True
            return None
        if not self.is_name(text):
            if heading := _heading(text):
                self.in_side = heading in _SIDE or (self.in_side and heading not in _MAIN)
                self.under_hero = heading in _HERO
                return None
            if hero := _HERO_LABEL.fullmatch(text):
                if _COMMENT.match(text) or not _is_row(cells):
                    name, copies = self._counted(_BRACKETED.sub("", hero[1]).strip())
                    return Entry(number, name, copies, Role.REMARK if _COMMENT.match(text) else Role.HERO)
            elif _COMMENT.match(text) or _OTHER_LABEL.match(text):
                return None
        entry = self._row(number, cells) if in_table else None
        if entry is None:
            side = _SIDE_LABEL.fullmatch(text)
            entry = Entry(number, *self._counted(side[1] if side else text), is_side=bool(side))
            if not (self.has_begun or self.under_hero or self.in_side or side):
                if in_table and not _COUNT_FIRST.fullmatch(text):
                    return Entry(number, text, role=Role.TITLE)
                if entry.copies is None:
                    return entry._replace(role=Role.OPENING)
        # A list need not close its hero's heading with another.
        role, self.under_hero = Role.HERO if self.under_hero else Role.CARD, False
        return entry._replace(role=role)

    def _counted(self, text: str) -> tuple[str, int | None]:
        text = re.sub(rf"^[*\N{{BULLET}}{_DASHES}] | (?:#|//).*", "", text)
        if self.is_name(text):
            return text, None
        if found := _COUNT_FIRST.fullmatch(text):
            # Magic Workstation puts a set and a picture in brackets.
            return found[2] if self.is_name(found[2]) else _BRACKETED.sub("", found[2]).strip(), int(found[1])
        found = _COUNT_LAST.fullmatch(text)
        return (found[1], int(found[2])) if found else (text, None)

    def _row(self, number: int, cells: Sequence[str]) -> Entry | None:
        """None if the line is no row of the table."""
        if sum(map(bool, cells)) < 2 and not (self.columns and self.is_name("".join(cells))):
            return None
        cells = self._with_whole_names(cells)
        if self.columns:
            name, count = ([*cells, *[""] * self.columns.width][place] for place in self.columns[:2])
        elif not _is_row(cells):
            return None
        else:
            name, count = self._name_and_count(cells)
        name = name or ", ".join(filter(None, cells))
        if count and _count(count) is None:
            raise InputError(f"{count!r} is no count of {name!r}. Write a whole number.")
        is_side = any(fold(cell) in _SIDE for cell in cells)
        return Entry(number, name, _count(count), is_side=is_side, has_empty_cell=not count)

    def _with_whole_names(self, cells: Sequence[str]) -> list[str]:
        """A name with a comma falls in two if it is not quoted."""
        for place in range(len(cells) - 1):
            if cells[place] and cells[place + 1] and self.is_name(name := ", ".join(cells[place : place + 2])):
                return [*cells[:place], name, *cells[place + 2 :]]
        return list(cells)

    def _name_and_count(self, cells: Sequence[str]) -> tuple[str, str]:
        """With no header, the count is the cell beside the name."""
        words = [place for place, cell in enumerate(cells) if cell and _count(cell) is None]
        place = next((own for own in words if self.is_name(cells[own])), words[0] if words else 0)
        before, after = ["", *cells][place], [*cells, ""][place + 1]
        if _count(before) is None:
            return cells[place], after
        if _count(after) is not None:
            raise InputError(
                f"either {before} or {after} could be the count of {cells[place]!r}. "
                "Add a header row that calls two of the columns name and count."
            )
        return cells[place], before


def _xml_entries(text: str) -> list[Entry]:
    parser, entries, words, section = expat.ParserCreate(), list[Entry](), list[str](), ""
    skipped = text[: text.index("<")].count("\n")

    def fault(message: str) -> InputError:
        return InputError(f"line {parser.CurrentLineNumber + skipped}: {message}")

    def refuse_doctype(*_: object) -> None:
        # That is where entities are declared, which can expand without limit.
        raise fault("a deck list has no DOCTYPE. Remove it, or save the list as text.")

    def start(tag: str, written: dict[str, str]) -> None:
        nonlocal section
        attributes = {fold(key): value.strip() for key, value in written.items()}
        if fold(tag) in ("section", "zone"):
            section = fold(attributes.get("name", ""))
        elif fold(tag) == "card":
            count = next((attributes[key] for key in _COUNT_COLUMNS if key in attributes), "1")
            if _count(count) is None:
                raise fault(f"{count!r} is no count. Write a whole number.")
            if len(entries) == MAX_LINES:
                raise fault("no deck list is this long. Is it the right file?")
            line, role = parser.CurrentLineNumber + skipped, Role.HERO if section in _HERO else Role.CARD
            entries.append(Entry(line, attributes.get("name", ""), _count(count), role, section in _SIDE))
            words.clear()

    def end(tag: str) -> None:
        if fold(tag) == "card":
            entries[-1] = entries[-1]._replace(name=" ".join("".join(words).split()) or entries[-1].name)

    parser.StartDoctypeDeclHandler, parser.CharacterDataHandler = refuse_doctype, words.append
    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise fault(f"this is not valid XML: {expat.ErrorString(error.code)}. Save the deck again.") from None
    return entries

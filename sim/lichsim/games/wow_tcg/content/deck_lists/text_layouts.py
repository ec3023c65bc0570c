"""Reads deck lists in plain text and CSV, as people and many programs write them."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lichsim.content.names import fold
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_lists.entries import (
    BOARD_WORDS,
    COUNT_WORDS,
    HERO_WORDS,
    MAX_LINES,
    SIDE_HINT,
    TIMES,
    TYPE_WORDS,
    Board,
    Entry,
    Gap,
    Role,
    board_aside,
    count_in,
    heading_in,
)

_NAME_COLUMNS = ("cardname", "name", "card", "cards", "title")
_MOST_MARKS_IN_A_NAME = 3
_DASHES = "\N{EN DASH}\N{EM DASH}-"
_COUNT_FIRST = re.compile(rf"[(\[]?{TIMES}?(\d{{1,9}})(?: ?{TIMES})?[)\]]? (.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(.+?) [(\[]?(?:{TIMES} ?)?(\d{{1,9}}){TIMES}?[)\]]?", re.IGNORECASE)
_BRACKETED = r"(?:\[[^\]]*\]|\{[^}]*\}|\([^)]*\))"
_SET_FIRST = re.compile(rf"{_BRACKETED} ?")
"""Magic Workstation names the set before the card: `4 [1] Fury {1}`."""
_PRINTING = re.compile(rf"(?: ?{_BRACKETED}(?: #?(?:\w+-)?\d+[^\sx]?(?![^ ]))?| ?\*\w+\*| \^[^^]*\^|\|[^| ]*)++")
"""This matches what programs add after a name: Arena's `(HOA) 12`, Forge's `|HOA|1`, a foil's `*F*`, or tags."""
_COMMENT = re.compile(r"\s*(?:#|//)")
_HERO_LABEL = re.compile(rf"\W*(?:(?:starting )?hero[ :=,;|*{_DASHES}]+|commander ?: ?)(.+)", re.IGNORECASE)
_BOARD_LABEL = re.compile(
    r"(sb(?= |:)|(?:side|maybe|main)(?: ?board| ?deck)?(?= ?:)|considering(?= ?:)) ?:? ?(.+)", re.IGNORECASE
)
_OTHER_LABEL = re.compile(
    r"sep=|(?:deck|deck ?name|name|title|author|creator|player|event|date|format|class|faction|source) ?:|https?://"
    r"|layout \w+:",
    re.IGNORECASE,
)
_METADATA = re.compile(r"[\w ]+=|name ", re.IGNORECASE)
"""This matches a line under Forge's [metadata] or Arena's About."""


class _Columns(NamedTuple):
    """The places of the name and the count in a table's rows, and the number of cells in its header."""

    name: int
    copies: int
    width: int


def text_entries(text: str, is_name: Callable[[str], bool]) -> list[Entry]:
    """Return an entry for each line that names a card. Raises an InputError that starts with a line number.

    `is_name` knows the cards and heroes, whose names can hold what looks like a count or a heading.
    """
    lines = [(number, line.strip(" ")) for number, line in enumerate(text.split("\n"), 1) if fold(line)]
    for number, line in lines:
        if len(line) > 1000:
            raise InputError(f"line {number}: it is too long for a deck list. Is it the right file?")
    if len(lines) > MAX_LINES:
        raise InputError(f"line {lines[MAX_LINES][0]}: no deck list is this long. Is it the right file?")
    return list(_Lines(is_name).entries(lines))


def _cells(line: str, separator: str) -> list[str]:
    (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [" ".join(cell.split()) for cell in cells]


def _is_row(cells: Sequence[str]) -> bool:
    """Return whether some cells hold a count and something else, as a row of a table does."""
    return sum(map(bool, cells)) > 1 and any(count_in(cell) is not None for cell in cells)


def _separator(lines: Sequence[str]) -> str | None:
    """Return the character between a table's cells, or None if there is no header and most lines are not rows."""
    lines = [line for line in lines if not _COMMENT.match(line) and not heading_in(line)]
    # Forge writes `4 Fury|HOA|1`, which is no table.
    is_forge = any(_COUNT_FIRST.fullmatch(line.partition("|")[0].strip()) for line in lines if "|" in line)
    tables = {mark: [_cells(line, mark) for line in lines] for mark in ("\t;," if is_forge else "\t;|,")}
    rows = {
        mark: len(lines) if any(map(_header, table)) else sum(map(_is_row, table)) for mark, table in tables.items()
    }
    best = max(rows, key=rows.__getitem__)
    return best if 2 * rows[best] >= len(lines) > 0 else None


def _header(cells: Sequence[str]) -> _Columns | None:
    """Return the columns that a header row names, or None if these cells are no header."""
    words = list(map(fold, cells))
    names, counts = ([words.index(word) for word in known if word in words] for known in (_NAME_COLUMNS, COUNT_WORDS))
    return _Columns(names[0], counts[0], len(cells)) if names and counts else None


class _Lines:
    """Reads text and CSV, and remembers what the lines so far have said of those to come."""

    def __init__(self, is_name: Callable[[str], bool]) -> None:
        self.is_name = is_name
        self.columns: _Columns | None = None
        self.under_hero = self.in_metadata = self.has_begun = False
        self.board, self.heading_line, self.gap = Board.MAIN, 0, Gap.NONE
        self.type_headings: set[str] = set()
        """The current board has already had these headings of card types."""
        self.before_tokens: tuple[Board, int, set[str]] | None = None
        """Under a Tokens heading, this holds the board, heading line and type headings to go back to."""

    def entries(self, lines: Sequence[tuple[int, str]]) -> Iterator[Entry]:
        """Yield the entries of some numbered lines, from which the blank ones have been removed."""
        separator = _separator([line for _, line in lines])
        rows = [_cells(line, separator) if separator else [line] for _, line in lines]
        for place, ((number, line), cells) in enumerate(zip(lines, rows, strict=True)):
            text = " ".join((", ".join(filter(None, cells)) if separator else line.strip('",;')).split())
            if place and number > lines[place - 1][0] + 1:
                self._widen_gap(Gap.BLANK)
            try:
                # A title can hold a number, but it stands apart, and the rows below are wider.
                is_title = not place and len(lines) > 1 and lines[1][0] > number + 1 and len(cells) < len(rows[1])
                entry = self._entry(number, text, [] if is_title else cells, bool(separator))
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
            if entry:
                is_card = entry.role is not Role.TITLE and self.is_name(entry.name)
                self.has_begun |= is_card or entry.copies is not None
                yield entry

    def _widen_gap(self, gap: Gap) -> None:
        """Note what stands above the next entry, unless something that says more is there already."""
        self.gap = max(self.gap, gap)

    def _pass_heading(self, number: int, word: str) -> None:
        """Take in a heading, which can change the board of the lines below it."""
        self.under_hero, self.in_metadata = word in HERO_WORDS, word in ("metadata", "about")
        if word in TYPE_WORDS and self.before_tokens:
            # Tokens can be one group among the types, and then the list goes on where it was.
            self.board, self.heading_line, self.type_headings = self.before_tokens
        is_tokens = word in ("token", "tokens")
        self.before_tokens = (self.board, self.heading_line, self.type_headings) if is_tokens else None
        if word in BOARD_WORDS:
            self.board, self.heading_line, self.gap, self.type_headings = BOARD_WORDS[word], number, Gap.BOARD, set()
        elif word in TYPE_WORDS and word not in self.type_headings:
            # A second heading of one type may start a side deck, so only the first vouches for its cards.
            self.type_headings.add(word)
            self._widen_gap(Gap.CARD_TYPE)
        else:
            self._widen_gap(Gap.BLANK if word == "total" else Gap.COMMENT)

    def _pass_comment(self, text: str) -> None:
        """Take in a comment, which divides the list unless it is a card that is commented out."""
        remark = text.lstrip("#/ ")
        label = _BOARD_LABEL.fullmatch(remark)
        if not self.is_name(self._counted(label[2] if label else remark)[0]):
            self._widen_gap(Gap.SIDE_HINT if SIDE_HINT.search(text) else Gap.COMMENT)

    def _entry(self, number: int, text: str, cells: Sequence[str], in_table: bool) -> Entry | None:
        """Return the entry on one line, or None if the line is a heading, a comment or the like."""
        if self.in_metadata and _METADATA.match(text) and not _HERO_LABEL.fullmatch(text):
            return None
        if columns := _header(cells):
            if any(map(board_aside, cells)):
                raise InputError("the side deck has a column. List those cards under a row that says Sideboard.")
            self.columns, self.has_begun = columns, True
            return None
        if not self.is_name(text):
            if heading := heading_in(text):
                self._pass_heading(number, heading)
                return None
            if hero := _HERO_LABEL.fullmatch(text):
                if _COMMENT.match(text) or not _is_row(cells):
                    name, copies, _ = self._counted(self._without_printing(hero[1].strip("* "))[0])
                    return self._placed(Entry(number, name, copies, Role.REMARK if _COMMENT.match(text) else Role.HERO))
            elif _COMMENT.match(text):
                self._pass_comment(text)
                return None
            elif _OTHER_LABEL.match(text):
                self._widen_gap(Gap.COMMENT)
                return None
        entry = self._row(number, cells) if in_table else None
        if entry is None:
            if label := _BOARD_LABEL.fullmatch(text):
                return self._labelled(number, label[1], label[2])
            name, copies, board = self._counted(text)
            entry = Entry(number, name, copies, board=board or Board.MAIN)
            if not (self.has_begun or self.under_hero or board or self.board is not Board.MAIN):
                if in_table and not _COUNT_FIRST.fullmatch(text):
                    return self._placed(Entry(number, text, role=Role.TITLE))
                if copies is None:
                    return self._placed(entry._replace(role=Role.OPENING))
        # A list need not close its hero's heading with another.
        role, self.under_hero = Role.HERO if self.under_hero else Role.CARD, False
        return self._placed(entry._replace(role=role))

    def _placed(self, entry: Entry) -> Entry:
        """Give an entry the gap above it and, unless its own line names a board, the board that it stands in."""
        entry, self.gap = entry._replace(gap=self.gap), Gap.NONE
        if entry.board is not Board.MAIN:
            return entry
        return entry._replace(board=self.board, heading_line=self.heading_line)

    def _labelled(self, number: int, label: str, text: str) -> Entry | None:
        """Return the entry of a line such as `SB: 4 Fury`, or None for one such as `Main deck: Burn`."""
        name, copies, _ = self._counted(text)
        if (board := BOARD_WORDS[fold(label)]) is Board.MAIN:
            self._pass_heading(number, fold(label))
            if copies is None and not self.is_name(name):
                return None
        entry = self._placed(Entry(number, name, copies, board=board))
        if board is not Board.MAIN and fold(label) != "sb":
            # Programs repeat SB: on every line, but a person may write Sideboard: once for the lines below too.
            self.gap = Gap.SIDE_HINT
        return entry

    def _without_printing(self, text: str) -> tuple[str, str]:
        """Split a text into a name and the details around it. A name of the user's own may hold brackets itself."""
        if self.is_name(text):
            return text, ""
        before = found[0] if (found := _SET_FIRST.match(text)) else ""
        text = text.removeprefix(before)
        marks = itertools.islice(re.finditer(r" ?[(\[{|*^]", text), _MOST_MARKS_IN_A_NAME + 1)
        ends = [mark.start() for mark in marks if _PRINTING.fullmatch(text, mark.start())]
        end = next((place for place in reversed(ends) if self.is_name(text[:place])), ends[0] if ends else len(text))
        return (text[:end], before + text[end:]) if end else (before + text, "")

    def _counted(self, line: str) -> tuple[str, int | None, Board | None]:
        """Return a line's name, its count if it has one, and the board that a remark on it names if one does."""
        text, *comment = re.split(r" (?:#|//)", re.sub(rf"^[*\N{{BULLET}}{_DASHES}] ", "", line), maxsplit=1)
        name, copies, printing = text, None, ""
        first, last = (None if self.is_name(text) else form.fullmatch(text) for form in (_COUNT_FIRST, _COUNT_LAST))
        if first:
            (name, printing), copies = self._without_printing(first[2]), int(first[1])
        elif not last:
            name, printing = self._without_printing(text)
        elif not re.search(r"[)\]] \d+$", text):  # In `Fury (HOA) 12`, the number could be the collector's.
            (name, printing), copies = self._without_printing(last[1]), int(last[2])
        remarks = [*re.split(r"[][(){}*^,]", printing), *comment]
        return name, copies, next(filter(None, map(board_aside, remarks)), None)

    def _row(self, number: int, cells: Sequence[str]) -> Entry | None:
        """Return the entry in a row of the table, or None if the line is not such a row."""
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
        if count and count_in(count) is None:
            raise InputError(f"{count!r} is no count of {name!r}. Write a whole number.")
        board = next(filter(None, map(board_aside, cells)), Board.MAIN)
        return Entry(number, name, count_in(count), board=board, has_empty_cell=not count)

    def _with_whole_names(self, cells: Sequence[str]) -> list[str]:
        """Join two cells that are one name, which was split at its comma because it was not quoted."""
        for place in range(len(cells) - 1):
            if cells[place] and cells[place + 1] and self.is_name(name := ", ".join(cells[place : place + 2])):
                return [*cells[:place], name, *cells[place + 2 :]]
        return list(cells)

    def _name_and_count(self, cells: Sequence[str]) -> tuple[str, str]:
        """Return the name and the count in a row of a table that has no header. The count is beside the name."""
        words = [place for place, cell in enumerate(cells) if cell and count_in(cell) is None]
        place = next((index for index in words if self.is_name(cells[index])), words[0] if words else 0)
        before, after = ["", *cells][place], [*cells, ""][place + 1]
        if count_in(before) is None:
            return cells[place], after
        if count_in(after) is not None:
            raise InputError(
                f"either {before} or {after} could be the count of {cells[place]!r}. "
                "Add a header row that calls two of the columns name and count."
            )
        return cells[place], before

"""Reads a sheet in which someone has typed their plays. There is no standard, so the headings say what is where."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from lichsim.api.game import GameInfo
from lichsim.content.names import fold
from lichsim.content.numerals import shown
from lichsim.content.spreadsheets import NoHeadingsError, read_sheet
from lichsim.errors import InputError
from lichsim.workflows.play_logs.entries import Entry
from lichsim.workflows.play_logs.free_text import is_placeholder, names_the_game, separate_names

logger = logging.getLogger("lichsim")
_COLUMNS = {
    "result": r"results?|outcome|w(in|on)?(or)?l(oss|ost|ose)?|winlose",
    "won": r"(didwe|we)?(won|win)|wins|victory|success",
    "lost": r"(we)?lost|loss(es)?|defeat",
    "played": r"(games)?played|plays",
    "games": r"games",
    "heroes": r"(player\d)?(hero(es)?|roles?|characters?|class(es)?|lineup)(played|used|\d)?",
    "players": r"(no|num|number)?(of)?players|playercount",
    "player": r"player\d",
    "difficulty": r"difficulty(level)?|diff|level",
    "cards": r"(no|num|number)?(of)?(epidemics?|scourgerises|piles)(cards)?",
    "mode": r"mode|board|variant",
    "game": r"game(name|title)?|title",
    "comment": r"notes?|comments?|remarks?",
}
"""For each kind of column, the headings that it goes by, as `fold` spells them."""
_RESULTS = ("result", "won", "lost")
_YES, _NO = {"y", "yes", "true", "1", "x", "✓", "✔", "✅"}, {"n", "no", "false", "0", "✗", "✘", "❌"}
_VERDICT = re.compile(
    r"(we )?((a )?(very )?(narrow|close|easy|epic|big|bad|quick)(ly)? |barely |just |easily )?"
    r"((?P<won>w|win|won|victory|success)|l|loss|lost|lose|defeat|fail|failed|failure"
    r"|defeated(?! (?!by|on|in|at|after|again)\w))\b(?!/)"
)
"""Matches the start of a result. Only its start counts, since "the Scourge won" and "no win" are no wins."""
_UNFINISHED = {"abandoned", "unfinished", "incomplete", "aborted", "dnf", "draw", "tie", "tbd"}
Cells = dict[str | None, list[str]]
"""The filled cells of one row, by their kind of column."""


def _kind_of(heading: str) -> str | None:
    return next((kind for kind, pattern in _COLUMNS.items() if re.fullmatch(pattern, fold(heading))), None)


def _are_headings(cells: Sequence[str]) -> bool:
    """Return whether a row has the heading of the results, and is not a play whose result is "won" or "lost"."""
    kinds = [_kind_of(cell) for cell in cells if cell]
    others = any(kind not in (*_RESULTS, "player", None) for kind in kinds) or any(
        re.match("date|when|day", fold(cell)) for cell in cells
    )
    return "result" in kinds or (others and any(kind in _RESULTS for kind in kinds))


def _result(cells: Cells) -> bool | None:
    """Return whether a row's play was won, or None if it has no result. Raises InputError if that is unclear."""
    said, written = set(), [(kind, text) for kind in _RESULTS for text in cells[kind] if fold(text) not in _UNFINISHED]
    for kind, text in written:
        mark = text.lower().strip(" .!\ufe0f")
        # Under "result", an x may as well mean a loss as a win.
        if mark in _YES | _NO and (kind, mark) != ("result", "x"):
            said.add((mark in _YES) != (kind == "lost"))
        elif verdict := _VERDICT.match(mark):
            said.add(bool(verdict["won"]))
        else:
            raise InputError(
                f"{shown(text)} is neither a win nor a loss. Start it with won or lost, or leave it empty."
            )
    if len(said) > 1:
        raise InputError("the play is both won and lost. Keep one.")
    return next(iter(said), None)


def _totals(cells: Cells, has_both_columns: bool) -> dict[bool | None, int] | None:
    """Return the wins and the losses of a row that counts several plays, or None if it is not such a row."""
    numbers = [(kind, text) for kind in ("won", "lost", "played", "games") for text in cells[kind]]
    counts = {kind: int(text) for kind, text in numbers if re.fullmatch(r"\d{1,6}", text)}
    played = counts.get("played", counts.get("games"))
    # With a column for each, an empty cell is a count of 0.
    if has_both_columns and counts.keys() & {"won", "lost"}:
        return {True: counts.get("won", 0), False: counts.get("lost", 0)}
    if played is None or "won" not in counts:
        return None
    losses = played - counts["won"]
    if losses < 0:
        raise InputError("there are more wins than plays. Correct one of them.")
    return {True: counts["won"], False: losses}


def _player_count(texts: Sequence[str]) -> int | None:
    """Return the number of players, from a cell that holds it or from cells that hold their names."""
    text = " ".join(texts).lower()
    if found := re.fullmatch(r"(\d{1,3})(\.0+)? ?(p|players?)?", text):
        return int(found[1])
    names = [name for text in texts for name in separate_names(text)]
    # Words with only spaces between them could be one name or several.
    return None if len(names) == 1 and " " in text else len(names) or None


def _read_rows(path: Path) -> tuple[set[str | None], list[tuple[int, Cells]]]:
    """Return a sheet's kinds of column, and each of its rows with its line, leaving out totals and footnotes."""
    try:
        sheet = read_sheet(path, _are_headings)
    except NoHeadingsError:
        raise InputError(
            f"{path} is not an export of BG Stats or BoardGameGeek, nor a sheet with a column called result. "
            "A sheet has one play a row, under English headings such as: date, heroes, players, difficulty, result."
        ) from None
    kinds, rows = list(map(_kind_of, sheet.headings)), []
    for row in sheet.rows:
        cells: Cells = defaultdict(list)
        for kind, cell in zip(kinds, row.cells, strict=False):
            cells[kind] += [cell] * (not is_placeholder(cell))
        is_a_note = not any(row.cells[1:]) and kinds[0] not in _RESULTS and not row.cells[0][:1].isdecimal()
        if not is_a_note and not re.match(r"(total|sum|average|win ?rate)s?\b", next(filter(None, row.cells)), re.I):
            rows.append((row.line, cells))
    return set(kinds), rows


def entries_in_sheet(path: Path, info: GameInfo) -> Iterator[Entry]:
    """Yield the plays in each row of a sheet. Raises InputError, with the line, if a result cannot be read."""
    kinds, rows = _read_rows(path)
    # In a lone column of ticks, the plays without one are the losses.
    marks = {next(iter(cells["won"]), "").lower() for _, cells in rows}
    if are_ticks := (kinds & {*_RESULTS} == {"won"} and {""} < marks <= _YES | {""}):
        logger.warning("%s ticks only its wins, so the plays with no tick count as lost.", path)
    for line, cells in rows:
        # A column called "game" may only number the plays.
        titles = [
            text
            for text in cells["game"] + cells["games"]
            if not re.fullmatch(r"(game )?#?\d+(st|nd|rd|th|\.)?", text.lower())
        ]
        is_this_game = all(names_the_game(title, info) for title in titles)
        try:
            results = _totals(cells, {"won", "lost"} <= kinds) or {
                bool(cells["won"]) if are_ticks else _result(cells): 1
            }
        except InputError as error:
            if is_this_game:
                raise InputError(f"{path}, line {line}: {error}") from None
            results = {None: 1}
        for won, times in ((won, times) for won, times in results.items() if times):
            yield Entry(
                is_this_game,
                won,
                players=_player_count(cells["players"] or cells["player"]),
                roles=cells["heroes"],
                other_texts=[*cells["players"], *cells["player"], *cells[None]],
                difficulty=next(iter(cells["difficulty"] + cells["cards"]), ""),
                board=" ".join(cells["mode"]),
                comment=". ".join(cells["comment"]),
                times=times,
            )

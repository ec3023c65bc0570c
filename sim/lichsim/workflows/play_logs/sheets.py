"""Reads a sheet in which someone has typed their plays. There is no standard, so the headings say what is where."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lichsim.api.game import GameInfo
from lichsim.content.names import fold
from lichsim.content.spreadsheets import NoHeadingsError, read_sheet
from lichsim.errors import InputError
from lichsim.workflows.play_logs.entries import Entry
from lichsim.workflows.play_logs.free_text import names_the_game, separate_names

logger = logging.getLogger("lichsim")
_COLUMNS = {
    "result": r"results?|outcome|w(in|on)?(or)?l(oss|ost|ose)?|winlose",
    "won": r"(didwe|we)?(won|win)|victory|success",
    "lost": r"(we)?lost|loss|defeat",
    "heroes": r"(player\d)?(hero(es)?|roles?|characters?|class(es)?|team|lineup|party)(played|used|\d)?",
    "players": r"(no|num|number)?(of)?players|playercount",
    "player": r"player\d",
    "difficulty": r"difficulty(level)?|diff|level|mode",
    "cards": r"(no|num|number)?(of)?(epidemics?|scourgerises|piles)(cards)?",
    "game": r"game(name|title)?|title",
    "remarks": r"notes?|comments?|remarks?",
}
"""For each kind of column, the headings that it goes by, as `fold` spells them."""
_RESULTS = ("result", "won", "lost")
_YES, _NO = {"y", "yes", "true", "1", "x", "✓", "✔", "✅"}, {"n", "no", "false", "0", "✗", "✘", "❌"}
_WON, _LOST = (
    {"w", "win", "won", "victory", "success"},
    {"l", "loss", "lost", "lose", "defeat", "defeated", "fail", "failed"},
)


def _kind_of(heading: str) -> str | None:
    return next((kind for kind, pattern in _COLUMNS.items() if re.fullmatch(pattern, fold(heading))), None)


def _are_headings(cells: Sequence[str]) -> bool:
    """Return whether a row has the heading of the results, and is not a play whose result is "won" or "lost"."""
    kinds = [_kind_of(cell) for cell in cells if cell]
    others = any(kind not in (*_RESULTS, "player", None) for kind in kinds) or "date" in map(fold, cells)
    return "result" in kinds or (others and any(kind in _RESULTS for kind in kinds))


def _result(text: str, kind: str) -> bool | None:
    """Return whether a cell in a kind of column says that the play was won, or None if it says neither."""
    mark, words = text.lower().strip(" .!\ufe0f"), set(re.findall(r"\w+", text.lower()))
    # Under "result", an x may as well mean a loss as a win.
    if mark in _YES | _NO and (kind, mark) != ("result", "x"):
        return (mark in _YES) != (kind == "lost")
    if bool(words & _WON) == bool(words & _LOST) or words & {"not", "almost", "nearly", "didn"}:
        return None
    return bool(words & _WON)


def _player_count(texts: Sequence[str]) -> int | None:
    """Return the number of players, from a cell that holds it or from cells that hold their names."""
    if found := re.fullmatch(r"(\d{1,3})(\.0+)? ?(p|players?)?", " ".join(texts).lower()):
        return int(found[1])
    return len([name for text in texts for name in separate_names(text)]) or None


def entries_in_sheet(path: Path, info: GameInfo) -> Iterator[Entry]:
    """Yield a play for each row of a sheet. Raises InputError if no column holds the results."""
    try:
        sheet = read_sheet(path, _are_headings)
    except NoHeadingsError:
        raise InputError(
            f"{path} is not an export of BG Stats or BoardGameGeek, nor a sheet with a column called result. "
            "A sheet has one play a row, under English headings such as: date, heroes, players, difficulty, result."
        ) from None
    kinds = list(map(_kind_of, sheet.headings))
    plays = [[(kind, cell) for kind, cell in zip(kinds, row.cells, strict=False) if cell] for row in sheet.rows]
    results = [{_result(cell, kind) for kind, cell in cells if kind in _RESULTS} for cells in plays]
    # In a lone column of ticks, the plays without one are the losses.
    ticks = {cell.lower() for cells in plays for kind, cell in cells if kind in _RESULTS}
    if are_ticks := ({*kinds} & {*_RESULTS} == {"won"} and bool(ticks) and ticks <= _YES and set() in results):
        logger.warning("%s ticks only its wins, so the plays with no tick count as lost.", path)
    for row, cells, said in zip(sheet.rows, plays, results, strict=True):
        texts = {kind: [cell for own, cell in cells if own == kind] for kind in _COLUMNS}
        won = next(iter(said)) if len(said) == 1 else False if are_ticks else None
        # A column called "game" may only number the plays.
        titles = [text for text in texts["game"] if not re.fullmatch(r"(game )?#?\d+\.?", text.lower())]
        yield Entry(
            all(names_the_game(title, info) for title in titles),
            won,
            players=_player_count(texts["players"] or texts["player"]),
            roles=texts["heroes"],
            difficulty=next(iter(texts["difficulty"] + texts["cards"]), ""),
            remarks=texts["remarks"],
            left_out=f"whose result, in line {row.line}, is neither a win nor a loss" if said and won is None else "",
        )

"""What the findings share: reading a table's rows, and saying what they could have missed."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from lichsim.analysis.caveats.notes import WHY_NO_VERDICT
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.statistics.claims import has_enough_games, lopsided
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.differences import resolution_in_words
from lichsim.analysis.words import percent, value_in_words, with_interval
from lichsim.constants import Outcome

Row = Mapping[Hashable, Any]


class NoFindingError(Exception):
    """The rows support no finding. The message is a sentence that says why."""


def rests_on_enough(answer: Answer, rows: Sequence[Row], outcome: Outcome | None = None) -> bool:
    """Return whether the groups of these rows have enough games for a finding, or enough with that outcome."""
    return has_enough_games(answer.dataset.separate_games(answer.cells_behind(pd.DataFrame(rows)), outcome))


def clearly(rows: Sequence[Row], column: str, line: str | None = None) -> tuple[list[Row], list[Row]]:
    """Return the rows that the table marks as clear: those above 0 or the column `line`, and those below.

    Each list starts with its furthest row.
    """
    distances = [(row[column] - (row[line] if line else 0), row) for row in rows if row["clear"]]
    distances.sort(key=lambda pair: -abs(pair[0]))
    return [row for gap, row in distances if gap > 0], [row for gap, row in distances if gap < 0]


def finished(rows: Sequence[Row]) -> list[Row]:
    """Return the rows that have a win rate. Raises NoFindingError if every game was capped."""
    known = [row for row in rows if not pd.isna(row["win_rate"])]
    if not known:
        raise NoFindingError("No game was finished.")
    return known


def win_rate(row: Row) -> str:
    """Return a row's win rate with its interval, as in "50.7% (48.1% to 53.3%)"."""
    return with_interval(row, "win_rate", percent)


def level_in_words(answer: Answer, row: Row) -> str:
    """Return a row's value of the answer's subject, as in "on mythic" or "with 3 players"."""
    value = value_in_words(answer.subject, row[answer.subject])
    if answer.subject == "players":
        return "in solo games" if row["players"] == 1 else f"with {value}"
    return value if answer.subject == ENTRANT else f"on {value}"


def what_could_be_hidden(answer: Answer, rows: Sequence[Row]) -> str:
    """Return the sentence that follows "nothing stands out", so that it is not read as "nothing matters"."""
    table = pd.DataFrame(rows)
    if extreme := lopsided(*answer.dataset.rate_bounds(answer.cells_behind(table))):
        return f"But {WHY_NO_VERDICT[extreme]}, which can hide a large effect."
    if "effect" in table or table.get("reason", pd.Series()).any():
        return resolution_in_words(table, len(answer.table))
    if (table["capped"] / table["games"] > (table["ci_high"] - table["ci_low"]) / 2).any():
        return "The capped games could hide a difference."
    return "More games could show a difference."

"""What the report's sentences share: reading a table's rows, and knowing when they rest on too few games."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from lichsim.analysis.answer import Answer
from lichsim.analysis.claims import has_enough_games
from lichsim.constants import Outcome

Row = Mapping[Hashable, Any]


class NoFindingError(Exception):
    """These rows support no sentence. The message says why."""


def rests_on_enough(answer: Answer, rows: Sequence[Row], outcome: Outcome | None = None) -> bool:
    """Say whether the groups of these rows have enough games for a finding, or enough with that outcome."""
    return has_enough_games(answer.dataset.separate_games(answer.cells_behind(pd.DataFrame(rows)), outcome))


def clearly(rows: Sequence[Row], column: str, line: str | None = None) -> tuple[list[Row], list[Row]]:
    """Return the rows that the table marks as clear: those above 0 or the column `line`, and those below.

    Each list starts with its furthest row.
    """
    distances = [(row[column] - (row[line] if line else 0), row) for row in rows if row["clear"]]
    distances.sort(key=lambda pair: -abs(pair[0]))
    return [row for gap, row in distances if gap > 0], [row for gap, row in distances if gap < 0]

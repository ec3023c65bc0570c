"""Says an answer's numbers in plain sentences. A sentence makes no claim that its table does not.

Each function that `KINDS` names here takes an `Answer` and the rows of one group, and returns whole sentences: the
finding first, and then the number with its interval. If the rows support no finding, it raises `NoFindingError`.
"""

from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.notes import capped_in_words
from lichsim.analysis.findings.rows import NoFindingError, Row, rests_on_enough
from lichsim.analysis.kinds import function_named
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import range_in_words, setting_in_words
from lichsim.constants import Outcome


class Finding(NamedTuple):
    """What one group of a table's rows shows."""

    key: dict[str, Any]
    """The column values that the group's rows share."""
    sentence: str
    is_answer: bool
    """False if the sentence only says why there is no finding."""
    pooled: str = ""
    """Words that say which unlike games the finding averages over, if a reader could miss that."""

    @property
    def setting(self) -> str:
        """Which games the finding is about, as in "a regular team, 3 players"."""
        return ", ".join(filter(None, [setting_in_words(self.key), self.pooled]))


def findings(answer: Answer, rows: pd.DataFrame, is_brief: bool = False) -> list[Finding]:
    """Return a finding for each group in some rows of an answer's table."""
    function = (is_brief and answer.kind.brief) or answer.kind.finding
    spanned = {answer.kind.compares, answer.subject if answer.kind.spans_subject else None}
    by = [name for name in answer.groups if name not in spanned]
    pools_levels = any(answer.dataset.varies(axis) and axis not in answer.groups for axis in answer.dataset.axes)
    found, pooled = [], "averaged over the difficulties" * (pools_levels and answer.subject not in answer.dataset.axes)
    for values, group in rows.groupby(by, sort=False) if by else [((), rows)]:
        try:
            sentence, is_answer = _sentence(answer, function, list(group.to_dict("records"))), True
        except NoFindingError as reason:
            sentence, is_answer = str(reason), False
        if group["capped"].any():
            sentence += f" {_capped_sentence(answer, group)}"
        found.append(Finding(dict(zip(by, values, strict=True)), sentence, is_answer, pooled))
    return found


def _sentence(answer: Answer, function: str, rows: list[Row]) -> str:
    if not answer.kind.holds_for_few_games and not rests_on_enough(answer, rows):
        raise NoFindingError("There are too few games for a finding.")
    return str(function_named(__name__, function)(answer, rows))


def _capped_sentence(answer: Answer, rows: pd.DataFrame) -> str:
    """Return a sentence that counts the capped games behind these rows."""
    if answer.kind.has_paired_rows:
        counts = range_in_words(rows["capped"].min(), rows["capped"].max())
        return f"In each comparison, {counts} of the games were capped."
    cells = answer.cells_behind(rows).drop_duplicates("cell")
    return f"{capped_in_words(answer.dataset.count(cells, Outcome.CAPPED), cells['games'].sum())}."

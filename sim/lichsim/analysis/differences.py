"""From measured differences to a table with verdicts, and the notes that explain the verdicts withheld.

`compare` and the studies all end here, so they judge alike.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.abilities import unused_notes
from lichsim.analysis.caveats import FEW_GAMES
from lichsim.analysis.claims import (
    MARGIN,
    Evidence,
    Reason,
    hangs_on_capped_games,
    has_enough_games,
    judge,
    lopsided,
    size_that_would_show,
)
from lichsim.analysis.dataset import Dataset, plain
from lichsim.analysis.lopsided import lopsided_notes
from lichsim.store.manifest import CellEntry

_BLIND = 0.3


class Comparison(NamedTuple):
    """What one row of the table compares, and what was measured."""

    key: dict[str, Any]
    evidence: Evidence
    games: int
    """The games on the side that is not the baseline."""
    capped: int
    """The capped games of both sides."""
    cells: pd.DataFrame
    """The cells on the side that is not the baseline."""


def labels_of(entry: CellEntry) -> set[str]:
    """Return the labels by which `exception_in` splits a pool of tables."""
    return {*(f"on {level}" for level in entry.axes.values()), *(f"with {name}" for name in entry.lineup)}


def judged(comparisons: Sequence[Comparison], margin: float = MARGIN, *words: str) -> pd.DataFrame:
    """Return a row for each comparison, all judged as one family. `words` replace "easier" and "harder"."""
    verdicts = judge([own.evidence for own in comparisons], margin)
    return plain(
        [
            {
                **own.key,
                "games": own.games,
                "capped": own.capped,
                "baseline_rate": own.evidence.baseline_rate,
                "win_rate": own.evidence.rate,
                **own.evidence.difference.columns("difference"),
                "verdict": verdict.in_words(*words),
                "reason": str(verdict.reason or ""),
            }
            for own, verdict in zip(comparisons, verdicts, strict=True)
        ]
    )


def resolution_in_words(rows: pd.DataFrame, family_size: int) -> str:
    """Say what these rows could have missed, so that "none is clear" is not read as "none matters"."""
    if reasons := [reason for reason in rows["reason"].unique() if reason not in ("", Reason.CHANCE)]:
        which = "no row can have" if rows["reason"].isin(reasons).all() else "some rows cannot have"
        return f"But {which} a verdict: {', '.join(reasons)}."
    size = size_that_would_show(float((rows["ci_high"] - rows["ci_low"]).median()) / 2, family_size)
    if size >= _BLIND:
        return "These games could miss even a very large effect."
    return f"An effect of under {100 * size:.2g} points could be missed. More games would show smaller ones."


def notes_on(
    dataset: Dataset, comparisons: Sequence[Comparison], table: pd.DataFrame, compared: Collection[str] = ()
) -> Iterator[str]:
    """Say why rows of `table` have no verdict, and what would give them one."""
    if (table["reason"] == Reason.FEW_GAMES).any():
        yield FEW_GAMES
    tested = [own for own in comparisons if has_enough_games(own.evidence.difference.games)]
    tested = [own for own in tested if not own.evidence.difference.is_exact]
    yield from unused_notes(name for own in tested for name in own.evidence.unused)
    if uneven := [own for own, reason in zip(comparisons, table["reason"], strict=True) if reason == Reason.UNEVEN]:
        yield (
            "A row that differs by table is within the margin only as a mean over tables. "
            f"In the first such row, {uneven[0].evidence.exception}."
        )
    extremes = [
        (lopsided(own.evidence.rate, own.evidence.baseline_rate), own.cells)
        for own in tested
        if not hangs_on_capped_games(own.evidence.difference)
    ]
    yield from lopsided_notes(dataset, extremes, compared)
    if ((table["reason"] == Reason.CHANCE) & ((table["ci_low"] > 0) | (table["ci_high"] < 0))).any():
        yield (
            f"Among {len(table):,} comparisons, some intervals miss 0 by chance. "
            "The verdicts allow for that, so such a row can be undecided."
        )

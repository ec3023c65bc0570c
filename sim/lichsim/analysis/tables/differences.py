"""Turns measured differences into a table with verdicts, and explains the verdicts that are withheld.

`compare` and the studies all end here, so they judge alike.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.abilities import unused_notes
from lichsim.analysis.caveats.lopsided import lopsided_notes
from lichsim.analysis.caveats.notes import FEW_GAMES, WHY_NO_VERDICT
from lichsim.analysis.dataset import Dataset, plain
from lichsim.analysis.metrics import WIN_RATE, Metric
from lichsim.analysis.statistics.claims import (
    MARGIN,
    Evidence,
    Reason,
    hangs_on_capped_games,
    has_enough_games,
    has_too_many_capped,
    judge,
    size_that_would_show,
)
from lichsim.store.manifest import CellEntry
from lichsim.text import listed

_BLIND = 0.3
"""If only effects larger than this could be found, it is not worth giving the number."""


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
    """Return the labels by which `exception_in` splits a pool of scenarios."""
    return {*(f"on {level}" for level in entry.axes.values()), *(f"with {name}" for name in entry.lineup)}


def weighed(evidence: Evidence, metric: Metric, capped: int = 0, games: int = 0) -> Evidence:
    """Add what a mean needs for a verdict: the scale of its margin, and whether too many of its games were capped."""
    if metric.is_win_rate:
        return evidence
    scale = 1.0 if metric.is_share else abs(evidence.baseline_rate)
    return evidence._replace(scale=scale, is_cut_short=has_too_many_capped(capped, games))


def judged(comparisons: Sequence[Comparison], margin: float = MARGIN, *words: str) -> pd.DataFrame:
    """Return a row for each comparison, all judged as one family. `words` replace "easier" and "harder"."""
    verdicts = judge([row.evidence for row in comparisons], margin)
    return plain(
        [
            {
                **row.key,
                "games": row.games,
                "capped": row.capped,
                "baseline_rate": row.evidence.baseline_rate,
                "win_rate": row.evidence.rate,
                **row.evidence.difference.columns("difference"),
                "verdict": verdict.in_words(*words),
                "reason": str(verdict.reason or ""),
            }
            for row, verdict in zip(comparisons, verdicts, strict=True)
        ]
    )


def resolution_in_words(rows: pd.DataFrame, family_size: int, metric: Metric = WIN_RATE) -> str:
    """Say what these rows could have missed, so that "none is clear" is not read as "none matters"."""
    if reasons := [reason for reason in rows["reason"].unique() if reason not in ("", Reason.CHANCE)]:
        which = "any" if rows["reason"].isin(reasons).all() else "some"
        causes = listed([WHY_NO_VERDICT[reason] for reason in reasons])
        return f"But there is no verdict on {which} of them, since {causes}."
    size = size_that_would_show(float((rows["ci_high"] - rows["ci_low"]).median()) / 2, family_size)
    if metric.is_share and size >= _BLIND:
        return "These games could miss even a very large effect."
    amount = f"{100 * size:.2g} points" if metric.is_share else metric.size(size)
    return f"These games could miss an effect of under {amount}. More games would show smaller ones."


def notes_on(
    dataset: Dataset, comparisons: Sequence[Comparison], table: pd.DataFrame, compared: Collection[str] = ()
) -> Iterator[str]:
    """Say why rows of `table` have no verdict, and what would give them one."""
    if (table["reason"] == Reason.FEW_GAMES).any():
        yield FEW_GAMES
    tested = [row for row in comparisons if has_enough_games(row.evidence.difference.games)]
    tested = [row for row in tested if not row.evidence.difference.is_exact]
    yield from unused_notes(name for row in tested for name in row.evidence.unused)
    if uneven := [row for row, reason in zip(comparisons, table["reason"], strict=True) if reason == Reason.UNEVEN]:
        yield (
            'A row marked "differs by table" shows little difference on average, but cannot be called the same '
            f"everywhere. In the first such row, {uneven[0].evidence.exception}."
        )
    extremes = [
        (row.evidence.extreme, row.cells) for row in tested if not hangs_on_capped_games(row.evidence.difference)
    ]
    yield from lopsided_notes(dataset, extremes, compared)
    if ((table["reason"] == Reason.CHANCE) & ((table["ci_low"] > 0) | (table["ci_high"] < 0))).any():
        yield (
            f"Among {len(table):,} comparisons, a few can look like real differences by chance. "
            "The verdicts allow for that, so a row can be undecided even though its interval leaves out 0."
        )

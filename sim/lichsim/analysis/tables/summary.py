"""Tabulates win rates by group, with intervals that allow for the luck that cells share."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.lopsided import lopsided_notes
from lichsim.analysis.caveats.notes import capped_notes
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset, plain
from lichsim.analysis.sides import deal_size
from lichsim.analysis.statistics.claims import has_enough_games, lopsided
from lichsim.analysis.statistics.intervals import Array, cautious_variance, effective_games, wilson
from lichsim.analysis.statistics.series import ABSENT, blocks, clusters_in
from lichsim.constants import Outcome

_COUNTED = {"wins": Outcome.WIN, "draws": Outcome.DRAW, "capped": Outcome.CAPPED}


class _Strata:
    """The games, counted by stratum and outcome. A stratum is the games of one cell that fall in one group."""

    def __init__(self, dataset: Dataset, by: Sequence[str]) -> None:
        inner = [name for name in by if name not in dataset.manifest.cell_columns]
        kinds, codes = dataset.kinds(inner) if inner else ([()], {})
        self.dataset, self.width = dataset, len(kinds)
        self.codes = [codes[cell] for cell in dataset.cells.index] if inner else None
        self.keys: Array
        self.counts: Array
        self.keys, self.counts = (
            self._count() if inner else (np.arange(len(dataset.cells)), dataset.outcome_counts[dataset.cells.index])
        )
        values = pd.DataFrame(kinds, columns=inner)
        for name in inner:
            values[name] = pd.Categorical(values[name])
        self.labels = pd.DataFrame(
            {
                name: values[name].array[self.keys % self.width]
                if name in inner
                else dataset.cells[name].array[self.keys // self.width]
                for name in by
            }
        )

    def _count(self) -> tuple[Array, Array]:
        """Return the keys of the strata that have games, and each one's counts by outcome."""
        known, totals = np.zeros(0, np.int64), np.zeros((0, len(Outcome)), np.int64)
        for keys, outcomes, _ in self.games():
            numbers, distinct = pd.factorize(keys)
            merged = np.union1d(known, distinct)
            places = np.searchsorted(merged, distinct)[numbers] * len(Outcome) + outcomes
            counts = np.bincount(places, minlength=len(merged) * len(Outcome)).reshape(-1, len(Outcome))
            counts[np.searchsorted(merged, known)] += totals
            known, totals = merged, counts
        return known, totals

    def games(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield blocks of each game's stratum key, outcome and cluster. No cluster is split between two blocks."""
        deal = deal_size(self.dataset, self.dataset.cells)
        codes = blocks(self.codes, deal) if self.codes else None
        for outcomes in blocks([self.dataset.outcomes[cell] for cell in self.dataset.cells.index], deal):
            played = outcomes != ABSENT
            cell, index = np.nonzero(played)
            yield cell * self.width + (next(codes)[played] if codes else 0), outcomes[played], index // deal

    def clustered_squares(self, influences: Array, group: Array) -> tuple[Array, Array]:
        """Return, for each group, the sum over its clusters of their squared influence, and the number of clusters.

        `influences` has a row for each stratum and a column for each outcome, and `group` gives each stratum's group.
        """
        squares, clusters = np.zeros((2, group.max() + 1))
        if self.codes is None:
            # Each stratum is a whole cell, so a group's games can be added up by index without sorting them.
            deal, padded = deal_size(self.dataset, self.dataset.cells), np.pad(influences, ((0, 0), (0, 1)))
            ends = np.bincount(group).cumsum()[:-1]
            for number, members in enumerate(np.split(np.argsort(group, kind="stable"), ends)):
                series = [self.dataset.outcomes[cell] for cell in self.dataset.cells.index[members]]
                for block in blocks(series, deal):
                    by_index = sum(padded[member].take(row) for member, row in zip(members, block, strict=True))
                    squares[number] += (np.reshape(by_index, (-1, deal)).sum(axis=1) ** 2).sum()
                clusters[number] = clusters_in(series, deal)
            return squares, clusters
        for keys, outcomes, index in self.games():
            stratum, width = np.searchsorted(self.keys, keys), int(index.max(initial=0)) + 1
            cluster, pairs = pd.factorize(group[stratum] * width + index)
            squares += np.bincount(
                pairs // width, np.bincount(cluster, influences[stratum, outcomes]) ** 2, len(squares)
            )
            clusters += np.bincount(pairs // width, minlength=len(squares))
        return squares, clusters


def summarise(dataset: Dataset, by: Sequence[str]) -> pd.DataFrame:
    """Return one row a group. A group that pools cells weights them equally and clusters by game index, or by deal.

    The win rate is that of the finished games. The interval runs from all capped games lost to all of them won.
    """
    strata = _Strata(dataset, by)
    grouped = strata.labels.groupby(list(by), observed=True, dropna=False)
    summary, group = grouped.size().index.to_frame(index=False), grouped.ngroup().to_numpy(np.int64)
    games = strata.counts.sum(axis=1)
    summary["games"] = np.bincount(group, games).astype(np.int64)
    for column, outcome in _COUNTED.items():
        summary[column] = np.bincount(group, strata.counts[:, outcome]).astype(np.int64)

    finished = games - strata.counts[:, Outcome.CAPPED]
    rates, known = strata.counts[:, Outcome.WIN] / np.maximum(finished, 1), np.bincount(group, finished > 0)
    summary["win_rate"] = np.bincount(group, rates) / np.where(known > 0, known, np.nan)
    summary["ci_low"], summary["ci_high"] = _interval(strata, group, [Outcome.WIN])
    if summary["capped"].any():
        summary["ci_high"] = _interval(strata, group, [Outcome.WIN, Outcome.CAPPED])[1]
    return plain(summary)


def _interval(strata: _Strata, group: Array, counted: list[Outcome]) -> tuple[Array, Array]:
    """Return, for each group, the interval of the share of games with those outcomes."""
    games, wins = strata.counts.sum(axis=1), strata.counts[:, counted].sum(axis=1)
    cells, rates = np.bincount(group), wins / games
    rate, worth = np.bincount(group, rates) / cells, np.bincount(group, games)
    if (cells > 1).any():
        is_counted = np.isin(np.arange(len(Outcome)), counted)
        influences = (is_counted - rates[:, None]) / (games * cells[group])[:, None]
        squares, clusters = strata.clustered_squares(influences, group)
        # Cells of unlike rates pin their mean down better than as many games of one cell would.
        if_independent = np.bincount(group, cautious_variance(wins, games)) / cells**2
        most = np.maximum(worth, rate * (1 - rate) / if_independent)
        worth = np.where(cells > 1, effective_games(rate, squares, clusters, most), worth)
    return wilson(rate, worth)


def summary_notes(dataset: Dataset, summary: pd.DataFrame) -> Iterator[str]:
    """Yield what a reader of these rows must know: that games were capped, or that no row can stand out."""
    yield from capped_notes(int(summary["capped"].sum()), int(summary["games"].sum()))
    if dataset.manifest.precision and summary["capped"].any():
        yield "The precision covers luck alone. Capped games widen an interval further, however many games are played."
    # A campaign is compared by its games won, which still differ where every campaign is won.
    is_of_wins = not (dataset.is_competitive or dataset.metadata.campaign)
    if len(summary) > 1 and is_of_wins and has_enough_games(dataset.cells["games"].min()):
        rates = [
            rate for _, cells in dataset.groups([*PLAYER_COLUMNS, *dataset.axes]) for rate in dataset.rate_bounds(cells)
        ]
        yield from lopsided_notes(dataset, [(lopsided(*rates), dataset.cells)])


def kept_apart(dataset: Dataset, by: Sequence[str]) -> list[str]:
    """Return the policy, mistakes and variant columns that must join `by`, or a group would pool unlike games."""
    fixed = [name for name in by if name in dataset.cells]
    cells = dataset.cells.groupby(fixed, observed=True) if fixed else dataset.cells
    return [name for name in PLAYER_COLUMNS if name not in by and np.max(cells[name].nunique()) > 1]

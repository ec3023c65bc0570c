"""Win rates by group."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.intervals import Array, cautious_variance, effective_games, wilson
from lichsim.analysis.sides import deal_size
from lichsim.analysis.source import ABSENT, Source, blocks, plain
from lichsim.core.game import Outcome

_COUNTED = {"wins": Outcome.WIN, "draws": Outcome.DRAW, "capped": Outcome.CAPPED}


class _Strata:
    """A stratum is the games of one cell that fall in one group."""

    def __init__(self, source: Source, by: Sequence[str]) -> None:
        inner = [name for name in by if name not in source.manifest.cell_columns]
        kinds, codes = source.kinds(inner) if inner else ([()], {})
        self.source, self.width = source, len(kinds)
        self.codes = [codes[cell] for cell in source.cells.index] if inner else None
        self.keys: Array
        self.counts: Array
        self.keys, self.counts = (
            self._count() if inner else (np.arange(len(source.cells)), source.outcome_counts[source.cells.index])
        )
        values = pd.DataFrame(kinds, columns=inner)
        for name in inner:
            values[name] = pd.Categorical(values[name])
        self.labels = pd.DataFrame(
            {
                name: values[name].array[self.keys % self.width]
                if name in inner
                else source.cells[name].array[self.keys // self.width]
                for name in by
            }
        )

    def _count(self) -> tuple[Array, Array]:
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
        """The stratum's key, the outcome and the cluster of each game, with all of one cluster in one block."""
        deal = deal_size(self.source, self.source.cells)
        codes = blocks(self.codes, deal) if self.codes else None
        for outcomes in blocks([self.source.outcomes[cell] for cell in self.source.cells.index], deal):
            played = outcomes != ABSENT
            cell, index = np.nonzero(played)
            yield cell * self.width + (next(codes)[played] if codes else 0), outcomes[played], index // deal


def summarise(source: Source, by: Sequence[str]) -> pd.DataFrame:
    """One row a group. A group that pools cells weights them equally and clusters by game index, or by deal."""
    strata = _Strata(source, by)
    grouped = strata.labels.groupby(list(by), observed=True, dropna=False)
    summary, group = grouped.size().index.to_frame(index=False), grouped.ngroup().to_numpy(np.int64)
    games, wins = strata.counts.sum(axis=1), strata.counts[:, Outcome.WIN]
    summary["games"] = np.bincount(group, games).astype(np.int64)
    for column, outcome in _COUNTED.items():
        summary[column] = np.bincount(group, strata.counts[:, outcome]).astype(np.int64)

    cells, rates = np.bincount(group), wins / games
    rate, worth = np.bincount(group, rates) / cells, summary["games"].to_numpy(float)
    if (cells > 1).any():
        squares, clusters, scale = np.zeros(len(summary)), np.zeros(len(summary)), 1 / (games * cells[group])
        for keys, outcomes, index in strata.games():
            stratum, width = np.searchsorted(strata.keys, keys), int(index.max(initial=0)) + 1
            influence = ((outcomes == Outcome.WIN) - rates[stratum]) * scale[stratum]
            cluster, pairs = pd.factorize(group[stratum] * width + index)
            squares += np.bincount(pairs // width, np.bincount(cluster, influence) ** 2, len(summary))
            clusters += np.bincount(pairs // width, minlength=len(summary))
        # Cells of unlike rates pin their mean down better than as many games of one cell would.
        if_independent = np.bincount(group, cautious_variance(wins, games)) / cells**2
        most = np.maximum(worth, rate * (1 - rate) / if_independent)
        worth = np.where(cells > 1, effective_games(rate, squares, clusters, most), worth)
    summary["win_rate"] = rate
    summary["ci_low"], summary["ci_high"] = wilson(rate, worth)
    return plain(summary)

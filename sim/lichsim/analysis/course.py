"""How games go, turn by turn: the tension, the endings, narrow wins and comebacks."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lichsim.analysis.contrasts import clustered_covariance, clusters_in, counts_of
from lichsim.analysis.intervals import Array, effective_games, wilson
from lichsim.analysis.source import Source, UnanswerableError, only, outcome_codes, plain
from lichsim.core.game import Outcome
from lichsim.core.guide import Tension

QUANTILES = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9}
_ENDINGS = {"won": Outcome.WIN, "lost": Outcome.LOSS, "drawn": Outcome.DRAW, "capped": Outcome.CAPPED}
_VIEWS = {"all": list(_ENDINGS.values()), "win": [Outcome.WIN], "loss": [Outcome.LOSS]}


class Tracks(NamedTuple):
    """The tension of some games, end to end."""

    values: Array
    starts: Array
    lengths: Array
    outcomes: Array

    @classmethod
    def of(cls, table: pa.Table, tension: Tension) -> "Tracks":
        lists = table[tension.column].combine_chunks()
        offsets = np.asarray(lists.offsets)
        return cls(np.asarray(lists.flatten()), offsets[:-1] - offsets[0], np.diff(offsets), outcome_codes(table))

    @property
    def final(self) -> Array:
        return np.asarray(self.values[self.starts + self.lengths - 1])

    @property
    def turns(self) -> Array:
        """Of each value, from 0."""
        return np.asarray(np.arange(len(self.values)) - np.repeat(self.starts, self.lengths))


def _added(one: Array, other: Array) -> Array:
    """Counts by turn, of which one may stop short."""
    longer, shorter = sorted((one, other), key=len, reverse=True)
    total = longer.astype(float)
    total[: len(shorter)] += shorter
    return total


class Course:
    """One reading of the tension column, counted by cell."""

    def __init__(self, source: Source) -> None:
        self.source, self.tension = source, (tension := source.guide.tension)
        self.counts: dict[int, Array] = {}
        """By turn, whether the game ends in it, outcome, and tension."""
        self.finishes = {"narrow": source.empty_by_index(np.int8), "comeback": source.empty_by_index(np.int8)}
        width, sign = tension.high - tension.low + 1, tension.toward_defeat
        for span, table in source.scan([tension.column, "outcome"], ["outcome"]):
            tracks = Tracks.of(table, tension)
            shape = (int(tracks.lengths.max()), 2, len(Outcome), width)
            places = tracks.turns * (2 * len(Outcome) * width) + (tracks.values - tension.low)
            places += np.repeat(tracks.outcomes * width, tracks.lengths)
            places[tracks.starts + tracks.lengths - 1] += len(Outcome) * width
            counts = np.bincount(places, minlength=int(np.prod(shape))).reshape(shape)
            self.counts[span.cell] = _added(counts, self.counts.get(span.cell, counts[:0]))
            middle, won = tracks.values[tracks.starts + (tracks.lengths - 1) // 2], tracks.outcomes == Outcome.WIN
            own = source.guide_to(source.manifest.cells[span.cell].variant).tension
            for name, values, line in (("narrow", tracks.final, own.narrow), ("comeback", middle, own.behind)):
                self.finishes[name][span.cell][span.first : span.first + span.games] = won & (
                    sign * values >= sign * line
                )

    def pooled(self, cells: pd.DataFrame) -> tuple[Array, Array]:
        """Shares of the games by turn, outcome and tension, and of those that have ended. Cells weigh equally.

        A finished game keeps its last value, so that survivors do not bend the curve.
        """
        weighted = (
            self.counts[cell] / games / len(cells) for cell, games in zip(cells.index, cells["games"], strict=True)
        )
        shares = functools.reduce(_added, weighted)
        ended = shares[:, 1].cumsum(axis=0)
        return shares[:, 0] + ended, ended

    def games(self, cells: pd.DataFrame, outcomes: Sequence[int]) -> int:
        return int(sum(self.counts[cell][:, 1, outcomes].sum() for cell in cells.index))

    def curves(self, by: Sequence[str]) -> pd.DataFrame:
        tables, values = [], np.arange(self.tension.low, self.tension.high + 1)
        for key, cells in self.source.groups(by):
            shares, ended = self.pooled(cells)
            for view, outcomes in _VIEWS.items():
                if games := self.games(cells, outcomes):
                    own = shares[:, outcomes].sum(axis=1)
                    whole = own[-1].sum()
                    curve = {
                        "outcome": view,
                        "turn": np.arange(1, len(own) + 1),
                        "games": games,
                        "playing": _tidy(1 - ended[:, outcomes].sum(axis=(1, 2)) / whole),
                        "mean": own @ values / whole,
                        **{name: values[quantile_places(own, share)] for name, share in QUANTILES.items()},
                    }
                    tables.append(pd.DataFrame(key | curve))
        return plain(pd.concat(tables))

    def endings(self, by: Sequence[str]) -> pd.DataFrame:
        tables = []
        for key, cells in self.source.groups(by):
            ended = self.pooled(cells)[1].sum(axis=2)
            curve = {
                "turn": np.arange(1, len(ended) + 1),
                "games": cells["games"].sum(),
                **{f"share_{name}": _tidy(ended[:, outcome]) for name, outcome in _ENDINGS.items()},
                "playing": _tidy(1 - ended.sum(axis=1)),
            }
            tables.append(pd.DataFrame(key | curve))
        return plain(pd.concat(tables))

    def finish_shares(self, by: Sequence[str]) -> pd.DataFrame:
        rows = [key | row for key, cells in self.source.groups(by) for row in self._shares_of_wins(cells.index)]
        if not rows:
            raise UnanswerableError("none of these games was won, so none was a narrow win or a comeback.")
        return plain(rows)

    def _shares_of_wins(self, cells: Any) -> Iterator[dict[str, Any]]:
        won = [self.source.won[cell] for cell in cells]
        wins, games = counts_of(won)
        if not wins.any():
            return
        whole = (wins / games).sum()
        clusters = np.array(clusters_in([only(values == 1, values == 1) for values in won]))
        for name, flags in self.finishes.items():
            series = [only(flags[cell] == 1, values >= 0) for cell, values in zip(cells, won, strict=True)]
            counts = counts_of(series)[0]
            share, worth = np.array((counts / games).sum() / whole), np.array(wins.sum())
            if len(won) > 1:
                weights = np.repeat([1, -share], len(won))[None] / whole
                variance = clustered_covariance([*series, *won], weights)[0, 0]
                worth = effective_games(share, variance, clusters, worth)
            low, high = map(float, wilson(share, worth))
            numbers = {"games": games.sum(), "wins": wins.sum(), "count": counts.sum()}
            yield {"finish": name, **numbers, "share": float(share), "ci_low": low, "ci_high": high}


def quantile_places(weights: Array, share: float) -> Array:
    """Along the last axis, the first place by which that share of the weight has come."""
    running = weights.cumsum(axis=-1)
    return np.asarray((running >= (share - 1e-9) * running[..., -1:]).argmax(axis=-1))


def _tidy(shares: Array) -> Array:
    return np.round(shares, 12) + 0.0

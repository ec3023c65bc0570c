"""Follows games turn by turn: their tension, when they end, narrow wins and comebacks."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lichsim.analysis.dataset import Dataset, UnanswerableError, outcome_codes, plain
from lichsim.analysis.sides import ENTRANT, deal_size
from lichsim.analysis.statistics.contrasts import clustered_covariance, counts_of
from lichsim.analysis.statistics.intervals import Array, effective_games, wilson
from lichsim.analysis.statistics.series import ABSENT, clusters_in, only
from lichsim.analysis.tables.answer import Answer
from lichsim.constants import Outcome
from lichsim.store.parts import Span

QUANTILES = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9}
_ENDINGS = {"won": Outcome.WIN, "lost": Outcome.LOSS, "drawn": Outcome.DRAW, "capped": Outcome.CAPPED}
_VIEWS = {"all": list(_ENDINGS.values()), "win": [Outcome.WIN], "loss": [Outcome.LOSS]}
_FINISHES = {"narrow": 1, "comeback": 2}
_FOR_THE_RIVAL = np.array([{Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}.get(end, end) for end in Outcome])


class Tracks(NamedTuple):
    """One list column of some games, such as their tension by turn, with the lists joined end to end."""

    values: Array
    starts: Array
    lengths: Array
    outcomes: Array

    @classmethod
    def of(cls, table: pa.Table, column: str) -> "Tracks":
        """Read a list column, and the outcomes, from a table of games."""
        lists = table[column].chunk(0) if table[column].num_chunks == 1 else table[column].combine_chunks()
        offsets = np.asarray(lists.offsets)
        return cls(np.asarray(lists.flatten()), offsets[:-1] - offsets[0], np.diff(offsets), outcome_codes(table))

    @property
    def final(self) -> Array:
        """Each game's last value."""
        return np.asarray(self.values[self.starts + self.lengths - 1])

    @property
    def turns(self) -> Array:
        """Each value's turn number, counting from 0."""
        return np.asarray(np.arange(len(self.values)) - np.repeat(self.starts, self.lengths))


def _added(one: Array, other: Array) -> Array:
    """Add two arrays of counts by turn, of which one may stop short."""
    longer, shorter = sorted((one, other), key=len, reverse=True)
    total = longer.astype(float)
    total[: len(shorter)] += shorter
    return total


class Trajectories:
    """The counts of the tension column, by cell.

    Given `views` from `viewpoints`, it also counts games as their second entrant saw them. With `of_rivals`, it follows
    the other side's track instead.
    """

    def __init__(self, dataset: Dataset, views: pd.DataFrame | None = None, of_rivals: bool = False) -> None:
        self.dataset, self.tension = dataset, (tension := dataset.metadata.tension)
        self.counts: dict[int, Array] = {}
        """Each cell's numbers of games, by turn, whether the game ends in that turn, outcome, and tension."""
        self.finishes = dataset.empty_by_index(np.int8)
        """A series for each cell, which has a bit for each of `_FINISHES` that a game had."""
        seconds = set() if views is None else set(views.index[views.index < 0])
        self.finishes |= {view: self.finishes[~view].copy() for view in seconds}
        columns = [tension.column, tension.rival_column or tension.column]
        if of_rivals:
            columns.reverse()
        for span, table in dataset.scan([*(columns if seconds else columns[:1]), "outcome"], ["outcome"]):
            self._count(span.cell, span, Tracks.of(table, columns[0]))
            if ~span.cell in seconds:
                tracks = Tracks.of(table, columns[1])
                self._count(~span.cell, span, tracks._replace(outcomes=_FOR_THE_RIVAL[tracks.outcomes]))

    def _count(self, view: int, span: Span, tracks: Tracks) -> None:
        dataset, tension = self.dataset, self.tension
        width, sign = tension.high - tension.low + 1, tension.toward_defeat
        shape = (int(tracks.lengths.max()), 2, len(Outcome), width)
        # A value's turn is its place among all the values, less the place at which its game starts.
        stride = 2 * len(Outcome) * width
        places = np.repeat(tracks.outcomes * width - tension.low - tracks.starts * np.intp(stride), tracks.lengths)
        places += np.arange(0, len(places) * stride, stride)
        places += tracks.values
        places[tracks.starts + tracks.lengths - 1] += len(Outcome) * width
        counts = np.bincount(places, minlength=int(np.prod(shape))).reshape(shape)
        self.counts[view] = _added(counts, self.counts.get(view, counts[:0]))
        middle, won = tracks.values[tracks.starts + (tracks.lengths - 1) // 2], tracks.outcomes == Outcome.WIN
        limits = dataset.metadata_of(dataset.manifest.cells[span.cell].variant).tension
        is_narrow, was_behind = sign * tracks.final >= sign * limits.narrow, sign * middle >= sign * limits.behind
        self.finishes[view][span.first : span.end] = won * (is_narrow + 2 * was_behind)

    def _won(self, view: int) -> Array:
        """Return a series of wins. A negative number is the second entrant's view of the cell `~view`."""
        if view >= 0:
            return self.dataset.won[view]
        outcomes = self.dataset.outcomes[~view]
        return only(outcomes == Outcome.LOSS, outcomes != ABSENT)

    def pooled(self, cells: pd.DataFrame) -> tuple[Array, Array]:
        """Return the shares of all games by turn, outcome and tension, and the same for those that have ended.

        Each cell weighs the same. A finished game keeps its last value, so that the long games do not bend the curve.
        """
        weighted = (
            self.counts[cell] / games / len(cells) for cell, games in zip(cells.index, cells["games"], strict=True)
        )
        shares = functools.reduce(_added, weighted)
        ended = shares[:, 1].cumsum(axis=0)
        return shares[:, 0] + ended, ended

    def games(self, cells: pd.DataFrame, outcomes: Sequence[int]) -> int:
        """Return how many games of these cells had one of these outcomes."""
        return int(sum(self.counts[cell][:, 1, outcomes].sum() for cell in cells.index))

    def curves(self, by: Sequence[str], views: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the mean and the quantiles of the tension after each turn, in all games, in wins and in losses."""
        tables, values = [], np.arange(self.tension.low, self.tension.high + 1)
        for key, cells in self.dataset.groups(by, views):
            shares, ended = self.pooled(cells)
            for view, outcomes in _VIEWS.items():
                if games := self.games(cells, outcomes):
                    chosen = shares[:, outcomes].sum(axis=1)
                    whole = chosen[-1].sum()
                    curve = {
                        "outcome": view,
                        "turn": np.arange(1, len(chosen) + 1),
                        "games": games,
                        "playing": _tidy(1 - ended[:, outcomes].sum(axis=(1, 2)) / whole),
                        "mean": chosen @ values / whole,
                        **{name: values[quantile_places(chosen, share)] for name, share in QUANTILES.items()},
                    }
                    tables.append(pd.DataFrame(key | curve))
        return plain(pd.concat(tables))

    def endings(self, by: Sequence[str], views: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the shares of the games that have ended each way by each turn."""
        tables = []
        for key, cells in self.dataset.groups(by, views):
            ended = self.pooled(cells)[1].sum(axis=2)
            curve = {
                "turn": np.arange(1, len(ended) + 1),
                "games": cells["games"].sum(),
                **{f"share_{name}": _tidy(ended[:, outcome]) for name, outcome in _ENDINGS.items()},
                "playing": _tidy(1 - ended.sum(axis=1)),
            }
            tables.append(pd.DataFrame(key | curve))
        return plain(pd.concat(tables))

    def finish_shares(self, by: Sequence[str], views: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the shares of the wins that were narrow, and that were comebacks."""
        rows = [key | row for key, cells in self.dataset.groups(by, views) for row in self._shares_of_wins(cells.index)]
        if not rows:
            raise UnanswerableError("none of these games was won, so none was a narrow win or a comeback.")
        return plain(rows)

    def _shares_of_wins(self, cells: Any) -> Iterator[dict[str, Any]]:
        won = [self._won(cell) for cell in cells]
        wins, games = counts_of(won)
        if not wins.any():
            return
        whole = (wins / games).sum()
        deal = deal_size(self.dataset, self.dataset.cells.loc[[max(cell, ~cell) for cell in cells]])
        clusters = np.array(clusters_in([only(values == 1, values == 1) for values in won], deal))
        for name, bit in _FINISHES.items():
            series = [
                only(self.finishes[cell] & bit != 0, values >= 0) for cell, values in zip(cells, won, strict=True)
            ]
            counts = counts_of(series)[0]
            share, worth = np.array((counts / games).sum() / whole), np.array(wins.sum())
            if len(won) > 1:
                weights = np.repeat([1, -share], len(won))[None] / whole
                variance = clustered_covariance([*series, *won], weights, deal)[0, 0]
                worth = effective_games(share, variance, clusters, worth)
            low, high = map(float, wilson(share, worth))
            numbers = {"games": games.sum(), "wins": wins.sum(), "count": counts.sum()}
            yield {"finish": name, **numbers, "share": float(share), "ci_low": low, "ci_high": high}


def curves_of_both_sides(
    entrants: Trajectories, rivals: Trajectories, by: Sequence[str], views: pd.DataFrame
) -> pd.DataFrame:
    """Return each entrant's curves and then its opponents', told apart by `whose`. Outcomes are the entrant's."""
    entries, tables = entrants.dataset.manifest.cells, []
    for key, cells in entrants.dataset.groups(by, views):
        lineups = [entries[max(view, ~view)].lineup for view in cells.index]
        others = {name for lineup in lineups for name in lineup} - {key[ENTRANT]}
        rival = others.pop() if len(others) == 1 else "opponent" if len(lineups[0]) == 2 else "best opponent"
        for trajectories, whose in ((entrants, key[ENTRANT]), (rivals, rival)):
            tables.append(table := trajectories.curves(by, cells))
            table.insert(len(by), "whose", whose)
    return plain(pd.concat(tables))


def finishes_in_words(answer: Answer) -> str:
    """Return a note that says what counts as a narrow win, and as a comeback."""
    tension = answer.dataset.metadata.tension
    beyond = "or more" if tension.toward_defeat > 0 else "or less"
    note = (
        f"A narrow win ends with {tension.name} at {tension.narrow} {beyond}. "
        f"A comeback is a win that had {tension.name} at {tension.behind} {beyond} halfway through."
    )
    if len({answer.dataset.metadata_of(name).tension.narrow for name in answer.table["variant"]}) > 1:
        note += " A variant that changes the limit moves these numbers with it."
    return note


def quantile_places(weights: Array, share: float) -> Array:
    """Return the first place along the last axis by which that share of the weight has been reached."""
    running = weights.cumsum(axis=-1)
    return np.asarray((running >= (share - 1e-9) * running[..., -1:]).argmax(axis=-1))


def _tidy(shares: Array) -> Array:
    """Round away the float noise in shares, and turn -0.0 into 0.0."""
    return np.round(shares, 12) + 0.0

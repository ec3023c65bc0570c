"""Follows a race round by round: how long it lasts, how far each entrant has come, and whether the leader wins."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.statistics.estimates import Rate
from lichsim.analysis.statistics.intervals import Array, Z
from lichsim.analysis.tables.trajectories import QUANTILES, Tracks, quantile_places
from lichsim.api.metadata import Track
from lichsim.constants import SEPARATOR, Outcome

_FEWEST_LEADS = 0.05
"""A round is left out if a smaller share of the games has a leader in it."""
_GAMES_AT_ONCE = 4000


def _by_round(tracks: Tracks, players: int) -> Array:
    """Return a track's values by game, round and seat. A finished game keeps its last values."""
    rounds = -(-int(tracks.lengths.max()) // players)
    turns = np.arange(rounds * players).reshape(rounds, players)
    lasts = np.arange(players) + (tracks.lengths[:, None] - 1 - np.arange(players)) // players * players
    last_turns = np.minimum(turns, lasts[:, None, :])
    return np.asarray(
        np.where(last_turns < 0, 0, tracks.values[tracks.starts[:, None, None] + np.maximum(last_turns, 0)])
    )


def _summed(counts: Iterable[Array], mode: Any) -> Array:
    """Add up arrays by round, of which some stop short. `mode` tells `np.pad` how the short ones go on."""
    every = list(counts)
    rounds = max(map(len, every))
    padded = [np.pad(array, [(0, rounds - len(array))] + [(0, 0)] * (array.ndim - 1), mode) for array in every]
    return np.asarray(np.sum(padded, axis=0))


class Race:
    """The counts of one race track, by cell. Each turn of the track holds the value of the entrant who took it."""

    def __init__(self, dataset: Dataset, track: Track) -> None:
        self.dataset, self.track = dataset, track
        self.values: dict[int, Array] = {}
        """The numbers of games in each cell, by round, entrant and value."""
        self.leads: dict[int, Array] = {}
        """Four counts for each cell and round: the games that end in the round, those that go on with one entrant
        ahead, how many of those the leader wins, and how many of those are capped."""
        for span, table in dataset.scan([track.column, "seats", "winner", "outcome"], ["outcome"]):
            for first in range(0, len(table), _GAMES_AT_ONCE):
                self._count(span.cell, table.slice(first, _GAMES_AT_ONCE))

    def _count(self, cell: int, table: pa.Table) -> None:
        lineup, width = self.dataset.manifest.cells[cell].lineup, self.track.high + 1
        tracks, players = Tracks.of(table, self.track.column), len(lineup)
        codes, orders = pd.factorize(table["seats"].to_numpy())
        places = np.array([[order.split(SEPARATOR).index(name) for name in lineup] for order in orders])[codes]
        values = np.take_along_axis(_by_round(tracks, players), places[:, None, :], axis=2)
        rounds, last = values.shape[1], (tracks.lengths - 1) // players
        slots = np.minimum(values, self.track.high) + np.arange(rounds * players).reshape(rounds, players) * width
        counts = np.bincount(slots.ravel(), minlength=rounds * players * width).reshape(rounds, players, width)
        has_leader = ((values == values.max(axis=2, keepdims=True)).sum(axis=2) == 1) & (
            np.arange(rounds) < last[:, None]
        )
        has_won = table["winner"].to_numpy()[:, None] == np.array(lineup, object)[values.argmax(axis=2)]
        endings = (True, has_won, (tracks.outcomes == Outcome.CAPPED)[:, None])
        leads = np.column_stack([np.bincount(last), *((has_leader & ending).sum(axis=0) for ending in endings)])
        self.values[cell] = _summed([counts, self.values.get(cell, 0 * counts)], "edge")
        self.leads[cell] = _summed([leads, self.leads.get(cell, 0 * leads)], "constant")

    def _endings(self, cells: pd.DataFrame) -> Array:
        """Return the share of the games that end in each round. Each cell weighs the same."""
        return _summed((self.leads[cell][:, 0] / cells["games"][cell] for cell in cells.index), "constant") / len(cells)

    def progress(self, by: Sequence[str]) -> pd.DataFrame:
        """Return the mean and the quantiles of each entrant's value after each round."""
        tables, entries = [], self.dataset.manifest.cells
        for key, cells in self.dataset.groups(by):
            for entrant in dict.fromkeys(name for cell in cells.index for name in entries[cell].lineup):
                seated = cells[[entrant in entries[cell].lineup for cell in cells.index]]
                each = (
                    self.values[cell][:, entries[cell].lineup.index(entrant)] / seated["games"][cell]
                    for cell in seated.index
                )
                shares = _summed(each, "edge") / len(seated)
                curve = {
                    "round": np.arange(1, len(shares) + 1),
                    "games": seated["games"].sum(),
                    "playing": np.round(1 - self._endings(seated).cumsum(), 12) + 0.0,
                    "mean": shares @ np.arange(shares.shape[1]),
                    **{name: quantile_places(shares, share) for name, share in QUANTILES.items()},
                }
                tables.append(pd.DataFrame(key | {ENTRANT: entrant} | curve))
        return plain(pd.concat(tables))

    def leaders(self, by: Sequence[str]) -> pd.DataFrame:
        """Return how often the sole leader after each round goes on to win.

        Cells share their luck, so a pool is taken to be worth no more games than its largest cell.
        """
        rows = []
        for key, cells in self.dataset.groups(by):
            by_cell = [self.leads[cell] for cell in cells.index]
            for place, (_, games, wins, capped) in enumerate(_summed(by_cell, "constant").tolist()):
                if games >= max(1, _FEWEST_LEADS * cells["games"].sum()):
                    worth = max(counts[place, 1] for counts in by_cell if place < len(counts))
                    rate = Rate.of(wins, games, capped)._replace(least_worth=worth, most_worth=worth)
                    numbers = {"games": games, "wins": wins, "capped": capped, **rate.columns()}
                    rows.append({**key, "round": place + 1, **numbers, "even_share": 1 / key["players"]})
        if not rows:
            raise UnanswerableError(f"hardly any round of these games ends with a sole leader in {self.track.name}.")
        return plain(rows)

    def lengths(self, by: Sequence[str]) -> pd.DataFrame:
        """Return the mean and the quantiles of the number of rounds. A capped game counts as long as it ran."""
        rows = []
        for key, cells in self.dataset.groups(by):
            shares = self._endings(cells)
            rounds = np.arange(1, len(shares) + 1)
            mean = shares @ rounds
            half = Z * np.sqrt(shares @ (rounds - mean) ** 2 / max(1, cells["games"].min() - 1))
            counts = {
                "games": cells["games"].sum(),
                "capped": self.dataset.outcome_counts[cells.index, Outcome.CAPPED].sum(),
            }
            spread = {name: int(quantile_places(shares, share)) + 1 for name, share in QUANTILES.items()}
            rows.append({**key, **counts, "rounds": mean, "ci_low": mean - half, "ci_high": mean + half, **spread})
        return plain(rows)

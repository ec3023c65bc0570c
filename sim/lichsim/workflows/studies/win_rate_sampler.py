"""Measures win rates and means over pools of cells, in games that share no luck. Nothing is stored."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lichsim.analysis.metrics import Metric
from lichsim.analysis.statistics.estimates import Mean, Measured, Rate
from lichsim.analysis.statistics.intervals import Array
from lichsim.api.queries import sides_in
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.variants import Variant
from lichsim.store.parts import Span

Batch = tuple[Any, Sequence[Cell], int]
"""Some content, the cells in which to play it, and the number of games to spread over those cells."""


class WinRateSampler:
    """Plays batches of games and counts the wins.

    Every game gets an index of its own, unless batches are paired. Shared luck sharpens a difference, but blurs
    the win rate itself.
    """

    def __init__(self, experiment: Experiment, seed: int, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.experiment = dataclasses.replace(
            experiment, settings=experiment.settings.model_copy(update={"seed": seed})
        )
        self.games = 0
        self.capped = 0

    def _games(
        self, batches: Sequence[Batch], *columns: str, are_paired: bool = False
    ) -> Iterator[tuple[int, Cell, list[Array]]]:
        """Play the batches, and yield stretches of outcomes and other columns, each with its batch and cell."""
        variants, cells, spans, start = [], list[Cell](), [], self.games
        for number, (content, pool, games) in enumerate(batches):
            variants.append(Variant(str(number), content))
            index = start if are_paired else self.games
            gets_one_more = np.random.RandomState(index % (1 << 32)).permutation(len(pool)) < games % len(pool)
            for cell, count in zip(pool, (games // len(pool) + gets_one_more).tolist(), strict=True):
                if count:
                    spans.append(Span(len(cells), index, count))
                    cells.append(dataclasses.replace(cell, variant=str(number)))
                    index += count
            self.games += games
        planned = dataclasses.replace(self.experiment, variants=variants, cells=cells)
        for part in self.dispatcher.play(planned, "", spans):
            table = part.read(["outcome", *columns])
            self.capped += int(np.count_nonzero(np.asarray(table["outcome"]) == "capped"))
            ends = np.cumsum([span.games for span in part.spans])
            stretches = [np.split(np.asarray(table[name]), ends) for name in ("outcome", *columns)]
            for span, *values in zip(part.spans, *stretches, strict=False):
                yield int(cells[span.cell].variant), cells[span.cell], values

    def play(self, batches: Sequence[Batch], are_paired: bool = False) -> list[Rate]:
        """Return the win rate of each batch. Paired batches meet the same luck, which is for ranking them."""
        counts = np.zeros((len(batches), 3), np.int64)
        for batch, _, (outcomes,) in self._games(batches, are_paired=are_paired):
            counts[batch] += [
                np.count_nonzero(outcomes == "win"),
                len(outcomes),
                np.count_nonzero(outcomes == "capped"),
            ]
        return [Rate.of(*row) for row in counts.tolist()]

    def measure(self, batches: Sequence[Batch], metric: Metric) -> Sequence[Measured]:
        """Return each batch's win rate, or its mean of the metric's column."""
        if metric.is_win_rate:
            return self.play(batches)
        sums = np.zeros((len(batches), 4))
        for batch, _, (outcomes, column) in self._games(batches, metric.column):
            values = column.astype(float)
            if np.isnan(values).any():
                raise InputError(f"metric: some of these games have no {metric.column}. Choose another column.")
            sums[batch] += [values.sum(), values @ values, len(values), np.count_nonzero(outcomes == "capped")]
        return [Mean.of(total, squares, int(games), int(capped)) for total, squares, games, capped in sums.tolist()]

    def play_for_each(self, batches: Sequence[Batch], entrants: Sequence[str]) -> list[Array]:
        """Return, for each batch of a competitive game, each entrant's wins, games less draws, and capped games."""
        counts = np.zeros((len(batches), len(entrants), 3), np.int64)
        for batch, cell, (outcomes, winners) in self._games(batches, "winner"):
            games, capped = np.count_nonzero(outcomes != "draw"), np.count_nonzero(outcomes == "capped")
            for entrant, side in zip(cell.scenario.lineup, sides_in(self.experiment.game, cell.scenario), strict=True):
                counts[batch, entrants.index(entrant)] += [np.count_nonzero(winners == side), games, capped]
        return list(counts)

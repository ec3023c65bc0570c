"""Counting wins over a pool of cells, in games that share no luck. Nothing is stored."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from lichsim.batch.cells import Cell
from lichsim.batch.dispatch import Dispatcher
from lichsim.batch.experiment import Experiment
from lichsim.batch.variants import Variant
from lichsim.store.parts import Span

Batch = tuple[Any, Sequence[Cell], int]
"""A content, the cells to play it at, and the games in all."""


class Arena:
    """Every game gets an index of its own. Shared luck sharpens a difference, but blurs the win rate itself."""

    def __init__(self, experiment: Experiment, seed: int, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.experiment = dataclasses.replace(
            experiment, settings=experiment.settings.model_copy(update={"seed": seed})
        )
        self.games = 0
        self.capped = 0

    def play(self, batches: Sequence[Batch]) -> list[int]:
        """The wins of each."""
        variants, cells, spans = [], list[Cell](), []
        for number, (content, pool, games) in enumerate(batches):
            variants.append(Variant(str(number), content))
            lucky = np.random.RandomState(self.games % (1 << 32)).permutation(len(pool)) < games % len(pool)
            for cell, count in zip(pool, (games // len(pool) + lucky).tolist(), strict=True):
                if count:
                    spans.append(Span(len(cells), self.games, count))
                    cells.append(dataclasses.replace(cell, variant=str(number)))
                    self.games += count
        planned = dataclasses.replace(self.experiment, variants=variants, cells=cells)
        wins = [0] * len(batches)
        for part in self.dispatcher.play(planned, "", spans):
            outcomes = np.asarray(part.read(["outcome"])["outcome"])
            self.capped += int(np.count_nonzero(outcomes == "capped"))
            for span, own in zip(
                part.spans, np.split(outcomes, np.cumsum([span.games for span in part.spans])), strict=False
            ):
                wins[int(cells[span.cell].variant)] += int(np.count_nonzero(own == "win"))
        return wins

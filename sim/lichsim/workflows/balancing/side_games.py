"""Plays the games behind an ability's worth and behind a fix. They share no luck with the trial, and are not stored."""

import dataclasses
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from lichsim.analysis.dataset import series_of
from lichsim.execution.dispatch import Dispatcher
from lichsim.execution.runner import Progress
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.variants import Variant
from lichsim.store.manifest import BASE_VARIANT
from lichsim.store.parts import Span
from lichsim.workflows.balancing.rounds import full_games_a_cell
from lichsim.workflows.balancing.trial import Contender, Team, Trial, Wins


class Stage(IntEnum):
    """Each stage has luck of its own, so that a fix is confirmed on games that played no part in choosing it."""

    WORTH = 1
    SEARCH = 2
    CONFIRMATION = 3


class SideGames:
    """Plays any contender with any content, in the trial's leading setting."""

    def __init__(self, experiment: Experiment, trial: Trial, dispatcher: Dispatcher, progress: Progress) -> None:
        self.experiment, self.trial = experiment, trial
        self._dispatcher, self._progress = dispatcher, progress
        self.games_a_cell = full_games_a_cell(experiment, trial, trial.lead)
        """The size of a full measurement."""
        self.row_word = "game" if experiment.game.info.games_a_row == 1 else "campaign"
        self._done = 0

    def cells_of(self, key: str) -> dict[Team, Cell]:
        """Return a contender's cells, all under the base variant."""
        numbers = self.trial.cells[self.trial.lead][Contender(key)]
        return {
            team: dataclasses.replace(self.experiment.cells[cell], variant=BASE_VARIANT)
            for team, cell in numbers.items()
        }

    def play(self, entries: Sequence[tuple[str, Any]], stage: Stage, share: float = 1) -> list[Wins]:
        """Play a share of a full measurement for each entry, which is a contender's key and a content."""
        games, settings = max(1, round(share * self.games_a_cell)), self.experiment.settings
        metric = self.trial.metric
        dtype, columns = (np.int8, ["outcome"]) if metric.is_win_rate else (np.float32, [metric.column])
        wins = [{team: np.empty(games, dtype) for team in self.cells_of(key)} for key, _ in entries]
        cells = [
            dataclasses.replace(cell, variant=str(number))
            for number, (key, _) in enumerate(entries)
            for cell in self.cells_of(key).values()
        ]
        if not cells:
            return []
        planned = dataclasses.replace(
            self.experiment,
            variants=[Variant(str(number), content) for number, (_, content) in enumerate(entries)],
            cells=cells,
            # That is clear of the seeds of the pilot games and of the trial's teams.
            settings=settings.model_copy(update={"seed": settings.seed ^ stage << 17}),
        )
        series, total = [own for by_team in wins for own in by_team.values()], self._done + games * len(cells)
        for part in self._dispatcher.play(planned, "", [Span(n, 0, games) for n in range(len(cells))], columns):
            results, start = series_of(part.read(columns), metric), 0
            for cell, first, count in part.spans:
                series[cell][first : first + count] = results[start : start + count]
                start += count
            self._done += start
            self._progress(self._done, total)
        return list(wins)

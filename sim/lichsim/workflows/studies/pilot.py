"""Moves a study to where it can answer: the difficulty, and if need be the mistakes, that make games most even."""

import contextlib
import dataclasses
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lichsim.analysis.statistics.claims import Reason, lopsided
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.cells import Cell
from lichsim.text import listed, setting
from lichsim.workflows.studies.request import Request, Skill, levels_of
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

PILOT_GAMES = 300
_SLOW_PILOT_GAMES = 100
"""The strongest policy is many times slower than the others, so unless it leads, it gets fewer pilot games."""
_FEWEST_PILOT_ROWS = 50
_MOST_PILOT_CELLS = 35
_MISTAKES_TO_TRY = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75)
_EVEN_ENOUGH = 0.7
"""Mistakes are added until the win rate is below this."""


class Placement(NamedTuple):
    """The difficulty and the rate of mistakes at which one skill level plays."""

    level: tuple[str, ...]
    mistakes: float


class EvenSettings(NamedTuple):
    """Where each skill level plays, and the sentences that tell the user so."""

    by_skill: dict[Skill, Placement]
    """The placement of each skill level that was asked for. It is empty if the user chose the difficulty."""
    reasons: list[str]
    """Sentences on what was chosen, and why."""
    advice: list[str]
    """A sentence on how to choose otherwise, if anything was chosen."""

    @property
    def notes(self) -> list[str]:
        return [" ".join(self.reasons[:1] + self.advice), *self.reasons[1:]] if self.reasons else []

    def applied_to(self, cells: Sequence[Cell]) -> list[Cell]:
        """Keep each skill's cells of the chosen difficulty, and give them the chosen rate of mistakes."""
        if not self.by_skill:
            return list(cells)
        return [
            dataclasses.replace(cell, mistakes=placement.mistakes)
            for cell in cells
            if (placement := self.by_skill[Skill.of(cell)]).level == tuple(cell.scenario.axes.values())
        ]

    def skills(self, asked: Sequence[Skill]) -> list[Skill]:
        """Return the skill levels that were asked for, with the rates of mistakes that they play at."""
        return [skill._replace(mistakes=self.by_skill[skill].mistakes) if self.by_skill else skill for skill in asked]


def even_settings(request: Request[Any], cells: Sequence[Cell], dispatcher: Dispatcher | None = None) -> EvenSettings:
    """Find by pilot games where each skill wins nearest to half the time, since a change shows most there."""
    experiment = request.experiment
    if request.names_a_level or (not request.metric.is_win_rate and len(levels_of(cells)) == 1):
        return EvenSettings({}, [], [])
    with contextlib.nullcontext(dispatcher) if dispatcher else Dispatcher.of(experiment) as playing:
        chosen = {skill: _pilot(request, playing, skill, cells) for skill in request.skills}
    choices = [
        f"{skill._replace(mistakes=place.mistakes)} on {', '.join(place.level)}" for skill, place in chosen.items()
    ]
    reasons = [f"The study played {listed(choices)}, because games are most even there."]
    if any(place.mistakes != skill.mistakes for skill, place in chosen.items()):
        reasons += ["Mistakes were added because without them nearly every game is won, so no difference could show."]
    return EvenSettings(chosen, reasons, [f"To choose for yourself, give {setting(experiment.game.info.axes[0])}."])


def most_even_level(request: Request[Any], cells: Sequence[Cell], dispatcher: Dispatcher) -> tuple[str, ...] | None:
    """If the user named several difficulties, return the one at which the first skill level's games are most even."""
    skill = request.skills[0]
    if not request.names_a_level or len(levels_of(request.cells_of(skill, cells))) < 2:
        return None
    return _pilot(dataclasses.replace(request, names_mistakes=True), dispatcher, skill, cells).level


def _some_of(cells: Sequence[Cell]) -> list[Cell]:
    """Return the cells or, if there are many, a random few, since setting one up takes as long as several games."""
    return [cells[place] for place in sorted(np.random.RandomState(0).permutation(len(cells))[:_MOST_PILOT_CELLS])]


def could_be_at_ceiling(rate: float, rows: int) -> bool:
    """Return whether a pilot leaves open that nearly every game is won, in which case a study would have no verdict."""
    return lopsided(rate + 2 * math.sqrt(rate * (1 - rate) / rows)) == Reason.CEILING


def _pilot(request: Request[Any], dispatcher: Dispatcher, skill: Skill, cells: Sequence[Cell]) -> Placement:
    """Return the difficulty at which a skill level's games are most even, with mistakes added if it wins nearly all."""
    experiment = request.experiment
    info = experiment.game.info
    is_slow_second = skill != request.skills[0] and skill.policy == info.strongest
    rows = max((_SLOW_PILOT_GAMES if is_slow_second else PILOT_GAMES) // info.games_a_row, _FEWEST_PILOT_ROWS)
    rows = min(rows, 10 * (experiment.settings.games or rows))
    # No cell of the study has this seed, so a policy that learns or logs meets no game twice.
    sampler = WinRateSampler(experiment, experiment.settings.seed ^ 1 << 19, dispatcher)

    def rates_of(pools: Sequence[Sequence[Cell]]) -> list[float]:
        return [rate.value for rate in sampler.play([(experiment.content, _some_of(pool), rows) for pool in pools])]

    def unevenness(rate: float) -> float:
        return math.inf if math.isnan(rate) else abs(rate - 0.5)

    levels = levels_of(request.cells_of(skill, cells))
    rates = dict(zip(levels, rates_of(list(levels.values())), strict=True))
    # Difficulties run from easy to hard. If all are won equally often the hardest is taken, and if lost, the easiest.
    level = min(reversed(rates) if min(rates.values()) > 0.5 else rates, key=lambda level: unevenness(rates[level]))
    tried = {skill.mistakes: rates[level]}
    if request.metric.is_win_rate and not request.names_mistakes and could_be_at_ceiling(rates[level], rows):
        for mistakes in _MISTAKES_TO_TRY:
            (tried[mistakes],) = rates_of([[dataclasses.replace(cell, mistakes=mistakes) for cell in levels[level]]])
            if tried[mistakes] < _EVEN_ENOUGH:
                break
    return Placement(level, min(tried, key=lambda mistakes: unevenness(tried[mistakes])))

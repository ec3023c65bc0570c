"""Moving a study to where it can answer: the difficulty, and if need be the mistakes, that make games even."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from lichsim.analysis.claims import Reason, lopsided
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.cells import Cell
from lichsim.text import listed
from lichsim.workflows.studies.design import Request, Skill, levels_of
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

PILOT_GAMES = 300
_FEWEST_PILOT_ROWS = 50
_MISTAKES_TO_TRY = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75)
_EVEN_ENOUGH = 0.7
"""Mistakes are added until the win rate is below this."""


class Setting(NamedTuple):
    """Where one skill level plays."""

    level: tuple[str, ...]
    mistakes: float


class EvenSettings(NamedTuple):
    by_skill: dict[Skill, Setting]
    """For each skill level that was asked for. Empty if the study stays where the user put it."""
    notes: list[str]

    def applied_to(self, cells: Sequence[Cell]) -> list[Cell]:
        """Keep each skill's cells of the chosen difficulty, and give them the chosen rate of mistakes."""
        if not self.by_skill:
            return list(cells)
        return [
            dataclasses.replace(cell, mistakes=setting.mistakes)
            for cell in cells
            if (setting := self.by_skill[Skill.of(cell)]).level == tuple(cell.scenario.axes.values())
        ]

    def skills(self, asked: Sequence[Skill]) -> list[Skill]:
        return [own._replace(mistakes=self.by_skill[own].mistakes) if self.by_skill else own for own in asked]


def even_settings(request: Request[Any], cells: Sequence[Cell]) -> EvenSettings:
    """Find by pilot games where each skill wins nearest to half the time, since a change shows most there."""
    experiment = request.experiment
    if request.names_a_level:
        return EvenSettings({}, [])
    rows = max(PILOT_GAMES // experiment.game.info.games_a_row, _FEWEST_PILOT_ROWS)
    rows = min(rows, 10 * (experiment.settings.games or rows))
    # No cell of the study has this seed, so a policy that learns or logs meets no game twice.
    seed = experiment.settings.seed ^ 1 << 19
    with Dispatcher.of(experiment) as dispatcher:
        chosen = {
            skill: _pilot(request, WinRateSampler(experiment, seed, dispatcher), skill, cells, rows)
            for skill in request.skills
        }
    told = [f"{skill._replace(mistakes=own.mistakes)} on {', '.join(own.level)}" for skill, own in chosen.items()]
    notes = [
        f"This is {listed(told)}, where games are most even. Choose another with --{experiment.game.info.axes[0]}."
    ]
    if any(own.mistakes != skill.mistakes for skill, own in chosen.items()):
        notes.append("Mistakes were added because without them nearly every game is won, and no difference can show.")
    return EvenSettings(chosen, notes)


def _pilot(request: Request[Any], arena: WinRateSampler, skill: Skill, cells: Sequence[Cell], rows: int) -> Setting:
    def rates_of(pools: Sequence[Sequence[Cell]]) -> list[float]:
        return [rate.value for rate in arena.play([(request.experiment.content, pool, rows) for pool in pools])]

    def unevenness(rate: float) -> float:
        return math.inf if math.isnan(rate) else abs(rate - 0.5)

    levels = levels_of(request.cells_of(skill, cells))
    rates = dict(zip(levels, rates_of(list(levels.values())), strict=True))
    # Difficulties run from easy to hard. If all are won equally often the hardest is taken, and if lost, the easiest.
    level = min(reversed(rates) if min(rates.values()) > 0.5 else rates, key=lambda own: unevenness(rates[own]))
    tried = {skill.mistakes: rates[level]}
    if not request.names_mistakes and lopsided(rates[level]) == Reason.CEILING:
        for mistakes in _MISTAKES_TO_TRY:
            (tried[mistakes],) = rates_of([[dataclasses.replace(cell, mistakes=mistakes) for cell in levels[level]]])
            if tried[mistakes] < _EVEN_ENOUGH:
                break
    return Setting(level, min(tried, key=lambda own: unevenness(tried[own])))

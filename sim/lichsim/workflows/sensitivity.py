"""Finds which values matter most, by moving each knob one step either way on the same seeds."""

import dataclasses
import functools
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from lichsim.analysis.metrics import Metric
from lichsim.analysis.sides import whose_wins
from lichsim.api.queries import knobs_in
from lichsim.api.scenarios import check_cell_count
from lichsim.content.validation import Listed
from lichsim.errors import InputError
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.experiment import Experiment, File
from lichsim.experiment.variants import MAX_VARIANTS, Variant
from lichsim.text import call, setting
from lichsim.workflows.studies.assumptions import study_assumptions
from lichsim.workflows.studies.knob_effects import judge_steps
from lichsim.workflows.studies.knobs import allowed_knobs, meanings_of, moved, value_in_words
from lichsim.workflows.studies.pilot import even_settings
from lichsim.workflows.studies.request import (
    Skill,
    StudyKeys,
    closing_words,
    levels_of,
    play,
    read_request,
    with_notice,
)
from lichsim.workflows.studies.study import Study

USUAL_GAMES = 3000
"""The games for each step, unless the user chooses. They find a 5-point step among 90, at two skill levels."""


class _Keys(StudyKeys):
    """The settings that only `sensitivity` has."""

    knobs: Annotated[list[str], Listed] = []
    assumptions: bool = False


def sensitivity(experiment: File = None, **settings: Any) -> Study:
    """Move each knob one step either way, and measure what that does to the win rate.

    Args:
        experiment: An experiment file that says what to play.
        **settings: What to play, as for `run`. `knobs` names the values to move. With `assumptions=True`, each doubtful
            value is swapped for its other reading instead. `metric` names a column whose mean is measured, as for
            `Results.compare`.

    Returns:
        A `Study`, whose table has a row for each step or reading at each skill level.

    Raises:
        InputError: A setting is wrong, or there is nothing to move.
    """
    return study_sensitivity(experiment, settings, progress_notes())


def study_sensitivity(file: File, flags: dict[str, Any], progress: Progress, parent: Path | None = None) -> Study:
    """Do the work of `sensitivity`, reporting progress. Without `out`, any result folder goes in `parent`."""
    request = read_request("sensitivity", _Keys, file, flags, progress, parent)
    if request.study_settings.assumptions and request.study_settings.knobs:
        raise InputError("knobs and assumptions are two studies. Give one.")
    if request.study_settings.assumptions:
        return study_assumptions(request)
    experiment, allowed = request.experiment, allowed_knobs(request.experiment, request.study_settings.knobs)
    if ranged := [name for name, (_, values) in allowed.items() if values is not None]:
        raise InputError(
            f"knobs: each moves one step, so {ranged[0]} takes no range. "
            f"To try a range, use {call('run', sweep=f'{ranged[0]}=A..B')}."
        )
    if 2 * len(allowed) >= MAX_VARIANTS:
        raise InputError(
            f"knobs: that names {len(allowed):,} knobs, and the most is {MAX_VARIANTS // 2 - 1}. Name fewer."
        )
    check_cell_count(len(experiment.cells) * len(allowed) // len(levels_of(experiment.cells)))
    idle = _idle_knobs(experiment)
    even = even_settings(request, experiment.cells)
    pool = even.applied_to(experiment.cells)
    variants, cells, steps, blocked = list(experiment.variants), list(pool), {}, []
    for name, (knob, _) in allowed.items():
        its_cells = [cell for cell in pool if name not in idle[tuple(cell.scenario.axes.values())]]
        for step in (-1, 1) if its_cells else ():
            try:
                variant = Variant(f"{name}={value_in_words(knob.at(step))}", moved(experiment, {name: (knob, step)}))
            except InputError:
                blocked.append(f"{name} {'up' if step > 0 else 'down'}")
                continue
            variants.append(variant)
            cells += [dataclasses.replace(cell, variant=variant.name) for cell in its_cells]
            values = {"from": value_in_words(knob.value), "to": value_in_words(knob.at(step))}
            steps[variant.name] = {"knob": name, "step": step, **values}
    unplayed = [name for name in allowed if all(name in idle[level] for level in levels_of(pool))]
    elsewhere = []
    if unplayed and request.study_settings.knobs:
        elsewhere.append(
            f"These knobs belong to a difficulty that is not played: {', '.join(unplayed)}. "
            f"Name it with {setting(experiment.game.info.axes[0])}."
        )
    if not steps and elsewhere:
        raise InputError(f"knobs: {elsewhere[0]}")
    if not steps:
        raise InputError("knobs: none of these can move a step in these games and leave a playable game.")
    results = play(
        request,
        variants,
        cells,
        USUAL_GAMES,
        len(pool) // len({(Skill.of(cell), *cell.scenario.axes.values()) for cell in pool}),
    )
    dataset = results._dataset.measuring(request.metric)
    table, findings = judge_steps(dataset, steps, even.skills(request.skills), request.names_a_level)
    if blocked:
        findings.append(f"These steps leave no playable game, and are left out: {', '.join(blocked)}.")
    findings += [
        *elsewhere,
        *meanings_of(knob for knob, _ in allowed.values()),
        *even.notes,
        *closing_words(request, [variant.content for variant in variants]),
    ]
    draw = functools.partial(_draw, with_notice(table, request), request.metric, whose_wins(dataset, []))
    return Study(request.metric.named(table), findings, draw, results)


def _idle_knobs(experiment: Experiment) -> dict[tuple[str, ...], set[str]]:
    """Return, for each difficulty, the names of the knobs that only other difficulties have."""
    game, levels = experiment.game, levels_of(experiment.cells)
    scenarios = {level: [cell.scenario for cell in cells] for level, cells in levels.items()}
    names = {
        level: {knob.name for knob in knobs_in(game, experiment.content, group)} for level, group in scenarios.items()
    }
    return {level: set.union(*names.values()) - in_play for level, in_play in names.items()}


def _draw(table: pd.DataFrame, metric: Metric, whose: list[str]) -> Any:
    from lichsim.workflows.studies.figures import tornado

    return tornado(table, metric, whose)

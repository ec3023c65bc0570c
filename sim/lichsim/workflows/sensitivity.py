"""Which values matter most? Each knob moves one step either way, on the same seeds."""

import dataclasses
import functools
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from lichsim.analysis.sides import whose_wins
from lichsim.api.queries import knobs_in
from lichsim.api.scenarios import check_cell_count
from lichsim.content.validation import Listed, Model
from lichsim.errors import InputError
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.experiment import Experiment, File
from lichsim.experiment.variants import MAX_VARIANTS, Variant
from lichsim.workflows.studies.assumptions import study_assumptions
from lichsim.workflows.studies.design import Skill, closing_words, levels_of, play, read_request, with_notice
from lichsim.workflows.studies.knob_effects import judge_steps
from lichsim.workflows.studies.knobs import allowed_knobs, meanings_of, moved, value_in_words
from lichsim.workflows.studies.pilot import even_settings
from lichsim.workflows.studies.study import Study

USUAL_GAMES = 3000
"""For each step of each knob. That finds a step worth 5 points among the usual 90, at two skill levels."""


class _Keys(Model):
    knobs: Annotated[list[str], Listed] = []
    assumptions: bool = False


def sensitivity(experiment: File = None, **settings: Any) -> Study:
    """Move each knob one step either way or, with `assumptions=True`, swap each doubtful value for its other reading.

    `experiment` and `settings` say what to play, as for `run`. `knobs` names the values to move.
    """
    return study_sensitivity(experiment, settings, progress_notes())


def study_sensitivity(file: File, flags: dict[str, Any], progress: Progress, parent: Path | None = None) -> Study:
    request = read_request("sensitivity", _Keys, file, flags, progress, parent)
    if request.own.assumptions and request.own.knobs:
        raise InputError("knobs and assumptions are two studies. Give one.")
    if request.own.assumptions:
        return study_assumptions(request)
    experiment, allowed = request.experiment, allowed_knobs(request.experiment, request.own.knobs)
    if ranged := [name for name, (_, values) in allowed.items() if values is not None]:
        raise InputError(f"knobs: each moves one step, so {ranged[0]} takes no range. For that, use run --sweep.")
    if 2 * len(allowed) >= MAX_VARIANTS:
        raise InputError(f"knobs: that is {len(allowed):,}, and the most is {MAX_VARIANTS // 2 - 1}. Name fewer.")
    check_cell_count(len(experiment.cells) * len(allowed) // len(levels_of(experiment.cells)))
    idle = _idle_knobs(experiment)
    even = even_settings(request, experiment.cells)
    pool = even.applied_to(experiment.cells)
    variants, cells, steps, blocked = list(experiment.variants), list(pool), {}, []
    for name, (knob, _) in allowed.items():
        own = [cell for cell in pool if name not in idle[tuple(cell.scenario.axes.values())]]
        for step in (-1, 1) * bool(own):
            try:
                variant = Variant(f"{name}={value_in_words(knob.at(step))}", moved(experiment, {name: (knob, step)}))
            except InputError:
                blocked.append(f"{name} {'up' if step > 0 else 'down'}")
                continue
            variants.append(variant)
            cells += [dataclasses.replace(cell, variant=variant.name) for cell in own]
            values = {"from": value_in_words(knob.value), "to": value_in_words(knob.at(step))}
            steps[variant.name] = {"knob": name, "step": step, **values}
    unplayed = [name for name in allowed if all(name in idle[level] for level in levels_of(pool))]
    elsewhere = [f"These belong to a difficulty that is not played: {', '.join(unplayed)}. Name it with --difficulty."]
    elsewhere *= bool(unplayed and request.own.knobs)
    if not steps and elsewhere:
        raise InputError(f"knobs: {elsewhere[0]}")
    if not steps:
        raise InputError("knobs: none of these can move a step at these tables and leave a playable game.")
    results = play(
        request,
        variants,
        cells,
        USUAL_GAMES,
        len(pool) // len({(Skill.of(c), *c.scenario.axes.values()) for c in pool}),
    )
    table, findings = judge_steps(results._dataset, steps, even.skills(request.skills), request.names_a_level)
    findings += [
        *[f"These steps leave no playable game, and are left out: {', '.join(blocked)}."] * bool(blocked),
        *elsewhere,
        *meanings_of(knob for knob, _ in allowed.values()),
        *even.notes,
        *closing_words(request, [variant.content for variant in variants]),
    ]
    draw = functools.partial(_draw, table, whose_wins(results._dataset, []))
    return Study(with_notice(table, request), findings, draw, results)


def _idle_knobs(experiment: Experiment) -> dict[tuple[str, ...], set[str]]:
    """At each difficulty, those that only another one has."""
    game, levels = experiment.game, levels_of(experiment.cells)
    tables = {level: [cell.scenario for cell in cells] for level, cells in levels.items()}
    names = {level: {knob.name for knob in knobs_in(game, experiment.content, own)} for level, own in tables.items()}
    return {level: set.union(*names.values()) - own for level, own in names.items()}


def _draw(table: pd.DataFrame, whose: list[str]) -> Any:
    from lichsim.workflows.studies.figures import tornado

    return tornado(table, whose)

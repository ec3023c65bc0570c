"""Which values matter most? Each knob moves one step either way, on the same seeds."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from lichsim.analysis.sides import whose_wins
from lichsim.analysis.skills import SKILL_COLUMNS, disagreement, disagreement_in_words
from lichsim.analysis.words import listed, percent, points
from lichsim.batch.experiment import Experiment, File
from lichsim.batch.runner import Progress, progress_notes
from lichsim.batch.variants import MAX_VARIANTS, Variant
from lichsim.core.errors import InputError
from lichsim.core.game import check_cell_count
from lichsim.core.inputs import Listed, Model
from lichsim.store.manifest import BASE_VARIANT
from lichsim.studies.assumptions import study_assumptions
from lichsim.studies.design import (
    Request,
    Skill,
    at_even_levels,
    closing_words,
    levels_of,
    paired,
    play,
    read_request,
    with_notice,
)
from lichsim.studies.knobs import allowed_knobs, moved, value_in_words
from lichsim.studies.study import Study

USUAL_GAMES = 2000
"""For each step of each knob."""
_MOST_NAMED = 3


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
    pool, told = at_even_levels(request, experiment.cells)
    variants, cells, steps, blocked = list(experiment.variants), list(pool), {}, []
    for name, (knob, _) in allowed.items():
        own = [cell for cell in pool if name not in idle[tuple(cell.table.axes.values())]]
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
        request, variants, cells, USUAL_GAMES, len(pool) // len({(Skill.of(c), *c.table.axes.values()) for c in pool})
    )
    won: dict[Any, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for number, cell in enumerate(cells):
        won[Skill.of(cell), tuple(cell.table.axes.items())][cell.variant].append(results._source.won[number])
    rows = []
    for (skill, level), series in sorted(won.items(), key=lambda item: request.skills.index(item[0][0])):
        own_rows = [
            {**skill._asdict(), **dict(level), **steps[name], **paired(series[name], series[BASE_VARIANT])}
            for name in series
            if name != BASE_VARIANT
        ]
        reach: dict[str, float] = defaultdict(float)
        for row in own_rows:
            reach[row["knob"]] = max(reach[row["knob"]], abs(row["difference"]))
        rows += sorted(own_rows, key=lambda row: (-reach[row["knob"]], row["knob"]))
    table = pd.DataFrame(rows)
    table["disagree"] = disagreement(table, ["knob", "step", *experiment.game.axes * request.names_a_level])
    findings = [
        *_largest(request, table),
        *disagreement_in_words(list(table.loc[table["disagree"], "knob"])),
        *[f"These steps leave no playable game, and are left out: {', '.join(blocked)}."] * bool(blocked),
        *elsewhere,
        *told,
        *closing_words(request, [variant.content for variant in variants], results),
    ]
    draw = functools.partial(_draw, table, whose_wins(results._source, []))
    return Study(with_notice(table, request), findings, draw, results)


def _idle_knobs(experiment: Experiment) -> dict[tuple[str, ...], set[str]]:
    """At each difficulty, those that only another one has."""
    game, levels = experiment.game, levels_of(experiment.cells)
    tables = {level: [cell.table for cell in cells] for level, cells in levels.items()}
    names = {level: {knob.name for knob in game.knobs(experiment.content, own)} for level, own in tables.items()}
    return {level: set.union(*names.values()) - own for level, own in names.items()}


def _largest(request: Request[_Keys], table: pd.DataFrame) -> Iterator[str]:
    axes = list(request.experiment.game.axes)
    for _, rows in table.groupby([*SKILL_COLUMNS, *axes], sort=False):
        first = rows.iloc[0]
        # The largest of many is chosen after the fact, so it must clear 0 by half its interval again.
        clear = rows[rows["difference"].abs() > 0.75 * (rows["ci_high"] - rows["ci_low"])]
        top = clear.sort_values("difference", key=abs, ascending=False).drop_duplicates("knob").head(_MOST_NAMED)
        moves = [
            f"{row['knob']} from {row['from']} to {row['to']} ({points(row['difference'])})"
            for _, row in top.iterrows()
        ]
        who = " on ".join([str(Skill(*first[SKILL_COLUMNS])), *first[axes]])
        said = f"The largest effects, in points: {listed(moves)}." if moves else "No step stands clear of luck."
        yield f"{who} wins {percent(first['baseline_rate'])}. {said}"


def _draw(table: pd.DataFrame, whose: list[str]) -> Any:
    from lichsim.studies.figures import tornado

    return tornado(table, whose)

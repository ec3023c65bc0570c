"""Turns the games of `sensitivity` into its table, the ranks of the knobs, and its findings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.caveats.skills import SKILL_COLUMNS, across_skills_in_words, disagreement, skill_on_level
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.sides import whose_wins
from lichsim.analysis.statistics.claims import MARGIN, p_above, p_below, possible_ranks
from lichsim.analysis.statistics.contrasts import contrast
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.differences import Comparison, judged, notes_on, resolution_in_words
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import counted, some_of
from lichsim.workflows.studies.pairs import end_to_end, paired
from lichsim.workflows.studies.request import Skill, cells_by

_MOST_NAMED = 3


def judge_steps(
    dataset: Dataset, steps: Mapping[str, Mapping[str, Any]], skills: Sequence[Skill], shares_a_level: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each step at each skill level, and the findings. `steps` has each variant's own columns."""
    columns = [*SKILL_COLUMNS, *dataset.axes]
    cells = cells_by(dataset, [*columns, "variant"])
    settings = sorted(cells_by(dataset, columns), key=lambda values: skills.index(Skill(*values[: len(SKILL_COLUMNS)])))
    panels, contests = [], []
    for setting in settings:
        key, base = dict(zip(columns, setting, strict=True)), cells[*setting, BASE_VARIANT]
        played = [name for name in steps if (*setting, name) in cells]
        if played:
            panels.append(
                _largest_first(
                    [paired(dataset, {**key, **steps[name]}, cells[*setting, name], base) for name in played]
                )
            )
            contests.append(_p_of_mattering_more(dataset, _rankable(panels[-1]), base))
    comparisons = [row for panel in panels for row in panel]
    table = judged(comparisons, MARGIN, *dataset.metric.verdicts)
    ranks = [
        by_knob.get(row.key["knob"], (None, None))
        for panel, (best, worst) in zip(panels, possible_ranks(contests), strict=True)
        for by_knob in [dict(zip(_knobs_of(_rankable(panel)), zip(best, worst, strict=True), strict=True))]
        for row in panel
    ]
    table[["rank", "worst_rank"]] = pd.DataFrame(ranks, dtype="Int64")
    table["disagree"] = disagreement(table, ["knob", "step", *(dataset.axes if shares_a_level else [])])
    findings = [
        *(_finding(rows, dataset, len(table)) for _, rows in table.groupby(columns, sort=False)),
        *across_skills_in_words(table, "knob"),
        *whose_wins(dataset, []),
        *capped_notes_on(dataset),
        *notes_on(dataset, comparisons, table),
    ]
    return table, findings


def _knobs_of(rows: Sequence[Comparison]) -> list[str]:
    return list(dict.fromkeys(row.key["knob"] for row in rows))


def _rankable(rows: Sequence[Comparison]) -> list[Comparison]:
    """Leave out the knobs of abilities that the bot never used, since nothing is known of how much they matter."""
    unknown = {row.key["knob"] for row in rows if row.evidence.unused}
    return [row for row in rows if row.key["knob"] not in unknown]


def _largest_first(rows: list[Comparison]) -> list[Comparison]:
    """Sort the rows by knob, starting with the knob whose step moves the win rate most."""
    reach: dict[str, float] = {}
    for row in rows:
        reach[row.key["knob"]] = max(reach.get(row.key["knob"], 0), abs(row.evidence.difference.value))
    return sorted(rows, key=lambda row: (-reach[row.key["knob"]], row.key["knob"]))


def _p_of_mattering_more(dataset: Dataset, rows: Sequence[Comparison], base: list[int]) -> Array:
    """Return, for each pair of knobs, the p-value of the claim that the first moves the win rate further.

    One knob matters more than another if one of its steps does more, either way, than each step of the other.
    """
    if not rows:
        return np.zeros((0, 0))
    baseline, deal = end_to_end(dataset, base)
    series = [baseline, *(end_to_end(dataset, row.cells.index.tolist())[0] for row in rows)]
    effects = contrast(series, np.column_stack([np.full(len(rows), -1.0), np.eye(len(rows))]), deal)
    gaps, sums = effects.pairwise(), effects.pairwise(sign=1)
    # |a| > |b| exactly when a - b and a + b have the same sign.
    is_larger = np.minimum(np.maximum(p_above(gaps), p_above(sums)), np.maximum(p_below(gaps), p_below(sums)))
    steps = [[place for place, row in enumerate(rows) if row.key["knob"] == knob] for knob in _knobs_of(rows)]
    than_all = np.column_stack([is_larger[:, places].max(axis=1) for places in steps])
    return np.array([len(places) * than_all[places].min(axis=0) for places in steps])


def _finding(rows: pd.DataFrame, dataset: Dataset, family_size: int) -> str:
    """Say which knobs matter to one skill level on one difficulty."""
    first, metric = rows.iloc[0], dataset.metric
    who = skill_on_level(first.to_dict(), dataset.axes)
    base = f"With nothing changed, {who} {metric.scores(metric.level(first['baseline_rate']))}."
    clear = rows[rows["verdict"].isin(metric.verdicts)]
    clear = clear.sort_values("difference", key=abs, ascending=False, kind="stable").drop_duplicates("knob")
    if clear.empty:
        missed = f" {resolution_in_words(rows, family_size, metric)}" if (rows["verdict"] != "same").any() else ""
        return f"No step {metric.moves('')}.{missed} {base}"
    sentences = [
        f"Moving {row['knob']} from {row['from']} to {row['to']} {metric.moves(row['verdict'])} "
        f"by {metric.size_of(row)}."
        for row in clear.head(_MOST_NAMED).to_dict("records")
    ]
    if len(clear) > len(sentences):
        sentences.append(f"The table has {counted(len(clear) - len(sentences), 'more knob')} with a clear effect.")
    leaders = list(rows.loc[rows["rank"].isin([1]), "knob"].unique())
    if len(leaders) > 1:
        sentences.insert(0, f"The knobs tied for mattering most are {some_of(leaders, _MOST_NAMED)}.")
    elif rows["worst_rank"].isin([1]).any() and rows.dropna(subset="rank")["knob"].nunique() > 1:
        sentences.insert(0, f"The knob that matters most is {leaders[0]}.")
    return " ".join([*sentences, base])

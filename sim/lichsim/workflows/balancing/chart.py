"""Draws where each design stands among its rivals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.figures.forests import dots_with_bars
from lichsim.analysis.figures.style import BLUE, GREEN, GREY, PALE, Chart, label, points_formatter, styled
from lichsim.analysis.statistics.claims import Evidence
from lichsim.analysis.statistics.contrasts import contrast, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import blank_for
from lichsim.analysis.words import ASSUMED_MARK, marked
from lichsim.text import capitalized
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Trial, Wins
from lichsim.workflows.balancing.verdicts import CHANGED, who_plays

_MOST_PANELS, _MOST_DESIGNS = 4, 50
_LOOKS = {"on trial": (BLUE, "o"), "with the fix": (GREEN, "D"), "boxed": (GREY, "s")}


def _places(dataset: Dataset, trial: Trial, where: PlayedBy, design: Contender) -> Iterator[dict[str, float]]:
    """Yield how far a design, and then each rival, is above the average of the rivals that make the range.

    A rival never partners itself, so its own win rate would count its partners too. Each is placed by its gap to the
    design instead, beside the same teams.
    """
    own = trial.wins(dataset, where, design)

    def in_line(wins: Wins, teams: Wins) -> Array:
        return trial.in_line(
            wins[team] if team in teams else np.full_like(own[team], blank_for(own[team])) for team in own
        )

    rivals = [trial.wins(dataset, where, trial.rival_of(design, key)) for key in trial.rivals]
    series = [*(in_line(own, wins) for wins in rivals), *(in_line(wins, wins) for wins in rivals)]
    sets_range = np.isin(trial.rivals, trial.range_setters)
    average = np.zeros(len(rivals))
    average[sets_range] = equally(sets_range.sum())
    of_gaps = average - np.vstack([np.zeros(len(rivals)), np.eye(len(rivals))])
    found = contrast(series, np.hstack([of_gaps, -of_gaps]), trial.deal)
    return (found.estimate(number).columns("place") for number in range(len(of_gaps)))


def _rows(dataset: Dataset, trial: Trial, where: PlayedBy, fixes: Mapping[str, Sequence[Evidence]]) -> pd.DataFrame:
    """Return a row for each mark of one panel."""
    rows: list[dict[str, Any]] = []
    for design in trial.designs[:_MOST_DESIGNS]:
        own, *theirs = _places(dataset, trial, where, design)
        for key, place in zip(trial.rivals, theirs, strict=True) if not rows else ():
            name = marked(label(trial.pieces[key].name + CHANGED * (key in trial.changed)), trial.pieces[key].assumed)
            rows.append({"id": key, "name": name, "role": "boxed", "sets_range": key in trial.range_setters, **place})
        name = label(trial.name_of(design), 70)
        rows.append({"id": str(design), "name": name, "role": "on trial", "sets_range": False, **own})
        if where == trial.lead and design == Contender(design.key) and (gaps := fixes.get(design.key)):
            mean: Any = pd.DataFrame([evidence.difference.columns("place") for evidence in gaps]).mean().to_dict()
            rows.append(
                {"id": f"{design} fixed", "name": f"{name}, fixed", "role": "with the fix", "sets_range": False, **mean}
            )
    return pd.DataFrame(rows)


def balance_chart(
    dataset: Dataset, trial: Trial, fixes: Mapping[str, Sequence[Evidence]], settings: Sequence[PlayedBy]
) -> Chart:
    """Draw a panel for each of these settings. `fixes` holds each fixed design's gaps to the rivals."""
    panels = {where: _rows(dataset, trial, where, fixes) for where in settings[:_MOST_PANELS]}
    shown = next(iter(panels.values())).sort_values("place", ascending=False, kind="stable")
    lines, kind, metric = list(shown["id"]), trial.kind, trial.metric
    others = "against the same opponents" if trial.is_competitive else "beside the same heroes"
    legend: dict[str, Any] = {"the box's range": Patch(color=PALE)}
    with styled():
        width = max(7.0, 3.2 * len(panels) + shown["name"].str.len().max() / 13)
        chart = Chart(figsize=(width, 1 + 0.25 * len(lines)), layout="constrained")
        grid = chart.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False).ravel()
        for axes, (where, rows) in zip(grid, panels.items(), strict=True):
            boxed = rows.loc[rows["sets_range"], "place"].dropna()
            if len(boxed):
                axes.axvspan(boxed.min(), boxed.max(), color=PALE, zorder=0)
            for role, (colour, marker) in _LOOKS.items():
                if len(own := rows[rows["role"] == role]):
                    dots_with_bars(axes, own, "place", own["id"].map(lines.index), color=colour, marker=marker)
                    legend[role] = Line2D([], [], color=colour, marker=marker)
            axes.set_yticks(range(len(lines)), list(shown["name"]), size=9)
            axes.set(
                ylim=(len(lines) - 0.4, -0.6),
                xlabel=capitalized(f"points of {metric.noun}") if metric.is_share else metric.axis,
                title=label(capitalized(who_plays(where))),
            )
            axes.tick_params(axis="y", length=0)
            axes.xaxis.set_major_formatter(points_formatter(metric.is_share))
        notes = [
            f"Right of 0, the {metric.noun} is higher than with the average boxed {kind.word}, {others} and "
            "on the same cards and dice. Each line shows where the true value probably lies (a 95% interval).",
            *[f"{ASSUMED_MARK} Rests on assumed values."] * any(trial.pieces[key].assumed for key in trial.rivals),
            *[f"Only the first {_MOST_DESIGNS} designs are drawn."] * (len(trial.designs) > _MOST_DESIGNS),
            *[f"Only the first {_MOST_PANELS} panels are drawn."] * (len(settings) > _MOST_PANELS),
            *["The boxed ones are drawn as they are without the sweep. Each design is placed among its own rivals."]
            * any(trial.rival_of(design, trial.rivals[0]) != Contender(trial.rivals[0]) for design in trial.designs),
            *capped_notes_on(dataset),
            *filter(None, [dataset.metadata.notice]),
        ]
        subject = trial.name_of(trial.designs[0]) if len(trial.designs) == 1 else "The designs on trial"
        chart.frame(f"{label(subject)} among the boxed {kind.table}", legend, notes)
    return chart

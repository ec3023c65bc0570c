"""Draws how the win rate responds to a swept value."""

from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from lichsim.analysis.caveats.skills import SKILL_COLUMNS
from lichsim.analysis.figures import forests
from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.rates import BARS
from lichsim.analysis.figures.style import COLOURS, GREY, MARKERS, label
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.sweeps import swept_keys, swept_value
from lichsim.analysis.words import group_in_words
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import capitalized

_MOST_COLOURS, _MOST_IN_A_LEGEND = len(COLOURS) - 1, 24


def _skill_label(row: Mapping[Any, Any]) -> str:
    return group_in_words({name: row[name] for name in SKILL_COLUMNS if name in row})


def _curves(answer: Answer, column: str, title: str, heading: str, notes: list[str]) -> Drawing:
    """Draw `column` along the first swept key, with a line for each named variant and each value of the other keys."""
    manifest, table = answer.dataset.manifest, answer.table
    across, *others = swept_keys(manifest)
    places = {name: swept_value(manifest, name, across) for name in manifest.variants}
    is_numeric = all(type(place) is int for place in places.values())
    ticks = list(dict.fromkeys(places.values()))

    def line_of(variant: str) -> tuple[Any, ...]:
        return manifest.variants[variant].family, *(swept_value(manifest, variant, key) for key in others)

    lines = sorted(set(map(line_of, manifest.variants)), key=lambda line: [_in_order(value) for value in line])
    skills = list(dict.fromkeys(map(_skill_label, table.to_dict("records"))))
    together = [name for name in SKILL_COLUMNS if name in table and len(lines) * len(skills) <= _MOST_COLOURS]
    count = len(lines) * (len(skills) if together else 1)

    def draw(panel: Panel) -> None:
        axes, rows = panel.axes, panel.table
        if column == "difference":
            zeros = dict.fromkeys((column, "ci_low", "ci_high"), 0.0)
            starts = rows.drop_duplicates([*together, "baseline"]).assign(variant=rows["baseline"], **zeros)
            rows = pd.concat([rows, starts])
            axes.axhline(0, color=GREY, linewidth=1, zorder=1)
        curves: dict[tuple[int, int], list[Any]] = {}
        for row in rows.to_dict("records"):
            place = places[row["variant"]] if is_numeric else ticks.index(places[row["variant"]])
            key = skills.index(_skill_label(row)) if together else 0, lines.index(line_of(row["variant"]))
            curves.setdefault(key, []).append((place, row[column], row["ci_low"], row["ci_high"]))
        for (skill, line), points in sorted(curves.items()):
            number, (family, *values) = skill * len(lines) + line, lines[line]
            colour = (
                COLOURS[number] if count <= _MOST_COLOURS else matplotlib.colormaps["viridis"](0.9 * number / count)
            )
            x, y, low, high = np.array(sorted(points)).T
            look: dict[str, Any] = {"color": colour, "marker": MARKERS[number % len(MARKERS)], "capsize": 3}
            drawn = axes.errorbar(x, y, np.abs([y - low, high - y]), ls="-" if is_numeric else "none", **look)
            words = [skills[skill] if together else "", family if family != BASE_VARIANT else ""]
            name = ", ".join(
                filter(None, [*words, *(f"{key} = {value}" for key, value in zip(others, values, strict=True))])
            )
            if count <= _MOST_IN_A_LEGEND or number in (0, count - 1):
                panel.legend[label(name or family, 70)] = drawn.lines[0]
        if is_numeric:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        else:
            axes.set_xticks(range(len(ticks)), [label(tick, 24) for tick in ticks], rotation=20, ha="right")
        axes.set(xlabel=label(across, 60), ylabel=heading)
        axes.grid(axis="y")
        if column == "difference":
            panel.show_points("y", answer.dataset.metric.is_share)
        else:
            axes.set_ylim(-0.03, 1.03)
            panel.show_percent("y")

    base_note = f"The base has {across} = {places[BASE_VARIANT]}."
    return Drawing(title, draw, (5.2, 3.6), [*notes, f"{base_note} {BARS}"], ["variant", *together])


def _in_order(value: Any) -> tuple[Any, ...]:
    """Return a sort key that puts numbers before texts, and the base before other variants."""
    return isinstance(value, str), value != BASE_VARIANT, value


def response(answer: Answer) -> Drawing:
    """Draw the win rate at each point of a sweep."""
    return _curves(answer, "win_rate", "Win rate over the sweep", "Win rate", [])


def comparison(answer: Answer) -> Drawing:
    """Draw the differences from a baseline: as a curve if they are over a sweep, and otherwise as rows."""
    if answer.subject != "variant" or not swept_keys(answer.dataset.manifest):
        return forests.comparison(answer)
    metric = answer.dataset.metric
    title = f"{capitalized(metric.noun)} compared with {label(answer.table['baseline'].iloc[0])}, over the sweep"
    notes = ["Each point is compared with the baseline on the same cards and dice."]
    return _curves(answer, "difference", title, "Difference, in points" if metric.is_share else "Difference", notes)

"""Draws forest plots, which have a row for each lineup, hero, component or comparison, with a dot and its interval."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lichsim.analysis.dataset import PLAYER_COLUMNS
from lichsim.analysis.display import synergy_in_points
from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.rates import BARS, heatmap
from lichsim.analysis.figures.style import BLUE, GREY, PALE, label, points_formatter
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import ASSUMED_MARK, marked, ranks_in_words, value_in_words
from lichsim.text import capitalized, listed

MOST_ROWS = 120


def forest_inches(names: Sequence[object], rows: int, row_height: float, plot_width: float) -> tuple[float, float]:
    """Return the size of a panel with that many rows, and with room for the longest name."""
    width = plot_width + max(len(label(name)) for name in names) / 14.5
    return max(width, 4.6), 1.15 + row_height * max(2, min(rows, MOST_ROWS))


def most_rows(answer: Answer) -> int:
    """Return the number of rows in the answer's largest group."""
    return int(answer.table.groupby(answer.groups).size().max()) if answer.groups else len(answer.table)


def ends(rows: pd.DataFrame) -> pd.DataFrame:
    """Return all the rows if they fit in a panel, or else the first and the last ones."""
    return rows if len(rows) <= MOST_ROWS else pd.concat([rows.head(MOST_ROWS // 2), rows.tail(MOST_ROWS // 2)])


def cut_note(rows: int) -> list[str]:
    """Return a note that rows were left out, if there are too many to draw."""
    return [f"Only the first and last {MOST_ROWS // 2} rows are drawn."] if rows > MOST_ROWS else []


def dots_with_bars(axes: Axes, rows: pd.DataFrame, column: str, places: Any, **look: Any) -> Any:
    """Draw each row's value and interval. A row whose games were all capped has an interval and no value."""
    width = look.pop("elinewidth", None)
    axes.hlines(places, rows["ci_low"], rows["ci_high"], color=look["color"], linewidth=width)
    return axes.plot(rows[column], places, linestyle="none", **look)[0]


def dots(panel: Panel, rows: pd.DataFrame, column: str, places: Any, **look: Any) -> Any:
    """Draw each row's value and interval in a panel, and return the artist for the legend."""
    return dots_with_bars(panel.axes, rows, column, places, **look)


def name_rows(panel: Panel, names: Sequence[object], heading: str, aside: Sequence[str] = (), what: str = "") -> None:
    """Label a panel's rows with `names` on the left, and with any `aside` on the right under the heading `what`."""
    axes = panel.axes
    axes.set_yticks(range(len(names)), [label(name) for name in names], size=8.5)
    axes.set(ylim=(len(names) - 0.4, -0.6), ylabel=heading)
    axes.tick_params(axis="y", length=0)
    axes.grid()
    axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    if aside:
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(names)), aside, size=8.5, color=GREY)
        right.set_ylabel(what, color=GREY)
        right.tick_params(length=0)
        right.spines[:].set_visible(False)


def lineups(answer: Answer) -> Drawing:
    """Draw each lineup's win rate and the ranks that it could have."""
    looks: dict[bool, tuple[str, dict[str, Any]]] = {
        True: ("best, or tied with it", {"color": BLUE, "marker": "D"}),
        False: ("clearly behind", {"color": GREY, "marker": "o", "markerfacecolor": "white"}),
    }

    def draw(panel: Panel) -> None:
        rows = ends(panel.table)
        for is_tied, (name, look) in looks.items():
            if (chosen := rows["tied_with_best"].to_numpy() == is_tied).any():
                panel.legend[name] = dots(panel, rows[chosen], "win_rate", np.flatnonzero(chosen), **look)
        ranks = list(map(ranks_in_words, rows["rank"], rows["worst_rank"]))
        name_rows(panel, list(rows["lineup"]), "Lineup", ranks, "Possible ranks")
        panel.axes.set_xlabel("Win rate")
        panel.show_percent("x")

    rows = most_rows(answer)
    notes = [
        f"{BARS} A lineup gets a range of ranks when these games cannot tell it from its neighbours.",
        *cut_note(rows),
    ]
    inches = forest_inches(list(answer.table["lineup"]), max(rows, 5), 0.19, 3.9)
    return Drawing("Lineups by win rate", draw, inches, notes, shares_x=False)


def _effects(answer: Answer, key: str, title: str, heading: str, meaning: str, doubt: str) -> Drawing:
    """Draw the effect of each hero or component in the column `key`. `doubt` explains the mark for assumed values."""

    def draw(panel: Panel) -> None:
        keys = list(dict.fromkeys(panel.table[key]))
        everyone = list(panel.players())
        for number, (name, look, rows) in enumerate(everyone):
            shift = (number - (len(everyone) - 1) / 2) * 0.6 / len(everyone)
            places, is_clear = np.array([keys.index(piece) + shift for piece in rows[key]]), rows["clear"].to_numpy()
            dots(panel, rows[~is_clear], "effect", places[~is_clear], **look, markerfacecolor="white")
            panel.legend[name] = dots(panel, rows[is_clear], "effect", places[is_clear], **look)
        pieces = panel.table.drop_duplicates(key)
        name_rows(panel, list(map(marked, pieces["name"], pieces["assumed"])), heading)
        panel.axes.axvline(0, color=GREY, linewidth=1, zorder=1)
        panel.axes.set_xlabel("Effect, in points of win rate")
        panel.show_points()

    table = answer.table
    notes = [
        f"{meaning} {BARS}",
        "An effect with a hollow mark may be due to chance.",
    ]
    if table["assumed"].any():
        notes.append(f"{ASSUMED_MARK} {doubt}")
    row_height = 0.2 + 0.08 * table.groupby(PLAYER_COLUMNS).ngroups
    return Drawing(
        title, draw, forest_inches(list(table["name"]), table[key].nunique(), row_height, 3.7), notes, PLAYER_COLUMNS
    )


def heroes(answer: Answer) -> Drawing:
    """Draw each hero's effect on the win rate."""
    meaning = "Right of 0, teams win more often with this hero than with an average one."
    return _effects(
        answer, "hero", "How each hero changes the win rate", "Hero", meaning, "Rests on assumed abilities."
    )


def components(answer: Answer) -> Drawing:
    """Draw the effect on the win rate of each component that set-up draws."""
    meaning = "Right of 0, games are won more often when set-up draws this one than when it draws another."
    title = f"How the {answer.subject} change the win rate"
    return _effects(answer, "component", title, answer.subject.capitalize(), meaning, "Rests on assumed values.")


def synergy(answer: Answer) -> Drawing:
    """Draw a heat map of what each pair of heroes adds, in points of win rate."""
    table = synergy_in_points(answer.table)
    known = {*table["hero"], *table["partner"]}
    keys = [hero for hero in answer.dataset.metadata.heroes if hero in known]
    names = [marked(label(hero, 20), answer.dataset.metadata.heroes[hero].assumed) for hero in keys]
    # A scale no finer than the noise keeps luck from looking like a pattern.
    limit = max(table["synergy"].abs().max(), (table["ci_high"] - table["ci_low"]).median(), 0.025)

    def draw(panel: Panel) -> None:
        values = np.full((len(keys) - 1, len(keys) - 1), np.nan)
        texts = [[""] * len(values) for _ in values]
        for row in table.loc[panel.table.index].to_dict("records"):
            down, across = keys.index(row["partner"]) - 1, keys.index(row["hero"])
            values[down, across] = row["synergy"]
            texts[down][across] = f"{100 * row['synergy']:+.1f}{'*' if row['clear'] else ''}"
        image = heatmap(panel, values, texts, cmap="RdBu", vmin=-limit, vmax=limit)
        panel.axes.figure.colorbar(image, label="Points of win rate", format=points_formatter(), shrink=0.8, aspect=25)
        panel.axes.set_xticks(range(len(values)), names[:-1], rotation=30, ha="right", rotation_mode="anchor")
        panel.axes.set_yticks(range(len(values)), names[1:])
        panel.axes.set(xlabel="Hero", ylabel="Partner")

    notes = [
        "Each square shows how many points more, or less, a pair wins than its heroes' separate strengths predict.",
        "* More than chance would explain.",
    ]
    if any(name.endswith(ASSUMED_MARK) for name in names):
        notes.append(f"{ASSUMED_MARK} Rests on assumed abilities.")
    inches = (1.3 + max(map(len, names)) / 13 + 0.54 * max(len(keys) - 1, 5), 1.6 + 0.38 * len(keys))
    return Drawing("How well pairs of heroes work together", draw, inches, notes)


def comparison(answer: Answer) -> Drawing:
    """Draw each difference from the baseline, with its verdict."""
    table, column, metric = answer.table, answer.subject, answer.dataset.metric
    names = table[column].map(lambda value: value_in_words(column, value))
    baselines = table["baseline"].map(lambda value: value_in_words(column, value))
    if baselines.nunique() > 1:
        names += " against " + baselines

    def draw(panel: Panel) -> None:
        rows = ends(panel.table)
        margin = answer.margin * (1 if metric.is_share else rows["baseline_mean"].abs().min())
        panel.axes.axvspan(-margin, margin, color=PALE, zorder=0)
        panel.legend[f"the same, within {100 * answer.margin:g}{metric.unit or '%'}"] = Patch(color=PALE)
        panel.axes.axvline(0, color=GREY, linewidth=1, zorder=1)
        dots(panel, rows, "difference", range(len(rows)), color=BLUE, marker="o")
        row_names = list(names[rows.index])
        verdicts = [reason or verdict for verdict, reason in zip(rows["verdict"], rows["reason"], strict=True)]
        name_rows(panel, row_names, column.capitalize(), verdicts, "Verdict")
        panel.axes.set_xlabel(metric.axis)
        panel.show_points(is_share=metric.is_share)

    title, rows = (
        f"{capitalized(metric.noun)} compared with {label(listed(list(baselines.unique())))}",
        most_rows(answer),
    )
    return Drawing(title, draw, forest_inches(list(names), max(rows, 3), 0.24, 4.6), [BARS, *cut_note(rows)])

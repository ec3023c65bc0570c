"""Draws win rates by difficulty and player count, and holds the heat map that other figures use too."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.dataset import PLAYER_COLUMNS
from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.style import BLUE, INK, VERMILION, label
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.trajectories import finishes_in_words
from lichsim.analysis.words import interval_in_words, percent, value_in_words

BARS = "Each bar shows where the true value probably lies (a 95% interval). A short bar hides behind its mark."


def levels_of(answer: Answer, column: str) -> list[Any]:
    """Return the values of a cell column that the table has, in the run's order."""
    shown = set(answer.table[column])
    return [value for value in answer.dataset.cells[column].drop_duplicates().sort_values() if value in shown]


def _level_axis(panel: Panel) -> list[Any]:
    """Put the values of the answer's subject along the x axis, and return them."""
    column = panel.answer.subject
    levels = levels_of(panel.answer, column)
    names = [label(value_in_words(column, level), 20) for level in levels]
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(names) * max(map(len, names)) > 48 else {}
    panel.axes.set_xticks(range(len(levels)), names, **slant)
    panel.axes.set(xlim=(-0.5, len(levels) - 0.5), xlabel=column.capitalize())
    return levels


def _rate_line(panel: Panel, rows: pd.DataFrame, column: str, name: str, look: dict[str, Any]) -> None:
    """Draw one line of rates over the answer's subject. The rates are written out if there is room."""
    levels = _level_axis(panel)
    rate = rows[column].to_numpy()
    errors = np.abs([rate - rows["ci_low"], rows["ci_high"] - rate])
    places = [levels.index(level) for level in rows[panel.answer.subject]]
    panel.legend[name] = panel.axes.errorbar(places, rate, errors, capsize=3, **look).lines[0]
    if len(panel.table) <= 2 * len(levels):
        # Labels go on the side away from the other line, and out of the way of their own.
        middle, falls = panel.table.groupby(panel.answer.subject)[column].mean(), rate[-1] <= rate[0]
        for place, level, value in zip(places, rows[panel.answer.subject], rate, strict=True):
            is_above = value > middle[level] or (value == middle[level] and len(panel.legend) == 1)
            shift, side = (7, "left") if is_above == falls else (-7, "right")
            offset: dict[str, Any] = {"xytext": (shift, 4 if is_above else -12), "textcoords": "offset points"}
            panel.axes.annotate(percent(value), (place, value), size=8.5, color=look["color"], ha=side, **offset)
    top = 1 if column == "win_rate" else max(0.1, panel.answer.table["ci_high"].max())
    panel.axes.set_ylim(-0.09 * top, 1.07 * top)
    panel.axes.grid(axis="y")
    panel.show_percent("y")


def difficulty(answer: Answer) -> Drawing:
    """Draw a line of win rates over the difficulties for each policy."""

    def draw(panel: Panel) -> None:
        for name, look, rows in panel.players():
            _rate_line(panel, rows, "win_rate", name, look)
        panel.axes.set_ylabel("Win rate")

    return Drawing(f"Win rate by {answer.subject}", draw, (5.2, 3.6), [BARS], [*PLAYER_COLUMNS, answer.subject])


def finishes(answer: Answer) -> Drawing:
    """Draw the shares of wins that are narrow, and that are comebacks, over the difficulties."""
    looks = {"narrow": ("narrow wins", BLUE, "o"), "comeback": ("comebacks", VERMILION, "s")}

    def draw(panel: Panel) -> None:
        for finish, (name, colour, marker) in looks.items():
            rows = panel.table[panel.table["finish"] == finish]
            _rate_line(panel, rows, "share", name, {"color": colour, "marker": marker})
        panel.axes.set_ylabel("Share of wins")

    return Drawing(
        "Narrow wins and comebacks",
        draw,
        (5.2, 3.4),
        [finishes_in_words(answer), BARS],
        [answer.subject],
        marks=answer.subject,
    )


def rate_in_a_square(row: Mapping[Any, Any], mark: str = "") -> str:
    """Write a row's win rate above its interval, to fit a square of a heat map."""
    interval = interval_in_words(row["ci_low"], row["ci_high"], percent).replace("%", "")
    return f"{percent(row['win_rate'])}{mark}\n{interval}"


def heatmap(panel: Panel, values: np.ndarray[Any, Any], texts: Sequence[Sequence[str]], **colouring: Any) -> Any:
    """Draw a grid of coloured squares. Each square says its value, so the colour is only a guide."""
    axes = panel.axes
    image = axes.pcolormesh(
        np.arange(values.shape[1] + 1) - 0.5, np.arange(len(values) + 1) - 0.5, values, ec="white", lw=1, **colouring
    )
    axes.invert_yaxis()
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            is_dark = np.dot(image.cmap(image.norm(value))[:3], (0.3, 0.59, 0.11)) < 0.5
            axes.text(
                column, row, texts[row][column], ha="center", va="center", size=8.5, c="white" if is_dark else INK
            )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return image


def players(answer: Answer) -> Drawing:
    """Draw a heat map of win rates by player count and difficulty."""
    counts, levels = levels_of(answer, "players"), levels_of(answer, answer.subject)
    has_levels = answer.subject != "players"

    def draw(panel: Panel) -> None:
        values = np.full((len(counts), len(levels) if has_levels else 1), np.nan)
        texts = [[""] * values.shape[1] for _ in counts]
        for row in panel.table.to_dict("records"):
            down, across = counts.index(row["players"]), levels.index(row[answer.subject]) if has_levels else 0
            values[down, across] = row["win_rate"]
            texts[down][across] = rate_in_a_square(row)
        heatmap(panel, values, texts, cmap="Blues", vmin=0, vmax=1)
        if has_levels:
            _level_axis(panel)
        else:
            panel.axes.set(xticks=[], xlabel="Win rate")
        panel.axes.set_yticks(range(len(counts)), ["solo" if count == 1 else str(count) for count in counts])
        panel.axes.set_ylabel("Players")

    inches = (max(4.6, 1 + 1.05 * len(levels)), 1.1 + 0.5 * len(counts))
    notes = ["Each square gives the win rate and its 95% interval. Darker is easier."]
    return Drawing("Win rate by player count", draw, inches, notes, ["players", answer.subject])

"""Draws advice on a position, and the chance of winning through a game."""

from collections.abc import Mapping

import pandas as pd

from lichsim.analysis.figures.forests import dots_with_bars
from lichsim.analysis.figures.style import BLUE, Chart, label, styled
from lichsim.workflows.advice.estimates import Chance

_MOST_MOVES = 15


def moves_chart(rows: pd.DataFrame, note: str) -> Chart:
    """Draw the chance of winning after each of the best moves."""
    rows = rows.head(_MOST_MOVES)
    with styled():
        chart = Chart(figsize=(7.5, 0.8 + 0.3 * len(rows)), layout="constrained")
        axes, places = chart.add_subplot(), range(len(rows))
        dots_with_bars(axes, rows, "win_rate", places, color=BLUE, marker="o")
        axes.set_yticks(places, list(map(label, rows["action"])))
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Chance of winning")
        axes.xaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 3):g}%")
        axes.grid(axis="x")
        chart.frame("The best first moves", {}, ["Each bar is a 95% range.", note])
    return chart


def chances_chart(curve: Mapping[int, Chance], note: str) -> Chart:
    """Draw the chance of winning at the start of each turn."""
    rates, lows, highs = zip(*curve.values(), strict=True)
    with styled():
        chart = Chart(figsize=(7.5, 3), layout="constrained")
        axes = chart.add_subplot()
        axes.fill_between(list(curve), lows, highs, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(list(curve), rates, color=BLUE, marker="o")
        axes.set(ylim=(-0.02, 1.02), xlabel="Turn")
        axes.locator_params(axis="x", integer=True)
        axes.yaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
        axes.grid(axis="y")
        chart.frame("The chance of winning, turn by turn", {}, ["The band is a 95% range.", note])
    return chart

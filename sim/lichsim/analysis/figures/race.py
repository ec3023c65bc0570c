"""Draws a race, round by round."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.style import BLUE, COLOURS, GREY, INK, label
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.tables.answer import Answer

_DASHES = ("-", "--", "-.", ":")
_STILL_PLAYING = 0.02
"""The axis of rounds ends when a smaller share of the games than this is still going."""


def _round_axis(panel: Panel, last: int) -> None:
    panel.axes.set(xlim=(0.5, last + 0.5), xlabel="Round")
    panel.axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    panel.axes.grid(axis="y")


def progress(answer: Answer) -> Drawing:
    """Draw each entrant's mean value on a track after each round."""
    track = next(track for track in answer.dataset.metadata.race if track.name == answer.subject)
    table, everyone = answer.table, list(answer.table[ENTRANT].unique())
    last = max(2, 1 + int(table["round"].where(table["playing"] > _STILL_PLAYING, 0).max()))

    def draw(panel: Panel) -> None:
        for entrant, rows in panel.table.groupby(ENTRANT, sort=False):
            number = everyone.index(entrant)
            look: dict[str, Any] = {
                "color": COLOURS[number % len(COLOURS)],
                "ls": _DASHES[number % len(_DASHES)],
                "lw": 1.8,
            }
            (panel.legend[label(str(entrant), 24)],) = panel.axes.plot(rows["round"], rows["mean"], **look)
        _round_axis(panel, last)
        panel.axes.set(ylim=(0, 1.02 * track.high), ylabel=f"Mean {track.name}")
        panel.axes.yaxis.set_major_locator(MaxNLocator(8, integer=True))

    notes = ["Values are taken at the end of each player's own turn. A finished game keeps its last values."]
    return Drawing(f"{track.name.capitalize()} by round", draw, (5.4, 3.4), notes)


def leaders(answer: Answer) -> Drawing:
    """Draw how often the leader after each round goes on to win."""

    def draw(panel: Panel) -> None:
        rows = panel.table
        (panel.legend["the leader"],) = panel.axes.plot(rows["round"], rows["win_rate"], ".-", color=BLUE, lw=1.8)
        panel.axes.fill_between(rows["round"], rows["ci_low"], rows["ci_high"], color=BLUE, alpha=0.18, lw=0)
        panel.legend["an even share"] = panel.axes.axhline(rows["even_share"].iloc[0], color=GREY, ls="--", lw=1)
        _round_axis(panel, int(answer.table["round"].max()))
        panel.axes.set(ylim=(0, 1.02), ylabel="Goes on to win")
        panel.show_percent("y")

    notes = [f"Only games with a sole leader in {answer.subject} after that round count. The band is a 95% interval."]
    return Drawing("Does the leader win?", draw, (5.4, 3.4), notes)


def lengths(answer: Answer) -> Drawing:
    """Draw the spread of the games' lengths for each player count."""

    def draw(panel: Panel) -> None:
        axes, rows, places = panel.axes, panel.table, np.arange(len(panel.table))
        panel.legend["middle 80%"] = axes.hlines(places, rows["p10"], rows["p90"], color=BLUE, lw=1.5)
        panel.legend["middle 50%"] = axes.hlines(places, rows["p25"], rows["p75"], color=BLUE, lw=9, alpha=0.5)
        (panel.legend["median"],) = axes.plot(rows["median"], places, "|", color=INK, ms=15, mew=2)
        axes.set_yticks(places, list(map(str, rows["players"])))
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlim=(0, 1.1 * answer.table["p90"].max()))
        axes.set(xlabel="Rounds", ylabel="Players")
        axes.grid(axis="x")

    notes = ["A round is one turn for each player."]
    return Drawing(
        "How long games last", draw, (5.4, 1.3 + 0.35 * answer.table["players"].nunique()), notes, ["players"]
    )

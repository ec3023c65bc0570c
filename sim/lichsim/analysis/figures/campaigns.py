"""Draws a campaign: its story by month, and the worth of its upgrades."""

import numpy as np

from lichsim.analysis.figures.forests import dots, forest_inches, name_rows
from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.rates import BARS
from lichsim.analysis.figures.style import BLUE, COLOURS, GREY, MARKERS, ORANGE, label
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.campaigns import ANY_GAME


def months(answer: Answer) -> Drawing:
    """Draw the wins and each track by month, one above the other."""
    campaign = answer.dataset.metadata.campaign
    tracks = campaign.story if campaign else []

    def draw(panel: Panel) -> None:
        rows, places, height = panel.table, np.arange(len(panel.table)), 1 / (len(tracks) + 2)
        panel.axes.set_axis_off()
        wins = panel.axes.inset_axes((0, 1 - 1.85 * height, 1, 1.8 * height))
        for column, name, colour, marker in (
            ("share_won", "the month is won", BLUE, "o"),
            ("share_won_at_once", "its first game is won", ORANGE, "s"),
        ):
            (panel.legend[name],) = wins.plot(places, rows[column], color=colour, marker=marker)
        wins.set(ylim=(0, 1.06), ylabel="Wins")
        wins.yaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
        charts = [wins]
        for number, name in enumerate(reversed(tracks)):
            charts.insert(1, axes := panel.axes.inset_axes((0, number * height, 1, 0.82 * height)))
            axes.plot(places, rows[name], color=GREY, marker=".")
            axes.set(ylim=(0, 1.15 * answer.table[name].max() or 1), ylabel=name.replace("_", "\n").capitalize())
        for axes in charts:
            axes.set_xticks(places, [label(month, 20)[:3] * (axes is charts[-1]) for month in rows["month"]])
            axes.grid(axis="y")

    notes = ["Below the wins, each line is an average over the campaigns, in the month's last game."]
    return Drawing("The campaign, month by month", draw, (5.6, 1.4 + 0.85 * (len(tracks) + 1)), notes, shares_x=False)


def upgrades(answer: Answer) -> Drawing:
    """Draw what each upgrade is worth, with a mark for each month after which it was taken."""
    campaign, names = answer.dataset.metadata.campaign, list(answer.table["name"].unique())
    times = [own for own in (ANY_GAME, *(campaign.months if campaign else [])) if own in set(answer.table["after"])]

    def draw(panel: Panel) -> None:
        order = list(panel.table["name"].unique())
        for number, month in enumerate(times):
            rows = panel.table[panel.table["after"] == month]
            places = rows["name"].map(order.index) + 0.7 * ((number + 0.5) / len(times) - 0.5)
            look = {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}
            panel.legend[f"after {label(month, 20)}"] = dots(panel, rows, "difference", places, **look)
        name_rows(panel, order, "Upgrade")
        panel.axes.axvline(0, color=GREY, linewidth=1, zorder=1)
        panel.axes.set_xlabel("More games won than without it")
        panel.show_points(is_share=False)

    notes = ["After a month, the team takes one copy. After any game, it takes as many as it likes, whenever it likes."]
    return Drawing("What each upgrade is worth", draw, forest_inches(names, len(names), 0.45, 4.6), [*notes, BARS])

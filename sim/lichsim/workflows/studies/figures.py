"""Draws the studies' figures. Each has a row for each thing that was tried, and a panel for each skill level."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lichsim.analysis.caveats.notes import WHY_NO_VERDICT
from lichsim.analysis.caveats.skills import SKILL_COLUMNS
from lichsim.analysis.figures.forests import dots_with_bars
from lichsim.analysis.figures.style import BLUE, GREY, INK, ORANGE, PALE, Chart, label, points_formatter, styled
from lichsim.analysis.words import NOTICE, group_in_words, percent, ranks_in_words
from lichsim.errors import InputError
from lichsim.text import listed

MOST_ROWS, MOST_PANELS = 60, 16
DISPUTED = "≠"
_PAIRED = (
    "Each bar compares a change with the unchanged game, on the same cards and dice. The thin line shows where the "
    "true value probably lies (a 95% interval). A pale bar is not clearly easier or harder."
)
_PALE_ALPHA = 0.3
Legend = dict[str, Artist]


def _chart(
    table: pd.DataFrame,
    first_row_column: str,
    names: Callable[[pd.DataFrame], Sequence[str]],
    draw: Callable[[Axes, pd.DataFrame, list[str], Legend], None],
    title: str,
    notes: Sequence[str],
    order: Sequence[str] = (),
) -> Chart:
    """Lay out a study's table. The columns before `first_row_column` split it into panels, which `draw` fills.

    `names` gives each row's label, and rows with the same label share a line. Labels in `order` come first.
    """
    notes = [*notes, *_limits(table), *filter(None, [table.attrs.get(NOTICE)])]
    by = list(table.columns[: list(table.columns).index(first_row_column)])
    table = table.assign(row=list(names(table)))
    panels, shown = list(table.groupby(by, sort=False)), list(dict.fromkeys([*order, *table["row"]]))
    if len(panels) > MOST_PANELS:
        raise InputError(f"that would be {len(panels)} panels, and {MOST_PANELS} is the most. Study fewer at once.")
    if len(shown) > MOST_ROWS:
        notes.append(f"Only the first {MOST_ROWS} rows are drawn.")
    shown, across = shown[:MOST_ROWS], min(len(panels), 4)
    down, legend = -(-len(panels) // across), Legend()
    size = (max(6.5, 4 * across + max(map(len, shown)) / 14), down * (1.1 + 0.22 * max(len(shown), 4)))
    with styled():
        chart = Chart(figsize=size, layout="constrained")
        grid = chart.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, (key, rows) in zip(grid, panels, strict=False):
            rows = rows[rows["row"].isin(shown)]
            axes.set_yticks(range(len(shown)), shown, size=8.5)
            axes.set(ylim=(len(shown) - 0.4, -0.6), xlabel="Difference, in points of win rate")
            axes.tick_params(axis="y", length=0)
            axes.tick_params(axis="x", labelbottom=True)
            axes.grid(axis="x")
            axes.xaxis.set_major_formatter(points_formatter())
            axes.set_title(label(group_in_words(dict(zip(by, key, strict=True))), 40))
            draw(axes, rows.assign(place=rows["row"].map(shown.index)), shown, legend)
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        chart.frame(title, legend, notes)
    return chart


def _bars(axes: Axes, rows: pd.DataFrame, places: Any, height: float, **look: Any) -> None:
    """Draw each row's difference and interval. One that is not clearly easier or harder is pale."""
    for bar, verdict in zip(axes.barh(places, rows["difference"], height, **look), rows["verdict"], strict=True):
        bar.set_alpha(1 if verdict in ("easier", "harder") else _PALE_ALPHA)
    dots_with_bars(axes, rows, "difference", places, color=INK, elinewidth=0.7)


def _aside(axes: Axes, places: Sequence[int], texts: Sequence[str], heading: str) -> None:
    """Write a text to the right of each of these rows."""
    right = axes.secondary_yaxis("right")
    right.set_yticks(places, texts, size=8, color=GREY)
    right.set_ylabel(heading, color=GREY)
    right.tick_params(length=0)
    right.spines[:].set_visible(False)


def _limits(table: pd.DataFrame) -> Iterator[str]:
    """Yield notes on capped games, withheld verdicts and disputed rows, since a figure travels without its table."""
    if table["capped"].any():
        yield (
            f"Up to {table['capped'].max():,} games behind a row were capped. "
            "The intervals hold however those would have ended."
        )
    reasons = table.get("reason", pd.Series()).unique()
    if causes := [WHY_NO_VERDICT[reason] for reason in reasons if reason in WHY_NO_VERDICT]:
        yield f"Some rows have no verdict, since {listed(causes)}."
    if table.get("disagree", pd.Series()).any():
        yield f"{DISPUTED} The skill levels disagree."


def _flagged(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Return the rows' names, with a mark on each that the skill levels disagree about."""
    disputed = {name for name, disagrees in zip(names, table["disagree"], strict=True) if disagrees}
    return [f"{name} {DISPUTED}" if name in disputed else name for name in names]


def _mark_the_base(axes: Axes, rows: pd.DataFrame) -> None:
    """Draw the line of no difference, and add the unchanged game's win rate to the panel's title."""
    first = rows.iloc[0]
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_title(f"{axes.get_title('left')}\nwins {percent(first['baseline_rate'])}; {first['games']:,} games a bar")


def tornado(table: pd.DataFrame, whose: Sequence[str] = ()) -> Chart:
    """Draw what one step of each knob does, largest first. `whose` holds any note on whose wins are counted."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        for step, name, colour, hatch in ((-1, "one step down", ORANGE, "////"), (1, "one step up", BLUE, "")):
            steps = rows[rows["step"] == step]
            look: dict[str, Any] = {"facecolor": colour, "edgecolor": "white", "hatch": hatch, "linewidth": 0}
            _bars(axes, steps, steps["place"] + 0.2 * step, 0.4, **look)
            legend[name] = Patch(**look)
        knobs = rows.drop_duplicates("place").dropna(subset="rank")
        _aside(
            axes, list(knobs["place"]), list(map(ranks_in_words, knobs["rank"], knobs["worst_rank"])), "Possible ranks"
        )
        _mark_the_base(axes, rows)

    def names(rows: pd.DataFrame) -> list[str]:
        return _flagged(
            rows, [label(f"{knob} = {now}", 60) for knob, now in zip(rows["knob"], rows["from"], strict=True)]
        )

    # Knobs go by their reach in the first panel that has them.
    reach = (
        table["difference"].abs().groupby([table[name] for name in table.loc[:, :"knob"]], sort=False).transform("max")
    )
    order = (
        table.assign(row=names(table), reach=reach)
        .drop_duplicates("row")
        .sort_values("reach", ascending=False, kind="stable")
    )
    has_levels = not set(table.loc[:, :"knob"]) <= {*SKILL_COLUMNS, "knob"}
    elsewhere = ", or a knob of another difficulty" if has_levels else ""
    notes = [*whose, _PAIRED, f"A missing bar is a step that leaves no playable game{elsewhere}."]
    return _chart(
        table, "knob", names, draw, "How one step of each knob changes the win rate", notes, list(order["row"])
    )


def assumptions_chart(table: pd.DataFrame) -> Chart:
    """Draw what each alternative does to the win rate."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        _bars(axes, rows, rows["place"], 0.65, color=BLUE)
        _mark_the_base(axes, rows)

    notes = [_PAIRED]
    title = "How another reading of each doubtful value changes the win rate"
    return _chart(table, "variant", lambda rows: _flagged(rows, list(map(label, rows["value"]))), draw, title, notes)


def tuning_chart(
    table: pd.DataFrame, target: Any, tolerance: float, title: str = "Win rate with each of the best edits"
) -> Chart:
    """Draw the win rate with each confirmed edit, against the target, which is one number or one for each row."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        aim = rows["target"].iloc[0]
        axes.axvspan(aim - tolerance, aim + tolerance, color=PALE, zorder=0)
        legend["the target"] = Patch(color=PALE)
        dots_with_bars(axes, rows, "win_rate", rows["place"], color=BLUE, marker="o")
        axes.xaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 6) + 0:g}%")
        axes.set_xlabel("Win rate")

    notes = [
        "These are new games, which the search never saw.",
        "Each bar shows where the true value probably lies (a 95% interval).",
    ]
    table = table[[*SKILL_COLUMNS, "edits", "capped", "win_rate", "ci_low", "ci_high"]].assign(target=target)
    return _chart(table, "edits", lambda rows: [label(edit, 80) for edit in rows["edits"]], draw, title, notes)


def calibration_chart(table: pd.DataFrame, skill: str) -> Chart:
    """Draw a group's predicted win rate at each difficulty, beside its own record. `skill` says who played."""
    with styled():
        chart = Chart(figsize=(6.4, 1.1 + 0.4 * len(table)), layout="constrained")
        axes, places = chart.add_subplot(), range(len(table))
        legend: Legend = {"predicted": dots_with_bars(axes, table, "win_rate", places, color=BLUE, marker="o")}
        own_rates = table["won"] / table["played"].where(table["played"] > 0)
        (legend["your record"],) = axes.plot(own_rates, places, "x", color=ORANGE, markersize=8)
        names = [f"{label(row.difficulty)} ({row.won} of {row.played})" for row in table.itertuples()]
        axes.set_yticks(places, names)
        axes.set(xlim=(-0.02, 1.02), ylim=(len(table) - 0.5, -0.5), xlabel="Win rate")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
        axes.grid(axis="x")
        notes = ["Each bar shows where your true win rate probably lies (a 95% range).", skill]
        chart.frame("How often your group should win", legend, notes)
    return chart

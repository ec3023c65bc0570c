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
from lichsim.analysis.metrics import WIN_RATE, Metric
from lichsim.analysis.words import NOTICE, group_in_words, ranks_in_words
from lichsim.errors import InputError
from lichsim.text import capitalized, listed

MOST_ROWS, MOST_PANELS = 60, 16
DISPUTED = "≠"
_PAIRED = (
    "Each bar compares a change with the unchanged game, on the same cards and dice. The thin line shows where the "
    "true value probably lies (a 95% interval). A pale bar shows no clear change."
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
    metric: Metric,
    order: Sequence[str] = (),
) -> Chart:
    """Lay out a study's table. The columns before `first_row_column` split it into panels, which `draw` fills.

    `names` gives each row's label, and rows with the same label share a line. Labels in `order` come first.
    """
    notes = [*notes, *_limits(table, metric), *filter(None, [table.attrs.get(NOTICE)])]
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
            axes.set(ylim=(len(shown) - 0.4, -0.6), xlabel=metric.axis)
            axes.tick_params(axis="y", length=0)
            axes.tick_params(axis="x", labelbottom=True)
            axes.grid(axis="x")
            axes.xaxis.set_major_formatter(points_formatter(metric.is_share))
            axes.set_title(label(group_in_words(dict(zip(by, key, strict=True))), 40))
            draw(axes, rows.assign(place=rows["row"].map(shown.index)), shown, legend)
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        chart.frame(title, legend, notes)
    return chart


def _bars(axes: Axes, rows: pd.DataFrame, places: Any, height: float, **look: Any) -> None:
    """Draw each row's difference and interval. One that shows no clear change is pale."""
    for bar, verdict in zip(axes.barh(places, rows["difference"], height, **look), rows["verdict"], strict=True):
        bar.set_alpha(_PALE_ALPHA if verdict in ("same", "undecided") else 1)
    dots_with_bars(axes, rows, "difference", places, color=INK, elinewidth=0.7)


def _aside(axes: Axes, places: Sequence[int], texts: Sequence[str], heading: str) -> None:
    """Write a text to the right of each of these rows."""
    right = axes.secondary_yaxis("right")
    right.set_yticks(places, texts, size=8, color=GREY)
    right.set_ylabel(heading, color=GREY)
    right.tick_params(length=0)
    right.spines[:].set_visible(False)


def _limits(table: pd.DataFrame, metric: Metric) -> Iterator[str]:
    """Yield notes on capped games, withheld verdicts and disputed rows, since a figure travels without its table."""
    if table["capped"].any():
        counting = (
            "The intervals hold however those would have ended." if metric.is_win_rate else "Each counts as it stood."
        )
        yield f"Up to {table['capped'].max():,} games behind a row were capped. {counting}"
    reasons = table.get("reason", pd.Series()).unique()
    if causes := [WHY_NO_VERDICT[reason] for reason in reasons if reason in WHY_NO_VERDICT]:
        yield f"Some rows have no verdict, since {listed(causes)}."
    if table.get("disagree", pd.Series()).any():
        yield f"{DISPUTED} The skill levels disagree."


def _flagged(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Return the rows' names, with a mark on each that the skill levels disagree about."""
    disputed = {name for name, disagrees in zip(names, table["disagree"], strict=True) if disagrees}
    return [f"{name} {DISPUTED}" if name in disputed else name for name in names]


def _mark_the_base(axes: Axes, rows: pd.DataFrame, metric: Metric) -> None:
    """Draw the line of no difference, and add the unchanged game's own figure to the panel's title."""
    first = rows.iloc[0]
    axes.axvline(0, color=GREY, linewidth=1)
    base = metric.scores(metric.level(first["baseline_rate"]))
    axes.set_title(f"{axes.get_title('left')}\n{base}; {first['games']:,} games a bar")


def tornado(table: pd.DataFrame, metric: Metric = WIN_RATE, whose: Sequence[str] = ()) -> Chart:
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
        _mark_the_base(axes, rows, metric)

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
        table,
        "knob",
        names,
        draw,
        f"How one step of each knob changes the {metric.noun}",
        notes,
        metric,
        list(order["row"]),
    )


def assumptions_chart(table: pd.DataFrame, metric: Metric = WIN_RATE) -> Chart:
    """Draw what each alternative does to the win rate."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        _bars(axes, rows, rows["place"], 0.65, color=BLUE)
        _mark_the_base(axes, rows, metric)

    notes = [_PAIRED]
    title = f"How another reading of each doubtful value changes the {metric.noun}"
    return _chart(
        table, "variant", lambda rows: _flagged(rows, list(map(label, rows["value"]))), draw, title, notes, metric
    )


def tuning_chart(
    table: pd.DataFrame, target: Any, tolerance: float, title: str = "", metric: Metric = WIN_RATE
) -> Chart:
    """Draw the win rate with each confirmed edit, against the target, which is one number or one for each row."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        aim = rows["target"].iloc[0]
        axes.axvspan(aim - tolerance, aim + tolerance, color=PALE, zorder=0)
        legend["the target"] = Patch(color=PALE)
        dots_with_bars(axes, rows, "win_rate", rows["place"], color=BLUE, marker="o")
        tick = "{:g}%" if metric.is_share else "{:g}"
        axes.xaxis.set_major_formatter(lambda value, _: tick.format(round(100**metric.is_share * value, 6) + 0))
        axes.set_xlabel(capitalized(metric.noun))

    title = title or f"{capitalized(metric.noun)} with each of the best edits"
    notes = [
        "These are new games, which the search never saw.",
        "Each bar shows where the true value probably lies (a 95% interval).",
    ]
    table = table[[*SKILL_COLUMNS, "edits", "capped", "win_rate", "ci_low", "ci_high"]].assign(target=target)
    return _chart(table, "edits", lambda rows: [label(edit, 80) for edit in rows["edits"]], draw, title, notes, metric)


def swaps_chart(table: pd.DataFrame) -> Chart:
    """Draw what each swap of cards added to a deck's win rate."""

    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        _bars(axes, rows, rows["place"], 0.6, color=BLUE)
        axes.axvline(0, color=GREY, linewidth=1)

    def names(rows: pd.DataFrame) -> list[str]:
        return [f"{label(add, 34)} for {label(cut, 46)}" for cut, add in zip(rows["cut"], rows["add"], strict=True)]

    notes = [
        "Each swap is measured on fresh games, on top of the confirmed ones above it. A pale bar was not confirmed.",
        "The thin line shows where the true value probably lies (a 95% interval).",
    ]
    table = table.assign(verdict=table["confirmed"].map({True: "better", False: "undecided"}))
    return _chart(table, "cut", names, draw, "What each swap adds", notes, WIN_RATE)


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

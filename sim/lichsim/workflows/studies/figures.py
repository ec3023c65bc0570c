"""The studies' figures. Each has a row for each thing tried, and a panel for each skill level."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lichsim.analysis.claims import Reason
from lichsim.analysis.figures.forests import dots_with_bars
from lichsim.analysis.figures.style import BLUE, GREY, INK, ORANGE, PALE, Chart, label, points_formatter, styled
from lichsim.analysis.skills import SKILL_COLUMNS
from lichsim.analysis.words import ASSUMED_MARK, NOTICE, group_in_words, marked, percent, ranks_in_words
from lichsim.errors import InputError

MOST_ROWS, MOST_PANELS = 60, 16
DISPUTED = "≠"
_DISPUTE_NOTE = f"{DISPUTED} The skill levels disagree."
_PAIRED = (
    "Each is paired with the unchanged game on the same seeds. Whiskers are 95% intervals. "
    "A pale bar is not clearly easier or harder, allowing for the number of bars."
)
_PALE_ALPHA = 0.3
Legend = dict[str, Artist]


def _chart(
    table: pd.DataFrame,
    first_own: str,
    names: Callable[[pd.DataFrame], Sequence[str]],
    draw: Callable[[Axes, pd.DataFrame, list[str], Legend], None],
    title: str,
    notes: Sequence[str],
    order: Sequence[str] = (),
) -> Chart:
    """The columns before `first_own` split the panels. `names` gives each row's label; rows with one label share it."""
    notes = [*notes, *_limits(table), *filter(None, [table.attrs.get(NOTICE)])]
    by = list(table.columns[: list(table.columns).index(first_own)])
    table = table.assign(row=list(names(table)))
    panels, shown = list(table.groupby(by, sort=False)), list(dict.fromkeys([*order, *table["row"]]))
    if len(panels) > MOST_PANELS:
        raise InputError(f"that would be {len(panels)} panels, and {MOST_PANELS} is the most. Study fewer at once.")
    notes = [*notes, *[f"Only the first {MOST_ROWS} rows are drawn."] * (len(shown) > MOST_ROWS)]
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


def _whiskers(axes: Axes, rows: pd.DataFrame, places: Any, column: str = "difference", **look: Any) -> Any:
    return dots_with_bars(axes, rows, column, places, **look)


def _bars(axes: Axes, rows: pd.DataFrame, places: Any, height: float, **look: Any) -> None:
    """Draw each row's difference and interval. One that is not clearly easier or harder is pale."""
    for bar, verdict in zip(axes.barh(places, rows["difference"], height, **look), rows["verdict"], strict=True):
        bar.set_alpha(1 if verdict in ("easier", "harder") else _PALE_ALPHA)
    _whiskers(axes, rows, places, color=INK, elinewidth=0.7)


def _aside(axes: Axes, places: Sequence[int], texts: Sequence[str], heading: str) -> None:
    right = axes.secondary_yaxis("right")
    right.set_yticks(places, texts, size=8, color=GREY)
    right.set_ylabel(heading, color=GREY)
    right.tick_params(length=0)
    right.spines[:].set_visible(False)


def _limits(table: pd.DataFrame) -> list[str]:
    """Return what the table says of capped games and of withheld verdicts, since a figure travels without it."""
    reasons = [reason for reason in table.get("reason", pd.Series()).unique() if reason not in ("", Reason.CHANCE)]
    capped = (
        f"Up to {table['capped'].max():,} games behind a row were capped. Intervals hold however they would have ended."
    )
    return [capped] * bool(table["capped"].any()) + [f"Some rows have no verdict: {', '.join(reasons)}."] * bool(
        reasons
    )


def _flagged(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    disputed = {name for name, disagrees in zip(names, table["disagree"], strict=True) if disagrees}
    return [f"{name} {DISPUTED}" if name in disputed else name for name in names]


def _mark_the_base(axes: Axes, rows: pd.DataFrame) -> None:
    first = rows.iloc[0]
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_title(f"{axes.get_title('left')}\nwins {percent(first['baseline_rate'])}; {first['games']:,} games a bar")


def tornado(table: pd.DataFrame, whose: Sequence[str] = ()) -> Chart:
    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        for step, name, colour, hatch in ((-1, "one step down", ORANGE, "////"), (1, "one step up", BLUE, "")):
            own = rows[rows["step"] == step]
            look: dict[str, Any] = {"facecolor": colour, "edgecolor": "white", "hatch": hatch, "linewidth": 0}
            _bars(axes, own, own["place"] + 0.2 * step, 0.4, **look)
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
    elsewhere = ", or a knob of another difficulty" * ("difficulty" in table)
    notes = [*whose, _PAIRED, f"A missing bar is a step that leaves no playable game{elsewhere}."]
    return _chart(
        table,
        "knob",
        names,
        draw,
        "What one step of each knob does",
        notes + [_DISPUTE_NOTE] * bool(table["disagree"].any()),
        list(order["row"]),
    )


def assumptions_chart(table: pd.DataFrame) -> Chart:
    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        _bars(axes, rows, rows["place"], 0.65, color=BLUE)
        _mark_the_base(axes, rows)

    notes = [_PAIRED, *[_DISPUTE_NOTE] * bool(table["disagree"].any())]
    title = "What another reading of each doubtful value does"
    return _chart(table, "variant", lambda rows: _flagged(rows, list(map(label, rows["value"]))), draw, title, notes)


def balance_chart(table: pd.DataFrame) -> Chart:
    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        axes.axvline(0, color=GREY, linewidth=1)
        _whiskers(axes, rows, rows["place"], color=BLUE, marker="o")
        verdicts = [reason or verdict for verdict, reason in zip(rows["verdict"], rows["reason"], strict=True)]
        _aside(axes, list(rows["place"]), verdicts, "Verdict")
        axes.set_title(f"{label(rows['name'].iloc[0], 36)}\n{axes.get_title('left').rpartition(', ')[0]}")

    def names(rows: pd.DataFrame) -> list[str]:
        return _flagged(rows, list(map(marked, map(label, rows["rival"]), rows["rival_assumed"])))

    notes = [
        "Right of 0, the team wins more with this hero than with that one, beside the same partners and on the same "
        f"seeds. Each side has {table['games'].iloc[0]:,} games.",
        "Bars are 95% intervals. The verdicts allow for their number.",
        *[f"{ASSUMED_MARK} Rests on assumed abilities."] * bool(table["rival_assumed"].any()),
        *[_DISPUTE_NOTE] * bool(table["disagree"].any()),
    ]
    return _chart(table, "name", names, draw, "In each boxed hero's seat", notes)


def tuning_chart(table: pd.DataFrame, target: float, tolerance: float, title: str = "The shortlist") -> Chart:
    def draw(axes: Axes, rows: pd.DataFrame, shown: list[str], legend: Legend) -> None:
        axes.axvspan(target - tolerance, target + tolerance, color=PALE, zorder=0)
        legend["the target"] = Patch(color=PALE)
        _whiskers(axes, rows, rows["place"], "win_rate", color=BLUE, marker="o")
        axes.xaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 6) + 0:g}%")
        axes.set_xlabel("Win rate")

    notes = ["Played on seeds that the search never saw. Bars are 95% intervals."]
    table = table[[*SKILL_COLUMNS, "edits", "capped", "win_rate", "ci_low", "ci_high"]]
    return _chart(table, "edits", lambda rows: [label(edit, 80) for edit in rows["edits"]], draw, title, notes)

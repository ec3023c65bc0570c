"""Lays an answer out as a grid of panels, one for each group of its rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lichsim.analysis.dataset import PLAYER_COLUMNS
from lichsim.analysis.figures.style import COLOURS, MARKERS, Chart, label, points_formatter, styled, wrapped
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import group_in_words, range_in_words
from lichsim.constants import TOP_SKILL, Outcome
from lichsim.errors import InputError
from lichsim.text import counted, listed, selection

MOST_PANELS = 40
_WIDEST_INCHES = 19


@dataclass(frozen=True)
class Panel:
    """One panel that is being drawn, with its rows of the table and the legend that all panels share."""

    axes: Axes
    table: pd.DataFrame
    answer: Answer
    legend: dict[str, Artist]

    def players(self) -> Iterator[tuple[str, dict[str, Any], pd.DataFrame]]:
        """Yield the name, look and rows of each skill level and variant. A run's figures share the looks."""
        everyone = dict.fromkeys(
            tuple(map(cell.columns().get, PLAYER_COLUMNS)) for cell in self.answer.dataset.manifest.cells
        )
        for key, rows in self.table.groupby(PLAYER_COLUMNS, sort=False):
            number = list(everyone).index(key)
            look = {"color": COLOURS[number % (len(COLOURS) - 1)], "marker": MARKERS[number % len(MARKERS)]}
            yield label(group_in_words(dict(zip(PLAYER_COLUMNS, key, strict=True)))), look, rows

    def show_percent(self, axis: str) -> None:
        """Label the axis "x" or "y" in percent."""
        getattr(self.axes, f"{axis}axis").set_major_formatter(lambda value, _: f"{round(100 * value, 6) + 0:g}%")

    def show_points(self, axis: str = "x", is_share: bool = True) -> None:
        """Label the axis "x" or "y" with signed differences: in points, if they are of shares."""
        getattr(self.axes, f"{axis}axis").set_major_formatter(points_formatter(is_share))


@dataclass(frozen=True)
class Drawing:
    """How to draw one kind of answer: the title, the notes, and the function that fills a panel."""

    title: str
    draw: Callable[[Panel], None]
    inches: tuple[float, float]
    """The width and height of one panel."""
    notes: Sequence[str]
    inside: Sequence[str] = field(default_factory=list)
    """The columns that one panel shows together."""
    shares_x: bool = True
    marks: str | None = None
    """The column whose values the marks of a panel stand for, if that is not simply one mark for each row."""

    def has_one_mark(self, rows: pd.DataFrame) -> bool:
        """Return whether a panel would show a single dot or pair of dots, which a sentence says better."""
        return (rows[self.marks].nunique() if self.marks else len(rows)) < 2


def panels_of(answer: Answer, drawing: Drawing, table: pd.DataFrame) -> list[tuple[dict[str, Any], pd.DataFrame]]:
    """Split some of an answer's rows into panels, and return each panel's column values and rows."""
    by = [name for name in answer.groups if name not in drawing.inside]
    if not by:
        return [({}, table)]
    return [(dict(zip(by, key, strict=True)), rows) for key, rows in table.groupby(by, sort=False)]


def _heading(answer: Answer, key: dict[str, Any], rows: pd.DataFrame, inches: float) -> str:
    """Return a panel's heading, which says what its games have in common and how many they are."""
    cells = answer.cells_behind(rows)
    if answer.kind.has_paired_rows:
        low, high = rows["games"].min(), rows["games"].max()
        games = f"{range_in_words(low, high)} {'game' if high == 1 else 'games'} a row"
        cells = pd.concat(answer.caveats.sides or [cells])
    else:
        games = counted(cells.drop_duplicates("cell")["games"].sum(), "game")
        games += f", {capped:,} capped" if (capped := answer.dataset.count(cells, Outcome.CAPPED)) else ""
    shared = {name: cells[name].iloc[0] for name in cells.columns[1:-1] if cells[name].nunique() == 1}
    known, order = key | shared, dict.fromkeys([*PLAYER_COLUMNS, *cells.columns])
    group = group_in_words({name: known[name] for name in order if name in known})
    whole = wrapped(f"{group}: {games}" if group else games, inches, 13)
    return whole if games in whole or not group else f"{wrapped(group, inches, 13)}:\n{games}"


def _pooling_note(answer: Answer) -> list[str]:
    """Return a note on the columns that the figure averages over, if there are any."""
    cells = answer.cells
    pooled = [name for name in cells.columns[1:-1] if name not in (*answer.groups, answer.subject)]
    groups = answer.dataset.groups([name for name in cells.columns if name in (*answer.groups, answer.subject)], cells)
    pools = answer.caveats.sides or [pool for _, pool in groups]
    varying = [name for name in pooled if any(pool[name].nunique() > 1 for pool in pools)]
    return [f"Games that differ in {listed(varying)} are pooled, and each set-up counts equally."] if varying else []


def _players(answer: Answer, table: pd.DataFrame) -> list[str]:
    """Return a note on who played, if a heading's name of a policy would not tell the reader."""
    skills, policies = answer.dataset.manifest.skills, table.get("policy", answer.dataset.cells["policy"])
    levels = [f"{skills[name]} for {label(name)}" for name in dict.fromkeys(policies) if name in skills]
    return [f"Played by bots. Their skill, out of {TOP_SKILL}, is {listed(levels)}."] if levels else []


def _warnings(answer: Answer) -> Iterator[str]:
    yield from answer.caveats.sentences
    if lack := answer.dataset.shortfall():
        yield f"The run is partial: {lack}."
    if notice := answer.dataset.metadata.notice:
        yield notice


def _grid(keys: list[dict[str, Any]], widest: int) -> list[tuple[int, int]]:
    """Return the row and column of each panel. Where two things vary, the last one runs across."""
    varying = [name for name in keys[0] if len({key[name] for key in keys}) > 1]
    across = list(dict.fromkeys(key[varying[-1]] for key in keys)) if varying else []
    if len(varying) > 1 and len(across) <= widest:
        down = list(dict.fromkeys(tuple(key[name] for name in varying[:-1]) for key in keys))
        return [(down.index(tuple(key[name] for name in varying[:-1])), across.index(key[varying[-1]])) for key in keys]
    columns = 2 if len(keys) == 4 else min(widest, 3)
    return [divmod(number, columns) for number in range(len(keys))]


def chart_of(answer: Answer, drawing: Drawing, table: pd.DataFrame) -> Chart:
    """Return a figure of `table`, which is the answer's table or some of its panels. Raises InputError if too large."""
    panels = panels_of(answer, drawing, table)
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"that would be {len(panels)} panels, and {MOST_PANELS} is the most. Choose some cells with {selection()}."
        )
    width, height = drawing.inches
    places = _grid([key for key, _ in panels], max(1, int(_WIDEST_INCHES / width)))
    down, across = (1 + max(numbers) for numbers in zip(*places, strict=True))
    with styled():
        chart = Chart(figsize=(width * across, height * down), layout="constrained")
        grid, legend = chart.add_gridspec(down, across), dict[str, Artist]()
        first = None
        for (key, rows), place in zip(panels, places, strict=True):
            axes = chart.add_subplot(grid[place], sharex=first if drawing.shares_x else None)
            first = first or axes
            drawing.draw(Panel(axes, rows, answer, legend))
            longest = max(
                (len(line) for tick in axes.get_yticklabels() for line in tick.get_text().split("\n")), default=0
            )
            axes.set_title(_heading(answer, key, rows, max(2, width - 0.7 - longest / 13)))
        chart.frame(
            drawing.title,
            legend,
            [*drawing.notes, *_pooling_note(answer), *_players(answer, table), *_warnings(answer)],
        )
    return chart

"""The results of a run."""

from __future__ import annotations

import functools
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from lichsim.analysis.claims import MARGIN
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.selection import narrowed, plain_columns
from lichsim.analysis.sides import whose_wins
from lichsim.analysis.summary import kept_apart, summarise, summary_notes
from lichsim.analysis.words import noticed
from lichsim.content.names import match_each
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.store.manifest import read_manifest
from lichsim.store.parts import find_parts

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lichsim.analysis.answer import Answer
    from lichsim.analysis.questions import Questions

logger = logging.getLogger("lichsim")
Columns = str | Sequence[str] | None
File = str | os.PathLike[str]


class Results:
    """What `run` and `load` return."""

    def __init__(self, dataset: Dataset, folder: Path | None) -> None:
        self._dataset = dataset
        self.folder = folder
        """Where the results are stored, or None if they are only in memory."""

    def __repr__(self) -> str:
        where, cells = "in memory" if self.folder is None else f"in {self.folder}", self._dataset.cells
        return (
            f"<Results: {cells['games'].sum():,} games of {self._dataset.manifest.game}, {len(cells)} cells, {where}>"
        )

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """One row a game, by cell and game index. Unlike the methods, this holds every row in memory."""
        stretches = sorted(self._dataset.scan(None), key=lambda stretch: stretch[0])
        games: pd.DataFrame = pa.concat_tables(table for _, table in stretches).to_pandas()
        return games

    def where(self, **conditions: Any) -> Results:
        """Only some cells: `where(policy="expert", players=[2, 3])`."""
        return Results(narrowed(self._dataset, conditions), self.folder)

    def summary(self, by: Columns = None) -> pd.DataFrame:
        """Games, wins, and the win rate with its 95% interval: for each cell, or for each value of the columns `by`.

        Different policies, rates of mistakes and variants always get rows of their own.
        """
        dataset, manifest = self._dataset, self._dataset.manifest
        asked = match_each(map(str, split_list(by or [])), plain_columns(manifest), "column to group by")
        columns = [*asked, *kept_apart(dataset, asked)] if asked else manifest.cell_columns
        table = summarise(dataset, columns)
        for sentence in (*whose_wins(dataset, columns), *summary_notes(dataset, table)):
            logger.warning("%s", sentence)
        return self._noticed(table)

    def table(self, kind: str, by: Columns = None) -> pd.DataFrame:
        """The numbers behind `plot(kind)`, split further by the cell columns `by`.

        Kinds: difficulty, players, lineups, heroes, synergy, despair, finishes, endings, causes, quests, rewards,
        and sweep if the run has one. Competitive games have matchups, entrants, seats and cards, and a race has
        length, leaders and its own tracks.
        """
        return self._noticed(self._questions.ask(kind, by).table)

    def heroes(self, by: Columns = None) -> pd.DataFrame:
        """Each hero's effect on the win rate, within each player count."""
        return self.table("heroes", by)

    def compare(
        self,
        by: Columns | Results = None,
        baseline: Any = None,
        *,
        within: Columns = None,
        margin: float | str = MARGIN,
        flipped: bool = False,
    ) -> pd.DataFrame:
        """The paired difference in win rate from a baseline, with its interval and a verdict.

        `baseline` is a value of the column `by`, by default its first, or other `Results`. `within` splits the rows.
        A difference that is surely within `margin` counts as the same. `flipped` lists the games that only one side
        won instead.
        """
        return self._noticed(self._compare(by, baseline, within=within, margin=margin, flipped=flipped).table)

    def plot(self, kind: str, out: File | None = None, *, by: Columns = None, **comparison: Any) -> Figure:
        """A figure of `table(kind, by)`, saved as PNG, SVG or PDF if `out` is given.

        The kind `compare` also takes `baseline`, `within` and `margin`.
        """
        from lichsim.analysis.figures import draw
        from lichsim.analysis.files import check_figure_file, save_figure

        kind, path = self._questions.name_of(kind, "compare"), None if out is None else check_figure_file(out)
        if unknown := comparison.keys() - ({"baseline", "within", "margin"} if kind == "compare" else set()):
            raise InputError(f"a plot of {kind} takes no {unknown.pop()}.")
        figure = draw(self._compare(by, **comparison) if kind == "compare" else self._questions.ask(kind, by))
        if path:
            save_figure(figure, path)
        return figure

    def report(self, out: File | None = None) -> Path:
        """Write every answer that these games allow into one HTML file, by default `report.html` in the folder."""
        from lichsim.analysis.files import check_file, write_file
        from lichsim.analysis.report.page import render

        if out is None and self.folder is None:
            raise InputError("these results have no folder to write the report to. Give a file, such as 'report.html'.")
        path = check_file(Path(self.folder or "", "report.html") if out is None else out, [".html", ".htm"])
        write_file(path, render(self._questions).encode())
        return path

    def _noticed(self, table: pd.DataFrame) -> pd.DataFrame:
        return noticed(table, self._dataset.metadata.notice)

    @functools.cached_property
    def _questions(self) -> Questions:
        from lichsim.analysis.questions import Questions  # Imports scipy, which a plain run does without.

        return Questions(self._dataset)

    def _compare(
        self, by: Any, baseline: Any = None, *, within: Columns = None, margin: Any = MARGIN, flipped: bool = False
    ) -> Answer:
        if isinstance(by, Results) and baseline is None:
            by, baseline = None, by
        other = baseline if isinstance(baseline, Results) else self
        names = str(self.folder or "these results"), str(other.folder or "the baseline")
        baseline = other._dataset if baseline is other else baseline
        return self._questions.compare(by, baseline, within, margin, names, flipped)


def load(folder: File) -> Results:
    """Open a result folder."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    dataset = Dataset(manifest, find_parts(path, manifest.run_id()))
    if not dataset.spans:
        raise InputError(f"{path} holds no games yet. Run the experiment again to play them.")
    if manifest.guide.notice:
        logger.warning("%s", manifest.guide.notice)
    if lack := dataset.shortfall():
        logger.warning("%s is partial: %s.", path, lack)
    return Results(dataset, path)

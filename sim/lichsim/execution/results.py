"""`Results` and `load`: the way that users ask a run's games for tables, figures and a report."""

from __future__ import annotations

import functools
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.frame import games_frame
from lichsim.analysis.selection import narrowed, plain_columns
from lichsim.analysis.sides import whose_wins
from lichsim.analysis.statistics.claims import MARGIN
from lichsim.analysis.tables.summary import kept_apart, summarise, summary_notes
from lichsim.analysis.words import noticed
from lichsim.content.names import match_each
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.store.manifest import read_manifest
from lichsim.store.parts import find_parts

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lichsim.analysis.tables.answer import Answer
    from lichsim.analysis.tables.questions import Questions

logger = logging.getLogger("lichsim")
Columns = str | Sequence[str] | None
File = str | os.PathLike[str]


class Results:
    """The games of a run, as `lichsim.run` and `lichsim.load` return them.

    The methods log any warning about an answer, such as too few games, to the logger "lichsim".
    """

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
        """A DataFrame with one row a game, by cell and game index. Unlike the methods, it holds every row in memory."""
        return games_frame(self._dataset)

    def where(self, **conditions: Any) -> Results:
        """Return the results of only some cells, as in `where(policy="expert", players=[2, 3])`.

        Args:
            **conditions: For each cell column, the value to keep, or a list of them.

        Raises:
            InputError: A column or value is unknown, or no cell meets all the conditions.
        """
        return Results(narrowed(self._dataset, conditions), self.folder)

    def summary(self, by: Columns = None) -> pd.DataFrame:
        """Return the games, the wins, and the win rate with its 95% interval.

        Args:
            by: The columns to group by. By default each cell has a row. Different policies, rates of mistakes and
                variants always get rows of their own.

        Raises:
            InputError: A column is unknown.
        """
        dataset, manifest = self._dataset, self._dataset.manifest
        asked = match_each(map(str, split_list(by or [])), plain_columns(manifest), "column to group by")
        columns = [*asked, *kept_apart(dataset, asked)] if asked else manifest.cell_columns
        table = summarise(dataset, columns)
        for sentence in (*whose_wins(dataset, columns), *summary_notes(dataset, table)):
            logger.warning("%s", sentence)
        return self._noticed(table)

    def table(self, kind: str, by: Columns = None) -> pd.DataFrame:
        """Return the numbers behind `plot(kind)`.

        Args:
            kind: What to tabulate, such as "lineups". The error for an unknown kind lists those that these results
                have.
            by: Cell columns by which to split the table further.

        Raises:
            InputError: The kind or a column is unknown, or these games cannot answer the question.
        """
        return self._noticed(self._questions.ask(kind, by).table)

    def heroes(self, by: Columns = None) -> pd.DataFrame:
        """Return each hero's effect on the win rate, within each player count. It is short for `table("heroes")`."""
        return self.table("heroes", by)

    def compare(
        self,
        by: Columns | Results = None,
        baseline: Any = None,
        *,
        within: Columns = None,
        margin: float | str = MARGIN,
        flipped: bool = False,
        metric: str | None = None,
    ) -> pd.DataFrame:
        """Return each difference in win rate from a baseline, with its 95% interval and a verdict.

        Args:
            by: The column whose values are compared. It can instead be other `Results`, which are then the baseline.
            baseline: The value of `by` that the others are held against, by default the first. It can also be other
                `Results`.
            within: Cell columns whose values each get their own rows.
            margin: A difference that is surely smaller than this counts as the same. For a mean, it is a share of the
                baseline's.
            flipped: If true, list the games that only one side won instead.
            metric: A column whose mean is compared in place of the win rate, such as "turns". For a campaign the
                default is "games_won", and "win_rate" asks for the share of campaigns won.

        Raises:
            InputError: A column or value is unknown, or the two sides have no games in common.
        """
        answer = self._compare(by, baseline, within=within, margin=margin, flipped=flipped, metric=metric)
        return self._noticed(answer.table)

    def plot(self, kind: str, out: File | None = None, *, by: Columns = None, **comparison: Any) -> Figure:
        """Return a matplotlib figure of `table(kind, by)`.

        Args:
            kind: What to draw: any kind that `table` takes, or "compare".
            out: A .png, .svg or .pdf file to save the figure in.
            by: Cell columns by which to split the figure further. For "compare", the column to compare.
            **comparison: For "compare" only, its `baseline`, `within`, `margin` and `metric`.

        Raises:
            InputError: The table cannot be made, it needs too many panels, or the file cannot be written.
        """
        from lichsim.analysis.figures import draw
        from lichsim.analysis.files import check_figure_file, save_figure

        kind, path = self._questions.name_of(kind, "compare"), None if out is None else check_figure_file(out)
        if unknown := comparison.keys() - ({"baseline", "within", "margin", "metric"} if kind == "compare" else set()):
            raise InputError(f"a plot of {kind} takes no {unknown.pop()}.")
        figure = draw(self._compare(by, **comparison) if kind == "compare" else self._questions.ask(kind, by))
        if path:
            save_figure(figure, path)
        return figure

    def report(self, out: File | None = None) -> Path:
        """Write every answer that these games allow into one HTML file, and return its path.

        Args:
            out: The file to write. By default it is `report.html` in the result folder. In that of `balance`,
                whose own page has that name, it is `full-report.html`.

        Raises:
            InputError: The file cannot be written, or none is given and the results have no folder.
        """
        from lichsim.analysis.files import check_file, write_file
        from lichsim.execution.reports import report_on

        if out is None and self.folder is None:
            raise InputError("these results have no folder to write the report to. Give a file, such as 'report.html'.")
        name = "full-report.html" if self._dataset.manifest.command == "balance" else "report.html"
        path = check_file(Path(self.folder or "", name) if out is None else out, [".html", ".htm"])
        write_file(path, report_on(self._questions).encode())
        return path

    def _noticed(self, table: pd.DataFrame) -> pd.DataFrame:
        return noticed(table, self._dataset.metadata.notice)

    @functools.cached_property
    def _questions(self) -> Questions:
        from lichsim.analysis.tables.questions import Questions  # Imports scipy, which a plain run does without.

        return Questions(self._dataset)

    def _compare(
        self, by: Any, baseline: Any = None, *, within: Columns = None, margin: Any = MARGIN, **more: Any
    ) -> Answer:
        if isinstance(by, Results) and baseline is None:
            by, baseline = None, by
        other = baseline if isinstance(baseline, Results) else self
        names = str(self.folder or "these results"), str(other.folder or "the baseline")
        baseline = other._dataset if baseline is other else baseline
        return self._questions.compare(by, baseline, within, margin, names, **more)


def load(folder: File) -> Results:
    """Open a result folder, and return its `Results`. A warning is logged if the run was cut short.

    Args:
        folder: The folder that a run wrote.

    Raises:
        InputError: The folder is not a result folder, or holds no games yet.
    """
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

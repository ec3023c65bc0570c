"""The result that every study returns."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lichsim.execution.results import Results


@dataclass(frozen=True, repr=False)
class Study:
    """A study's answer: `table` has the numbers, and `findings` says them in sentences. Printing it prints those."""

    table: pd.DataFrame
    findings: list[str]
    _draw: Callable[[], Figure]
    results: Results | None = None
    """The games that were played. It is None after `tune` and `calibrate`, which keep none."""
    content: str | None = None
    """The winner of `tune` or the fix of `balance`, if any, as a content file. After `calibrate`, the profile."""
    _file: Path | None = field(default=None)
    _page: Path | None = field(default=None)

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def plot(self, out: str | os.PathLike[str] | None = None) -> Figure:
        """Return a matplotlib figure of the table.

        Args:
            out: A .png, .svg or .pdf file to save the figure in.

        Raises:
            InputError: The figure needs too many panels, or the file cannot be written.
        """
        from lichsim.analysis.files import check_figure_file, save_figure

        path, figure = None if out is None else check_figure_file(out), self._draw()
        if path:
            save_figure(figure, path)
        return figure

"""What a study returns."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lichsim.analysis.results import Results


@dataclass(frozen=True, repr=False)
class Study:
    """A study's answer: `table` has the numbers, and `findings` says them in sentences."""

    table: pd.DataFrame
    findings: list[str]
    _draw: Callable[[], Figure]
    results: Results | None = None
    """The games behind it. `tune` keeps none."""
    content: str | None = None
    """From `tune`, the winner as the text of a content file. None if the target was not reached."""
    _file: Path | None = field(default=None)

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def plot(self, out: str | os.PathLike[str] | None = None) -> Figure:
        """A figure of the table, saved as PNG, SVG or PDF if `out` is given."""
        from lichsim.analysis.files import check_figure_file, save_figure

        path, figure = None if out is None else check_figure_file(out), self._draw()
        if path:
            save_figure(figure, path)
        return figure

"""One question's answer: its table, and all that figures and sentences need to know about that table."""

from dataclasses import dataclass, field

import pandas as pd

from lichsim.analysis.caveats import Caveats
from lichsim.analysis.claims import MARGIN
from lichsim.analysis.dataset import Dataset

LAID_OUT, BOTH_SIDES = "laid out", "both sides"


@dataclass(frozen=True)
class Answer:
    kind: str
    subject: str
    """The column that it is about."""
    table: pd.DataFrame
    groups: list[str]
    """The cell columns that it is split by, and perhaps the entrant."""
    dataset: Dataset
    caveats: Caveats = field(default_factory=Caveats)
    margin: float = MARGIN
    views: pd.DataFrame | None = None
    """If it is split by entrant, the cells as each entrant sees them."""

    @property
    def cells(self) -> pd.DataFrame:
        return self.dataset.cells if self.views is None else self.views

    def cells_behind(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the cells of the groups that these rows of the table belong to."""
        cells = self.cells
        for name in self.groups:
            cells = cells[cells[name].isin(rows[name].unique())]
        return cells

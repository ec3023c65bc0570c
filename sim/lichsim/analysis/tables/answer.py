"""A question put to some results, and its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.kinds import Kind
from lichsim.analysis.statistics.claims import MARGIN

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """Everything that the function which builds a table is given."""

    kind: Kind
    name: str
    """What these results call the kind. It can be one of the game's own names."""
    by: list[str]
    """The cell columns by which the user wants the table split further."""
    dataset: Dataset
    with_blanks: Dataset
    """The same games, and also those in which a card is a blank."""
    cache: dict[str, Any]

    @property
    def levels(self) -> list[str]:
        """The cell columns that make this game harder or easier."""
        return self.dataset.axes or ["players"]

    def groups(self, before: Sequence[str] = (), after: Sequence[str] = ()) -> list[str]:
        """Return the columns that split the table: who plays, then `before`, the user's columns, and `after`."""
        chosen = [name for name in self.by if name not in after]
        return list(dict.fromkeys([*PLAYER_COLUMNS, *before, *chosen, *after]))

    def shared(self, key: str, make: Callable[[], T]) -> T:
        """Return what `make` returns, but call it only once for all the questions put to these results."""
        if key not in self.cache:
            self.cache[key] = make()
        value: T = self.cache[key]
        return value


@dataclass(frozen=True)
class Answer:
    """A question's table, with all that figures and findings need to know about it."""

    kind: Kind
    subject: str
    """The column that the table is about, such as `difficulty` or `lineup`."""
    table: pd.DataFrame
    groups: list[str]
    """The columns that split the table: cell columns, and perhaps the entrant."""
    dataset: Dataset
    caveats: Caveats = field(default_factory=Caveats)
    margin: float = MARGIN
    """In a comparison, the largest difference that counts as none."""
    views: pd.DataFrame | None = None
    """If the table is split by entrant, the cells as each entrant sees them. See `sides.viewpoints`."""

    @property
    def cells(self) -> pd.DataFrame:
        """The cells that the table rests on."""
        return self.dataset.cells if self.views is None else self.views

    def cells_behind(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the cells of the groups that these rows of the table belong to."""
        cells = self.cells
        for name in self.groups:
            cells = cells[cells[name].isin(rows[name].unique())]
        return cells

"""A scenario says who sits down to which version of a game."""

from dataclasses import dataclass, field
from typing import Any

from lichsim.constants import MAX_CELLS
from lichsim.errors import InputError


class TooManyCellsError(InputError):
    """An experiment would have more cells than the limit."""


@dataclass(frozen=True)
class Scenario:
    """Says who plays, and under which set-up. A scenario and a policy make one cell of an experiment."""

    lineup: tuple[str, ...]
    """The heroes of a team, or the entrants of a competitive game. Seats are numbered by their place here."""
    players: int
    """The number of people who play. It can be less than the lineup's length, as when one plays several heroes."""
    axes: dict[str, str] = field(default_factory=dict)
    """A value for each of `GameInfo.axes`, such as the difficulty."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Any other JSON values that shape the rules record. They must be the same for every scenario of a variant."""


def check_cell_count(cells: int) -> None:
    """Raise an InputError if an experiment with this many cells would be too large."""
    if cells > MAX_CELLS:
        raise TooManyCellsError(
            f"that would be {cells:,} cells or more, and the most is {MAX_CELLS:,}. "
            "Name fewer lineups, difficulties, policies or variants."
        )

"""Distances on a board of connected spaces."""

from collections.abc import Iterable
from typing import Any

import numpy as np

MAX_SPACES = 62
"""A board has at most this many spaces, so that any set of them fits in a `Mask`."""
SPACE_LANES = 64
"""An array with a number for each space has this length, if it is to be read as lanes."""
UNREACHABLE = 99


def distances(spaces: int, connections: Iterable[tuple[int, int]]) -> np.ndarray[Any, Any]:
    """Return a square array of the fewest steps between every two spaces, with `UNREACHABLE` where no path joins them.

    Args:
        spaces: How many spaces there are. They are numbered from 0.
        connections: The pairs of spaces that are one step apart, in both directions.
    """
    steps = np.full((spaces, spaces), UNREACHABLE, dtype=np.int64)
    for one, other in connections:
        steps[one, other] = steps[other, one] = 1
    np.fill_diagonal(steps, 0)
    for via in range(spaces):
        steps = np.minimum(steps, steps[:, via, None] + steps[None, via, :])
    return steps


def mask_of(members: Iterable[int]) -> int:
    """Return the mask that has a bit set for each of these numbers."""
    return sum(1 << int(member) for member in set(members))

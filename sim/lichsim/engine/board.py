"""Distances on a board of connected spaces."""

from collections.abc import Iterable
from typing import Any

import numpy as np

MAX_SPACES = 62
UNREACHABLE = 99


def distances(spaces: int, connections: Iterable[tuple[int, int]]) -> np.ndarray[Any, Any]:
    """Steps between every two spaces, with `UNREACHABLE` where no path joins them."""
    steps = np.full((spaces, spaces), UNREACHABLE, dtype=np.int64)
    for one, other in connections:
        steps[one, other] = steps[other, one] = 1
    np.fill_diagonal(steps, 0)
    for via in range(spaces):
        steps = np.minimum(steps, steps[:, via, None] + steps[None, via, :])
    return steps


def mask_of(members: Iterable[int]) -> int:
    return sum(1 << int(member) for member in set(members))

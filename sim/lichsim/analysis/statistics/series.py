"""A series is an array with one small number for each game index of a cell, such as 1 for a win and 0 for a loss.

Games with the same index met the same cards and dice, so lining series up by index pairs their games. A series of
floats holds the values of a column, of which the mean is wanted. There NaN stands for ABSENT.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lichsim.analysis.statistics.intervals import Array

ABSENT = -1
"""Marks a game in a series that was not played, or that does not count."""
UNFINISHED = 2
"""Marks a game in a series of wins that was capped, and so is neither a win nor a loss."""
_GAMES_A_BLOCK = 1 << 20


def holds_values(series: Array) -> bool:
    """Return whether a series holds the values of a column, and not wins or codes."""
    return bool(series.dtype.kind == "f")


def blank_for(series: Array) -> float:
    """Return what marks a missing game in a series."""
    return np.nan if holds_values(series) else ABSENT


def present(series: Array) -> Array:
    """Return a mask of the games that a series has."""
    return np.asarray(~np.isnan(series) if holds_values(series) else series != ABSENT)


def only(values: Array, counted: Array) -> Array:
    """Return a copy of a series in which every game outside the mask `counted` is ABSENT."""
    if holds_values(values):
        return np.where(counted, values, np.nan)
    return np.asarray((values.astype(np.int8) + 1) * counted + ABSENT, np.int8)


def blocks(arrays: Sequence[Array], deal: int = 1) -> Iterator[Array]:
    """Yield several series as the rows of a matrix, a stretch of game indices at a time, to bound the memory used.

    Each stretch holds whole deals of `deal` games. A series that ends early is padded with ABSENT.
    """
    width, end = (-(-games // deal) * deal for games in (max(64, _GAMES_A_BLOCK // len(arrays)), max(map(len, arrays))))
    for start in range(0, end, width):
        block = np.full((len(arrays), min(width, end - start)), blank_for(arrays[0]), arrays[0].dtype)
        for row, array in zip(block, arrays, strict=True):
            stretch = array[start : start + width]
            row[: len(stretch)] = stretch
        yield block


def clusters_in(series: Sequence[Array], deal: int = 1) -> int:
    """Return the number of clusters in which at least one of the series has a game."""
    played = (present(block).any(axis=0) for block in blocks(series, deal))
    return sum(int(np.count_nonzero(indices.reshape(-1, deal).any(axis=1))) for indices in played)

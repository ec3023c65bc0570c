"""Turning fields of rows into Arrow columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.constants import SEPARATOR

Array = np.ndarray[Any, Any]


def named(codes: Array, names: Sequence[str | None]) -> pa.Array:
    """A name for each code. A negative code is null."""
    return pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))


def joined_names(codes: Array, names: Sequence[str]) -> pa.Array:
    """Each row of up to 8 small codes as its names, joined by the separator."""
    first, inverse = _distinct(codes.astype(np.int64) @ 128 ** np.arange(codes.shape[1]))
    return named(inverse, [SEPARATOR.join([names[code] for code in row]) for row in codes[first].tolist()])


def seated_names(order: Array, names: Sequence[Sequence[str]], owner: Array) -> pa.Array:
    """As `joined_names`, for rows of up to 8 seats. Each takes its names, and its length, from its owner's."""
    first, inverse = _distinct(order.astype(np.int64) @ 8 ** np.arange(order.shape[1]) + (owner << 24))
    rows = zip(order[first].tolist(), owner[first].tolist(), strict=True)
    return named(inverse, [SEPARATOR.join([names[own][seat] for seat in row[: len(names[own])]]) for row, own in rows])


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """A place of each distinct number, and for each number which of those it is."""
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    return first, inverse


def list_column(values: Array, lengths: Array, null: int | None = None) -> pa.Array:
    """The first `lengths[i]` values of each row."""
    width = int(lengths.max(initial=0))
    flat = values[:, :width][np.arange(width) < lengths[:, None]].astype(np.int16)
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(flat, mask=None if null is None else flat == null))

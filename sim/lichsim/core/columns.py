"""Turning fields of rows into Arrow columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

Array = np.ndarray[Any, Any]
SEPARATOR = "+"


def named(codes: Array, names: Sequence[str | None]) -> pa.Array:
    """A name for each code. A negative code is null."""
    return pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))


def joined_names(codes: Array, names: Sequence[str]) -> pa.Array:
    """Each row of up to 8 small codes as its names, joined by the separator."""
    packed = np.zeros((len(codes), 8), np.int8)
    packed[:, : codes.shape[1]] = codes
    _, first, inverse = np.unique(packed.view(np.int64).ravel(), return_index=True, return_inverse=True)
    return named(inverse, [SEPARATOR.join([names[code] for code in row]) for row in codes[first].tolist()])


def list_column(values: Array, lengths: Array, null: int | None = None) -> pa.Array:
    """The first `lengths[i]` values of each row."""
    width = int(lengths.max(initial=0))
    flat = values[:, :width][np.arange(width) < lengths[:, None]].astype(np.int16)
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(flat, mask=None if null is None else flat == null))

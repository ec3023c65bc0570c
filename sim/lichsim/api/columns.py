"""Turns the fields of played games into the Arrow columns of a result table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.constants import SEPARATOR

Array = np.ndarray[Any, Any]

_SHARED_TALLY_FIELDS = ("order", "winner")
"""Every tally has these fields, and lichsim makes their columns itself."""


def tally_columns(content: Any, rows: Array) -> dict[str, pa.Array]:
    """Return a column for each field that a game adds to its tally. Use it as `ResultSpec.columns`.

    A number stays a number, and an array becomes a list. An array whose name ends in `_by_turn` is cut to the number
    of turns that the game lasted.

    Args:
        content: The game's content, which this function does not need.
        rows: One NumPy record for each game, with the fields `outcome`, `turns`, `decisions` and `tally`.

    Returns:
        The columns, named after the fields.

    Raises:
        TypeError: If a field is a record or has several dimensions. Such a tally needs a function of its own.
    """
    columns = {}
    for name in rows["tally"].dtype.names or ():
        if name in _SHARED_TALLY_FIELDS:
            continue
        values = rows["tally"][name]
        if values.ndim > 2 or values.dtype.names:
            raise TypeError(f"the tally's field '{name}' is neither a number nor a flat array, so it has no column.")
        if values.ndim == 1:
            columns[name] = pa.array(values)
        else:
            width = values.shape[1]
            lengths = np.minimum(rows["turns"], width) if name.endswith("_by_turn") else np.full(len(rows), width)
            columns[name] = _lists(values.astype(np.promote_types(values.dtype, np.int16)), lengths, None)
    return columns


def named(codes: Array, names: Sequence[str | None]) -> pa.Array:
    """Return a column that holds a name in place of each code.

    Args:
        codes: One whole number for each game. A negative number becomes null.
        names: The name of each code, starting with code 0.

    Returns:
        A column of strings.
    """
    return pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))


def list_column(values: Array, lengths: Array, null: int | None = None) -> pa.Array:
    """Return a column that holds a list of numbers for each game.

    Args:
        values: A row of numbers for each game. They must fit in 16 bits.
        lengths: How many numbers to keep from the start of each row.
        null: A value that stands for "none", and is stored as null.

    Returns:
        A column of lists of 16-bit integers.
    """
    return _lists(values[:, : int(lengths.max(initial=0))].astype(np.int16), lengths, null)


def _lists(values: Array, lengths: Array, null: int | None) -> pa.Array:
    width = int(lengths.max(initial=0))
    flat = values[:, :width][np.arange(width) < lengths[:, None]]
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(flat, mask=None if null is None else flat == null))


def joined_names(codes: Array, names: Sequence[str]) -> pa.Array:
    """Return a column that joins the names of each row's codes, as in `a+b`. A row has up to 8 codes below 128."""
    first, inverse = _distinct(codes.astype(np.int64) @ 128 ** np.arange(codes.shape[1]))
    return named(inverse, [SEPARATOR.join([names[code] for code in row]) for row in codes[first].tolist()])


def seated_names(order: Array, names: Sequence[Sequence[str]], owner: Array) -> pa.Array:
    """Return a column that joins each game's names in its order of play.

    `order` has a row of up to 8 seats for each game. `names` has a list for each cell, and `owner` gives each game's
    cell. A row is cut to the length of its cell's list.
    """
    first, inverse = _distinct(order.astype(np.int64) @ 8 ** np.arange(order.shape[1]) + (owner << 24))
    orders = zip(order[first].tolist(), [names[cell] for cell in owner[first].tolist()], strict=True)
    return named(inverse, [SEPARATOR.join([lineup[seat] for seat in row[: len(lineup)]]) for row, lineup in orders])


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """Return where each distinct number first appears, and which of the distinct numbers each item is."""
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    return first, inverse

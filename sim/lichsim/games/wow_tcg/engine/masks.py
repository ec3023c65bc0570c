"""Sets of pieces, as masks that are wider than a machine word.

In Python such a mask is a plain int. In compiled code it is a vector of words, which `vectors.py` teaches numba to
use with `&`, `|`, `~`, `==`, `has` and multiplication by a truth value. A plain mask, such as one of seats, widens
by itself when it meets a wide one. `1 << slot` would overflow a word, so write `bit(slot)`.
"""

import typing
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from lichsim.engine.records import NONE, Record, dtype_of
from lichsim.games.wow_tcg.engine.codes import MASK_BITS

MASK_BYTES = MASK_BITS // 8
_EVERY_BIT = (1 << MASK_BITS) - 1


class MaskBytes:
    """The type of a wide mask in a record's layout."""

    dtype = np.dtype(f"V{MASK_BYTES}")


WideMask = Annotated[int, MaskBytes]


def bit(slot: int) -> int:
    """Return the mask that holds only this slot, or an empty mask for NONE."""
    return 0 if slot == NONE else 1 << slot


def members(mask: int) -> Iterator[int]:
    """Yield the slots in a mask, lowest first."""
    while mask:
        yield first_of(mask)
        mask &= mask - 1


def first_of(mask: int) -> int:
    """Return the lowest slot in a mask, or MASK_BITS if the mask is empty."""
    return (mask & -mask).bit_length() - 1 if mask & _EVERY_BIT else MASK_BITS


def count_of(mask: int) -> int:
    """Return the number of slots in a mask."""
    return mask.bit_count()


def widened(mask: int) -> int:
    """Return a plain mask as a wide one."""
    return mask


def as_seats(mask: int) -> int:
    """Return a wide mask of heroes as a plain mask. A hero's slot is its seat."""
    return mask


class _Masks:
    """Reads and writes the bytes of one or more wide masks as ints."""

    def __init__(self, memory: memoryview) -> None:
        self._memory = memory

    def __getitem__(self, index: int) -> int:
        return int.from_bytes(self._memory[index * MASK_BYTES : (index + 1) * MASK_BYTES], "little")

    def __setitem__(self, index: int, mask: int) -> None:
        self._memory[index * MASK_BYTES : (index + 1) * MASK_BYTES] = (mask & _EVERY_BIT).to_bytes(MASK_BYTES, "little")


class HasMasks(Record):
    """A record with `WideMask` fields, or arrays of `MaskBytes`, which Python code sees as ints."""

    if not typing.TYPE_CHECKING:

        def __getattr__(self, name):
            if (masks := self._masks(name)) is None:
                return super().__getattr__(name)
            return masks if dtype_of(type(self))[name].shape else masks[0]

        def __setattr__(self, name, value):
            if (masks := self._masks(name)) is None:
                super().__setattr__(name, value)
            else:
                masks[0] = value

    def _masks(self, name: str) -> _Masks | None:
        """Return the reader of a field that holds wide masks, or None for any other name."""
        known: dict[str, Any] = self.__dict__.setdefault("_known_masks", {})
        if name not in known:
            fields: Any = dtype_of(type(self)).fields
            field, offset, *_ = fields.get(name, (np.dtype(bool), 0))
            is_mask = field.base == MaskBytes.dtype
            known[name] = _Masks(self._memory[offset : offset + field.itemsize]) if is_mask else None
        return typing.cast(_Masks | None, known[name])

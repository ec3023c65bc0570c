"""Records: blocks of whole numbers with named fields, which both compiled code and Python can read and write.

One annotated class gives mypy the fields and NumPy the layout:

    class Hand(Record):
        size: Int8
        is_open: Flag
        cards: Annotated[Ints, np.int8, 12]

    class Seats(Record):
        dealer: Hand
        players: Annotated[Sequence[Hand], 4]
"""

from __future__ import annotations

import functools
import inspect
import struct
import typing
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Protocol, TypeVar

import numba
import numpy as np

Flag = Annotated[bool, np.bool_]
"""The type of a record's field that is true or false."""
Int8 = Annotated[int, np.int8]
"""The type of a record's field that holds a whole number from -128 to 127."""
Int16 = Annotated[int, np.int16]
"""The type of a record's field that holds a whole number from -32,768 to 32,767."""
Int32 = Annotated[int, np.int32]
"""The type of a record's field that holds a whole number of 32 bits, with a sign."""
Int64 = Annotated[int, np.int64]
"""The type of a record's field that holds a whole number of 64 bits, with a sign."""
Mask = Int64
"""A set of up to 62 things, with one bit for each. It is signed, so that it behaves the same in Python."""

NONE = -1
"""This stands for no hero, space or card. It must never be used as an index."""
_CACHE_LINE = 64


class Ints(Protocol):
    """The type of an array field, declared as `Annotated[Ints, np.int8, length]`, or with rows and columns."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> int: ...
    def __setitem__(self, index: int | tuple[int, ...], value: int, /) -> None: ...
    def tobytes(self) -> bytes: ...


class Record:
    """The base of every record. A subclass has its bases' fields first, and then its own.

    Compiled code gets NumPy records. Python code gets instances, from `allocate`. Those read the same memory as plain
    ints, so arithmetic never wraps at a field's width and agrees with compiled code. In Python, storing a number that
    is too large for its field raises an error, where compiled code would silently cut it short.
    """

    def __init__(self, raw: np.ndarray[Any, Any]) -> None:
        self.__dict__["raw"] = raw

    def __init_subclass__(cls) -> None:
        # A field can lie elsewhere than in a base class, so each class gets readers of its own.
        for name in {name for base in cls.__mro__[:-2] for name in inspect.get_annotations(base)}:
            setattr(cls, name, FieldReader(name))

    if typing.TYPE_CHECKING:
        raw: np.ndarray[Any, Any]
        """A NumPy array whose one element is this record."""
        _memory: memoryview
    else:

        def __getattr__(self, name):
            # A record starts with one of these two views of its bytes, and makes the other only if it is needed.
            if name == "raw" and "_memory" in self.__dict__:
                return self.__dict__.setdefault(name, np.frombuffer(self._memory, dtype_of(type(self))))
            if name == "_memory":
                return self.__dict__.setdefault(name, self.raw.view("u1").data)
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")

        def __setattr__(self, name, value):
            self.raw[name] = int(value)


R = TypeVar("R", bound=Record)


def _record_in(record: type[R], memory: memoryview) -> R:
    """Return a record that reads these bytes. It is several times quicker to make than one from a NumPy array."""
    instance = object.__new__(record)
    instance.__dict__["_memory"] = memory
    return instance


def snapshot_of(record: R) -> R:
    """Return a read-only copy of a record."""
    return _record_in(type(record), memoryview(record._memory.tobytes()))


class FieldReader:
    """Reads one field of a record class for Python code. An array or an inner record is made once, and then kept."""

    def __init__(self, name: str) -> None:
        self._name, self._start = name, 0
        self._unpack: Callable[[memoryview, int], tuple[Any, ...]] | None = None
        self._view: Callable[[memoryview], Any] | None = None

    def __get__(self, record: Record | None, owner: type[Record]) -> Any:
        if record is None:
            return self
        if self._unpack:
            return self._unpack(record._memory, self._start)[0]
        if self._view:
            record.__dict__[self._name] = view = self._view(record._memory)
            return view
        self._prepare(owner)
        return self.__get__(record, owner)

    def _prepare(self, owner: type[Record]) -> None:
        """Work out how to read the field. That has to wait until all the names in the annotations are defined."""
        kind, shape = _fields(typing.cast(type, owner))[self._name]
        fields: Any = dtype_of(owner).fields
        layout, self._start = fields[self._name]
        part, code = slice(self._start, self._start + layout.itemsize), layout.base.char
        if issubclass(kind, Record) and shape:
            self._view = lambda memory: _Records(kind, shape[0], memory[part])
        elif issubclass(kind, Record):
            self._view = lambda memory: _record_in(kind, memory[part])
        elif layout.base.kind == "V":
            raise AttributeError(self._name)  # The class reads such a field itself, in `__getattr__`.
        elif shape:
            self._view = lambda memory: memory[part].cast(code, shape)
        else:
            self._unpack = struct.Struct(code).unpack_from


class _Records(Sequence[R]):
    """An array of records, which makes a Python object for an element only when that is read."""

    def __init__(self, record: type[R], length: int, memory: memoryview) -> None:
        self._record, self._memory, self._size = record, memory, len(memory) // length
        self._made: list[Any] = [None] * length

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, index: Any) -> Any:
        found = self._made[index]
        if found is None:
            start = int(index) % len(self._made) * self._size
            found = self._made[index] = _record_in(self._record, self._memory[start : start + self._size])
        elif type(found) is list:
            return [self[place] for place in range(len(self._made))[index]]
        return found


@functools.cache
def _fields(record: type) -> dict[str, tuple[type, tuple[int, ...]]]:
    """Return the element type and the shape of each field. A field that is not an array has the shape ()."""
    fields: dict[str, tuple[type, tuple[int, ...]]] = {}
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        if typing.get_origin(hint) is not Annotated:
            fields[name] = (hint, ())
            continue
        declared, *details = typing.get_args(hint)
        if typing.get_origin(declared) is Sequence:
            details = [*typing.get_args(declared), *details]
        fields[name] = (details[0], tuple(int(length) for length in details[1:] if isinstance(length, int)))
    return fields


def dtype_of(record: type[Record]) -> np.dtype[Any]:
    """Return the NumPy layout of a record class, for making an array of such records."""
    return _layout(typing.cast(type, record))


def type_of(record: type[Record]) -> Any:
    """Return the numba type of a record."""
    return _numba_type(dtype_of(record))


@functools.cache
def _numba_type(dtype: np.dtype[Any]) -> Any:
    return numba.from_dtype(dtype)


@functools.cache
def _layout(kind: type) -> np.dtype[Any]:
    if not issubclass(kind, Record):
        return np.dtype(kind)
    fields = _fields(typing.cast(type, kind))
    return np.dtype([(name, _layout(field), shape) for name, (field, shape) in fields.items()], align=True)


def allocate(record: type[R]) -> R:
    """Return a new, zeroed record. It keeps its memory alive, which a bare NumPy record in compiled code does not."""
    return record(np.zeros(1, dtype_of(record)))


def fill(record: Record, field: str, values: Any) -> None:
    """Write values into the start of an array field, and leave the rest as it is. Compiled code cannot call this.

    Args:
        record: The record to write to.
        field: The name of the array field.
        values: Whole numbers, as a list, nested lists or an array.
    """
    values = np.asarray(values, dtype=np.int64)
    record.raw[field][0][tuple(slice(length) for length in values.shape)] = values


def aligned_zeros(record: type[Record], length: int) -> np.ndarray[Any, Any]:
    """Return a zeroed array of `length` records that starts on a cache line, which suits vector instructions."""
    size = length * dtype_of(record).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype_of(record))


def views_of(record: type[R], array: np.ndarray[Any, Any]) -> list[R]:
    """Return a Python record for each element of a NumPy array. They share the array's memory."""
    return [record(array[index : index + 1]) for index in range(len(array))]


def define(name: str, fields: dict[str, Any], base: type[R]) -> type[R]:
    """Return a subclass of `base` with more fields, which are given as annotations by name."""
    return type(name, (base,), {"__annotations__": fields})

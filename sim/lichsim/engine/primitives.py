"""Machine-level operations on masks and records.

Each is written twice: as the plain function that Python runs, and as the LLVM code that compiled callers get.
"""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from lichsim.compiler.jit import jit
from lichsim.engine.records import Ints, R, Record, dtype_of, type_of

LOW_63_BITS = (1 << 63) - 1
_VECTOR_BYTES = 16
Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64)
"""Wraps a Python function of one whole number, so that compiled code can call it through `call_back`."""


def wrapping_product(one: int, other: int) -> int:
    """Return the low 63 bits of a product. A plain `*` that overflows is undefined in compiled code."""
    return one * other & LOW_63_BITS


def count_bits(mask: int) -> int:
    """Return how many members a mask has."""
    return mask.bit_count()


def lowest_bit(mask: int) -> int:
    """Return the lowest member of a mask, or 64 if the mask is empty."""
    return (mask & -mask).bit_length() - 1 if mask else 64


def call_back(address: int, number: int) -> int:
    """Call the `Callback` at an address with `number`, and return `number`."""
    Callback(address)(number)
    return number


def copy_record(target: R, source: R) -> None:
    """Copy every field of `source` into `target`, which must be a record of the same type."""
    target.raw[0] = source.raw[0]


def clear_record(record: Record) -> None:
    """Set every field of a record to zero."""
    record.raw.view("u1")[:] = 0


def track_changes(copy: Ints, array: Ints) -> int:
    """Bring the copy of an array field up to date, and return a mask of the elements, or rows, that had changed."""
    old, new = np.asarray(copy), np.asarray(array)
    changed = np.flatnonzero((old != new).reshape(len(new), -1).any(axis=1))
    old[:] = new
    return sum(1 << int(place) for place in changed)


def copy_array(target: Ints, source: Ints) -> None:
    """Copy an array field into another of the same type and shape."""
    np.asarray(target)[:] = np.asarray(source)


def mark_members(entries: Ints, mask: int, value: int) -> None:
    """Write a value into the entry of each member of a mask. The array has at most 64 entries."""
    array = np.asarray(entries)
    array[[place for place in range(len(array)) if mask >> place & 1]] = value


def _lower_on_integers(function: Callable[..., int], typer: Any, emit: Callable[..., Any]) -> None:
    """Give a function of whole numbers a compiled form, whose LLVM code `emit(builder, *arguments)` writes."""
    signature = typer(*[None] * function.__code__.co_argcount)
    type_callable(function)(lambda _: typer)
    lower_builtin(function, *signature.args)(lambda context, builder, _, args: emit(builder, *args))


def _unary(mask: Any) -> Any:
    return types.int64(types.int64)


def _binary(one: Any, other: Any) -> Any:
    return types.int64(types.int64, types.int64)


def _emit_call(builder: Any, address: Any, number: Any) -> Any:
    builder.call(builder.inttoptr(address, ir.FunctionType(ir.VoidType(), [number.type]).as_pointer()), [number])
    return number


_lower_on_integers(call_back, _binary, _emit_call)
_lower_on_integers(count_bits, _unary, lambda builder, mask: builder.ctpop(mask))
_lower_on_integers(lowest_bit, _unary, lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
_lower_on_integers(
    wrapping_product,
    _binary,
    lambda builder, one, other: builder.and_(builder.mul(one, other), one.type(LOW_63_BITS)),
)
type_callable(copy_record)(lambda _: lambda target, source: types.none if target == source else None)
type_callable(track_changes)(lambda _: lambda copy, array: types.int64 if copy == array else None)
type_callable(copy_array)(lambda _: lambda target, source: types.none if target == source else None)
type_callable(mark_members)(lambda _: lambda entries, mask, value: types.none(entries, types.int64, types.int64))
type_callable(clear_record)(lambda _: lambda record: types.none)


@lower_builtin(copy_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _lower_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(clear_record, types.Record)  # type: ignore[untyped-decorator]
def _lower_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


@lower_builtin(copy_array, types.NestedArray, types.NestedArray)  # type: ignore[untyped-decorator]
def _lower_copy_array(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    target, source = (context.make_array(kind)(context, builder, value).data for value in args)
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(kind.nitems), kind.size)
    return context.get_dummy_value()


@lower_builtin(mark_members, types.NestedArray, types.int64, types.int64)  # type: ignore[untyped-decorator]
def _lower_mark_members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, (entries, mask, value) = signature.args[0], args
    (length,), data = kind.shape, context.make_array(kind)(context, builder, entries).data
    # Without AVX-512, LLVM aborts on a vector of bits whose length is no power of two. So two stretches overlap.
    width = 1 << length.bit_length() - 1
    vector, bits = ir.VectorType(context.get_data_type(kind.dtype), width), ir.VectorType(ir.IntType(1), width)
    one = builder.insert_element(vector(None), builder.trunc(value, vector.element), ir.IntType(32)(0))
    values, stores = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), width)(None)), []
    for first in sorted({0, length - width}):
        pointer = cgutils.pointer_add(builder, data, first * kind.size, vector.as_pointer())
        members = builder.bitcast(builder.trunc(builder.lshr(mask, mask.type(first)), ir.IntType(width)), bits)
        stores.append((builder.select(members, values, builder.load(pointer, align=1)), pointer))
    for marked, pointer in stores:
        builder.store(marked, pointer, align=1)
    return context.get_dummy_value()


@lower_builtin(track_changes, types.NestedArray, types.NestedArray)  # type: ignore[untyped-decorator]
def _lower_track_changes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, word = signature.args[0], ir.IntType(64)
    length, row_bytes = kind.shape[0], kind.strides[0]
    copy, array = (context.make_array(kind)(context, builder, value).data for value in args)
    # The rows are compared in stretches that fit one of the CPU's vectors. The last stretch overlaps the one before it.
    rows = 1 << min(length, max(1, _VECTOR_BYTES // row_bytes)).bit_length() - 1
    stretch = ir.VectorType(ir.IntType(8 * row_bytes), rows)
    mask, stores = word(0), []
    for first in sorted({*range(0, length - rows, rows), length - rows}):
        old, new = (
            cgutils.pointer_add(builder, data, first * row_bytes, stretch.as_pointer()) for data in (copy, array)
        )
        values = builder.load(new, align=1)
        differs = builder.bitcast(builder.icmp_unsigned("!=", builder.load(old, align=1), values), ir.IntType(rows))
        mask = builder.or_(mask, builder.shl(builder.zext(differs, word), word(first)))
        stores.append((values, old))
    for values, old in stores:
        builder.store(values, old, align=1)
    return mask


def viewer(record: type[R]) -> Callable[[Record], R]:
    """Return a function that reads the start of a larger record as `record`, to give scratch memory named fields.

    Call this once, outside any function. Its result works in both compiled code and Python, and copies nothing.
    """
    dtype, record_type = dtype_of(record), type_of(record)

    def view(memory: Record) -> R:
        return record(memory.raw.view("u1")[: dtype.itemsize].view(dtype))

    type_callable(view)(lambda _: lambda memory: record_type if memory.size >= dtype.itemsize else None)
    lower_builtin(view, types.Record)(
        lambda context, builder, _, args: builder.bitcast(args[0], context.get_value_type(record_type))
    )
    return view


def address_reader(record: type[R]) -> Callable[[int], R]:
    """Return a function that reads the memory at an address as `record`. The caller must keep that memory alive."""
    dtype, record_type = dtype_of(record), type_of(record)

    @functools.lru_cache(maxsize=8)
    def read(address: int) -> R:
        return record(np.ctypeslib.as_array((ctypes.c_uint8 * dtype.itemsize).from_address(address)).view(dtype))

    type_callable(read)(lambda _: lambda address: record_type(types.int64))
    lower_builtin(read, types.int64)(
        lambda context, builder, _, args: builder.inttoptr(args[0], context.get_value_type(record_type))
    )
    return read


@jit
def has(mask: int, member: int) -> bool:
    """Return whether the number `member` is in a mask."""
    return (mask >> member) & 1 == 1

"""Turns short arrays into masks, and masks into lists of actions, each in a few instructions and with no loop.

Each function is written twice: as the plain one that Python runs, and as the LLVM code that compiled callers get.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from lichsim.engine.board import mask_of
from lichsim.engine.lanes import spread, stretch_of
from lichsim.engine.records import Ints, R, dtype_of

TRIES = 10
"""A random key of 63 bits holds this many numbers of six bits."""
_BYTE, _INDEX, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_VECTOR_BYTES = 64


def where_equal(array: Ints, value: int) -> int:
    """Return a mask of the elements of a flat array field that equal `value`, which must fit in an element."""
    return mask_of(np.flatnonzero(np.asarray(array) == value))


def where_any(array: Ints, bits: int) -> int:
    """Return a mask of the elements of a flat array field that have any of `bits`. With -1, those that are not 0."""
    return mask_of(np.flatnonzero(np.asarray(array) & bits))


def tries_that_hit(mask: int, key: int) -> int:
    """Read `key` as TRIES numbers of six bits, and return a mask of those that are members of `mask`."""
    return sum((mask >> (key >> 6 * place & 63) & 1) << place for place in range(TRIES))


def _as_mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


def _lower_where(function: Callable[..., int], test: Callable[..., Any]) -> None:
    """Give a function of an array and a number a compiled form. `test(builder, elements, numbers)` emits its flags."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = signature.args[0]
        elements = builder.load(stretch_of(context, builder, kind, args[0], [_WORD(0)], kind.nitems), align=1)
        numbers = spread(builder, builder.trunc(args[1], elements.type.element), kind.nitems)
        return _as_mask(builder, test(builder, elements, numbers))

    type_callable(function)(lambda _: lambda array, number: types.int64(array, types.int64))
    lower_builtin(function, types.NestedArray, types.int64)(lower)


_lower_where(where_equal, lambda builder, elements, numbers: builder.icmp_signed("==", elements, numbers))
_lower_where(
    where_any, lambda builder, elements, bits: builder.icmp_signed("!=", builder.and_(elements, bits), bits.type(None))
)
type_callable(tries_that_hit)(lambda _: lambda mask, key: types.int64(types.int64, types.int64))


@lower_builtin(tries_that_hit, types.int64, types.int64)  # type: ignore[untyped-decorator]
def _lower_tries(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    masks, keys = (spread(builder, number, TRIES) for number in args)
    tries = builder.and_(builder.lshr(keys, keys.type(list(range(0, 6 * TRIES, 6)))), keys.type([63] * TRIES))
    return _as_mask(builder, builder.trunc(builder.lshr(masks, tries), ir.VectorType(cgutils.bool_t, TRIES)))


def lister(action: type[R], varied: str) -> Callable[[Sequence[R], int, int, int, int, int], int]:
    """Return a function that lists an action for each member of a mask, from the lowest up.

    Call this once, outside any function. `action` must have four fields, in four to eight bytes. The result takes the
    list, its length so far, and a value for each field, with the mask in the place of the field `varied`. It returns
    the new length. Compiled code may overwrite the sixteen actions after the last.
    """
    dtype = dtype_of(action)
    fields: Any = dtype.fields
    place = list(fields).index(varied)

    def list_each(legal: Sequence[R], count: int, first: int, second: int, third: int, fourth: int) -> int:
        values = [first, second, third, fourth]
        members = [member for member in range(64) if values[place] >> member & 1]
        for index, values[place] in enumerate(members, count):
            legal[index].raw[0] = tuple(values)
        return count + len(members)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, count, mask = context.make_array(signature.args[0])(context, builder, args[0]), args[1], args[2 + place]
        common, end = _WORD(0), builder.add(count, builder.ctpop(mask))
        for (name, (kind, offset)), value in zip(fields.items(), args[2:], strict=True):
            bits = builder.and_(value, _WORD((1 << 8 * kind.itemsize) - 1 if name != varied else 0))
            common = builder.or_(common, builder.shl(bits, _WORD(8 * offset)))
        if context.enable_boundscheck:
            cgutils.do_boundscheck(
                context, builder, builder.add(end, _WORD((_VECTOR_BYTES - 1) // dtype.itemsize)), array.nitems
            )
        has_compress = "+avx512vbmi2" in context.codegen().magic_tuple()[2].split(",")
        emit = _emit_all_at_once if has_compress else _emit_one_by_one
        emit(builder, builder.gep(array.data, [count]), mask, common, dtype.itemsize, fields[varied][1])
        return end

    type_callable(list_each)(
        lambda _: lambda legal, count, first, second, third, fourth: types.int64(legal, *[types.int64] * 5)
    )
    lower_builtin(list_each, types.Array, *[types.int64] * 5)(lower)
    return list_each


def _emit_one_by_one(builder: Any, start: Any, mask: Any, common: Any, size: int, offset: int) -> None:
    """Write records of `size` bytes from `start` on. Each is `common`, with a member of `mask` in the byte `offset`."""
    left, record = cgutils.alloca_once_value(builder, mask), ir.IntType(8 * size)
    with cgutils.for_range(builder, builder.ctpop(mask)) as loop:
        members = builder.load(left)
        value = builder.or_(common, builder.shl(builder.cttz(members, cgutils.true_bit), _WORD(8 * offset)))
        builder.store(
            builder.trunc(value, record), builder.bitcast(builder.gep(start, [loop.index]), record.as_pointer()), 1
        )
        builder.store(builder.and_(members, builder.sub(members, _WORD(1))), left)


def _emit_all_at_once(builder: Any, start: Any, mask: Any, common: Any, size: int, offset: int) -> None:
    """Do as `_emit_one_by_one` does, a vector at a time, with AVX-512's instruction that packs a mask's members."""
    places, batch = range(_VECTOR_BYTES), _VECTOR_BYTES // size
    vector, flags, order = (ir.VectorType(kind, _VECTOR_BYTES) for kind in (_BYTE, cgutils.bool_t, _INDEX))
    compress = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(vector, [vector, vector, flags]), "llvm.x86.avx512.mask.compress.v64i8"
    )
    members = builder.call(compress, [vector(list(places)), vector(None), builder.bitcast(mask, flags)])
    shared = builder.bitcast(spread(builder, common, _VECTOR_BYTES // 8), vector)
    before, again, done = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(again)
    builder.position_at_end(again)
    waiting, written = builder.phi(vector), builder.phi(_WORD)
    layout = order([byte // size if byte % size == offset else _VECTOR_BYTES + byte % size for byte in places])
    target = builder.bitcast(builder.gep(start, [written]), vector.as_pointer())
    builder.store(builder.shuffle_vector(waiting, shared, layout), target, align=1)
    rest, after = (
        builder.shuffle_vector(waiting, vector(None), order([batch + byte for byte in places])),
        builder.add(written, _WORD(batch)),
    )
    for phi, first, later in ((waiting, members, rest), (written, _WORD(0), after)):
        phi.add_incoming(first, before)
        phi.add_incoming(later, again)
    builder.cbranch(builder.icmp_signed("<", after, builder.ctpop(mask)), again, done).set_weights([1, 20])
    builder.position_at_end(done)

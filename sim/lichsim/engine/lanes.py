"""Lanes: sixteen whole numbers that are worked on at once, such as one for each space or for each roll of the dice.

In Python they are a NumPy array. In compiled code they are one of LLVM's portable vectors, so every CPU gives the same
result. They have the operators `+`, `-`, `*`, `&` and `>>`, with other lanes or with one number. A comparison gives 1
or 0 in each lane, and is meant to be multiplied by. Every number must fit in 32 bits.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import lower_builtin, register_model, type_callable

from lichsim.engine.records import Ints

LANES = 16
Lanes = np.ndarray[Any, Any]


def lanes_at(array: Ints, *index: int) -> Lanes:
    """Return the elements of an array field from this index on. The row must have sixteen left."""
    return np.asarray(np.asarray(array)[(*index[:-1], index[-1] + np.arange(LANES))], np.int64)


def store_lanes(array: Ints, start: int, lanes: Lanes) -> None:
    """Write lanes into a flat array field, from the index `start` on."""
    np.asarray(array)[start + np.arange(LANES)] = lanes


def in_all_lanes(number: int) -> Lanes:
    """Return lanes that all hold one number."""
    return np.full(LANES, number)


def lane_numbers() -> Lanes:
    """Return the numbers from 0 to 15."""
    return np.arange(LANES)


def bits_of(mask: int) -> Lanes:
    """Return the lowest sixteen bits of a mask, each as 0 or 1."""
    return (mask & (1 << LANES) - 1) >> np.arange(LANES) & 1


def least(lanes: Lanes, other: Lanes | int) -> Lanes:
    """Return the smaller of two numbers in each lane."""
    return np.asarray(np.minimum(lanes, other))


def greatest(lanes: Lanes, other: Lanes | int) -> Lanes:
    """Return the larger of two numbers in each lane."""
    return np.asarray(np.maximum(lanes, other))


def look_up(table: Lanes, indexes: Lanes) -> Lanes:
    """Return the lanes of `table` that `indexes` name, each of which must be from 0 to 15."""
    return np.asarray(table[indexes])


def highest(lanes: Lanes) -> int:
    """Return the largest number in any lane."""
    return int(lanes.max())


def total_of(lanes: Lanes) -> int:
    """Return the sum of all lanes."""
    return int(lanes.sum())


class _LanesType(types.Type):  # type: ignore[misc]
    """Stands for `Lanes` in numba's type system."""


_LANES, _NUMBER, _WORD = _LanesType("Lanes"), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_NUMBER, LANES)
register_model(_LanesType)(lambda models, kind: PrimitiveModel(models, kind, _VECTOR))


def spread(builder: Any, number: Any, length: int) -> Any:
    """Emit a vector that has one number in all its lanes."""
    vector = builder.insert_element(ir.VectorType(number.type, length)(None), number, _NUMBER(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_NUMBER, length)(None))


def _as_lanes(builder: Any, value: Any) -> Any:
    return value if value.type == _VECTOR else spread(builder, builder.trunc(value, _NUMBER), LANES)


def stretch_of(context: Any, builder: Any, kind: Any, array: Any, index: Sequence[Any], length: int) -> Any:
    """Emit a pointer to `length` elements of an array field, from `index` on, as a vector."""
    offset = _WORD(0)
    for axis, number in enumerate(index):
        for reach in {0, (length - 1) * (axis == kind.ndim - 1)} if context.enable_boundscheck else ():
            cgutils.do_boundscheck(context, builder, builder.add(number, _WORD(reach)), _WORD(kind.shape[axis]), axis)
        offset = builder.add(offset, builder.mul(number, _WORD(math.prod(kind.shape[axis + 1 :]))))
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [offset], inbounds=True)
    return builder.bitcast(first, ir.VectorType(first.type.pointee, length).as_pointer())


def _emit_lanes_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    elements = builder.load(stretch_of(context, builder, signature.args[0], args[0], args[1:], LANES), align=1)
    return builder.sext(elements, _VECTOR)


def _emit_store_lanes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    target = stretch_of(context, builder, signature.args[0], args[0], args[1:2], LANES)
    builder.store(builder.trunc(args[2], target.type.pointee), target, align=1)
    return context.get_dummy_value()


def _emit_bits_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bits = builder.trunc(args[0], ir.IntType(LANES))
    return builder.zext(builder.bitcast(bits, ir.VectorType(cgutils.bool_t, LANES)), _VECTOR)


def _emit_look_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    found = _VECTOR(None)
    for lane in map(_NUMBER, range(LANES)):  # LLVM makes one instruction of this, on a CPU that has it.
        value = builder.extract_element(args[0], builder.extract_element(args[1], lane))
        found = builder.insert_element(found, value, lane)
    return found


def _lane_by_lane(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Give a function of two operands a compiled form, which `emit(builder, one, other)` writes."""

    def typer(one: Any, other: Any) -> Any:
        kinds = [kind if kind is _LANES else types.int64 for kind in (one, other)]
        are_whole = all(isinstance(kind, _LanesType | types.Integer | types.Boolean) for kind in (one, other))
        return _LANES(*kinds) if are_whole and _LANES in kinds else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(_as_lanes(builder, operand) for operand in args))

    type_callable(function)(lambda _: typer)
    for kinds in ((_LANES, _LANES), (_LANES, types.int64), (types.int64, _LANES)):
        lower_builtin(function, *kinds)(lower)


def _over_all_lanes(function: Callable[..., int], operation: str) -> None:
    """Give a compiled form to a function that combines all lanes by one of LLVM's operations."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name, kind = f"llvm.vector.reduce.{operation}.v{LANES}i32", ir.FunctionType(_NUMBER, [_VECTOR])
        return builder.sext(builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args), _WORD)

    type_callable(function)(lambda _: lambda lanes: types.int64(_LANES))
    lower_builtin(function, _LANES)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, one, other: builder.zext(builder.icmp_signed(sign, one, other), _VECTOR)


def _selection(sign: str) -> Callable[..., Any]:
    return lambda builder, one, other: builder.select(builder.icmp_signed(sign, one, other), one, other)


for _function, _emit in {
    operator.add: ir.IRBuilder.add, operator.sub: ir.IRBuilder.sub, operator.mul: ir.IRBuilder.mul,
    operator.and_: ir.IRBuilder.and_, operator.rshift: ir.IRBuilder.ashr,
    operator.eq: _comparison("=="), operator.lt: _comparison("<"), operator.le: _comparison("<="),
    least: _selection("<"), greatest: _selection(">"),
}.items():  # fmt: skip
    _lane_by_lane(_function, _emit)
_over_all_lanes(highest, "smax")
_over_all_lanes(total_of, "add")


@type_callable(lanes_at)  # type: ignore[untyped-decorator]
def _type_lanes_at(context: Any) -> Any:
    return lambda array, first, second=None, third=None: _LANES(array, *[types.int64] * array.ndim)


type_callable(store_lanes)(lambda _: lambda array, start, lanes: types.none(array, types.int64, _LANES))
type_callable(in_all_lanes)(lambda _: lambda number: _LANES(types.int64))
type_callable(lane_numbers)(lambda _: lambda: _LANES)
type_callable(bits_of)(lambda _: lambda mask: _LANES(types.int64))
type_callable(look_up)(lambda _: lambda table, indexes: _LANES(_LANES, _LANES))
lower_builtin(lanes_at, types.NestedArray, types.VarArg(types.int64))(_emit_lanes_at)
lower_builtin(store_lanes, types.NestedArray, types.int64, _LANES)(_emit_store_lanes)
lower_builtin(in_all_lanes, types.int64)(lambda context, builder, _, args: _as_lanes(builder, args[0]))
lower_builtin(lane_numbers)(lambda *_: _VECTOR(list(range(LANES))))
lower_builtin(bits_of, types.int64)(_emit_bits_of)
lower_builtin(look_up, _LANES, _LANES)(_emit_look_up)

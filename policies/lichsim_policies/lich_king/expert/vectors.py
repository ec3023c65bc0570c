"""Implements the network's vector operations, each once in NumPy and once for compiled code.

The compiled ones are written as LLVM's portable vectors of integers, so every CPU gives the same result.
"""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import lower_builtin, register_model, type_callable

from lichsim.engine.board import mask_of
from lichsim.engine.records import Ints, Record, dtype_of
from lichsim_policies.lich_king.expert.features import BLOCK, BLOCKS, Codes

HIDDEN = 128
"""The number of units in the first layer. `UPPER` is the number in the second."""
UPPER = 16
SCALE_BITS = 10
"""Weights and sums are stored times 2 to this power."""


class Row(Record):
    """Holds one number for each unit of the first layer."""

    values: Annotated[Ints, np.int16, HIDDEN]


class Layers(Record):
    """Holds all of the network but the first layer's rows."""

    first_bias: Annotated[Ints, np.int16, HIDDEN]
    second: Annotated[Ints, np.int16, HIDDEN // 2, UPPER, 2]
    """The second layer's weights. Inputs lie in pairs, which is how CPUs multiply and add them."""
    second_bias: Annotated[Ints, np.int32, UPPER]
    third: Annotated[Ints, np.int32, UPPER]
    third_bias: Annotated[Ints, np.int32, UPPER]
    """The output's bias is the sum of these."""


class Changes(Record):
    """Holds the features that differ between two positions."""

    masks: Annotated[Ints, np.int64, BLOCKS]
    """A mask for each block of features, of those that differ."""


Sums = np.ndarray[Any, Any]
"""A `Row` as a value, which compiled code keeps in registers."""


def find_changes(changes: Changes, new: Codes, old: Codes, tops: Codes) -> int:
    """Note where `old` differs from `new` cut to between 0 and `tops`. Return a mask of the blocks that differ."""
    fresh, stale, most = (codes.raw["values"].reshape(BLOCKS, BLOCK) for codes in (new, old, tops))
    changes.raw["masks"] = masks = (np.clip(fresh, 0, most) != stale) @ (1 << np.arange(BLOCK))
    return mask_of(np.flatnonzero(masks))


def load_sums(row: Row) -> Sums:
    """Return a copy of a row, as a value."""
    return np.array(row.raw["values"][0])


def store_sums(row: Row, sums: Sums) -> None:
    """Write a value back into a row."""
    row.raw["values"] = sums


def exchanged(sums: Sums, added: Row, removed: Row) -> Sums:
    """Return `sums` with one row added and another subtracted."""
    return np.array(sums + added.raw["values"][0] - removed.raw["values"][0])


def upper_layers(sums: Row, layers: Layers) -> int:
    """Return the network's output for the first layer's `sums`, times 2 to the power of twice SCALE_BITS."""
    (weights,) = layers.raw
    first = np.maximum(sums.raw["values"][0] + weights["first_bias"], 0).astype(np.int32)
    products = weights["second"] * first.reshape(-1, 1, 2)
    second = np.maximum(products.sum(axis=(0, 2), dtype=np.int32) + weights["second_bias"], 0) >> SCALE_BITS
    return int((second * weights["third"] + weights["third_bias"]).sum(dtype=np.int32))


class _SumsType(types.Type):  # type: ignore[misc]
    """Stands for `Sums` in numba's type system."""


_SUMS = _SumsType("Sums")
register_model(_SumsType)(lambda models, kind: PrimitiveModel(models, kind, ir.VectorType(ir.IntType(16), HIDDEN)))


def _pointer(builder: Any, record: Any, offset: Any, bits: int, length: int) -> Any:
    """Emit a pointer to a vector of `length` integers of `bits` bits, which lies `offset` bytes into a record."""
    start = builder.bitcast(record, ir.IntType(8).as_pointer())
    offset = ir.IntType(64)(offset) if isinstance(offset, int) else offset
    return builder.bitcast(builder.gep(start, [offset]), ir.VectorType(ir.IntType(bits), length).as_pointer())


def _load(builder: Any, record: Any, offset: Any, bits: int, length: int) -> Any:
    return builder.load(_pointer(builder, record, offset, bits, length), align=1)


def _at_least_zero(builder: Any, vector: Any) -> Any:
    zeros = vector.type(None)
    return builder.select(builder.icmp_signed(">", vector, zeros), vector, zeros)


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """Emit a vector made of the given lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _emit_find_changes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    word = ir.IntType(64)
    blocks = word(0)
    for block in range(BLOCKS):
        new, old, tops = (_load(builder, codes, block * BLOCK, 8, BLOCK) for codes in args[1:])
        new = _at_least_zero(builder, builder.select(builder.icmp_signed("<", new, tops), new, tops))
        mask = builder.zext(builder.bitcast(builder.icmp_signed("!=", new, old), ir.IntType(BLOCK)), word)
        builder.store(mask, builder.bitcast(_pointer(builder, args[0], 8 * block, 64, 1), word.as_pointer()))
        differs = builder.zext(builder.icmp_signed("!=", mask, word(0)), word)
        blocks = builder.or_(blocks, builder.shl(differs, word(block)))
    return blocks


def _emit_store_sums(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[1], _pointer(builder, args[0], 0, 16, HIDDEN), align=1)
    return context.get_dummy_value()


def _emit_exchanged(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    added, removed = (_load(builder, row, 0, 16, HIDDEN) for row in args[1:])
    return builder.sub(builder.add(args[0], added), removed)


def _emit_upper_layers(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    offsets = {name: field[1] for name, field in (dtype_of(Layers).fields or {}).items()}

    def layer(name: str, bits: int, length: int, skip: int = 0) -> Any:
        return _load(builder, args[1], offsets[name] + skip * bits // 8, bits, length)

    # The first layer goes through memory, because a load can copy a pair of inputs to every lane at no extra cost.
    first = _at_least_zero(
        builder, builder.add(_load(builder, args[0], 0, 16, HIDDEN), layer("first_bias", 16, HIDDEN))
    )
    stored = cgutils.alloca_once(builder, first.type)
    builder.store(first, stored)
    wide = ir.VectorType(ir.IntType(32), 2 * UPPER)
    second = layer("second_bias", 32, UPPER)
    for pair in range(HIDDEN // 2):
        inputs = _lanes(builder, _load(builder, stored, 4 * pair, 32, 1), [0] * UPPER)
        weights = layer("second", 16, 2 * UPPER, 2 * UPPER * pair)
        products = builder.mul(builder.sext(builder.bitcast(inputs, weights.type), wide), builder.sext(weights, wide))
        even, odd = (_lanes(builder, products, list(range(start, 2 * UPPER, 2))) for start in (0, 1))
        second = builder.add(second, builder.add(even, odd))
    second = builder.ashr(_at_least_zero(builder, second), second.type([SCALE_BITS] * UPPER))
    output = builder.add(builder.mul(second, layer("third", 32, UPPER)), layer("third_bias", 32, UPPER))
    while (half := output.type.count // 2) > 0:
        output = builder.add(*(_lanes(builder, output, list(range(start, start + half))) for start in (0, half)))
    return builder.sext(builder.extract_element(output, ir.IntType(32)(0)), ir.IntType(64))


type_callable(find_changes)(lambda _: lambda changes, new, old, tops: types.int64)
type_callable(load_sums)(lambda _: lambda row: _SUMS)
type_callable(store_sums)(lambda _: lambda row, sums: types.none)
type_callable(exchanged)(lambda _: lambda sums, added, removed: _SUMS)
type_callable(upper_layers)(lambda _: lambda sums, layers: types.int64)
lower_builtin(find_changes, types.Record, types.Record, types.Record, types.Record)(_emit_find_changes)
lower_builtin(load_sums, types.Record)(lambda context, builder, _, args: _load(builder, args[0], 0, 16, HIDDEN))
lower_builtin(store_sums, types.Record, _SumsType)(_emit_store_sums)
lower_builtin(exchanged, _SumsType, types.Record, types.Record)(_emit_exchanged)
lower_builtin(upper_layers, types.Record, types.Record)(_emit_upper_layers)

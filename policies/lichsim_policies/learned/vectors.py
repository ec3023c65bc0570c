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

BLOCK = 32
"""A position's features are compared this many at a time."""
BLOCKS = 12
WIDTH = BLOCKS * BLOCK
"""A game can describe a position by up to this many features."""
ACTION_WIDTH = 16
"""A game describes an action by this many features."""
ACTION_ROWS = 256
"""The values of all the features of an action can number this many."""
HIDDEN = 128
"""The number of units in the first layer. `UPPER` is the number in the second layer of each head."""
UPPER = 32
SCALE_BITS = 10
"""Weights and sums are stored times 2 to this power."""


class Codes(Record):
    """Holds the features of a position as one flat array."""

    values: Annotated[Ints, np.int8, WIDTH]


class ActionCodes(Record):
    """Holds the features of an action as one flat array."""

    values: Annotated[Ints, np.int8, ACTION_WIDTH]


class Row(Record):
    """Holds one number for each unit of the first layer."""

    values: Annotated[Ints, np.int16, HIDDEN]


class Units(Record):
    """Holds one number for each unit of a second layer."""

    values: Annotated[Ints, np.int32, UPPER]


class Dense(Record):
    """Holds a layer that connects each unit of the first layer to each of a second."""

    weights: Annotated[Ints, np.int16, HIDDEN // 2, UPPER, 2]
    """Inputs lie in pairs, which is how CPUs multiply and add them."""
    bias: Annotated[Ints, np.int32, UPPER]


class ActionRows(Record):
    """Holds what each value of each feature of an action adds to the policy head's units."""

    rows: Annotated[Ints, np.int16, ACTION_ROWS, UPPER]
    first_row: Annotated[Ints, np.int32, ACTION_WIDTH]
    """The row for the value 0 of each feature."""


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


def run_dense(units: Units, sums: Row, first_bias: Row, layer: Dense) -> None:
    """Work out the units of a second layer from the first layer's `sums`."""
    first = np.maximum(sums.raw["values"][0] + first_bias.raw["values"][0], 0).astype(np.int32)
    products = layer.raw["weights"][0] * first.reshape(-1, 1, 2)
    units.raw["values"] = products.sum(axis=(0, 2), dtype=np.int32) + layer.raw["bias"][0] >> SCALE_BITS


def output_of(units: Units, weights: Units) -> int:
    """Return the weighted sum of the units that are above 0, times 2 to the power of twice SCALE_BITS."""
    return int((np.maximum(units.raw["values"], 0) * weights.raw["values"]).sum(dtype=np.int32))


def action_output(units: Units, table: ActionRows, codes: ActionCodes, weights: Units) -> int:
    """Do as `output_of` does, with the rows for an action's features added to the units."""
    rows = table.raw["rows"][0][table.raw["first_row"][0] + codes.raw["values"][0]].sum(axis=0, dtype=np.int16)
    return int((np.maximum(units.raw["values"] + rows, 0) * weights.raw["values"]).sum(dtype=np.int32))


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


def _offset_of(record: type[Record], field: str) -> int:
    return int(next(place[1] for name, place in (dtype_of(record).fields or {}).items() if name == field))


def _emit_run_dense(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    units, sums, first_bias, layer = args
    # The first layer goes through memory, because a load can copy a pair of inputs to every lane at no extra cost.
    first = _at_least_zero(builder, builder.add(*(_load(builder, row, 0, 16, HIDDEN) for row in (sums, first_bias))))
    stored = cgutils.alloca_once(builder, first.type)
    builder.store(first, stored)
    wide = ir.VectorType(ir.IntType(32), 2 * UPPER)
    second = _load(builder, layer, _offset_of(Dense, "bias"), 32, UPPER)
    for pair in range(HIDDEN // 2):
        inputs = _lanes(builder, _load(builder, stored, 4 * pair, 32, 1), [0] * UPPER)
        weights = _load(builder, layer, 4 * UPPER * pair, 16, 2 * UPPER)
        products = builder.mul(builder.sext(builder.bitcast(inputs, weights.type), wide), builder.sext(weights, wide))
        even, odd = (_lanes(builder, products, list(range(start, 2 * UPPER, 2))) for start in (0, 1))
        second = builder.add(second, builder.add(even, odd))
    builder.store(builder.ashr(second, second.type([SCALE_BITS] * UPPER)), _pointer(builder, units, 0, 32, UPPER), 1)
    return context.get_dummy_value()


def _weighted_sum(builder: Any, units: Any, weights: Any) -> Any:
    """Emit the sum of a vector's lanes that are above 0, each times its weight in a `Units` record."""
    output = builder.mul(_at_least_zero(builder, units), _load(builder, weights, 0, 32, UPPER))
    while (half := output.type.count // 2) > 0:
        output = builder.add(*(_lanes(builder, output, list(range(start, start + half))) for start in (0, half)))
    return builder.sext(builder.extract_element(output, ir.IntType(32)(0)), ir.IntType(64))


def _emit_output_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _weighted_sum(builder, _load(builder, args[0], 0, 32, UPPER), args[1])


def _emit_action_output(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    units, table, codes, weights = args
    word, rows = ir.IntType(64), ir.VectorType(ir.IntType(16), UPPER)(None)

    def number(record: Any, offset: int, bits: int) -> Any:
        return builder.sext(builder.extract_element(_load(builder, record, offset, bits, 1), word(0)), word)

    for feature in range(ACTION_WIDTH):
        first = number(table, _offset_of(ActionRows, "first_row") + 4 * feature, 32)
        row = builder.add(first, number(codes, feature, 8))
        rows = builder.add(rows, _load(builder, table, builder.mul(row, word(2 * UPPER)), 16, UPPER))
    own = _load(builder, units, 0, 32, UPPER)
    return _weighted_sum(builder, builder.add(own, builder.sext(rows, own.type)), weights)


_RECORD = types.Record
type_callable(find_changes)(lambda _: lambda changes, new, old, tops: types.int64)
type_callable(load_sums)(lambda _: lambda row: _SUMS)
type_callable(store_sums)(lambda _: lambda row, sums: types.none)
type_callable(exchanged)(lambda _: lambda sums, added, removed: _SUMS)
type_callable(run_dense)(lambda _: lambda units, sums, first_bias, layer: types.none)
type_callable(output_of)(lambda _: lambda units, weights: types.int64)
type_callable(action_output)(lambda _: lambda units, table, codes, weights: types.int64)
lower_builtin(find_changes, _RECORD, _RECORD, _RECORD, _RECORD)(_emit_find_changes)
lower_builtin(load_sums, _RECORD)(lambda context, builder, _, args: _load(builder, args[0], 0, 16, HIDDEN))
lower_builtin(store_sums, _RECORD, _SumsType)(_emit_store_sums)
lower_builtin(exchanged, _SumsType, _RECORD, _RECORD)(_emit_exchanged)
lower_builtin(run_dense, _RECORD, _RECORD, _RECORD, _RECORD)(_emit_run_dense)
lower_builtin(output_of, _RECORD, _RECORD)(_emit_output_of)
lower_builtin(action_output, _RECORD, _RECORD, _RECORD, _RECORD)(_emit_action_output)

"""Writes the LLVM code for arithmetic, memory and calls. Whatever has no short form here is left to numba's own."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.np.arrayobj import populate_array

WORD, BYTE = ir.IntType(64), ir.IntType(8)
_COMPARISONS: dict[object, str] = {
    **{operator.eq: "==", operator.ne: "!="},
    **{operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">="},
}
_BITWISE: dict[object, str] = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_SHIFTS: dict[object, str] = {operator.lshift: "shl", operator.rshift: "ashr"}
_ARITHMETIC: dict[object, str] = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}


class UntranslatableError(errors.NumbaError):  # type: ignore[misc]
    """The function uses something that the translator does not know, so numba's own front end must compile it."""


class Value(NamedTuple):
    """The result of an expression: its numba type, and its LLVM value in numba's form."""

    kind: Any
    code: Any


class Place(NamedTuple):
    """A field or an element in memory: its numba type, and a pointer to its first byte."""

    kind: Any
    pointer: Any


def is_whole(kind: Any) -> bool:
    """Return whether a type is one of the two that whole numbers have in translated code."""
    return kind is types.int64 or kind is types.boolean


def _could_round(kind: Any) -> bool:
    """Return whether a type that joins two others might change their values."""
    if isinstance(kind, types.BaseTuple):
        return any(_could_round(item) for item in kind if not is_whole(item))
    return isinstance(kind, types.Number | types.Optional)


def _has_own_arithmetic(kind: Any) -> bool:
    return kind is types.float32 or (isinstance(kind, types.Integer) and not kind.signed)


class Emitter:
    """Writes instructions at the end of one function, for numba's target `context`."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def common_kind(self, one: Any, other: Any) -> Any:
        """Return the type that holds the values of two others exactly, as a variable must."""
        if is_whole(one) and is_whole(other) and one is not other:
            return types.int64
        kind = self.context.typing_context.unify_pairs(one, other)
        if one is not other and (kind is None or _could_round(kind)):
            raise UntranslatableError(f"a value is now {one} and now {other}")
        return kind

    def cast(self, value: Value, kind: Any) -> Any:
        """Return a value's code as another type."""
        return value.code if value.kind is kind else self.context.cast(self.builder, value.code, value.kind, kind)

    def widened(self, value: Value) -> Value:
        """Return a narrow whole number as an int64, and any other value as it is."""
        if _has_own_arithmetic(value.kind) or isinstance(value.kind, types.Omitted):
            raise UntranslatableError(f"{value.kind} is not translated")
        is_narrow = isinstance(value.kind, types.Integer | types.IntEnumMember)
        return Value(types.int64, self.cast(value, types.int64)) if is_narrow else value

    def constant(self, constant: object) -> Value:
        """Return a Python object as a value."""
        if isinstance(constant, bool):
            return Value(types.boolean, cgutils.bool_t(constant))
        if isinstance(constant, int) and -(1 << 63) <= constant < 1 << 63:
            return Value(types.int64, WORD(int(constant)))
        kind = self._type_of(constant)
        if isinstance(kind, types.BaseTuple) and any(isinstance(item, types.Array) for item in kind):
            raise UntranslatableError("a tuple of arrays is not translated")
        kind = kind.copy(readonly=True) if isinstance(kind, types.Array) else kind
        return self.widened(Value(kind, self.context.get_constant_generic(self.builder, kind, constant)))

    def _type_of(self, constant: object) -> Any:
        try:
            return self.context.typing_context.resolve_value_type(constant)
        except ValueError as error:
            raise UntranslatableError(str(error)) from None

    def truth(self, value: Value) -> Any:
        """Return one bit that says whether a value counts as true."""
        if value.kind is types.int64:
            return self.builder.icmp_signed("!=", value.code, WORD(0))
        return value.code if value.kind is types.boolean else self.by_numba(bool, [value]).code

    def tuple_of(self, values: Sequence[Value]) -> Value:
        kind = types.BaseTuple.from_types([value.kind for value in values])
        return Value(kind, self.context.make_tuple(self.builder, kind, [value.code for value in values]))

    def items_of(self, value: Value) -> list[Value]:
        """Return the items of a tuple."""
        if not isinstance(value.kind, types.BaseTuple):
            raise UntranslatableError(f"{value.kind} is not a tuple")
        codes = cgutils.unpack_tuple(self.builder, value.code, len(value.kind))
        return [self.widened(Value(kind, code)) for kind, code in zip(value.kind, codes, strict=True)]

    def place_of(self, value: Value) -> Place:
        """Return where a record, or an array field, lies."""
        is_record = isinstance(value.kind, types.Record)
        return Place(value.kind, value.code if is_record else self._part(value, "data"))

    def _part(self, array: Value, name: str) -> Any:
        return self.context.data_model_manager[array.kind].get(self.builder, array.code, name)

    def _shifted(self, pointer: Any, offset: Any) -> Any:
        start = self.builder.bitcast(pointer, BYTE.as_pointer())
        return self.builder.gep(start, [offset], inbounds=True)

    def field(self, record: Place, name: str) -> Place:
        if name not in record.kind.fields:
            raise UntranslatableError(f"there is no field {name}")
        return Place(record.kind.typeof(name), self._shifted(record.pointer, WORD(record.kind.offset(name))))

    def element(self, array: Place | Value, indexes: Sequence[Value]) -> Place:
        """Return an element of an array field, or of a flat array. A negative index does not count from the end."""
        kind, builder, offset = array.kind, self.builder, WORD(0)
        is_field = isinstance(kind, types.NestedArray)
        if len(indexes) != kind.ndim or not (is_field or (kind.ndim, kind.layout) == (1, "C")):
            raise UntranslatableError("only a whole index into a contiguous array is translated")
        size = self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype))
        for axis, index in enumerate(indexes):
            if not is_whole(index.kind):
                raise UntranslatableError(f"{index.kind} is not a whole index")
            number = self.cast(index, types.int64)
            if self.context.enable_boundscheck:
                length = WORD(kind.shape[axis]) if is_field else self._part(Value(*array), "nitems")
                cgutils.do_boundscheck(self.context, builder, number, length, axis)
            stride = size * math.prod(kind.shape[axis + 1 :]) if is_field else size
            step = number if stride == 1 else builder.mul(number, WORD(stride), flags=["nsw"])
            offset = builder.add(offset, step, flags=["nsw"]) if axis else step
        start = array if isinstance(array, Place) else self.place_of(array)
        return Place(kind.dtype, self._shifted(start.pointer, offset))

    def _typed(self, place: Place, kind: Any) -> Any:
        return self.builder.bitcast(place.pointer, self.context.get_data_type(kind).as_pointer())

    def load(self, place: Place) -> Value:
        """Return what lies in a place. A record or an array is not copied."""
        kind, context = place.kind, self.context
        if isinstance(kind, types.Record):
            return Value(kind, self._typed(place, kind))
        if isinstance(kind, types.NestedArray):
            array, size = context.make_array(kind)(context, self.builder), kind.strides[-1]
            shape, strides = ([WORD(number) for number in numbers] for numbers in (kind.shape, kind.strides))
            populate_array(array, self._typed(place, kind.dtype), shape, strides, size, meminfo=None)
            return Value(kind, array._getvalue())
        return self.widened(Value(kind, context.unpack_value(self.builder, kind, self._typed(place, kind))))

    def store(self, place: Place, value: Value) -> None:
        is_block = isinstance(place.kind, types.Record | types.Array)
        if is_block or self.context.typing_context.can_convert(value.kind, place.kind) is None:
            raise UntranslatableError(f"{value.kind} is not stored as {place.kind}")
        self.context.pack_value(self.builder, place.kind, self.cast(value, place.kind), self._typed(place, place.kind))

    def call(self, function: Callable[..., Any], arguments: Sequence[Value]) -> Value:
        """Call a function, such as a jitted one, a builtin, or one from the module `operator`."""
        if arguments and all(is_whole(argument.kind) for argument in arguments):
            answer = self._on_whole_numbers(function, arguments)
            if answer is not None:
                return Value(types.boolean if answer.type.width == 1 else types.int64, answer)
        return self.by_numba(function, arguments)

    def _on_whole_numbers(self, function: object, arguments: Sequence[Value]) -> Any:
        """Return the code for an operator or a builtin, or None if it has no short form."""
        builder, are_flags = self.builder, all(argument.kind is types.boolean for argument in arguments)
        if function in _BITWISE and are_flags:
            return getattr(builder, _BITWISE[function])(*(argument.code for argument in arguments))
        first, *others = numbers = [self.cast(argument, types.int64) for argument in arguments]
        if (function is min or function is max) and others:
            for other in others:
                first = builder.select(builder.icmp_signed("<" if function is min else ">", other, first), other, first)
            return first
        if not others:
            if function is operator.neg:
                return builder.neg(first)
            if function is operator.invert and not are_flags:
                return builder.not_(first)
            return first if function is int else None
        if function in _COMPARISONS:
            return builder.icmp_signed(_COMPARISONS[function], *numbers)
        if function in _ARITHMETIC:
            return getattr(builder, _ARITHMETIC[function])(*numbers, flags=["nsw"])
        if function in _BITWISE or function in _SHIFTS:
            return getattr(builder, (_BITWISE | _SHIFTS)[function])(*numbers)
        is_division = function is operator.floordiv or function is operator.mod
        if is_division and isinstance(others[0], ir.Constant) and others[0].constant > 0:
            quotient = self._quotient(first, int(others[0].constant))
            return quotient if function is operator.floordiv else builder.sub(first, builder.mul(quotient, others[0]))
        return None

    def _quotient(self, number: Any, divisor: int) -> Any:
        """Divide by a positive constant and round down, as Python does, with no branch on the sign."""
        if divisor.bit_count() == 1:
            return self.builder.ashr(number, WORD(divisor.bit_length() - 1))
        sign = self.builder.ashr(number, WORD(63))
        return self.builder.xor(self.builder.udiv(self.builder.xor(number, sign), WORD(divisor)), sign)

    def by_numba(self, function: object, arguments: Sequence[Value]) -> Value:
        """Have numba type a call and write it. A name, such as "getiter", stands for one of its own operations."""
        callee = function if isinstance(function, str) else self._type_of(function)
        kinds = tuple(argument.kind for argument in arguments)
        signature = self.context.typing_context.resolve_function_type(callee, kinds, {})
        if signature is None or len(signature.args) != len(kinds) or signature.recvr:
            raise UntranslatableError(f"{function} has no plain signature for {kinds}")
        codes = [self.cast(argument, kind) for argument, kind in zip(arguments, signature.args, strict=True)]
        code = self.context.get_function(callee, signature)(self.builder, codes)
        return self.widened(Value(signature.return_type, code))

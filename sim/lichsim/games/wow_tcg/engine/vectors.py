"""The compiled form of the wide masks in `masks.py`, which is a numba type that LLVM keeps in vector registers."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable
from numba.np.numpy_support import FROM_DTYPE

from lichsim.games.wow_tcg.engine import masks
from lichsim.games.wow_tcg.engine.codes import MASK_BITS

_WORDS = MASK_BITS // 64
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, _WORDS)
_EMPTY = ir.Constant(_VECTOR, [0] * _WORDS)
# NumPy does not align records for vector instructions, and a packed struct tells LLVM so.
_UNALIGNED = ir.LiteralStructType([_VECTOR], packed=True)
_PLAIN = (types.Integer, types.Boolean)


class WideMaskType(types.DType):  # type: ignore[misc]
    """The numba type of a wide mask. It is a `DType` only so that numba can size a record that holds one."""

    bitwidth = MASK_BITS

    def __init__(self) -> None:
        super().__init__(types.CharSeq(masks.MASK_BYTES))
        self.name = "WideMask"

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _PLAIN) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, _PLAIN) else None


class MembersType(types.SimpleIteratorType):  # type: ignore[misc]
    """The numba type of the iterator that `masks.members` returns."""

    def __init__(self) -> None:
        super().__init__("MembersOfWideMask", types.int64)


WIDE, _MEMBERS = WideMaskType(), MembersType()
FROM_DTYPE[masks.MaskBytes.dtype] = WIDE


@register_model(WideMaskType)
class _WideMaskModel(models.PrimitiveModel):  # type: ignore[misc]
    """Keeps a wide mask as a vector in registers, and as an unaligned struct in memory."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)

    def get_data_type(self) -> Any:
        return _UNALIGNED

    def get_return_type(self) -> Any:
        return _VECTOR

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(ir.Constant(_UNALIGNED, ir.Undefined), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)


@register_model(MembersType)
class _MembersModel(models.StructModel):  # type: ignore[misc]
    """Points to all the words, the rest of the current word, that word's first slot, and the words to come."""

    def __init__(self, manager: Any, kind: Any) -> None:
        names = ("words", "word", "start", "waiting")
        super().__init__(manager, kind, [(name, types.EphemeralPointer(types.int64)) for name in names])


def _repeated(builder: Any, word: Any) -> Any:
    """Return a vector with the same word in every place."""
    first = builder.insert_element(_EMPTY, word, _WORD(0))
    return builder.shuffle_vector(first, _EMPTY, ir.Constant(ir.VectorType(ir.IntType(32), _WORDS), [0] * _WORDS))


def _used_words(builder: Any, mask: Any) -> Any:
    """Return a plain mask of the words that are not zero."""
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", mask, _EMPTY), ir.IntType(_WORDS)), _WORD)


def _word_at(builder: Any, mask: Any, index: Any) -> Any:
    return builder.extract_element(mask, builder.and_(index, _WORD(_WORDS - 1)))


def _reduced(builder: Any, operation: str, vector: Any) -> Any:
    """Return the result of combining all of a vector's words with one operation."""
    name = f"llvm.vector.reduce.{operation}.v{_WORDS}i64"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, ir.FunctionType(_WORD, [_VECTOR]), name), [vector]
    )


def _is_not_empty(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", _reduced(builder, "or", mask), _WORD(0))


def _first(builder: Any, mask: Any) -> Any:
    """Emit the code of `masks.first_of`."""
    used = _used_words(builder, mask)
    index = builder.cttz(used, cgutils.false_bit)
    slot = builder.add(builder.shl(index, _WORD(6)), builder.cttz(_word_at(builder, mask, index), cgutils.false_bit))
    return builder.select(builder.icmp_unsigned("!=", used, _WORD(0)), slot, _WORD(MASK_BITS))


def _count(builder: Any, mask: Any) -> Any:
    """Emit the code of `masks.count_of`."""
    name = f"llvm.ctpop.v{_WORDS}i64"
    count_each = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_VECTOR, [_VECTOR]), name)
    return _reduced(builder, "add", builder.call(count_each, [mask]))


def _bit(builder: Any, slot: Any) -> Any:
    """Emit the code of `masks.bit`."""
    shifts = builder.sub(_repeated(builder, slot), ir.Constant(_VECTOR, list(range(0, MASK_BITS, 64))))
    is_inside = builder.icmp_unsigned("<", shifts, ir.Constant(_VECTOR, [64] * _WORDS))
    return builder.select(is_inside, builder.shl(ir.Constant(_VECTOR, [1] * _WORDS), shifts), _EMPTY)


def _rest_of_word(builder: Any, mask: Any, slot: Any) -> Any:
    """Emit `mask >> slot`, but only up to the end of that slot's word, which is all that `has` needs."""
    return builder.lshr(_word_at(builder, mask, builder.lshr(slot, _WORD(6))), builder.and_(slot, _WORD(63)))


@lower_cast(types.Integer, WideMaskType)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, WideMaskType)  # type: ignore[untyped-decorator]
def _widen(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    """Turn a plain mask into a wide one. Its sign fills the upper words, so that `~seats` keeps all other pieces."""
    word = context.cast(builder, value, kind, types.int64)
    return builder.insert_element(_repeated(builder, builder.ashr(word, _WORD(63))), word, _WORD(0))


def _define(function: Any, signature: Any, emit: Callable[..., Any], is_operator: bool = True) -> None:
    """Give a function one signature. An operator gets it only where one of its operands is a wide mask."""

    def fitting(*given: Any) -> Any:
        fits = all(
            actual == wanted or isinstance(actual, _PLAIN) for actual, wanted in zip(given, signature.args, strict=True)
        )
        return signature if fits and (WIDE in given or not is_operator) else None

    typer = (lambda one: fitting(one)) if len(signature.args) == 1 else (lambda one, other: fitting(one, other))
    type_callable(function)(lambda _: typer)
    lower_builtin(function, *signature.args)(lambda context, builder, _, args: emit(builder, *args))


def _define_all() -> None:
    """Teach numba each operator and function that works on wide masks."""
    truth, number = types.boolean, types.int64
    for function in (operator.and_, operator.iand):
        _define(function, WIDE(WIDE, WIDE), ir.IRBuilder.and_)
    for function in (operator.or_, operator.ior):
        _define(function, WIDE(WIDE, WIDE), ir.IRBuilder.or_)
    _define(operator.invert, WIDE(WIDE), lambda builder, mask: builder.xor(mask, ir.Constant(_VECTOR, [-1] * _WORDS)))
    _define(operator.mul, WIDE(WIDE, truth), lambda builder, mask, is_kept: builder.select(is_kept, mask, _EMPTY))
    _define(operator.rshift, number(WIDE, number), _rest_of_word)
    _define(bool, truth(WIDE), _is_not_empty)
    _define(operator.not_, truth(WIDE), lambda builder, mask: builder.not_(_is_not_empty(builder, mask)))
    _define(operator.ne, truth(WIDE, WIDE), lambda builder, *both: _is_not_empty(builder, builder.xor(*both)))
    _define(
        operator.eq, truth(WIDE, WIDE), lambda builder, *both: builder.not_(_is_not_empty(builder, builder.xor(*both)))
    )
    _define(masks.bit, WIDE(number), _bit, is_operator=False)
    _define(masks.first_of, number(WIDE), _first, is_operator=False)
    _define(masks.count_of, number(WIDE), _count, is_operator=False)
    _define(masks.widened, WIDE(WIDE), lambda builder, mask: mask, is_operator=False)
    _define(masks.as_seats, number(WIDE), lambda builder, mask: _word_at(builder, mask, _WORD(0)), is_operator=False)
    type_callable(masks.members)(lambda _: lambda mask: _MEMBERS(WIDE))


_define_all()


@lower_builtin(masks.members, WIDE)  # type: ignore[untyped-decorator]
def _start_iterating(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Emit the start of a loop over `masks.members`."""
    iterator, (mask,) = context.make_helper(builder, _MEMBERS), args
    words = cgutils.alloca_once(builder, ir.ArrayType(_WORD, _WORDS))
    builder.store(mask, builder.bitcast(words, _VECTOR.as_pointer()), align=8)
    iterator.words = builder.bitcast(words, _WORD.as_pointer())
    iterator.word = cgutils.alloca_once_value(builder, _word_at(builder, mask, _WORD(0)))
    iterator.start = cgutils.alloca_once_value(builder, _WORD(0))
    iterator.waiting = cgutils.alloca_once_value(builder, builder.and_(_used_words(builder, mask), _WORD(~1)))
    return iterator._getvalue()


@lower_builtin("iternext", MembersType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    """Emit one step of a loop over `masks.members`, which skips the words that are zero."""
    iterator = context.make_helper(builder, _MEMBERS, args[0])

    def take_lowest(pointer: Any) -> Any:
        bits = builder.load(pointer)
        builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), pointer)
        return builder.cttz(bits, cgutils.false_bit)

    def is_left(pointer: Any) -> Any:
        return builder.icmp_unsigned("!=", builder.load(pointer), _WORD(0))

    with builder.if_then(builder.and_(builder.not_(is_left(iterator.word)), is_left(iterator.waiting)), likely=False):
        index = take_lowest(iterator.waiting)
        builder.store(builder.load(builder.gep(iterator.words, [index])), iterator.word)
        builder.store(builder.shl(index, _WORD(6)), iterator.start)
    result.set_valid(is_left(iterator.word))
    result.yield_(builder.add(builder.load(iterator.start), take_lowest(iterator.word)))

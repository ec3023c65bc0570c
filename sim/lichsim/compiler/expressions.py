"""Translates a function's expressions from their syntax trees."""

import ast
import builtins
import enum
import operator
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from numba.core import types

from lichsim.compiler.backend import Function
from lichsim.compiler.values import Emitter, Place, UntranslatableError, Value

OPERATORS: dict[type, Function] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.Invert: operator.invert,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
VARIES = object()
"""`Expressions.fixed` returns this for what is known only when the function runs."""


class Expressions:
    """Writes the code of expressions, in Python's order of evaluation. `variables` are the function's local ones."""

    def __init__(self, emitter: Emitter, function: Function, variables: dict[str, Place]) -> None:
        self._emitter, self._builder, self._variables = emitter, emitter.builder, variables
        self._function = function
        code, cells = function.__code__, function.__closure__ or ()
        self._locals = set(code.co_varnames)
        enclosed = {name: cell.cell_contents for name, cell in zip(code.co_freevars, cells, strict=True)}
        self._scopes = (enclosed, function.__globals__, vars(builtins))

    def fixed(self, node: ast.expr) -> Any:
        """Return the Python object for an expression that is known before the function runs, or else VARIES.

        Those are literals, global names, members of modules and enums, and Python's exact arithmetic on whole ones.
        """
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name) and node.id not in self._locals:
            return next((scope[node.id] for scope in self._scopes if node.id in scope), VARIES)
        if isinstance(node, ast.Attribute) and isinstance(owner := self.fixed(node.value), ModuleType | enum.EnumType):
            return getattr(owner, node.attr, VARIES)
        if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in OPERATORS:
            parts = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
            operands = [self.fixed(part) for part in parts]
            if all(isinstance(operand, int) and not isinstance(operand, bool) for operand in operands):
                return OPERATORS[type(node.op)](*operands)
        return VARIES

    def value(self, node: ast.expr) -> Value:
        """Evaluate an expression."""
        found = self.place_or_value(node)
        return self._emitter.load(found) if isinstance(found, Place) else found

    def values(self, nodes: Iterable[ast.expr]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def truth(self, node: ast.expr) -> Any:
        """Evaluate a condition, and return it as one bit."""
        if isinstance(node, ast.BoolOp):
            tests = [lambda part=part: Value(types.boolean, self.truth(part)) for part in node.values]
            return self._until(isinstance(node.op, ast.Or), tests).code
        return self._emitter.truth(self.value(node))

    def place_or_value(self, node: ast.expr) -> Place | Value:
        """Evaluate an expression, but stop short of reading a field or an element, and return where it lies."""
        emitter, fixed = self._emitter, self.fixed(node)
        if fixed is not VARIES:
            return emitter.constant(fixed)
        match node:
            case ast.Name(name) if name in self._variables:
                return Value(self._variables[name].kind, self._builder.load(self._variables[name].pointer))
            case ast.Attribute(owner, name):
                return self._attribute(self.place_or_value(owner), name)
            case ast.Subscript(owner, index):
                return self._item(self.place_or_value(owner), index)
            case ast.Call(callee, arguments, keywords=[]) if self.fixed(callee) is not VARIES:
                if getattr(self.fixed(callee), "py_func", None) is self._function:
                    raise UntranslatableError("it calls itself")
                return emitter.call(self.fixed(callee), self.values(arguments))
            case ast.UnaryOp(ast.Not(), operand):
                return Value(types.boolean, self._builder.not_(self.truth(operand)))
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return emitter.call(OPERATORS[type(sign)], [self.value(operand)])
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return emitter.call(OPERATORS[type(sign)], self.values([left, right]))
            case ast.Compare(left, signs, rights):
                return self._comparison(self.value(left), signs, rights)
            case ast.BoolOp(sign, parts):
                return self._until(isinstance(sign, ast.Or), [lambda part=part: self.value(part) for part in parts])
            case ast.IfExp(test, chosen, other):
                return self._either(self.truth(test), lambda: self.value(chosen), lambda: self.value(other))
            case ast.Tuple(items):
                return emitter.tuple_of(self.values(items))
        raise UntranslatableError(f"{ast.unparse(node)} is not translated")

    def _attribute(self, owner: Place | Value, name: str) -> Place | Value:
        if isinstance(owner.kind, types.Record):
            return self._emitter.field(owner if isinstance(owner, Place) else self._emitter.place_of(owner), name)
        if isinstance(owner, Value) and isinstance(owner.kind, types.BaseNamedTuple) and name in owner.kind.fields:
            return self._emitter.items_of(owner)[int(owner.kind.fields.index(name))]
        raise UntranslatableError(f"the attribute {name} of {owner.kind} is not translated")

    def _item(self, owner: Place | Value, index: ast.expr) -> Place | Value:
        if isinstance(owner.kind, types.Array):
            place = self._emitter.element(owner, self.values(index.elts if isinstance(index, ast.Tuple) else [index]))
            # A global array is compiled in as a constant, so it has no place that could be written to.
            return place if owner.kind.mutable else self._emitter.load(place)
        if isinstance(owner, Place):
            raise UntranslatableError(f"{owner.kind} has no items")
        if isinstance(owner.kind, types.BaseTuple) and self.fixed(index) in range(len(owner.kind)):
            return self._emitter.items_of(owner)[int(self.fixed(index))]
        return self._emitter.by_numba(operator.getitem, [owner, self.value(index)])

    def _comparison(self, left: Value, signs: list[ast.cmpop], rights: list[ast.expr]) -> Value:
        """Evaluate a chain of comparisons, whose first operand is `left`."""
        sign, emitter = signs[0], self._emitter
        if isinstance(sign, ast.In | ast.NotIn) and isinstance(rights[0], ast.Tuple) and len(signs) == 1:
            found = emitter.constant(False)
            for member in self.values(rights[0].elts):
                found = emitter.call(operator.or_, [found, emitter.call(operator.eq, [left, member])])
            return found if isinstance(sign, ast.In) else Value(types.boolean, self._builder.not_(found.code))
        if type(sign) not in OPERATORS:
            raise UntranslatableError(f"{type(sign).__name__} is not translated")
        right = self.value(rights[0])
        holds = emitter.call(OPERATORS[type(sign)], [left, right])
        if len(signs) == 1:
            return holds
        return self._until(False, [lambda: holds, lambda: self._comparison(right, signs[1:], rights[1:])])

    def _until(self, wanted: bool, parts: list[Any]) -> Value:
        """Evaluate parts in turn, and return the first whose truth is `wanted`, or else the last."""
        first: Value = parts[0]()
        if len(parts) == 1:
            return first
        outcomes = (lambda: first, lambda: self._until(wanted, parts[1:]))
        return self._either(self._emitter.truth(first), outcomes[not wanted], outcomes[wanted])

    def _either(self, condition: Any, if_true: Callable[[], Value], if_false: Callable[[], Value]) -> Value:
        """Evaluate only one of two expressions."""
        builder, ends = self._builder, []
        *starts, join = (builder.append_basic_block() for _ in range(3))
        builder.cbranch(condition, *starts)
        for start, evaluate in zip(starts, (if_true, if_false), strict=True):
            builder.position_at_end(start)
            ends.append((evaluate(), builder.block))
        kind, incoming = self._emitter.common_kind(*(value.kind for value, _ in ends)), []
        for value, block in ends:
            builder.position_at_end(block)
            incoming.append((self._emitter.cast(value, kind), builder.block))
            builder.branch(join)
        builder.position_at_end(join)
        result = builder.phi(self._emitter.context.get_value_type(kind))
        for code, block in incoming:
            result.add_incoming(code, block)
        return Value(kind, result)

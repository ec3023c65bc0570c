"""Translates a function's statements straight from their syntax trees into LLVM code.

numba spends most of a compilation on analysing bytecode and inferring types, in Python. Our functions hold only whole
numbers, records and arrays, so one walk over the tree can do both. Each variable has one type throughout.
"""

import ast
from collections.abc import Callable
from typing import Any

from numba.core import types

from lichsim.compiler.backend import Function
from lichsim.compiler.expressions import OPERATORS, Expressions
from lichsim.compiler.values import WORD, Emitter, Place, UntranslatableError, Value

RESULT = "return"
"""The name under which the type of a function's result is kept among those of its variables."""


class RetypedError(Exception):
    """A variable or the result needs another type, which has been noted. The translation must start again."""


class Statements:
    """Writes the code of one function's body.

    `kinds` has the types of the result and of the variables, as far as they are known. `mark_line` is told each line.
    """

    def __init__(
        self, emitter: Emitter, function: Function, kinds: dict[str, Any], mark_line: Callable[[int], None]
    ) -> None:
        self._emitter, self._builder, self._kinds, self._mark_line = emitter, emitter.builder, kinds, mark_line
        self._variables: dict[str, Place] = {}
        self._expressions = Expressions(emitter, function, self._variables)
        self._loops: list[tuple[Any, Any]] = []
        """The blocks that `continue` and `break` lead to, for each loop that is open."""
        self._reached: set[Any] = set()

    def write_function(self, arguments: dict[str, Value], body: list[ast.stmt]) -> None:
        """Write the whole body, after the entry block, which holds the variables."""
        start = self._builder.append_basic_block()
        self._builder.branch(start)
        self._builder.position_at_end(start)
        for name, value in arguments.items():
            self._set_variable(name, self._emitter.widened(value))
        self._write([*body, ast.Return(None, lineno=body[-1].lineno)])

    def _write(self, body: list[ast.stmt]) -> None:
        for statement in body:
            if self._builder.block.is_terminated:
                return
            self._mark_line(statement.lineno)
            self._write_one(statement)

    def _write_one(self, statement: ast.stmt) -> None:
        expressions = self._expressions
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                expressions.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                self._assign_each(targets, expressions.values(values))
            case ast.Assign(targets, value):
                self._assign_each(targets, [expressions.value(value)] * len(targets))
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, expressions.value(value))
            case ast.AugAssign(target, sign, value) if type(sign) in OPERATORS:
                self._update(target, OPERATORS[type(sign)], value)
            case ast.Return(value):
                self._return(expressions.value(value or ast.Constant(None)))
            case ast.If(test, body, otherwise):
                self._if(test, body, otherwise)
            case ast.While(test, body, orelse=[]):
                is_endless = expressions.fixed(test) is True
                self._loop(lambda: None if is_endless else expressions.truth(test), lambda: None, body)
            case ast.For(target, ast.Call(callee, limits, []), body, []) if expressions.fixed(callee) is range:
                self._for_range(target, expressions.values(limits), body)
            case ast.For(target, ast.Tuple(items), body, []):
                self._for_items(target, expressions.values(items), body)
            case ast.For(target, source, body, orelse=[]):
                self._for_each(target, expressions.value(source), body)
            case ast.Continue() | ast.Break():
                self._jump(self._loops[-1][isinstance(statement, ast.Break)])
            case _:
                raise UntranslatableError(f"{type(statement).__name__} is not translated")

    def _settle_kind(self, name: str, kind: Any) -> Any:
        """Return the type of a variable or of the result, which must now hold a value of the type `kind` too."""
        known = self._kinds.setdefault(name, kind)
        self._kinds[name] = self._emitter.common_kind(known, kind)
        if self._kinds[name] is not known:
            raise RetypedError
        return known

    def _new_slot(self, llvm_type: Any) -> Any:
        """Return the address of a new local value, which starts as 0."""
        with self._builder.goto_entry_block():
            slot = self._builder.alloca(llvm_type)
            self._builder.store(llvm_type(None), slot)
        return slot

    def _set_variable(self, name: str, value: Value) -> None:
        kind = self._settle_kind(name, value.kind)
        if name not in self._variables:
            self._variables[name] = Place(kind, self._new_slot(self._emitter.context.get_value_type(kind)))
        self._builder.store(self._emitter.cast(value, kind), self._variables[name].pointer)

    def _place_of(self, target: ast.expr) -> Place:
        place = self._expressions.place_or_value(target)
        if not isinstance(place, Place):
            raise UntranslatableError(f"{ast.unparse(target)} is not a field or an element")
        return place

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set_variable(target.id, value)
        elif isinstance(target, ast.Tuple):
            self._assign_each(target.elts, self._emitter.items_of(value))
        else:
            self._emitter.store(self._place_of(target), value)

    def _assign_each(self, targets: list[ast.expr], values: list[Value]) -> None:
        if len(targets) != len(values):
            raise UntranslatableError("the two sides of an assignment differ in length")
        for target, value in zip(targets, values, strict=True):
            self._assign(target, value)

    def _update(self, target: ast.expr, operation: Function, operand: ast.expr) -> None:
        """Write an assignment such as `+=`, which finds its target only once."""
        place = None if isinstance(target, ast.Name) else self._place_of(target)
        old = self._emitter.load(place) if place else self._expressions.value(target)
        if isinstance(old.kind, types.Array):
            raise UntranslatableError("an array would be changed in place")
        new = self._emitter.call(operation, [old, self._expressions.value(operand)])
        if place:
            self._emitter.store(place, new)
        else:
            self._assign(target, new)

    def _return(self, value: Value) -> None:
        if RESULT not in self._kinds:
            self._kinds[RESULT] = value.kind
            raise RetypedError
        kind, context = self._settle_kind(RESULT, value.kind), self._emitter.context
        code = context.get_return_value(self._builder, kind, self._emitter.cast(value, kind))
        context.call_conv.return_value(self._builder, code)

    def _jump(self, block: Any) -> None:
        if not self._builder.block.is_terminated:
            self._builder.branch(block)
            self._reached.add(block)

    def _go_on_at(self, block: Any) -> None:
        self._builder.position_at_end(block)
        if block not in self._reached:
            self._builder.unreachable()

    def _if(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        condition = self._expressions.truth(test)
        *starts, join = (self._builder.append_basic_block() for _ in range(3))
        self._builder.cbranch(condition, *starts)
        for start, statements in zip(starts, (body, otherwise), strict=True):
            self._builder.position_at_end(start)
            self._write(statements)
            self._jump(join)
        self._go_on_at(join)

    def _loop(self, test: Callable[[], Any], begin_round: Callable[[], None], body: list[ast.stmt]) -> None:
        """Write a loop. `test` writes its condition, or returns None if it has none."""
        head, start, end = (self._builder.append_basic_block() for _ in range(3))
        self._jump(head)
        self._builder.position_at_end(head)
        if (condition := test()) is None:
            self._builder.branch(start)
        else:
            self._builder.cbranch(condition, start, end)
            self._reached.add(end)
        self._builder.position_at_end(start)
        begin_round()
        self._loops.append((head, end))
        self._write(body)
        self._loops.pop()
        self._jump(head)
        self._go_on_at(end)

    def _for_range(self, target: ast.expr, limits: list[Value], body: list[ast.stmt]) -> None:
        step = getattr(limits[2].code, "constant", 0) if len(limits) == 3 else 1
        if not (step and 1 <= len(limits) <= 3 and all(limit.kind is types.int64 for limit in limits)):
            self._for_each(target, self._emitter.by_numba(range, limits), body)
            return
        start, stop = (WORD(0), limits[0].code) if len(limits) == 1 else (limits[0].code, limits[1].code)
        builder, counter = self._builder, self._new_slot(WORD)
        builder.store(start, counter)

        def begin_round() -> None:
            number = builder.load(counter)
            builder.store(builder.add(number, WORD(step), flags=["nsw"]), counter)
            self._assign(target, Value(types.int64, number))

        self._loop(
            lambda: builder.icmp_signed("<" if step > 0 else ">", builder.load(counter), stop), begin_round, body
        )

    def _for_items(self, target: ast.expr, items: list[Value], body: list[ast.stmt]) -> None:
        """Write a loop over a tuple that is spelled out, as one copy of the body for each item."""
        end = self._builder.append_basic_block()
        for item in items:
            if not self._builder.block.is_terminated:
                self._assign(target, item)
                self._loops.append((after := self._builder.append_basic_block(), end))
                self._write(body)
                self._loops.pop()
                self._jump(after)
                self._go_on_at(after)
        self._jump(end)
        self._go_on_at(end)

    def _for_each(self, target: ast.expr, source: Value, body: list[ast.stmt]) -> None:
        """Write a loop over anything that numba can iterate."""
        emitter, steps = self._emitter, []
        iterator = emitter.by_numba("getiter", [source])

        def test() -> Any:
            steps.append(emitter.by_numba("iternext", [iterator]))
            return emitter.context.pair_second(self._builder, steps[0].code, steps[0].kind)

        def begin_round() -> None:
            item = emitter.context.pair_first(self._builder, steps[0].code, steps[0].kind)
            self._assign(target, emitter.widened(Value(steps[0].kind.first_type, item)))

        self._loop(test, begin_round, body)

"""A numba pipeline whose code notes each source line as it gets there, so that an error can be given a line."""

import ctypes
import itertools
from typing import Any

from llvmlite import ir
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.ir import Del
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

_lines: list[tuple[str, int] | None] = [None]
_reached = ctypes.c_int64()
"""Traced code stores here the index into `_lines` of each line that it reaches."""
_numbers = itertools.count()


class _Lowering(Lower):  # type: ignore[misc]
    """Puts, before each instruction, a store that says which line the instruction comes from."""

    def lower_inst(self, instruction: Any) -> None:
        if instruction.loc.line and not isinstance(instruction, Del):
            _lines.append((instruction.loc.filename, instruction.loc.line))
            whole = ir.IntType(64)
            address = self.builder.inttoptr(whole(ctypes.addressof(_reached)), whole.as_pointer())
            self.builder.store(whole(len(_lines) - 1), address)
        super().lower_inst(instruction)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(NativeLowering):  # type: ignore[misc]
    """Lowers a function with those stores in it."""

    _name = "lichsim_tracing"
    lowering_class = _Lowering


class _Pipeline(Compiler):  # type: ignore[misc]
    """numba's usual pipeline, with the tracing pass in place of its own lowering."""

    def define_pipelines(self) -> list[Any]:
        (manager,) = super().define_pipelines()
        manager.passes = [(_LoweringPass if step is NativeLowering else step, why) for step, why in manager.passes]
        manager.finalize()
        return [manager]


class LineTracer:
    """Finds the line at which compiled code failed. `Tracer` describes the members."""

    options = {"pipeline_class": _Pipeline}

    def __init__(self) -> None:
        self.name = f"traced_{next(_numbers)}"
        _reached.value = 0

    @property
    def last_line(self) -> tuple[str, int] | None:
        return _lines[_reached.value]

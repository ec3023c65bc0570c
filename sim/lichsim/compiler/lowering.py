"""numba's compiler pipeline, with changes that speed up our own code.

A negative index does not count from the end, which saves work on every access and makes an index of NONE fail the
bounds check. Loops are not unrolled, since ours run only a few times. And LLVM is told that nothing writes to an
argument called `rules`, so it need not read the rules again after every store. It is also told which
functions are rarely run.
"""

from typing import Any

from numba.core import cgutils, types
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.np.arrayobj import load_item, store_item

from lichsim.compiler.backend import RARELY_RUN
from lichsim.compiler.linking import Fragment, Program


class _Lowering(Lower):  # type: ignore[misc]
    """Turns one function into LLVM code, with the changes that this module describes."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")
        if RARELY_RUN in vars(self.func_ir.func_id.func):
            self.function.attributes.add("cold")
            self.function.attributes.add("noinline")
        for argument in self.function.args:
            if argument.name == "arg.rules":
                argument.add_attribute("noalias")

    def _element(self, array: Any, index: Any) -> Any:
        """Return a pointer to an array's element, or None if this is not an array indexed by whole numbers."""
        array_type, index_type = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_type, types.BaseTuple)
        kinds = list(index_type) if is_tuple else [index_type]
        whole = all(isinstance(kind, types.Integer | types.IntEnumMember) for kind in kinds)
        if not (isinstance(array_type, types.Array) and whole and len(kinds) == array_type.ndim):
            return None
        context, builder, value = self.context, self.builder, self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, value, len(kinds)) if is_tuple else [value]
        indices = [context.cast(builder, value, kind, types.intp) for value, kind in zip(values, kinds, strict=True)]
        data = context.make_array(array_type)(context, builder, self.loadvar(array.name))
        return cgutils.get_item_pointer(
            context,
            builder,
            array_type,
            data,
            indices,
            wraparound=False,
            boundscheck=context.enable_boundscheck,
        )

    def lower_getitem(self, result_type: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (element := self._element(array, index)) is None:
            return super().lower_getitem(result_type, expression, array, index, signature)
        array_type = self.typeof(array.name)
        value = load_item(self.context, self.builder, array_type, element)
        return self.context.cast(self.builder, value, array_type.dtype, result_type)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (element := self._element(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        array_type = self.typeof(array.name)
        stored = self.context.cast(self.builder, self.loadvar(value.name), self.typeof(value.name), array_type.dtype)
        store_item(self.context, self.builder, array_type, stored, element)
        return self.context.get_dummy_value()


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(NativeLowering):  # type: ignore[misc]
    """Lowers an inner function into a `Fragment`, and an entry point into a `Program`."""

    _name = "lichsim_lowering"
    lowering_class = _Lowering

    def run_pass(self, state: Any) -> bool:
        kind = Fragment if state.flags.no_cpython_wrapper else Program
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return bool(super().run_pass(state))


class Pipeline(Compiler):  # type: ignore[misc]
    """numba's usual pipeline, with our lowering in place of its own."""

    def define_pipelines(self) -> list[Any]:
        (manager,) = super().define_pipelines()
        manager.passes = [(_LoweringPass if step is NativeLowering else step, why) for step, why in manager.passes]
        manager.finalize()
        return [manager]

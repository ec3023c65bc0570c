"""Our compiler pipeline: the translator where it can be used, and otherwise numba's own passes.

Either way, a negative index does not count from the end, which saves work on every access and makes an index of NONE
fail the bounds check. Loops are not unrolled, since ours run only a few times. And LLVM is told that nothing writes to
an argument called `rules`, so it need not read the rules again after every store. It is also told which functions are
rarely run.
"""

import ast
import logging
import traceback
from types import SimpleNamespace
from typing import Any

from numba.core import cgutils, errors, ir, types
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import BaseLower, Lower
from numba.core.typed_passes import NativeLowering, NoPythonBackend
from numba.np.arrayobj import load_item, store_item

from lichsim.compiler.backend import RARELY_RUN
from lichsim.compiler.linking import Fragment, Program
from lichsim.compiler.statements import RESULT, RetypedError, Statements
from lichsim.compiler.syntax import tree_of
from lichsim.compiler.values import Emitter, UntranslatableError, Value

logger = logging.getLogger(__name__)
_ANNOTATED_RESULTS = {"int": types.int64, "bool": types.boolean, "None": types.none}


class _WithHints(BaseLower):  # type: ignore[misc]
    """Gives LLVM the hints that this module describes."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")
        if RARELY_RUN in vars(self.func_ir.func_id.func):
            self.function.attributes.add("cold")
            self.function.attributes.add("noinline")
        for argument in self.function.args:
            if argument.name == "arg.rules":
                argument.add_attribute("noalias")


class _Translation(_WithHints):
    """Turns one function into LLVM code from its syntax tree."""

    def lower_normal_function(self, description: Any) -> None:
        self.setup_function(description)
        self.loc = None  # An error is given its line by numba's own passes, which then get their turn.
        values = map(Value, description.argtypes, self.extract_function_arguments())
        arguments, source = dict(zip(description.args, values, strict=True)), self.func_ir
        self.pre_lower()

        def mark_line(line: int) -> None:
            self.debuginfo.mark_location(self.builder, line)

        mark_line(source.tree.lineno)
        statements = Statements(Emitter(self.context, self.builder), source.func_id.func, source.kinds, mark_line)
        statements.write_function(arguments, source.tree.body)
        self.post_lower()


class _Lowering(_WithHints, Lower):  # type: ignore[misc]
    """Turns one function into LLVM code from the form that numba's passes have given it."""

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
        state.status.fail_reason = None  # numba would raise the translator's error, though its own passes succeed.
        kind = Fragment if state.flags.no_cpython_wrapper else Program
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return bool(super().run_pass(state))


@register_pass(mutates_CFG=True, analysis_only=False)
class _TranslationPass(_LoweringPass):
    """Does the work of all numba's passes up to the lowering, or raises an error so that they get their turn."""

    _name = "lichsim_translation"
    lowering_class = _Translation

    def run_pass(self, state: Any) -> bool:
        identity, promised = state.func_id, state.return_type
        tree = tree_of(identity.func)
        try:
            if tree is None or identity.is_generator or len(tree.args.args) != len(state.args):
                raise UntranslatableError("it has no source, or no plain list of arguments")
            result = promised or _ANNOTATED_RESULTS.get(ast.unparse(tree.returns or tree.args))
            kinds = {RESULT: result} if result else {}
            # This stands in for numba's own form of the function, of which a lowering reads only these parts.
            state.func_ir = SimpleNamespace(
                func_id=identity, arg_names=identity.arg_names, blocks={0: None}, generator_info=None,
                loc=ir.Loc.from_function_id(identity), tree=tree, kinds=kinds,
            )  # fmt: skip
            state.typemap = {f"arg.{name}": kind for name, kind in zip(identity.arg_names, state.args, strict=True)}
            while True:
                state.return_type = kinds.get(RESULT, types.none)
                if promised not in (None, state.return_type):
                    raise UntranslatableError(f"it does not return {promised}")
                try:
                    return super().run_pass(state)
                except RetypedError:
                    continue
        except Exception as error:
            frames = (frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__))
            if "_compile_core" in frames and not isinstance(error, errors.NumbaError):
                raise  # numba's own passes have failed on a function that this one calls, and would again.
            logger.debug("%s is left to numba: %s", identity.func_qualname, error)
            state.return_type, state.typemap = promised, None
            raise UntranslatableError(str(error)) from None
        finally:
            state.func_ir = None


class Pipeline(Compiler):  # type: ignore[misc]
    """Tries the translator, and then numba's usual passes with our lowering in place of its own."""

    def define_pipelines(self) -> list[Any]:
        translator = PassManager("lichsim_translator")
        translator.add_pass(_TranslationPass)
        translator.add_pass(NoPythonBackend)
        (usual,) = super().define_pipelines()
        usual.passes = [(_LoweringPass if step is NativeLowering else step, why) for step, why in usual.passes]
        for manager in (translator, usual):
            manager.finalize()
        return [translator, usual]

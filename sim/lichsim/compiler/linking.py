"""Compiles each entry point as one whole program.

numba would optimise every function and make machine code for it, and then do both again in each of its callers.
Here only an entry point is optimised and turned into machine code.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary


class _NoMachineCode:
    """Stands in for numba's code generator in a function that never gets machine code of its own."""

    def set_env(self, name: str, environment: Any) -> None:
        """Do nothing, since only Python objects need an environment, and our code has none."""


class Fragment(JITCodeLibrary):  # type: ignore[misc]
    """Holds one function's code, which is only ever linked into other functions."""

    codegen = _NoMachineCode()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        """Return this function together with all that it calls."""
        module = self._final_module.clone()
        _link_into(module, self._linking_libraries, set())
        return module


def _link_into(module: Any, libraries: list[Any], public: set[str]) -> None:
    """Add to a module all that these libraries hold or call, each once. Only the `public` functions stay so."""
    waiting, seen = list(libraries), set()
    while waiting:
        if (library := waiting.pop(0)) not in seen:
            seen.add(library)
            is_fragment = isinstance(library, Fragment)
            waiting += library._linking_libraries if is_fragment else []
            module.link_in(library._final_module if is_fragment else library._get_module_for_linking(), True)
    for function in module.functions:
        if not function.is_declaration and function.linkage == llvm.Linkage.external and function.name not in public:
            function.linkage = llvm.Linkage.linkonce_odr


@contextlib.contextmanager
def _keeping_conditional_moves() -> Iterator[None]:
    """Stop LLVM from turning conditional moves back into branches, which dice and cards make unpredictable.

    The option holds for the whole process, so it is put back afterwards. numba's compiler lock is held meanwhile,
    which keeps anyone else's code from being compiled with it.
    """
    if not llvm.get_process_triple().startswith("x86_64"):
        yield
        return
    llvm.set_option("lichsim", "-x86-cmov-converter=false")
    try:
        yield
    finally:
        llvm.set_option("lichsim", "-x86-cmov-converter=true")


class Program(JITCodeLibrary):  # type: ignore[misc]
    """Holds an entry point. Its callees are private to it, so LLVM may drop unused arguments and error checks."""

    def finalize(self) -> None:
        own = {function.name for function in self.get_defined_functions()}
        _link_into(self._final_module, self._linking_libraries, own)
        self._linking_libraries.clear()
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()

    def _finalize_specific(self) -> None:
        """Make the machine code."""
        with _keeping_conditional_moves():
            super()._finalize_specific()

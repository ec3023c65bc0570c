"""Finds the syntax tree of a function, for the translator."""

import ast
import functools
import linecache
from collections.abc import Iterator
from types import CodeType

from lichsim.compiler.backend import Function


def _code_within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _code_within(constant)


@functools.lru_cache(maxsize=256)
def _definitions(source: str) -> dict[CodeType, ast.FunctionDef]:
    """Return the tree of each function that a module's source defines, by the code that it compiles to."""
    try:
        module = ast.parse(source)
        compiled = compile(module, "", "exec", dont_inherit=True)
    except SyntaxError:
        return {}
    trees = {
        (node.name, min([node.lineno, *(own.lineno for own in node.decorator_list)])): node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef)
    }
    places = {code: (code.co_name, code.co_firstlineno) for code in _code_within(compiled)}
    return {code: trees[place] for code, place in places.items() if place in trees}


def tree_of(function: Function) -> ast.FunctionDef | None:
    """Return a function's syntax tree, or None if its source is gone or has been edited since it was imported."""
    return _definitions("".join(linecache.getlines(function.__code__.co_filename))).get(function.__code__)

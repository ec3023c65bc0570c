"""Describes a function by its syntax, which is the same in every version of Python, unlike its bytecode."""

import ast
import functools
import linecache
import types
import warnings
from collections.abc import Iterator
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# These fields of the syntax tree do not change what a function does.
_NOT_BEHAVIOUR = ("annotation", "returns", "type_comment", "kind")


def syntax_of(code: types.CodeType) -> str | None:
    """Describe a function's arguments and body, without comments, layout or type annotations.

    Returns None if there is no source, as for `exec`, or if the file was edited after the function was loaded.
    """
    linecache.checkcache(code.co_filename)
    nodes, compilations = _functions_in("".join(linecache.getlines(code.co_filename)))
    place = (code.co_firstlineno, code.co_name)
    for compiled in compilations:
        # Several lambdas can start on one line. All of them are described, and a number says which this is.
        neighbours = [other for other in compiled if (other.co_firstlineno, other.co_name) == place]
        found = [_described([node.args, node.body]) for node in nodes if _place_of(node) == place]
        if found and code in neighbours:
            return f"{neighbours.index(code)} of {found}"
    return None


@functools.lru_cache(maxsize=64)
def _functions_in(text: str) -> tuple[list[Function], list[list[types.CodeType]]]:
    """Return the functions in some source, and the code that each of two ways of compiling it gives.

    A module is compiled whole and a notebook's cell one statement at a time, and their bytecode can differ.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
            apart = [code for node in tree.body for code in _compiled([*futures, node])]
            compilations = [_compiled(tree.body), apart]
    except (SyntaxError, ValueError):
        return [], []
    return [node for node in ast.walk(tree) if isinstance(node, Function)], compilations


def _compiled(statements: list[ast.stmt]) -> list[types.CodeType]:
    """Compile some statements, and return the code of every function and class in them."""
    module = compile(ast.Module(statements, []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return list(_nested_in(module))


def _nested_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _nested_in(constant)


def _place_of(node: Function) -> tuple[int, str]:
    """Return the first line and the name that the function's code will have."""
    if isinstance(node, ast.Lambda):
        return node.lineno, "<lambda>"
    return min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]), node.name


def _described(node: Any) -> str:
    """Work like `ast.dump`, but leave out the empty fields, which is where versions of Python differ."""
    if isinstance(node, list):
        return f"[{', '.join(map(_described, node))}]"
    if isinstance(node, ast.JoinedStr):
        # Some versions pad an f-string with empty texts.
        return "f" + _described([part for part in node.values if not isinstance(part, ast.Constant) or part.value])
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if name not in _NOT_BEHAVIOUR)
    filled = (f"{name}={_described(value)}" for name, value in fields if value is not None and value != [])
    return f"{type(node).__name__}({', '.join(filled)})"

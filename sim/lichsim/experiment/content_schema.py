"""Makes a JSON Schema of a game's content files, for editors."""

import ast
import inspect
import itertools
import textwrap
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel

from lichsim.api.game import Game
from lichsim.content.overlay import REMOVE

_REMOVAL = {
    "description": "true takes this table out. A list takes out those keys or dotted paths within it.",
    "type": ["boolean", "string", "array"],
    "items": {"type": "string"},
}
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def _models(hint: Any) -> Iterator[type[BaseModel]]:
    """Yield every pydantic model within a type."""
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        yield hint
        yield from (model for own in hint.model_fields.values() for model in _models(own.annotation))
    for argument in get_args(hint):
        yield from _models(argument)


def field_descriptions(model: type[BaseModel]) -> Iterator[tuple[str, str]]:
    """Yield the name and the docstring of each field. pydantic could read them too, but would at every start."""
    for owner in (own for own in model.__mro__ if own.__module__.startswith("lichsim")):
        (source,) = ast.parse(textwrap.dedent(inspect.getsource(owner))).body
        for one, after in itertools.pairwise(getattr(source, "body", [])):
            if isinstance(one, ast.AnnAssign) and isinstance(after, ast.Expr):
                yield ast.unparse(one.target), ast.literal_eval(after.value)


def _for_changes(node: Any) -> Any:
    """Return a schema in which nothing is required or null, since a file gives only what it changes."""
    if not isinstance(node, dict):
        return [_for_changes(item) for item in node] if isinstance(node, list) else node
    tidy: dict[str, Any] = {}
    for key, value in node.items():
        if key in ("properties", "$defs"):
            tidy[key] = {name: _for_changes(inner) for name, inner in value.items()}
        elif key not in ("required", "title", "minProperties", "maxProperties", "default"):
            tidy[_BOUNDS.get(key) or key] = _for_changes(value)
    if {"type": "null"} in tidy.get("anyOf", ()):
        tidy |= tidy.pop("anyOf")[0]
    if tidy.get("type") == "object":
        tidy["properties"] = tidy.get("properties", {}) | {REMOVE: _REMOVAL}
    return tidy


def schema_of_content(game: Game) -> dict[str, Any]:
    """Return the JSON Schema of the game's content files."""
    schema = game.content_model.model_json_schema()
    for model in set(_models(game.content_model)):
        own = schema.get("$defs", {}).get(model.__name__, schema)
        for key, description in field_descriptions(model):
            own["properties"][key]["description"] = description
    heading = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"lichsim content for {game.info.title}",
    }
    return heading | dict(_for_changes(schema))

"""Describes where a content model has tables, lists and names, so that a file can be tidied before it is validated."""

from __future__ import annotations

import functools
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel


@dataclass(frozen=True)
class Names:
    """Marks a text field that names an entry of the top-level `table`, or is one of `words`.

    With no table, the text is a key that its writer makes up.
    """

    table: str | None = None
    words: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Explained:
    """Marks a text field whose words have a `meaning` each, which a menu can show."""

    words: Mapping[str, Any]


@dataclass(frozen=True)
class Shape:
    """What a value of the content may hold."""

    fields: Mapping[str, Shape] = field(default_factory=dict)
    """For a table with fixed keys, the shape of each."""
    required: tuple[str, ...] = ()
    entry: Shape | None = None
    """For a table whose keys its writer chooses, the shape of every entry."""
    item: Shape | None = None
    """For a list, the shape of every item."""
    names: Names | None = None
    is_free: bool = False
    """Whether the value may hold anything at all."""

    @property
    def is_table(self) -> bool:
        return bool(self.fields or self.entry)

    def child(self, key: str) -> Shape:
        """Return the shape of the value under a key."""
        return self.fields.get(key) or self.entry or self.item or Shape(is_free=True)


def _shape(hint: Any) -> Shape:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        marks = [mark for mark in arguments if isinstance(mark, Names)]
        return Shape(names=marks[0]) if marks else _shape(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _shape(arguments[0])
    if origin is dict:
        return Shape(is_free=True) if arguments[1] is Any else Shape(entry=_shape(arguments[1]))
    if origin in (list, tuple):
        return Shape(item=_shape(arguments[0]))
    return shape_of(hint) if isinstance(hint, type) and issubclass(hint, BaseModel) else Shape()


def shape_of(model: type[BaseModel]) -> Shape:
    """Return the shape of a content model."""
    return _shape_of(typing.cast(type, model))


@functools.cache
def _shape_of(model: Any) -> Shape:
    hints, fields = typing.get_type_hints(model, include_extras=True), model.model_fields
    return Shape({key: _shape(hints[key]) for key in fields}, tuple(key for key in fields if fields[key].is_required()))

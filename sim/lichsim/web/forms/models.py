"""Makes fields from the pydantic models of a game's content and options.

A model can have two class methods for editors. `menu(values)` returns the keys to offer, each with whether it is
usual, and `example()` returns the values that a new one begins with.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from lichsim.api.forms import Field, Kind
from lichsim.content.provenance import PROVENANCE_KEYS
from lichsim.content.shapes import Explained, Names
from lichsim.content.validation import Word
from lichsim.experiment.content_schema import field_descriptions
from lichsim.web.forms.tree import in_words

_MOST_TICK_BOXES, _SMALL_GROUP = 8, 4


@functools.cache
def _declared(model: Any) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the type and the docstring of each of a model's fields."""
    return typing.get_type_hints(model, include_extras=True), dict(field_descriptions(model))


def names_in(content: Any, table: str) -> dict[str, str]:
    """Return the name of each entry in a table of the content, by its key."""
    return {key: getattr(entry, "name", None) or in_words(key) for key, entry in getattr(content, table).items()}


def _text_field(marks: tuple[Any, ...], content: Any) -> Field:
    options, meanings = dict[str, str](), {}
    for mark in marks:
        if isinstance(mark, Word | Names):
            options |= {word: in_words(word) for word in mark.words}
        if isinstance(mark, Names) and mark.table:
            options |= names_in(content, mark.table)
        if isinstance(mark, Explained):
            meanings = {word: own.meaning for word, own in mark.words.items()}
    return Field(Kind.CHOICE if options else Kind.TEXT, options=options, meanings=meanings)


def _list_field(item: Field | None) -> Field | None:
    if item and item.kind is Kind.GROUP:
        return Field(Kind.LIST, item=item)
    if item and item.kind is Kind.CHOICE:
        return Field(Kind.CHOICES if len(item.options) <= _MOST_TICK_BOXES else Kind.BAG, options=item.options)
    return Field(Kind.SERIES) if item and item.kind in (Kind.NUMBER, Kind.TEXT) else None


def field_for(hint: Any, content: Any, marks: tuple[Any, ...] = ()) -> Field | None:
    """Return the field for a type, or None if no menu can offer it. `content` has the things that it can name."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return field_for(arguments[0], content, (*marks, *arguments[1:]))
    if origin in (typing.Union, types.UnionType):
        words = {word: word for own in arguments if typing.get_origin(own) is Literal for word in typing.get_args(own)}
        first = field_for(arguments[0], content, marks)
        return dataclasses.replace(first, options={**first.options, **words}) if first else None
    if origin is Literal:
        return _text_field((Word(*map(str, arguments)),), content)
    if origin in (list, tuple):
        return _list_field(field_for(arguments[0], content))
    if origin is dict:
        key, item = field_for(arguments[0], content), field_for(arguments[1], content)
        is_offered = key and item and (key.options or item.kind is Kind.GROUP)
        return Field(Kind.TABLE, options=key.options, item=item) if key and is_offered else None
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return group_for(hint, content)
    kinds = {bool: Kind.FLAG, int: Kind.NUMBER, float: Kind.NUMBER}
    return _text_field(marks, content) if hint is str else Field(kinds[hint]) if hint in kinds else None


def fields_of(model: Any, content: Any) -> dict[str, Field]:
    """Return a field for each key of a model that a menu can offer."""
    (hints, descriptions), fields = _declared(model), {}
    for key, info in model.model_fields.items():
        if key not in PROVENANCE_KEYS and (own := field_for(hints[key], content)):
            fields[key] = dataclasses.replace(
                own,
                label="",
                help=descriptions.get(key) or info.description or "",
                is_required=info.is_required(),
                is_usual=info.is_required() or own.item is not None or len(model.model_fields) <= _SMALL_GROUP,
                default=info.default if isinstance(info.default, int | float | str) else None,
            )
    return fields


def group_for(model: Any, content: Any) -> Field:
    """Return the group of fields for a model. They are made when first asked for, since a model can hold itself."""
    every = functools.cache(lambda: fields_of(model, content))

    def fields(values: Mapping[str, Any]) -> dict[str, Field]:
        if not hasattr(model, "menu"):
            return dict(sorted(every().items(), key=lambda pair: pair[1].item is not None))
        offered = {key: is_usual for key, is_usual in model.menu(values).items() if key in every()}
        return {key: dataclasses.replace(every()[key], is_usual=is_usual) for key, is_usual in offered.items()}

    start = model.example() if hasattr(model, "example") else None
    return Field(Kind.GROUP, model.__name__, start=start, fields=fields, drops_others=hasattr(model, "menu"))

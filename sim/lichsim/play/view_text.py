"""Writes any game's view as text, from the fields that the view offers to plain policies."""

import dataclasses
import functools
import itertools
import textwrap
from collections.abc import Collection, Iterator, Mapping, Set
from typing import Any

from lichsim.api.game import Presenter
from lichsim.api.view import View

_WIDTH = 100
# These belong to the policy, never change during a game, or stand in the state's heading.
_LEFT_OUT = ("memory", "random", "content", "scenario", "turn", "seat", "outcome")


def board_in_words(presenter: Presenter, view: View) -> list[str]:
    """Return the lines that show a person the position of a decision: the game's own, if it has any."""
    return list(filter(None, presenter.board(view))) if presenter.board else view_in_words(view, is_over=False)


def view_in_words(view: View, is_over: bool) -> list[str]:
    """Return the lines that describe a view: its own `__str__` if it has one, or else each field that is not empty."""
    if type(view).__str__ is not object.__str__:
        return str(view).splitlines()
    fields = {name: value for name, value in _fields_of(view, is_over) if not _is_blank(value)}
    writer = _ValueWriter([item for value in fields.values() if _is_list_of_records(value) for item in value])
    lines = []
    for name, value in fields.items():
        if _is_list_of_records(value):
            lines.append(f"{_label(name)}:")
            lines += [line for item in value for line in _wrapped(writer.record(item), "  ")]
        else:
            lines += _wrapped(f"{_label(name)}: {writer.value(value)}", "")
    return lines


def _fields_of(view: View, is_over: bool) -> Iterator[tuple[str, Any]]:
    """Yield the name and value of each public property and attribute, in the order in which they are defined."""
    properties = [
        name
        for kind in reversed(type(view).__mro__)
        for name, member in vars(kind).items()
        if isinstance(member, property | functools.cached_property)
    ]
    # A view can also offer the fields of its state through `__getattr__`.
    state_fields = view._state.raw.dtype.names if hasattr(type(view), "__getattr__") else ()
    for name in dict.fromkeys([*properties, *vars(view), *(name for name in state_fields if hasattr(view, name))]):
        if name.startswith("_") or name in _LEFT_OUT:
            continue
        try:
            yield name, getattr(view, name)
        except (LookupError, ValueError):
            # A view is written for decisions, so a field about the decision may have no value once the game is over.
            if not is_over:
                raise


def _label(name: str) -> str:
    return name.replace("_", " ")


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent + "    ", break_on_hyphens=False)


def _is_record(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, tuple | list) and all(map(_is_record, value))


def _is_blank(value: Any) -> bool:
    """Return whether a value says nothing: None, False, or a collection with nothing in it but such values."""
    if isinstance(value, Mapping):
        return all(map(_is_blank, value.values()))
    return value is None or value is False or (isinstance(value, Collection) and len(value) == 0)


def _values_in(record: Any) -> dict[str, Any]:
    values = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    return {name: value for name, value in values.items() if not name.startswith("_") and not _is_blank(value)}


class _ValueWriter:
    """Writes values as text. The `listed_records` have lines of their own, so elsewhere they are only named."""

    def __init__(self, listed_records: list[Any]) -> None:
        self._listed_records = listed_records

    def record(self, record: Any) -> str:
        """Return every field of a record that is not empty, such as "name Ann; health 5; hand Sword, Shield"."""
        return "; ".join(
            _label(name) if value is True else f"{_label(name)} {self.value(value, is_nested=_is_record(value))}"
            for name, value in _values_in(record).items()
        )

    def value(self, value: Any, is_nested: bool = False) -> str:
        """Return any value as text. If it `is_nested` in another and has several parts, they go in brackets."""
        if _is_record(value):
            names = [field for field in _values_in(value).values() if isinstance(field, str)]
            if names and value in self._listed_records:
                return names[0]
            text = self.record(value)
        elif value is None or isinstance(value, bool):
            return {None: "?", True: "yes", False: "no"}[value]
        elif isinstance(value, str) or not isinstance(value, Collection):
            return str(value)
        elif isinstance(value, Mapping):
            text = ", ".join(f"{key} {self.value(inner, True)}" for key, inner in value.items() if not _is_blank(inner))
        else:
            text = ", ".join(self._items(sorted(value, key=str) if isinstance(value, Set) else value))
        return f"({text})" if is_nested else text

    def _items(self, items: Collection[Any]) -> Iterator[str]:
        """Yield each item as text, with a run of the same name written once, as in "Sword x3"."""
        for (text, is_name), run in itertools.groupby((self.value(item, True), type(item) is str) for item in items):
            copies = len(list(run))
            yield from [f"{text} x{copies}"] if is_name and copies > 1 else [text] * copies

"""Dotted paths into content, such as heroes.jaina.health. A list's items count from 0."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lichsim.content.names import advice, exactly, match
from lichsim.content.shapes import Shape
from lichsim.errors import InputError

KeyPath = tuple[str, ...]


def split_path(text: str) -> KeyPath:
    """Return the keys of a dotted path. A key that holds a dot is quoted, and `effects[0]` means `effects.0`."""
    parts = [part.strip().strip("\"'") for part in re.findall(r""" *"[^"]*"| *'[^']*'|[^.\[\]]+""", text)]
    if not any(parts):
        raise InputError(f"{text!r} names no value. Write its keys with dots between them.")
    return tuple(filter(None, parts))


def dotted(path: Sequence[str]) -> str:
    """Return the keys as a dotted path, which `split_path` reads back."""
    return ".".join(f'"{part}"' if re.search(r"[.\[\]]", part) else part for part in path)


def fault_at(path: Sequence[str], message: object) -> InputError:
    """Return an InputError whose message starts with the path."""
    return InputError(f"{dotted(path)}: {message}" if path else str(message))


def nested(path: Sequence[str], value: Any) -> Any:
    """Return the nested tables that hold `value` at `path`."""
    return functools.reduce(lambda inner, key: {key: inner}, reversed(path), value)


def value_at(data: Any, path: Sequence[str]) -> Any:
    """Return the value at `path` in plain data, or None if there is none."""
    for key in path:
        if isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        else:
            data = data.get(key) if isinstance(data, Mapping) else None
    return data


def names_in(table: Any) -> dict[str, list[str]]:
    """Return each key of a table, with the other names that its entry gives itself."""
    names = {}
    for key, entry in table.items() if isinstance(table, Mapping) else ():
        others = value_at(entry, ["also_called"])
        written = [value_at(entry, ["name"]), *(others if isinstance(others, list) else ())]
        names[key] = [name for name in written if isinstance(name, str)]
    return names


def field_key(written: str, shape: Shape, path: KeyPath) -> str:
    """Return the field that a written key means, in a table with fixed keys. Raises InputError if it is unknown."""
    if key := exactly(written, list(shape.fields)):
        return key
    raise fault_at(path, f"unknown key {written!r}. {advice(written, list(shape.fields))}")


def item_key(written: str, items: Any, path: KeyPath) -> str:
    """Return a written place in a list, as a key. Raises InputError if the list has no such item."""
    count = len(items) if isinstance(items, list) else 0
    if written.strip() not in map(str, range(count)):
        choice = f"Name an item by its place, from 0 to {count - 1}, or give" if count else "Give"
        raise fault_at(path, f"this is a list, with no item {written!r}. {choice} the whole list.")
    return written.strip()


def find(data: Any, shape: Shape, written: Sequence[str], start: KeyPath = (), by_prefix: bool = True) -> KeyPath:
    """Return a written path as the content spells it. Raises InputError if `data` has nothing there.

    `start` is where `data` lies within the content, for messages. With `by_prefix`, names may be cut short.
    """
    path = start
    for part in written:
        if shape.fields:
            key = field_key(part, shape, path)
        elif shape.item:
            key = item_key(part, data, path)
        elif not shape.entry:
            raise fault_at(path, f"this is one value, with no key {part!r} inside it.")
        else:
            names = names_in(data)
            if not (found := exactly(part, names)) and not by_prefix:
                raise fault_at(path, f"unknown name {part!r}. {advice(part, names)}")
            try:
                key = found or match(part, names, "name")
            except InputError as error:
                raise fault_at(path, error) from None
        data, shape, path = value_at(data, [key]), shape.child(key), (*path, key)
    return path[len(start) :]

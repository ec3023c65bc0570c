"""Writes keys and values as TOML."""

from collections.abc import Mapping
from typing import Any

import tomlkit

_WIDEST = 110


def toml_value(value: Any) -> str:
    """Return a value as inline TOML."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{toml_key(key)} = {toml_value(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    return str(tomlkit.item(value).as_string())


def toml_key(*parts: str) -> str:
    """Return a dotted TOML key, with quotes round the parts that need them."""
    return ".".join(tomlkit.key(part).as_string() for part in parts)


def toml_line(key: str, value: Any) -> str:
    """Return a key with its value. A list that is too long for one line gets a line for each item."""
    line = f"{toml_key(key)} = {toml_value(value)}"
    if len(line) <= _WIDEST or not isinstance(value, list):
        return line
    return "\n".join([f"{toml_key(key)} = [", *(f"    {toml_value(item)}," for item in value), "]"])

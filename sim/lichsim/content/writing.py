"""Writes values as TOML, each on one line."""

from collections.abc import Mapping
from typing import Any

import tomlkit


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

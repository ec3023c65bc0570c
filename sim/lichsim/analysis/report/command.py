"""The command that plays a run again."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from lichsim.content.writing import toml_key, toml_value
from lichsim.store.manifest import Manifest

EXPERIMENT_FILE = "experiment.toml"
_ONE_A_FLAG = ("content", "policy", "seat_policy", "knobs", "deck")
"""These can be paths, and a path can hold a comma."""


def _values(key: str, value: Any) -> Iterator[str]:
    if not isinstance(value, list):
        yield str(value)
    elif key in _ONE_A_FLAG or isinstance(value[0], list):
        yield from (text for item in value for text in _values("", item))
    else:
        yield ",".join(map(str, value))


def _as_flags(key: str, table: Mapping[str, Any]) -> list[str] | None:
    """Return a table's entries as the values of a repeated flag, or None if a flag could misread one."""
    if key == "variants" and all(isinstance(file, str) for file in table.values()):
        return [f"{name}={file}" for name, file in table.items()]
    lists = {name: value if key == "sweep" else [value] for name, value in table.items()}
    is_plain = all(re.fullmatch(r"[\w-]+", str(item)) for values in lists.values() for item in values)
    if key in ("set", "sweep") and is_plain:
        return [f"{name}={','.join(map(str, values))}" for name, values in lists.items()]
    return None


def reproduction(manifest: Manifest) -> tuple[str, str | None]:
    """The command and, if flags cannot say it all, the text of the experiment file that it reads."""
    words, tables = [], {}
    for key, value in manifest.experiment.items():
        if value is True:
            words.append(f"--{key}")
        elif value is not False:
            texts = _as_flags(key, value) if isinstance(value, Mapping) else list(_values(key, value))
            if texts is None and value:
                tables[key] = value
            words += [word for text in texts or () for word in (f"--{key.replace('_', '-')}", text)]
    words = ["lichsim", manifest.command, *[EXPERIMENT_FILE] * bool(tables), *words]
    lines = [
        line
        for key, table in tables.items()
        for line in (f"[{key}]", *(f"{toml_key(name)} = {toml_value(value)}" for name, value in table.items()))
    ]
    return shlex.join(words), "\n".join(lines) or None


def selection_flags(conditions: Mapping[str, list[Any]]) -> str:
    return "".join(
        f" --where {shlex.quote(f'{column}={value}')}" for column in conditions for value in conditions[column]
    )

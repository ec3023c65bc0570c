"""Writes the command that plays a run again."""

import re
from collections.abc import Mapping
from typing import Any

from lichsim.content.writing import toml_key, toml_value
from lichsim.text import call

EXPERIMENT_FILE = "experiment.toml"


def _fits_a_command(key: str, value: Any) -> bool:
    """Return whether a shell command can give this setting with no risk that it is misread."""
    if not isinstance(value, Mapping):
        return True
    if key == "variants":
        return all(isinstance(file, str) for file in value.values())
    if key not in ("set", "sweep"):
        return False
    items = [item for values in value.values() for item in values] if key == "sweep" else value.values()
    return all(re.fullmatch(r"[\w-]+", str(item)) for item in items)


def repeat_call(command: str, experiment: Mapping[str, Any]) -> tuple[str, str | None]:
    """Return the `text.call` that plays an experiment, and the text of the file that it needs, if it needs one.

    Settings that a shell command cannot give go in that file, which the call names as `EXPERIMENT_FILE`.
    """
    given = {key: value for key, value in experiment.items() if value not in (None, {}) and value is not False}
    settings = {key: value for key, value in given.items() if _fits_a_command(key, value)}
    lines = []
    for key, table in given.items():
        if key not in settings:
            lines += [f"[{key}]", *(f"{toml_key(name)} = {toml_value(value)}" for name, value in table.items())]
    if lines:
        return call(command, EXPERIMENT_FILE, **settings), "\n".join(lines)
    return call(command, **settings), None

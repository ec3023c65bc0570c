"""Errors in a user's card, whose fixes name the keys to write or remove."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.writing import toml_value


def card_error(table: str, reason: str, changes: Mapping[str, Any]) -> Diagnostic:
    """Return an error whose fix is to make `changes` to one table of a card. A change to None removes that key.

    `table` is a dotted path from the card down, because a card does not know its own key. `within` completes it.
    """
    sentences = [f"Remove {key}." for key, value in changes.items() if value is None]
    if written := [f"{key} = {toml_value(value)}" for key, value in changes.items() if value is not None]:
        sentences.append(f"Write {' and '.join(written)}.")
    return Diagnostic(Severity.ERROR, table, reason, " ".join(sentences))


def within(card_path: str, error: Diagnostic) -> Diagnostic:
    """Return a card's error with its whole dotted path, given the card's, such as `cards.parvink`."""
    return replace(error, key=f"{card_path}.{error.key}" if error.key else card_path)


def as_written(model: BaseModel) -> dict[str, Any]:
    """Return a power or a row as plain data, with only the keys that its writer gave."""
    return model.model_dump(mode="json", exclude_unset=True)

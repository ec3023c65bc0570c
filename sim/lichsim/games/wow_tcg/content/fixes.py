"""A fault in a user's card, with the keys to write or remove to mend it."""

import weakref
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from lichsim.content.writing import toml_value

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


class Fault(NamedTuple):
    table: str
    """The dotted path, from the card down, of the table that the fix belongs in."""
    reason: str
    fix: Mapping[str, Any]
    """The keys to write. A key whose value is None is to be removed."""

    def in_words(self, card_path: str) -> str:
        written = " and ".join(f"{key} = {toml_value(value)}" for key, value in self.fix.items() if value is not None)
        removed = [f"Remove {key}." for key, value in self.fix.items() if value is None]
        path = ".".join(filter(None, (card_path, self.table)))
        return " ".join([f"{path}: {self.reason}", *removed, *[f"Write {written}."] * bool(written)])


def as_written(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_unset=True)


def once_an_entry(work_out: Callable[[M], T]) -> Callable[[M], T]:
    """Remember a result for as long as its card lives, since a study checks hundreds of contents that share cards."""
    results: dict[int, T] = {}

    def remembered(entry: M) -> T:
        if id(entry) not in results:
            results[id(entry)] = work_out(entry)
            weakref.finalize(entry, results.pop, id(entry))
        return results[id(entry)]

    return remembered

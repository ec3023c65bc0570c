"""Remembers results for single cards, since a study checks hundreds of contents that share nearly all their cards."""

import weakref
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def once_an_entry(work_out: Callable[[M], T]) -> Callable[[M], T]:
    """Make a function remember its result for each entry, as long as the entry lives. Callers must not change it."""
    results: dict[int, T] = {}

    def remembered(entry: M) -> T:
        if id(entry) not in results:
            results[id(entry)] = work_out(entry)
            weakref.finalize(entry, results.pop, id(entry))
        return results[id(entry)]

    return remembered

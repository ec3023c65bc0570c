"""Remembering what was worked out from a game's content, which has no hash."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

C = TypeVar("C")
T = TypeVar("T")


class _Itself:
    """Equal only for the very same content, which it keeps alive so that no other can take its id."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def __hash__(self) -> int:
        return id(self.content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.content is self.content


def once_a_content(work_out: Callable[[C], T]) -> Callable[[C], T]:
    """Callers share the result, so none may change it."""
    remembered = functools.lru_cache(maxsize=8)(lambda key: work_out(key.content))
    return functools.wraps(work_out)(lambda content: remembered(_Itself(content)))

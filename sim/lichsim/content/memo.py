"""Remembers what was worked out from a game's content, which cannot be hashed."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

C = TypeVar("C")
T = TypeVar("T")


class _Itself:
    """A cache key that is equal only for the very same object, which it keeps alive so that its id is not reused."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def __hash__(self) -> int:
        return id(self.content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.content is self.content


def once_a_content(work_out: Callable[[C], T]) -> Callable[[C], T]:
    """Decorate a function of the content so that it runs once for each. Callers must not change its result."""
    remembered = functools.lru_cache(maxsize=8)(lambda key: work_out(key.content))
    return functools.wraps(work_out)(lambda content: remembered(_Itself(content)))

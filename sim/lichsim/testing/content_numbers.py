"""Finds and changes the whole numbers in a game's content."""

import functools
from collections.abc import Iterator
from typing import Any

from lichsim.api.game import Game
from lichsim.content.validation import validate

NumberPath = tuple[str | int, ...]
"""The keys, and the places in lists, that lead to a number in the content."""


def _as_written(game: Game) -> Any:
    return game.boxed_content.model_dump(mode="json", exclude_unset=True)


def _numbers_within(value: Any, path: NumberPath) -> Iterator[tuple[NumberPath, int]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers_within(item, (*path, key))
    elif type(value) is int:
        yield path, value


def numbers_of(game: Game) -> list[tuple[NumberPath, int]]:
    """Return the path and the value of each whole number that is written in the boxed content."""
    return list(_numbers_within(_as_written(game), ()))


def with_number(game: Game, path: NumberPath, number: int) -> Any:
    """Return the boxed content with one number changed. Raises InputError if the content's model refuses it."""
    data = _as_written(game)
    functools.reduce(lambda table, key: table[key], path[:-1], data)[path[-1]] = number
    return validate(game.content_model, data)

"""Lets a game declare its features as a record of small whole numbers, each cut off at its own top value."""

import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np


@dataclass(frozen=True)
class Top:
    """Marks the largest value of a feature that the network can tell from the next."""

    value: int


To1 = Annotated[int, np.int8, Top(1)]
To2 = Annotated[int, np.int8, Top(2)]
To3 = Annotated[int, np.int8, Top(3)]
To4 = Annotated[int, np.int8, Top(4)]
To6 = Annotated[int, np.int8, Top(6)]
To8 = Annotated[int, np.int8, Top(8)]
To12 = Annotated[int, np.int8, Top(12)]
To22 = Annotated[int, np.int8, Top(22)]
To30 = Annotated[int, np.int8, Top(30)]


class Inputs(NamedTuple):
    """The top value of each of a game's features, by name and in the order of its record."""

    position: Mapping[str, int]
    action: Mapping[str, int]


def _walk(record: type, prefix: str) -> Iterator[tuple[str, int]]:
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        kind, *details = typing.get_args(hint) or (hint,)
        (kind,) = typing.get_args(kind) or (kind,)
        names = [f"{name}[{index}]" for length in details if isinstance(length, int) for index in range(length)]
        tops = [detail.value for detail in details if isinstance(detail, Top)]
        for item in names or [name]:
            yield from [(prefix + item, tops[0])] if tops else _walk(kind, f"{prefix}{item}.")


def tops_of(record: type) -> dict[str, int]:
    """Return the top value of each feature in a record type, by its dotted name."""
    return dict(_walk(record, ""))

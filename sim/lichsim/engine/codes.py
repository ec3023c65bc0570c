"""The base of the enums by which compiled code knows a game's words."""

from enum import IntEnum


class Code(IntEnum):
    """An enum whose `auto()` members count from 0, so that they can index arrays."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count

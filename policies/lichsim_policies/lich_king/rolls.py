"""The distinct results of a roll, and their chances."""

import itertools
from collections import Counter

from lichsim.games.lich_king.content.schema import Dice

Result = tuple[int, int]
"""Successes and blocks."""


def distinct_rolls(dice: Dice, count_blocks: bool = True) -> list[tuple[Result, int, tuple[int, ...]]]:
    """Each result, the number of ways to roll it, and faces that show it."""
    ways, faces = Counter({(0, 0): 1}), {(0, 0): tuple[int, ...]()}
    for _ in range(dice.count):
        before, ways, shown, faces = ways, Counter(), faces, {}
        for (earlier, count), (number, face) in itertools.product(before.items(), enumerate(dice.faces)):
            result = (earlier[0] + face.successes, earlier[1] + face.blocks * count_blocks)
            ways[result] += count
            faces.setdefault(result, (*shown[earlier], number))
    return [(result, count, faces[result]) for result, count in sorted(ways.items())]

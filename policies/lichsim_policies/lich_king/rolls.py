"""Lists the distinct results of a roll, and how many ways there are to roll each."""

import itertools
from collections import Counter

from lichsim.games.lich_king.content.schema import Dice

Result = tuple[int, int]
"""A roll's successes and blocks."""


def distinct_rolls(dice: Dice, count_blocks: bool = True) -> list[tuple[Result, int, tuple[int, ...]]]:
    """Return each result of a roll, with the number of ways to roll it and one set of faces that shows it.

    Without `count_blocks`, results that differ only in their blocks are merged.
    """
    ways, faces = Counter({(0, 0): 1}), {(0, 0): tuple[int, ...]()}
    for _ in range(dice.count):
        before, ways, shown, faces = ways, Counter(), faces, {}
        for (earlier, count), (number, face) in itertools.product(before.items(), enumerate(dice.faces)):
            result = (earlier[0] + face.successes, earlier[1] + face.blocks * count_blocks)
            ways[result] += count
            faces.setdefault(result, (*shown[earlier], number))
    return [(result, count, faces[result]) for result, count in sorted(ways.items())]

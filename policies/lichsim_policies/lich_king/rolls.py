"""Lists the distinct results of a roll, and how many ways there are to roll each, and judges rerolls."""

import itertools
from collections import Counter

from lichsim.compiler.jit import jit_rarely_run
from lichsim.games.lich_king.content.schema import Dice
from lichsim.games.lich_king.engine.codes import Activity
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State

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


@jit_rarely_run
def reroll_gain(state: State, rules: Rules, die: int) -> int:
    """Return a score that is positive if a die, or for NONE all dice, show less than the average.

    A success counts as two blocks.
    """
    attempt, block, average = state.attempt, int(state.attempt.activity != Activity.REST), 0
    for face in range(rules.faces):
        average += 2 * rules.face_successes[face] + block * rules.face_blocks[face]
    gain = 0
    for rolled in range(attempt.dice_rolled):
        shown = 2 * rules.face_successes[attempt.faces[rolled]] + block * rules.face_blocks[attempt.faces[rolled]]
        gain += (average - rules.faces * shown) * (die < 0 or die == rolled)
    return gain

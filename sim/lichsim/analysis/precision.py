"""Decides when a cell has been played enough to reach a precision.

Stopping as soon as an interval looks narrow favours runs whose luck made it so. So a cell stops only when it has enough
games for every rate that its interval allows. That hardly depends on luck, so 95% intervals stay right 95% of the time.
"""

import math

import numpy as np

from lichsim.analysis.statistics.intervals import Z, wilson

_LEAST_GROWTH, _MOST_GROWTH = 1.05, 4


def games_needed(rate: float, precision: float) -> int:
    """Return the fewest games at which the Wilson interval of this rate reaches only `precision` either way."""
    linear = rate * (1 - rate) - 2 * precision**2
    root = math.sqrt(linear**2 + precision**2 * (1 - 4 * precision**2))
    return math.ceil(Z**2 * (linear + root) / (2 * precision**2))


def next_look(wins: int, games: int, precision: float, most: int) -> int:
    """Return how many games a cell should have when it is next checked. If that is `games`, the cell is done."""
    if games == 0:
        return min(most, games_needed(0, precision))
    low, high = wilson(np.array(wins / games), np.array(games))
    needed = games_needed(float(np.clip(0.5, low, high)), precision)
    if games >= needed:
        return games
    wanted = min(max(needed, math.ceil(_LEAST_GROWTH * games)), _MOST_GROWTH * games)
    return min(wanted, most, games_needed(0.5, precision))

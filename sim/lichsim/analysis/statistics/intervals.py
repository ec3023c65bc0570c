"""Computes 95% intervals for win rates."""

from statistics import NormalDist
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
QUANTILE = 0.975
Z = NormalDist().inv_cdf(QUANTILE)


def wilson(rate: Array, games: Array) -> tuple[Array, Array]:
    """Return the low and high ends of the Wilson score interval. `games` need not be a whole number."""
    pull = Z**2 / games
    middle = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    return np.where(rate > 0, middle - half, 0.0), np.where(rate < 1, middle + half, 1.0)


def cautious_variance(wins: Array | float, games: Array | int) -> Array:
    """Return the variance of one cell's win rate, with two wins and two losses added so it is never 0."""
    rate = (wins + 2) / (games + 4)
    return np.asarray(rate * (1 - rate) / games)


def effective_games(rate: Array, squared_influence: Array, clusters: Array, most: Array) -> Array:
    """Return how many independent games a pool of cells is worth, after Korn and Graubard (1998).

    `squared_influence` sums, over game indices, the square of each one's pull on the pooled rate. Where that shows no
    spread, as with no wins at all, each game index counts as a single game. The result is at most `most`.
    """
    from scipy.special import stdtrit  # Slow to import, and most runs pool nothing.

    freedom = np.maximum(clusters - 1, 1)
    variance = squared_influence * clusters / freedom * (stdtrit(freedom, QUANTILE) / Z) ** 2
    has_spread = (variance > 1e-24) & (clusters > 1)
    estimate = rate * (1 - rate) / np.where(has_spread, variance, 1)
    return np.where(has_spread, np.minimum(estimate, most), clusters)

"""Weighted sums of win rates, with intervals that allow for the luck that cells share.

A series is a truth value for each game index, as `Source.won` gives for a cell. Games of one index met the same cards
and dice, so each index is one cluster. Where `deal` games in a row share their luck, they are one cluster together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from lichsim.analysis.intervals import Array, Z, wilson
from lichsim.analysis.source import ABSENT, blocks

RISK = 0.05


class Contrasts(NamedTuple):
    values: Array
    covariance: Array
    freedom: int


def counts_of(series: Sequence[Array]) -> tuple[Array, Array]:
    """The wins and the games of each."""
    return (
        np.array([np.count_nonzero(values == 1) for values in series]),
        np.array([np.count_nonzero(values != ABSENT) for values in series]),
    )


def clusters_in(series: Sequence[Array], deal: int = 1) -> int:
    played = ((block != ABSENT).any(axis=0) for block in blocks(series, deal))
    return sum(int(np.count_nonzero(indices.reshape(-1, deal).any(axis=1))) for indices in played)


def clustered_covariance(series: Sequence[Array], weights: Array, deal: int = 1) -> Array:
    """Of the sums `weights @ rates`."""
    wins, games = counts_of(series)
    scaled = weights / np.sqrt(games * np.maximum(games - deal, 1))
    covariance = np.zeros((len(weights), len(weights)))
    for block in blocks(series, deal):
        influence = scaled @ (block == 1) - (scaled * wins / games) @ (block != ABSENT)
        if deal > 1:
            influence = influence.reshape(len(weights), -1, deal).sum(axis=2)
        covariance += influence @ influence.T
    return covariance


def contrast(series: Sequence[Array], weights: Array, deal: int = 1) -> Contrasts:
    """One sum for each row of `weights`. No series may be empty."""
    wins, games = counts_of(series)
    covariance, surprise = clustered_covariance(series, weights, deal), deal * weights / games
    # A few games can show no spread by chance. So each series is taken to hold one surprise more than it showed, as in
    # Bonett and Price (2012). With no spread at all, those surprises might well come together.
    together = np.where(np.diag(covariance) < 1e-20, np.abs(surprise).sum(axis=1) ** 2 / 2, 0)
    covariance += surprise @ surprise.T
    np.fill_diagonal(covariance, np.maximum(np.diag(covariance), together))
    # Rounding would leave 1e-17 where two sides are equal.
    return Contrasts(np.round(weights @ (wins / games), 13) + 0.0, covariance, int(games.min()) // deal - 1)


def reach(freedom: int, comparisons: int = 1) -> float:
    """Standard errors to either side, for that many intervals to hold together (Bonferroni)."""
    return float(stdtrit(freedom, 1 - RISK / 2 / comparisons)) if freedom > 0 else np.inf


def pooled_rate(series: Sequence[Array], deal: int) -> tuple[float, float, float]:
    """The mean of their rates, and the Wilson interval of as many independent games as they are worth."""
    found, clusters = contrast(series, equally(len(series))[None], deal), clusters_in(series, deal)
    rate, worth = found.values[0], clusters
    if 0 < rate < 1 and clusters > 1:
        worth = rate * (1 - rate) / found.covariance[0, 0] * (Z / reach(clusters - 1)) ** 2
    low, high = wilson(rate, np.array(worth))
    return float(rate), float(low), float(high)


class Difference(NamedTuple):
    rate: float
    other_rate: float
    value: float
    low: float
    high: float


def difference(
    series: Sequence[Array],
    others: Sequence[Array],
    weights: Array,
    other_weights: Array,
    comparisons: int = 1,
    deal: int = 1,
) -> Difference:
    """One pool's rate less another's, with an interval that holds at 95% along with those of that many."""
    rate, other_rate = (
        float(share @ np.divide(*counts_of(side))) for share, side in ((weights, series), (other_weights, others))
    )
    found = contrast([*series, *others], np.concatenate([weights, -other_weights])[None], deal)
    freedom = min(clusters_in(series, deal), clusters_in(others, deal)) - 1
    value, half = float(found.values[0]), reach(freedom, comparisons) * float(np.sqrt(found.covariance[0, 0]))
    return Difference(rate, other_rate, value, max(value - half, -1.0), min(value + half, 1.0))


def equally(count: int) -> Array:
    return np.full(count, 1 / count)

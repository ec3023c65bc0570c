"""Computes weighted sums of win rates or of means, with errors that allow for the luck that cells share.

A series holds a result for each game index, as `Dataset.won` gives for a cell. Games of one index met the same cards
and dice, so each index is one cluster. Where `deal` games in a row share their luck, they are one cluster together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from lichsim.analysis.statistics.claims import Evidence
from lichsim.analysis.statistics.estimates import Estimate, Rate
from lichsim.analysis.statistics.intervals import QUANTILE, Array, Z
from lichsim.analysis.statistics.series import UNFINISHED, blocks, clusters_in, holds_values, present

_FLAGS_AT_ONCE = 1 << 16


def _scores(series: Array) -> Array:
    """Return what each game adds to a series' total."""
    return np.asarray(np.nan_to_num(series).astype(float) if holds_values(series) else series == 1)


def counts_of(series: Sequence[Array]) -> tuple[Array, Array]:
    """Return the wins, or else the sum of the values, and the games of each series, capped ones included."""
    return (
        np.array([_scores(own).sum() if holds_values(own) else np.count_nonzero(own == 1) for own in series]),
        np.array([np.count_nonzero(present(values)) for values in series]),
    )


def capped_in(series: Sequence[Array]) -> Array:
    """Return the number of capped games in each series of wins."""
    return np.array([0 if holds_values(values) else np.count_nonzero(values == UNFINISHED) for values in series])


def equally(count: int) -> Array:
    """Return that many equal weights, which add up to 1."""
    return np.full(count, 1 / count)


def finished_rates(series: Sequence[Array], weights: Array) -> Array:
    """Return a weighted sum of the finished games' win rates for each row of `weights`, none of which is negative.

    A series with no finished game passes its weight to the others. A row with only such series is NaN.
    """
    wins, games = counts_of(series)
    return _rates_of(wins, games - capped_in(series), weights)


def _rates_of(wins: Array, finished: Array, weights: Array) -> Array:
    whole, known = weights.sum(axis=-1), (weights * (finished > 0)).sum(axis=-1)
    scale = np.where(known > 0, whole / np.where(known > 0, known, 1), np.where(whole > 0, np.nan, 0))
    return np.asarray(weights @ (wins / np.maximum(finished, 1)) * scale)


def _product(weights: Array, flags: Array) -> Array:
    """Return `weights @ flags`. The flags become floats a few columns at a time, which then stay in the CPU's cache."""
    product, width = np.empty((len(weights), flags.shape[1])), max(64, _FLAGS_AT_ONCE // len(flags))
    for start in range(0, flags.shape[1], width):
        product[:, start : start + width] = weights @ flags[:, start : start + width].astype(float)
    return product


def clustered_covariance(series: Sequence[Array], weights: Array, deal: int = 1) -> Array:
    """Return the covariance of the sums `weights @ (wins / games)`."""
    wins, games = counts_of(series)
    scaled = weights / np.sqrt(games * np.maximum(games - deal, 1))
    covariance, means = np.zeros((len(weights), len(weights))), scaled * wins / games
    for block in blocks(series, deal):
        influence, is_played = _product(scaled, _scores(block)), present(block)
        influence -= means.sum(axis=1, keepdims=True) if is_played.all() else _product(means, is_played)
        if deal > 1:
            influence = influence.reshape(len(weights), -1, deal).sum(axis=2)
        covariance += influence @ influence.T
    return covariance


@dataclass(frozen=True)
class Contrasts:
    """Several weighted sums of the same series' win rates, with their joint errors."""

    values: Array
    bounds: Array
    """The least that each sum could be. If any game was capped, the most that each could be follows."""
    covariance: Array
    """The covariance of `bounds`."""
    games: int
    freedom: int
    is_of_means: bool = False

    def _upper(self, sums: Any) -> Any:
        """Return where in `bounds` the upper bounds of the sums with these numbers are."""
        return sums + len(self.bounds) - len(self.values)

    def estimate(self, number: int) -> Estimate:
        """Return the sum with that number."""
        upper = self._upper(number)
        least_error, most_error = (float(np.sqrt(self.covariance[end, end])) for end in (number, upper))
        least, most = self.bounds[number], self.bounds[upper]
        found = Estimate(self.values[number], least, most, least_error, most_error, self.games, self.freedom)
        return found._replace(is_of_means=self.is_of_means)

    def combined(self, one: Any, other: Any, sign: int = -1) -> Estimate:
        """Return the sums numbered `one` less those numbered `other` or, with a sign of 1, plus them."""
        ends = [(one, other), (self._upper(one), self._upper(other))]
        if sign < 0:
            ends = [(one, self._upper(other)), (self._upper(one), other)]
        covariance = self.covariance
        least, most = (self.bounds[first] + sign * self.bounds[second] for first, second in ends)
        least_error, most_error = (
            np.sqrt(np.maximum(covariance[a, a] + covariance[b, b] + 2 * sign * covariance[a, b], 1e-20))
            for a, b in ends
        )
        value = self.values[one] + sign * self.values[other]
        return Estimate(value, least, most, least_error, most_error, self.games, self.freedom)

    def pairwise(self, sign: int = -1) -> Estimate:
        """Return square matrices, of each row's sum less each column's or, with a sign of 1, plus it."""
        numbers = np.arange(len(self.values))
        return self.combined(numbers[:, None], numbers[None, :], sign)


def contrast(series: Sequence[Array], weights: Array, deal: int = 1) -> Contrasts:
    """Return one sum for each row of `weights`. No series may be empty."""
    gains, costs = np.maximum(weights, 0), np.minimum(weights, 0)
    (wins, games), capped = counts_of(series), capped_in(series)
    values = _rates_of(wins, games - capped, gains) - _rates_of(wins, games - capped, -costs)
    if capped.any():
        # Each series comes twice: with its capped games lost, and with them won.
        series = [*series, *(np.minimum(wins_of_cell, 1) for wins_of_cell in series)]
        weights = np.block([[gains, costs], [costs, gains]])
        wins, games = np.concatenate([wins, wins + capped]), np.tile(games, 2)
    covariance, surprise = clustered_covariance(series, weights, deal), deal * weights / games
    # A few games can show no spread by chance. So each series is taken to hold one surprise more than it showed, as in
    # Bonett and Price (2012). With no spread at all, those surprises might well come together.
    together = np.where(np.diag(covariance) < 1e-20, np.abs(surprise).sum(axis=1) ** 2 / 2, 0)
    covariance += surprise @ surprise.T
    np.fill_diagonal(covariance, np.maximum(np.diag(covariance), together))
    # Rounding would leave 1e-17 where two sides are equal.
    values, bounds = (np.round(sums, 13) + 0.0 for sums in (values, weights @ (wins / games)))
    clusters = int(games.min()) // deal
    return Contrasts(values, bounds, covariance, clusters, clusters - 1, holds_values(series[0]))


def pooled_rate(series: Sequence[Array], deal: int) -> Rate:
    """Return the mean of the series' win rates, with the number of independent games that it is worth."""
    found, clusters = contrast(series, equally(len(series))[None], deal).estimate(0), clusters_in(series, deal)

    def worth(rate: float, error: float) -> float:
        if not 0 < rate < 1 or clusters == 1:
            return clusters
        return float(rate * (1 - rate) * (Z / error / stdtrit(clusters - 1, QUANTILE)) ** 2)

    worths = worth(found.least, found.least_error), worth(found.most, found.most_error)
    return Rate(found.value, found.least, found.most, *worths, clusters)


def difference(
    series: Sequence[Array], others: Sequence[Array], weights: Array, other_weights: Array, deal: int = 1
) -> Evidence:
    """Return the weighted win rate, or mean, of `series` less that of `others`, with both of them."""
    found = contrast([*series, *others], np.concatenate([weights, -other_weights])[None], deal).estimate(0)
    clusters = min(clusters_in(series, deal), clusters_in(others, deal))
    return Evidence(
        found._replace(games=clusters, freedom=clusters - 1),
        float(finished_rates(series, weights)),
        float(finished_rates(others, other_weights)),
    )

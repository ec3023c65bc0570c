"""Turns rollouts into chances of winning, with as little noise as their shared luck and the network allow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lichsim.analysis.statistics.intervals import Z, wilson
from lichsim.play.rollouts import Array, Request, Rollouts, Samples

_PILOT = 16
_MOST_GAUGE_COST = 1.0
"""Luck is measured only if that adds at most this many times the work. Beyond that, more rollouts do more good."""
_MOST_GAIN = 10
"""A range is never narrower than that of this many times as many plain games, since a few can look too alike."""
_TYPICAL_COUNTS_AS = 200
_LEAST_SLOPE = 0.02
_LEAST_DISAGREEMENT = 0.02
"""Moves are taken to differ from the network's guess by at least this share of p(1 - p)."""


class Chance(NamedTuple):
    """A chance of winning, with its 95% interval."""

    win_rate: float
    ci_low: float
    ci_high: float


class Difference(NamedTuple):
    """A difference between two chances of winning, with its variance."""

    size: float
    variance: float

    @property
    def margin(self) -> float:
        """Half the width of its 95% interval."""
        return float(Z * self.variance**0.5)


def priced(rollouts: Rollouts, request: Request) -> tuple[Request, float]:
    """Return a request with luck measured if that pays, and about how much work each of its rollouts takes."""
    (pilot,) = rollouts.play([request._replace(games=_PILOT, measures_luck=rollouts.has_gauge)])
    playing, measuring = (pilot.work - pilot.gauge_work).mean(), pilot.gauge_work.mean()
    pays = rollouts.has_gauge and measuring <= _MOST_GAUGE_COST * playing
    return request._replace(measures_luck=bool(pays)), float(playing + measuring * pays)


def without_luck(samples: Sequence[Samples]) -> list[Array]:
    """Return each rollout's result less its luck. That averages 0, and counts as far as it explains the results."""
    luck = np.concatenate([own.luck - own.luck.mean() for own in samples])
    weight = _slope(np.concatenate([own.won for own in samples]), luck)
    return [own.won - weight * own.luck for own in samples]


def _slope(values: Array, centred: Array) -> float:
    """Return the slope of `values` on numbers whose mean is 0."""
    spread = centred @ centred
    return float(values @ centred / spread) if spread > 1e-12 else 0.0


def _variance_of_mean(values: Array) -> float:
    return float(values.var() / max(1, len(values) - 1))


def chance_from(rate: float, variance: float, games: int) -> Chance:
    """Return an estimate with its interval, given its variance and the number of rollouts behind it."""
    rate = min(1.0, max(0.0, rate))
    spread = rate * (1 - rate)
    worth = min(spread / variance, _MOST_GAIN * games) if min(spread, variance) > 1e-12 else games
    low, high = wilson(np.array(rate), np.array(max(worth, 1.0)))
    return Chance(rate, float(low), float(high))


def chance_covering(rate: float, measured: float, variance: float, games: int) -> Chance:
    """Return an estimate whose interval also covers that of the rollouts alone, in case the network misled it."""
    ours, theirs = chance_from(rate, variance, games), chance_from(measured, variance, games)
    return Chance(ours.win_rate, min(ours.ci_low, theirs.ci_low), max(ours.ci_high, theirs.ci_high))


def chance_of(values: Array) -> Chance:
    """Return the mean of some rollouts' results, with its interval."""
    return chance_from(float(values.mean()), _variance_of_mean(values), len(values))


def difference_between(one: Array, other: Array) -> Difference:
    """Return by how much one move beats another, in the rollouts that both have."""
    gaps = one[: len(other)] - other[: len(one)]
    return Difference(float(gaps.mean()), _variance_of_mean(gaps))


class Estimates(NamedTuple):
    """The chances of several moves, with an entry for each in every array."""

    rates: Array
    variances: Array
    own_variances: Array
    """The part of each variance that is not shared with the other moves."""


def estimates_from(values: Sequence[Array]) -> Estimates:
    """Return the chance of each move. One with few rollouts is corrected by how lucky those were for the others."""
    counts = np.array([len(own) for own in values])
    is_longest = counts == counts.max()
    shared = np.mean([own for own, is_in in zip(values, is_longest, strict=True) if is_in], axis=0)
    parts = [shared[: len(own)] for own in values]
    slopes = np.array([_slope(own, part - part.mean()) for own, part in zip(values, parts, strict=True)])
    rests = [own - slope * part for own, slope, part in zip(values, slopes, parts, strict=True)]
    rates = np.array([rest.mean() for rest in rests]) + slopes * shared.mean()
    # A move that is part of the shared mean resembles it more than it does the other moves.
    closeness = np.where(is_longest, is_longest.sum() / max(1, is_longest.sum() - 1), 1)
    spreads = np.array([rest.var() for rest in rests]) * closeness
    # A few rollouts say little about their own spread, so the other moves' counts too. A sure result has none.
    typical = np.average(spreads, weights=counts)
    spreads = np.where(
        spreads > 1e-12, (counts * spreads + _TYPICAL_COUNTS_AS * typical) / (counts + _TYPICAL_COUNTS_AS), 0
    )
    return Estimates(rates, spreads / closeness / counts + slopes**2 * _variance_of_mean(shared), spreads / counts)


def drawn_to_scores(estimates: Estimates, scores: Array) -> Array:
    """Return the moves' chances, each drawn toward what the network's score for it suggests, as far as it is noisy.

    This is empirical Bayes. The rollouts decide how much the scores say, and keep whatever they show beyond noise.
    Without it, a game that is nearly decided would be ranked by noise, and a wasteful move could come first.
    """
    rates, noise, freedom = estimates.rates, estimates.own_variances, len(scores) - 2
    if freedom < 1:
        return rates
    least = (_LEAST_DISAGREEMENT * rates.mean() * (1 - rates.mean())) ** 2 + 1e-12
    disagreement = least + noise.mean()
    for _ in range(3):
        weights = 1 / (disagreement + noise)
        centred = scores - np.average(scores, weights=weights)
        slope = max(_LEAST_SLOPE, _slope(rates * weights**0.5, centred * weights**0.5))
        guesses = np.average(rates, weights=weights) + slope * centred
        squares = np.average((rates - guesses) ** 2, weights=weights) * len(scores) / freedom
        disagreement = max(least, squares - np.average(noise, weights=weights) * (1 + (2 / freedom) ** 0.5))
    return np.asarray(guesses + (rates - guesses) * disagreement / (disagreement + noise))

"""Measured numbers, with the two things that could have bent them: luck, and games that were never finished."""

from typing import Any, NamedTuple

import numpy as np

from lichsim.analysis.statistics.intervals import QUANTILE, Array, cautious_variance, wilson

_TINY = 1e-15


class Estimate(NamedTuple):
    """A measured number, or an array of them. With no capped games, `value`, `least` and `most` are equal."""

    value: Any
    """What the finished games show. It is NaN if one side has no finished game."""
    least: Any
    """The value if every capped game had gone the way that lowers it."""
    most: Any
    """The value if every capped game had gone the way that raises it."""
    least_error: Any
    """The standard error of `least`."""
    most_error: Any
    games: int
    """The number of games with luck of their own, on the side that has fewer."""
    freedom: int
    """The degrees of freedom of the standard errors."""
    rounding: float = 0.0
    """The continuity correction, which a test takes off the distance because wins are whole numbers."""
    is_of_means: bool = False
    """True if it is made of the means of a column, which have no bounds as win rates do."""

    @property
    def has_capped_games(self) -> bool:
        """Whether capped games leave the value in doubt."""
        return bool(self.least != self.most)

    @property
    def is_exact(self) -> bool:
        """Whether the value is exactly 0 with no error, as it is only for a run compared with itself."""
        return bool(self.least_error == self.most_error == self.least == self.most == 0)

    def interval(self) -> tuple[Any, Any]:
        """Return the 95% interval, which holds however the capped games would have ended."""
        from scipy.special import stdtrit  # Slow to import, and a plain run needs none of this.

        reach = float(stdtrit(self.freedom, QUANTILE)) if self.freedom > 0 else 1 / _TINY
        return self.least - reach * self.least_error, self.most + reach * self.most_error

    def tail_below(self, line: float) -> Array:
        """Return the chance of measuring this much, if the truth were `line`."""
        from scipy.special import stdtr

        return np.asarray(
            stdtr(max(self.freedom, 1), (line - self.least + self.rounding) / np.maximum(self.least_error, _TINY))
        )

    def negated(self) -> "Estimate":
        """Return the same estimate with its sign reversed."""
        errors = {"least_error": self.most_error, "most_error": self.least_error}
        return self._replace(value=-self.value, least=-self.most, most=-self.least, **errors)

    def columns(self, name: str) -> dict[str, float]:
        """Return a difference and its interval as a table's columns. One of win rates is kept within -1 and 1."""
        low, high = map(float, self.interval() if self.is_of_means else np.clip(self.interval(), -1, 1))
        return {name: float(self.value), "ci_low": low, "ci_high": high}


class Rate(NamedTuple):
    """A win rate, and how many independent games it is worth."""

    value: float
    least: float
    """The rate if every capped game had been lost. `most` is the rate if every one had been won."""
    most: float
    least_worth: float
    """The number of independent games that would measure `least` as precisely."""
    most_worth: float
    games: int
    """The number of games behind it that have luck of their own."""

    @classmethod
    def of(cls, wins: int, games: int, capped: int = 0) -> "Rate":
        """Return the rate of games that share no luck. `games` counts the capped ones too."""
        whole = max(games, 1)
        value = wins / (games - capped) if games > capped else np.nan
        return cls(value, wins / whole, (wins + capped) / whole if games else 1.0, whole, whole, games)

    @property
    def capped(self) -> int:
        """The number of capped games behind the rate."""
        return round((self.most - self.least) * self.games)

    def interval(self) -> tuple[float, float]:
        """Return the 95% Wilson interval, from all capped games lost to all of them won."""
        low, high = wilson(np.array([self.least, self.most]), np.array([self.least_worth, self.most_worth]))
        return float(low[0]), float(high[1])

    def columns(self) -> dict[str, float]:
        """Return the rate and its interval as a table's columns."""
        low, high = self.interval()
        return {"win_rate": float(self.value), "ci_low": low, "ci_high": high}

    @property
    def variance(self) -> float:
        """The variance of the rate, which is never 0."""
        return float(cautious_variance(self.least * self.games, self.games))

    def less(self, line: float) -> Estimate:
        """Return how far this rate is above `line`, with the errors of the score test, as Wilson's interval has."""
        spread = max(line * (1 - line), _TINY)
        return Estimate(
            self.value - line,
            self.least - line,
            self.most - line,
            (spread / self.least_worth) ** 0.5,
            (spread / self.most_worth) ** 0.5,
            self.games,
            self.games - 1,
            0.5 / min(self.least_worth, self.most_worth),
        )


class Mean(NamedTuple):
    """The mean of a column over games that share no luck. It can stand wherever a `Rate` can."""

    value: float
    spread: float
    """The standard deviation of one game."""
    games: int
    capped: int

    @classmethod
    def of(cls, total: float, squares: float, games: int, capped: int = 0) -> "Mean":
        """Return the mean of values with this sum and this sum of squares."""
        value = total / games if games else np.nan
        # A few games can show no spread by chance, so one more is taken to differ by 1.
        return cls(value, ((max(squares - total * value, 0) + 1) / max(games - 1, 1)) ** 0.5, games, capped)

    @property
    def least(self) -> float:
        """The mean itself, since a capped game counts with what it had when it was stopped."""
        return self.value

    @property
    def most(self) -> float:
        return self.value

    @property
    def variance(self) -> float:
        """The variance of the mean."""
        return self.spread**2 / max(self.games, 1)

    def less(self, line: float) -> Estimate:
        """Return how far this mean is above `line`."""
        gap, error = self.value - line, self.variance**0.5
        return Estimate(gap, gap, gap, error, error, self.games, self.games - 1, is_of_means=True)

    def interval(self) -> tuple[float, float]:
        """Return Student's 95% interval."""
        return self.less(0).interval()

    def columns(self) -> dict[str, float]:
        """Return the mean and its interval under the names of a win rate's columns. See `Metric.named`."""
        return self.less(0).columns("win_rate")


Measured = Rate | Mean

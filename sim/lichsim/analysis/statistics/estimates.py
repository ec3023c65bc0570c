"""Measured numbers, with the two things that could have bent them: luck, and games that were never finished."""

from typing import Any, NamedTuple

import numpy as np

from lichsim.analysis.statistics.intervals import QUANTILE, Array, wilson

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
        """Return a difference of win rates and its interval as a table's columns, kept within -1 and 1."""
        low, high = self.interval()
        return {name: float(self.value), "ci_low": max(float(low), -1.0), "ci_high": min(float(high), 1.0)}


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

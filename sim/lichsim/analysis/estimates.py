"""A measured number, with the two things that could have bent it: luck, and games that were never finished."""

from typing import Any, NamedTuple

import numpy as np

from lichsim.analysis.intervals import QUANTILE, Array, wilson

_TINY = 1e-15


class Estimate(NamedTuple):
    """One number, or an array of them. With no capped games, `value`, `least` and `most` are equal."""

    value: Any
    """What the finished games show. It is NaN if a side has none."""
    least: Any
    """What it would be if every capped game had gone the way that lowers it."""
    most: Any
    least_error: Any
    """The standard error of `least`."""
    most_error: Any
    games: int
    """How many games with luck of their own it rests on, on its thinner side."""
    freedom: int
    """The degrees of freedom of the standard errors."""
    rounding: float = 0.0
    """What a test takes off the distance from its line, because wins come in whole numbers."""

    @property
    def has_capped_games(self) -> bool:
        return bool(self.least != self.most)

    @property
    def is_exact(self) -> bool:
        """True only of a run that is compared with itself."""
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
        errors = {"least_error": self.most_error, "most_error": self.least_error}
        return self._replace(value=-self.value, least=-self.most, most=-self.least, **errors)

    def columns(self, name: str) -> dict[str, float]:
        """Return a difference of win rates as a table's columns. None can be beyond 1 either way."""
        low, high = self.interval()
        return {name: float(self.value), "ci_low": max(float(low), -1.0), "ci_high": min(float(high), 1.0)}


class Rate(NamedTuple):
    """A win rate, and how many independent games it is worth."""

    value: float
    least: float
    most: float
    least_worth: float
    most_worth: float
    games: int
    """How many games with luck of their own it rests on."""

    @classmethod
    def of(cls, wins: int, games: int, capped: int = 0) -> "Rate":
        """Return the rate of games that share no luck. `games` counts the capped ones too."""
        whole = max(games, 1)
        value = wins / (games - capped) if games > capped else np.nan
        return cls(value, wins / whole, (wins + capped) / whole if games else 1.0, whole, whole, games)

    @property
    def capped(self) -> int:
        return round((self.most - self.least) * self.games)

    def interval(self) -> tuple[float, float]:
        """Return the 95% Wilson interval, from all capped games lost to all of them won."""
        low, high = wilson(np.array([self.least, self.most]), np.array([self.least_worth, self.most_worth]))
        return float(low[0]), float(high[1])

    def columns(self) -> dict[str, float]:
        low, high = self.interval()
        return {"win_rate": float(self.value), "ci_low": low, "ci_high": high}

    def less(self, line: float) -> Estimate:
        """Return its distance above a rate, with the errors of the score test, which is the Wilson interval's own."""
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

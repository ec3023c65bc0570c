"""What a comparison or a study measures: the win rate, or the mean of a column."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lichsim.analysis.words import percent, plain_number, points, signed_number, with_interval
from lichsim.api.metadata import GameMetadata
from lichsim.content.names import match

_NUMBERS = ("int", "uint", "float", "double", "bool")
_NO_MEASURES = ("game_index", "players", "mistakes", "seed", "won")


@dataclass(frozen=True)
class Metric:
    """One number for each game, and the words for it. With no column, it is whether the game was won."""

    column: str = ""
    is_share: bool = True
    """True if each game has a yes or a no, so that the mean is a share of the games."""
    more_is_better: bool = True
    """True if the team did better where it is higher."""

    @property
    def is_win_rate(self) -> bool:
        return not self.column

    @property
    def words(self) -> str:
        """The column's name as words, such as "games won"."""
        return self.column.replace("_", " ")

    @property
    def noun(self) -> str:
        """What is measured, such as "win rate" or "average number of turns"."""
        if self.is_win_rate:
            return "win rate"
        if self.is_share:
            return f"share of games {self.words}"
        return f"average {'number of ' * any(word.endswith('s') for word in self.words.split())}{self.words}"

    @property
    def verdicts(self) -> tuple[str, str]:
        """The verdicts on a difference that is clearly above 0, and on one that is clearly below."""
        return ("easier", "harder") if self.is_win_rate else ("higher", "lower")

    @property
    def unit(self) -> str:
        """What follows a difference, with its space."""
        return " points" if self.is_share else ""

    @property
    def axis(self) -> str:
        """The label of an axis of differences."""
        return f"Difference, in {'points of' if self.is_share else 'the'} {self.noun}"

    def level(self, value: float, extra_digits: int = 0) -> str:
        """Write a measured value, such as "50.7%" or "84.2"."""
        return (percent if self.is_share else plain_number)(value, extra_digits)

    def gap(self, value: float, extra_digits: int = 0) -> str:
        """Write a difference with its sign, and without its unit."""
        return (points if self.is_share else signed_number)(value, extra_digits)

    def size(self, value: float, extra_digits: int = 0) -> str:
        """Write a difference without its sign, for a sentence that says its direction in words."""
        return self.gap(abs(value), extra_digits).removeprefix("+")

    def size_of(self, row: Mapping[Any, Any], column: str = "difference") -> str:
        """Write the size of a difference that is clearly not 0, with its interval: "4.2 points (2.0 to 6.4)"."""
        low, high = sorted((abs(row["ci_low"]), abs(row["ci_high"])))
        return with_interval({column: row[column], "ci_low": low, "ci_high": high}, column, self.size, self.unit)

    def gap_of(self, row: Mapping[Any, Any], column: str = "difference") -> str:
        """Write a difference with its sign and its interval."""
        return with_interval(row, column, self.gap, self.unit)

    def scores(self, level: str) -> str:
        """Return what follows a player in a sentence, such as "wins 50.7%" or "averages 84.2 turns"."""
        if self.is_win_rate:
            return f"wins {level}"
        return f"sees {level} of games {self.words}" if self.is_share else f"averages {level} {self.words}"

    def moves(self, verdict: str) -> str:
        """Return what a change with this verdict does, such as "makes the game easier". With "", either way."""
        if self.is_win_rate:
            return f"makes the game {verdict or 'clearly easier or harder'}"
        verb = {"higher": "raises", "lower": "lowers", "": "clearly moves"}[verdict]
        return f"{verb} the {self.noun}"

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a table as users get it. Until then, whatever was measured is in the columns of a win rate."""
        if self.is_win_rate:
            return table
        word = "share" if self.is_share else "mean"
        names = {"win_rate": word, "baseline_rate": f"baseline_{word}", "rival_rate": f"rival_{word}"}
        table = table.rename(columns=names)
        table.insert(list(table.columns).index("games"), "metric", self.column)
        return table


WIN_RATE = Metric()


def measurable(columns: Mapping[str, str]) -> list[str]:
    """Return the columns that hold one number for each game. `columns` has the type of each."""
    return [name for name, kind in columns.items() if kind.startswith(_NUMBERS) and name not in _NO_MEASURES]


def metric_named(asked: Any, columns: Mapping[str, str], metadata: GameMetadata) -> Metric:
    """Return the metric that a user names, or raise InputError. By default, a campaign counts its games won."""
    usual = metadata.campaign.won if metadata.campaign else "win_rate"
    names = {"win_rate": ["won", "wins"], **{name: list[str]() for name in measurable(columns)}}
    column = usual if asked is None else match(str(asked), names, "metric")
    return WIN_RATE if column == "win_rate" else Metric(column, columns[column] == "bool", column == usual)

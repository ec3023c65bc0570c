"""Collects an answer's warnings, and words the ones that many answers share."""

from dataclasses import dataclass, field

import pandas as pd

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.metrics import WIN_RATE, Metric
from lichsim.analysis.statistics.claims import FEWEST_GAMES, MOST_CAPPED, Reason
from lichsim.constants import Outcome
from lichsim.text import setting

FEW_GAMES = (
    f"Some rows rest on too few games for a verdict. Play at least {FEWEST_GAMES} a cell, with {setting('games')}."
)
WHY_NO_VERDICT: dict[str, str] = {
    Reason.FEW_GAMES: "there are too few games",
    Reason.UNUSED: "the bot hardly ever used an ability that is in question",
    Reason.CAPPED: "the capped games could overturn it",
    Reason.FIXED_SEATS: "the seats were fixed",
    Reason.UNEVEN: "the effect differs between lineups or difficulties",
    Reason.CEILING: "nearly every game is won",
    Reason.FLOOR: "nearly every game is lost",
}
"""For each `reason` in a table, other than chance, the words that follow "There is no verdict, since"."""


@dataclass
class Caveats:
    """The warnings that go wherever an answer's numbers go: to the log, under its figure, and into the report."""

    sentences: list[str] = field(default_factory=list)
    sides: list[pd.DataFrame] = field(default_factory=list)
    """In a comparison, the cells that counted on each side of each row."""

    def add(self, *sentences: str) -> None:
        """Add the sentences that are not here already."""
        self.sentences = list(dict.fromkeys([*self.sentences, *sentences]))


def capped_in_words(capped: int, games: int) -> str:
    """Return a clause such as "3 of 200 games were capped"."""
    return f"{capped:,} of {games:,} games {'was' if capped == 1 else 'were'} capped"


def capped_notes(capped: int, games: int, metric: Metric = WIN_RATE) -> list[str]:
    """Return a warning about the capped games, or nothing if there were none."""
    if not capped:
        return []
    counting = (
        "Win rates leave capped games out. Intervals and verdicts hold however those games would have ended."
        if metric.is_win_rate
        else f"Each counts as it stood then. Where over {MOST_CAPPED:.0%} were capped, there is no verdict."
    )
    return [f"{capped_in_words(capped, games)}, which means stopped before anyone won or lost. {counting}"]


def capped_notes_on(dataset: Dataset) -> list[str]:
    """Return a warning about all the capped games of a dataset, or nothing if it has none."""
    return capped_notes(dataset.count(dataset.cells, Outcome.CAPPED), int(dataset.cells["games"].sum()), dataset.metric)

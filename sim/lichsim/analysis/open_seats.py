"""Answers "who should join us?", for a run whose lineups all hold the heroes that the user named."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.findings.rows import Row, finished, what_could_be_hidden, win_rate
from lichsim.analysis.players import who_in_full
from lichsim.analysis.statistics.claims import has_enough_games
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import group_in_words, marked, percent
from lichsim.constants import SEPARATOR
from lichsim.text import listed, setting, some_of

RANK_COLUMNS = ["rank", "worst_rank", "tied_with_best"]
_MOST_NAMED = 4


@dataclass(frozen=True)
class OpenSeats:
    """The heroes who are in every lineup of a run that left seats open."""

    dataset: Dataset
    seated: tuple[str, ...]

    @classmethod
    def of(cls, dataset: Dataset) -> Self | None:
        """Return the open seats of a run, or None if it was not given one lineup with seats to fill."""
        named = dataset.manifest.experiment.get("heroes", [])
        if dataset.manifest.command != "run" or len(named) != 1 or not dataset.varies("lineup"):
            return None
        lineups = [dataset.manifest.cells[cell].lineup for cell in dataset.cells.index]
        return cls(dataset, tuple(hero for hero in lineups[0] if all(hero in lineup for lineup in lineups)))

    def _newcomers(self, lineup: str) -> str:
        """Return the names of those who fill a lineup's open seats."""
        pieces = [self.dataset.metadata.heroes[key] for key in lineup.split(SEPARATOR) if key not in self.seated]
        return " + ".join(marked(piece.name, piece.assumed) for piece in pieces) or "nobody"

    def table(self, answer: Answer) -> pd.DataFrame:
        """Return the ranking of lineups as one of newcomers, without the columns that say the same in every row."""
        table = answer.table.assign(lineup=answer.table["lineup"].map(self._newcomers))
        alike = [name for name in answer.groups if table[name].nunique() == 1]
        return table.drop(columns=[*alike, "wins"]).rename(columns={"lineup": "add"})

    def findings(self, answer: Answer, lead: dict[str, Any]) -> list[str]:
        """Return the best and the worst choice for each of the first few groups, starting with the lead group."""
        groups = [
            (dict(zip(answer.groups, values, strict=True)), rows.to_dict("records"))
            for values, rows in answer.table.groupby(answer.groups, sort=False)
            if len(rows) > 1 and rows["win_rate"].notna().any()
        ]
        groups.sort(key=lambda group: [group[0][name] != lead[name] for name in answer.groups])
        return [self._finding(answer, key, finished(rows)) for key, rows in groups[:_MOST_NAMED]]

    def _finding(self, answer: Answer, key: dict[str, Any], rows: list[Row]) -> str:
        dataset, best, last = self.dataset, rows[0], rows[-1]
        team = who_in_full(key["policy"], dataset.manifest.skills, key["mistakes"])
        levels = [f"on {listed(list(dataset.cells[axis].unique()))}" for axis in dataset.axes]
        others = {name: key[name] for name in key if name not in PLAYER_COLUMNS[:2] and dataset.varies(name)}
        scope = " ".join(
            filter(None, [f"For {team}", *levels, group_in_words(others) and f"({group_in_words(others)})"])
        )
        seated = listed([dataset.metadata.heroes[hero].name for hero in self.seated])
        tied = [self._newcomers(row["lineup"]) for row in rows if row["tied_with_best"]]
        if not has_enough_games(best["games"]):
            return f"{scope}, there are too few games to say who should join {seated}."
        if len(tied) == len(rows):
            return f"{scope}, these games cannot tell who should join {seated}. {what_could_be_hidden(answer, rows)}"
        worst = f"{self._newcomers(last['lineup'])} measured lowest, at {percent(last['win_rate'])}."
        if len(tied) == 1:
            return f"{scope}, the best to join {seated} is {tied[0]}, with {win_rate(best)} won. {worst}"
        return (
            f"{scope}, {some_of(tied, _MOST_NAMED)} are tied as the best to join {seated}. "
            f"{self._newcomers(best['lineup'])} measured highest, with {win_rate(best)} won, and {worst} "
            f"More {setting('games')} could break the tie."
        )

"""Says who is held against whom in `balance`, and measures the gaps between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.metrics import WIN_RATE, Metric
from lichsim.analysis.statistics.claims import Evidence
from lichsim.analysis.statistics.contrasts import difference, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import blank_for
from lichsim.analysis.tables.differences import weighed
from lichsim.api.metadata import Piece
from lichsim.api.protocols import DesignKind
from lichsim.store.manifest import BASE_VARIANT
from lichsim.workflows.studies.request import Skill


class Team(NamedTuple):
    """What plays beside a contender. All contenders meet the same cards and dice beside the same team."""

    heroes: tuple[str, ...]
    cards: tuple[str, ...] = ()
    """For a card that shares a pile, the cards from which the other ones are dealt."""


Wins = Mapping[Team, Array]
"""A contender's results beside each team, as `Dataset.measured` gives them. All are equally long."""


class Contender(NamedTuple):
    """A design or a rival, at one point of a sweep."""

    key: str
    point: str = BASE_VARIANT


class PlayedBy(NamedTuple):
    """Who plays, and at what difficulty."""

    skill: Skill
    level: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    """The contenders of a study, and the cells in which each one plays."""

    kind: DesignKind
    designs: Sequence[Contender]
    rivals: Sequence[str]
    changed: Sequence[str]
    """The keys of the contenders that differ from the box's."""
    pieces: Mapping[str, Piece]
    cells: Mapping[PlayedBy, Mapping[Contender, Mapping[Team, int]]]
    """The number of each cell. The first setting leads the findings."""
    shares_a_level: bool
    """True if all the skill levels play the same difficulties."""
    has_whole_box: bool = True
    """True if every boxed entry is among the rivals, unchanged."""
    metric: Metric = WIN_RATE
    deal: int = 1
    """The number of games in a row that share their luck."""
    is_competitive: bool = False
    """True if a team's heroes are the contender's opponents."""

    @property
    def lead(self) -> PlayedBy:
        return next(iter(self.cells))

    @property
    def range_setters(self) -> list[str]:
        """The rivals that make the box's range. One that the user changed does not, unless all of them are changed."""
        return [key for key in self.rivals if key not in self.changed] or list(self.rivals)

    @property
    def teams_per_rival(self) -> int:
        """The number of teams on which a design and a rival are compared."""
        return len(self.cells[self.lead][Contender(self.rivals[0])])

    def name_of(self, contender: Contender) -> str:
        """Return a contender's name, with its point of the sweep if that changes anything."""
        name = self.pieces[contender.key].name
        return name if contender.point == BASE_VARIANT else f"{name} with {contender.point}"

    def rival_of(self, design: Contender, key: str) -> Contender:
        """Return a rival as it meets a design. It plays a point of the sweep only if that point could affect it."""
        return rival if (rival := Contender(key, design.point)) in self.cells[self.lead] else Contender(key)

    def wins(self, dataset: Dataset, setting: PlayedBy, contender: Contender) -> Wins:
        """Return a contender's results in one setting."""
        return {team: dataset.measured[cell] for team, cell in self.cells[setting][contender].items()}

    def in_line(self, series: Iterable[Array]) -> Array:
        """Return several teams' series as one. No deal spans two teams."""
        return np.concatenate(
            [np.pad(own, (0, -len(own) % self.deal), constant_values=blank_for(own)) for own in series]
        )

    def gap(self, one: Wins, other: Wins) -> Evidence:
        """Return the first contender's win rate, or mean, less the second's, beside the teams that both played with."""
        teams = [team for team in one if team in other]
        series, others = ([self.in_line(wins[team] for team in teams)] for wins in (one, other))
        return weighed(difference(series, others, equally(1), equally(1), self.deal), self.metric)

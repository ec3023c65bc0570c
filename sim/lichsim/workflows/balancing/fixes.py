"""Finds the smallest change to a design's own numbers and limits that brings it within the box's range.

A change's size is its number of steps. The search widens one step at a time from the changes that came nearest, so a
smaller change that only works through a poor start could be missed.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from lichsim.analysis.statistics.claims import Evidence, is_clear_among, is_within_range, lopsided
from lichsim.api.queries import knobs_in
from lichsim.content.knobs import Knob
from lichsim.content.paths import dotted, value_at
from lichsim.errors import InputError
from lichsim.text import setting
from lichsim.workflows.balancing.card import written_values
from lichsim.workflows.balancing.side_games import SideGames, Stage
from lichsim.workflows.balancing.trial import Contender, Wins
from lichsim.workflows.balancing.verdicts import place_in_words, who_plays
from lichsim.workflows.studies.edits import Edits
from lichsim.workflows.studies.tuning_search import Edit

MOST_STEPS = 10
"""How far one number may move."""
_PROBE_STEPS, _MOST_TRIED = 3, 160
_SEARCH_SHARE = 0.3
"""The share of a full measurement that each change gets in the search."""
_NEAR = 0.01
"""A change that measures this near the range may truly be in it, so it gets a full measurement."""
_KEPT, _CONFIRMED_AT_ONCE, _MOST_CONFIRMED = 2, 3, 12


class Fix(NamedTuple):
    """The outcome of a search. Without `moves`, it found nothing, and the findings say why."""

    findings: list[str]
    moves: dict[str, tuple[Knob, int]] = {}
    gaps: Sequence[Evidence] = ()
    """The fixed design against each of the rivals that make the box's range, on fresh games."""


def _overshoot(gaps: Sequence[Evidence]) -> float:
    """Return how far a design measures above the best rival or, as a negative number, below the worst. Or else 0."""
    values = [evidence.difference.value for evidence in gaps]
    return math.inf if any(map(math.isnan, values)) else float(max(min(values), 0) + min(max(values), 0))


def _is_well_inside(gaps: Sequence[Evidence]) -> bool:
    """Return whether a design measures inside the range by a standard error, or by a quarter of a narrower range."""
    values = [evidence.difference.value for evidence in gaps]
    room = min(gaps[0].difference.least_error, (max(values) - min(values)) / 4)
    return bool(min(values) <= -room and max(values) >= room)


def _off_centre(gaps: Sequence[Evidence]) -> float:
    values = [evidence.difference.value for evidence in gaps]
    return float(abs(min(values) + max(values)) / 2)


def find_fix(games: SideGames, key: str, direction: int) -> Fix:
    """Search for a fix to a design that is above the box's range (a direction of 1) or below it (-1)."""
    path, name = (games.trial.kind.table, key), games.trial.name_of(Contender(key))
    experiment = dataclasses.replace(games.experiment, cells=list(games.cells_of(key).values()))
    if any(knob.path[:2] == path for knob in knobs_in(experiment.game, experiment.content, experiment.scenarios())):
        try:
            edits = Edits(experiment, [dotted(path)], MOST_STEPS, whole_lists=True)
        except InputError:
            pass
        else:
            return _Search(games, key, direction, edits).run()
    return Fix([f"There is no fix for {name}, which has no number or limit to change. Change what it does."])


class _Search:
    """One design's search."""

    def __init__(self, games: SideGames, key: str, direction: int, edits: Edits) -> None:
        self._games, self._key, self._direction, self._edits = games, key, direction, edits
        self._name, self._start = games.trial.name_of(Contender(key)), (0,) * len(edits.knobs)
        self._rivals: dict[Stage, list[Wins]] = {}
        self._tried: dict[Edit, list[Evidence]] = {}
        self._confirmations = 0

    def _measure(self, edits: Sequence[Edit], stage: Stage) -> dict[Edit, list[Evidence]]:
        """Return the gaps between the design and the rivals, under each edit."""
        games, share = self._games, _SEARCH_SHARE if stage is Stage.SEARCH else 1
        rivals = [] if stage in self._rivals else [(key, games.experiment.content) for key in games.trial.range_setters]
        played = games.play([*rivals, *((self._key, self._edits.content_of(edit)) for edit in edits)], stage, share)
        theirs = self._rivals.setdefault(stage, played[: len(rivals)])
        return {
            edit: [games.trial.gap(own, wins) for wins in theirs]
            for edit, own in zip(edits, played[len(rivals) :], strict=True)
        }

    def _try(self, edits: Sequence[Edit]) -> None:
        self._tried |= self._measure([edit for edit in dict.fromkeys(edits) if edit not in self._tried], Stage.SEARCH)

    def _excess(self, edit: Edit) -> float:
        """Return how far a tried edit leaves the design short of the range. Past the range, that is negative.

        A mean's excess is a share of the mean.
        """
        gaps = self._tried[edit]
        return self._direction * _overshoot(gaps) / (gaps[0].scale or 1)

    def _moved(self, edit: Edit, place: int, steps: int) -> Edit:
        return (*edit[:place], edit[place] + steps, *edit[place + 1 :])

    def _is_allowed(self, edit: Edit) -> bool:
        """Return whether an edit leaves a playable card on which no number has changed sign or become an idle 0."""
        if not all(steps in reach for steps, reach in zip(edit, self._edits.reach, strict=True)):
            return False
        if (content := self._edits.content_of(edit)) is None:
            return False
        for knob, steps in zip(self._edits.knobs, edit, strict=True):
            old, new = knob.value, knob.at(steps)
            is_spelled_out = value_at(written_values(content, knob.path[:2]), knob.path[2:]) is not None
            if steps and type(old) is type(new) is int and (old * new < 0 or (new == 0 and is_spelled_out)):
                return False
        return True

    def _furthest(self, place: int, sign: int, most: int = MOST_STEPS) -> Edit:
        """Return the edit that moves one knob as far as it may go in one direction, up to `most` steps."""
        further = (self._moved(self._start, place, sign * steps) for steps in range(1, most + 1))
        return [self._start, *itertools.takewhile(self._is_allowed, further)][-1]

    def _helpful_ends(self) -> Edit:
        """Return, for each knob, the steps to the end of its reach that helps, or 0 if neither end does.

        A few steps mostly show which way helps. That spares playing the wrong end, where games can be very slow.
        """

        def lead(edit: Edit) -> float:
            mean = sum(evidence.difference.value for evidence in self._tried[edit])
            return math.inf if math.isnan(mean) else float(self._direction * mean)

        ends = list(self._start)
        for most in (_PROBE_STEPS, MOST_STEPS):
            probes = {
                place: [self._start, self._furthest(place, -1, most), self._furthest(place, 1, most)]
                for place, end in enumerate(ends)
                if not end
            }
            self._try([edit for own in probes.values() for edit in own])
            for place, own in probes.items():
                steps = min(own, key=lead)[place]
                ends[place] = self._furthest(place, 1 if steps > 0 else -1)[place] if steps else 0
        return tuple(ends)

    def _neighbours(self, edit: Edit, helpful: Edit) -> Iterator[Edit]:
        """Yield the edits that are one step larger: on towards the range, or back if this one went past it."""
        for place, end in enumerate(helpful):
            sign = (end > 0) - (end < 0)
            for step in {sign} if self._excess(edit) >= 0 else {-sign} if sign else (-1, 1):
                if step and edit[place] * step >= 0 and self._is_allowed(larger := self._moved(edit, place, step)):
                    yield larger

    def run(self) -> Fix:
        helpful = self._helpful_ends()
        if self._is_allowed(helpful):
            self._try([helpful])
            if self._excess(helpful) > _NEAR:
                gaps = self._measure([helpful], Stage.CONFIRMATION)[helpful]
                excess = self._direction * _overshoot(gaps)
                if excess > 0 and all(is_clear_among(evidence.difference, 1) for evidence in gaps):
                    return self._none_exists(helpful, excess)
        kept = [self._start]
        while kept and len(self._tried) < _MOST_TRIED and self._confirmations < _MOST_CONFIRMED:
            larger = list(dict.fromkeys(other for edit in kept for other in self._neighbours(edit, helpful)))
            self._try(larger)
            larger.sort(key=lambda edit: (abs(self._excess(edit)), _off_centre(self._tried[edit])))
            if fix := self._confirm([edit for edit in larger if abs(self._excess(edit)) <= _NEAR][:_CONFIRMED_AT_ONCE]):
                return fix
            kept = larger[:_KEPT]
        nearest = min(self._tried, key=lambda edit: abs(self._excess(edit)))
        sentence = f"No fix for {self._name} was confirmed, among {len(self._tried) - 1} changes tried."
        if nearest == self._start:
            return Fix([sentence])
        advice = f" More games may confirm it: raise {setting('games')}." * (abs(self._excess(nearest)) <= _NEAR)
        return Fix([f"{sentence} The nearest was {self._edits.in_words(nearest)}.{advice}"])

    def _none_exists(self, helpful: Edit, excess: float) -> Fix:
        metric = self._games.trial.metric
        best = (
            f"Even with {self._edits.in_words(helpful, ' moved from')}," if any(helpful) else "None of them helps, and"
        )
        return Fix(
            [
                f"No change to the numbers or limits of {self._name} is a fix. {best} it measures "
                f"{metric.size(excess)}{metric.unit} outside the box's range. Change what it does."
            ]
        )

    def _confirm(self, edits: Sequence[Edit]) -> Fix | None:
        """Return the first of these edits that measures within the range on fresh games, and is surely balanced."""
        self._confirmations += len(edits)
        for edit, gaps in self._measure(edits, Stage.CONFIRMATION).items() if edits else ():
            is_balanced = is_within_range(gaps, self._confirmations * len(gaps))
            is_lopsided = self._games.trial.metric.is_win_rate and lopsided(*(own.baseline_rate for own in gaps))
            if is_balanced and _is_well_inside(gaps) and not is_lopsided:
                moves = {knob.name: (knob, steps) for knob, steps in zip(self._edits.knobs, edit, strict=True) if steps}
                return Fix(self._in_words(edit, gaps), moves, gaps)
        return None

    def _in_words(self, edit: Edit, gaps: Sequence[Evidence]) -> list[str]:
        trial = self._games.trial
        rows = pd.DataFrame([evidence.difference.columns("difference") for evidence in gaps])
        rows = rows.assign(rival=[trial.pieces[key].name for key in trial.range_setters]).sort_values("difference")
        return [
            f"The smallest fix found for {self._name} is to change {self._edits.in_words(edit, ' from')}.",
            *self._edits.house_rules(edit),
            f"With that fix it is balanced: {place_in_words(trial, rows)}. That was confirmed on "
            f"{gaps[0].difference.games:,} fresh {self._games.row_word}s a side, played by {who_plays(trial.lead)}.",
        ]

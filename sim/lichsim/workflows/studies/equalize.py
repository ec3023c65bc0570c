"""Tunes to even shares: finds the smallest edit that gives every entrant its even share of the wins."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lichsim.analysis.precision import games_needed
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.statistics.claims import clear_of_zero, is_on_target, miss
from lichsim.analysis.statistics.estimates import Rate
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.words import percent
from lichsim.api.queries import sides_in
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.text import listed, setting
from lichsim.workflows.studies.edits import UNCHANGED
from lichsim.workflows.studies.request import Request, Skill
from lichsim.workflows.studies.tuner import Tuner
from lichsim.workflows.studies.tuning_search import Edit, one_step_on, size_of
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

_BASE, _FLOOR, _QUIRK = 2.0, 0.02, 0.08
"""The prior's spreads in log-odds: of the unchanged game, of the weakest step, and of what no steps explain."""
_BEND, _DOUBT = 0.4, 0.5
"""How unlike its opposite a step may be, and how many spreads of doubt count against an edit."""
_BEAM = 30
EDITED = "edited"
_SURVEY_SHARE, _AIM = 0.5, 0.7
"""The share of the budget for trying each knob alone, and the share of the tolerance that looks good enough."""
_STEP_PRICE = 0.06
"""The share of the tolerance that a step must seem to gain. Without it, luck would add steps that do nothing."""


def _kernel(ones: Array, others: Array) -> Array:
    """Return the prior covariance between the log-odds of two lists of scaled edits."""
    apart = np.abs(ones[:, None] - others[None]).sum(axis=2)
    linear = ones @ others.T + _BEND**2 * np.abs(ones) @ np.abs(others).T
    return np.asarray(_BASE**2 + linear + _QUIRK**2 * np.exp(-apart))


def _rates(counts: Array) -> list[Rate]:
    return [Rate.of(*row) for row in counts.tolist()]


class Equalizer(Tuner):
    """Searches for an edit that gives every entrant an even share, and words what was found.

    A Gaussian process learns what each step does to each entrant's log-odds, as in `tuning_search`.
    """

    def __init__(self, request: Request[Any], dispatcher: Dispatcher) -> None:
        experiment = request.experiment
        scenarios = experiment.scenarios()
        if not experiment.game.info.competitive:
            raise InputError(f"target: {experiment.game.info.title} is not competitive. Give a win rate, such as 0.6.")
        sides = {len(set(sides_in(experiment.game, scenario))) for scenario in scenarios}
        if len(sides) > 1:
            raise InputError("players: an even share depends on the player count. Give one.")
        self.target = 1 / sides.pop()
        self.entrants = list(dict.fromkeys(name for scenario in scenarios for name in scenario.lineup))
        # Each entrant plays in only a share of the scenarios.
        seats = len(self.entrants) / len(scenarios[0].lineup)
        super().__init__(
            request, dispatcher, int(seats * games_needed(self.target, request.study_settings.tolerance / 3)), 2
        )
        self.unchanged: Edit = (0,) * len(self.edits.knobs)
        self.counts: dict[Edit, Array] = {}
        """For each edit, a row for each entrant: its wins, its games that were not drawn, and its capped games."""
        self.confirmed: dict[Edit, Array] = {}
        self.rows: dict[tuple[Skill, Edit], Array] = {}
        """The counts that the table shows."""

    def _play(self, edits: Sequence[Edit], games: int, sampler: WinRateSampler, skill: int = 0) -> list[Array]:
        cells = self.request.cells_of(self.request.skills[skill])
        counts = sampler.play_for_each([(self.edits.content_of(edit), cells, games) for edit in edits], self.entrants)
        self.request.progress(self.games, self.keys.budget)
        for edit, new_counts in zip(edits, counts, strict=True) if skill == 0 else ():
            self.counts[edit] = new_counts + self.counts.get(edit, 0)
        return counts

    def _predictor(self) -> Callable[[Sequence[Edit]], Array]:
        """Return a function that predicts how far each edit leaves the worst entrant from an even share.

        The prediction includes a margin for doubt, so that the search does not chase the luck of a few games.
        """
        known = np.array(list(self.counts), float)
        wins, games, capped = np.moveaxis(np.array(list(self.counts.values())), 2, 0)
        games = games - capped
        rates = (wins + 0.5) / (games + 1)
        noise, odds = (1 / ((games + 1) * rates * (1 - rates))).mean(axis=1), logit(rates) - logit(self.target)
        # Knobs differ greatly in strength, so each one's prior follows what its first steps did beyond luck.
        beyond_luck = np.maximum(0, ((odds - odds[0]) ** 2).mean(axis=1) - noise - noise[0])
        is_alone = (known != 0) & (np.abs(known).sum(axis=1) == 1)[:, None]
        scales = _FLOOR + np.sqrt(beyond_luck @ is_alone / np.maximum(1, is_alone.sum(axis=0)))
        inverse = np.linalg.inv(_kernel(known * scales, known * scales) + np.diag(noise))

        def misses(edits: Sequence[Edit]) -> Array:
            scaled = np.array(edits, float) * scales
            shared = _kernel(scaled, known * scales)
            prior = _BASE**2 + (1 + _BEND**2) * (scaled**2).sum(axis=1) + _QUIRK**2
            doubt = np.sqrt(np.maximum(0, prior - (shared @ inverse * shared).sum(axis=1)))
            predicted = expit(shared @ inverse @ odds + logit(self.target))
            return np.asarray(
                np.abs(predicted - self.target).max(axis=1) + _DOUBT * doubt * self.target * (1 - self.target)
            )

        return misses

    def _likeliest(self) -> Edit | None:
        """Return the best edit for its size, among those no larger than the first that looks good enough."""
        misses_of, edits, tried = self._predictor(), [self.unchanged], list[tuple[float, Edit]]()
        while edits:
            ranked = sorted(zip(misses_of(edits).tolist(), edits, strict=True))[:_BEAM]
            best = next(
                (
                    candidate
                    for candidate in ranked
                    if candidate[1] not in self.confirmed and self.edits.is_playable(candidate[1])
                ),
                None,
            )
            if best:
                # One that is known to miss comes last, or being small would get it played over and over.
                has_missed = best[1] in self.counts and best[0] > self.keys.tolerance
                price = _STEP_PRICE * self.keys.tolerance * size_of(best[1])[0] + has_missed
                tried.append((best[0] + price, best[1]))
            if best and best[0] <= _AIM * self.keys.tolerance:
                break
            if len(tried) > 3 and min(tried[-3:]) > min(tried):
                break
            edits = list(
                dict.fromkeys(further for _, edit in ranked for further in one_step_on(edit, self.edits.reach))
            )
        return min(tried)[1] if tried else None

    def miss(self, counts: Array) -> float:
        """Return how far from an even share the furthest entrant may be."""
        return max(miss(rate, self.target) for rate in _rates(counts))

    def _is_even(self, counts: Array) -> bool:
        return all(is_on_target(rate, self.target, self.keys.tolerance) for rate in _rates(counts))

    def _is_clearly_uneven(self) -> bool:
        """Return whether the unchanged game clearly favours anyone. If it does not, an edit would chase luck."""
        return any(clear_of_zero([rate.less(self.target) for rate in _rates(self.confirmed[self.unchanged])]))

    @property
    def winner(self) -> Edit | None:
        """The first confirmed edit that gives everyone an even share, or None."""
        return next((edit for edit, counts in self.confirmed.items() if self._is_even(counts)), None)

    @property
    def nearest(self) -> Edit:
        """The winner or, if there is none, the confirmed edit that came nearest."""
        return self.winner or min(self.confirmed, key=lambda edit: self.miss(self.confirmed[edit]))

    def run(self) -> None:
        """Measure the unchanged game, search if it is uneven, and then let the other skill levels play."""
        (self.confirmed[self.unchanged],) = self._play([self.unchanged], self.enough, self.confirming)
        if self.winner is None and self._is_clearly_uneven():
            self._search()
        (lead, *others), edits = self.request.skills, list(dict.fromkeys([self.unchanged, self.nearest]))
        self.rows = {(lead, edit): self.confirmed[edit] for edit in edits}
        if games := self.games_for_other_skills(len(edits)):
            for number, skill in enumerate(others, 1):
                counts = self._play(edits, games, self.confirming, number)
                self.rows |= {(skill, edit): edit_counts for edit, edit_counts in zip(edits, counts, strict=True)}

    def _search(self) -> None:
        """Try each knob alone, and then play the likeliest edits until one is confirmed or the games run out."""
        enough, survey = self.enough, int(_SURVEY_SHARE * self.keys.budget)
        singles = list(one_step_on(self.unchanged, self.edits.reach))[:survey]
        self._play(singles, min(enough, survey // len(singles)), self.searching)
        while self.winner is None and (edit := self._likeliest()):
            # Another round would take one and a half times `enough`, and must leave enough for a last confirmation.
            is_last = self.search_budget - self.games < 2.5 * enough
            if not is_last:
                self._play([edit], enough // 2, self.searching)
            if is_last or self.miss(self.counts[edit]) <= (1 + _AIM) / 2 * self.keys.tolerance:
                (self.confirmed[edit],) = self._play([edit], enough, self.confirming)
            if is_last:
                break

    def table(self) -> pd.DataFrame:
        """Return the unchanged game, and the winner or else the nearest, on fresh seeds."""
        return pd.DataFrame(
            {
                **skill._asdict(),
                "edits": EDITED if any(edit) else UNCHANGED,
                "steps": size_of(edit)[0],
                ENTRANT: entrant,
                "games": rate.games,
                "capped": rate.capped,
                **rate.columns(),
                "on_target": is_on_target(rate, self.target, self.keys.tolerance),
            }
            for (skill, edit), counts in self.rows.items()
            for entrant, rate in zip(self.entrants, _rates(counts), strict=True)
        )

    def _shares(self, edit: Edit) -> str:
        rates = _rates(self.confirmed[edit])
        return listed(
            [f"{entrant} wins {percent(rate.value)}" for entrant, rate in zip(self.entrants, rates, strict=True)]
        )

    def findings(self, table: pd.DataFrame) -> Iterator[str]:
        """Yield the findings: the unchanged game first, and then the winner or why there is none."""
        lead, goal = self.request.skills[0], f"within {100 * self.keys.tolerance:g} points of {percent(self.target)}"
        best, rates = self.edits.in_words(self.nearest), _rates(self.confirmed[self.nearest])
        yield f"As the game stands, {self._shares(self.unchanged)}, when {lead} plays."
        is_sure = self.is_confirmed(rates, self.target)
        if self.winner == self.unchanged and is_sure:
            yield f"All are already {goal}. Nothing needs to change."
        elif self.winner == self.unchanged:
            yield f"These games cannot tell those shares apart. All may already be {goal}."
        elif self.winner is not None:
            yield (
                f"The smallest edit found that {'brings' if is_sure else 'may bring'} all {goal} is: {best}. "
                f"With it, in new games, {self._shares(self.winner)}."
            )
        elif max(rate.most - rate.least for rate in rates) > self.keys.tolerance:
            yield f"No edit can be confirmed {goal} while so many games are capped. The nearest is: {best}."
        elif not self._is_clearly_uneven():
            yield f"These games cannot tell those shares apart, so no edit was sought. {self.more_games()}"
        else:
            yield f"The games ran out before an edit was confirmed {goal}. The nearest is: {best}."
            yield f"{self.more_games()} More {setting('knobs')} or {setting('steps')} may help too."
        if self.winner is not None:
            yield from self.doubts(rates, self.target)
        yield from self.closing_words(len(self.counts) - 1, self.confirmed)

    def drawing(self, table: pd.DataFrame) -> Callable[[], Any]:
        """Return a function that draws the table."""
        return functools.partial(_draw, table, self.target, self.keys.tolerance)


def _draw(table: pd.DataFrame, target: float, tolerance: float) -> Any:
    from lichsim.workflows.studies.figures import tuning_chart

    stages = np.where(table["edits"] == UNCHANGED, "As it stands: ", "Edited: ")
    return tuning_chart(table.assign(edits=stages + table[ENTRANT]), target, tolerance, "Who wins, before and after")

"""`tune --target even`: the smallest edit that gives every entrant its even share of the wins."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lichsim.analysis.intervals import Array, wilson
from lichsim.analysis.precision import games_needed
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.words import counted, listed, percent
from lichsim.batch.dispatch import Dispatcher
from lichsim.core.errors import InputError
from lichsim.studies.arena import Arena
from lichsim.studies.design import Request, closing_words
from lichsim.studies.edits import UNCHANGED, Edits
from lichsim.studies.tuning_search import Edit, size_of

_BASE, _FLOOR, _QUIRK = 2.0, 0.02, 0.08
"""Spreads of the prior, in log-odds: of the start, of the weakest knob's step, and of what no sum of steps explains."""
_BEND, _DOUBT = 0.4, 0.5
"""How unlike its opposite a step may be, and how many spreads of doubt count against an edit."""
_BEAM = 30
EDITED = "edited"
_SURVEY_SHARE, _AIM = 0.5, 0.7
"""Of the budget, for trying each knob alone; and of the tolerance, for an edit to look good enough."""
_STEP_PRICE = 0.06
"""Of the tolerance: what a step must seem to gain, or luck would add steps of knobs that do nothing."""


def _kernel(ones: Array, others: Array) -> Array:
    apart = np.abs(ones[:, None] - others[None]).sum(axis=2)
    linear = ones @ others.T + _BEND**2 * np.abs(ones) @ np.abs(others).T
    return np.asarray(_BASE**2 + linear + _QUIRK**2 * np.exp(-apart))


class Evener:
    """A Gaussian process learns what each step does to each entrant's log-odds, as in `tuning_search`."""

    def __init__(self, request: Request[Any], dispatcher: Dispatcher) -> None:
        experiment, self.request, self.keys = request.experiment, request, request.own
        tables = experiment.tables()
        if not experiment.game.competitive:
            raise InputError(f"target: {experiment.game.title} is not competitive. Give a win rate, such as 0.6.")
        sides = {len(set(experiment.game.sides(table))) for table in tables}
        if len(sides) > 1:
            raise InputError("players: an even share depends on the player count. Give one.")
        self.target = 1 / sides.pop()
        self.entrants = list(dict.fromkeys(name for table in tables for name in table.lineup))
        self.edits, seed = Edits(experiment, self.keys.knobs, self.keys.steps), experiment.settings.seed
        self.searching, self.confirming = (Arena(experiment, own, dispatcher) for own in (seed, (seed + 1) % (1 << 63)))
        self.unchanged: Edit = (0,) * len(self.edits.knobs)
        self.counts: dict[Edit, Array] = {}
        """Each entrant's wins, and its games that were not drawn."""
        self.confirmed: dict[Edit, Array] = {}

    @property
    def games(self) -> int:
        return self.searching.games + self.confirming.games

    def _play(self, edits: Sequence[Edit], games: int, arena: Arena, skill: int = 0) -> list[Array]:
        cells = self.request.cells_of(self.request.skills[skill])
        counts = arena.play_for_each([(self.edits.content_of(edit), cells, games) for edit in edits], self.entrants)
        self.request.progress(min(self.games, self.keys.budget), self.keys.budget)
        for edit, own in zip(edits, counts, strict=True) if skill == 0 else ():
            self.counts[edit] = own + self.counts.get(edit, 0)
        return counts

    def _one_step_on(self, edit: Edit) -> Iterator[Edit]:
        for knob, (steps, reach) in enumerate(zip(edit, self.edits.reach, strict=True)):
            for further in (own for own in (steps - 1, steps + 1) if abs(own) > abs(steps) and own in reach):
                yield (*edit[:knob], further, *edit[knob + 1 :])

    def _predictor(self) -> Callable[[Sequence[Edit]], Array]:
        """Of the worst miss among the entrants, with a margin for doubt, or luck in the survey would be chased."""
        known = np.array(list(self.counts), float)
        wins, games = np.moveaxis(np.array(list(self.counts.values())), 1, 0)
        rates = (wins + 0.5) / (games + 1)
        noise, odds = (1 / ((games + 1) * rates * (1 - rates))).mean(axis=1), logit(rates) - logit(self.target)
        # Knobs differ greatly in strength, so each one's prior follows what its first steps did beyond luck.
        beyond_luck = np.maximum(0, ((odds - odds[0]) ** 2).mean(axis=1) - noise - noise[0])
        is_alone = (known != 0) & (np.abs(known).sum(axis=1) == 1)[:, None]
        scales = _FLOOR + np.sqrt(beyond_luck @ is_alone / np.maximum(1, is_alone.sum(axis=0)))
        inverse = np.linalg.inv(_kernel(known * scales, known * scales) + np.diag(noise))

        def misses(edits: Sequence[Edit]) -> Array:
            own = np.array(edits, float) * scales
            shared = _kernel(own, known * scales)
            prior = _BASE**2 + (1 + _BEND**2) * (own**2).sum(axis=1) + _QUIRK**2
            doubt = np.sqrt(np.maximum(0, prior - (shared @ inverse * shared).sum(axis=1)))
            predicted = expit(shared @ inverse @ odds + logit(self.target))
            return np.asarray(
                np.abs(predicted - self.target).max(axis=1) + _DOUBT * doubt * self.target * (1 - self.target)
            )

        return misses

    def _likeliest(self) -> Edit | None:
        """The best for its size, among those no larger than the first that looks good enough."""
        misses_of, edits, tried = self._predictor(), [self.unchanged], list[tuple[float, Edit]]()
        while edits:
            ranked = sorted(zip(misses_of(edits).tolist(), edits, strict=True))[:_BEAM]
            best = next(
                (own for own in ranked if own[1] not in self.confirmed and self.edits.is_playable(own[1])), None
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
            edits = list(dict.fromkeys(further for _, edit in ranked for further in self._one_step_on(edit)))
        return min(tried)[1] if tried else None

    def miss(self, counts: Array) -> float:
        return float(np.abs(counts[0] / np.maximum(1, counts[1]) - self.target).max())

    @property
    def winner(self) -> Edit | None:
        return next((edit for edit, own in self.confirmed.items() if self.miss(own) <= self.keys.tolerance), None)

    @property
    def nearest(self) -> Edit:
        return min(self.confirmed, key=lambda edit: self.miss(self.confirmed[edit]))

    def run(self) -> None:
        budget, tolerance = self.keys.budget, self.keys.tolerance
        # Each entrant sits at only a share of the tables.
        seats = len(self.entrants) / len(self.request.experiment.cells[0].table.lineup)
        enough = min(int(seats * games_needed(self.target, tolerance / 3)), budget // 6)
        self._play([self.unchanged], enough // 2, self.searching)
        if self.miss(self.counts[self.unchanged]) > _AIM * tolerance:
            singles = list(self._one_step_on(self.unchanged))
            self._play(singles, max(1, min(enough, int(_SURVEY_SHARE * budget) // len(singles))), self.searching)
        while self.winner is None and (edit := self._likeliest()):
            is_last = budget - self.games < 2.5 * enough
            if not is_last:
                self._play([edit], enough // 2, self.searching)
            if is_last or self.miss(self.counts[edit]) <= (1 + _AIM) / 2 * tolerance:
                (self.confirmed[edit],) = self._play([edit], enough, self.confirming)
            if is_last:
                break

    def table(self) -> pd.DataFrame:
        """The unchanged game, and the winner or else the nearest, on fresh seeds."""
        best, rows = self.nearest, []
        games = max(1, int(self.confirmed[best][1].max()) // 2)
        for number, skill in enumerate(self.request.skills):
            for edit in dict.fromkeys([self.unchanged, best]):
                is_known = number == 0 and edit in self.confirmed
                wins, played = (
                    self.confirmed[edit] if is_known else self._play([edit], games, self.confirming, number)[0]
                )
                rates = wins / np.maximum(1, played)
                low, high = wilson(rates, np.maximum(1, played))
                named = {"edits": EDITED if any(edit) else UNCHANGED, "steps": size_of(edit)[0], ENTRANT: self.entrants}
                numbers = {"games": played, "win_rate": rates, "ci_low": low, "ci_high": high}
                is_even = np.abs(rates - self.target) <= self.keys.tolerance
                rows.append(pd.DataFrame({**skill._asdict(), **named, **numbers, "on_target": is_even}))
        return pd.concat(rows, ignore_index=True)

    def findings(self, table: pd.DataFrame) -> Iterator[str]:
        lead, goal = self.request.skills[0], f"within {100 * self.keys.tolerance:g} points of {percent(self.target)}"
        own = table[(table["policy"] == lead.policy) & (table["mistakes"] == lead.mistakes)]
        rates = {
            str(edits): listed([f"{row[ENTRANT]} {percent(row['win_rate'])}" for row in rows.to_dict("records")])
            for edits, rows in own.groupby("edits", sort=False)
        }
        best = self.edits.in_words(self.nearest)
        yield f"As the game stands, with {lead}, the wins go: {rates[UNCHANGED]}."
        if self.winner is None:
            yield f"The games ran out before an edit was confirmed {goal}. The nearest is: {best}."
            yield "Raise --budget, or allow more --knobs or --steps."
        elif best == UNCHANGED:
            yield f"All are already {goal}. Nothing needs to change."
        else:
            yield f"The smallest edit found that brings all {goal} is: {best}. On fresh seeds they go: {rates[EDITED]}."
        yield f"This took {counted(self.games, 'game')}, over {counted(len(self.counts) - 1, 'edit')}."
        if capped := self.searching.capped + self.confirming.capped:
            yield f"{counted(capped, 'game')} ran away and were stopped. They count as not won."
        yield from closing_words(self.request, map(self.edits.content_of, self.confirmed))

    def drawing(self, table: pd.DataFrame) -> Callable[[], Any]:
        return functools.partial(_draw, table, self.target, self.keys.tolerance)


def _draw(table: pd.DataFrame, target: float, tolerance: float) -> Any:
    from lichsim.studies.figures import tuning_chart

    stages = np.where(table["edits"] == UNCHANGED, "As it stands: ", "Edited: ")
    return tuning_chart(table.assign(edits=stages + table[ENTRANT]), target, tolerance, "Who wins, before and after")

"""Finds the smallest edit that brings the win rate, or the mean of a column, to a target."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import WHY_NO_VERDICT
from lichsim.analysis.caveats.skills import disagreement, disagreement_in_words
from lichsim.analysis.metrics import Metric
from lichsim.analysis.precision import games_needed
from lichsim.analysis.statistics.claims import (
    FEWEST_GAMES,
    MARGIN,
    Reason,
    clear_of_zero,
    has_enough_games,
    has_too_many_capped,
    is_on_target,
    lopsided,
)
from lichsim.analysis.statistics.estimates import Estimate, Mean, Measured
from lichsim.analysis.statistics.intervals import Z
from lichsim.analysis.words import with_interval
from lichsim.execution.dispatch import Dispatcher
from lichsim.text import listed, setting
from lichsim.workflows.studies.boxed_match import BoxedMatch
from lichsim.workflows.studies.request import Request, Skill, levels_of
from lichsim.workflows.studies.tuner import Tuner
from lichsim.workflows.studies.tuning_search import SHORTLIST, Edit, MeanSearch, Search, size_of
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

_FIRST_LOOK = 400
_MOST_ROWS = SHORTLIST + 2
_NEAREST_TO_CERTAIN = 0.001
"""The search works in log-odds, so its target keeps this far from 0 and 1."""


class RateTuner(Tuner):
    """Searches for an edit that reaches a target win rate or mean, and words what was found."""

    def __init__(self, request: Request[Any], dispatcher: Dispatcher) -> None:
        keys, self.metric = request.study_settings, request.metric
        self.match = None if keys.match is None else BoxedMatch(request, keys.match)
        knobs, batch = self.match.usual_knobs() if self.match else [], max(10, min(_FIRST_LOOK, keys.budget // 100))
        make_search: Callable[..., Search] = Search
        if self.metric.is_win_rate:
            wanted, pilot_games = games_needed(keys.target or 0.5, keys.tolerance / 2), 0
        else:
            pilot = _pilot(request, dispatcher, max(batch, min(FEWEST_GAMES, keys.budget // 10)))
            tolerance = keys.tolerance or MARGIN * abs(keys.target or pilot.value) or MARGIN
            keys = keys.model_copy(update={"tolerance": tolerance, "budget": keys.budget - pilot.games})
            wanted, pilot_games = max(math.ceil((2 * Z * pilot.spread / tolerance) ** 2), 8 * FEWEST_GAMES), pilot.games
            make_search = functools.partial(MeanSearch, start=pilot.value, spread=pilot.spread)
            request = dataclasses.replace(request, study_settings=keys)
        super().__init__(request, dispatcher, wanted, _MOST_ROWS + bool(self.match), knobs)
        self.full_budget += pilot_games
        self.search = make_search(
            self.edits.reach, self.edits.is_playable, self._play, keys.target, keys.tolerance, batch
        )
        self.is_hopeful = True
        self.rates: dict[tuple[Skill, Edit], Measured] = {}
        """The win rates that the table shows, by skill level and edit."""
        self.matched: dict[Skill, Measured] = {}
        """Each skill level's win rate at the boxed difficulty that is to be matched."""

    def _measure_match(self, match: BoxedMatch, skill: Skill, games: int) -> Measured:
        boxed = self.request.experiment.game.boxed_content
        (self.matched[skill],) = self.confirming.measure([(boxed, match.cells(skill), games)], self.metric)
        return self.matched[skill]

    def _play(
        self, batches: Sequence[tuple[Edit, int]], sampler: WinRateSampler | None = None, skill: int = 0
    ) -> Sequence[Measured]:
        cells = self.request.cells_of(self.request.skills[skill])
        rates = (sampler or self.searching).measure(
            [(self.edits.content_of(edit), cells, games) for edit, games in batches], self.metric
        )
        self.request.progress(self.games, self.keys.budget)
        return rates

    def run(self) -> None:
        """Search with the first skill level, and then let the others play the shortlist."""
        search, (lead, *others) = self.search, self.request.skills
        confirm = functools.partial(self._play, sampler=self.confirming)
        if self.match:
            # An error in the target would be an error in every verdict, so it gets twice the games of an edit.
            rate = self._measure_match(self.match, lead, 2 * self.enough).value
            ends = (_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN) if self.metric.is_win_rate else (-np.inf, np.inf)
            search.target = float(np.clip(rate, *ends))
        self.is_hopeful = search.run(self.search_budget - self.games, self.enough, confirm)
        ranked = [search.unchanged, *search.hits(), *sorted(search.confirmed, key=search.miss)]
        edits = list(dict.fromkeys(ranked))[:_MOST_ROWS]
        self.rates = {(lead, edit): search.confirmed[edit] for edit in edits}
        if games := self.games_for_other_skills(len(edits) + bool(self.match)):
            for number, skill in enumerate(others, 1):
                rates = confirm([(edit, games) for edit in edits], skill=number)
                self.rates |= {(skill, edit): rate for edit, rate in zip(edits, rates, strict=True)}
                if self.match:
                    self._measure_match(self.match, skill, games)

    @property
    def winner(self) -> Edit | None:
        """The smallest confirmed edit that is on target, or None."""
        return next(iter(self.search.hits()), None)

    def table(self) -> pd.DataFrame:
        """Return the unchanged game and the confirmed edits, best first, with each skill level."""
        table = pd.DataFrame(
            {
                **skill._asdict(),
                "edits": self.edits.in_words(edit),
                "steps": size_of(edit)[0],
                "games": rate.games,
                "capped": rate.capped,
                **rate.columns(),
                "on_target": is_on_target(rate, self._target_of(skill), self.keys.tolerance),
            }
            for (skill, edit), rate in self.rates.items()
        )
        return table.assign(
            disagree=disagreement(self._effects().assign(**table[["edits"]]), ["edits"]),
            house_rules=[" ".join(self.edits.house_rules(edit)) for _, edit in self.rates],
            target=[self._target_of(skill) for skill, _ in self.rates],
        )

    def _target_of(self, skill: Skill) -> float:
        """Return a skill level's target. A difficulty that is to be matched is as hard as each level finds it."""
        return self.matched[skill].value if skill in self.matched else self.search.target

    def _effects(self) -> pd.DataFrame:
        """Return each row's difference from the unchanged game, whose games are independent of its own."""
        pairs = [(rate, self.rates[skill, self.search.unchanged]) for (skill, _), rate in self.rates.items()]
        effects = [_gap(rate, base) for rate, base in pairs]
        table = pd.DataFrame(effect.columns("difference") for effect in effects)
        return table.assign(
            verdict=np.sign(table["difference"]) * clear_of_zero(effects),
            reason=[str(self._extreme(rate.value, base.value) or "") for rate, base in pairs],
        )

    def _extreme(self, *values: float) -> Reason | None:
        return lopsided(*values) if self.metric.is_win_rate else None

    def _in_words(self, measured: Measured) -> str:
        return with_interval(measured.columns(), "win_rate", self.metric.level)

    def _scores(self, measured: Measured) -> str:
        """Return the words that follow a player, such as "wins 50.7% (48.1% to 53.3%)"."""
        return self.metric.scores(self._in_words(measured))

    def findings(self, table: pd.DataFrame) -> Iterator[str]:
        """Yield the findings: the unchanged game, the winner or why there is none, and then the other skill levels."""
        search, (lead, *others) = self.search, self.request.skills
        levels = listed([" ".join(level) for level in levels_of(self.request.cells_of(lead))])
        best = min(search.confirmed, key=search.miss) if self.winner is None else self.winner
        base = self._scores(search.confirmed[search.unchanged])
        where = f" on {levels}" if levels else ""
        goal = f" On {self._boxed} it {self._scores(self.matched[lead])}." if self.match else ""
        yield f"As the game stands, {lead} {base}{where}.{goal}"
        yield from self._why_no_winner(best) if self.winner is None else self._winner_in_words(best)
        if self.match and (extreme := self._extreme(search.target)):
            yield f"On {self._boxed} {WHY_NO_VERDICT[extreme]}, so unlike rules can match its win rate."
        yield from self._for_other_skills(
            best, [skill for skill in others if any(best) and (skill, best) in self.rates]
        )
        for edit in search.hits()[1:]:
            yield f"Or instead: {self._read_out(edit)} With it, {lead} {self._scores(search.confirmed[edit])}."
        yield from disagreement_in_words(list(table.loc[table["disagree"], "edits"]))
        yield from self.closing_words(len(search.counts) - 1, search.confirmed)

    @property
    def _boxed(self) -> str:
        return f"the box's {self.match.difficulty}" if self.match else ""

    @property
    def _goal(self) -> str:
        tolerance, target = self.keys.tolerance, self.search.target
        if not self.metric.is_share:
            return f"within {tolerance:.3g} of {self._boxed or f'{target:g}'}"
        return f"within {100 * tolerance:g} points of {self._boxed or f'{100 * target:g}%'}"

    def _winner_in_words(self, winner: Edit) -> Iterator[str]:
        rate = self.search.confirmed[winner]
        is_sure = self.is_confirmed([rate], self.search.target)
        if any(winner):
            brings, of = "brings" if is_sure else "may bring", "of" if self.metric.is_win_rate else "in"
            yield (
                f"The smallest change found that {brings} the {self.metric.noun} {self._goal} is: "
                f"{self._read_out(winner)} With it, {self.request.skills[0]} {self._scores(rate)} {of} new games."
            )
        else:
            yield f"That is already {self._goal}. Nothing needs to change." if is_sure else f"That may be {self._goal}."
        # A target that was itself measured adds its own doubt.
        lead = self.request.skills[0]
        is_near_the_edge = (
            lead in self.matched and max(map(abs, _gap(rate, self.matched[lead]).interval())) > self.keys.tolerance
        )
        doubts = self.doubts([rate], self.search.target)
        yield from doubts or [f"The true gap from {self._boxed} may be just over the tolerance."] * is_near_the_edge

    def _read_out(self, edit: Edit) -> str:
        return f'"{" ".join(self.edits.house_rules(edit))}"'

    def _for_other_skills(self, edit: Edit, skills: Sequence[Skill]) -> Iterator[str]:
        """Yield what an edit does for each other skill level, and whether it does for them what it was tuned to do."""
        lead, unchanged = self.request.skills[0], self.search.unchanged
        for skill in skills:
            before, after = (self._in_words(self.rates[skill, own]) for own in (unchanged, edit))
            goal = f" On {self._boxed} it {self._scores(self.matched[skill])}." if self.match else ""
            yield f"With that change, {skill} goes from {before} to {after}.{goal}"
        if not skills or self.winner is None:
            return
        baselines = self.matched if self.match else {skill: self.rates[skill, unchanged] for skill in skills}
        (up, down), what = self.metric.verdicts, "game" if self.metric.is_win_rate else self.metric.noun
        gaps = [_gap(self.rates[skill, edit], baselines[skill]) for skill in skills]
        words = {
            skill: (up if gap.value > 0 else down) if is_clear else ""
            for skill, gap, is_clear in zip(skills, gaps, clear_of_zero(gaps), strict=True)
        }
        if self.match and (unlike := [f"{word} for {skill}" for skill, word in words.items() if word]):
            yield f"The match depends on who plays. Against {self._boxed}, this is clearly {listed(unlike)}."
        elif self.match:
            yield "The match holds for the other skill levels too, as far as these games can tell."
        else:
            aim = up if self.rates[lead, edit].value > self.rates[lead, unchanged].value else down
            unlike = [str(skill) for skill, word in words.items() if word != aim]
            yield (
                f"It does not clearly make the {what} {aim} for {listed(unlike)}."
                if unlike
                else f"It makes the {what} {aim} for the other skill levels too."
            )

    def _why_no_winner(self, nearest: Edit) -> Iterator[str]:
        search, keys, rate = self.search, self.keys, self.search.confirmed[nearest]
        found = f"{self.edits.in_words(nearest)}, which {self._scores(rate)}"
        if not has_enough_games(self.enough):
            yield f"This budget leaves too few games to confirm an edit, so none was sought. {self.more_games()}"
        elif rate.most - rate.least > keys.tolerance or (
            isinstance(rate, Mean) and has_too_many_capped(rate.capped, rate.games)
        ):
            yield f"No edit can be confirmed {self._goal} while so many games are capped. The nearest is: {found}."
        elif not search.needs_a_change():
            yield f"These games cannot tell that from the target, so no edit was sought. {self.more_games()}"
        elif self.is_hopeful:
            yield f"The games ran out before an edit was confirmed {self._goal}. {self.more_games()}"
            yield f"The nearest is: {found}."
        else:
            rates = [wins / games for wins, games in search.counts.values() if games >= search.batch]
            low, high = min(rates, default=search.target), max(rates, default=search.target)
            why = (
                f"These steps jump over the target, so allow finer knobs or a wider {setting('tolerance')}"
                if low < search.target - keys.tolerance and search.target + keys.tolerance < high
                else f"Allow more {setting('knobs')}, more {setting('steps')} or wider ranges"
            )
            aim = f"{'An' if self.metric.noun.startswith('a') else 'A'} {self.metric.noun} {self._goal}"
            yield f"{aim} is out of reach. The nearest found is: {found}. {why}."

    def drawing(self, table: pd.DataFrame) -> Callable[[], Any]:
        """Return a function that draws the table."""
        return functools.partial(_draw, table, self.keys.tolerance, self.metric)


def _pilot(request: Request[Any], dispatcher: Dispatcher, games: int) -> Mean:
    """Return a first look at the unchanged game, which shows how many games a mean needs."""
    experiment = request.experiment
    sampler = WinRateSampler(experiment, experiment.settings.seed ^ 1 << 19, dispatcher)
    (mean,) = sampler.measure([(experiment.content, request.cells_of(request.skills[0]), games)], request.metric)
    assert isinstance(mean, Mean)
    return mean


def _gap(one: Measured, base: Measured) -> Estimate:
    """Return the difference between two win rates, or means, that were measured in unrelated games."""
    error, games = math.sqrt(one.variance + base.variance), min(one.games, base.games)
    ends = one.least - base.most, one.most - base.least
    return Estimate(one.value - base.value, *ends, error, error, games, games - 1, is_of_means=isinstance(one, Mean))


def _draw(table: pd.DataFrame, tolerance: float, metric: Metric) -> Any:
    from lichsim.workflows.studies.figures import tuning_chart

    return tuning_chart(table, table["target"], tolerance, metric=metric)

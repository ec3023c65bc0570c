"""What should I change to reach a win rate?"""

import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from lichsim.analysis.intervals import wilson
from lichsim.analysis.skills import disagreement, disagreement_in_words
from lichsim.analysis.words import counted, listed, percent
from lichsim.batch.content_files import content_file
from lichsim.batch.dispatch import Dispatcher
from lichsim.batch.experiment import File
from lichsim.batch.runner import Progress, progress_notes, say_doubts
from lichsim.batch.training import check_new_file
from lichsim.core.errors import InputError
from lichsim.core.inputs import Listed, Model, Whole, share
from lichsim.core.knobs import Knob
from lichsim.core.training import write_whole
from lichsim.studies.arena import Arena
from lichsim.studies.design import Request, Skill, closing_words, levels_of, read_request
from lichsim.studies.knobs import allowed_knobs, moved, value_in_words
from lichsim.studies.study import Study
from lichsim.studies.tuning_search import SHORTLIST, Edit, Search, size_of

MOST_KNOBS, MOST_STEPS = 200, 100
UNCHANGED = "no change"
_FIRST_LOOK = 400


class _Keys(Model):
    target: Annotated[float, BeforeValidator(lambda value: share(value, 0.01, 0.99))]
    tolerance: Annotated[float, BeforeValidator(lambda value: share(value, 0.002, 0.25))] = 0.02
    knobs: Annotated[list[str], Listed] = []
    steps: Annotated[Whole, Field(ge=1, le=MOST_STEPS)] = 3
    budget: Annotated[Whole, Field(ge=100, le=10**10)] = 120_000


def tune(experiment: File = None, *, target: float | str, **settings: Any) -> Study:
    """Search for the smallest edits that bring the win rate to `target`.

    `experiment` and `settings` say what to play, as for `run`. `knobs`, `steps`, `tolerance` and `budget` are the flags
    of `lichsim tune`. The winner is the result's `content`, which is also written to `out` if that is given.
    """
    return study_tuning(experiment, {"target": target, **settings}, progress_notes())


class _Tuner:
    def __init__(self, request: Request[_Keys], dispatcher: Dispatcher) -> None:
        self.request, self.keys, experiment = request, request.own, request.experiment
        allowed = allowed_knobs(experiment, self.keys.knobs)
        if len(allowed) > MOST_KNOBS:
            raise InputError(f"knobs: that is {len(allowed):,}, and the most is {MOST_KNOBS}. Name fewer.")
        self.knobs = [knob for knob, _ in allowed.values()]
        self._contents: dict[Edit, Any] = {}
        reach = [self._reach(place, knob, values) for place, (knob, values) in enumerate(allowed.values())]
        if all(len(own) == 1 for own in reach):
            raise InputError("knobs: none of these can move a step and leave a playable game.")
        seed = experiment.settings.seed
        self.searching, self.confirming = (Arena(experiment, own, dispatcher) for own in (seed, (seed + 1) % (1 << 63)))
        batch = max(10, min(_FIRST_LOOK, self.keys.budget // 100))
        self.search = Search(reach, self.is_playable, self._play, self.keys.target, self.keys.tolerance, batch)

    def _reach(self, place: int, knob: Knob, values: range | None) -> range:
        """As far each way as is allowed, and playable with nothing else changed."""
        if values is not None and max(knob.value - values[0], values[-1] - knob.value) > MOST_STEPS:
            raise InputError(
                f"knobs: {knob.name} is {knob.value}, and can move {MOST_STEPS} either way. Narrow its range."
            )
        ends = []
        for sign in (-1, 1):
            steps = range(sign, sign * (1 + (self.keys.steps if values is None else MOST_STEPS)), sign)
            allowed = (step for step in steps if values is None or knob.at(step) in values)
            edits = ((0,) * place + (step,) + (0,) * (len(self.knobs) - place - 1) for step in allowed)
            ends.append(sign * len(list(itertools.takewhile(self.is_playable, edits))))
        return range(ends[0], ends[1] + 1)

    def content_of(self, edit: Edit) -> Any:
        """None if it is no playable game."""
        if edit not in self._contents:
            steps = {knob.name: (knob, own) for knob, own in zip(self.knobs, edit, strict=True) if own}
            try:
                self._contents[edit] = moved(self.request.experiment, steps)
            except InputError:
                self._contents[edit] = None
        return self._contents[edit]

    def is_playable(self, edit: Edit) -> bool:
        return self.content_of(edit) is not None

    @property
    def games(self) -> int:
        return self.searching.games + self.confirming.games

    def _play(self, batches: Sequence[tuple[Edit, int]], arena: Arena | None = None, skill: int = 0) -> list[int]:
        cells = self.request.cells_of(self.request.skills[skill])
        wins = (arena or self.searching).play([(self.content_of(edit), cells, games) for edit, games in batches])
        self.request.progress(min(self.games, self.keys.budget), self.keys.budget)
        return wins

    def run(self) -> bool:
        return self.search.run(self.keys.budget, functools.partial(self._play, arena=self.confirming))

    def in_words(self, edit: Edit) -> str:
        moves = zip(self.knobs, edit, strict=True)
        told = [
            f"{knob.name} {value_in_words(knob.value)} to {value_in_words(knob.at(own))}" for knob, own in moves if own
        ]
        return "; ".join(told) or UNCHANGED

    def table(self) -> pd.DataFrame:
        """The unchanged game and the confirmed edits, best first, with each skill level."""
        unchanged, hits, rows = self.search.unchanged, self.search.hits(), []
        edits = list(dict.fromkeys([unchanged, *hits, *sorted(self.search.confirmed, key=self.search.miss)]))[
            : SHORTLIST + 2
        ]
        games = max(1, max(games for _, games in self.search.confirmed.values()) // 4)
        for number, skill in enumerate(self.request.skills):
            counts = dict(self.search.confirmed) if number == 0 else {}
            unplayed = [(edit, games) for edit in edits if edit not in counts]
            wins = self._play(unplayed, self.confirming, number) if unplayed else []
            counts |= {edit: (own, games) for (edit, _), own in zip(unplayed, wins, strict=True)}
            for edit in edits:
                rate, played = np.divide(*counts[edit]), counts[edit][1]
                low, high = map(float, wilson(rate, np.array(played)))
                numbers = {"games": played, "win_rate": float(rate), "ci_low": low, "ci_high": high}
                is_on_target = abs(rate - self.keys.target) <= self.keys.tolerance and (number > 0 or edit in hits)
                edited = {"edits": self.in_words(edit), "steps": size_of(edit)[0]}
                rows.append({**skill._asdict(), **edited, **numbers, "on_target": bool(is_on_target)})
        table = pd.DataFrame(rows)
        return table.assign(disagree=disagreement(_effects(table), ["edits"]))


def _effects(table: pd.DataFrame) -> pd.DataFrame:
    """Of each edit against the unchanged game, whose games are independent of its own."""
    base = table.groupby(list(Skill._fields), sort=False).transform("first")
    effect = table["win_rate"] - base["win_rate"]
    half = np.hypot(table["ci_high"] - table["ci_low"], base["ci_high"] - base["ci_low"]) / 2
    verdict = np.sign(effect) * (effect.abs() > half)
    return table.assign(ci_low=effect - half, ci_high=effect + half, verdict=verdict)


def _rate(row: Any) -> str:
    return f"{percent(row['win_rate'])} ({percent(row['ci_low'])} to {percent(row['ci_high'])})"


def _findings(tuner: _Tuner, table: pd.DataFrame, is_hopeful: bool) -> Iterator[str]:
    request, keys = tuner.request, tuner.keys
    lead, hits = request.skills[0], tuner.search.hits()
    levels = listed([" ".join(level) for level in levels_of(request.cells_of(lead))])
    rows = {(Skill(row["policy"], row["mistakes"]), row["edits"]): row for row in table.to_dict("records")}
    misses = {edits: abs(row["win_rate"] - keys.target) for (skill, edits), row in rows.items() if skill == lead}
    best = tuner.in_words(hits[0]) if hits else min(misses, key=misses.__getitem__)
    goal, found = f"{100 * keys.target:g}%, within {100 * keys.tolerance:g} points", _rate(rows[lead, best])
    yield f"{lead} wins {_rate(rows[lead, UNCHANGED])}{f' on {levels}' * bool(levels)} as the game stands."
    if hits and best == UNCHANGED:
        yield f"That is already {goal}. Nothing needs to change."
    elif hits:
        yield f"The smallest edit found that reaches {goal}, is: {best}. It wins {found} on fresh seeds."
    elif is_hopeful:
        yield f"The games ran out before an edit was confirmed at {goal}. Raise --budget."
        yield f"The nearest is: {best}, at {found}."
    else:
        rates = np.array([wins / games for wins, games in tuner.search.counts.values() if games >= tuner.search.batch])
        is_passed = (
            len(rates) and rates.min() < keys.target - keys.tolerance and keys.target + keys.tolerance < rates.max()
        )
        why = (
            "These steps jump over it; allow finer knobs or more --tolerance"
            if is_passed
            else "Allow more --knobs, more --steps or wider ranges"
        )
        yield f"The target of {goal}, is out of reach. The nearest found is: {best}, at {found}. {why}."
    if (
        hits
        and max(keys.target - rows[lead, best]["ci_low"], rows[lead, best]["ci_high"] - keys.target) > keys.tolerance
    ):
        yield "Its interval reaches past the tolerance, so the true rate may lie just outside."
    for skill in request.skills[1:] * (best != UNCHANGED):
        yield f"With that edit, {skill} goes from {_rate(rows[skill, UNCHANGED])} to {_rate(rows[skill, best])}."
    yield from disagreement_in_words(list(table.loc[table["disagree"], "edits"]))
    yield f"This took {counted(tuner.games, 'game')}, over {counted(len(tuner.search.counts) - 1, 'edit')}."
    if capped := tuner.searching.capped + tuner.confirming.capped:
        yield f"{counted(capped, 'game')} ran away and were stopped. They count as not won."
    yield from closing_words(request, map(tuner.content_of, tuner.search.confirmed))


def _free_name(folder: Path) -> Path:
    names = (folder / f"tuned{f'-{number}' * (number > 1)}.toml" for number in itertools.count(1))
    return next(path for path in names if not os.path.lexists(path))


def study_tuning(file: File, flags: dict[str, Any], progress: Progress, default_folder: Path | None = None) -> Study:
    if flags.get("games") is not None:
        raise InputError("games: tune decides how many each edit gets. Give the most in all as --budget.")
    request = read_request("tune", _Keys, file, flags, progress, every_level=False)
    experiment, keys = request.experiment, request.own
    # An experiment file's own `out` is a result folder.
    out = experiment.settings.out if flags.get("out") is not None else default_folder and _free_name(default_folder)
    if out:
        check_new_file(out, ".toml", "the edits")
    with Dispatcher.of(experiment) as dispatcher:
        tuner, game = _Tuner(request, dispatcher), experiment.game
        say_doubts(game.assumptions(experiment.content, experiment.tables()), [], experiment.hazards())
        is_hopeful = tuner.run()
        table, text = tuner.table(), None
    findings = list(_findings(tuner, table, is_hopeful))
    progress(tuner.games, tuner.games)
    if hits := tuner.search.hits():
        heading = ["From `lichsim tune`. It holds all that differs from the boxed game.", *findings[:2]]
        text = content_file(game, tuner.content_of(hits[0]), heading)
        if out:
            write_whole(out, text.encode())
    return Study(table, findings, functools.partial(_draw, table, keys), None, text, out if hits else None)


def _draw(table: pd.DataFrame, keys: _Keys) -> Any:
    from lichsim.studies.figures import tuning_chart

    return tuning_chart(table, keys.target, keys.tolerance)

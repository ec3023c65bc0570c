"""What should I change to reach a win rate?"""

import functools
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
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
from lichsim.core.names import fold
from lichsim.core.training import write_whole
from lichsim.studies.arena import Arena
from lichsim.studies.design import Request, Skill, closing_words, levels_of, read_request, with_notice
from lichsim.studies.edits import MOST_STEPS, UNCHANGED, Edits
from lichsim.studies.evening import Evener
from lichsim.studies.study import Study
from lichsim.studies.tuning_search import SHORTLIST, Edit, Search, size_of

EVEN = "even"
_FIRST_LOOK = 400


class _Keys(Model):
    target: Annotated[float, BeforeValidator(lambda value: 0 if fold(str(value)) == EVEN else share(value, 0.01, 0.99))]
    """0 for an even share."""
    tolerance: Annotated[float, BeforeValidator(lambda value: share(value, 0.002, 0.25))] = 0.02
    knobs: Annotated[list[str], Listed] = []
    steps: Annotated[Whole, Field(ge=1, le=MOST_STEPS)] = 3
    budget: Annotated[Whole, Field(ge=100, le=10**10)] = 120_000


def tune(experiment: File = None, *, target: float | str, **settings: Any) -> Study:
    """Search for the smallest edits that bring the win rate to `target`, or with "even", all rivals to one rate.

    `experiment` and `settings` say what to play, as for `run`. `knobs`, `steps`, `tolerance` and `budget` are the flags
    of `lichsim tune`. The winner is the result's `content`, which is also written to `out` if that is given.
    """
    return study_tuning(experiment, {"target": target, **settings}, progress_notes())


class _Tuner:
    def __init__(self, request: Request[_Keys], dispatcher: Dispatcher) -> None:
        self.request, self.keys, experiment = request, request.own, request.experiment
        self.edits = Edits(experiment, self.keys.knobs, self.keys.steps)
        seed = experiment.settings.seed
        self.searching, self.confirming = (Arena(experiment, own, dispatcher) for own in (seed, (seed + 1) % (1 << 63)))
        batch = max(10, min(_FIRST_LOOK, self.keys.budget // 100))
        self.search = Search(
            self.edits.reach, self.edits.is_playable, self._play, self.keys.target, self.keys.tolerance, batch
        )

    @property
    def games(self) -> int:
        return self.searching.games + self.confirming.games

    def _play(self, batches: Sequence[tuple[Edit, int]], arena: Arena | None = None, skill: int = 0) -> list[int]:
        cells = self.request.cells_of(self.request.skills[skill])
        wins = (arena or self.searching).play([(self.edits.content_of(edit), cells, games) for edit, games in batches])
        self.request.progress(min(self.games, self.keys.budget), self.keys.budget)
        return wins

    def run(self) -> None:
        self.is_hopeful = self.search.run(self.keys.budget, functools.partial(self._play, arena=self.confirming))

    @property
    def winner(self) -> Edit | None:
        return next(iter(self.search.hits()), None)

    def findings(self, table: pd.DataFrame) -> Iterator[str]:
        return _findings(self, table, self.is_hopeful)

    def drawing(self, table: pd.DataFrame) -> Callable[[], Any]:
        return functools.partial(_draw, table, self.keys)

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
                edited = {"edits": self.edits.in_words(edit), "steps": size_of(edit)[0]}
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
    best = tuner.edits.in_words(hits[0]) if hits else min(misses, key=misses.__getitem__)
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
    yield from closing_words(request, map(tuner.edits.content_of, tuner.search.confirmed))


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
        tuner, game = (_Tuner if keys.target else Evener)(request, dispatcher), experiment.game
        say_doubts(game.assumptions(experiment.content, experiment.tables()), [], experiment.hazards())
        tuner.run()
        table, text = with_notice(tuner.table(), request), None
    findings, winner = list(tuner.findings(table)), tuner.winner
    progress(tuner.games, tuner.games)
    if winner is not None:
        heading = ["From `lichsim tune`. It holds all that differs from the boxed game.", *findings[:2]]
        text = content_file(game, tuner.edits.content_of(winner), heading)
        if out:
            write_whole(out, text.encode())
    return Study(table, findings, tuner.drawing(table), None, text, out if text else None)


def _draw(table: pd.DataFrame, keys: _Keys) -> Any:
    from lichsim.studies.figures import tuning_chart

    return tuning_chart(table, keys.target, keys.tolerance)

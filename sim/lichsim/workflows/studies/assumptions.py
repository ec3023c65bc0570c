"""Finds which conclusions survive if a doubtful value is read another way."""

import dataclasses
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.caveats.skills import SKILL_COLUMNS, across_skills_in_words, disagreement, skill_on_level
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.metrics import Metric
from lichsim.analysis.sides import whose_wins
from lichsim.analysis.statistics.claims import MARGIN, holm, p_above, p_below
from lichsim.analysis.statistics.contrasts import Contrasts, contrast, equally, finished_rates
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.differences import judged, notes_on, resolution_in_words
from lichsim.api.protocols import Alternative
from lichsim.api.queries import alternatives_in
from lichsim.content.overlay import Layer
from lichsim.errors import InputError
from lichsim.experiment.variants import Variant
from lichsim.store.manifest import BASE_VARIANT, CellEntry
from lichsim.text import counted, listed, setting
from lichsim.workflows.studies.pairs import paired
from lichsim.workflows.studies.request import Request, Skill, cells_by, closing_words, play, with_notice
from lichsim.workflows.studies.study import Study

USUAL_GAMES = 3500
"""The number of games for each alternative at each difficulty, unless the user chooses."""
HOLDS, UNCLEAR, CHANGES = "holds", "unclear", "changes"
_MOST_NAMED = 3
_NO_CONCLUSION = {
    "order": "The difficulties are not all clearly in one order",
    "best": "No hero is clearly the best",
    "worst": "No hero is clearly the worst",
}


def _alternatives(request: Request[Any]) -> tuple[list[Alternative], list[str]]:
    """Return the alternatives that can be played, and the names of the doubtful values that have none.

    The last alternative makes all the changes at once, unless another already does.
    """
    experiment = request.experiment
    found = alternatives_in(experiment.game, experiment.content, experiment.scenarios())
    alternatives = [alternative for alternative in found if alternative.changes]
    if not alternatives:
        raise InputError(
            "these games rest on no value that has another reading. "
            f"To move values by a step, leave out {setting('assumptions')}."
        )
    changes = list({id(change): change for alternative in alternatives for change in alternative.changes}.values())
    if len(changes) > max(len(alternative.changes) for alternative in alternatives):
        alternatives.append(Alternative("all", "everything in doubt", "Each has its other reading.", changes))
    return alternatives, [alternative.value for alternative in found if not alternative.changes]


class _Test(NamedTuple):
    """The p-values of the claims that a conclusion holds, and that it is reversed."""

    holds: float
    changes: float

    @classmethod
    def of(cls, found: Contrasts, pairs: Sequence[tuple[int, int]]) -> "_Test":
        """Test whether each first of a pair is above its second.

        That all hold needs no allowance for their number, since one failure denies it. That some one fails does.
        """
        gaps = found.combined(*np.array(pairs).T)
        return cls(float(p_above(gaps).max()), float(p_below(gaps).min()) * len(pairs))


def _standings(tests: Sequence[_Test]) -> list[str]:
    """Judge some conclusions as one family, and return whether each holds, changes or is unclear."""
    is_clear = holm([min(test) for test in tests])
    return [
        (HOLDS if test.holds < test.changes else CHANGES) if clear else UNCLEAR
        for test, clear in zip(tests, is_clear, strict=True)
    ]


class _Conclusions:
    """What one skill level's games say with the content as it is, to be tried under each other reading."""

    def __init__(self, cells: Sequence[CellEntry], series: Sequence[Array], has_heroes: bool) -> None:
        self.levels = list(dict.fromkeys(tuple(cell.axes.values()) for cell in cells))
        self.by_level = np.array(
            [[tuple(cell.axes.values()) == level for cell in cells] for level in self.levels], float
        )
        self.by_level /= self.by_level.sum(axis=1, keepdims=True)
        rates = np.nan_to_num(finished_rates(series, self.by_level))
        self.easiest_first = np.argsort(-rates, kind="stable").tolist()
        self.most_even = int(np.abs(rates - 0.5).argmin())
        self.heroes, self.by_hero = _hero_weights(cells if has_heroes else [])
        effects = contrast(series, self.by_hero).values if self.heroes else np.zeros(0)
        self.best_first = np.argsort(-effects, kind="stable").tolist()

    def tried_on(self, series: Sequence[Array]) -> dict[str, Any]:
        """Return a row's columns, in which each conclusion is still a test to be judged."""
        row: dict[str, Any] = {}
        if len(self.levels) > 1:
            row["order"] = _Test.of(contrast(series, self.by_level), list(itertools.pairwise(self.easiest_first)))
        if len(self.heroes) > 1:
            found, (best, *_, worst) = contrast(series, self.by_hero), self.best_first
            row["best_hero"] = self.heroes[int(found.values.argmax())]
            row["best"] = _Test.of(found, [(best, other) for other in self.best_first[1:]])
            row["worst_hero"] = self.heroes[int(found.values.argmin())]
            row["worst"] = _Test.of(found, [(other, worst) for other in self.best_first[:-1]])
        return row

    def claims(self) -> dict[str, str]:
        """Return each conclusion in words, by its column."""
        claims = {}
        if len(self.levels) > 1:
            claims["order"] = (
                f"From easy to hard, the order is {', '.join(self.levels[place][0] for place in self.easiest_first)}"
            )
        if len(self.heroes) > 1:
            claims["best"] = f"The best hero is {self.heroes[self.best_first[0]]}"
            claims["worst"] = f"The worst hero is {self.heroes[self.best_first[-1]]}"
        return claims


def _hero_weights(cells: Sequence[CellEntry]) -> tuple[list[str], Array]:
    """Return the heroes, and weights of the cells for each one's effect: lineups with the hero less those without."""
    players, weights = np.array([cell.players for cell in cells]), {}
    for hero in sorted({hero for cell in cells for hero in cell.lineup}):
        has = np.array([hero in cell.lineup for cell in cells])
        sides = [(has & (players == count), ~has & (players == count)) for count in set(players.tolist())]
        if effects := [one / one.sum() - other / other.sum() for one, other in sides if one.any() and other.any()]:
            weights[hero] = equally(len(effects)) @ np.array(effects)
    return list(weights), np.array(list(weights.values())).reshape(len(weights), len(cells))


def study_assumptions(request: Request[Any]) -> Study:
    """Play the content as it is and under each alternative, and return what changes."""
    experiment, (alternatives, unread) = request.experiment, _alternatives(request)
    game, variants = experiment.game, list(experiment.variants)
    for alternative in alternatives:
        layers = [Layer(changes, f"doubts.{alternative.key}") for changes in alternative.changes]
        variants.append(Variant(alternative.key, game.content_with(layers, experiment.content)))
    cells = [dataclasses.replace(cell, variant=variant.name) for variant in variants for cell in experiment.cells]
    pools = len({(Skill.of(cell), *cell.scenario.axes.values()) for cell in experiment.cells})
    results = play(request, variants, cells, USUAL_GAMES, len(experiment.cells) // pools)
    table, findings = judge_alternatives(results._dataset.measuring(request.metric), alternatives, request.skills)
    if unread:
        findings.append(f"No other reading is known of {listed(unread)}, so that doubt was not tested.")
    findings += closing_words(request, [variant.content for variant in variants])
    draw = functools.partial(_draw, with_notice(table, request), request.metric)
    return Study(request.metric.named(table), findings, draw, results)


def judge_alternatives(
    dataset: Dataset, alternatives: Sequence[Alternative], skills: Sequence[Skill]
) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each other reading at each skill level, and the findings."""
    cells = cells_by(dataset, [*SKILL_COLUMNS, "variant"])
    comparisons, tried, bases, metric = [], [], {}, dataset.metric
    # The best hero is the one that wins most, whatever else is measured.
    merits = dataset.measured if metric.more_is_better else dataset.won
    for skill in skills:
        base = cells[*skill, BASE_VARIANT]
        series = {name: [merits[cell] for cell in cells[*skill, name]] for name in dataset.cells["variant"].unique()}
        entries = [dataset.manifest.cells[cell] for cell in base]
        conclusions = _Conclusions(entries, series[BASE_VARIANT], bool(dataset.metadata.heroes))
        bases[skill] = conclusions.claims(), conclusions.tried_on(series[BASE_VARIANT])
        level, is_even = conclusions.levels[conclusions.most_even], conclusions.by_level[conclusions.most_even] > 0
        key = {**skill._asdict(), **dict(zip(dataset.axes, level, strict=True))}
        compared = [
            paired(
                dataset,
                key | {"variant": alternative.key, "value": alternative.value, "alternative": alternative.otherwise},
                list(itertools.compress(cells[*skill, alternative.key], is_even)),
                list(itertools.compress(base, is_even)),
            )
            for alternative in alternatives
        ]
        comparisons += (compared := sorted(compared, key=lambda row: -abs(row.evidence.difference.value)))
        tried += [conclusions.tried_on(series[row.key["variant"]]) for row in compared]
    _judge_in_place([base for _, base in bases.values()])
    _judge_in_place(tried)
    table = pd.concat([judged(comparisons, MARGIN, *metric.verdicts), pd.DataFrame(tried)], axis=1)
    table["disagree"] = disagreement(table, ["variant"])
    findings, singles = list[str](), [alternative.key for alternative in alternatives if len(alternative.changes) == 1]
    for skill, (_, rows) in zip(skills, table.groupby(SKILL_COLUMNS, sort=False), strict=True):
        findings += _survivors(skill, *bases[skill], list(rows.to_dict("records")))
        who = skill_on_level(rows.iloc[0].to_dict(), dataset.axes)
        findings.append(_check_first(who, rows[rows["variant"].isin(singles)], len(table), metric))
    findings += across_skills_in_words(table, "value")
    return table, [
        *findings,
        *whose_wins(dataset, []),
        *capped_notes_on(dataset),
        *notes_on(dataset, comparisons, table),
    ]


def _judge_in_place(rows: Sequence[dict[str, Any]]) -> None:
    """Replace each test in these rows by whether its conclusion holds."""
    places = [(row, name) for row in rows for name, value in row.items() if isinstance(value, _Test)]
    for (row, name), standing in zip(places, _standings([row[name] for row, name in places]), strict=True):
        row[name] = standing


def _survivors(skill: Skill, claims: dict[str, str], base: dict[str, Any], rows: list[Any]) -> Iterator[str]:
    """Yield a sentence for each conclusion, which says under which alternatives it holds."""
    for column, claim in claims.items():
        if base[column] != HOLDS:
            yield f"{_NO_CONCLUSION[column]} when {skill} plays."
            continue
        under = {word: [row["value"] for row in rows if row[column] == word] for word in (HOLDS, UNCLEAR, CHANGES)}
        sentences = [
            f"{claim} when {skill} plays.",
            f"That holds under {len(under[HOLDS])} of {counted(len(rows), 'other reading')}.",
        ]
        if under[CHANGES]:
            sentences.append(f"It changes with another reading of {listed(under[CHANGES])}.")
        if len(unclear := under[UNCLEAR]) > _MOST_NAMED:
            sentences.append(f"It is too close to call under {len(unclear)} readings.")
        elif unclear:
            sentences.append(f"It is too close to call with another reading of {listed(unclear)}.")
        yield " ".join(sentences)


def _check_first(who: str, rows: pd.DataFrame, family_size: int, metric: Metric) -> str:
    """Name the doubtful values that clearly move the win rate, which are those most worth checking."""
    clear = rows[rows["verdict"].isin(metric.verdicts)]
    if clear.empty:
        missed = f" {resolution_in_words(rows, family_size, metric)}" if (rows["verdict"] != "same").any() else ""
        return f"No single doubtful value {metric.moves('')} for {who}.{missed}"
    named = [f"{row['value']}, {row['verdict']} by {metric.size_of(row)}" for row in clear.to_dict("records")]
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED:] = [f"and {len(named) - _MOST_NAMED} more"]
    what = "game" if metric.is_win_rate else metric.noun
    return f"Check these values first, since another reading clearly changes the {what} for {who}: {'; '.join(named)}."


def _draw(table: pd.DataFrame, metric: Metric) -> Any:
    from lichsim.workflows.studies.figures import assumptions_chart

    return assumptions_chart(table, metric)

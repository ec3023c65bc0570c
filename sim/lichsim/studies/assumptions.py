"""Which conclusions survive if a doubtful value is read otherwise?"""

import dataclasses
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.contrasts import contrast, counts_of, equally, reach
from lichsim.analysis.intervals import Array
from lichsim.analysis.skills import disagreement, disagreement_in_words
from lichsim.analysis.words import counted, listed, points
from lichsim.batch.cells import Cell
from lichsim.batch.variants import Variant
from lichsim.core.errors import InputError
from lichsim.core.game import Reading
from lichsim.core.overlay import Layer
from lichsim.store.manifest import BASE_VARIANT
from lichsim.studies.design import Request, Skill, closing_words, levels_of, paired, play, with_notice
from lichsim.studies.study import Study

USUAL_GAMES = 3500
"""For each reading at each difficulty."""
HOLDS, UNCLEAR, CHANGES = "holds", "unclear", "changes"
_MOST_NAMED = 3


def _readings(request: Request[Any]) -> tuple[list[Reading], list[str]]:
    """Those that can be played, the last being all at once; and the values that have no other reading."""
    experiment = request.experiment
    found = experiment.game.other_readings(experiment.content, experiment.tables())
    readings = [reading for reading in found if reading.changes]
    if not readings:
        raise InputError(
            "these tables rest on no value that has another reading. To move values by a step, leave out --assumptions."
        )
    changes = list({id(own): own for reading in readings for own in reading.changes}.values())
    if len(changes) > max(len(reading.changes) for reading in readings):
        readings.append(Reading("all", "everything in doubt", "Each has its other reading.", changes))
    return readings, [reading.value for reading in found if not reading.changes]


def _standing(values: Array, covariance: Array, freedom: int, claims: Sequence[tuple[int, int]]) -> str:
    """Whether each first of a pair is above its second.

    That all hold needs no allowance for their number, since one failure denies it. That some one fails does.
    """
    above, below = np.array(claims).T
    errors = np.sqrt(
        np.maximum(covariance[above, above] + covariance[below, below] - 2 * covariance[above, below], 1e-30)
    )
    least = float(((values[above] - values[below]) / errors).min())
    return HOLDS if least > reach(freedom) else CHANGES if least < -reach(freedom, len(claims)) else UNCLEAR


class _Conclusions:
    """What one skill level's games say with the content as it is, to be tried under each other reading."""

    def __init__(self, cells: Sequence[Cell], series: Sequence[Array], has_heroes: bool) -> None:
        rates = np.divide(*counts_of(series))
        levels = levels_of(cells)
        self.levels = list(levels)
        self.by_level = np.array(
            [[tuple(cell.table.axes.values()) == level for cell in cells] for level in levels], float
        )
        self.by_level /= self.by_level.sum(axis=1, keepdims=True)
        self.easiest_first = np.argsort(-self.by_level @ rates, kind="stable").tolist()
        self.most_even = int(np.abs(self.by_level @ rates - 0.5).argmin())
        self.heroes, self.by_hero = _hero_weights(cells if has_heroes else [])
        self.best_first = np.argsort(-self.by_hero @ rates, kind="stable").tolist() if self.heroes else []

    def tried_on(self, series: Sequence[Array]) -> dict[str, Any]:
        row: dict[str, Any] = {}
        if len(self.levels) > 1:
            row["order"] = _standing(*contrast(series, self.by_level), list(itertools.pairwise(self.easiest_first)))
        if len(self.heroes) > 1:
            found, (best, *_, worst) = contrast(series, self.by_hero), self.best_first
            row["best_hero"] = self.heroes[int(found.values.argmax())]
            row["best"] = _standing(*found, [(best, other) for other in self.best_first[1:]])
            row["worst_hero"] = self.heroes[int(found.values.argmin())]
            row["worst"] = _standing(*found, [(other, worst) for other in self.best_first[:-1]])
        return row

    def claims(self) -> dict[str, str]:
        claims = {}
        if len(self.levels) > 1:
            claims["order"] = f"From easy to hard it is {', '.join(self.levels[own][0] for own in self.easiest_first)}"
        if len(self.heroes) > 1:
            claims["best"] = f"The best hero is {self.heroes[self.best_first[0]]}"
            claims["worst"] = f"The worst hero is {self.heroes[self.best_first[-1]]}"
        return claims


def _hero_weights(cells: Sequence[Cell]) -> tuple[list[str], Array]:
    """Of the cells, for each hero's effect: lineups with the hero less those without, within each player count."""
    players, weights = np.array([cell.table.players for cell in cells]), {}
    for hero in sorted({hero for cell in cells for hero in cell.table.lineup}):
        has = np.array([hero in cell.table.lineup for cell in cells])
        sides = [(has & (players == count), ~has & (players == count)) for count in set(players.tolist())]
        if effects := [one / one.sum() - other / other.sum() for one, other in sides if one.any() and other.any()]:
            weights[hero] = equally(len(effects)) @ np.array(effects)
    return list(weights), np.array(list(weights.values())).reshape(len(weights), len(cells))


def study_assumptions(request: Request[Any]) -> Study:
    experiment, (readings, unread) = request.experiment, _readings(request)
    game, variants = experiment.game, list(experiment.variants)
    for reading in readings:
        layers = [Layer(changes, f"doubts.{reading.key}") for changes in reading.changes]
        variants.append(Variant(reading.key, game.content_with(layers, experiment.content)))
    cells = [dataclasses.replace(cell, variant=variant.name) for variant in variants for cell in experiment.cells]
    pools = len({(Skill.of(cell), *cell.table.axes.values()) for cell in experiment.cells})
    results = play(request, variants, cells, USUAL_GAMES, len(experiment.cells) // pools)
    won: dict[tuple[Skill, str], list[Array]] = defaultdict(list)
    for number, cell in enumerate(cells):
        won[Skill.of(cell), cell.variant].append(results._source.won[number])
    rows, findings = [], list[str]()
    for skill in request.skills:
        base = won[skill, BASE_VARIANT]
        conclusions = _Conclusions(request.cells_of(skill), base, bool(results._source.guide.heroes))
        level, counts = conclusions.levels[conclusions.most_even], conclusions.by_level[conclusions.most_even] > 0
        own = [
            {
                **skill._asdict(),
                **dict(zip(game.axes, level, strict=True)),
                "variant": reading.key,
                "value": reading.value,
                "alternative": reading.otherwise,
                **paired(
                    list(itertools.compress(won[skill, reading.key], counts)), list(itertools.compress(base, counts))
                ),
                **conclusions.tried_on(won[skill, reading.key]),
            }
            for reading in readings
        ]
        rows += (own := sorted(own, key=lambda row: -abs(row["difference"])))
        singles = {reading.key for reading in readings if len(reading.changes) == 1}
        findings += _survivors(skill, conclusions.claims(), conclusions.tried_on(base), own)
        findings.append(_check_first(skill, level, [row for row in own if row["variant"] in singles]))
    table = pd.DataFrame(rows)
    table["disagree"] = disagreement(table, ["variant"])
    findings += disagreement_in_words(list(table.loc[table["disagree"], "value"]))
    findings += [f"No other reading is known of {listed(unread)}."] * bool(unread)
    findings += closing_words(request, [variant.content for variant in variants], results)
    return Study(with_notice(table, request), findings, functools.partial(_draw, table), results)


def _survivors(skill: Skill, claims: dict[str, str], base: dict[str, Any], rows: list[dict[str, Any]]) -> Iterator[str]:
    for column, claim in claims.items():
        under = {word: [row for row in rows if row[column] == word] for word in (HOLDS, UNCLEAR, CHANGES)}
        changes = [
            f"to {row.get(f'{column}_hero')} " * (column != "order") + f"with {row['value']}" for row in under[CHANGES]
        ]
        unclear = [row["value"] for row in under[UNCLEAR]]
        outcome = [f"holds under {len(under[HOLDS])} of {counted(len(rows), 'other reading')}"]
        outcome += [f"changes {listed(changes)}"] * bool(changes)
        named = f"with {listed(unclear)}" if len(unclear) <= _MOST_NAMED else f"under {len(unclear)}"
        outcome += [f"is too close to call {named}"] * bool(unclear)
        doubt = ", though not clear of luck" * (base[column] != HOLDS)
        yield f"{skill}: {claim}{doubt}. That {'; it '.join(outcome)}."


def _check_first(skill: Skill, level: Sequence[str], rows: list[dict[str, Any]]) -> str:
    clear = [row for row in rows if abs(row["difference"]) > 0.75 * (row["ci_high"] - row["ci_low"])]
    who, named = " on ".join([str(skill), *level]), [f"{row['value']} ({points(row['difference'])})" for row in clear]
    if not named:
        return f"{who}: no single value moves the win rate clear of luck."
    return f"{who}: check first {listed(named[:_MOST_NAMED])}. Those move the win rate most, in points."


def _draw(table: pd.DataFrame) -> Any:
    from lichsim.studies.figures import assumptions_chart

    return assumptions_chart(table)

"""Is my hero balanced? It takes each boxed hero's seat, beside the same partners and on the same seeds."""

import dataclasses
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd

from lichsim.analysis.results import Results
from lichsim.analysis.skills import SKILL_COLUMNS, disagreement, disagreement_in_words
from lichsim.analysis.words import listed, points
from lichsim.batch.cells import Cell
from lichsim.batch.experiment import File, is_experiment
from lichsim.batch.runner import Progress, progress_notes
from lichsim.core.errors import InputError
from lichsim.core.game import check_cell_count
from lichsim.core.inputs import Listed, Model
from lichsim.core.names import match_each
from lichsim.core.paths import value_at
from lichsim.core.provenance import plays_as
from lichsim.core.reading import read_toml
from lichsim.studies.design import (
    MARGIN,
    Request,
    Skill,
    at_even_levels,
    closing_words,
    paired,
    play,
    read_request,
    with_notice,
)
from lichsim.studies.study import Study

USUAL_GAMES = 3000
"""For each side of each comparison."""
CHANGED = " (changed)"
LOPSIDED = 0.03
"""Within this of always losing or always winning, heroes look alike whatever they do."""
RARELY = 0.05
"""Uses a game."""
_VERDICTS = {"easier": "stronger", "harder": "weaker"}


class _Keys(Model):
    hero: Annotated[list[str], Listed] = []


def balance(file: File = None, **settings: Any) -> Study:
    """Compare each new or changed hero of a content or experiment file with the boxed ones, and rank it.

    `settings` are the flags of `lichsim balance`, such as `hero`, `players` and `policy`.
    """
    return study_balance(file, settings, progress_notes())


def study_balance(file: File, flags: dict[str, Any], progress: Progress, default_parent: Path | None = None) -> Study:
    """`file` is content or an experiment."""
    if file is not None and not is_experiment(read_toml(Path(file).expanduser())):
        others = flags.get("content") or []
        file, flags = None, flags | {"content": [*(others if isinstance(others, list | tuple) else [others]), file]}
    request = read_request("balance", _Keys, file, flags, progress, default_parent)
    experiment = request.experiment
    if experiment.game.competitive:
        word = experiment.game.guide(experiment.content).entrant
        raise InputError(
            f"balance ranks the members of a team, and here each {word} plays for itself. "
            f"Use lichsim run and then lichsim table DIR {word}s, or lichsim tune --target even."
        )
    if getattr(experiment.options, "heroes", None):
        raise InputError("heroes: balance chooses the lineups itself. Name your hero with --hero, or give --players.")
    heroes, boxed = _contenders(request)
    sizes = {(len(cell.table.lineup), cell.table.players) for cell in experiment.cells}
    if len(sizes) > 1:
        raise InputError("players: heroes are ranked within one player count. Give one.")
    ((size, _),) = sizes
    if len(boxed) < size:
        raise InputError(
            f"players: lineups of {size} need as many other heroes of the box, and there are {len(boxed)}."
        )
    teams = list(itertools.combinations(boxed, size - 1))
    kinds = {(Skill.of(cell), *cell.table.axes.values()): cell for cell in experiment.cells}
    check_cell_count(len(kinds) * len(teams) * (len(heroes) + len(boxed)))
    cells = [
        dataclasses.replace(cell, table=dataclasses.replace(cell.table, lineup=(hero, *partners)))
        for cell in kinds.values()
        for hero in (*heroes, *boxed)
        for partners in teams
        if hero not in partners
    ]
    # The difficulty is chosen by the boxed heroes alone, so that it does not move with the hero on trial.
    even, told = at_even_levels(request, [cell for cell in cells if cell.table.lineup[0] in boxed])
    levels = {(Skill.of(cell), *cell.table.axes.values()) for cell in even}
    cells = [cell for cell in cells if (Skill.of(cell), *cell.table.axes.values()) in levels]
    results = play(request, experiment.variants, cells, USUAL_GAMES, sum(boxed[0] not in team for team in teams), 1)
    table = _table(request, results, cells, heroes, boxed)
    findings = [
        *_ranks(request, table),
        *_unused_abilities(request, results, cells, heroes),
        *disagreement_in_words([f"{row.name} against {row.rival}" for row in table[table["disagree"]].itertuples()]),
        *told,
        *closing_words(request, [experiment.content], results),
    ]
    return Study(with_notice(table, request), findings, functools.partial(_draw, table), results)


def _changed_heroes(request: Request[_Keys]) -> list[str]:
    game, content = request.experiment.game, request.experiment.content
    old, new = plays_as(game.boxed_content), plays_as(content)
    paths = {key: [game.hero_table, key] for key in game.guide(content).heroes}
    return [key for key, path in paths.items() if value_at(old, path) != value_at(new, path)]


def _contenders(request: Request[_Keys]) -> tuple[list[str], list[str]]:
    """The heroes on trial, and the boxed ones that they are held against."""
    game, content = request.experiment.game, request.experiment.content
    guide, boxed = game.guide(content), game.guide(game.boxed_content).heroes
    changed = _changed_heroes(request)
    names = {key: [piece.name] for key, piece in guide.heroes.items()}
    heroes = match_each(request.own.hero, names, "hero") or [key for key in changed if key not in boxed] or changed
    if not heroes:
        raise InputError("no hero is new or changed. Give a content file that has one, or name one with --hero.")
    return heroes, [key for key in guide.heroes if key in boxed and key not in heroes]


def _table(request: Request[_Keys], results: Results, cells: list[Cell], heroes: list[str], boxed: list[str]) -> Any:
    source, rows = results._source, []
    pieces, changed = source.guide.heroes, _changed_heroes(request)
    for skill, hero in itertools.product(request.skills, heroes):
        seats: dict[Any, dict[str, dict[Any, Any]]] = defaultdict(lambda: defaultdict(dict))
        for number, cell in enumerate(cells):
            if Skill.of(cell) == skill:
                first, *partners = cell.table.lineup
                seats[tuple(cell.table.axes.items())][first][tuple(partners)] = source.won[number]
        for level, won in seats.items():
            own = [
                {
                    **skill._asdict(),
                    **dict(level),
                    "hero": hero,
                    "name": pieces[hero].name,
                    "assumed": pieces[hero].assumed,
                    "rival": pieces[rival].name + CHANGED * (rival in changed),
                    "rival_assumed": pieces[rival].assumed,
                    **paired([won[hero][team] for team in won[rival]], list(won[rival].values()), len(boxed)),
                }
                for rival in boxed
            ]
            rows += sorted(own, key=lambda row: row["difference"])
    table = pd.DataFrame(rows).rename(columns={"baseline_rate": "rival_rate"})
    table["verdict"] = table["verdict"].replace(_VERDICTS)
    by_level = request.experiment.game.axes * request.names_a_level
    return table.assign(disagree=disagreement(table, ["hero", "rival", *by_level]))


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _verdict(rows: pd.DataFrame) -> str:
    """`rows` go from the strongest rival to the weakest. One that was changed does not stretch the box's range."""
    is_changed = rows["rival"].str.endswith(CHANGED)
    boxed, others = (rows, "the others") if is_changed.all() else (rows[~is_changed], "the boxed heroes")
    others += " that are unchanged" * bool(len(boxed) < len(rows))
    strongest, weakest = boxed.iloc[0], boxed.iloc[-1]
    if (boxed["ci_low"] > 0).all():
        return f"Too strong: {points(strongest['difference'])} points even against {strongest['rival']}."
    if (boxed["ci_high"] < 0).all():
        return f"Too weak: {points(weakest['difference'])} points even against {weakest['rival']}."
    if not LOPSIDED < (rate := boxed["rival_rate"].mean()) < 1 - LOPSIDED:
        return f"That tells little, since nearly every game is {'won' if rate > 0.5 else 'lost'}. Change --difficulty."
    if boxed["ci_high"].min() <= MARGIN and boxed["ci_low"].max() >= -MARGIN:
        return f"Balanced: no more than {100 * MARGIN:g} points outside the range of {others}."
    return f"These games cannot tell whether that is within the range of {others}. Play more."


def _ranks(request: Request[_Keys], table: pd.DataFrame) -> Iterator[str]:
    axes = list(request.experiment.game.axes)
    for _, rows in table.groupby(["hero", *SKILL_COLUMNS, *axes], sort=False):
        first, count = rows.iloc[0], len(rows)
        rank, best = 1 + (rows["difference"] < 0).sum(), 1 + (rows["ci_high"] < 0).sum()
        worst = 1 + count - (rows["ci_low"] > 0).sum()
        doubt = f" ({_ordinal(best)} to {_ordinal(worst)}, allowing for luck)" * int(best < worst)
        who = " on ".join([str(Skill(*first[SKILL_COLUMNS])), *first[axes]])
        yield f"{who}: {first['name']} ranks {_ordinal(rank)} of {count + 1}{doubt}. {_verdict(rows)}"


def _unused_abilities(request: Request[_Keys], results: Results, cells: list[Cell], heroes: list[str]) -> Iterator[str]:
    experiment = request.experiment
    for hero in heroes:
        names = experiment.game.ability_columns(experiment.content, hero)
        uses = {skill: np.zeros(len(names) + 1) for skill in request.skills}
        for span, rows in results._source.scan([*names, "won"]):
            if cells[span.cell].table.lineup[0] == hero:
                uses[Skill.of(cells[span.cell])] += [*(np.asarray(rows[name]).sum() for name in names), len(rows)]
        for place, name in enumerate(names.values()):
            rates = {skill: counts[place] / counts[-1] for skill, counts in uses.items()}
            rare = " It is hardly used, so its worth may not show." * bool(min(rates.values()) < RARELY)
            yield f"{name}, uses a game: {listed([f'{rate:.2f} by {skill}' for skill, rate in rates.items()])}.{rare}"


def _draw(table: pd.DataFrame) -> Any:
    from lichsim.studies.figures import balance_chart

    return balance_chart(table)

"""Is my hero balanced? It takes each boxed hero's seat, beside the same partners and on the same seeds."""

import dataclasses
import functools
import itertools
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from lichsim.api.scenarios import check_cell_count
from lichsim.content.names import match_each
from lichsim.content.paths import value_at
from lichsim.content.provenance import plays_as
from lichsim.content.reading import read_toml
from lichsim.content.validation import Listed, Model
from lichsim.errors import InputError
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.experiment import File, game_named_in, is_experiment
from lichsim.workflows.studies.balance_verdicts import Trial, judge_heroes
from lichsim.workflows.studies.design import Request, Skill, closing_words, play, read_request, with_notice
from lichsim.workflows.studies.pilot import even_settings
from lichsim.workflows.studies.study import Study

USUAL_GAMES = 3000
"""For each side of each comparison."""


class _Keys(Model):
    hero: Annotated[list[str], Listed] = []


def balance(file: File = None, **settings: Any) -> Study:
    """Compare each new or changed hero of a content or experiment file with the boxed ones, and rank it.

    `settings` are the flags of `lichsim balance`, such as `hero`, `players` and `policy`.
    """
    return study_balance(file, settings, progress_notes())


def study_balance(file: File, flags: dict[str, Any], progress: Progress, default_parent: Path | None = None) -> Study:
    """`file` is content or an experiment."""
    if file is not None and not is_experiment(read_toml(Path(file).expanduser()), game_named_in(flags)):
        others = flags.get("content") or []
        file, flags = None, flags | {"content": [*(others if isinstance(others, list | tuple) else [others]), file]}
    request = read_request("balance", _Keys, file, flags, progress, default_parent)
    experiment = request.experiment
    if experiment.game.info.competitive:
        word = experiment.game.metadata(experiment.content).entrant
        raise InputError(
            f"balance ranks the members of a team, and here each {word} plays for itself. "
            f"Use lichsim run and then lichsim table DIR {word}s, or lichsim tune --target even."
        )
    if getattr(experiment.options, "heroes", None):
        raise InputError("heroes: balance chooses the lineups itself. Name your hero with --hero, or give --players.")
    heroes, boxed = _contenders(request)
    sizes = {(len(cell.scenario.lineup), cell.scenario.players) for cell in experiment.cells}
    if len(sizes) > 1:
        raise InputError("players: heroes are ranked within one player count. Give one.")
    ((size, _),) = sizes
    if len(boxed) < size:
        raise InputError(
            f"players: lineups of {size} need as many other heroes of the box, and there are {len(boxed)}."
        )
    teams = list(itertools.combinations(boxed, size - 1))
    kinds = {(Skill.of(cell), *cell.scenario.axes.values()): cell for cell in experiment.cells}
    check_cell_count(len(kinds) * len(teams) * (len(heroes) + len(boxed)))
    cells = [
        dataclasses.replace(cell, scenario=dataclasses.replace(cell.scenario, lineup=(hero, *partners)))
        for cell in kinds.values()
        for hero in (*heroes, *boxed)
        for partners in teams
        if hero not in partners
    ]
    # The difficulty is chosen by the boxed heroes alone, so that it does not move with the hero on trial.
    even = even_settings(request, [cell for cell in cells if cell.scenario.lineup[0] in boxed])
    pooled = sum(boxed[0] not in team for team in teams)
    results = play(request, experiment.variants, even.applied_to(cells), USUAL_GAMES, pooled, 1)
    trial = Trial(heroes, boxed, _changed_heroes(request), even.skills(request.skills), request.names_a_level)
    table, findings = judge_heroes(results._dataset, trial)
    findings += [*even.notes, *closing_words(request, [experiment.content])]
    return Study(with_notice(table, request), findings, functools.partial(_draw, table), results)


def _changed_heroes(request: Request[_Keys]) -> list[str]:
    game, content = request.experiment.game, request.experiment.content
    old, new = plays_as(game.boxed_content), plays_as(content)
    paths = {key: [game.info.hero_table, key] for key in game.metadata(content).heroes}
    return [key for key, path in paths.items() if value_at(old, path) != value_at(new, path)]


def _contenders(request: Request[_Keys]) -> tuple[list[str], list[str]]:
    """The heroes on trial, and the boxed ones that they are held against."""
    game, content = request.experiment.game, request.experiment.content
    guide, boxed = game.metadata(content), game.metadata(game.boxed_content).heroes
    changed = _changed_heroes(request)
    names = {key: [piece.name] for key, piece in guide.heroes.items()}
    heroes = match_each(request.own.hero, names, "hero") or [key for key in changed if key not in boxed] or changed
    if not heroes:
        raise InputError("no hero is new or changed. Give a content file that has one, or name one with --hero.")
    return heroes, [key for key in guide.heroes if key in boxed and key not in heroes]


def _draw(table: pd.DataFrame) -> Any:
    from lichsim.workflows.studies.figures import balance_chart

    return balance_chart(table)

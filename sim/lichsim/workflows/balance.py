"""Judges whether a hero is balanced, by putting it in each boxed hero's seat beside the same partners."""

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
from lichsim.text import call, setting
from lichsim.workflows.studies.balance_verdicts import Trial, judge_heroes
from lichsim.workflows.studies.pilot import even_settings
from lichsim.workflows.studies.request import Request, Skill, closing_words, play, read_request, with_notice
from lichsim.workflows.studies.study import Study

USUAL_GAMES = 3000
"""The number of games on each side of each comparison, unless the user chooses."""


class _Keys(Model):
    """The settings that only `balance` has."""

    hero: Annotated[list[str], Listed] = []


def balance(file: File = None, **settings: Any) -> Study:
    """Compare each new or changed hero with the boxed ones, and rank it.

    Args:
        file: A content file that holds the hero, or an experiment file.
        **settings: What to play, as for `run`, such as `players` and `policy`. `hero` names the heroes to judge.

    Returns:
        A `Study`, whose table has a row for each hero against each rival.

    Raises:
        InputError: A setting is wrong, no hero is new or changed, or the game is competitive.
    """
    return study_balance(file, settings, progress_notes())


def study_balance(file: File, flags: dict[str, Any], progress: Progress, default_parent: Path | None = None) -> Study:
    """Do the work of `balance`, reporting progress. Without `out`, any result folder goes in `default_parent`."""
    if file is not None and not is_experiment(read_toml(Path(file).expanduser()), game_named_in(flags)):
        others = flags.get("content") or []
        file, flags = None, flags | {"content": [*(others if isinstance(others, list | tuple) else [others]), file]}
    request = read_request("balance", _Keys, file, flags, progress, default_parent)
    experiment = request.experiment
    if experiment.game.info.competitive:
        word = experiment.game.metadata(experiment.content).entrant
        raise InputError(
            f"balance ranks the members of a team, and here each {word} plays for itself. "
            f"Use `lichsim run` and then `lichsim table DIR {word}s`, or {call('tune', target='even')}."
        )
    if getattr(experiment.options, "heroes", None):
        raise InputError(
            "heroes: balance chooses the lineups itself. "
            f"Name your hero with {setting('hero')}, and the size of a lineup with {setting('players')}."
        )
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
    """Return the keys of the heroes who are new, or who play differently from the box's."""
    game, content = request.experiment.game, request.experiment.content
    old, new = plays_as(game.boxed_content), plays_as(content)
    paths = {key: [game.info.hero_table, key] for key in game.metadata(content).heroes}
    return [key for key, path in paths.items() if value_at(old, path) != value_at(new, path)]


def _contenders(request: Request[_Keys]) -> tuple[list[str], list[str]]:
    """Return the heroes on trial, and the boxed ones that they are held against."""
    game, content = request.experiment.game, request.experiment.content
    metadata, boxed = game.metadata(content), game.metadata(game.boxed_content).heroes
    changed = _changed_heroes(request)
    names = {key: [piece.name] for key, piece in metadata.heroes.items()}
    heroes = (
        match_each(request.study_settings.hero, names, "hero")
        or [key for key in changed if key not in boxed]
        or changed
    )
    if not heroes:
        raise InputError(
            f"no hero is new or changed. Give a content file that has one, or name one with {setting('hero')}."
        )
    return heroes, [key for key in metadata.heroes if key in boxed and key not in heroes]


def _draw(table: pd.DataFrame) -> Any:
    from lichsim.workflows.studies.figures import balance_chart

    return balance_chart(table)

"""Judges whether a hero, a quest, a reward or a card is balanced, and finds the smallest fix if it is not."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.files import check_file, write_file
from lichsim.api.scenarios import TooManyCellsError
from lichsim.content.reading import read_toml
from lichsim.content.validation import validate
from lichsim.execution.dispatch import Dispatcher
from lichsim.execution.runner import Progress, progress_notes, run_experiment
from lichsim.experiment.content_files import changes_to_the_box, content_file
from lichsim.experiment.experiment import Experiment, File, game_named_in, is_experiment, merged_keys
from lichsim.store.new_files import numbered, write_new
from lichsim.store.writer import check_writable
from lichsim.text import some_of
from lichsim.workflows.balancing.card import card_text
from lichsim.workflows.balancing.details import details
from lichsim.workflows.balancing.entries import Keys, plan_trial
from lichsim.workflows.balancing.fixes import Fix, find_fix
from lichsim.workflows.balancing.rounds import UntilClear
from lichsim.workflows.balancing.side_games import SideGames
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Trial
from lichsim.workflows.balancing.verdicts import judge_designs
from lichsim.workflows.studies.knobs import moved
from lichsim.workflows.studies.request import Request, closing_words, read_request, with_notice
from lichsim.workflows.studies.study import Study

_PAGE_SUFFIXES = (".html", ".htm")
_MOST_NAMED = 12


def balance(file: File = None, **settings: Any) -> Study:
    """Rank each new or changed hero, quest, reward or card among the boxed ones, and fix any outside their range.

    Args:
        file: A content file that holds the design, or an experiment file.
        **settings: What to play, as for `run`, such as `players`, `policy` and `sweep`. `hero`, `quest`, `reward` or
            `card` names the designs to judge. `out` is a folder for the games, the page and the fix, or an .html file.
            `metric` names a column whose mean is compared, as for `Results.compare`.

    Returns:
        A `Study`. Its table has a row for each design against each rival, and its `content` is the text of the fixed
        content file, if there is a fix.

    Raises:
        InputError: A setting is wrong, or no design is new or changed.
    """
    return study_balance(file, settings, progress_notes())


def study_balance(
    file: File,
    flags: dict[str, Any],
    progress: Progress,
    default_parent: Path | None = None,
    announce: Callable[[list[str]], None] = lambda verdicts: None,
) -> Study:
    """Do the work of `balance`, reporting progress. Without `out`, any result folder goes in `default_parent`.

    `announce` gets the verdicts, which are the first findings, as soon as they are known.
    """
    page = None
    if Path(str(flags.get("out"))).suffix.lower() in _PAGE_SUFFIXES and not os.path.isdir(flags["out"]):  # noqa: PTH112
        page, flags = check_file(flags["out"], _PAGE_SUFFIXES), flags | {"out": None}
        check_writable(page.parent)
    request = _read(file, flags, progress, default_parent)
    with Dispatcher.of(request.experiment) as dispatcher:
        trial, experiment, even, passed_over = plan_trial(request, dispatcher)
        rounds = None if experiment.settings.games else UntilClear(experiment, trial)
        results = run_experiment(experiment, default_parent, progress, dispatcher, rounds)
        dataset, kind = results._dataset.measuring(trial.metric), trial.kind
        judgement = judge_designs(dataset, trial)
        keys = list(dict.fromkeys(design.key for design in trial.designs))
        verdicts = {key: list(judgement.in_words(trial, key)) for key in keys}
        announce([sentence for key in keys for sentence in verdicts[key]])
        games = SideGames(experiment, trial, dispatcher, progress)
        in_play = {key: details(dataset, games, key) for key in keys}
        directions = {kind.above: 1, kind.below: -1}
        words = {key: judgement.verdicts[Contender(key)][trial.lead].word or "" for key in keys}
        fixes = {key: find_fix(games, key, directions[word]) for key, word in words.items() if word in directions}

    game, moves = experiment.game, {name: move for fix in fixes.values() for name, move in fix.moves.items()}
    fixed = moved(experiment, moves)
    heading = ["From `lichsim balance`. It holds all that differs from the boxed game."]
    text = content_file(game, fixed, [*heading, *(fix.findings[0] for fix in fixes.values())]) if moves else None
    closing = closing_words(request, [experiment.content])
    fix_findings = {key: fixes[key].findings if key in fixes else [] for key in keys}
    findings = [
        *(sentence for key in keys for sentence in verdicts[key]),
        *(sentence for key in keys for sentence in (*fix_findings[key], *in_play[key])),
        *judgement.notes,
        *passed_over,
        *even.notes,
        *closing,
    ]
    draw = functools.partial(_draw, dataset, trial, fixes)
    fixed_file = page.with_name(f"{page.stem}-fixed.toml") if page else results.folder and results.folder / "fixed.toml"
    written = _write_once(fixed_file, text) if text and fixed_file else None
    if page := page or (results.folder and results.folder / "report.html"):
        from lichsim.workflows.balancing.page import Section, render

        sections = [
            Section(
                trial.pieces[key].name,
                card_text(game, experiment.content, (kind.table, key)),
                verdicts[key],
                in_play[key],
                fix_findings[key],
                card_text(game, fixed, (kind.table, key)) if key in fixes and fixes[key].moves else [],
            )
            for key in keys
        ]
        notes = [
            *_house_rules(experiment, trial),
            *passed_over[: bool(game.dealer and game.dealer.field)],
            *even.reasons,
            *capped_notes_on(dataset),
            *closing,
        ]
        write_file(page, render(dataset, sections, draw([trial.lead]), notes).encode())
    table = with_notice(trial.metric.named(judgement.table), request)
    return Study(table, findings, functools.partial(draw, list(trial.cells)), results, text, written, page)


def _read(file: File, flags: dict[str, Any], progress: Progress, default_parent: Path | None) -> Request[Keys]:
    """Read the request, whose file may hold content or an experiment."""
    if file is not None and not is_experiment(read_toml(Path(file).expanduser()), game_named_in(flags)):
        others = flags.get("content") or []
        file, flags = None, flags | {"content": [*(others if isinstance(others, list | tuple) else [others]), file]}
    read = functools.partial(
        read_request, "balance", Keys, file, progress=progress, default_parent=default_parent, takes_a_sweep=True
    )
    try:
        request = read(flags)
    except TooManyCellsError:
        # A large collection of heroes has too many lineups to list. The study chooses its own, so any one will do.
        if not (lineup := _any_lineup(file, flags)):
            raise
        request = read(flags | {"heroes": lineup})
        request = dataclasses.replace(
            request, experiment=dataclasses.replace(request.experiment, study={"heroes": None})
        )
    return request


def _any_lineup(file: File, flags: dict[str, Any]) -> list[str] | None:
    """Return a lineup of boxed heroes for the number of players that is asked for, unless the user named heroes."""
    kept, given = merged_keys(file, flags)
    game, written = game_named_in(kept | given), kept | given
    if written.get("heroes") or "heroes" not in game.options_model.model_fields:
        return None
    options = validate(game.options_model, {key: written[key] for key in ("players",) if key in written})
    return list(game.scenarios(game.boxed_content, options)[0].lineup)


def _house_rules(experiment: Experiment, trial: Trial) -> list[str]:
    """Return a sentence on the other changes to the box that held in a trial's games, if there were any."""
    changes = changes_to_the_box(experiment.game, experiment.content)
    names = [
        f"{table}.{key}" if isinstance(values, dict) else str(key)
        for table, values in changes.items()
        if table not in (trial.kind.table, experiment.game.info.hero_table) and isinstance(values, dict | list)
        for key in values
    ]
    return [f"The games also had these changes to the box: {some_of(names, _MOST_NAMED)}."] if names else []


def _write_once(path: Path, text: str) -> Path:
    """Write a new file, unless an earlier run wrote the same one. A file that the user has edited is left alone."""
    for name in itertools.takewhile(Path.is_file, numbered(path)):
        if name.read_bytes() == text.encode():
            return name
    return write_new(path, text.encode())


def _draw(dataset: Dataset, trial: Trial, fixes: Mapping[str, Fix], settings: Sequence[PlayedBy]) -> Any:
    from lichsim.workflows.balancing.chart import balance_chart

    return balance_chart(dataset, trial, {key: fix.gaps for key, fix in fixes.items()}, settings)

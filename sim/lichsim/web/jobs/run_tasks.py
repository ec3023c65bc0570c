"""The tasks that play many games. Each calls the workflow behind one command, and says which command that is."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lichsim.analysis.dataset import Dataset, UnanswerableError
from lichsim.analysis.figures import draw
from lichsim.analysis.findings import findings
from lichsim.analysis.open_seats import OpenSeats
from lichsim.analysis.overview import lead_kind, overview
from lichsim.analysis.statistics.claims import MARGIN
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import noticed
from lichsim.constants import SEPARATOR
from lichsim.errors import InputError
from lichsim.execution.results import Results, load
from lichsim.execution.runner import run_experiment
from lichsim.experiment.experiment import read_experiment
from lichsim.text import call
from lichsim.web.jobs.records import read_answer
from lichsim.web.jobs.work import Work
from lichsim.web.workspace import Workspace
from lichsim.workflows.balance import study_balance
from lichsim.workflows.calibrate import study_calibration
from lichsim.workflows.sensitivity import study_sensitivity
from lichsim.workflows.studies.study import Study
from lichsim.workflows.tune import study_tuning

RESULTS = Path("results")
_FIRST_ROUND, _FEWEST_A_CELL, _GROWTH, _MOST_FINDINGS = 250, 4, 4, 6


def _rounds(most: int, cells: int, played: int) -> list[int]:
    """Return the games of each cell after each round. The first round is over at once, and each is longer."""
    sizes = [most]
    while (fewer := sizes[0] // _GROWTH) >= max(_FEWEST_A_CELL, _FIRST_ROUND // cells):
        sizes.insert(0, fewer)
    return [size for size in sizes if size * cells > played] or [most]


def _in_sentences(answer: Answer) -> list[str]:
    found = findings(answer, answer.table, is_brief=True)[:_MOST_FINDINGS]
    return [f"{own.sentence} ({own.setting})" if own.setting else own.sentence for own in found]


def _with_names(table: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Return a table whose lineups are written with their heroes' names."""
    pieces = dataset.metadata.heroes

    def in_names(lineup: str) -> str:
        return ", ".join(pieces[key].name if key in pieces else key for key in lineup.split(SEPARATOR))

    return table.assign(lineup=table["lineup"].astype(str).map(in_names)) if "lineup" in table else table


def _figure(drawing: Callable[[], Figure]) -> Figure | None:
    """Return a figure, or None if these games allow none. The answer stands without it."""
    with contextlib.suppress(InputError):
        return drawing()
    return None


def _usual_kind(results: Results) -> str:
    dataset = results._dataset
    if kind := lead_kind(results._questions):
        return kind.name
    if dataset.is_competitive:
        return f"{dataset.metadata.entrant}s"
    return "lineups" if OpenSeats.of(dataset) else "difficulty"


def _answers(results: Results, kinds: list[str]) -> Iterator[Answer]:
    for kind in kinds:
        with contextlib.suppress(UnanswerableError):
            yield results._questions.ask(kind)


def _publish_run(work: Work, results: Results, settings: Mapping[str, Any], draws: bool, is_final: bool) -> None:
    """Publish what `run` would end with or, if the job names `kinds`, their findings and the first one's table."""
    dataset, kinds, again = results._dataset, work.details.get("kinds", []), f"results/again-{work.number}"
    if answers := list(_answers(results, kinds)):
        kind, table = answers[0].kind.name, answers[0].table
        sentences = [sentence for answer in answers for sentence in _in_sentences(answer)]
        calls = [call("run", **settings, out=again), call("table", again, kind)]
    else:
        kind, (sentences, table, _) = _usual_kind(results), overview(results._questions)
        calls = [call("run", **settings)]
    figure = _figure(functools.partial(results.plot, kind)) if draws else None
    extent: dict[str, Any] = {"results": str(work.number), "games": int(dataset.cells["games"].sum())}
    table = noticed(table, dataset.metadata.notice)
    work.publish(sentences, calls, table, figure, _with_names(table, dataset), is_final=is_final, **extent)


def run(work: Work) -> None:
    """Play in rounds, and publish the answer after each. Each is the one that `run` gives for that many games."""
    most, out = work.settings["games"], RESULTS / str(work.number)
    cells = len(read_experiment(None, work.settings).cells)
    for number, games in enumerate(_rounds(most, cells, read_answer(work.folder).games)):
        settings = work.settings | {"games": games}
        work.notes.clear()
        experiment = read_experiment(None, settings | {"out": out})
        results = run_experiment(experiment, progress=lambda done, _: work.progress(done, most * cells))
        if number == 0:
            # Drawing takes longer than the first round does.
            _publish_run(work, results, settings, draws=False, is_final=False)
        _publish_run(work, results, settings, draws=True, is_final=games == most)


def _publish_study(work: Work, study: Study, command: str, shown: list[str]) -> None:
    """Publish a study with these of its findings in view, and the others folded away."""
    results = study.results.folder.name if study.results and study.results.folder else ""
    made, details = {"page": study._page, "content": study._file}, [own for own in study.findings if own not in shown]
    work.publish(shown, [command], study.table, _figure(study.plot), files=made, results=results, details=details)


def calibrate(work: Work) -> None:
    """Fit a skill to a record or a log, and keep the group's profile. A rough fit is published first."""
    logs, out = work.details["logs"], Workspace(Path()).shelf("groups", work.job.game).unused(work.details["group"])
    command = call("calibrate", *logs, **work.settings)

    def announce(table: pd.DataFrame, findings: list[str]) -> None:
        work.publish([*findings[:1], "That is a first fit, on few games."], [], table, is_final=False)

    study = study_calibration(logs, work.settings | {"out": out}, work.progress, announce)
    # The account of a log says which plays were left out, which its owner must see.
    _publish_study(work, study, command, study.findings[: None if logs else 3])


def tune(work: Work) -> None:
    """Find the house rules that reach a target, or better cards for a deck."""
    study = study_tuning(None, dict(work.settings), work.progress, work.folder)
    _publish_study(work, study, call("tune", **work.settings), study.findings)


def sensitivity(work: Work) -> None:
    """Find the values that move a measure most."""
    study = study_sensitivity(None, work.settings | {"out": RESULTS / str(work.number)}, work.progress)
    _publish_study(work, study, call("sensitivity", **work.settings), study.findings[:3])


def balance(work: Work) -> None:
    """Judge a design. Its verdict is published before the search for a fix begins."""
    command, verdicts = call("balance", **work.settings), list[str]()

    def announce(sentences: list[str]) -> None:
        verdicts.extend(sentences)
        work.publish(verdicts[:2], [command], is_final=False)

    study = study_balance(None, work.settings | {"out": RESULTS / str(work.number)}, work.progress, None, announce)
    _publish_study(work, study, command, [*verdicts[:2], *study.findings[len(verdicts) :][:_MOST_FINDINGS]])


def compare(work: Work) -> None:
    """Compare the second of two result folders with the first. If the job has `sides`, it plays them first."""
    calls, folders = [], list(work.details.get("folders", []))
    for number, (name, content) in enumerate(work.details.get("sides", {}).items()):
        folders.append(f"results/{work.number}-{name}")
        settings = work.settings | {"content": content, "out": folders[-1]}

        def progress(done: int, total: int, before: int = number) -> None:
            work.progress(before * total + done, 2 * total)

        run_experiment(read_experiment(None, settings), progress=progress)
        calls.append(call("run", **settings))
    baseline, other = map(load, folders)
    first, second = work.details.get("names") or (name.replace("-", " ") for name in work.details["sides"])
    answer = other._questions.compare(None, baseline._dataset, None, MARGIN, (second, first))
    table, figure = noticed(answer.table, other._dataset.metadata.notice), _figure(lambda: draw(answer))
    calls.append(call("compare", *folders))
    shown = _with_names(table, other._dataset).rename(columns={"folder": "with"})
    rate = float(table["baseline_rate"].iloc[0]) if len(table) == 1 and "baseline_rate" in table else None
    sentences = _in_sentences(answer)
    moved = table.filter(like="flipped") if "flipped_to_win" in table else table[["difference"]]
    if "sides" in work.details and not moved.any(axis=None):
        sentences = ["Not one game ended differently, so the change was probably never in play at this table."]
    work.publish(sentences, calls, table, figure, shown, baseline_rate=rate)


def report(work: Work) -> None:
    """Write a result folder's report."""
    folder = work.details["folder"]
    page = load(folder).report(work.folder / "report.html")
    sentences = ["The report is ready. It is one file, which works without lichsim or a network."]
    work.publish(sentences, [call("report", folder)], files={"page": page}, results=Path(folder).name)


TASKS: dict[str, Callable[[Work], None]] = {
    task.__name__: task for task in (run, calibrate, tune, sensitivity, balance, compare, report)
}

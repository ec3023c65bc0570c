"""Lists past answers and runs, and starts a run's report, a replay, or a comparison of two."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lichsim.analysis.report.command import reproduction
from lichsim.errors import InputError
from lichsim.store.manifest import MANIFEST_NAME, Manifest, read_manifest
from lichsim.text import capitalized, listed
from lichsim.web.current import queue, workspace
from lichsim.web.jobs.records import Job
from lichsim.web.workspace import Shelf

pages = Blueprint("results", __name__, url_prefix="/results")
PICKS = {"win": "A typical win", "loss": "A typical loss", "closest": "The closest game"}
_A_PAGE = 30


class Run(NamedTuple):
    """A result folder, whether a page or a command made it."""

    name: str
    title: str
    manifest: Manifest
    made_at: float

    @property
    def settings(self) -> dict[str, str]:
        """The settings that it was played with, in words."""
        given = self.manifest.experiment.items()
        return {key: _in_words(value) for key, value in given if key not in ("game", "out") and value not in ({}, [])}


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {_in_words(inner)}" for key, inner in value.items())
    return listed(list(map(_in_words, value))) if isinstance(value, list) else str(value)


def _shelf() -> Shelf:
    return workspace().shelf("results", suffix="")


def _run(name: str, titles: dict[str, str]) -> Run:
    folder = _shelf().path(name)
    manifest, (number, _, side) = read_manifest(folder), name.partition("-")
    title = titles[number] + f" ({side.replace('-', ' ')})" * bool(side) if number in titles else name
    return Run(name, title, manifest, (folder / MANIFEST_NAME).stat().st_mtime)


def _titles() -> dict[str, str]:
    return {str(number): job.title for number, job in queue().jobs()}


def _runs(names: list[str]) -> Iterator[Run]:
    titles = _titles()
    for name in names:
        with contextlib.suppress(InputError):
            yield _run(name, titles)


@pages.get("")
def listing() -> str:
    """List the runs and the answers, the newest first."""
    shown = max(request.args.get("shown", _A_PAGE, int), 1)
    numbers, names = [number for number, job in queue().jobs() if job.task != "open"], list(_shelf().paths())
    more = shown + _A_PAGE if max(len(numbers), len(names)) > shown else None
    tickets = list(map(queue().ticket, numbers[:shown]))
    return render_template("results.html", tickets=tickets, runs=list(_runs(names[:shown])), more=more)


@pages.get("/<name>")
def run(name: str) -> str:
    """Show a run's settings, and what can be made of it."""
    found = _run(name, _titles())
    command, experiment_file = reproduction(found.manifest)
    tickets = list(queue().about("results", name))
    return render_template("run.html", run=found, command=command, file=experiment_file, picks=PICKS, tickets=tickets)


@pages.post("/<name>")
def ask(name: str) -> ResponseReturnValue:
    """Start a run's report, or the replay of one of its games."""
    found, pick = _run(name, _titles()), request.form.get("pick", "")
    task, words = ("replay", PICKS[pick]) if pick in PICKS else ("report", "Report")
    details, title = {"folder": f"results/{name}", "pick": pick}, f"{words}: {found.title}"
    job = Job(task=task, title=title, game=found.manifest.game, details=details, subject=("results", name))
    return redirect(url_for("answers.show", number=queue().submit(job)), 303)


@pages.post("")
def compare() -> ResponseReturnValue:
    """Compare two runs. The older one is the baseline."""
    runs = sorted((_run(name, _titles()) for name in request.form.getlist("run")[:3]), key=lambda own: own.made_at)
    if len(runs) != 2:
        raise InputError("a comparison takes two runs. Go back, and tick exactly two.")
    names, title = ["the earlier run", "the later run"], "Two runs compared"
    details = {"folders": [f"results/{own.name}" for own in runs], "names": names}
    uses = [
        f"{capitalized(name)}: {own.title} ({listed(list(own.manifest.policy_hashes))})."
        for name, own in zip(names, runs, strict=True)
    ]
    job = Job(task="compare", title=title, game=runs[0].manifest.game, details=details, uses=uses)
    return redirect(url_for("answers.show", number=queue().submit(job)), 303)

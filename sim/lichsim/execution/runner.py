"""Runs an experiment on all cores."""

import contextlib
import functools
import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

import numpy as np

from lichsim.analysis.dataset import Dataset
from lichsim.api.diagnostics import Severity
from lichsim.api.queries import say_doubts
from lichsim.execution.dispatch import Dispatcher
from lichsim.execution.probe_games import continuing
from lichsim.execution.results import Results
from lichsim.execution.resuming import check_folder, default_folder, named_folder, rounds
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.manifests import manifest_of
from lichsim.store.parts import Part, missing_spans
from lichsim.store.writer import check_writable

logger = logging.getLogger("lichsim")
Progress = Callable[[int, int], None]
"""A function that is told how many games are done, and how many there are in all."""

_SECONDS_BETWEEN_NOTES = 60


def progress_notes() -> Progress:
    """Return a `Progress` that logs a note once a minute."""
    last_note = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last_note
        if time.monotonic() > last_note + _SECONDS_BETWEEN_NOTES:
            last_note = time.monotonic()
            logger.warning("%s of %s games are played.", f"{done:,}", f"{total:,}")

    return report


class Rounds(Protocol):
    """Decides how many games each cell gets, for a study that plays until its answer is clear."""

    def first(self) -> list[int]:
        """Return the games of each cell in the first round."""

    def after(self, dataset: Dataset) -> list[int]:
        """Return the games that each cell should have in all, given those so far. Asking for no more ends the run."""


def run_experiment(
    experiment: Experiment,
    default_parent: Path | None = None,
    progress: Progress = lambda done, total: None,
    dispatcher: Dispatcher | None = None,
    study_rounds: Rounds | None = None,
) -> Results:
    """Play the games that the result folder still lacks, and return all the results.

    If the experiment names no folder, one is found or made under `default_parent`. Without that too, nothing is
    written.
    """
    with contextlib.ExitStack() as held:
        dispatcher = dispatcher or held.enter_context(Dispatcher.of(experiment))
        manifest, out = manifest_of(experiment), experiment.settings.out
        if study_rounds:
            manifest = manifest.with_plan(study_rounds.first())
        # A folder that holds the same games keeps its own manifest, so that its stored parts stay valid.
        manifest_in = functools.partial(continuing, wanted=manifest, experiment=experiment, dispatcher=dispatcher)
        if out is not None:
            manifest = manifest_in(out)
            check_folder(out, manifest)
        elif default_parent is not None:
            check_writable(default_parent)
        cautions = [*filter(None, [manifest.guide.notice]), *manifest.cautions]
        say_doubts(manifest.assumptions, cautions, experiment.diagnostics(Severity.HAZARD))
        dispatcher.warm_up(experiment)
        writer = None
        if out is not None:
            writer = held.enter_context(named_folder(out, manifest))
        elif default_parent is not None:
            writer = held.enter_context(default_folder(default_parent, manifest, manifest_in))
        manifest = writer.manifest if writer else manifest
        parts, run_id = writer.parts if writer else [], manifest.run_id()
        keep = writer.add if writer else parts.append

        def plans() -> Iterator[list[int]]:
            """Yield the games that each cell needs, round by round. A study or a precision may take several rounds."""
            nonlocal manifest
            yield from rounds(manifest, parts)
            while study_rounds and (more := study_rounds.after(Dataset(manifest, parts))) != manifest.games_by_cell:
                manifest = manifest.with_plan(more)
                if writer:
                    writer.ask_for_more(manifest)
                yield more

        for number, wanted in enumerate(plans()):
            if writer:
                writer.use_spare_games(wanted)
            done = sum(map(_games_in, parts))
            if writer and done and number == 0:
                logger.warning("%s already holds %s of these games.", writer.folder, f"{done:,}")
            if missing := missing_spans(parts, wanted):
                total = done + sum(span.games for span in missing)
                progress(done, total)
                played = dispatcher.play(experiment, run_id, missing, manifest.columns)
                for part in held.enter_context(contextlib.closing(played)):
                    keep(part)
                    done += _games_in(part)
                    progress(done, total)
        if writer:
            writer.finish(wanted)
    dataset = Dataset(manifest, parts)
    if manifest.precision and (short := np.count_nonzero(~dataset.is_precise())):
        logger.warning(
            "%s of these cells reached the limit of %s games before that precision.", short, f"{manifest.games:,}"
        )
    return Results(dataset, writer.folder if writer else None)


def _games_in(part: Part) -> int:
    return sum(span.games for span in part.spans)

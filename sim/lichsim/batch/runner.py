"""Running an experiment on all cores."""

import contextlib
import logging
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.analysis.precision import next_look
from lichsim.analysis.results import Results
from lichsim.analysis.source import Source
from lichsim.batch.dispatch import Dispatcher
from lichsim.batch.experiment import Experiment, read_experiment
from lichsim.batch.manifests import manifest_of
from lichsim.store.manifest import Manifest
from lichsim.store.parts import Part, missing_spans
from lichsim.store.writer import check_folder, folder_for, open_folder, save_part

logger = logging.getLogger("lichsim")
Progress = Callable[[int, int], None]
"""Told the games done and the games in all."""

_SECONDS_BETWEEN_NOTES = 60


def run(experiment: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play an experiment and return its results.

    `experiment` is a TOML file. `settings` override it, in the words of `lichsim run`'s flags:
    `run(heroes=["thrall", "jaina"], difficulty="all", games=5000)`. Without `out`, nothing is written.
    """
    return run_experiment(read_experiment(experiment, settings), progress=progress_notes())


def progress_notes() -> Progress:
    last_note = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last_note
        if time.monotonic() > last_note + _SECONDS_BETWEEN_NOTES:
            last_note = time.monotonic()
            logger.warning("%s of %s games are played.", f"{done:,}", f"{total:,}")

    return report


def run_experiment(
    experiment: Experiment, default_parent: Path | None = None, progress: Progress = lambda done, total: None
) -> Results:
    """If the experiment names no folder, one is found or made under `default_parent`, if that is given."""
    with contextlib.ExitStack() as held:
        dispatcher = held.enter_context(Dispatcher.of(experiment))
        manifest, folder = manifest_of(experiment), experiment.settings.out
        if folder is None and default_parent is not None:
            folder = folder_for(manifest, default_parent)
        if folder is not None:
            check_folder(folder, manifest)
        cautions = [*filter(None, [manifest.guide.notice]), *manifest.cautions]
        say_doubts(manifest.assumptions, cautions, experiment.hazards())
        dispatcher.warm_up(experiment)
        parts = [] if folder is None else held.enter_context(open_folder(folder, manifest))
        done, run_id = sum(span.games for part in parts for span in part.spans), manifest.run_id()
        if done:
            logger.warning("%s already holds %s of these games.", folder, f"{done:,}")
        for wanted in _rounds(manifest, parts):
            missing = missing_spans(parts, wanted)
            total = done + sum(span.games for span in missing)
            if missing:
                progress(done, total)
                for part in held.enter_context(contextlib.closing(dispatcher.play(experiment, run_id, missing))):
                    parts.append(part if folder is None else save_part(folder, part))
                    done += sum(span.games for span in part.spans)
                    progress(done, total)
    source = Source(manifest, parts)
    if manifest.precision and (short := np.count_nonzero(~source.is_precise())):
        logger.warning("%s of these cells reached %s games before that precision.", short, f"{manifest.games:,}")
    return Results(source, folder)


def say_doubts(assumptions: list[str], cautions: list[str], hazards: list[str]) -> None:
    if assumptions:
        logger.warning(
            "These results rest on assumed values: %s. See `lichsim show assumptions`.", "; ".join(assumptions)
        )
    for sentence in (*cautions, *(f"Games may be stopped unfinished, as capped. {hazard}" for hazard in hazards)):
        logger.warning("%s", sentence)


def _rounds(manifest: Manifest, parts: list[Part]) -> Iterator[list[int]]:
    """How many games each cell needs, round by round. The caller adds a round's parts before it asks for the next.

    A round is decided by the rows before it alone, so neither workers nor interruptions change where a cell stops.
    """
    most, precision = manifest.games, manifest.precision
    if precision is None:
        yield [most] * len(manifest.cells)
        return
    had, wanted = [0] * len(manifest.cells), [next_look(0, 0, precision, most)] * len(manifest.cells)
    while wanted != had:
        yield wanted
        had, won = wanted, Source(manifest, parts).won
        wanted = [next_look(int(won[cell][:games].sum()), games, precision, most) for cell, games in enumerate(had)]

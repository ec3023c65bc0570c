"""Running an experiment on all cores."""

import contextlib
import logging
import math
import os
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from lichsim.analysis.precision import next_look
from lichsim.analysis.results import Results
from lichsim.analysis.source import Source
from lichsim.batch.chunks import (
    CHUNK_SECONDS,
    MOST_GAMES_A_CHUNK,
    Chunk,
    play_chunk,
    seconds_a_game,
    split_spans,
)
from lichsim.batch.experiment import Experiment, read_experiment
from lichsim.batch.manifests import manifest_of, shared_schema
from lichsim.core.errors import RunError
from lichsim.store.manifest import Manifest
from lichsim.store.parts import Part, Span, missing_spans
from lichsim.store.writer import check_folder, open_folder, save_part

logger = logging.getLogger("lichsim")
Progress = Callable[[int, int], None]
"""Told the games done and the games in all."""

_SECONDS_BETWEEN_NOTES = 60
_WORTH_STARTING_WORKERS = 3.0
"""Seconds of play. Anything shorter is over before workers would be up."""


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
    """If the experiment names no folder, one is made under `default_parent`, if that is given."""
    manifest, folder = manifest_of(experiment), experiment.settings.out
    if folder is None and default_parent is not None:
        extent = f"{manifest.games}" + f"-within-{manifest.precision}" * bool(manifest.precision)
        folder = default_parent / f"{manifest.game}-{manifest.run_id()[:8]}-{extent}"
    if folder is not None:
        check_folder(folder, manifest)
    say_doubts(manifest.assumptions, manifest.cautions, experiment.hazards())
    seconds = seconds_a_game(experiment)
    with contextlib.ExitStack() as held:
        parts = [] if folder is None else held.enter_context(open_folder(folder, manifest))
        done = sum(span.games for part in parts for span in part.spans)
        if done:
            logger.warning("%s already holds %s of these games.", folder, f"{done:,}")
        for wanted in _rounds(manifest, parts):
            missing = missing_spans(parts, wanted)
            total = done + sum(span.games for span in missing)
            if missing:
                progress(done, total)
                for part in play_spans(experiment, manifest.run_id(), missing, seconds):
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


def play_spans(
    experiment: Experiment, run_id: str, spans: list[Span], seconds: dict[str, float], more_follow: bool = False
) -> Iterator[Part]:
    """If `more_follow`, workers are worth starting for less."""
    cells, settings = experiment.cells, experiment.settings
    expected = sum(span.games * seconds[cells[span.cell].policy] for span in spans)
    jobs = settings.jobs or (
        joblib.cpu_count() if expected > _WORTH_STARTING_WORKERS / (10 if more_follow else 1) else 1
    )
    chunk_seconds = min(CHUNK_SECONDS, expected / jobs)
    sizes = [
        max(1, min(MOST_GAMES_A_CHUNK, math.ceil(chunk_seconds / max(seconds[cell.policy], 1e-9)))) for cell in cells
    ]
    schema = shared_schema(experiment)
    chunks = (
        Chunk(
            run_id,
            experiment.game.name,
            {cells[span.cell].variant: experiment.contents[cells[span.cell].variant] for span in group},
            schema,
            settings.seed,
            {span.cell: cells[span.cell] for span in group},
            group,
        )
        for group in split_spans(spans, sizes)
    )
    try:
        # joblib keeps its workers unless their initializer changes, and they would keep a user's old modules.
        users_code = sorted({policy.source_hash for cell in cells for policy in cell.policies if not policy.trusted})
        workers = joblib.Parallel(
            jobs, return_as="generator_unordered", batch_size=1, initializer=len, initargs=(users_code,)
        )
        yield from workers(map(joblib.delayed(play_chunk), chunks))
    except pickle.PicklingError as error:
        raise RunError(
            "the policy refers to something that cannot be sent to a worker, such as an open file. "
            "Remove that, or give jobs=1."
        ) from error
    except BrokenExecutor as error:
        raise RunError(
            "a worker process died, perhaps for lack of memory. Finished parts are kept; run again to go on."
        ) from error

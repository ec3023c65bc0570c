"""Running an experiment on all cores."""

import contextlib
import logging
import math
import os
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import joblib

from lichsim.analysis.results import Results
from lichsim.batch.chunks import (
    CHUNK_SECONDS,
    MOST_GAMES_A_CHUNK,
    Chunk,
    play_chunk,
    seconds_a_game,
    split_spans,
)
from lichsim.batch.experiment import Experiment, read_experiment
from lichsim.core.errors import RunError
from lichsim.store.parts import Part, Span, missing_spans
from lichsim.store.writer import check_folder, open_folder, save_part

logger = logging.getLogger("lichsim")
Progress = Callable[[int, int], None]
"""Told the games done and the games in all."""

_WORTH_STARTING_WORKERS = 3.0
"""Seconds of play. Anything shorter is over before workers would be up."""


def run(experiment: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play an experiment and return its results.

    `experiment` is a TOML file. `settings` override it, in the words of `lichsim run`'s flags:
    `run(heroes=["thrall", "jaina"], difficulty="all", games=5000)`. Without `out`, nothing is written.
    """
    return run_experiment(read_experiment(experiment, settings))


def run_experiment(
    experiment: Experiment, default_parent: Path | None = None, progress: Progress | None = None
) -> Results:
    """If the experiment names no folder, one is made under `default_parent`, if that is given."""
    manifest, folder = experiment.manifest(), experiment.settings.out
    if folder is None and default_parent is not None:
        folder = default_parent / f"{manifest.game}-{manifest.run_id()[:8]}-{manifest.games}"
    if folder is not None:
        check_folder(folder, manifest)
    if manifest.assumptions:
        logger.warning(
            "These results rest on assumed values: %s. See `lichsim show assumptions`.",
            "; ".join(manifest.assumptions),
        )
    seconds = seconds_a_game(experiment)
    with contextlib.ExitStack() as held:
        parts = [] if folder is None else held.enter_context(open_folder(folder, manifest))
        missing = missing_spans(parts, len(experiment.cells), manifest.games)
        total = len(experiment.cells) * manifest.games
        done = total - sum(span.games for span in missing)
        if done:
            logger.warning("%s already holds %s of these %s games.", folder, f"{done:,}", f"{total:,}")
        report = progress if progress and missing else lambda done, total: None
        report(done, total)
        for part in _play(experiment, manifest.run_id(), missing, seconds):
            parts.append(part if folder is None else save_part(folder, part))
            done += sum(span.games for span in part.spans)
            report(done, total)
    return Results(manifest, parts, folder)


def _play(experiment: Experiment, run_id: str, spans: list[Span], seconds: dict[str, float]) -> Iterator[Part]:
    cells, settings = experiment.cells, experiment.settings
    expected = sum(span.games * seconds[cells[span.cell].policy] for span in spans)
    jobs = settings.jobs or (joblib.cpu_count() if expected > _WORTH_STARTING_WORKERS else 1)
    chunk_seconds = min(CHUNK_SECONDS, expected / jobs)
    sizes = [
        max(1, min(MOST_GAMES_A_CHUNK, math.ceil(chunk_seconds / max(seconds[cell.policy], 1e-9)))) for cell in cells
    ]
    chunks = (
        Chunk(
            run_id,
            experiment.game.name,
            experiment.content,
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

"""Plays an experiment."""

import os
from typing import Any

from lichsim.analysis.results import Results
from lichsim.execution.runner import progress_notes, run_experiment
from lichsim.experiment.experiment import read_experiment


def run(experiment: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play an experiment and return its results.

    `experiment` is a TOML file. `settings` override it, in the words of `lichsim run`'s flags:
    `run(heroes=["thrall", "jaina"], difficulty="all", games=5000)`. Without `out`, nothing is written.
    """
    return run_experiment(read_experiment(experiment, settings), progress=progress_notes())

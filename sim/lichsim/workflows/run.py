"""Plays an experiment."""

import os
from typing import Any

from lichsim.execution.results import Results
from lichsim.execution.runner import progress_notes, run_experiment
from lichsim.experiment.experiment import read_experiment


def run(experiment: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play an experiment and return its results.

    Args:
        experiment: A TOML file that describes the experiment.
        **settings: The same keys as in such a file, which they override, as in `run(heroes=["thrall", "jaina"],
            difficulty="all", games=5000)`. Without `out`, nothing is written.

    Returns:
        The results, with one row for each game.

    Raises:
        InputError: A setting or a file is wrong. No game has been played.
        RunError: The run could not be finished. If it has a folder, the same call goes on from there.
    """
    return run_experiment(read_experiment(experiment, settings), progress=progress_notes())

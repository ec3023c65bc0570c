"""The shell commands with which a reader of the report gets the same games and the same report."""

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.repeat import repeat_call
from lichsim.store.manifest import Manifest
from lichsim.text import call, for_shell

_NEW_FOLDER = "results/again"


def reproduction(manifest: Manifest, out: str | None = None) -> tuple[str, str | None]:
    """Return the shell command that plays a run again, and the text of the experiment file that it reads, if any."""
    command, experiment_file = repeat_call(manifest.command, manifest.settings_to_repeat() | {"out": out})
    return for_shell(command), experiment_file


def commands_to_repeat(dataset: Dataset) -> tuple[list[str], str | None]:
    """Return the commands that play these games again and report on them, and the text of any file that they need."""
    play, experiment_file = reproduction(dataset.manifest, _NEW_FOLDER)
    return [play, for_shell(call("report", _NEW_FOLDER, where=dataset.conditions))], experiment_file

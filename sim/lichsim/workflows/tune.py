"""Finds the smallest changes to the content that bring the win rate to a target."""

import logging
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lichsim.api.diagnostics import Severity
from lichsim.api.queries import assumptions_behind, say_doubts
from lichsim.content.names import fold
from lichsim.content.validation import Listed, Model, Whole, share
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.content_files import content_file
from lichsim.experiment.experiment import File
from lichsim.store.new_files import numbered, write_new
from lichsim.text import setting
from lichsim.workflows.studies.edits import MOST_STEPS
from lichsim.workflows.studies.equalize import Equalizer
from lichsim.workflows.studies.rate_tuner import RateTuner
from lichsim.workflows.studies.request import read_request, with_notice
from lichsim.workflows.studies.study import Study
from lichsim.workflows.train import check_new_file

logger = logging.getLogger("lichsim")
EVEN = "even"


def _target(value: Any) -> float:
    return 0 if fold(str(value)) == EVEN else share(value, 0.01, 0.99)


class _Keys(Model):
    """The settings that only `tune` has."""

    target: Annotated[float | None, BeforeValidator(_target)] = None
    """The win rate to reach, or 0 to give every entrant an even share."""
    match: str | None = None
    """The difficulty whose win rate in the boxed game is the target."""
    tolerance: Annotated[float, BeforeValidator(lambda value: share(value, 0.002, 0.25))] = 0.02
    knobs: Annotated[list[str], Listed] = []
    steps: Annotated[Whole, Field(ge=1, le=MOST_STEPS)] = 3
    budget: Annotated[Whole, Field(ge=100, le=10**10)] = 120_000


def tune(
    experiment: File = None, *, target: float | str | None = None, match: str | None = None, **settings: Any
) -> Study:
    """Search for the smallest edit that brings the win rate to a target.

    Args:
        experiment: An experiment file that says what to play.
        target: The win rate to reach, such as 0.6. In a competitive game, "even" asks for equal win rates for all.
        match: Instead of `target`, a difficulty. The target is then the same table's win rate there, in the boxed game.
        **settings: What to play, as for `run`. Besides, `knobs` says what may change and `steps` how far, `tolerance`
            how near the target is near enough, and `budget` the most games to play. `out` is a new file for the edit.

    Returns:
        A `Study`, whose `content` is the winning edit as the text of a content file, or None if none was found.

    Raises:
        InputError: A setting is wrong, or the file `out` exists already.
    """
    return study_tuning(experiment, {"target": target, "match": match, **settings}, progress_notes())


def study_tuning(file: File, flags: dict[str, Any], progress: Progress, default_folder: Path | None = None) -> Study:
    """Do the work of `tune`, reporting progress. Without `out`, the edit is written in any `default_folder`."""
    if flags.get("games") is not None:
        raise InputError(
            f"games: tune decides how many games each edit gets. Limit the total with {setting('budget')}."
        )
    if (flags.get("target") is None) == (flags.get("match") is None):
        raise InputError(
            f"tune needs one aim. Give either a win rate, as in {setting('target', 0.6)}, "
            f"or a difficulty to be as hard as, as in {setting('match', 'heroic')}."
        )
    request = read_request("tune", _Keys, file, flags, progress, every_level=False)
    experiment, keys = request.experiment, request.study_settings
    # An experiment file's own `out` is a result folder.
    is_named = flags.get("out") is not None
    out = experiment.settings.out if is_named else default_folder and default_folder / "tuned.toml"
    if out:
        check_new_file(
            out if is_named else next(path for path in numbered(out) if not os.path.lexists(path)), ".toml", "the edits"
        )
    with Dispatcher.of(experiment) as dispatcher:
        tuner, game = (Equalizer if keys.target == 0 else RateTuner)(request, dispatcher), experiment.game
        say_doubts(
            assumptions_behind(game, experiment.content, experiment.scenarios()),
            [],
            experiment.diagnostics(Severity.HAZARD),
        )
        tuner.run()
        table, text, written = with_notice(tuner.table(), request), None, None
    findings, winner = list(tuner.findings(table)), tuner.winner
    progress(tuner.games, tuner.games)
    if winner is not None:
        heading = ["From `lichsim tune`. It holds all that differs from the boxed game.", *findings[:2]]
        text = content_file(game, tuner.edits.content_of(winner), heading)
        written = write_new(out, text.encode()) if out else None
        if is_named and written != out:
            logger.warning("Something else wrote %s during the search, so the edit is in %s.", out, written)
    return Study(table, findings, tuner.drawing(table), None, text, written)

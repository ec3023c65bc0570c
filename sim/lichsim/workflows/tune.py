"""Finds the smallest changes to the content that bring the win rate, or a mean, to a target."""

import contextlib
import dataclasses
import logging
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lichsim.analysis.metrics import WIN_RATE
from lichsim.api.diagnostics import Severity
from lichsim.api.queries import assumptions_behind, say_doubts
from lichsim.content.names import fold
from lichsim.content.validation import Listed, Model, Whole, share, validate
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.content_files import content_file
from lichsim.experiment.experiment import File
from lichsim.store.new_files import numbered, write_new
from lichsim.text import setting
from lichsim.workflows.studies import deck_advice
from lichsim.workflows.studies.edits import MOST_STEPS
from lichsim.workflows.studies.equalize import Equalizer
from lichsim.workflows.studies.rate_tuner import RateTuner
from lichsim.workflows.studies.request import Request, StudyKeys, read_request, with_notice
from lichsim.workflows.studies.study import Study
from lichsim.workflows.train import check_new_file

logger = logging.getLogger("lichsim")
EVEN, BEST = "even", "best"
USUAL_BUDGET = 120_000


def _target(value: Any) -> float:
    return 0 if fold(str(value)) == EVEN else share(value, 0.01, 0.99)


class _Keys(StudyKeys):
    """The settings that only `tune` has. How its target and its tolerance are read depends on the metric."""

    target: Any = None
    match: str | None = None
    """The difficulty whose win rate in the boxed game is the target."""
    tolerance: Any = None
    knobs: Annotated[list[str], Listed] = []
    steps: Annotated[Whole, Field(ge=1, le=MOST_STEPS)] = 3
    budget: Annotated[Whole, Field(ge=100, le=10**10)] = USUAL_BUDGET


class _ShareKeys(_Keys):
    target: Annotated[float | None, BeforeValidator(_target)] = None
    """The win rate to reach, or 0 to give every entrant an even share."""
    tolerance: Annotated[float, BeforeValidator(lambda value: share(value, 0.002, 0.25))] = 0.02


class _MeanKeys(_Keys):
    target: Annotated[float | None, Field(allow_inf_nan=False)] = None
    tolerance: Annotated[float | None, Field(gt=0, allow_inf_nan=False)] = None


class _DeckKeys(Model):
    """The settings of a search for a better deck."""

    target: str
    owned: Path | None = None
    budget: Annotated[Whole, Field(ge=deck_advice.LEAST_BUDGET, le=10**10)] = deck_advice.USUAL_BUDGET


def _is_a_rate(target: Any) -> bool:
    """Return whether a target reads as a win rate. In a campaign, any other is a number of games won."""
    with contextlib.suppress(ValueError):
        return _target(target) < 1
    return False


def _read(file: File, flags: dict[str, Any], progress: Progress) -> Request[Any]:
    request = read_request("tune", _Keys, file, flags, progress, every_level=False)
    keys, metric = request.study_settings, request.metric
    if keys.metric is None and keys.target is not None and _is_a_rate(keys.target):
        metric = WIN_RATE
    if fold(str(keys.target)) == EVEN and not metric.is_win_rate:
        raise InputError(f"target: only wins can be shared evenly. Give a number, or leave out {setting('metric')}.")
    given = {"budget": USUAL_BUDGET // request.experiment.game.info.games_a_row} | keys.model_dump(exclude_unset=True)
    keys = validate(_ShareKeys if metric.is_share else _MeanKeys, given)
    return dataclasses.replace(request, study_settings=keys, metric=metric)


def tune(
    experiment: File = None, *, target: float | str | None = None, match: str | None = None, **settings: Any
) -> Study:
    """Search for the smallest edit that brings the win rate to a target.

    Args:
        experiment: An experiment file that says what to play.
        target: The win rate to reach, such as 0.6, or with `metric` the mean to reach. In a competitive game, "even"
            asks for equal win rates for all. In the card game, "best" asks which cards the first deck should swap.
        match: Instead of `target`, a difficulty. The target is then the same table's win rate there, in the boxed game.
        **settings: What to play, as for `run`. Besides, `knobs` says what may change and `steps` how far, `tolerance`
            how near the target is near enough, and `budget` the most games to play. `out` is a new file for the edit.
            `metric` names a column whose mean is tuned, such as "turns". With "best", `owned` is a list of the cards
            that may be used.

    Returns:
        A `Study`, whose `content` is the winning edit as the text of a content file or a deck list, or None if none
        was found.

    Raises:
        InputError: A setting is wrong, or the file `out` exists already.
    """
    return study_tuning(experiment, {"target": target, "match": match, **settings}, progress_notes())


def _file_for(request: Request[Any], flags: dict[str, Any], usual: Path | None, suffix: str, what: str) -> Path | None:
    """Return where the winner goes. Raises InputError, before any game is played, if it cannot be written there."""
    # An experiment file's own `out` is a result folder.
    if flags.get("out") is not None and (out := request.experiment.settings.out):
        check_new_file(out, suffix, what)
        return out
    if usual:
        check_new_file(next(path for path in numbered(usual) if not os.path.lexists(path)), suffix, what)
    return usual


def _write(out: Path | None, text: str, flags: dict[str, Any]) -> Path | None:
    written = write_new(out, text.encode()) if out else None
    if flags.get("out") is not None and written != out:
        logger.warning("Something else wrote %s during the search, so the winner is in %s.", out, written)
    return written


def _study_deck(file: File, flags: dict[str, Any], progress: Progress, default_folder: Path | None) -> Study:
    """Find the swaps that make the first deck win most."""
    for key in _Keys.model_fields.keys() - _DeckKeys.model_fields.keys():
        if flags.get(key) is not None:
            raise InputError(f"{key}: the advice on a deck does not take this. Leave it out.")
    request = read_request("tune", _DeckKeys, file, flags, progress, every_level=False)
    game, owned = request.experiment.game, request.study_settings.owned
    if game.deck_builder is None:
        raise InputError(f"target: {game.info.name} has no decks to improve. Give a win rate, such as 60%.")
    if len(request.skills) > 1:
        raise InputError("policy: the advice on a deck is for one player. Give one policy, and one rate of mistakes.")
    out = _file_for(request, flags, default_folder and default_folder / "tuned.txt", ".txt", "the deck list")
    with Dispatcher.of(request.experiment) as dispatcher:
        advisor = deck_advice.DeckAdvisor(request, dispatcher, owned and owned.expanduser())
        findings = list(advisor.findings(*advisor.run()))
    progress(advisor.sampler.games, advisor.sampler.games)
    table, text = with_notice(advisor.table(), request), advisor.as_list(["From `lichsim tune`.", findings[0]])

    def draw() -> Any:
        from lichsim.workflows.studies.figures import swaps_chart

        return swaps_chart(table)

    return Study(table, findings, draw, None, text, _write(out, text, flags) if text else None)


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
    if fold(str(flags.get("target"))) == BEST:
        return _study_deck(file, flags, progress, default_folder)
    if flags.get("owned") is not None:
        raise InputError(f"owned: this limits the advice on a deck. Give {setting('target', BEST)}, or leave it out.")
    request = _read(file, {key: value for key, value in flags.items() if key != "owned"}, progress)
    experiment, keys = request.experiment, request.study_settings
    out = _file_for(request, flags, default_folder and default_folder / "tuned.toml", ".toml", "the edits")
    with Dispatcher.of(experiment) as dispatcher:
        tuner, game = (
            (Equalizer if keys.target == 0 and request.metric.is_win_rate else RateTuner)(request, dispatcher),
            experiment.game,
        )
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
        written = _write(out, text, flags)
    return Study(request.metric.named(table), findings, tuner.drawing(table), None, text, written)

"""Trains a policy's weights: checks the request, runs the policy's trainer, and keeps the result."""

import contextlib
import dataclasses
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import joblib
from filelock import FileLock, Timeout
from pydantic import Field

from lichsim.api.policies import find_policy, policies_for
from lichsim.api.registry import find_game
from lichsim.api.training import FIRST_TRAINING_SEED, Training
from lichsim.content.validation import Whole, validate
from lichsim.errors import InputError, RunError
from lichsim.experiment.layers import read_content
from lichsim.experiment.settings import SharedSettings
from lichsim.store.new_files import numbered, write_new
from lichsim.text import setting

SHIPPED = "shipped"
_CHECKPOINT = ".checkpoint"


class _Settings(SharedSettings):
    """The settings of a training."""

    policy: str | None = None
    games: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    seed: Annotated[Whole, Field(ge=0, lt=FIRST_TRAINING_SEED)] = 0
    start: str | None = None


def check_new_file(out: Path, suffix: str, what: str) -> None:
    """Refuse a file that has the wrong suffix, exists already or cannot be written. `what` is what it would hold."""
    if out.suffix.lower() != suffix:
        raise InputError(f"out: {what} go in a {suffix} file, unlike {out}.")
    if os.path.lexists(out):
        raise InputError(f"{out} exists already. Choose another {setting('out')}, or remove it.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise InputError(f"cannot write to {out.parent}: {error.strerror}. Choose another {setting('out')}.") from None


def _writing_to(training: Training, out: Path) -> Training:
    """Return the training with its checkpoint beside the file `out`."""
    return dataclasses.replace(training, checkpoint=out.with_name(out.name + _CHECKPOINT))


def _default_names(training: Training, usual: Path) -> Iterator[Path]:
    """Yield the files that a training with no `out` may use: any that it began before, and then unused ones."""
    begun = sorted(path.with_suffix("") for path in usual.parent.glob(f"{usual.stem}*{usual.suffix}{_CHECKPOINT}"))
    yield from (out for out in begun if _writing_to(training, out).has_own_checkpoint())
    check_new_file(usual, usual.suffix, "this policy's weights")
    for out in numbered(usual):
        if not os.path.lexists(out) and not os.path.lexists(_writing_to(training, out).checkpoint):
            yield out


@contextlib.contextmanager
def _reserved(names: Iterator[Path]) -> Iterator[Path]:
    """Hold the first of these files that no other training holds, so that two never share a checkpoint."""
    for out in names:
        lock_file = out.with_name(f".{out.name}.lock")
        try:
            held = FileLock(lock_file, blocking=False).acquire()
        except Timeout:
            continue
        except OSError as error:
            raise InputError(
                f"cannot write to {out.parent}: {error.strerror}. Choose another {setting('out')}."
            ) from None
        with held:
            try:
                yield out
            finally:
                with contextlib.suppress(OSError):
                    lock_file.unlink()
        return
    raise InputError(f"another training is writing to {out}. Wait for it, or choose another {setting('out')}.")


def train(flags: Mapping[str, Any], report: Callable[[int, int, str], None]) -> tuple[str, bool]:
    """Train a policy, and return the name under which the new weights play, and whether they equal the shipped ones."""
    settings = validate(_Settings, {key: value for key, value in flags.items() if value is not None})
    game = find_game(settings.game)
    policy = find_policy(settings.policy or game.info.strongest, game)
    name, _, argument = policy.name.partition(":")
    if policy.trainer is None:
        trainable = ", ".join(key for key, other in policies_for(game).items() if other.trainer) or "none"
        raise InputError(f"the policy '{name}' has no weights to train. In {game.info.name}, these have: {trainable}.")
    if argument:
        raise InputError(
            f"policy: give just '{name}'. To go on from some weights, name their file with {setting('start')}."
        )
    trainer, content = policy.trainer(), read_content(game, settings.content, settings.set)
    start = None if settings.start is None else Path(settings.start).expanduser()
    if settings.start == SHIPPED:
        start = trainer.shipped
    elif start is not None:
        trainer.read(start)
    games, least = settings.games or trainer.games, trainer.least_games(content)
    if games < least:
        raise InputError(
            f"games: one step of this training takes {least:,} games. Give {setting('games', least)} or more."
        )
    training = Training(name, content, settings.seed, games, settings.jobs or joblib.cpu_count(), start, Path(), report)
    if settings.out:
        check_new_file(settings.out, trainer.shipped.suffix, "this policy's weights")
    usual = Path(f"{name}-weights{trainer.shipped.suffix}")
    with _reserved(iter([settings.out]) if settings.out else _default_names(training, usual)) as out:
        training = _writing_to(training, out)
        weights = trainer.train(training)
        try:
            out = write_new(out, weights)
        except OSError as error:
            raise RunError(f"cannot write {out}: {error.strerror}. The same command goes on from there.") from None
        training.checkpoint.unlink(missing_ok=True)
    return f"{name}:{out}", trainer.read(out) == trainer.read(trainer.shipped)

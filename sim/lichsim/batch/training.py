"""`lichsim train`: checking the request, and keeping the result."""

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import joblib
from pydantic import Field

from lichsim.batch.content import read_content
from lichsim.batch.settings import SharedSettings
from lichsim.core.errors import InputError
from lichsim.core.inputs import Whole, validate
from lichsim.core.policies import find_policy, policies_for
from lichsim.core.training import FIRST_TRAINING_SEED, Training, write_whole
from lichsim.games import find_game

SHIPPED = "shipped"


class _Settings(SharedSettings):
    policy: str | None = None
    games: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    seed: Annotated[Whole, Field(ge=0, lt=FIRST_TRAINING_SEED)] = 0
    start: str | None = None


def check_new_file(out: Path, suffix: str, what: str) -> None:
    if out.suffix.lower() != suffix:
        raise InputError(f"out: {what} go in a {suffix} file, unlike {out}.")
    if os.path.lexists(out):
        raise InputError(f"{out} exists already. Choose another --out, or remove it.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise InputError(f"cannot write to {out.parent}: {error.strerror}. Choose another --out.") from None


def train(flags: Mapping[str, Any], report: Callable[[int, int, str], None]) -> tuple[str, bool]:
    """Returns what to give --policy to play with the new weights, and whether they equal the shipped ones."""
    settings = validate(_Settings, {key: value for key, value in flags.items() if value is not None})
    game = find_game(settings.game)
    policy = find_policy(settings.policy or game.default_policy, game)
    name, _, argument = policy.name.partition(":")
    if policy.trainer is None:
        trainable = ", ".join(key for key, other in policies_for(game).items() if other.trainer) or "none"
        raise InputError(f"the policy '{name}' has no weights to train. In {game.name}, these have: {trainable}.")
    if argument:
        raise InputError(f"policy: give just '{name}'. To go on from some weights, name their file with --start.")
    trainer, content = policy.trainer(), read_content(game, settings.content, settings.set)
    start = None if settings.start is None else Path(settings.start).expanduser()
    if settings.start == SHIPPED:
        start = trainer.shipped
    elif start is not None:
        trainer.read(start)
    out = settings.out or Path(f"{name}-weights{trainer.shipped.suffix}")
    check_new_file(out, trainer.shipped.suffix, "this policy's weights")
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    games, jobs = settings.games or trainer.games, settings.jobs or joblib.cpu_count()
    weights = trainer.train(Training(content, settings.seed, games, jobs, start, checkpoint, report))
    write_whole(out, weights)
    checkpoint.unlink(missing_ok=True)
    return f"{name}:{out}", trainer.read(out) == trainer.read(trainer.shipped)

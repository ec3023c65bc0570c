"""Prepares one scenario of a game for reinforcement learning."""

import importlib.util
from typing import Any

from lichsim.errors import InputError
from lichsim.play.rl.batch import BatchedEnv
from lichsim.play.state import checked
from lichsim.workflows.make import stepper_for

_LARGEST_BATCH = 1 << 14


def env(name: str | None = None, *, batch: int | None = None, render_mode: str | None = None, **options: Any) -> Any:
    """Return a game as a PettingZoo AEC environment or, with `batch`, as many games that are stepped together.

    Args:
        name: The game, or None for the default one.
        batch: How many games a `BatchedEnv` steps at once, up to 16,384. That needs no other package.
        render_mode: None, "ansi" or "human", as PettingZoo has it.
        **options: The game's own options, `content` and `set`, as for `make`.

    Raises:
        InputError: As for `make`, or PettingZoo is not installed. The extra `rl` installs it.
    """
    if batch is not None:
        if render_mode is not None:
            raise InputError("a batch has no render_mode. Leave it out, and call render() for one game's position.")
        if not (games := checked(batch, "batch", _LARGEST_BATCH)):
            raise InputError("batch: 0 is too small. Give 1 or more.")
        return BatchedEnv(stepper_for("env", name, options), games)
    if not importlib.util.find_spec("pettingzoo"):
        raise InputError("lichsim.env needs PettingZoo. Install lichsim with its extra, as in: pip install '.[rl]'")
    from lichsim.play.rl.aec import SeatsEnv

    return SeatsEnv(stepper_for("env", name, options), render_mode)

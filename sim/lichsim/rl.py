"""Importing this registers each co-operative game with Gymnasium, as `lichsim/NAME-v0`. It needs the extra `rl`."""

from typing import Any

import gymnasium

from lichsim.api.registry import usable_games
from lichsim.play.rl.team import TeamEnv
from lichsim.workflows.make import stepper_for

__all__: list[str] = []


def _make(game: str, render_mode: str | None = None, **options: Any) -> TeamEnv:
    return TeamEnv(stepper_for("env", game, options), render_mode)


_make.metadata = TeamEnv.metadata  # type: ignore[attr-defined]  # Gymnasium looks here for the render modes.

for _game in usable_games():
    if not _game.info.competitive:
        gymnasium.register(f"lichsim/{_game.info.name}-v0", f"{__name__}:_make", kwargs={"game": _game.info.name})

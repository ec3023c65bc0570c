"""A co-operative game as a Gymnasium environment, in which one agent makes all of the team's decisions."""

from typing import Any

import gymnasium
import numpy as np

from lichsim.play.rl.batch import Array, Step
from lichsim.play.rl.single import RENDER_MODES, SingleGame
from lichsim.play.state import MAX_SEED
from lichsim.play.stepper import Stepper


class TeamEnv(SingleGame, gymnasium.Env[Array, Any]):
    """The mask of legal actions is in `info`, as "action_mask", and comes from `action_masks` too."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(self, stepper: Stepper, render_mode: str | None) -> None:
        SingleGame.__init__(self, stepper, render_mode)
        self.observation_space, self.action_space = self._new_spaces()
        self._last: Step | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        """Start game 0 of a run with this seed or, with None, the next game."""
        gymnasium.Env.reset(self, seed=seed)
        is_unseeded = seed is None and self._last is None
        self._last = self._games.reset(int(self.np_random.integers(MAX_SEED)) if is_unseeded else seed)
        return self._last.observations[0].copy(), {"action_mask": self._last.masks[0].copy()}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Take an action. Gymnasium lets an agent take any of the space, so one that is not legal loses the game."""
        step = self._last
        if step is not None and self.action_space.contains(action) and not step.masks[0, action]:
            return step.observations[0].copy(), -1.0, True, False, {"action_mask": step.masks[0] * 0, "illegal": True}
        self._last = step = self._take(action)
        ending = bool(step.terminated[0]), bool(step.truncated[0])
        return step.observations[0].copy(), float(step.rewards[0, 0]), *ending, {"action_mask": step.masks[0].copy()}

    def action_masks(self) -> Array:
        """Return True for each legal action. This is the name that sb3-contrib looks for."""
        return np.zeros(self._games.action_count, bool) if self._last is None else self._last.masks[0].astype(bool)

"""What the PettingZoo and Gymnasium environments share: one game, its spaces, and its words."""

import numbers
from typing import Any

import numpy as np
from gymnasium import spaces

from lichsim.content.numerals import shown
from lichsim.errors import InputError
from lichsim.play.rl.batch import BatchedEnv, Step
from lichsim.play.stepper import Stepper

RENDER_MODES = ["ansi", "human"]


class SingleGame:
    """Holds one game as a batch of one, which stays as it is when the game ends."""

    def __init__(self, stepper: Stepper, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode: {shown(render_mode)} is unknown. Choose from: {', '.join(RENDER_MODES)}.")
        self.render_mode: str | None = render_mode
        self._games = games = BatchedEnv(stepper, 1, restarts=False)
        self.seats, self.action_groups, self.observation_dtype = (
            games.seats,
            games.action_groups,
            games.observation_dtype,
        )

    def _new_spaces(self) -> tuple[spaces.Box, spaces.Discrete[Any]]:
        """Return an observation space and an action space."""
        observations = spaces.Box(-128, 127, (self.observation_dtype.itemsize,), np.int8)
        return observations, spaces.Discrete(self._games.action_count)

    def _take(self, action: Any) -> Step:
        number = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
        if not isinstance(number, numbers.Integral):
            raise InputError(f"an action is a whole number, not {shown(action)}.")
        step = self._games.step([int(number)])
        if self.render_mode == "human":
            self.render()
        return step

    def legal_actions(self) -> dict[int, str]:
        """Return the words for each legal action, by the action's number."""
        return self._games.legal_actions()

    def render(self) -> Any:
        """Return the position in words, or print it if `render_mode` is "human"."""
        if self.render_mode != "human":
            return self._games.render()
        print(self._games.render())
        return None

    def close(self) -> None:
        """Do nothing, since a game holds only memory."""

"""Any game as a PettingZoo environment, in which the seats take turns."""

from typing import Any

import numpy as np
from pettingzoo import AECEnv

from lichsim.play.rl.batch import Array, Step
from lichsim.play.rl.single import RENDER_MODES, SingleGame
from lichsim.play.stepper import Stepper


class SeatsEnv(SingleGame, AECEnv):  # type: ignore[misc]
    """An AEC environment with an agent for each seat. The mask of legal actions is in `infos`, as "action_mask"."""

    def __init__(self, stepper: Stepper, render_mode: str | None) -> None:
        SingleGame.__init__(self, stepper, render_mode)
        name = f"{stepper.game.info.name.replace('-', '_')}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(len(self.seats))]
        self._spaces = {agent: self._new_spaces() for agent in self.possible_agents}
        self._has_secrets = stepper.game.info.competitive or stepper.game.engine.determinize is not None

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Start game 0 of a run with this seed or, with None, the next game."""
        step = self._games.reset(seed)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self._seen = {agent: np.zeros_like(step.observations[0]) for agent in self.agents}
        self._skip_agent_selection = None
        self._show(step)

    def _show(self, step: Step) -> None:
        """Bring every agent up to date with a step."""
        self.agent_selection = mover = self.possible_agents[step.seats[0]]
        # An observation shows the mover's own cards, so rivals keep the one from their last decision.
        self._seen |= dict.fromkeys([mover] if self._has_secrets else self.agents, step.observations[0])
        self.infos = {agent: {"action_mask": step.masks[0] * (agent == mover)} for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))

    def observe(self, agent: str) -> Array:
        return np.array(self._seen[agent])

    def step(self, action: Any) -> None:
        """Take an action for the agent that is selected. One that is not legal raises InputError."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        step = self._take(action)
        self.rewards = dict(zip(self.agents, step.rewards[0].tolist(), strict=True))
        self._cumulative_rewards[agent] = 0.0
        self._accumulate_rewards()
        self._show(step)

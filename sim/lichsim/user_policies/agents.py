"""Policies that see a game as `lichsim.env` shows it, so that a trained agent can play in any run."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lichsim.engine.records import NONE
from lichsim.play.rl.batch import BatchedEnv
from lichsim.play.rl.kernel import kernel_for
from lichsim.play.seated import SeatedPolicies
from lichsim.play.stepper import Stepper
from lichsim.user_policies.plain import Bridge, PlainPolicy, first_few
from lichsim.user_policies.user import place_of


class _EncodingBridge(Bridge):
    """Asks a policy with an observation and a mask, and takes the number of an action for its answer."""

    def __init__(self, choose: Callable[..., Any], simulator: SeatedPolicies, controller: int) -> None:
        super().__init__(choose, simulator, controller)
        self._games = BatchedEnv(Stepper(simulator.game, simulator.content, simulator.scenario), 1)
        kernel_for(simulator.game)  # Otherwise the first decision would take as long as compiling does.

    def _ask(self, state: Any, count: int) -> int:
        step, legal = self._games._encode(state, self.simulator.shown_legal[:count])
        choice = self.choose(step.observations[0], step.masks[0])
        number = choice.item() if isinstance(choice, np.ndarray) and choice.size == 1 else choice
        if isinstance(number, numbers.Integral) and number in legal:
            return legal.index(int(number))
        self.fault = f"{place_of(self.choose)}: it returned {choice!r}, and the mask allows only: {first_few(legal)}."
        return NONE


@dataclass(frozen=True)
class AgentPolicy(PlainPolicy):
    """A user's policy that runs as Python, and sees the game as arrays."""

    ARGUMENTS = ("observation", "mask")

    def bind(self, simulator: SeatedPolicies, controller: int) -> Callable[[str], str]:
        return _EncodingBridge(self.choose, simulator, controller).explain

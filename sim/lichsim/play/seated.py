"""Seats policies at one scenario: allocates the records that they work on, and turns their faults into messages."""

import contextlib
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import MAX_SEATS
from lichsim.engine.context import LIST_LENGTH
from lichsim.engine.entry_points import argument, array_argument
from lichsim.engine.loop import ALWAYS, Job
from lichsim.engine.records import aligned_zeros, allocate, dtype_of
from lichsim.errors import RunError


class SeatedPolicies:
    """Some compiled policies, ready to play one scenario.

    A co-operative team has one policy, and rivals have one each. A policy's place in `policies` is called its
    controller. `mistakes` is the chance that a decision is replaced by a worse one.
    """

    def __init__(
        self, game: Game, content: Any, scenario: Scenario, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        self.game, self.content = game, content
        self.engine = engine = game.engine
        self.policies = policies
        # The `shown_` records are the copies that a policy gets if cards are hidden or the policy is not trusted.
        self.state, self.shown_state = allocate(engine.state), allocate(engine.state)
        self.chance = allocate(engine.chance)
        self.legal, self.shown_legal = np.zeros((2, LIST_LENGTH), dtype_of(engine.action))
        self.contexts = aligned_zeros(engine.context, len(policies))
        self.contexts["budget"] = [policy.budget for policy in policies]
        self.contexts["competitive"] = game.info.competitive
        self.job = allocate(Job)
        self.job.max_steps = engine.max_steps
        self._has_untrusted_policy = not all(policy.trusted for policy in policies)
        self.job.shield = engine.determinize is not None or self._has_untrusted_policy
        for seat in range(MAX_SEATS * game.info.competitive):
            self.job.controller[seat] = min(seat, len(policies) - 1)
        self._compiled = [policy.compile(game) for policy in policies]
        self._set_scenario(scenario)
        self.move_to(scenario, mistakes)

    def _set_scenario(self, scenario: Scenario) -> None:
        """Build the rules of a scenario, and prepare each policy for it."""
        self.scenario, self.rules = scenario, self.game.build_rules(self.content, scenario)
        for controller, policy in enumerate(self.policies):
            self.set_parameters(controller, policy.parameters(self.content, scenario))
        self._explainers = [policy.bind(self, controller) for controller, policy in enumerate(self.policies)]

    def move_to(self, scenario: Scenario, mistakes: float) -> None:
        """Switch to another scenario or chance of mistakes, which saves allocating megabytes for a new simulator."""
        if scenario != self.scenario:
            self._set_scenario(scenario)
        self.job.mistake_chance = round(mistakes * ALWAYS)

    def set_parameters(self, controller: int, parameters: ArrayLike) -> None:
        """Give one policy the numbers, such as weights, that it reads from `context.parameters`."""
        self.contexts["parameters"]["values"][controller, : np.size(parameters)] = parameters

    def _loop_arguments(self, choosers: Sequence[Any]) -> tuple[Any, ...]:
        """Return the arguments that every compiled loop takes, from the state to the contexts."""
        action = self.engine.action
        return (
            *(argument(self.state), argument(self.chance), array_argument(action, self.legal)),
            *(argument(self.shown_state), array_argument(action, self.shown_legal)),
            *(tuple(choosers), array_argument(self.engine.context, self.contexts)),
        )

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        """Raise a RunError if a policy fails within this block, picks no listed action, or writes to the rules."""
        job, checksum = self.job, self._checksum()
        job.choices = 0
        try:
            yield
        except Exception as error:
            raise self._fault(f"{type(error).__name__}: {error}") from error
        if job.choices:
            raise self._fault(f"it chose move {job.illegal_choice}, but the legal moves are 0 to {job.choices - 1}.")
        if self._checksum() != checksum:
            names = " or ".join(dict.fromkeys(f"'{policy.name}'" for policy in self.policies))
            raise RunError(f"policy {names} wrote to the rules. A policy may write only to its context.")

    def _checksum(self) -> int:
        """Return a checksum of the rules, or 0 if every policy is trusted not to write to them."""
        return zlib.crc32(self.rules.raw.view("u1").data) if self._has_untrusted_policy else 0

    def stop(self) -> None:
        """End the batch that another thread is playing. Its rows, and those of later batches, must be discarded."""
        self.job.max_steps = 0

    @property
    def game_index(self) -> int:
        """The index of the game that is being played."""
        return self.job.first_index + self.job.games_done

    def _fault(self, what: str) -> RunError:
        """Return an error that says what went wrong, and for which policy, game and turn."""
        controller = self.job.controller[self.state.seat]
        where = f"policy '{self.policies[controller].name}', game {self.game_index}, turn {self.state.turn}"
        return RunError(f"{where}: {self._explainers[controller](what)}")

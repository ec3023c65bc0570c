"""Plays a game one action at a time in plain Python, so that a test can read and change its records."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.engine import interface
from lichsim.engine.context import LIST_LENGTH, Context
from lichsim.engine.log import start_recording
from lichsim.engine.records import allocate, dtype_of, views_of
from lichsim.engine.rng import game_key, open_policy_stream, seek_turn
from lichsim.errors import RunError


class Stepper:
    """One game, set up and ready for its first action. The rules run uncompiled, so a debugger can follow them.

    A test may read and write the records `state`, `rules` and `chance` between actions.

    Args:
        game: The game.
        scenario: Who plays, as `first_scenario` returns it.
        content: The content to use in place of the boxed content.
        seed: The seed of the run that the game belongs to.
        index: The number of the game within that run.
    """

    def __init__(self, game: Game, scenario: Scenario, content: Any = None, seed: int = 0, index: int = 0) -> None:
        self.game, self.scenario, self.content = game, scenario, content or game.boxed_content
        self.rules: Any = game.build_rules(self.content, scenario)
        self.state: Any = allocate(game.engine.state)
        self.chance: Any = allocate(game.engine.chance)
        self.legal_array = np.zeros(LIST_LENGTH, dtype_of(game.engine.action))
        self.legal: list[Any] = views_of(game.engine.action, self.legal_array)
        self.log = start_recording(self.chance.log)
        self.restart(seed, index)

    def restart(self, seed: int, index: int) -> None:
        """Set up game number `index` of the run with this seed, in the same records."""
        self.key = game_key(seed, index)
        self.chance.seed, self.chance.game_index = seed, index
        self.log.length = 0
        interface.set_up(self.state, self.rules, self.chance, self.key)

    @property
    def is_over(self) -> bool:
        """True once the game has an outcome."""
        return bool(self.state.outcome != Outcome.PLAYING)

    def events(self, event: int) -> list[tuple[int, int, int]]:
        """Return the three numbers of each log entry of one kind, oldest first."""
        entries = self.log.raw["entries"][0, : self.log.length].tolist()
        return [entry[1:] for entry in entries if entry[0] == event]

    def actions(self) -> list[Any]:
        """Return the legal action records. The next call writes over them."""
        return self.legal[: interface.list_actions(self.state, self.rules, self.legal)]

    def apply(self, action: Any) -> None:
        """Take one of the records from `actions`, and run to the next decision or the end."""
        interface.apply(self.state, self.rules, self.chance, action)

    def context_for(self, policy: Policy, controller: int = 0) -> Context:
        """Return the context with which a policy would start this game. `controller` is its seat, or 0 for a team."""
        context = allocate(self.game.engine.context)
        context.budget, context.competitive = policy.budget, self.game.info.competitive
        parameters = policy.parameters(self.content, self.scenario)
        context.parameters.raw["values"][0, : np.size(parameters)] = parameters
        open_policy_stream(context.stream, self.key, controller)
        return context

    def ask(self, policy: Policy, context: Context, state: Any = None, compiled: bool = True) -> int:
        """Return the index of a policy's choice in this position, or in `state`, as the play loop would get it."""
        state = self.state if state is None else state
        shown = type(state)(state.raw.copy())
        context.seat, context.has_scores = state.seat, False
        seek_turn(context.stream, state.turn)
        interface.determinize(shown, self.rules, context.stream)
        count = interface.list_actions(state, self.rules, self.legal)
        if compiled:
            return policy.compile(self.game)(shown.raw[0], self.rules.raw[0], self.legal_array, count, context.raw[0])
        return policy.choose(shown, self.rules, self.legal, count, context)

    def steps(self, policy: Policy) -> Iterator[bool]:
        """Let a policy play to the end. Before each action, yield whether the player has a choice.

        Raises RunError if the game is not over and has no legal action.
        """
        contexts = [self.context_for(policy, seat) for seat in range(len(self.scenario.lineup))]
        while not self.is_over:
            count = len(self.actions())
            if count == 0:
                raise RunError(
                    f"{self.game.info.title} has no legal action in turn {self.state.turn}, but is not over. "
                    "List an action that passes, or set state.outcome."
                )
            yield count > 1
            context = contexts[self.state.seat if self.game.info.competitive else 0]
            self.apply(self.legal[self.ask(policy, context) if count > 1 else 0])

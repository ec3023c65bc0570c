"""Steps one game in place, with its events recorded, and asks bots for their moves as the play loop would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.engine.context import LIST_LENGTH
from lichsim.engine.entry_points import argument, array_argument
from lichsim.engine.interface import list_actions
from lichsim.engine.log import Entry, entries_in, start_recording
from lichsim.engine.loop import choose_action, open_streams
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import allocate, dtype_of, views_of
from lichsim.engine.rng import game_key
from lichsim.play.direct_calls import without_dispatcher
from lichsim.play.seated import SeatedPolicies
from lichsim.play.step_kernel import APPLY, RESAMPLE, START, Status
from lichsim.play.stepper import Descriptions, Position, Stepper


@dataclass(frozen=True)
class Decision:
    """A position that waits for a move. It is a copy, which holds none of the luck to come."""

    state: Any
    legal: np.ndarray[Any, Any]
    """The record of each legal action."""
    described: Descriptions

    @classmethod
    def at(cls, stepper: Stepper, state: Any) -> "Decision":
        """Return the decision that a state waits for."""
        action = stepper.game.engine.action
        legal = np.zeros(LIST_LENGTH, dtype_of(action))
        legal = legal[: list_actions(state, stepper.rules, views_of(action, legal))]
        return cls(state, legal, stepper.describe_legal(state, legal))

    @property
    def moves(self) -> list[str]:
        """The words of each legal action, which tell it from the others."""
        return self.described.names


class LiveGame:
    """One game of a stepper's scenario. Unlike a `State`, it keeps a log, and can begin from any position."""

    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self._memory = stepper, stepper.take_memory()
        self._slot = stepper.slot_in(self._memory)
        self._log = start_recording(self._slot.chance.log)
        self.state = self._slot.state
        """The game's own state, which changes with each move."""
        self.status: Status = (0, 0, 0, 0)

    def start(self, seed: int, index: int = 0) -> None:
        """Set up the game that has this index in a run with this seed."""
        self._log.length = 0
        self.status = self.stepper.run(self._memory, START, seed, index)

    def imagine(self, state: Any, legal: np.ndarray[Any, Any], seed: int) -> None:
        """Go to a position with these legal actions, with hidden cards and luck from a seed."""
        slot = self._slot
        copy_record(self.state, state)
        slot.steps, slot.count, self._log.length = 0, len(legal), 0
        slot.raw["legal"][0, : slot.count] = legal
        self.status = self.stepper.run(self._memory, RESAMPLE, seed, 0)

    def apply(self, place: int) -> None:
        """Take the legal action at a place, and play on to the next decision or the end."""
        self.status = self.stepper.run(self._memory, APPLY, place, 0)

    @property
    def is_over(self) -> bool:
        return not self.status[0]

    def decision(self) -> Decision:
        """Return the decision that the game waits for."""
        state = allocate(self.stepper.game.engine.state)
        copy_record(state, self.state)
        legal = self._slot.raw["legal"][0, : self.status[0]].copy()
        return Decision(state, legal, self.stepper.describe(self._position()))

    def view(self) -> View:
        """Return what the player to move may see."""
        return self.stepper.view(self._position(), {})

    def log(self) -> list[Entry]:
        """Return all that has happened so far."""
        return entries_in(self._log)

    def _position(self) -> Position:
        position = Position(self.stepper, None, START, 0, 0, self.status)
        position.holder = self._memory
        return position


class Bots(SeatedPolicies):
    """Policies that are asked for one move at a time. Asked at every decision, they play as they do in a run."""

    def __init__(
        self, game: Game, content: Any, scenario: Scenario, policies: Sequence[Policy], mistakes: float = 0.0
    ) -> None:
        super().__init__(game, content, scenario, policies, mistakes)
        self.job.shield = True
        self._contexts = views_of(self.engine.context, self.contexts)
        self._legal, self._shown_legal = (views_of(self.engine.action, own) for own in (self.legal, self.shown_legal))
        self._choosers = list(map(self._chooser, map(without_dispatcher, self._compiled), self._contexts))

    def _chooser(self, compiled: Callable[..., int], context: Any) -> Callable[..., int]:
        """Return a policy as `choose_action` calls it from Python, which is always with the shown copies."""
        shown = (argument(self.shown_state), argument(self.rules), array_argument(self.engine.action, self.shown_legal))
        own = argument(context)
        return lambda state, rules, legal, count, context: compiled(*shown, count, own)

    def begin(self, seed: int, index: int = 0) -> None:
        """Forget the last game, and get ready for the one that has this index in a run with this seed."""
        open_streams(self.job, self._contexts, game_key(seed, index))

    def choose(self, decision: Decision) -> int:
        """Return the place of the action that the policy of the seat to move takes."""
        controller, count = self.job.controller[decision.state.seat], len(decision.legal)
        copy_record(self.state, decision.state)
        self.legal[:count] = decision.legal
        chooser, context = self._choosers[controller], self._contexts[controller]
        with self._watching():
            shown = (self.shown_state, self._shown_legal)
            choice = choose_action(self.job, self.rules, self.state, self._legal, count, *shown, chooser, context)
        return choice

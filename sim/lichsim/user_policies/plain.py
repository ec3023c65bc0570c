"""Plain Python policies. The compiled play loop calls back into Python for each of their decisions."""

import contextlib
import numbers
import sys
import types
from collections.abc import Callable, Sequence
from ctypes import c_void_p, cast
from dataclasses import dataclass
from typing import Any

from lichsim.api.game import Game
from lichsim.compiler.code_hash import code_hash
from lichsim.engine.context import Context
from lichsim.engine.entry_points import compile_chooser
from lichsim.engine.interface import Actions
from lichsim.engine.primitives import Callback, call_back
from lichsim.engine.records import NONE, snapshot_of
from lichsim.engine.rng import next_key
from lichsim.play.seated import SeatedPolicies
from lichsim.user_policies.user import UserPolicy, describe_error, place, place_of

_MOST_LISTED = 12
"""A message about a wrong choice lists at most this many actions."""


def ask_python(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Call back into Python for a decision. `context.answer` carries a random key out, and the choice back.

    The key is made too large to be a legal choice, so the play loop stops if Python fails to answer.
    """
    context.answer = next_key(context.stream) | 1 << 62
    call_back(context.callback, count)
    return context.answer


class Bridge:
    """Answers the play loop's calls for one plain policy in one simulator."""

    def __init__(self, choose: Callable[..., Any], simulator: SeatedPolicies, controller: int) -> None:
        self.choose, self.simulator = choose, simulator
        self.viewer = simulator.game.presenter.viewer(simulator.content, simulator.scenario)
        self.context = simulator.engine.context(simulator.contexts[controller : controller + 1])
        self.memory: dict[Any, Any] = {}
        # These are read or written for every decision, which a memoryview does far sooner than NumPy.
        self._is_begun, self._answer = self.context.scratch.values, self.context.raw["answer"].data
        self.fault: BaseException | str = KeyboardInterrupt()
        """What went wrong in `answer`. Only Ctrl-C can stop that without setting this, hence the first value."""
        self.callback = Callback(self.answer)
        self.context.callback = cast(self.callback, c_void_p).value or 0

    def answer(self, count: int) -> None:
        """Ask the policy to pick one of `count` actions, and leave the index in `context.answer`.

        An exception cannot pass through compiled code, so it is kept in `fault` for `explain`.
        """
        try:
            if not self._is_begun[0]:  # The play loop zeroes this before each game.
                self._is_begun[0], self.memory = 1, {}
            self._answer[0] = self._ask(snapshot_of(self.simulator.shown_state), count)
        except BaseException as error:
            self.fault = error

    def _ask(self, state: Any, count: int) -> int:
        """Return the index of the policy's choice. If that is not legal, set `fault` and return NONE."""
        key, actions = self._answer[0], self.viewer.actions(state, self.simulator.shown_legal[:count])
        index = _index_of(choice := self.choose(self.viewer.view(state, key, self.memory), actions), actions)
        if index == NONE:
            where = self._returning_line(self.viewer.view(state, key, self.memory), actions)
            self.fault = (
                f"{where}: it returned {choice!r}, which is neither one of the actions "
                f"nor an index from 0 to {count - 1}. The actions were: {first_few(actions)}."
            )
        return index

    def _returning_line(self, *arguments: Any) -> str:
        """Return the file and line at which the policy returns, by calling it once more under a profiler."""
        places, previous = [place_of(self.choose)], sys.getprofile()

        def watch(frame: types.FrameType, event: str, _: Any) -> None:
            if event == "return" and frame.f_code is self.choose.__code__:
                places.append(place(frame.f_code.co_filename, frame.f_lineno))

        sys.setprofile(watch)
        try:
            with contextlib.suppress(Exception):
                self.choose(*arguments)
        finally:
            sys.setprofile(previous)
        return places[-1]

    def explain(self, what: str) -> str:
        """Return the message for the fault that stopped the play loop. If that was Ctrl-C, raise it again."""
        if isinstance(self.fault, KeyboardInterrupt):
            raise self.fault
        return (
            self.fault if isinstance(self.fault, str) else describe_error(self.fault, self.choose.__code__.co_filename)
        )


def first_few(actions: Sequence[Any]) -> str:
    """Return the actions that a message about a wrong choice lists."""
    return "; ".join(map(str, actions[:_MOST_LISTED])) + ("; ..." if len(actions) > _MOST_LISTED else "")


def _index_of(choice: Any, actions: Sequence[Any]) -> int:
    """Return the index of a policy's choice, which can be an action or an index, or NONE if it is not legal."""
    for index, action in enumerate(actions):
        if action is choice:  # Two actions can be equal, as when two cards have one name.
            return index
    if isinstance(choice, numbers.Integral) and not isinstance(choice, bool):
        return int(choice) if 0 <= int(choice) < len(actions) else NONE
    return actions.index(choice) if type(choice) is type(actions[0]) and choice in actions else NONE


@dataclass(frozen=True)
class PlainPolicy(UserPolicy):
    """A user's policy that runs as Python, and sees the game through its viewer."""

    ARGUMENTS = ("view", "actions")
    runs_python = True

    def compile(self, game: Game) -> Callable[..., int]:
        """Return the compiled function that calls back into Python. All the plain policies of a game share it."""
        return compile_chooser(game.engine, "plain Python", ask_python, code_hash(ask_python), checked=False)

    def bind(self, simulator: SeatedPolicies, controller: int) -> Callable[[str], str]:
        return Bridge(self.choose, simulator, controller).explain

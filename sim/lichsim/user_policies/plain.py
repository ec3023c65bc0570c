"""Plain Python policies. The compiled play loop calls back into Python for each of their decisions."""

import contextlib
import numbers
import sys
import types
from collections.abc import Callable, Sequence
from ctypes import c_void_p, cast
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.compiler.cache import hash_sources
from lichsim.engine.context import Context
from lichsim.engine.entry_points import compile_chooser
from lichsim.engine.interface import Actions
from lichsim.engine.primitives import Callback, call_back
from lichsim.engine.records import NONE
from lichsim.engine.rng import next_key
from lichsim.play.simulator import Simulator
from lichsim.user_policies.user import UserPolicy, describe_error, place, place_of


def ask_python(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """`answer` carries a random key out, and the choice back. If Python fails, the key is no legal choice."""
    context.answer = next_key(context.stream) | 1 << 62
    call_back(context.callback, count)
    return context.answer


class _Bridge:
    def __init__(self, choose: Callable[..., Any], simulator: Simulator, controller: int) -> None:
        self.choose, self.simulator = choose, simulator
        self.viewer = simulator.game.presenter.viewer(simulator.content, simulator.scenario)
        self.context = simulator.engine.context(simulator.contexts[controller : controller + 1])
        self.memory: dict[Any, Any] = {}
        self.fault: BaseException | str = KeyboardInterrupt()
        """Only Ctrl-C can stop `answer` without leaving a fault."""
        self.callback = Callback(self.answer)
        self.context.callback = cast(self.callback, c_void_p).value or 0

    def answer(self, count: int) -> None:
        """An exception cannot pass through compiled code, so it waits in `fault`."""
        try:
            if not self.context.scratch.values[0]:
                self.context.scratch.values[0], self.memory = 1, {}
            # NumPy copies a record field by field, which is many times slower than copying its bytes.
            raw = self.simulator.shown_state.raw
            state = self.simulator.engine.state(raw.view("u1").copy().view(raw.dtype))
            actions = self.viewer.actions(state, self.simulator.shown_legal[:count])
            choice = self.choose(self.viewer.view(state, self.context.answer, self.memory), actions)
            index = _index_of(choice, actions)
            if index == NONE:
                where = self._returning_line(self.viewer.view(state, self.context.answer, self.memory), actions)
                listed = "; ".join(map(str, actions[:12])) + "; ..." * (len(actions) > 12)
                self.fault = (
                    f"{where}: it returned {choice!r}, which is neither one of the actions "
                    f"nor an index from 0 to {count - 1}. The actions were: {listed}."
                )
            self.context.answer = index
        except BaseException as error:
            self.fault = error

    def _returning_line(self, *arguments: Any) -> str:
        """Python keeps no note of where a function returned, so it is asked once more, under watch."""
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
        if isinstance(self.fault, KeyboardInterrupt):
            raise self.fault
        return (
            self.fault if isinstance(self.fault, str) else describe_error(self.fault, self.choose.__code__.co_filename)
        )


def _index_of(choice: Any, actions: Sequence[Any]) -> int:
    if isinstance(choice, numbers.Integral) and not isinstance(choice, bool):
        return int(choice) if 0 <= int(choice) < len(actions) else NONE
    return actions.index(choice) if type(choice) is type(actions[0]) and choice in actions else NONE


@dataclass(frozen=True)
class PlainPolicy(UserPolicy):
    ARGUMENTS = ("view", "actions")
    runs_python = True

    def compile(self, game: Game) -> Callable[..., int]:
        return compile_chooser(game.engine, "plain Python", ask_python, hash_sources([Path(__file__)]), checked=False)

    def bind(self, simulator: Simulator, controller: int) -> Callable[[str], str]:
        return _Bridge(self.choose, simulator, controller).explain

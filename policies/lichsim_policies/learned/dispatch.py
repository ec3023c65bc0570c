"""Lets code that serves every game call the strongest policy of the game that a state belongs to, and its evaluator."""

from collections.abc import Callable
from typing import Any

from numba.extending import overload

from lichsim.api.evaluator import Evaluator
from lichsim.api.game import game_of
from lichsim.api.policies import Policy, find_policy
from lichsim.compiler.jit import OVERLOAD_OPTIONS, implementation
from lichsim.engine.context import Context
from lichsim.engine.interface import Actions, engine_of

_OUT_OF_LINE = {**OVERLOAD_OPTIONS, "forceinline": False}


def guide_of(state_type: Any) -> Policy:
    """Return the strongest policy of the game that a state belongs to. Games that share an engine share its code."""
    game = game_of(engine_of(state_type))
    return find_policy(game.info.strongest, game)


def ask_guide(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Return the index of the action that the guide chooses."""
    return guide_of(type(state)).choose(state, rules, legal, count, context)


@overload(ask_guide, jit_options=_OUT_OF_LINE, strict=False)  # type: ignore[untyped-decorator]
def _compile_guide(state: Any, *_: Any) -> Callable[..., int]:
    return implementation(guide_of(state).choose)


def _evaluator_of(state_type: Any) -> Evaluator:
    evaluator = guide_of(state_type).evaluator
    assert evaluator is not None, "Only a guide with a network is asked for one."
    return evaluator()


def _from_evaluator(name: str) -> Callable[..., Any]:
    """Return a function that calls the one of this name in the guide's `Evaluator`. Its first argument is the state."""

    def call(state: Any, *others: Any) -> Any:
        return getattr(_evaluator_of(type(state)), name)(state, *others)

    def pick(state: Any, *_: Any) -> Callable[..., Any]:
        function = getattr(_evaluator_of(state), name)
        return implementation(lambda state, *others: function(state, *others))

    overload(call, jit_options=OVERLOAD_OPTIONS, strict=False)(pick)
    return call


take, advance, is_judged, is_ranked = map(_from_evaluator, ("take", "advance", "is_judged", "is_ranked"))
evaluate, describe_action, imagine, look_past = map(
    _from_evaluator, ("evaluate", "describe_action", "imagine", "look_past")
)

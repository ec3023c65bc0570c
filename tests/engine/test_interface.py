"""The least that an engine can be, and what happens when numba cannot tell two engines apart."""

import dataclasses
from collections.abc import Sequence

import pytest

from lichsim.api.policies import find_policy
from lichsim.api.scenarios import Scenario
from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine import interface
from lichsim.engine.interface import BaseChance, BaseState, BaseTally, Engine
from lichsim.engine.records import Int8, Record, allocate, type_of
from lichsim.errors import InputError
from lichsim.games.tricks.game import GAME as TRICKS
from lichsim.play.simulator import Simulator
from tests.support import Stepper


class Rules(Record):
    stones: Int8


class State(BaseState):
    stones_left: Int8


class Chance(BaseChance):
    tally: BaseTally


class Action(Record):
    stones: Int8


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    state.turn, state.seat, state.outcome, state.stones_left = 1, 0, Outcome.PLAYING, rules.stones


@jit
def list_actions(state: State, rules: Rules, legal: Sequence[Action]) -> int:
    legal[0].stones, legal[1].stones = 1, 2
    return min(2, state.stones_left)


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    state.stones_left -= action.stones
    if state.stones_left == 0:
        state.outcome = Outcome.WIN if state.seat == 0 else Outcome.LOSS
        chance.tally.winner = state.seat
    state.turn, state.seat = state.turn + 1, 1 - state.seat


def build_rules(content, scenario):
    rules = allocate(Rules)
    rules.stones = 5
    return rules


# Two players take one or two stones in turn, and whoever takes the last wins. With five, the first player can force it.
NIM = dataclasses.replace(
    TRICKS,
    info=dataclasses.replace(TRICKS.info, name="nim", default_policy="random"),
    engine=Engine(Rules, State, Chance, BaseTally, Action, 5, set_up, list_actions, apply),
    build_rules=build_rules,
)
DUEL = Scenario(("a", "b"), 2)


def first_players_wins(policy):
    policies = [find_policy(name, NIM) for name in (policy, "random")]
    return (Simulator(NIM, None, DUEL, policies).play(0, 0, 100)["outcome"] == Outcome.WIN).sum()


def test_an_engine_needs_only_three_functions_and_search_can_have_random_as_its_guide():
    assert first_players_wins("random") < 75
    assert first_players_wins("search:1000") == 100


def test_the_functions_that_an_engine_leaves_out_can_be_called_from_python():
    game, search = Stepper(NIM, DUEL), find_policy("search:200", NIM)
    assert game.ask(search, game.context_for(search), compiled=False) == 1
    before = game.state.raw.copy(), game.chance.raw.copy()
    interface.finish(game.state, game.rules, game.chance)
    assert (game.state.raw, game.chance.raw) == before


def test_an_engine_is_not_compiled_after_another_whose_state_has_the_same_fields(monkeypatch):
    monkeypatch.setattr(interface, "_engines", dict(interface._engines))
    monkeypatch.setattr(interface, "_compiled_engines", {})
    twin = dataclasses.replace(NIM.engine, state=type("Twin", (State,), {}), max_steps=1)
    interface.prepare_to_compile(NIM.engine)
    assert interface.engine_of(type_of(State)) is NIM.engine
    with pytest.raises(InputError, match="Add or rename a field"):
        Simulator(dataclasses.replace(NIM, engine=twin), None, DUEL, [find_policy("random", NIM)] * 2)

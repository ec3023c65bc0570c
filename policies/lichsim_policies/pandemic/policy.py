"""Registers the heuristic and the expert as policies of both games."""

import functools
from collections.abc import Callable
from pathlib import Path

from lichsim.api.policies import Policy, add_policy
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.pandemic.choose import choose
from lichsim_policies.pandemic.records import MAX_WIDTH
from lichsim_policies.pandemic.weights import WEIGHT_NAMES, parameters_from
from lichsim_policies.weight_sets import WeightSets

WIDTH = 16
"""The expert keeps this many lines of play at each step."""
BUDGET_A_LINE = 5
"""A search budget widens the expert's beam by one line for each this many units."""


def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Takes the action that leaves the best position, counting what the turn can still reach."""
    return choose(state, rules, legal, count, context, 0)


def expert(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plans the whole turn before each action, keeping the 16 best lines at each step."""
    context.spends_budget = True
    return choose(state, rules, legal, count, context, min(WIDTH + context.budget // BUDGET_A_LINE, MAX_WIDTH))


def _trainer(sets: WeightSets) -> Trainer:
    """Return the trainer of a policy. Its module is imported only now, because playing does not need it."""
    from lichsim_policies.pandemic.tuning import trainer_for

    return trainer_for(sets)


def _register(game: str, function: Callable[..., int]) -> WeightSets:
    """Add a policy to a game, with its own file of weights, and return the description of those."""
    name = function.__name__
    shipped = Path(__file__).with_name(f"{game}-{name}.toml")
    sets = WeightSets(game, name, WEIGHT_NAMES, parameters_from, "epidemics", shipped)
    trainer = functools.partial(_trainer, sets)
    add_policy(Policy(name, function, game, trusted=True, configure=sets.configure, trainer=trainer))
    return sets


WEIGHT_SETS = {
    (game.info.name, function.__name__): _register(game.info.name, function)
    for game in (GAME, LEGACY)
    for function in (heuristic, expert)
}

"""The heuristic and the expert, as policies of both games."""

import functools
from pathlib import Path

from lichsim.api.policies import Policy, add_policy
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.pandemic.choose import choose
from lichsim_policies.pandemic.memory import MAX_WIDTH
from lichsim_policies.pandemic.weights import WEIGHT_NAMES, parameters_from
from lichsim_policies.weight_sets import WeightSets

WIDTH = 16
BUDGET_A_LINE = 5


def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Takes the action that leaves the best position, counting what the turn can still reach."""
    return choose(state, rules, legal, count, context, 0)


def expert(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plans the whole turn before each action, keeping the 16 best lines at each step."""
    context.spends_budget = True
    return choose(state, rules, legal, count, context, min(WIDTH + context.budget // BUDGET_A_LINE, MAX_WIDTH))


def _trainer(sets: WeightSets) -> Trainer:
    from lichsim_policies.pandemic.tuning import trainer_for

    return trainer_for(sets)


for _game in (GAME, LEGACY):
    for _choose in (heuristic, expert):
        _name = _choose.__name__
        _shipped = Path(__file__).with_name(f"{_game.info.name}-{_name}.toml")
        _sets = WeightSets(_game.info.name, _name, WEIGHT_NAMES, parameters_from, "epidemics", _shipped)
        _train = functools.partial(_trainer, _sets)
        add_policy(Policy(_name, _choose, _game.info.name, trusted=True, configure=_sets.configure, trainer=_train))

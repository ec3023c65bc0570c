"""Registers the heuristic and the expert as policies of both games."""

import functools
from typing import Any

from lichsim.api.game import Game
from lichsim.api.policies import Policy, PolicyRequest, add_policy
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.learned.gauge import gauge
from lichsim_policies.pandemic.choose import choose_by_weights
from lichsim_policies.pandemic.expert.choose import choose
from lichsim_policies.pandemic.expert.evaluator import evaluator
from lichsim_policies.pandemic.expert.parameters import LEGACY_SETS, configure, configure_for_legacy
from lichsim_policies.pandemic.records import outlook_in
from lichsim_policies.pandemic.weights import heuristic_sets, weights_in
from lichsim_policies.weight_sets import WeightSets


def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Takes the action that leaves the best position, counting what the turn can still reach."""
    weights, outlook = weights_in(context.parameters), outlook_in(context.scratch)
    return choose_by_weights(state, rules, weights, outlook, legal, count, context)


def expert(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plans the whole turn, and follows the plan. It judges by a network or, in a campaign, by named weights."""
    return choose(state, rules, legal, count, context)


def _tuner(sets: WeightSets) -> Trainer:
    """Import and return the trainer of some named weights, which playing does not need."""
    from lichsim_policies.pandemic.tuning import trainer_for

    return trainer_for(sets)


def _network_trainer() -> Trainer:
    """Import and return the trainer of the network, which playing does not need."""
    from lichsim_policies.pandemic.expert.curriculum import TRAINER

    return TRAINER


def _register(game: Game, **of_the_expert: Any) -> Policy:
    """Add both policies to a game, and return its expert with the default settings."""
    sets = heuristic_sets(game.info.name)
    tuner = functools.partial(_tuner, sets)
    add_policy(Policy("heuristic", heuristic, sets.game, trusted=True, configure=sets.configure, trainer=tuner))
    policy = Policy("expert", expert, sets.game, trusted=True, evaluator=evaluator, pace=2.2, **of_the_expert)
    add_policy(policy)
    return policy.configure(policy, PolicyRequest(game))


_legacy_tuner = functools.partial(_tuner, LEGACY_SETS)
EXPERTS = {
    GAME.info.name: _register(GAME, configure=configure, trainer=_network_trainer, gauge=gauge),
    LEGACY.info.name: _register(LEGACY, configure=configure_for_legacy, trainer=_legacy_tuner),
}

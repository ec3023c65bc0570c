"""Registers the heuristic and the expert."""

from lichsim.api.policies import Policy, PolicyRequest, register
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Legal, State
from lichsim_policies.wow_tcg.choose import choose_by_worth
from lichsim_policies.wow_tcg.expert.choose import choose
from lichsim_policies.wow_tcg.expert.evaluator import evaluator, judge
from lichsim_policies.wow_tcg.expert.parameters import PLAYER
from lichsim_policies.wow_tcg.weights import SETS


def _tuner() -> Trainer:
    """Import and return the trainer of the heuristic's weights, which playing does not need."""
    from lichsim_policies.wow_tcg.tuning import trainer_for

    return trainer_for(SETS)


def _network_trainer() -> Trainer:
    """Import and return the trainer of the network, which playing does not need."""
    from lichsim_policies.wow_tcg.expert.curriculum import TRAINER

    return TRAINER


def _with_network(policy: Policy, request: PolicyRequest) -> Policy:
    return PLAYER.playing(policy, request.path if request.argument else None)


@register("heuristic", game="wow-tcg", trusted=True, configure=SETS.configure, trainer=_tuner)
def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Spends its resources for the most gain, trades well, sees lethal damage and answers on the chain."""
    return choose_by_worth(state, rules, legal, count, context)


@register(
    "expert",
    game="wow-tcg",
    trusted=True,
    configure=_with_network,
    trainer=_network_trainer,
    evaluator=evaluator,
    judge=judge,
)
def expert(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """In a duel, plays its likeliest moves out to the end of the turn, and judges them by a network."""
    return choose(state, rules, legal, count, context)

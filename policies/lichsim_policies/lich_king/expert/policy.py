"""Registers the expert as a policy."""

from lichsim.api.policies import register
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.learned.gauge import gauge
from lichsim_policies.lich_king.expert.choose import choose
from lichsim_policies.lich_king.expert.evaluator import evaluator
from lichsim_policies.lich_king.expert.parameters import configure


def _trainer() -> Trainer:
    """Import and return the trainer, which playing does not need."""
    from lichsim_policies.lich_king.expert.training.curriculum import TRAINER

    return TRAINER


@register(
    "expert", game="lich-king", configure=configure, trainer=_trainer, evaluator=evaluator, gauge=gauge, trusted=True
)
def expert(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plans the whole turn with a learned evaluation, and follows the plan until a die or a card changes it."""
    return choose(state, rules, legal, count, context)

"""A deliberately plain policy, to show the interface."""

from collections.abc import Sequence

from lichsim.api.policies import register
from lichsim.engine.context import Context
from lichsim.games.tricks.engine import Action, Rules, State


@register("heuristic", game="tricks", trusted=True)
def heuristic(state: State, rules: Rules, legal: Sequence[Action], count: int, context: Context) -> int:
    """Beats the best card on the table as cheaply as it can, and otherwise plays its lowest."""
    for index in range(count):
        if legal[index].card > state.best_card:
            return index
    return 0

"""The default policy of Tricks. It is kept simple, to show how a game registers a policy of its own."""

from collections.abc import Sequence

from lichsim import api
from lichsim.games.tricks.game import Action, Rules, State


@api.register("heuristic", game="tricks", trusted=True)
def heuristic(state: State, rules: Rules, legal: Sequence[Action], count: int, context: api.Context) -> int:
    """Beats the best card on the table as cheaply as it can, and otherwise plays its lowest."""
    for index in range(count):
        if legal[index].card > state.best_card:
            return index
    return 0

"""Every registered game and policy, for the suite that all of them must pass.

A game supplies `tests/games/<folder>/profile.py` with:

- `TABLES`: options for a few tables that differ as much as possible. The first must be a single cell.
- `BUDGET_IN_PYTHON`: the most that `search` gets where it runs uncompiled.
- `pieces(stepper)`: counts that never change during a game, having checked the state.
- `hide_otherwise(state, rules, rng)`: rearranges whatever `state.seat` cannot see.
- `first_luck(stepper)`: name -> (a value that luck just chose, the chance of each value).
- `table_that_uses(path)`: options under which the content's number at `path` matters, or None if it never does.
- `MAY_STALL`, if the game has no clock: the policies that try too little to end it, so that it is capped.
"""

import importlib

import pytest

from lichsim.api.policies import policies_for
from lichsim.api.registry import find_game, game_names


def profile_of(game):
    return importlib.import_module(f"tests.games.{game.info.name.replace('-', '_')}.profile")


def affordable(game, policy, games):
    """Fewer rows for a policy that thinks, and for a row of many games."""
    cost = {"expert": 10, "search": 100}.get(policy.name.partition(":")[0], 1) * game.info.games_a_row
    return max(6 if game.info.games_a_row == 1 else 2, games // cost)


GAMES = [find_game(name) for name in game_names()]
every_game = pytest.mark.parametrize("game", GAMES, ids=game_names())
every_policy = pytest.mark.parametrize(
    ("game", "policy"),
    [
        pytest.param(game, policy, id=f"{game.info.name}-{name}")
        for game in GAMES
        for name, policy in policies_for(game).items()
    ],
)

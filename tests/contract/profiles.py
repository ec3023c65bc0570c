"""Every registered game and policy, for the suite that all of them must pass.

A game supplies `tests/games/<folder>/profile.py` with:

- `TABLES`: options for a few tables that differ as much as possible. The first must be a single cell.
- `pieces(stepper)`: counts that never change during a game, having checked the state.
- `hide_otherwise(state, rules, rng)`: rearranges whatever `state.seat` cannot see.
- `first_luck(stepper)`: name -> (a value that luck just chose, the chance of each value).
- `table_that_uses(path)`: options under which the content's number at `path` matters, or None if it never does.
"""

import importlib

import pytest

from lichsim.core.policies import policies_for
from lichsim.games import GAME_NAMES, find_game


def profile_of(game):
    return importlib.import_module(f"tests.games.{game.name.replace('-', '_')}.profile")


def affordable(policy, games):
    """Fewer games for a policy that thinks."""
    return max(6, games // {"expert": 5, "search": 50}.get(policy.name.partition(":")[0], 1))


GAMES = [find_game(name) for name in GAME_NAMES]
every_game = pytest.mark.parametrize("game", GAMES, ids=GAME_NAMES)
every_policy = pytest.mark.parametrize(
    ("game", "policy"),
    [
        pytest.param(game, policy, id=f"{game.name}-{name}")
        for game in GAMES
        for name, policy in policies_for(game).items()
    ],
)

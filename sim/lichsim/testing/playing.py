"""Plays compiled games in this process, with no experiment and no result folder."""

from typing import Any

import pandas as pd

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.scenarios import Scenario
from lichsim.experiment.cells import Cell, table_of
from lichsim.play.simulator import Simulator


def first_scenario(game: Game, content: Any = None, **options: Any) -> Scenario:
    """Return the first scenario that some options ask for.

    Args:
        game: The game.
        content: The content to use in place of the boxed content.
        **options: Values for the game's own options.

    Raises:
        ValueError: If the game refuses the options.
    """
    return game.scenarios(content or game.boxed_content, game.options_model(**options))[0]


def cell_for(game: Game, scenario: Scenario, policy: Policy | str) -> Cell:
    """Return the cell in which one policy plays every seat of a scenario."""
    policy = find_policy(policy, game) if isinstance(policy, str) else policy
    return Cell(scenario, (policy,) * (len(scenario.lineup) if game.info.competitive else 1))


def simulator_for(game: Game, policy: Policy | str, content: Any = None, **options: Any) -> Simulator:
    """Return a simulator in which one policy plays every seat of the options' first scenario."""
    cell = cell_for(game, first_scenario(game, content, **options), policy)
    return Simulator(game, content or game.boxed_content, cell.scenario, cell.policies)


def play(
    game: Game,
    policy: Policy | str,
    games: int,
    content: Any = None,
    seed: int = 0,
    mistakes: float = 0,
    **options: Any,
) -> pd.DataFrame:
    """Play compiled games of the first scenario that some options ask for.

    Args:
        game: The game.
        policy: The name of the policy that plays every seat.
        games: The number of games to play.
        content: The content to use in place of the boxed content.
        seed: The seed of the games.
        mistakes: The chance that a decision is replaced by a worse one.
        **options: Values for the game's own options.

    Returns:
        A row for each game, with the columns of a result folder.

    Raises:
        ValueError: If the policy is unknown, or the game refuses the options.
        RunError: If a game cannot be finished.
    """
    content = content or game.boxed_content
    cell = cell_for(game, first_scenario(game, content, **options), policy)
    rows = Simulator(game, content, cell.scenario, cell.policies, mistakes).play(seed, 0, games)
    table: pd.DataFrame = table_of(game, content, cell, 0, rows).to_pandas()
    return table

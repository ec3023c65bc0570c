"""Defines the game's own options, and lists the scenarios that they ask for."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Annotated, Any

from lichsim.api.lineups import DIFFICULTY, Sizes, TeamOptions, difficulties_of, lineups_of
from lichsim.api.options import Option
from lichsim.api.protocols import Dealer, DesignKind
from lichsim.api.scenarios import Scenario
from lichsim.content.names import fold, match_each
from lichsim.content.validation import Listed, Word
from lichsim.errors import InputError
from lichsim.games.lich_king.content.schema import SOLO_HEROES, Content
from lichsim.games.lich_king.engine.codes import MAX_HEROES

_SIZES = Sizes({1: SOLO_HEROES} | {players: players for players in range(2, MAX_HEROES + 1)}, "hero", "heroes")


class Options(TeamOptions):
    """Chooses the team, the difficulties, and the quests and rewards to lay out."""

    difficulty: Annotated[list[str], Listed, DIFFICULTY] = ["normal"]
    setup: Annotated[str, Word("random", "first-game"), Option("KIND", "random (default) or first-game.")] = "random"
    quests: Annotated[list[str], Listed, Option("A,B,C", "Quests to lay out, at most one a region.")] = []
    rewards: Annotated[list[str], Listed, Option("A,B,C", "Rewards to shuffle and lay out.")] = []


def scenarios(content: Content, options: Options) -> list[Scenario]:
    """Return a scenario for each lineup and difficulty that the options ask for.

    Raises InputError if an option names something that the content lacks, or that cannot be laid out.
    """
    settings = {
        "seating": options.seating,
        "quests": _fixed_quests(content, options),
        "rewards": _chosen_rewards(content, options),
    }
    aliases = {key: difficulty.also_called for key, difficulty in content.difficulties.items()}
    difficulties = difficulties_of(options.difficulty, aliases)
    names = {key: [hero.name, *hero.name.split()[-1:]] for key, hero in content.heroes.items()}
    return [
        Scenario(lineup, players, {"difficulty": difficulty}, settings)
        for players, lineup in lineups_of(options, names, _SIZES, len(difficulties))
        for difficulty in difficulties
    ]


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Return options for each number of players, taking the heroes and the difficulties in rotation."""
    heroes, difficulties = itertools.cycle(content.heroes), itertools.cycle(content.difficulties)
    return [
        {
            "players": players,
            "heroes": [next(heroes) for _ in range(_SIZES.by_players[players])],
            "difficulty": next(difficulties),
        }
        for players in (3, 1, 2, 4, 5)
        if _SIZES.by_players[players] <= len(content.heroes)
    ]


def _deal(content: Content, scenario: Scenario, table: str, key: str, others: Sequence[str]) -> Scenario:
    """Return the scenario with one quest or reward always dealt, and the rest drawn from `others` as far as they go."""
    if table == "rewards":
        pool = [key, *others] if len(others) >= len(content.regions) - 1 else list(content.rewards)
        changes: dict[str, Any] = {"rewards": sorted(pool), "sure_reward": key}
    else:
        changes = {"quests": [key, *(own for own in others if content.region_of(own) != content.region_of(key))]}
    return dataclasses.replace(scenario, settings=scenario.settings | changes)


_QUESTS = DesignKind(
    "quest",
    "quests",
    above="too easy",
    below="too hard",
    better="easier",
    worse="harder",
    best="easiest",
    worst="hardest",
)
DEALER = Dealer((_QUESTS, DesignKind("reward", "rewards", shares_a_pile=True)), _deal)


def _fixed_quests(content: Content, options: Options) -> list[str]:
    """Return the keys of the quests that the options fix. A region without one draws its quest at random."""
    names = {key: [content.quests[key].name] for region in content.regions for key in content.opening_quests(region)}
    for name in options.quests:
        if fold(name) and fold(content.spaces[content.citadel].name).startswith(fold(name)) and len(name) > 2:
            raise InputError(f"quests: {name!r} is the last quest of every game. Leave it out.")
    by_region: dict[str | None, str] = {}
    for key in match_each(options.quests, names, "quest"):
        region = content.region_of(key)
        if region in by_region:
            raise InputError(f"quests: {by_region[region]} and {key} are both {region}. Name at most one a region.")
        by_region[region] = key
    if options.setup == "first-game":
        by_region = {content.region_of(key): key for key in content.first_game.quests} | by_region
    return [by_region[region] for region in content.regions if region in by_region]


def _chosen_rewards(content: Content, options: Options) -> list[str]:
    """Return the keys of the rewards to shuffle and lay out. An empty list stands for all of them."""
    chosen = match_each(options.rewards, {key: [reward.name] for key, reward in content.rewards.items()}, "reward")
    if not chosen and options.setup == "first-game":
        chosen = list(content.first_game.rewards)
    if 0 < len(chosen) < len(content.regions):
        raise InputError(f"rewards: name at least {len(content.regions)}, one for each quest, not {len(chosen)}.")
    return sorted(chosen)

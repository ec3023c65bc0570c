"""The options of both games, and the scenarios that they ask for."""

import itertools
from typing import Annotated, Any

from lichsim.api.lineups import DIFFICULTY, Sizes, TeamOptions, difficulties_of, lineups_of
from lichsim.api.options import Option
from lichsim.api.protocols import OptionVariant
from lichsim.api.scenarios import Scenario
from lichsim.content.names import fold, match_each
from lichsim.content.validation import Listed
from lichsim.games.pandemic.content.schema import FEWEST_PLAYERS, Content, LegacyContent
from lichsim.games.pandemic.engine.codes import MAX_PLAYERS

_SIZES = Sizes({players: players for players in range(FEWEST_PLAYERS, MAX_PLAYERS + 1)}, "role", "roles")


class Options(TeamOptions):
    """The lineups, players and seating that every team game has, and the difficulties to play."""

    difficulty: Annotated[list[str], Listed, DIFFICULTY] = ["standard"]


class CampaignOptions(Options):
    """Those of a plain game, and the upgrades whose worth is measured."""

    upgrade: Annotated[
        list[str],
        Listed,
        Option(
            "NAME,...",
            "Also play without each of these upgrades, and with it early and late; or all.",
            adds_variants=True,
        ),
    ] = []


def upgrade_trials(content: LegacyContent, options: CampaignOptions) -> dict[str, OptionVariant]:
    """Return variants for each upgrade that the options name: one that never takes it, and three that take it once."""
    names = {key: [name] for key, name in content.every_upgrade.items()}
    asked = list(names) if "all" in map(fold, options.upgrade) else match_each(options.upgrade, names, "upgrade")
    # No upgrade follows the last month.
    months = list(content.calendar)[:-1]
    times = dict.fromkeys(
        months[third * (len(months) + 1) // 3] for third in range(3 if len(months) > 2 else bool(months))
    )
    return {
        f"{key}-after-{month}" if month else f"no-{key}": OptionVariant(
            {"campaign": {"trial": {"upgrade": key, **({"after": month} if month else {})}}}
        )
        for key in asked
        for month in ("", *times)
    }


def scenarios(content: Content, options: Options) -> list[Scenario]:
    """Return a scenario for each lineup and difficulty that the options name.

    Raises InputError for an unknown role or difficulty, or a lineup of the wrong size.
    """
    other_names = {key: difficulty.also_called for key, difficulty in content.difficulties.items()}
    levels = difficulties_of(options.difficulty, other_names)
    names = {key: [role.name] for key, role in content.roles.items()}
    return [
        Scenario(lineup, players, {"difficulty": difficulty}, {"seating": options.seating})
        for players, lineup in lineups_of(options, names, _SIZES, len(levels))
        for difficulty in levels
    ]


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Return options for each number of players, taking the roles and the difficulties in turn."""
    roles, difficulties = itertools.cycle(content.roles), itertools.cycle(content.difficulties)
    return [
        {"heroes": [next(roles) for _ in range(players)], "difficulty": next(difficulties)}
        for players in (3, 2, 4)
        if players <= len(content.roles)
    ]

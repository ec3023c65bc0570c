"""The scenarios that the game's options ask for."""

from typing import Any

from lichsim.api.lineups import Sizes, TeamOptions, lineups_of
from lichsim.api.scenarios import Scenario
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import MAX_PLAYERS

_SIZES = Sizes({players: players for players in range(2, MAX_PLAYERS + 1)}, "character", "characters")


def scenarios_for(content: Content, options: TeamOptions) -> list[Scenario]:
    if not (options.heroes or options.players):
        options = options.model_copy(update={"players": [min(MAX_PLAYERS, len(content.characters))]})
    lineups = lineups_of(options, {key: [own.name] for key, own in content.characters.items()}, _SIZES, 1)
    return [Scenario(lineup, players, settings={"seating": options.seating}) for players, lineup in lineups]


def sample_options(content: Content) -> list[dict[str, Any]]:
    keys = list(content.characters)
    return [{"heroes": keys[-players:]} for players in range(2, min(MAX_PLAYERS, len(keys)) + 1)]

"""The game's options, and the scenarios that they ask for."""

from typing import Any

from lichsim.api.lineups import Sizes, TeamOptions, lineups_of
from lichsim.api.scenarios import Scenario
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import MAX_PLAYERS

_SIZES = Sizes({players: players for players in range(2, MAX_PLAYERS + 1)}, "character", "characters")


class Options(TeamOptions):
    """Which characters race each other, and in which order they sit."""


def scenarios(content: Content, options: Options) -> list[Scenario]:
    """Return a scenario for each lineup that the options ask for. By default, as many characters play as can."""
    if not (options.heroes or options.players):
        options = options.model_copy(update={"players": [min(MAX_PLAYERS, len(content.characters))]})
    names = {key: [character.name] for key, character in content.characters.items()}
    lineups = lineups_of(options, names, _SIZES, 1)
    return [Scenario(lineup, players, settings={"seating": options.seating}) for players, lineup in lineups]


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Return the options of one scenario for each number of players."""
    keys = list(content.characters)
    return [{"heroes": keys[-players:]} for players in range(2, min(MAX_PLAYERS, len(keys)) + 1)]

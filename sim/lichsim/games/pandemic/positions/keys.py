"""The keys of a position file, and the names that their values can hold."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lichsim.api.positions import Count, Layers, NameList, Things
from lichsim.content.validation import Listed, Model, Whole, Word
from lichsim.games.pandemic.content.schema import FEWEST_PLAYERS, Content
from lichsim.games.pandemic.content.vocabulary import Named
from lichsim.games.pandemic.engine.codes import MAX_CARDS, MAX_PLAYERS

OWN_COLOUR = ""
"""This stands for a city's own disease, where its cubes are given as a plain number."""


def _by_disease(cubes: Any) -> Any:
    return cubes if isinstance(cubes, Mapping) else {OWN_COLOUR: cubes}


class Player(Model):
    """One player. By default the pawn is in the starting city."""

    role: str
    city: str | None = None
    hand: NameList = []
    stored: str | None = None
    """The event that the player keeps outside the hand."""


class Position(Model):
    """All that a position file can say of a game. docs/get-advice.md explains each key."""

    difficulty: str = "standard"
    turn: Annotated[Whole, Field(ge=1, le=MAX_CARDS + 20)] | None = None
    actions_left: Count | None = None
    epidemics: Count | None = None
    outbreaks: Count = 0
    cured: NameList = []
    stations: NameList = []
    quiet_night: bool = False
    used: Annotated[list[Annotated[str, Word("station-flight", "nearby-treatment")]], Listed] = []
    discards: NameList | None = None
    removed: NameList = []
    infection_discards: NameList | None = None
    infections_on_top: Layers | None = None
    infections_removed: NameList = []
    players: Annotated[list[Player], Field(min_length=FEWEST_PLAYERS, max_length=MAX_PLAYERS)]
    cubes: dict[str, Annotated[dict[str, Count], BeforeValidator(_by_disease)]] = {}


def _names(table: Mapping[str, Named]) -> dict[str, list[str]]:
    return {key: [item.name] for key, item in table.items()}


class Components:
    """The things that a position file names."""

    def __init__(self, content: Content) -> None:
        cities = _names(content.cities)
        events = {f"event {key}" if key in cities else key: names for key, names in _names(content.events).items()}
        self.cities, self.cards = Things("city", cities), Things("card", cities | events)
        self.diseases, self.roles = Things("disease", _names(content.diseases)), Things("role", _names(content.roles))

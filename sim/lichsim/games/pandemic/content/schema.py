"""The schemas of content.toml and legacy.toml."""

import functools
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, validate
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_PILES
from lichsim.games.pandemic.content.faults import unplayable, unplayable_campaign
from lichsim.games.pandemic.content.vocabulary import (
    Character,
    Event,
    Few,
    Mutation,
    Named,
    Objective,
    Role,
    Scar,
    Some,
    UnfundedEvent,
    Upgrade,
)
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import Aim

CityKey = Annotated[str, Names("cities")]
FEWEST_PLAYERS = 2
_YEAR = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


class Numbers(Sourced):
    actions: Few
    draws: Annotated[Whole, Field(ge=1, le=codes.MAX_DRAWS)]
    """Player cards a turn."""
    hand_limit: Annotated[Whole, Field(ge=1, le=codes.MAX_HAND)]
    starting_hands: Annotated[tuple[Few, ...], Field(min_length=3, max_length=3)]
    """For 2 to 4 players."""
    cure_cards: Some
    cubes: Annotated[Whole, Field(ge=1, le=120)]
    """Of each disease."""
    cubes_per_city: Annotated[Whole, Field(ge=1, le=6)]
    """Of each disease. One more is an outbreak."""
    stations: Some
    outbreak_limit: Annotated[Whole, Field(ge=1, le=60)]
    """The outbreak that loses the game."""
    infection_rates: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_PILES + 1)]
    """Infection cards a turn, at the start and after each epidemic. The last rate stays."""
    starting_cubes: Annotated[tuple[Some, ...], Field(max_length=MAX_SPACES)]
    """For each infection card drawn at set-up."""
    start_city: CityKey


class Difficulty(Sourced):
    also_called: tuple[str, ...] = ()
    epidemics: Annotated[Whole, Field(ge=0, le=MAX_PILES)]


class City(Named):
    disease: Annotated[str, Names("diseases")]
    region: Annotated[str, Names()]
    population: Annotated[Whole, Field(ge=0, le=10**9)] = 0
    """Whoever is dealt the largest plays first, except in a campaign."""
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    """For drawing the board, as is the longitude."""
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None
    connected_to: tuple[CityKey, ...] = ()
    """A connection listed at either end goes both ways."""


class Month(Sourced):
    objectives: Annotated[tuple[Annotated[str, Names("objectives")], ...], Field(min_length=1)]
    required: Some = 1
    """How many of them win the game. If it lists fewer, all do."""


class Content(Model):
    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    difficulties: Annotated[dict[str, Difficulty], Field(min_length=1)]
    roles: Annotated[dict[str, Role], Field(max_length=codes.MAX_ROLES)]
    events: Annotated[dict[str, Event], Field(max_length=codes.MAX_EVENT_CARDS)] = Field(default_factory=dict)
    diseases: Annotated[dict[str, Named], Field(min_length=1, max_length=codes.MAX_DISEASES)]
    cities: Annotated[dict[str, City], Field(min_length=2, max_length=MAX_SPACES)]
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """By the dotted path of the value in doubt."""

    @functools.cached_property
    def regions(self) -> list[str]:
        return list(dict.fromkeys(city.region for city in self.cities.values()))

    @functools.cached_property
    def connections(self) -> list[tuple[int, int]]:
        number = {key: index for index, key in enumerate(self.cities)}
        pairs = ((number[key], number[other]) for key, city in self.cities.items() for other in city.connected_to)
        return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

    @property
    def goals(self) -> dict[str, Objective]:
        return {"cures": Objective(name="Cure every disease", do="cure")}

    @property
    def calendar(self) -> dict[str, Month]:
        """A plain game is one month."""
        return {"": Month(objectives=("cures",))}

    @property
    def numbered_events(self) -> dict[int, tuple[str, Event]]:
        """By the number that compiled code knows each by."""
        return dict(enumerate(self.events.items()))

    def count_of(self, objective: Objective) -> int:
        if objective.counts_diseases:
            return objective.count or len(set(objective.diseases or self.diseases))
        return objective.count or (1 if objective.aim is Aim.BUILD else len(set(objective.regions or self.regions)))

    @model_validator(mode="after")
    def _check(self) -> Self:
        for fault in unplayable(self):
            raise ValueError(fault)
        return self


class CampaignNumbers(Sourced):
    tries: Annotated[Whole, Field(ge=1, le=codes.MAX_TRIES)]
    """At each month."""
    first_funding: Annotated[Whole, Field(ge=0, le=20)]
    funding_step: Annotated[Whole, Field(ge=0, le=20)]
    """Down after a win, and up after a loss."""
    most_funding: Annotated[Whole, Field(ge=0, le=20)]
    upgrades: Annotated[Whole, Field(ge=0, le=4)]
    """After each game."""
    riot_level: Some
    """The panic at which flights and stations stop."""
    collapse_level: Some
    """The panic at which driving in costs a card."""
    fall_level: Some
    """The highest panic. Driving in costs a second card, and whoever is there as it falls is lost."""


_Stickers: Any = Field(max_length=codes.MAX_STICKERS, default_factory=dict)


class LegacyContent(Content):
    roles: Annotated[dict[str, Character], Field(max_length=codes.MAX_ROLES)]  # type: ignore[assignment]
    civilian: Character
    campaign: CampaignNumbers
    unfunded_events: dict[str, UnfundedEvent] = _Stickers
    upgrades: dict[str, Upgrade] = _Stickers
    scars: dict[str, Scar] = _Stickers
    mutations: dict[str, Mutation] = Field(max_length=codes.MAX_MUTATIONS, default_factory=dict)
    """From the first level up. They add up."""
    objectives: Annotated[dict[str, Objective], Field(min_length=1, max_length=codes.MAX_OBJECTIVES)]
    months: Annotated[dict[str, Month], Field(min_length=1, max_length=codes.MAX_MONTHS)]

    @property
    def goals(self) -> dict[str, Objective]:
        return self.objectives

    @property
    def calendar(self) -> dict[str, Month]:
        """Months of the year keep its order, in whatever order they were written."""
        is_year = self.months.keys() <= set(_YEAR)
        return {key: self.months[key] for key in _YEAR if key in self.months} if is_year else self.months

    @property
    def numbered_events(self) -> dict[int, tuple[str, Event]]:
        return super().numbered_events | dict(enumerate(self.unfunded_events.items(), codes.MAX_EVENT_CARDS))

    @model_validator(mode="after")
    def _check_campaign(self) -> Self:
        for fault in unplayable_campaign(self):
            raise ValueError(fault)
        return self


def _read(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name(name))


@functools.cache
def boxed_pandemic() -> Content:
    return validate(Content, _read("content.toml"))


@functools.cache
def boxed_legacy() -> LegacyContent:
    """It takes its numbers, diseases and cities from the plain game, but for the connections that it lists."""
    plain, own = _read("content.toml"), _read("legacy.toml")
    cities = {key: city | own["cities"].get(key, {}) for key, city in plain["cities"].items()}
    for city in cities.values():
        del city["population"]
    shared = {"numbers": plain["numbers"] | own["numbers"], "diseases": plain["diseases"], "cities": cities}
    return validate(LegacyContent, own | shared | {"sources": plain["sources"] | own["sources"]})

"""The models of content.toml and legacy.toml, and the content that comes in each box.

A model checks each value by itself. How the values fit together is checked in `checks.py`.
"""

import functools
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lichsim.content.provenance import Doubt, Sourced
from lichsim.content.reading import read_toml
from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, validate
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_PILES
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
    """The numbers of the rulebook."""

    actions: Few
    """The actions in a turn."""
    draws: Annotated[Whole, Field(ge=1, le=codes.MAX_DRAWS)]
    """The player cards drawn in a turn."""
    hand_limit: Annotated[Whole, Field(ge=1, le=codes.MAX_HAND)]
    starting_hands: Annotated[tuple[Few, ...], Field(min_length=3, max_length=3)]
    """The cards dealt to each player, in games of 2, 3 and 4 players."""
    cure_cards: Some
    """The cards of one colour that a cure takes."""
    cubes: Annotated[Whole, Field(ge=1, le=120)]
    """The cubes in each disease's supply."""
    cubes_per_city: Annotated[Whole, Field(ge=1, le=6)]
    """The most cubes of one disease that a city holds. One more causes an outbreak."""
    stations: Some
    """The research stations in the supply."""
    outbreak_limit: Annotated[Whole, Field(ge=1, le=60)]
    """The game is lost when there have been this many outbreaks."""
    infection_rates: Annotated[tuple[Few, ...], Field(min_length=1, max_length=MAX_PILES + 1)]
    """The infection cards drawn in a turn, at the start and after each epidemic. The last rate stays."""
    starting_cubes: Annotated[tuple[Some, ...], Field(max_length=MAX_SPACES)]
    """The cubes placed for each infection card that is drawn at set-up."""
    start_city: CityKey


class Difficulty(Sourced):
    """A level of difficulty, which is a number of epidemic cards."""

    also_called: tuple[str, ...] = ()
    epidemics: Annotated[Whole, Field(ge=0, le=MAX_PILES)]


class City(Named):
    """A city on the board. It also has one player card and one infection card."""

    disease: Annotated[str, Names("diseases")]
    region: Annotated[str, Names()]
    population: Annotated[Whole, Field(ge=0, le=10**9)] = 0
    """Whoever is dealt the most populous city plays first, except in a campaign."""
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    """The latitude is used only to draw the board."""
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None
    """The longitude is used only to draw the board."""
    connected_to: tuple[CityKey, ...] = ()
    """A connection listed at either end goes both ways."""


class Month(Sourced):
    """One month of a campaign, and the objectives that its games are played for."""

    objectives: Annotated[tuple[Annotated[str, Names("objectives")], ...], Field(min_length=1)]
    required: Some = 1
    """A game is won by meeting this many of the month's objectives, or all of them if it lists fewer."""


class Content(Model):
    """Every component of Pandemic."""

    format: Annotated[Whole, Field(ge=1, le=1)]
    sources: dict[str, str]
    numbers: Numbers
    difficulties: Annotated[dict[str, Difficulty], Field(min_length=1)]
    roles: Annotated[dict[str, Role], Field(max_length=codes.MAX_ROLES)]
    events: Annotated[dict[str, Event], Field(max_length=codes.MAX_EVENT_CARDS)] = Field(default_factory=dict)
    diseases: Annotated[dict[str, Named], Field(min_length=1, max_length=codes.MAX_DISEASES)]
    cities: Annotated[dict[str, City], Field(min_length=2, max_length=MAX_SPACES)]
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    """The values that are in doubt, each under its dotted path."""

    @functools.cached_property
    def regions(self) -> list[str]:
        """The regions, in the order in which the cities first name them."""
        return list(dict.fromkeys(city.region for city in self.cities.values()))

    @functools.cached_property
    def connections(self) -> list[tuple[int, int]]:
        """The pairs of connected cities, by their numbers. Each pair appears once, with the lower number first."""
        number = {key: index for index, key in enumerate(self.cities)}
        pairs = ((number[key], number[other]) for key, city in self.cities.items() for other in city.connected_to)
        return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

    @property
    def goals(self) -> dict[str, Objective]:
        """The objectives by key. A plain game has one, which is to cure every disease."""
        return {"cures": Objective(name="Cure every disease", do="cure")}

    @property
    def calendar(self) -> dict[str, Month]:
        """The months in order of play. A plain game is a single month with no name."""
        return {"": Month(objectives=("cures",))}

    @property
    def numbered_events(self) -> dict[int, tuple[str, Event]]:
        """Each event with its key, under its index in the rules record."""
        return dict(enumerate(self.events.items()))

    def count_of(self, objective: Objective) -> int:
        """Return how many diseases, stations or regions an objective needs, even if it gives no `count`."""
        if objective.counts_diseases:
            return objective.count or len(set(objective.diseases or self.diseases))
        return objective.count or (1 if objective.aim is Aim.BUILD else len(set(objective.regions or self.regions)))


class Trial(Model):
    """An upgrade that the team takes once, at the first chance after some month, or else never."""

    upgrade: str
    """The key of a character upgrade or of an unfunded event, or STATION or MUTATION."""
    after: str | None = None


STATION, MUTATION = "starting-station", "mutation"


class CampaignNumbers(Sourced):
    """The numbers of the rules that link one game to the next."""

    tries: Annotated[Whole, Field(ge=1, le=codes.MAX_TRIES)]
    """The most games that are played in one month."""
    first_funding: Annotated[Whole, Field(ge=0, le=20)]
    """The funded events in the first game."""
    funding_step: Annotated[Whole, Field(ge=0, le=20)]
    """Funding goes down by this much after a win, and up by this much after a loss."""
    most_funding: Annotated[Whole, Field(ge=0, le=20)]
    upgrades: Annotated[Whole, Field(ge=0, le=4)]
    """The upgrades that the team takes after each game."""
    riot_level: Some
    """From this level of panic, a city has no flights and no station."""
    collapse_level: Some
    """From this level of panic, driving into a city costs a card."""
    fall_level: Some
    """At this highest level of panic, driving in costs two cards. Whoever is there as it falls is lost."""
    keep_characters: bool = False
    """With this house rule, a player keeps a character until it is lost."""
    trial: Trial | None = None


_Stickers: Any = Field(max_length=codes.MAX_STICKERS, default_factory=dict)


class LegacyContent(Content):
    """Every component of Pandemic Legacy: those of a plain game, and those of the campaign."""

    roles: Annotated[dict[str, Character], Field(max_length=codes.MAX_ROLES)]  # type: ignore[assignment]
    civilian: Character
    campaign: CampaignNumbers
    unfunded_events: dict[str, UnfundedEvent] = _Stickers
    upgrades: dict[str, Upgrade] = _Stickers
    scars: dict[str, Scar] = _Stickers
    mutations: dict[str, Mutation] = Field(max_length=codes.MAX_MUTATIONS, default_factory=dict)
    """The mutations, from the first level up. A disease has all those up to its level."""
    objectives: Annotated[dict[str, Objective], Field(min_length=1, max_length=codes.MAX_OBJECTIVES)]
    months: Annotated[dict[str, Month], Field(min_length=1, max_length=codes.MAX_MONTHS)]

    @property
    def every_upgrade(self) -> dict[str, str]:
        """The name of each thing that the team can take after a game, by its key."""
        stickers = {
            key: own.name
            for table in (self.upgrades, self.unfunded_events)
            for key, own in table.items()
            if own.copies and getattr(own, "enabled", True)
        }
        return stickers | {STATION: "A starting station"} | ({MUTATION: "A mutation"} if self.mutations else {})

    @property
    def goals(self) -> dict[str, Objective]:
        """The campaign's objectives by key."""
        return self.objectives

    @property
    def calendar(self) -> dict[str, Month]:
        """The months in order of play: the year's order if all are months of the year, or else as written."""
        is_year = self.months.keys() <= set(_YEAR)
        return {key: self.months[key] for key in _YEAR if key in self.months} if is_year else self.months

    @property
    def numbered_events(self) -> dict[int, tuple[str, Event]]:
        """Each event card and unfunded event with its key, under its index in the rules record."""
        return super().numbered_events | dict(enumerate(self.unfunded_events.items(), codes.MAX_EVENT_CARDS))


def _read(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name(name))


@functools.cache
def boxed_content() -> Content:
    """Return the components that come in Pandemic's box."""
    return validate(Content, _read("content.toml"))


@functools.cache
def boxed_legacy_content() -> LegacyContent:
    """Return the components that come in Pandemic Legacy's box.

    The numbers, diseases and cities are Pandemic's, except for what legacy.toml changes. Populations are left out.
    """
    plain, legacy = _read("content.toml"), _read("legacy.toml")
    cities = {key: city | legacy["cities"].get(key, {}) for key, city in plain["cities"].items()}
    for city in cities.values():
        del city["population"]
    shared = {"numbers": plain["numbers"] | legacy["numbers"], "diseases": plain["diseases"], "cities": cities}
    return validate(LegacyContent, legacy | shared | {"sources": plain["sources"] | legacy["sources"]})

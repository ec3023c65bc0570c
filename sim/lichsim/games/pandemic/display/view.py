"""The game as plain Python policies see it. Users' policies rely on the names of `PandemicView` and `Player`."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import ActionTable, View
from lichsim.content.names import match
from lichsim.engine.decks import MAX_PILES, pile_size
from lichsim.engine.records import NONE, Ints
from lichsim.games.pandemic.build import build_rules
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.display.moves import Move, describe_move
from lichsim.games.pandemic.display.names import Names
from lichsim.games.pandemic.engine.cards import hand_limit
from lichsim.games.pandemic.engine.codes import MAX_EVENT_CARDS, Kind, Step
from lichsim.games.pandemic.engine.objectives import open_objectives
from lichsim.games.pandemic.engine.setup import EPIDEMIC_CARD
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State


@dataclass(frozen=True)
class Player:
    """One player's character, city and cards."""

    role: str
    city: str
    hand: tuple[str, ...]
    stored: tuple[str, ...]
    upgrades: tuple[str, ...]
    scars: tuple[str, ...]
    hand_limit: int
    scar_count: int
    """The number of scar slots that are filled, including by scars for which no sticker was left."""
    scar_region: str | None


def _among(names: Sequence[str], mask: int) -> tuple[str, ...]:
    """Return the names whose numbers are in a bit mask."""
    return tuple(name for number, name in enumerate(names) if mask >> number & 1)


class PandemicViewer:
    """Makes the views and the worded actions of one scenario."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content, self.rules, self.names = content, build_rules(content, scenario), Names(content)
        self._numbers = {name: number for number, name in enumerate(self.names.city)}
        self._moves_at = functools.lru_cache(1000)(
            lambda *setting: ActionTable(functools.partial(self._move, *setting))
        )
        self._pawns_and_events: tuple[tuple[str, ...], bytes] | None = None
        """The characters' names and each card's event, which change only in a campaign."""

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "PandemicView":
        """Return a read-only view of a position. `key` seeds its `random`, and `memory` is the policy's notes."""
        return PandemicView(state, key, memory, _viewer=self)

    def pawns(self, state: State) -> tuple[str, ...]:
        """Return the name of each player's character, in the order of the lineup."""
        characters = state.campaign.characters
        return tuple(self.names.pawn(characters[player].role, player) for player in range(self.rules.player_count))

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        """Return each legal action in words, in the same order."""
        if self._pawns_and_events is None or self.rules.is_campaign:
            self._pawns_and_events = self.pawns(state), state.event_of.tobytes()
        return self._moves_at(*self._pawns_and_events, top(state).step).actions(legal)

    def _move(
        self, pawns: tuple[str, ...], event_of: bytes, step: int, kind: int, pawn: int, city: int, item: int
    ) -> Move:
        if kind == Kind.PLAY_EVENT:
            city, item = item if item < self.rules.city_count else NONE, event_of[item]
        return describe_move(self.names, pawns, Step(step), Kind(kind), pawn, city, item)

    def number_of(self, city: str) -> int:
        """Return the number of the city with this name or key. Raises InputError if there is none."""
        if city not in self._numbers:
            known = {key: [item.name] for key, item in self.content.cities.items()}
            self._numbers[city] = list(known).index(match(str(city), known, "city"))
        return self._numbers[city]


class PandemicView(View):
    """A position in Pandemic or Pandemic Legacy, in names. Hands lie open, so it shows every player's cards."""

    _state: State
    _viewer: PandemicViewer

    def __repr__(self) -> str:
        return f"<Turn {self.turn}, {self.step}: {self.player.role} in {self.player.city}, {self.outbreaks} outbreaks>"

    @property
    def step(self) -> str:
        """The decision that is being made, such as `actions`, `event_window`, `hand_limit` or `destination`."""
        return Step(top(self._state).step).name.lower()

    def _player(self, number: int) -> Player:
        board, names, character = self._state.board, self._viewer.names, self._state.campaign.characters[number]
        return Player(
            role=names.pawn(character.role, number),
            city=names.city[board.position[number]],
            hand=_among(names.card, board.hands[number]),
            stored=_among(names.card, board.stored[number]),
            upgrades=_among(names.upgrade, character.upgrades),
            scars=_among(names.scar, character.scars),
            hand_limit=hand_limit(self._state, self._viewer.rules, number),
            scar_count=character.scar_count,
            scar_region=None if character.scar_region == NONE else names.region[character.scar_region],
        )

    @functools.cached_property
    def player(self) -> Player:
        """The player who decides now."""
        return self._player(self._state.seat)

    @functools.cached_property
    def players(self) -> tuple[Player, ...]:
        """All the players in order of play, starting with the one whose turn it is."""
        order = [self._state.board.current]
        while len(order) < self._viewer.rules.player_count:
            order.append(self._state.next_player[order[-1]])
        return tuple(map(self._player, order))

    @property
    def actions_left(self) -> int:
        return self._state.board.actions_left

    @property
    def outbreaks(self) -> int:
        """The number of outbreaks so far in this game."""
        return self._state.board.outbreaks

    @property
    def infection_rate(self) -> int:
        """The number of infection cards that are drawn in a turn."""
        return self._viewer.rules.infection_rates[self._state.board.epidemics]

    @property
    def cards_left(self) -> int:
        """The number of cards in the player deck, including epidemics."""
        return self._state.board.piles.cards_left

    @property
    def player_deck(self) -> tuple[str, ...]:
        """The cities and events that are still to be drawn. Their order here is not that of the deck."""
        return _among(self._viewer.names.card, self._state.board.deck)

    @property
    def piles(self) -> tuple[tuple[int, int], ...]:
        """The cards and the epidemics that are left in each pile of the player deck, from the top down."""
        piles = self._state.board.piles
        left = ((pile_size(piles, pile), piles.specials[pile, EPIDEMIC_CARD]) for pile in range(MAX_PILES))
        return tuple(pile for pile in left if pile[0])

    @property
    def player_discards(self) -> tuple[str, ...]:
        """The cards in the player discard pile, in no particular order."""
        return _among(self._viewer.names.card, self._state.board.discards)

    @property
    def player_cards_removed(self) -> tuple[str, ...]:
        """The stored events that have left the game."""
        return _among(self._viewer.names.card, self._state.board.removed)

    @property
    def epidemics(self) -> int:
        """The number of epidemic cards drawn in this game, including any that is still to be resolved."""
        waiting = self._state.stack[: self._state.depth]
        return self._state.board.epidemics + sum(frame.step == Step.EPIDEMIC for frame in waiting)

    @property
    def epidemics_left(self) -> int:
        """The number of epidemic cards that are still in the player deck."""
        return self._viewer.rules.epidemics - self.epidemics

    @property
    def quiet_night(self) -> bool:
        """True if an event such as One Quiet Night will skip the next infection step."""
        return self._state.board.quiet_night

    @property
    def infections_left(self) -> int:
        """The number of infection cards that are still to be drawn in this turn, at the present rate."""
        frame = self._state.stack[0]
        if frame.step == Step.INFECT:
            return frame.amount
        return 0 if self.quiet_night else self.infection_rate

    @property
    def used_this_turn(self) -> tuple[str, ...]:
        """The traits that work once a turn, and that the current player has used."""
        board = self._state.board
        used = {"flies_from_stations": board.has_flown_from_station, "treats_nearby": board.has_treated_nearby}
        return tuple(trait for trait in used if used[trait])

    def _by_disease(self, values: Ints) -> Mapping[str, int]:
        """Return an array of the state as a read-only mapping from each disease's name."""
        return MappingProxyType({name: values[number] for number, name in enumerate(self._viewer.names.disease)})

    @property
    def cubes_left(self) -> Mapping[str, int]:
        """The number of cubes in each disease's supply."""
        return self._by_disease(self._state.board.supply)

    @property
    def stations_left(self) -> int:
        """The number of research stations in the supply."""
        return self._viewer.rules.stations - len(self.stations)

    def _by_city(self, counts: Sequence[int]) -> Mapping[str, int]:
        """Return counts as a read-only mapping from city names, which lists no zeros but answers 0 for them."""
        named = zip(self._viewer.names.city, counts, strict=False)
        return MappingProxyType(Counter({name: count for name, count in named if count}))

    @functools.cached_property
    def cubes(self) -> Mapping[str, Mapping[str, int]]:
        """The cubes on the board, as `cubes[disease][city]`. A city with none is not listed, and gives 0."""
        rows = zip(self._viewer.names.disease, self._state.board.raw["cubes"][0].tolist(), strict=False)
        return MappingProxyType({disease: self._by_city(counts) for disease, counts in rows})

    @property
    def cured(self) -> tuple[str, ...]:
        """The diseases that are cured, including those that are eradicated."""
        return _among(self._viewer.names.disease, self._state.board.cured)

    @property
    def eradicated(self) -> tuple[str, ...]:
        """The diseases that are cured and have left the board for the rest of this game."""
        return _among(self._viewer.names.disease, self._state.board.eradicated)

    @property
    def stations(self) -> tuple[str, ...]:
        """The cities with a research station."""
        return _among(self._viewer.names.city, self._state.board.stations)

    @property
    def infection_deck(self) -> tuple[tuple[str, ...], ...]:
        """The layers of the infection deck, from the top down. The order within a layer is not known."""
        deck, cities = self._state.board.infections, self._viewer.names.city
        return tuple(_among(cities, deck.layers[layer]) for layer in reversed(range(deck.layer_count)))

    @property
    def infection_discards(self) -> tuple[str, ...]:
        """The cities in the infection discard pile, in no particular order."""
        return _among(self._viewer.names.city, self._state.board.infection_discards)

    @property
    def infection_cards_removed(self) -> tuple[str, ...]:
        """The cities whose infection cards an event has taken out of this game."""
        return _among(self._viewer.names.city, self._state.board.infections_removed)

    @property
    def objectives_met(self) -> tuple[str, ...]:
        """The objectives that have been met in this game."""
        return _among(self._viewer.names.objective, self._state.board.objectives_met)

    @property
    def objectives(self) -> tuple[str, ...]:
        """The objectives of this game that are not met yet."""
        unmet = open_objectives(self._state, self._viewer.rules) & ~self._state.board.objectives_met
        return _among(self._viewer.names.objective, unmet)

    @property
    def month(self) -> str:
        """The month of the campaign. It is empty in a plain game."""
        return self._viewer.names.month[self._state.campaign.month]

    @property
    def funding(self) -> int:
        """The number of events that this game of a campaign may fund."""
        return self._state.campaign.funding

    @functools.cached_property
    def panic(self) -> Mapping[str, int]:
        """Each city's level of panic. A city with none is not listed, and gives 0."""
        return self._by_city(self._state.campaign.raw["panic"][0].tolist())

    @property
    def games_played(self) -> int:
        """The number of the campaign's games that are over."""
        return self._state.campaign.games_played

    @property
    def tries_used(self) -> int:
        """The number of games that have been lost in this month."""
        return self._state.campaign.tries_used

    @property
    def starting_stations(self) -> tuple[str, ...]:
        """The cities that begin each game with a research station."""
        return _among(self._viewer.names.city, self._state.campaign.starting_stations)

    @property
    def mutations(self) -> Mapping[str, tuple[str, ...]]:
        """The mutations that each disease has gained, from the first level up."""
        names, levels = self._viewer.names.mutation, self._by_disease(self._state.campaign.mutation)
        return MappingProxyType({disease: tuple(names[1 : level + 1]) for disease, level in levels.items()})

    @property
    def event_stickers(self) -> Mapping[str, str]:
        """The unfunded event on each city card that has one."""
        state, names = self._state, self._viewer.names
        cards = (card for card in range(len(names.city)) if state.event_cards >> card & 1)
        return MappingProxyType({names.city[card]: names.event[state.event_of[card]] for card in cards})

    @property
    def stickers_left(self) -> Mapping[str, int]:
        """The copies that are left of each upgrade, scar and unfunded event."""
        rules, names, campaign = self._viewer.rules, self._viewer.names, self._state.campaign
        left = Counter[str]()
        for number, name in enumerate(names.upgrade):
            left[name] += rules.upgrades[number].copies - campaign.upgrades_used[number]
        for number, name in enumerate(names.scar):
            left[name] += rules.scars[number].copies - campaign.scars_used[number]
        for number, name in names.event.items():
            if number >= MAX_EVENT_CARDS:
                left[name] += rules.events[number].copies - campaign.events_used[number - MAX_EVENT_CARDS]
        return MappingProxyType(left)

    @property
    def characters_lost(self) -> tuple[str, ...]:
        """The roles that have been lost in this campaign, and cannot be recruited again."""
        return _among(
            self._viewer.names.role[: self._viewer.rules.role_count],
            self._state.campaign.roles_lost & ~(1 << self._viewer.rules.role_count),
        )

    def neighbours(self, city: str) -> tuple[str, ...]:
        """Return the cities that are connected to `city`. Raises InputError for an unknown city."""
        viewer = self._viewer
        return _among(viewer.names.city, viewer.rules.neighbours[viewer.number_of(city)])

    def colour(self, city: str) -> str:
        """Return the name of the disease that `city` belongs to. Raises InputError for an unknown city."""
        viewer = self._viewer
        return viewer.names.disease[viewer.rules.disease[viewer.number_of(city)]]

    def distance(self, start: str, end: str) -> int:
        """Return the number of drives from the city `start` to `end`. Raises InputError for an unknown city."""
        return self._viewer.rules.distance[self._viewer.number_of(start), self._viewer.number_of(end)]

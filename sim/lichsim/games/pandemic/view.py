"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.core.game import Table
from lichsim.core.names import match
from lichsim.core.records import NONE
from lichsim.core.view import View
from lichsim.games.pandemic.codes import Kind, Step
from lichsim.games.pandemic.compiler import compile_rules
from lichsim.games.pandemic.content import Content
from lichsim.games.pandemic.engine.objectives import open_objectives
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.moves import Move, describe_move
from lichsim.games.pandemic.names import Names


@dataclass(frozen=True)
class Player:
    role: str
    city: str
    hand: tuple[str, ...]
    stored: tuple[str, ...]
    upgrades: tuple[str, ...]
    scars: tuple[str, ...]


def _among(names: Sequence[str], mask: int) -> tuple[str, ...]:
    return tuple(name for number, name in enumerate(names) if mask >> number & 1)


class PandemicViewer:
    def __init__(self, content: Content, table: Table) -> None:
        self.content, self.rules, self.names = content, compile_rules(content, table), Names(content)
        self._numbers = {name: number for number, name in enumerate(self.names.city)}
        self._describe = functools.cache(functools.partial(describe_move, self.names))

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "PandemicView":
        return PandemicView(state, key, memory, _table=self)

    def pawns(self, state: State) -> tuple[str, ...]:
        characters = state.campaign.characters
        return tuple(self.names.pawn(characters[player].role, player) for player in range(self.rules.player_count))

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        step, pawns, moves = Step(top(state).step), self.pawns(state), []
        for kind, pawn, *details in legal.tolist():
            if kind == Kind.PLAY_EVENT:
                details = [details[1] if details[1] < self.rules.city_count else NONE, state.event_of[details[1]]]
            moves.append(self._describe(pawns, step, Kind(kind), pawn, *details))
        return tuple(moves)

    def number_of(self, city: str) -> int:
        if city not in self._numbers:
            known = {key: [item.name] for key, item in self.content.cities.items()}
            self._numbers[city] = list(known).index(match(str(city), known, "city"))
        return self._numbers[city]


class PandemicView(View):
    _state: State
    _table: PandemicViewer

    def __repr__(self) -> str:
        return f"<Turn {self.turn}, {self.step}: {self.player.role} in {self.player.city}, {self.outbreaks} outbreaks>"

    @property
    def step(self) -> str:
        """What is being decided: `actions`, `event_window`, `hand_limit`, `destination` and so on."""
        return Step(top(self._state).step).name.lower()

    def _player(self, number: int) -> Player:
        board, names, character = self._state.board, self._table.names, self._state.campaign.characters[number]
        return Player(
            role=names.pawn(character.role, number),
            city=names.city[board.position[number]],
            hand=_among(names.card, board.hands[number]),
            stored=_among(names.card, board.stored[number]),
            upgrades=_among(names.upgrade, character.upgrades),
            scars=_among(names.scar, character.scars),
        )

    @functools.cached_property
    def player(self) -> Player:
        """Whose decision it is."""
        return self._player(self._state.seat)

    @functools.cached_property
    def players(self) -> tuple[Player, ...]:
        """In order of play, from the one whose turn it is."""
        order = [self._state.board.current]
        while len(order) < self._table.rules.player_count:
            order.append(self._state.next_player[order[-1]])
        return tuple(map(self._player, order))

    @property
    def actions_left(self) -> int:
        return self._state.board.actions_left

    @property
    def outbreaks(self) -> int:
        return self._state.board.outbreaks

    @property
    def infection_rate(self) -> int:
        return self._table.rules.infection_rates[self._state.board.epidemics]

    @property
    def cards_left(self) -> int:
        """In the player deck, epidemics included."""
        return self._state.board.piles.cards_left

    def _by_city(self, counts: Sequence[int]) -> Mapping[str, int]:
        named = zip(self._table.names.city, counts, strict=False)
        return MappingProxyType(Counter({name: count for name, count in named if count}))

    @functools.cached_property
    def cubes(self) -> Mapping[str, Mapping[str, int]]:
        """By disease, then by city. A city with none is not listed, and gives 0."""
        rows = zip(self._table.names.disease, self._state.board.raw["cubes"][0].tolist(), strict=False)
        return MappingProxyType({disease: self._by_city(counts) for disease, counts in rows})

    @property
    def cured(self) -> tuple[str, ...]:
        return _among(self._table.names.disease, self._state.board.cured)

    @property
    def eradicated(self) -> tuple[str, ...]:
        return _among(self._table.names.disease, self._state.board.eradicated)

    @property
    def stations(self) -> tuple[str, ...]:
        return _among(self._table.names.city, self._state.board.stations)

    @property
    def infection_deck(self) -> tuple[tuple[str, ...], ...]:
        """Its layers from the top down. The order within a layer is not known."""
        deck, cities = self._state.board.infections, self._table.names.city
        return tuple(_among(cities, deck.layers[layer]) for layer in reversed(range(deck.layer_count)))

    @property
    def infection_discards(self) -> tuple[str, ...]:
        return _among(self._table.names.city, self._state.board.infection_discards)

    @property
    def objectives(self) -> tuple[str, ...]:
        """Those of this game that are not met yet."""
        unmet = open_objectives(self._state, self._table.rules) & ~self._state.board.objectives_met
        return _among(self._table.names.objective, unmet)

    @property
    def month(self) -> str:
        return self._table.names.month[self._state.campaign.month]

    @property
    def funding(self) -> int:
        return self._state.campaign.funding

    @functools.cached_property
    def panic(self) -> Mapping[str, int]:
        return self._by_city(self._state.campaign.raw["panic"][0].tolist())

    def colour(self, city: str) -> str:
        table = self._table
        return table.names.disease[table.rules.disease[table.number_of(city)]]

    def distance(self, start: str, end: str) -> int:
        """Steps by road."""
        return self._table.rules.distance[self._table.number_of(start), self._table.number_of(end)]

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
from lichsim.games.lich_king.codes import Kind, Op, Step
from lichsim.games.lich_king.compiler import compile_rules
from lichsim.games.lich_king.content import Content
from lichsim.games.lich_king.engine.cards import rewards_of
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.turn import scourge_rate
from lichsim.games.lich_king.moves import Move, describe_move


@dataclass(frozen=True)
class Hero:
    name: str
    space: str
    health: int
    max_health: int
    hand: tuple[str, ...]
    rewards: tuple[str, ...]


@dataclass(frozen=True)
class Quest:
    name: str
    space: str
    damage: int
    progress: int
    track_left: str
    """F for Fight, D for Defend, T for Travel and H for Heal."""


class LichKingViewer:
    def __init__(self, content: Content, table: Table) -> None:
        self.content, self.rules = content, compile_rules(content, table)
        self.heroes = [content.heroes[key].name for key in table.lineup]
        self.spaces = [space.name for space in content.spaces.values()]
        self.cards = [card.name for card in content.cards.values()]
        self.rewards = [reward.name for reward in content.rewards.values()]
        self._space_numbers = {name: number for number, name in enumerate(self.spaces)}
        self._moves: dict[tuple[Any, ...], Move] = {}

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "LichKingView":
        return LichKingView(state, key, memory, _table=self)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        frame = top(state)
        step = Step(frame.step)
        op = Op(self.rules.effects[frame.row].op) if step is Step.EFFECT_CHOICE else None
        keys: list[tuple[Any, ...]] = [(step, op, *action) for action in legal.tolist()]
        for key in keys:
            if key not in self._moves:
                self._moves[key] = describe_move(self.content, self.heroes, step, op, Kind(key[2]), *key[3:])
        return tuple(self._moves[key] for key in keys)

    def spaces_in(self, mask: int) -> tuple[str, ...]:
        return tuple(name for number, name in enumerate(self.spaces) if mask >> number & 1)

    def number_of(self, space: str) -> int:
        if space not in self._space_numbers:
            known = {key: [item.name] for key, item in self.content.spaces.items()}
            self._space_numbers[space] = list(known).index(match(str(space), known, "space"))
        return self._space_numbers[space]


class LichKingView(View):
    _state: State
    _table: LichKingViewer

    def __repr__(self) -> str:
        return f"<Turn {self.turn}, {self.step}: {self.hero.name} on {self.hero.space}, despair {self.despair}>"

    @property
    def step(self) -> str:
        """What is being decided: `actions`, `fight`, `defend`, `travel`, `hand_limit` and so on."""
        return Step(top(self._state).step).name.lower()

    def _hero(self, number: int) -> Hero:
        state, table = self._state, self._table
        counts = state.raw["cards"][0, table.rules.hand_of[number]].tolist()
        rewards = rewards_of(state, table.rules, number)
        return Hero(
            name=table.heroes[number],
            space=table.spaces[state.position[number]],
            health=state.health[number],
            max_health=table.rules.max_health[number],
            hand=tuple(name for name, copies in zip(table.cards, counts, strict=False) for _ in range(copies)),
            rewards=tuple(name for reward, name in enumerate(table.rewards) if rewards >> reward & 1),
        )

    @functools.cached_property
    def hero(self) -> Hero:
        """Whose decision it is."""
        return self._hero(self._state.seat)

    @functools.cached_property
    def heroes(self) -> tuple[Hero, ...]:
        """In order of play, from the one whose turn it is."""
        order = [self._state.current]
        while len(order) < len(self._table.heroes):
            order.append(self._state.next_hero[order[-1]])
        return tuple(map(self._hero, order))

    @property
    def actions_left(self) -> int:
        return self._state.actions_left * self._state.acting

    @property
    def despair(self) -> int:
        return self._state.despair

    @property
    def despair_limit(self) -> int:
        return self._table.rules.despair_limit

    @property
    def roll(self) -> tuple[int, int]:
        """The successes and blocks of the latest roll."""
        return self._state.attempt.successes, self._state.attempt.blocks

    @property
    def damage(self) -> int:
        """On its way to `hero`, unless Defend cards stop it."""
        return self._state.wounds[self._state.seat]

    def _counts(self, field: str) -> Mapping[str, int]:
        counts = zip(self._table.spaces, self._state.raw[field][0].tolist(), strict=False)
        return MappingProxyType(Counter({name: count for name, count in counts if count}))

    @functools.cached_property
    def ghouls(self) -> Mapping[str, int]:
        """Lists the spaces that have any, and gives 0 for the others."""
        return self._counts("ghouls")

    @functools.cached_property
    def abominations(self) -> Mapping[str, int]:
        return self._counts("abominations")

    @property
    def strongholds(self) -> tuple[str, ...]:
        return self._table.spaces_in(self._state.strongholds)

    @property
    def lich_king(self) -> tuple[str, ...]:
        """The spaces of his region."""
        regions = self._table.rules.region
        return tuple(name for number, name in enumerate(self._table.spaces) if regions[number] == self._state.lich_king)

    @functools.cached_property
    def quests(self) -> tuple[Quest, ...]:
        """Those under way."""
        state, content = self._state, self._table.content
        slots = range(len(content.regions) + 1)
        standing = [
            (list(content.quests.values())[state.quest[n]], state.progress[n]) for n in slots if state.quest[n] != NONE
        ]
        return tuple(
            Quest(quest.name, content.spaces[quest.space].name, quest.damage, progress, quest.track[progress:])
            for quest, progress in standing
        )

    @property
    def scourge_rate(self) -> int:
        return scourge_rate(self._state, self._table.rules)

    @property
    def scourge_deck(self) -> tuple[tuple[str, ...], ...]:
        """Its layers from the top down. The order within a layer is not known."""
        deck = self._state.scourge_deck
        return tuple(self._table.spaces_in(deck.layers[layer]) for layer in reversed(range(deck.layer_count)))

    @property
    def scourge_discards(self) -> tuple[str, ...]:
        return self._table.spaces_in(self._state.scourge_discards)

    @property
    def hero_cards_left(self) -> int:
        return self._state.hero_deck.cards_left

    def distance(self, start: str, end: str) -> int:
        """Steps on foot, or 99 to the citadel while it is closed."""
        table = self._table
        return table.rules.distance[self._state.citadel_open, table.number_of(start), table.number_of(end)]

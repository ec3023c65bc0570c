"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lichsim.core.game import Table
from lichsim.core.records import NONE
from lichsim.core.view import View
from lichsim.games.wow_adventure.catalogue import catalogue_of
from lichsim.games.wow_adventure.codes import (
    ENEMY,
    FIRST_ABILITY,
    LEVELS,
    SPAN,
    Discovery,
    Kind,
    Level,
    Potion,
    Resource,
    Step,
)
from lichsim.games.wow_adventure.compiler import compile_rules
from lichsim.games.wow_adventure.content import Content
from lichsim.games.wow_adventure.engine.cards import bag_of
from lichsim.games.wow_adventure.engine.powers import side_up
from lichsim.games.wow_adventure.engine.state import State
from lichsim.games.wow_adventure.phrases import word_for


def _members(mask: int, first: int) -> list[int]:
    return [first + place for place in range(SPAN) if mask >> place & 1]


@dataclass(frozen=True)
class Character:
    name: str
    space: str
    """Empty until it has chosen a city."""
    level: str
    valor: int
    health: int
    """What is left."""
    energy: int
    hand_size: int
    weapon: str | None
    armor: str | None
    bag: tuple[str, ...]
    quests: tuple[str, ...]
    tokens: tuple[str, ...]


@dataclass(frozen=True)
class Move:
    kind: str
    name: str | None = None
    """Of the space, card, character, resource or token."""

    def __repr__(self) -> str:
        return " ".join(filter(None, (self.kind, self.name)))


class AdventureViewer:
    def __init__(self, content: Content, table: Table) -> None:
        self.cards, self.rules, self.lineup = catalogue_of(content), compile_rules(content, table), table.lineup
        self.abilities = {
            number: content.abilities[key].name for number, key in self.cards.abilities(table.lineup).items()
        }

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "AdventureView":
        return AdventureView(state, key, memory, _table=self)

    def card_name(self, state: State, card: int) -> str:
        return self.cards.sides[side_up(state, self.rules, card)].name

    def _name(self, state: State, kind: Kind, item: int) -> str | None:
        cards, is_equipping = self.cards, state.stack[state.depth - 1].step == Step.EQUIP
        if kind in (Kind.TOKEN, Kind.SWAP) or (kind is Kind.REMOVE and not is_equipping):
            return cards.space_name(state.tokens[item].space)
        if kind in (Kind.MARKER, Kind.VISIT):
            return self.card_name(state, item)
        words = {
            Kind.DRINK: Potion,
            Kind.SPEND: Discovery,
            Kind.DISCOVERY: Discovery,
            Kind.RESOURCE: Resource,
            Kind.LEVEL: Level,
        }
        if kind in words:
            return word_for(words[kind](item))
        namers: dict[Kind, Any] = {
            Kind.GO: cards.space_name,
            Kind.USE: cards.power_owners.__getitem__,
            Kind.BOARD_ENEMY: lambda side: cards.sides[side].name,
            Kind.QUEST: cards.quest_name,
            **dict.fromkeys((Kind.PLAY, Kind.DISCARD), self.abilities.get),
            **dict.fromkeys((Kind.ATTACK, Kind.TARGET), self.lineup.__getitem__),
            **dict.fromkeys((Kind.ITEM, Kind.REMOVE), cards.item_name),
        }
        return namers[kind](item) if kind in namers else None

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        return tuple(
            Move(word_for(Kind(kind)), self._name(state, Kind(kind), item)) for kind, item, _ in legal.tolist()
        )


class AdventureView(View):
    _state: State
    _table: AdventureViewer

    def _character(self, seat: int) -> Character:
        player, cards = self._state.players[seat], self._table.cards
        waiting = [(frame.step, frame.seat) for frame in self._state.stack[: self._state.depth]]
        weapon, armor = (None if card == NONE else cards.item_name(card) for card in (player.worn[0], player.worn[1]))
        return Character(
            name=self._table.lineup[seat],
            space="" if (Step.START_CITY, seat) in waiting else cards.space_name(player.space),
            level=word_for(Level(player.level)),
            valor=player.valor,
            health=max(0, player.health - player.damage),
            energy=player.energy,
            hand_size=player.hand.bit_count(),
            weapon=weapon,
            armor=armor,
            bag=tuple(
                cards.item_name(card)
                for level in range(LEVELS)
                for card in _members(bag_of(player, level), level * SPAN)
            ),
            quests=tuple(cards.quest_name(errand.quest) for errand in player.errands[: player.errand_count]),
            tokens=tuple(word_for(kind) for kind in Discovery for _ in range(player.tokens[kind])),
        )

    @property
    def question(self) -> str:
        return word_for(Step(self._state.stack[self._state.depth - 1].step))

    @functools.cached_property
    def characters(self) -> tuple[Character, ...]:
        return tuple(map(self._character, range(len(self._table.lineup))))

    @property
    def me(self) -> Character:
        return self.characters[self._state.seat]

    @property
    def active(self) -> Character:
        return self.characters[self._state.turn_seat]

    @property
    def hand(self) -> tuple[str, ...]:
        seat = self._state.seat
        return tuple(
            map(
                self._table.abilities.__getitem__, _members(self._state.players[seat].hand, FIRST_ABILITY + seat * SPAN)
            )
        )

    @property
    def movement_left(self) -> int:
        return self._state.move_left

    @property
    def defender(self) -> str | None:
        """Whom the active character is fighting."""
        state, table = self._state, self._table
        if state.defender == NONE:
            return None
        return table.cards.sides[state.enemy_side].name if state.defender == ENEMY else table.lineup[state.defender]

    @property
    def dice(self) -> tuple[int, ...]:
        """The attacker's and the defender's, or 0 before the roll."""
        state = self._state
        return (
            () if state.defender == NONE else (state.fighters[state.turn_seat].die, state.fighters[state.defender].die)
        )

    @property
    def enemies(self) -> tuple[tuple[str, str], ...]:
        """The space and the name of each undefeated one."""
        state, table = self._state, self._table
        markers = state.markers[: state.marker_count]
        return tuple((table.cards.space_name(own.space), table.card_name(state, own.card)) for own in markers)

    @property
    def events(self) -> tuple[tuple[str | None, str], ...]:
        """The space and the name of each. A global one has no space."""
        state, table = self._state, self._table
        laid_out = [
            (None, state.global_event),
            *((table.cards.space_name(own), state.event_at[own]) for own in range(table.rules.space_count)),
        ]
        return tuple((space, table.card_name(state, card)) for space, card in laid_out if card != NONE)

    @property
    def discoveries(self) -> tuple[tuple[str | None, str | None], ...]:
        """The space of each token, or None for the one being placed, and its kind if this player has seen it."""
        state = self._state
        return tuple(
            (
                None if own.space == NONE else self._table.cards.space_name(own.space),
                word_for(Discovery(own.kind)) if own.seen_by >> state.seat & 1 else None,
            )
            for own in state.tokens[: state.token_count]
        )

    def distance(self, start: str, end: str) -> int:
        """In spaces, whatever their colour."""
        names = [space.name for space in self._table.cards.content.spaces.values()]
        return int(self._table.rules.distance[names.index(start), names.index(end)])

"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.build import build_rules
from lichsim.games.wow_adventure.content.catalogue import catalogue_of
from lichsim.games.wow_adventure.content.phrases import word_for
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.cards import bag_of, deck_size
from lichsim.games.wow_adventure.engine.codes import (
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
from lichsim.games.wow_adventure.engine.combat import combat_stats
from lichsim.games.wow_adventure.engine.powers import is_spent, side_up
from lichsim.games.wow_adventure.engine.quests import task_left
from lichsim.games.wow_adventure.engine.state import Errand, State


def _members(mask: int, first: int) -> list[int]:
    return [first + place for place in range(SPAN) if mask >> place & 1]


@dataclass(frozen=True)
class Stats:
    """A fighter's numbers, with every bonus that counts at the moment."""

    attack: int
    defense: int
    damage: int
    is_ranged: bool


@dataclass(frozen=True)
class Progress:
    """What is left to do of one quest."""

    quest: str
    collect: tuple[str, ...]
    task_left: int
    travel: str | None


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
    full_health: int
    stats: Stats
    is_turned_over: bool
    deck_size: int
    discards: tuple[str, ...]
    played: tuple[str, ...]
    """The abilities that it has played in this turn."""
    powers_used: tuple[str, ...]
    """The cards whose powers have had their one use for it in this turn."""
    attached: tuple[str, ...]
    """The abilities that are attached to it or to its items."""
    progress: tuple[Progress, ...]
    trophies: tuple[str, ...]
    log_size: int
    """The cards in its quest log, which break a tie."""
    next_player: str


@dataclass(frozen=True)
class Move:
    kind: str
    name: str | None = None
    """Of the space, card, character, resource or token."""

    def __repr__(self) -> str:
        return " ".join(filter(None, (self.kind, self.name)))


class AdventureViewer:
    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.cards, self.rules, self.lineup = catalogue_of(content), build_rules(content, scenario), scenario.lineup
        self.abilities = {
            number: content.abilities[key].name for number, key in self.cards.abilities(scenario.lineup).items()
        }

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "AdventureView":
        return AdventureView(state, key, memory, _viewer=self)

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
    _viewer: AdventureViewer

    def _abilities(self, seat: int, mask: int) -> tuple[str, ...]:
        return tuple(self._viewer.abilities[card] for card in _members(mask, FIRST_ABILITY + seat * SPAN))

    def _stats(self, seat: int) -> Stats:
        return Stats(*combat_stats(self._state, self._viewer.rules, seat))

    def _progress(self, errand: Errand) -> Progress:
        cards, quest = self._viewer.cards, self._viewer.rules.quests[errand.quest]
        stops = (quest.stops[stop] for stop in range(quest.stop_count) if not errand.collected >> stop & 1)
        return Progress(
            quest=cards.quest_name(errand.quest),
            collect=tuple(map(cards.space_name, stops)),
            task_left=task_left(self._viewer.rules, errand),
            travel=None if quest.travel == NONE else cards.space_name(quest.travel),
        )

    def _attached_to(self, seat: int) -> tuple[str, ...]:
        owned = self._state.players[seat].owned
        return tuple(
            self._viewer.abilities[own.card]
            for own in self._state.attachments[: self._state.attachment_count]
            if (own.seat == seat if own.item == NONE else owned[own.item // SPAN] >> own.item % SPAN & 1)
        )

    def _powers_used(self, seat: int) -> tuple[str, ...]:
        player = self._state.players[seat]
        held = ((player.powers[place], player.sources[place]) for place in range(player.power_count))
        owners = self._viewer.cards.power_owners
        return tuple(owners[power] for power, source in held if is_spent(self._state, seat, power, source))

    def _character(self, seat: int) -> Character:
        player, cards = self._state.players[seat], self._viewer.cards
        waiting = [(frame.step, frame.seat) for frame in self._state.stack[: self._state.depth]]
        weapon, armor = (None if card == NONE else cards.item_name(card) for card in (player.worn[0], player.worn[1]))
        return Character(
            name=self._viewer.lineup[seat],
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
            full_health=player.health,
            stats=self._stats(seat),
            is_turned_over=bool(player.side),
            deck_size=player.deck.bit_count(),
            discards=self._abilities(seat, player.discards),
            played=tuple(dict.fromkeys(self._abilities(seat, player.played))),
            powers_used=self._powers_used(seat),
            attached=self._attached_to(seat),
            progress=tuple(map(self._progress, player.errands[: player.errand_count])),
            trophies=tuple(
                own.name for number, own in enumerate(cards.content.trophies.values()) if player.trophies >> number & 1
            ),
            log_size=player.log_cards,
            next_player=self._viewer.lineup[player.left],
        )

    @property
    def question(self) -> str:
        return word_for(Step(self._state.stack[self._state.depth - 1].step))

    @functools.cached_property
    def characters(self) -> tuple[Character, ...]:
        return tuple(map(self._character, range(len(self._viewer.lineup))))

    @property
    def me(self) -> Character:
        return self.characters[self._state.seat]

    @property
    def active(self) -> Character:
        return self.characters[self._state.turn_seat]

    @property
    def hand(self) -> tuple[str, ...]:
        return self._abilities(self._state.seat, self._state.players[self._state.seat].hand)

    @property
    def being_played(self) -> tuple[tuple[str, str], ...]:
        """The character and the name of each ability that has yet to take effect. A response answers the last."""
        table, waiting = self._viewer, self._state.stack[: self._state.depth]
        return tuple(
            (table.lineup[own.seat], table.abilities[own.first]) for own in waiting if own.step == Step.RESOLVE
        )

    @property
    def movement_left(self) -> int:
        return self._state.move_left

    @property
    def defender(self) -> str | None:
        """Whom the active character is fighting."""
        state, table = self._state, self._viewer
        if state.defender == NONE:
            return None
        return table.cards.sides[state.enemy_side].name if state.defender == ENEMY else table.lineup[state.defender]

    @property
    def defender_stats(self) -> Stats | None:
        return None if self._state.defender == NONE else self._stats(self._state.defender)

    @property
    def ambushes(self) -> int:
        """The ambush tokens that will strengthen the defender of this turn's combat."""
        return self._state.ambushes

    @property
    def cards_left(self) -> Mapping[str, int]:
        """The size of the challenge deck of each level, of the `elite` quest deck and of the `discovery` pile."""
        state = self._state
        sizes = {word_for(level): deck_size(state, level) for level in Level}
        return MappingProxyType(sizes | {"elite": state.elite_quests.bit_count(), "discovery": state.pile.total})

    @property
    def challenge_discards(self) -> Mapping[str, tuple[str, ...]]:
        """The cards that went back into the deck of each level. They come up in this order, after all the others."""
        cards, found = self._viewer.cards, {}
        for level, deck in zip(Level, self._state.decks, strict=True):
            numbers = (level * SPAN + deck.queue[(deck.head + place) % SPAN] for place in range(deck.queued))
            found[word_for(level)] = tuple(cards.content.challenges[cards.cards[own]].name for own in numbers)
        return MappingProxyType(found)

    @property
    def quests_given_up(self) -> tuple[str, ...]:
        """The elite quests that will be shuffled when their deck runs out."""
        return tuple(map(self._viewer.cards.quest_name, _members(self._state.dropped_quests, SPAN)))

    @property
    def discovery_discards(self) -> tuple[str, ...]:
        return tuple(word_for(kind) for kind in Discovery for _ in range(self._state.box.counts[kind]))

    @property
    def trophies_left(self) -> Mapping[str, int]:
        trophies = enumerate(self._viewer.cards.content.trophies.values())
        return MappingProxyType({own.name: own.copies - self._state.trophies_taken[number] for number, own in trophies})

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
        state, table = self._state, self._viewer
        markers = state.markers[: state.marker_count]
        return tuple((table.cards.space_name(own.space), table.card_name(state, own.card)) for own in markers)

    @property
    def events(self) -> tuple[tuple[str | None, str], ...]:
        """The space and the name of each. A global one has no space."""
        state, table = self._state, self._viewer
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
                None if own.space == NONE else self._viewer.cards.space_name(own.space),
                word_for(Discovery(own.kind)) if own.seen_by >> state.seat & 1 else None,
            )
            for own in state.tokens[: state.token_count]
        )

    def distance(self, start: str, end: str) -> int:
        """In spaces, whatever their colour."""
        names = [space.name for space in self._viewer.cards.content.spaces.values()]
        return int(self._viewer.rules.distance[names.index(start), names.index(end)])

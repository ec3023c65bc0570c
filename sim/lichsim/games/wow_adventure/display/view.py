"""The game as plain Python policies see it. Every attribute of a view that has no underscore is public."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.build import build_rules
from lichsim.games.wow_adventure.content.numbering import numbering_of
from lichsim.games.wow_adventure.content.phrases import word_for
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.display.actions import Move, MoveNamer
from lichsim.games.wow_adventure.engine.cards import bag_of, deck_size
from lichsim.games.wow_adventure.engine.codes import (
    ENEMY,
    FIRST_ABILITY,
    LEVELS,
    SPAN,
    Discovery,
    Level,
    Step,
)
from lichsim.games.wow_adventure.engine.combat import combat_stats
from lichsim.games.wow_adventure.engine.powers import is_spent, side_up
from lichsim.games.wow_adventure.engine.quests import task_left
from lichsim.games.wow_adventure.engine.state import ActiveQuest, State


def _members(mask: int, first: int) -> list[int]:
    """Return the numbers of the cards in a mask whose lowest bit stands for the card `first`."""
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
    """The parts of one quest that are still to do."""

    quest: str
    collect: tuple[str, ...]
    task_left: int
    travel: str | None


@dataclass(frozen=True)
class Character:
    """The facts about one character that every player can see."""

    name: str
    space: str
    """The name of the character's space, which is empty until it has chosen a city."""
    level: str
    valor: int
    health: int
    """The health that the character has left."""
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
    """The abilities that the character has played in this turn."""
    powers_used: tuple[str, ...]
    """The cards whose powers the character has used in this turn, and so cannot use again."""
    attached: tuple[str, ...]
    """The abilities that are attached to the character or to its items."""
    progress: tuple[Progress, ...]
    trophies: tuple[str, ...]
    log_size: int
    """The number of cards in the character's quest log, which breaks a tie."""
    next_player: str


class AdventureViewer:
    """Makes the views and names the actions of one scenario. This class is the game's `Viewer`."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.numbering, self.rules, self.lineup = numbering_of(content), build_rules(content, scenario), scenario.lineup
        self.abilities = self.numbering.ability_names(scenario.lineup)
        self._namer = MoveNamer(self.numbering, self.rules, self.lineup)

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "AdventureView":
        """Return a position as the seat to move sees it."""
        return AdventureView(state, key, memory, _viewer=self)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        """Return a move for each of a position's legal actions, in the same order."""
        return self._namer.moves(state, legal)

    def card_name(self, state: State, card: int) -> str:
        """Return the name on the side of a challenge card that is up."""
        return self.numbering.sides[side_up(state, self.rules, card)].name


class AdventureView(View):
    """A position, as the seat to move sees it."""

    _state: State
    _viewer: AdventureViewer

    def _abilities(self, seat: int, mask: int) -> tuple[str, ...]:
        return tuple(self._viewer.abilities[card] for card in _members(mask, FIRST_ABILITY + seat * SPAN))

    def _stats(self, seat: int) -> Stats:
        return Stats(*combat_stats(self._state, self._viewer.rules, seat))

    def _progress(self, active: ActiveQuest) -> Progress:
        numbering, quest = self._viewer.numbering, self._viewer.rules.quests[active.quest]
        stops = (quest.stops[stop] for stop in range(quest.stop_count) if not active.collected >> stop & 1)
        return Progress(
            quest=numbering.quest_name(active.quest),
            collect=tuple(map(numbering.space_name, stops)),
            task_left=task_left(self._viewer.rules, active),
            travel=None if quest.travel == NONE else numbering.space_name(quest.travel),
        )

    def _attached_to(self, seat: int) -> tuple[str, ...]:
        owned = self._state.players[seat].owned
        return tuple(
            self._viewer.abilities[attached.card]
            for attached in self._state.attachments[: self._state.attachment_count]
            if (
                attached.seat == seat
                if attached.item == NONE
                else has(owned[attached.item // SPAN], attached.item % SPAN)
            )
        )

    def _powers_used(self, seat: int) -> tuple[str, ...]:
        player = self._state.players[seat]
        held = ((player.powers[place], player.sources[place]) for place in range(player.power_count))
        owners = self._viewer.numbering.power_owners
        return tuple(owners[power] for power, source in held if is_spent(self._state, seat, power, source))

    def _character(self, seat: int) -> Character:
        player, numbering = self._state.players[seat], self._viewer.numbering
        waiting = [(frame.step, frame.seat) for frame in self._state.stack[: self._state.depth]]
        weapon, armor = (
            None if card == NONE else numbering.item_name(card) for card in (player.worn[0], player.worn[1])
        )
        return Character(
            name=self._viewer.lineup[seat],
            space="" if (Step.START_CITY, seat) in waiting else numbering.space_name(player.space),
            level=word_for(Level(player.level)),
            valor=player.valor,
            health=max(0, player.health - player.damage),
            energy=player.energy,
            hand_size=player.hand.bit_count(),
            weapon=weapon,
            armor=armor,
            bag=tuple(
                numbering.item_name(card)
                for level in range(LEVELS)
                for card in _members(bag_of(player, level), level * SPAN)
            ),
            quests=tuple(numbering.quest_name(active.quest) for active in player.errands[: player.errand_count]),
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
                trophy.name
                for number, trophy in enumerate(numbering.content.trophies.values())
                if player.trophies >> number & 1
            ),
            log_size=player.log_cards,
            next_player=self._viewer.lineup[player.left],
        )

    @property
    def question(self) -> str:
        """Return what the player is being asked, such as "movement" or "after-roll"."""
        return word_for(Step(self._state.stack[self._state.depth - 1].step))

    @functools.cached_property
    def characters(self) -> tuple[Character, ...]:
        """Return every character, by seat."""
        return tuple(map(self._character, range(len(self._viewer.lineup))))

    @property
    def me(self) -> Character:
        """Return the character whose player is being asked."""
        return self.characters[self._state.seat]

    @property
    def active(self) -> Character:
        """Return the character whose turn it is."""
        return self.characters[self._state.turn_seat]

    @property
    def hand(self) -> tuple[str, ...]:
        """Return the ability cards of the player who is being asked."""
        return self._abilities(self._state.seat, self._state.players[self._state.seat].hand)

    @property
    def being_played(self) -> tuple[tuple[str, str], ...]:
        """Return the character and name of each ability that has yet to take effect. A response answers the last."""
        viewer, waiting = self._viewer, self._state.stack[: self._state.depth]
        return tuple(
            (viewer.lineup[frame.seat], viewer.abilities[frame.first])
            for frame in waiting
            if frame.step == Step.RESOLVE
        )

    @property
    def movement_left(self) -> int:
        """Return how many more spaces the active character can walk."""
        return self._state.move_left

    @property
    def defender(self) -> str | None:
        """Return the name of whoever the active character is fighting, or None outside a combat."""
        state, viewer = self._state, self._viewer
        if state.defender == NONE:
            return None
        return (
            viewer.numbering.sides[state.enemy_side].name if state.defender == ENEMY else viewer.lineup[state.defender]
        )

    @property
    def defender_stats(self) -> Stats | None:
        """Return the defender's numbers, or None outside a combat."""
        return None if self._state.defender == NONE else self._stats(self._state.defender)

    @property
    def ambushes(self) -> int:
        """Return the number of ambush tokens that will strengthen the defender of this turn's combat."""
        return self._state.ambushes

    @property
    def cards_left(self) -> Mapping[str, int]:
        """Return the size of each level's challenge deck, of the `elite` quest deck and of the `discovery` pile."""
        state = self._state
        sizes = {word_for(level): deck_size(state, level) for level in Level}
        return MappingProxyType(sizes | {"elite": state.elite_quests.bit_count(), "discovery": state.pile.total})

    @property
    def challenge_discards(self) -> Mapping[str, tuple[str, ...]]:
        """Return the cards that went back into each level's deck. They come up in this order, after the rest."""
        numbering, found = self._viewer.numbering, {}
        for level, deck in zip(Level, self._state.decks, strict=True):
            numbers = (level * SPAN + deck.queue[(deck.head + place) % SPAN] for place in range(deck.queued))
            found[word_for(level)] = tuple(numbering.content.challenges[numbering.cards[card]].name for card in numbers)
        return MappingProxyType(found)

    @property
    def quests_given_up(self) -> tuple[str, ...]:
        """Return the elite quests that were given up, which are shuffled when their deck runs out."""
        return tuple(map(self._viewer.numbering.quest_name, _members(self._state.dropped_quests, SPAN)))

    @property
    def discovery_discards(self) -> tuple[str, ...]:
        """Return the kind of each discovery token that has been used."""
        return tuple(word_for(kind) for kind in Discovery for _ in range(self._state.box.counts[kind]))

    @property
    def trophies_left(self) -> Mapping[str, int]:
        """Return how many copies of each trophy can still be won."""
        trophies = enumerate(self._viewer.numbering.content.trophies.values())
        return MappingProxyType(
            {trophy.name: trophy.copies - self._state.trophies_taken[number] for number, trophy in trophies}
        )

    @property
    def dice(self) -> tuple[int, ...]:
        """Return the attacker's and the defender's die, each 0 before the roll. Outside a combat there are none."""
        state = self._state
        return (
            () if state.defender == NONE else (state.fighters[state.turn_seat].die, state.fighters[state.defender].die)
        )

    @property
    def enemies(self) -> tuple[tuple[str, str], ...]:
        """Return the space and the name of each undefeated enemy."""
        state, viewer = self._state, self._viewer
        markers = state.markers[: state.marker_count]
        return tuple(
            (viewer.numbering.space_name(marker.space), viewer.card_name(state, marker.card)) for marker in markers
        )

    @property
    def events(self) -> tuple[tuple[str | None, str], ...]:
        """Return the space and the name of each event in play. The space of a global event is None."""
        state, viewer = self._state, self._viewer
        laid_out = [
            (None, state.global_event),
            *(
                (viewer.numbering.space_name(number), state.event_at[number])
                for number in range(viewer.rules.space_count)
            ),
        ]
        return tuple((space, viewer.card_name(state, card)) for space, card in laid_out if card != NONE)

    @property
    def discoveries(self) -> tuple[tuple[str | None, str | None], ...]:
        """Return the space and the kind of each token on the board.

        The space is None for a token that is being placed, and the kind is None if this player has not seen it.
        """
        state = self._state
        return tuple(
            (
                None if token.space == NONE else self._viewer.numbering.space_name(token.space),
                word_for(Discovery(token.kind)) if token.seen_by >> state.seat & 1 else None,
            )
            for token in state.tokens[: state.token_count]
        )

    def distance(self, start: str, end: str) -> int:
        """Return the number of steps between two spaces, whatever the colour of those on the way.

        `start` and `end` are the names of the spaces. Raises ValueError if either is not on the board.
        """
        names = [space.name for space in self._viewer.numbering.content.spaces.values()]
        return int(self._viewer.rules.distance[names.index(start), names.index(end)])

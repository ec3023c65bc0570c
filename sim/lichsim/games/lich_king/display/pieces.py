"""Describes the heroes, quests and spaces of a position in names, for the views."""

import functools
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from lichsim.api.scenarios import Scenario
from lichsim.content.names import match
from lichsim.engine.decks import MAX_CARD_TYPES
from lichsim.engine.records import NONE
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.display.moves import ability_name
from lichsim.games.lich_king.engine.cards import rewards_of
from lichsim.games.lich_king.engine.codes import ANYONE, STATS, Activity, Op, Stat
from lichsim.games.lich_king.engine.rewards import hand_limit
from lichsim.games.lich_king.engine.state import State

_MOST_KEPT = 5000


@dataclass(frozen=True)
class Hero:
    """Shows one hero as they stand now."""

    name: str
    space: str
    health: int
    max_health: int
    hand: tuple[str, ...]
    rewards: tuple[str, ...]
    """The rewards in the hero's hand, which can be played."""
    kept_rewards: tuple[str, ...]
    """The rewards that stay with the hero."""
    spent_abilities: tuple[str, ...]
    """The abilities of the hero and of the kept rewards that have reached their limit."""
    hand_limit: int
    starts_at: str
    """The space that a defeat sends the hero to."""
    damage: int
    """The damage on its way to the hero, unless Defend cards stop it."""
    saved_actions: int
    """Extra actions that wait for the hero's next turn."""
    lasting_effects: tuple[str, ...]
    """The abilities with a duration that hold for the hero now."""


@dataclass(frozen=True)
class Quest:
    """Shows one quest that is under way."""

    name: str
    space: str
    damage: int
    progress: int
    track_left: str
    """The icons still to be covered: F for Fight, D for Defend, T for Travel and H for Heal."""
    spent_abilities: tuple[str, ...]


def _among(names: Sequence[str], mask: int) -> tuple[str, ...]:
    return tuple([name for number, name in enumerate(names) if mask >> number & 1]) if mask else ()


class Pieces:
    """Names the pieces of one scenario."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content, self.rules = content, build_rules(content, scenario)
        self.heroes = [content.heroes[key].name for key in scenario.lineup]
        self.spaces = [space.name for space in content.spaces.values()]
        self.cards = [card.name for card in content.cards.values()]
        self.rewards = [reward.name for reward in content.rewards.values()]
        self._space_numbers = {name: number for number, name in enumerate(self.spaces)}
        self.lineup = scenario.lineup
        # A policy meets the same few heroes and quests again and again, so each is made only once.
        self._hero_from = functools.lru_cache(_MOST_KEPT)(self._hero)
        self._hand_from = functools.lru_cache(_MOST_KEPT)(self._hand)
        self._belongings_of = functools.lru_cache(_MOST_KEPT)(self._belongings)
        self._bends_hand_limit = self.rules.modifier_quests[Activity.GENERAL * STATS + Stat.ADD_HAND_LIMIT, ANYONE] != 0
        self.counts_from = functools.lru_cache(_MOST_KEPT)(self._counts)
        self.distance = functools.lru_cache(_MOST_KEPT)(self._distance)
        self._quests_from = functools.lru_cache(_MOST_KEPT)(self._quests)

    def hero(self, state: State, number: int) -> Hero:
        """Return one hero of a position."""
        rules = self.rules
        first = rules.hand_of[number] * MAX_CARD_TYPES
        return self._hero_from(
            number, state.position[number], state.health[number], state.cards.tobytes()[first : first + MAX_CARD_TYPES],
            rewards_of(state, rules, number), state.reward_holder.tobytes(), state.spent,
            hand_limit(state, rules, number) if self._bends_hand_limit else rules.hand_limit,
            state.wounds[number], state.saved_actions[number], self._lasting_effects(state, number),
        )  # fmt: skip

    def _hero(
        self, number: int, space: int, health: int, copies: bytes, rewards: int, holders: bytes, spent: int,
        limit: int, damage: int, saved_actions: int, lasting_effects: tuple[str, ...],
    ) -> Hero:  # fmt: skip
        kept, spent_abilities = self._belongings_of(number, holders, spent)
        return Hero(
            self.heroes[number], self.spaces[space], health, self.rules.max_health[number], self._hand_from(copies),
            _among(self.rewards, rewards), kept, spent_abilities, limit, self.spaces[self.rules.start_space[number]],
            damage, saved_actions, lasting_effects,
        )  # fmt: skip

    def _hand(self, copies: bytes) -> tuple[str, ...]:
        return tuple([name for name, count in zip(self.cards, copies, strict=False) for _ in range(count)])

    def _belongings(self, hero: int, holders: bytes, spent: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the names of the rewards that a hero keeps, and of the hero's and their spent abilities."""
        kept = {
            key: reward.name
            for place, (key, reward) in enumerate(self.content.rewards.items())
            if holders[place] == hero and not self.rules.reward_cards >> place & 1
        }
        own = self._spent_abilities(spent, "heroes", [self.lineup[hero]])
        return tuple(kept.values()), own + self._spent_abilities(spent, "rewards", list(kept))

    def quests(self, state: State) -> tuple[Quest, ...]:
        """Return the quests that are under way in a position."""
        return self._quests_from(state.quest.tobytes(), state.progress.tobytes(), state.spent)

    def _quests(self, numbers: bytes, progress: bytes, spent: int) -> tuple[Quest, ...]:
        quests, entries = [], list(self.content.quests.items())
        for number, done in zip(memoryview(numbers).cast("b")[: len(self.content.regions) + 1], progress, strict=False):
            if number != NONE:
                key, quest = entries[number]
                space, used = self.content.spaces[quest.space].name, self._spent_abilities(spent, "quests", [key])
                quests.append(Quest(quest.name, space, quest.damage, done, quest.track[done:], used))
        return tuple(quests)

    def _lasting_effects(self, state: State, hero: int) -> tuple[str, ...]:
        """Return the names of the abilities with a duration that hold for a hero."""
        if not state.lasting_slots:
            return ()
        grants = self.rules.raw["effects"][0]
        grants = grants[(grants["op"] == Op.GRANT) & (grants["slot"] != NONE)]
        abilities = (own["ability"] for own in grants if state.lasting[int(own["slot"]), hero])
        return tuple(ability_name(self.content.abilities[number]) for number in dict.fromkeys(abilities))

    def _spent_abilities(self, spent: int, table: str, keys: Sequence[str]) -> tuple[str, ...]:
        """Return the names of the spent abilities of the entries `keys` of a content table, such as `heroes`."""
        return tuple(
            ability_name(placed)
            for number, placed in enumerate(self.content.abilities if spent else ())
            if placed.keys[0] == table and placed.bearer_key in keys
            if (bits := self.rules.abilities[number].limit_bits) and bits & ~spent == 0
        )

    def _counts(self, counts: bytes) -> Mapping[str, int]:
        found = Counter[str]()
        dict.update(found, itertools.compress(zip(self.spaces, counts, strict=False), counts))
        return MappingProxyType(found)

    def _distance(self, is_open: int, start: str, end: str) -> int:
        return self.rules.distance[is_open, self.number_of(start), self.number_of(end)]

    def spaces_in(self, mask: int) -> tuple[str, ...]:
        """Return the names of the spaces in a bit mask."""
        return _among(self.spaces, mask)

    def number_of(self, space: str) -> int:
        """Return the number of the space that a user means. Raises InputError if no space has such a name."""
        if space not in self._space_numbers:
            known = {key: [entry.name] for key, entry in self.content.spaces.items()}
            self._space_numbers[space] = list(known).index(match(str(space), known, "space"))
        return self._space_numbers[space]

"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.content.names import match
from lichsim.engine.decks import pile_size
from lichsim.engine.records import NONE
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.display.moves import Move, ability_name, describe_move
from lichsim.games.lich_king.engine.cards import rewards_of
from lichsim.games.lich_king.engine.codes import Activity, Kind, Op, Special, Step
from lichsim.games.lich_king.engine.rewards import hand_limit
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.turn import scourge_cards_to_come, scourge_rate


@dataclass(frozen=True)
class Hero:
    name: str
    space: str
    health: int
    max_health: int
    hand: tuple[str, ...]
    rewards: tuple[str, ...]
    """Those in the hand, which can be played."""
    kept_rewards: tuple[str, ...]
    """Those that stay with the hero."""
    spent_abilities: tuple[str, ...]
    """The hero's own, and those of kept rewards, that have reached their limit."""
    hand_limit: int
    starts_at: str
    """Where a defeat sends the hero."""
    damage: int
    """The damage on its way to the hero, unless Defend cards stop it."""
    saved_actions: int
    """Extra actions that wait for the hero's next turn."""


@dataclass(frozen=True)
class Quest:
    name: str
    space: str
    damage: int
    progress: int
    track_left: str
    """F for Fight, D for Defend, T for Travel and H for Heal."""
    spent_abilities: tuple[str, ...]


@dataclass(frozen=True)
class Pile:
    """What is left of one pile of the hero deck."""

    cards: int
    """How many cards it holds, the special ones included."""
    scourge_rises: int
    strongholds: int


@dataclass(frozen=True)
class Attempt:
    """A fight, a quest action or a rest."""

    kind: str
    hero: str
    space: str
    cards_played: int


class LichKingViewer:
    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content, self.rules = content, build_rules(content, scenario)
        self.heroes = [content.heroes[key].name for key in scenario.lineup]
        self.spaces = [space.name for space in content.spaces.values()]
        self.cards = [card.name for card in content.cards.values()]
        self.rewards = [reward.name for reward in content.rewards.values()]
        self._space_numbers = {name: number for number, name in enumerate(self.spaces)}
        self.lineup = scenario.lineup
        self._moves: dict[tuple[Any, ...], Move] = {}

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "LichKingView":
        return LichKingView(state, key, memory, _viewer=self)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        frame = top(state)
        step = Step(frame.step)
        op = Op(self.rules.effects[frame.row].op) if step is Step.EFFECT_CHOICE else None
        keys: list[tuple[Any, ...]] = [(step, op, *action) for action in legal.tolist()]
        for key in keys:
            if key not in self._moves:
                self._moves[key] = describe_move(self.content, self.heroes, step, op, Kind(key[2]), *key[3:])
        return tuple(self._moves[key] for key in keys)

    def spent_abilities(self, state: State, table: str, keys: Sequence[str]) -> tuple[str, ...]:
        """Return the names of the abilities that have reached their limit, among those of some entries of a table."""
        return tuple(
            ability_name(placed)
            for number, placed in enumerate(self.content.abilities if state.spent else ())
            if placed.keys[0] == table and placed.bearer_key in keys
            if state.spent & self.rules.abilities[number].limit_bit
        )

    def spaces_in(self, mask: int) -> tuple[str, ...]:
        return tuple(name for number, name in enumerate(self.spaces) if mask >> number & 1)

    def number_of(self, space: str) -> int:
        if space not in self._space_numbers:
            known = {key: [item.name] for key, item in self.content.spaces.items()}
            self._space_numbers[space] = list(known).index(match(str(space), known, "space"))
        return self._space_numbers[space]


class LichKingView(View):
    _state: State
    _viewer: LichKingViewer

    def __repr__(self) -> str:
        return f"<Turn {self.turn}, {self.step}: {self.hero.name} on {self.hero.space}, despair {self.despair}>"

    @property
    def step(self) -> str:
        """What is being decided: `actions`, `fight`, `defend`, `travel`, `hand_limit` and so on."""
        return Step(top(self._state).step).name.lower()

    def _hero(self, number: int) -> Hero:
        state, table = self._state, self._viewer
        counts = state.raw["cards"][0, table.rules.hand_of[number]].tolist()
        rewards = rewards_of(state, table.rules, number)
        kept = {
            key: reward.name
            for place, (key, reward) in enumerate(table.content.rewards.items())
            if state.reward_holder[place] == number and not table.rules.reward_cards >> place & 1
        }
        spent = table.spent_abilities(state, "heroes", [table.lineup[number]])
        return Hero(
            name=table.heroes[number],
            space=table.spaces[state.position[number]],
            health=state.health[number],
            max_health=table.rules.max_health[number],
            hand=tuple(name for name, copies in zip(table.cards, counts, strict=False) for _ in range(copies)),
            rewards=tuple(name for reward, name in enumerate(table.rewards) if rewards >> reward & 1),
            kept_rewards=tuple(kept.values()),
            spent_abilities=spent + table.spent_abilities(state, "rewards", list(kept)),
            hand_limit=hand_limit(state, table.rules, number),
            starts_at=table.spaces[table.rules.start_space[number]],
            damage=state.wounds[number],
            saved_actions=state.saved_actions[number],
        )

    @functools.cached_property
    def hero(self) -> Hero:
        """Whose decision it is."""
        return self._hero(self._state.seat)

    @functools.cached_property
    def heroes(self) -> tuple[Hero, ...]:
        """In order of play, from the one whose turn it is."""
        order = [self._state.current]
        while len(order) < len(self._viewer.heroes):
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
        return self._viewer.rules.despair_limit

    @property
    def roll(self) -> tuple[int, int]:
        """The successes and blocks of the latest roll."""
        return self._state.attempt.successes, self._state.attempt.blocks

    @property
    def faces(self) -> tuple[tuple[int, int], ...]:
        """The successes and blocks that each die of the latest roll shows."""
        attempt, faces = self._state.attempt, self._viewer.content.dice.faces
        shown = (faces[attempt.faces[die]] for die in range(attempt.dice_rolled))
        return tuple((face.successes, face.blocks) for face in shown)

    @property
    def attempt(self) -> Attempt | None:
        """The fight, quest action or rest that is under way, if any."""
        state, table, attempt = self._state, self._viewer, self._state.attempt
        steps = (Step.REROLL, Step.FIGHT, Step.CONTRIBUTE, Step.AFTER_ACTION)
        if not any(state.stack[depth].step in steps for depth in range(state.depth)):
            return None
        kind = Activity(attempt.activity).name.lower()
        return Attempt(kind, table.heroes[attempt.hero], table.spaces[attempt.space], attempt.cards_played)

    @property
    def ability(self) -> str | None:
        """The ability that is on offer at the step `triggered`, or whose targets are being chosen."""
        frame, table = top(self._state), self._viewer
        if frame.step not in (Step.TRIGGERED, Step.EFFECT_CHOICE):
            return None
        row = frame.row if frame.step == Step.TRIGGERED else table.rules.effects[frame.row].ability
        return ability_name(table.content.abilities[row])

    @property
    def choices_left(self) -> int:
        """How many more targets, cards or points of damage the effect under way may take."""
        frame = top(self._state)
        return frame.choices_left if frame.step == Step.EFFECT_CHOICE else 0

    @property
    def event_space(self) -> str | None:
        """The space of the event that offers an ability, or of the abomination that moves or strikes."""
        frame = top(self._state)
        has_space = frame.step in (Step.TRIGGERED, Step.ABOMINATION_MOVE, Step.ABOMINATION_STRIKE)
        return self._viewer.spaces[frame.space] if has_space else None

    @property
    def phase(self) -> str:
        """How far the turn has come: `actions`, `before_draw`, `spawning` or `abominations`."""
        phases = {Step.ACTIONS: "actions", Step.DRAW: "before_draw", Step.SPAWN_STEP: "spawning"}
        return phases.get(Step(self._state.stack[0].step), "abominations")

    @property
    def skips_abominations(self) -> bool:
        return self._state.skip_abominations

    @property
    def damage(self) -> int:
        """On its way to `hero`, unless Defend cards stop it."""
        return self._state.wounds[self._state.seat]

    def _counts(self, field: str) -> Mapping[str, int]:
        counts = zip(self._viewer.spaces, self._state.raw[field][0].tolist(), strict=False)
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
        return self._viewer.spaces_in(self._state.strongholds)

    @property
    def lich_king(self) -> tuple[str, ...]:
        """The spaces of his region."""
        regions = self._viewer.rules.region
        return tuple(
            name for number, name in enumerate(self._viewer.spaces) if regions[number] == self._state.lich_king
        )

    @functools.cached_property
    def quests(self) -> tuple[Quest, ...]:
        """Those under way."""
        state, content = self._state, self._viewer.content
        slots = range(len(content.regions) + 1)
        quests = []
        for slot in (slot for slot in slots if state.quest[slot] != NONE):
            (key, quest), progress = list(content.quests.items())[state.quest[slot]], state.progress[slot]
            space, spent = content.spaces[quest.space].name, self._viewer.spent_abilities(state, "quests", [key])
            quests.append(Quest(quest.name, space, quest.damage, progress, quest.track[progress:], spent))
        return tuple(quests)

    @property
    def citadel_open(self) -> bool:
        return bool(self._state.citadel_open)

    @property
    def supply(self) -> Mapping[str, int]:
        """How many `ghouls`, `abominations` and `strongholds` are left to place."""
        state = self._state
        strongholds = self._viewer.rules.strongholds - state.strongholds.bit_count()
        figures = {"ghouls": state.ghoul_supply, "abominations": state.abomination_supply, "strongholds": strongholds}
        return MappingProxyType(figures)

    @property
    def rewards_gone(self) -> tuple[str, ...]:
        """The rewards that have been played, or lost in a defeat."""
        state, table = self._state, self._viewer
        gone = table.rules.reward_cards & ~state.rewards_in_hand
        return tuple(name for n, name in enumerate(table.rewards) if gone >> n & 1 and state.reward_holder[n] != NONE)

    @property
    def rises(self) -> int:
        """How many times The Scourge Rises has been resolved."""
        return self._state.rises

    @property
    def scourge_cards_to_come(self) -> int:
        """How many more cards the spawning step of this turn will reveal, at the present rate."""
        return scourge_cards_to_come(self._state, self._viewer.rules)

    @property
    def scourge_rate(self) -> int:
        return scourge_rate(self._state, self._viewer.rules)

    @property
    def scourge_deck(self) -> tuple[tuple[str, ...], ...]:
        """Its layers from the top down. The order within a layer is not known."""
        deck = self._state.scourge_deck
        return tuple(self._viewer.spaces_in(deck.layers[layer]) for layer in reversed(range(deck.layer_count)))

    @property
    def scourge_discards(self) -> tuple[str, ...]:
        return self._viewer.spaces_in(self._state.scourge_discards)

    @property
    def scourge_removed(self) -> tuple[str, ...]:
        """The Scourge cards that have left the game."""
        return self._viewer.spaces_in(self._state.scourge_removed)

    @property
    def hero_discards(self) -> tuple[str, ...]:
        """The hero discard pile, from the top down."""
        state = self._state
        return tuple(self._viewer.cards[state.discards[place]] for place in reversed(range(state.discard_count)))

    @property
    def hero_deck(self) -> tuple[Pile, ...]:
        """The piles that are left, from the top down. The order within a pile is not known."""
        deck = self._state.hero_deck
        return tuple(
            Pile(size, deck.specials[pile, Special.SCOURGE_RISES], deck.specials[pile, Special.STRONGHOLD])
            for pile in range(self._viewer.rules.piles)
            if (size := pile_size(deck, pile))
        )

    @property
    def undrawn_cards(self) -> Mapping[str, int]:
        """How many of each ordinary hero card the deck still holds, which anyone who counts the cards knows."""
        counts = self._state.hero_deck.bag.counts
        return MappingProxyType({name: counts[card] for card, name in enumerate(self._viewer.cards)})

    @property
    def hero_cards_left(self) -> int:
        return self._state.hero_deck.cards_left

    def region(self, space: str) -> str | None:
        """Return the region of a space, or None for the citadel."""
        table = self._viewer
        return list(table.content.spaces.values())[table.number_of(space)].region

    def distance(self, start: str, end: str) -> int:
        """Steps on foot, or 99 to the citadel while it is closed."""
        table = self._viewer
        return table.rules.distance[self._state.citadel_open, table.number_of(start), table.number_of(end)]

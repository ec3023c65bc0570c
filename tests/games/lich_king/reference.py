"""States what docs/effects.md says a second time, in plain Python, with nothing taken from the engine.

This module reads abilities as the tables that users write. Each word of the vocabulary is a key of one of the
dictionaries here, so a word that has no entry fails its tests. A `Trial` supplies choices and dice, and holds the
engine to them.
"""

import copy
import dataclasses
from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace

HEROES = ("ann", "bob", "cat")
MOST_HEALTH, MOST_GHOULS, STRONGHOLDS, ABOMINATION_HEALTH, ABOMINATIONS = 40, 3, 3, 3, 12
REGIONS = {"red": ("keep", "mill", "ford", "marsh"), "blue": ("tower", "grove", "cave")}
SPACES = (*REGIONS["red"], *REGIONS["blue"])
ROADS = ("keep mill", "keep ford", "keep tower", "mill ford", "ford marsh", "tower grove", "grove cave")
QUEST_DAMAGE, TRACK, HAND_LIMIT, SCOURGE_RATE = 2, 30, 7, 2
QUESTS = {"siege": "keep", "vigil": "tower", "ruin": "marsh"}
NAMED_SPACE, START = "mill", "cave"
CARDS = ("fight-1", "fight-2", "defend", "travel-2", "travel-4", "heal")
FACES = ((1, 0), (1, 0), (1, 0), (2, 0), (0, 1), (1, 1))
"""The successes and blocks of each face of the boxed die."""


class UnpredictableError(Exception):
    """What follows rests on a shuffle, or on rules that other tests cover, such as completing a quest."""


def icon_of(card):
    return card.partition("-")[0]


def neighbours(space):
    return {other for road in map(str.split, ROADS) if space in road for other in road} - {space}


def region(space):
    return next(set(spaces) for spaces in REGIONS.values() if space in spaces)


def within(steps, spaces):
    return within(steps - 1, spaces.union(*map(neighbours, spaces))) if steps else spaces


PLACES = {
    "here": lambda origin: {origin},
    "connected": neighbours,
    "nearby": lambda origin: neighbours(origin) | {origin},
    "region": region,
    "anywhere": lambda origin: set(SPACES),
    "any_region": lambda origin: set(SPACES),
    "group": lambda origin: {origin},
    NAMED_SPACE: lambda origin: {NAMED_SPACE},
}


@dataclass
class World:
    """Holds everything that an effect can change at once."""

    position: dict
    health: dict
    hands: dict
    discards: list
    ghouls: Counter
    abominations: Counter
    strongholds: set
    scourge_discards: set
    progress: dict
    despair: int = 0
    defeats: int = 0
    has_lich_king: bool = False
    """The Lich King is in the blue region. He deals no damage in these tests."""
    scourge_deck: list = field(default_factory=list)
    """The deck from the top down, as sets of cards whose order is unknown."""
    scourge_seen: set = field(default_factory=set)
    hero_cards: tuple = (0, 40, 0)
    """The numbers of hero cards that are seen on top, unseen, and seen at the bottom. All are Fight 1."""
    lasting: Counter = field(default_factory=Counter)
    """The amount that each hero has of each of the ability's standing effects."""
    incoming: Counter = field(default_factory=Counter)
    """The damage that is on its way to each hero."""
    reward_in_hand: str | None = None
    """The hero who holds the spent reward `rock`, once it has been recovered."""

    def having(self, feature):
        return {
            "ghoul": {space for space in SPACES if self.ghouls[space]},
            "abomination": {space for space in SPACES if self.abominations[space]},
            "enemy": {space for space in SPACES if self.enemies(space)},
            "hero": set(self.position.values()),
            "stronghold": self.strongholds,
            "quest": {QUESTS["siege"], QUESTS["vigil"]},
            "lich_king": set(REGIONS["blue"]) if self.has_lich_king else set(),
        }[feature]

    def held(self, hero, icons=()):
        """Return the cards of a hero that have one of the icons, or any icon."""
        return [card for card in self.hands[hero].elements() if not icons or icon_of(card) in icons]

    def quest_on(self, space):
        return next((quest for quest in self.progress if QUESTS[quest] == space and self.progress[quest] < TRACK), None)

    def advance(self, quest, spaces):
        if self.progress[quest] + spaces >= TRACK:
            raise UnpredictableError
        self.progress[quest] = max(0, self.progress[quest] + spaces)

    def contributed(self, space):
        """Return how far the cards of the heroes on a quest's space take it. Its whole track is Travel."""
        return sum(bool(self.held(hero, ["travel"])) for hero in HEROES if self.position[hero] == space)

    def keep_to_limit(self):
        if any(hand.total() >= HAND_LIMIT for hand in self.hands.values()):
            raise UnpredictableError

    def enemies(self, space):
        return self.ghouls[space] + self.abominations[space]

    def fight(self, hero, space, successes, blocks):
        """Resolve a fight, and return how many enemies fell. Ghouls are hit first, and survivors strike back."""
        before = self.enemies(space)
        slain = min(self.abominations[space], max(0, successes - self.ghouls[space]) // ABOMINATION_HEALTH)
        self.abominations[space] -= slain
        self.ghouls[space] -= min(self.ghouls[space], successes - slain * ABOMINATION_HEALTH)
        self.hurt(hero, self.enemies(space) - blocks)
        return before - self.enemies(space)

    def hurt(self, hero, damage):
        if 0 < self.health[hero] <= damage:
            self.position[hero], self.health[hero], self.despair = START, MOST_HEALTH, self.despair + 2
            self.defeats += 1
            self.reward_in_hand = None if self.reward_in_hand == hero else self.reward_in_hand
            for card in sorted(self.hands[hero].elements(), key=CARDS.index):
                self.discard(hero, card)
        elif self.health[hero]:
            self.health[hero] -= max(0, damage)

    def heal(self, hero, amount):
        self.health[hero] = min(MOST_HEALTH, self.health[hero] + max(0, amount))

    def discard(self, hero, card):
        self.hands[hero][card] -= 1
        self.discards.append(card)

    def add_abomination(self, space):
        has_one = self.abominations.total() < ABOMINATIONS
        self.abominations[space] += has_one
        self.despair += not has_one


@dataclass
class Turn:
    """Holds what shows only as the turn goes on."""

    current: str
    actions: int = 2
    actions_next_turn: int = 4
    has_drawn: bool = False
    scourge_cards: int = 2
    abominations_move: bool = True
    is_threatened: bool = False
    """The ghoul or the defeat of the event is still to come."""
    quests: set = field(default_factory=lambda: {"siege", "vigil"})
    completed: str | None = None
    is_acting: bool = True
    is_over: bool = False
    has_spent_other: bool = False
    """Another ability has reached its limit for this turn."""


@dataclass
class Event:
    """Holds the hero, the space and the roll of whatever triggered an ability."""

    hero: str
    space: str
    successes: int = 0
    blocks: int = 0
    cards_played: int = 0
    enemies_removed: int = 0
    points: int = 0
    kind: str = ""
    """The action, the source of the damage, or the icon of the card."""


CONDITIONS = {
    "alone": lambda wanted, at: not wanted or all(at.world.position[h] != at.space for h in HEROES if h != at.hero),
    "enemies": lambda least, at: at.world.enemies(at.space) >= least,
    "ghouls": lambda least, at: at.world.ghouls[at.space] >= least,
    "abominations": lambda least, at: at.world.abominations[at.space] >= least,
    "on": lambda words, at: any(
        at.space == word if word in SPACES else at.space in at.world.having(word) for word in words
    ),
    "heroes": lambda heroes, at: at.hero in heroes,
    "health_at_most": lambda most, at: at.world.health[at.user] <= most,
    "their_health_at_most": lambda most, at: at.world.health[at.hero] <= most,
    "cards_held": lambda least, at: len(at.world.held(at.user)) >= least,
    "own_actions": lambda wanted, at: not wanted or (at.turn.current == at.user and at.turn.is_acting),
    "despair": lambda least, at: at.world.despair >= least,
    **{
        key: lambda least, at, key=key: getattr(at.counts, key) >= least
        for key in ("cards_played", "successes", "blocks", "enemies_removed")
    },
}


def is_met(owner, trial, user, hero, space, counts):
    """Return whether the `only_if` of an ability or an effect holds, and its `unless` does not."""
    at = SimpleNamespace(world=trial.world, turn=trial.turn, user=user, hero=hero, space=space, counts=counts)
    only_if, unless = (
        [CONDITIONS[name](value, at) for name, value in owner.get(key, {}).items()] for key in ("only_if", "unless")
    )
    return all(only_if) and not (unless and all(unless))


def rolls_of(ability):
    """Return the rolls that a standing ability applies to."""
    return [roll for effect in ability["effects"] for roll in effect.get("during", ability.get("during", []))]


def applies(ability, trial, event):
    """Return whether the ability's own keys let it apply to an event, a roll or an action."""
    when, is_quest = ability["when"], trial.source == "quests"
    user = event.hero if is_quest else "ann"
    is_of_the_scourge = when in ("would_spawn", "scourge_rises")
    bans_here = any(own["do"].startswith("forbid_") and own["do"] != "forbid_rest" for own in ability["effects"])
    is_of_the_turn = when in ("turn_start", "after_action_step", "turn_end", "scourge_rises") or (
        when == "always" and not rolls_of(ability) and not bans_here
    )
    where = ability.get("where", "here" if ability.get("around") or (is_quest and not is_of_the_turn) else "anywhere")
    origin = ability.get("around") or (QUESTS["siege"] if is_quest else trial.world.position[user])
    if when == "leave" and user == event.hero and not is_quest and not ability.get("around"):
        origin = event.space
    whose = {"self": event.hero == user, "others": event.hero != user, "all": True}
    kinds = ability.get("icon") or (ability.get("during") if when in ("would_take_damage", "damage_taken") else None)
    before = trial
    if when == "leave":
        before = copy.copy(trial)
        before.world = dataclasses.replace(trial.world, position=trial.world.position | {event.hero: event.space})
    return (
        whose[ability.get("who", "all" if is_of_the_scourge else "self")]
        and event.space in PLACES[where](origin)
        and (not kinds or event.kind in kinds)
        and is_met(ability, before, user, user if is_of_the_scourge else event.hero, event.space, event)
    )

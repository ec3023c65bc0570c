"""Defines the keys of a position file, and the names that their values can hold."""

from typing import Annotated

from pydantic import Field

from lichsim.api.positions import Count, Layers, NameList, Things
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import Listed, Model, Whole, Word
from lichsim.engine.decks import FIRST_SPECIAL, MAX_PILES
from lichsim.engine.records import NONE
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.codes import ALL, MAX_GRANTS, MAX_HEROES, MAX_LASTING, MAX_TURNS, Op, Source
from lichsim.games.lich_king.engine.rules import EffectRow, Rules


class Hero(Model):
    """One hero. By default a hero is on their starting space, at full health."""

    name: str
    space: str | None = None
    health: Annotated[Whole, Field(ge=1, le=ALL)] | None = None
    hand: NameList = []
    """The hero's cards and rewards."""
    saved_actions: Count = 0


class Pile(Model):
    """What is left of one pile of the hero deck, less any cards that have been looked at."""

    cards: Annotated[Whole, Field(ge=0, le=127)] = 0
    """The ordinary cards."""
    scourge_rises: bool = False
    stronghold: bool = False


class Lasting(Model):
    """An effect with a duration that is in force."""

    ability: str
    effect: Annotated[Whole, Field(ge=1)] = 1
    """Which of the ability's effects with a duration it is."""
    heroes: NameList
    amount: Annotated[Whole, Field(ge=-ALL, le=ALL)] | None = None
    granted_by: str | None = None
    """The hero at whose next turn it ends, if it lasts until then."""


class Position(Model):
    """All that a position file can say of a game. docs/get-advice.md explains each key."""

    difficulty: str = "normal"
    players: Annotated[Whole, Field(ge=1, le=MAX_HEROES)] | None = None
    turn: Annotated[Whole, Field(ge=1, le=MAX_TURNS)] | None = None
    actions_left: Count | None = None
    despair: Count = 0
    scourge_rises: Count | None = None
    lich_king: str | None = None
    strongholds: NameList = []
    used: NameList = []
    skipped: Annotated[list[Annotated[str, Word("spawning", "abominations")]], Listed] = []
    rewards: NameList = []
    rewards_played: NameList = []
    rewards_recovered: NameList = []
    scourge_discards: NameList | None = None
    scourge_on_top: Layers | None = None
    scourge_removed: NameList = []
    scourge_seen_above: NameList = []
    scourge_seen_below: NameList = []
    hero_discards: NameList | None = None
    hero_seen_on_top: NameList = []
    hero_seen_at_bottom: NameList = []
    hero_piles: Annotated[list[Pile], Field(max_length=MAX_PILES)] | None = None
    heroes: Annotated[list[Hero], Field(min_length=2, max_length=MAX_HEROES)]
    quests: Annotated[dict[str, Count], Field(min_length=1)]
    ghouls: dict[str, Count] = {}
    abominations: dict[str, Count] = {}
    lasting: Annotated[list[Lasting], Field(max_length=MAX_GRANTS + MAX_LASTING * MAX_HEROES)] = []


def all_heroes(content: Content) -> Things:
    """Return every hero, each of whom also answers to the last word of their name."""
    return Things("hero", {key: [hero.name, *hero.name.split()[-1:]] for key, hero in content.heroes.items()})


class Components:
    """The things of one scenario that a position file names."""

    def __init__(self, content: Content, scenario: Scenario, rules: Rules) -> None:
        self.content, self.rules = content, rules
        cards = {key: [card.name] for key, card in content.cards.items()}
        rewards = {key: [reward.name] for key, reward in content.rewards.items()}
        self.spaces = Things("space", {key: [space.name] for key, space in content.spaces.items()})
        self.quests = Things("quest", {key: [quest.name] for key, quest in content.quests.items()})
        self.heroes = all_heroes(content).among(scenario.lineup)
        self.cards, self.rewards = Things("hero card", cards), Things("reward", rewards)
        self.held = Things("card or reward", cards | _apart_from(cards, rewards, "reward"))
        """The hero cards, and then the rewards."""
        specials = {"scourge-rises": ["The Scourge Rises"], "stronghold": ["Stronghold"]}
        self.drawn = Things("card", cards | _apart_from(cards, specials, "special"))
        """The hero cards, and then the special cards."""
        self.ability_numbers = [
            number
            for number, placed in enumerate(content.abilities)
            if placed.source is not Source.HERO or placed.bearer_key in scenario.lineup
        ]
        in_play = (content.abilities[number] for number in self.ability_numbers)
        self.abilities = Things("ability", {placed.path: [placed.title, placed.key] for placed in in_play})

    def code_of(self, drawn: int) -> int:
        """Return the engine's number for one of `drawn`."""
        return drawn if drawn < self.rules.card_types else FIRST_SPECIAL + drawn - self.rules.card_types

    def name_of(self, code: int) -> str:
        """Return the name of a card of the hero deck, given the engine's number for it."""
        return self.drawn.name(code if code < FIRST_SPECIAL else code - FIRST_SPECIAL + self.rules.card_types)

    def lasting_effects(self, ability: int) -> list[EffectRow]:
        """Return the effects with a duration that one of `abilities` has."""
        rows = self.rules.raw["effects"][0]
        is_own = (rows["op"] == Op.GRANT) & (rows["slot"] != NONE) & (rows["ability"] == self.ability_numbers[ability])
        return [self.rules.effects[row] for row in is_own.nonzero()[0]]


def _apart_from(taken: dict[str, list[str]], names: dict[str, list[str]], word: str) -> dict[str, list[str]]:
    """Return `names`, with a word before each key that is taken."""
    return {f"{word} {key}" if key in taken else key: own for key, own in names.items()}

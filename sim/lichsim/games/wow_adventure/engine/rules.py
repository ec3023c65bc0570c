"""The rules record: the content as numbers, laid out for one scenario."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import LEVELS, MAX_SPACES, SPAN, Potion, When


class Effect(Record):
    """One thing that a card does, such as `foe wound 1`."""

    verb: Int8
    who: Int8
    amount: Int8
    word: Int8
    """The level, trophy, trait or slot that the effect names, or NONE."""
    level: Int8
    """The lowest level at which the effect works. It is above 0 only for an ability's upgrade."""


class Range(Record):
    """The rows from `first` up to, but not including, `end` of `Rules.effects` or `Rules.powers`."""

    first: Int16
    end: Int16


class Power(Record):
    """Some effects, with the moment at which they happen and the limits on them."""

    effects: Range
    when: Int8
    low: Int8
    high: Int8
    """A `roll` power works on the die faces from `low` to `high`."""
    pay: Int8
    """The energy that an optional power costs."""
    levels: Int8
    """A mask of the levels at which the power works."""
    against: Int8
    """A trait that the foe must have, or NONE."""
    only_for: Int8
    """A trait that the holder must have, or NONE."""


class Stats(Record):
    """The combat numbers and the powers that are printed on a card."""

    health: Int8
    attack: Int8
    defense: Int8
    damage: Int8
    is_ranged: Flag
    powers: Range


class Side(Record):
    """An enemy, on a card or on the board, or one side of an event."""

    traits: Mask
    stats: Stats
    reward: Range
    face: Int8
    space: Int8


class Item(Record):
    """The item on the back of a challenge card."""

    stats: Stats
    slot: Int8
    aids_abilities: Flag
    """The weapon's powers still work when an ability takes its place."""


class Card(Record):
    """A challenge card. `front` and `back` are rows of `Rules.sides`, and `item` is a row of `Rules.items`."""

    front: Int16
    back: Int16
    item: Int16


class Deck(Record):
    """The challenge cards of one level, with masks of those that are enemies, trinkets and each kind of potion."""

    cards: Mask
    enemies: Mask
    trinkets: Mask
    potions: Annotated[Ints, np.int64, len(Potion)]


class Ability(Record):
    """One card of a character's ability deck."""

    twins: Mask
    """A mask of all the copies of this card, including itself."""
    effects: Range
    stats: Stats
    """The attack that the card has in place of a weapon, and the powers that work while it is attached."""
    cost: Int8
    replaces_weapon: Flag


class Character(Record):
    """The character at one seat, with its ability deck."""

    traits: Mask
    deck: Mask
    playable: Annotated[Ints, np.int64, len(When)]
    """A mask of the abilities that can be played at each moment."""
    wearable: Annotated[Ints, np.int64, 2, LEVELS]
    """A mask of the cards whose items the character can equip, by slot and level."""
    sheets: Annotated[Sequence[Stats], 2 * LEVELS]
    """The character's cards, indexed by twice the level, plus 1 for the back."""
    abilities: Annotated[Sequence[Ability], SPAN]


class Quest(Record):
    """One quest card. `stops` are the spaces with tokens to collect, and `travel` is where it ends, or NONE."""

    stops: Annotated[Ints, np.int8, codes.MAX_STOPS]
    stop_count: Int8
    travel: Int8
    valor: Int8
    task: Int8
    count: Int8
    trait: Int8
    """The trait of what must be defeated, wounded or brought. NONE accepts anything, and LEFT is the next player."""
    side: Int16
    """The board enemy to defeat, or NONE."""


class Space(Record):
    """One space of the board."""

    neighbours: Annotated[Ints, np.int8, codes.MAX_NEIGHBOURS]
    neighbour_count: Int8
    level: Int8
    is_city: Flag
    resources: Int16
    side: Int16
    """The row of `Rules.sides` that holds the space's board enemy, or NONE."""


class Trophy(Record):
    """One kind of trophy. With `once`, no character can win it twice."""

    valor: Int8
    copies: Int8
    once: Flag


class Rules(Record):
    """Everything about a game that does not change while it is played."""

    players: Int8
    random_seating: Flag
    valor_to_win: Int8
    starting_quests: Int8
    most_quests: Int8
    starting_hand: Int8
    hand_limit: Int8
    level_cards: Int8
    defender_energy: Int8
    enemy_markers: Int8
    die_faces: Int8
    space_count: Int8
    trophy_count: Int8
    die_moves: Annotated[Ints, np.int8, codes.MAX_DIE_FACES]
    die_energy: Annotated[Ints, np.int8, codes.MAX_DIE_FACES]
    discoveries: Annotated[Ints, np.int8, codes.DISCOVERIES]
    quest_decks: Annotated[Ints, np.int64, 2]
    characters: Annotated[Sequence[Character], codes.MAX_PLAYERS]
    decks: Annotated[Sequence[Deck], LEVELS]
    cards: Annotated[Sequence[Card], LEVELS * SPAN]
    quests: Annotated[Sequence[Quest], 2 * SPAN]
    trophies: Annotated[Sequence[Trophy], codes.MAX_TROPHIES]
    spaces: Annotated[Sequence[Space], MAX_SPACES]
    sides: Annotated[Sequence[Side], codes.MAX_FACES]
    items: Annotated[Sequence[Item], codes.MAX_ITEMS]
    powers: Annotated[Sequence[Power], codes.MAX_POWERS]
    effects: Annotated[Sequence[Effect], codes.MAX_EFFECTS]
    landmark_count: Int8
    landmarks: Annotated[Ints, np.int8, MAX_SPACES]
    """The spaces that have a city, a flight, a board enemy or room for a location event."""
    distance: Annotated[Ints, np.int8, MAX_SPACES, MAX_SPACES]
    """The number of steps between two spaces, whatever the colour of those on the way."""
    nearest: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    """The spaces in order of their distance on foot, by the walker's level and the starting space."""
    walks: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    """The distance to each of the spaces in `nearest`."""
    route: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    """An estimate of the distance between two spaces at each level, allowing for flights. Only policies use it."""

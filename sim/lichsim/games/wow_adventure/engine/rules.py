"""The rules record: the content, as one table needs it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import LEVELS, MAX_SPACES, SPAN, Potion, When


class Effect(Record):
    verb: Int8
    who: Int8
    amount: Int8
    word: Int8
    """A level, a trophy, a trait or a slot, or NONE."""
    level: Int8
    """The least, if it is an upgrade."""


class Range(Record):
    first: Int16
    end: Int16


class Power(Record):
    effects: Range
    when: Int8
    low: Int8
    high: Int8
    pay: Int8
    levels: Int8
    against: Int8
    """A trait that the foe must have, or NONE."""
    only_for: Int8


class Stats(Record):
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
    stats: Stats
    slot: Int8
    aids_abilities: Flag


class Card(Record):
    front: Int16
    back: Int16
    item: Int16


class Deck(Record):
    cards: Mask
    enemies: Mask
    trinkets: Mask
    potions: Annotated[Ints, np.int64, len(Potion)]


class Ability(Record):
    twins: Mask
    effects: Range
    stats: Stats
    """Its powers work while it is attached."""
    cost: Int8
    replaces_weapon: Flag


class Character(Record):
    traits: Mask
    deck: Mask
    playable: Annotated[Ints, np.int64, len(When)]
    """The abilities that can be played at each time."""
    wearable: Annotated[Ints, np.int64, 2, LEVELS]
    sheets: Annotated[Sequence[Stats], 2 * LEVELS]
    """For each level, the starting side and the other."""
    abilities: Annotated[Sequence[Ability], SPAN]


class Quest(Record):
    stops: Annotated[Ints, np.int8, codes.MAX_STOPS]
    stop_count: Int8
    travel: Int8
    valor: Int8
    task: Int8
    count: Int8
    trait: Int8
    """Of what is to be defeated, wounded or brought. NONE for anything, or LEFT."""
    side: Int16
    """The board enemy to defeat, or NONE."""


class Space(Record):
    neighbours: Annotated[Ints, np.int8, codes.MAX_NEIGHBOURS]
    neighbour_count: Int8
    level: Int8
    is_city: Flag
    resources: Int16
    side: Int16
    """Its board enemy, or NONE."""


class Trophy(Record):
    valor: Int8
    copies: Int8
    once: Flag


class Rules(Record):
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
    """The spaces with a city, a flight, a board enemy or room for an event."""
    distance: Annotated[Ints, np.int8, MAX_SPACES, MAX_SPACES]
    """In spaces, whatever their colour."""
    nearest: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    """For a character of each level, the spaces in the order of their distance on foot, and next, those distances."""
    walks: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    route: Annotated[Ints, np.int8, LEVELS, MAX_SPACES, MAX_SPACES]
    """About how far it is for a character of each level, with flights. Only policies use it."""

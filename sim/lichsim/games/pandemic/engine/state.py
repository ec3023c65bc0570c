"""The records that change during a game."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import LayeredDeck, PiledDeck
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.records import Flag, Int8, Int16, Int64, Ints, Mask, Record
from lichsim.engine.rng import Stream
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import MAX_DISEASES, MAX_GAMES, MAX_PLAYERS, MAX_STICKERS, TRAITS, Cause, Kind


class Action(Record):
    """`codes.Kind` says which fields each kind uses."""

    kind: Int8
    pawn: Int8
    city: Int8
    item: Int8


class Frame(Record):
    """A step that waits on the stack."""

    step: Int8
    player: Int8
    """Who decides."""
    item: Int8
    amount: Int8
    may_stop: Flag


class InfectionDeck(LayeredDeck):
    layers: Annotated[Ints, np.int64, MAX_SPACES]
    """Each card that was seen is a layer of its own."""


class Board(Record):
    """What is cleared away after each game."""

    cubes: Annotated[Ints, np.int8, MAX_DISEASES, MAX_SPACES]
    supply: Annotated[Ints, np.int8, MAX_DISEASES]
    infected: Annotated[Ints, np.int64, MAX_DISEASES]
    """By disease, the cities with any cube. The next two are those with two or more, and with no room."""
    stacked: Annotated[Ints, np.int64, MAX_DISEASES]
    full: Annotated[Ints, np.int64, MAX_DISEASES]
    cured: Int8
    """A mask of diseases, as is the next."""
    eradicated: Int8
    outbreaks: Int8
    epidemics: Int8
    ending: Int8
    objectives_met: Mask
    stations: Mask
    to_station: Annotated[Ints, np.int8, 64]
    """Steps from each city to the nearest."""

    turn: Int16
    """Of this game."""
    current: Int8
    actions_left: Int8
    has_flown_from_station: Flag
    has_treated_nearby: Flag
    quiet_night: Flag
    position: Annotated[Ints, np.int8, MAX_PLAYERS]
    hands: Annotated[Ints, np.int64, MAX_PLAYERS]
    stored: Annotated[Ints, np.int64, MAX_PLAYERS]
    """An event kept outside the hand."""

    deck: Mask
    """The cities and events that are still to be drawn."""
    piles: PiledDeck
    discards: Mask
    removed: Mask
    infections: InfectionDeck
    infection_discards: Mask
    infections_removed: Mask
    choices: Mask
    """The infection cards to put back, or the cities that may panic."""


class Character(Record):
    role: Int8
    upgrades: Int16
    """A mask, as is the next."""
    scars: Int16
    scar_count: Int8
    scar_region: Int8


class Campaign(Record):
    """What lasts from game to game."""

    games_played: Int8
    month: Int8
    tries_used: Int8
    funding: Int8
    roles_taken: Mask
    """In play or lost."""
    characters: Annotated[Sequence[Character], MAX_PLAYERS]
    panic: Annotated[Ints, np.int8, MAX_SPACES]
    rioting: Mask
    collapsing: Mask
    """Fallen cities too."""
    fallen: Mask
    starting_stations: Mask
    objectives_ever_met: Mask
    objectives_retired: Mask
    mutation: Annotated[Ints, np.int8, MAX_DISEASES]
    free_cures: Int8
    """The diseases whose cure takes no action."""
    upgrades_used: Annotated[Ints, np.int8, MAX_STICKERS]
    scars_used: Annotated[Ints, np.int8, MAX_STICKERS]
    events_used: Annotated[Ints, np.int8, MAX_STICKERS]


class State(BaseState):
    depth: Int8
    stack: Annotated[Sequence[Frame], codes.MAX_FRAMES]
    next_player: Annotated[Ints, np.int8, MAX_PLAYERS]
    traits: Annotated[Ints, np.int8, MAX_PLAYERS, TRAITS]
    event_cards: Mask
    """City cards with a sticker too."""
    event_of: Annotated[Ints, np.int8, codes.MAX_CARDS]
    board: Board
    campaign: Campaign


class GameTally(Record):
    month: Int8
    funding: Int8
    ending: Int8
    turns: Int8
    outbreaks: Int8
    cures: Int8
    eradications: Int8
    epidemics: Int8
    panic: Int16
    """All cities' levels together, at the end."""
    outbreaks_from: Annotated[Ints, np.int8, len(Cause)]


class Tally(BaseTally):
    games_played: Int8
    games: Annotated[Sequence[GameTally], MAX_GAMES]
    scars: Int16
    characters_lost: Int16
    cities_fallen: Int16
    actions: Annotated[Ints, np.int16, len(Kind)]
    events: Annotated[Ints, np.int16, codes.MAX_EVENTS]
    powers: Annotated[Ints, np.int16, codes.MAX_ROLES + 1, len(codes.Power)]
    """How often each role has used each power."""
    outbreaks_by_turn: Annotated[Ints, np.int8, codes.MAX_TURNS]


class Chance(BaseChance):
    key: Int64
    setup: Stream
    infections: Stream
    bottom_infections: Stream
    epidemics: Stream
    player_cards: Stream
    tally: Tally


@jit
def count_use(state: State, chance: Chance, player: int, power: int, is_used: bool) -> None:
    chance.tally.powers[state.campaign.characters[player].role, power] += is_used

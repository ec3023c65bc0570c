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
    """One choice that a player can make. `codes.Kind` says which fields each kind uses."""

    kind: Int8
    pawn: Int8
    city: Int8
    item: Int8


class Frame(Record):
    """A step that waits on the stack. The meaning of `item` and `amount` depends on the step."""

    step: Int8
    player: Int8
    """The player who decides."""
    item: Int8
    amount: Int8
    may_stop: Flag
    """True if the player may pass instead of making the remaining choices."""


class InfectionDeck(LayeredDeck):
    """The infection deck, as layers of cards. The order within a layer is not decided until a card is drawn."""

    layers: Annotated[Ints, np.int64, MAX_SPACES]
    """A card that has been seen is a layer by itself, so there can be as many layers as cities."""


class Board(Record):
    """Everything that is cleared away after each game."""

    cubes: Annotated[Ints, np.int8, MAX_DISEASES, MAX_SPACES]
    supply: Annotated[Ints, np.int8, MAX_DISEASES]
    infected: Annotated[Ints, np.int64, MAX_DISEASES]
    """The mask of the cities with any cube, for each disease."""
    stacked: Annotated[Ints, np.int64, MAX_DISEASES]
    """The mask of the cities with two or more cubes, for each disease."""
    full: Annotated[Ints, np.int64, MAX_DISEASES]
    """The mask of the cities where one more cube would be an outbreak, for each disease."""
    cured: Int8
    """The mask of the cured diseases."""
    eradicated: Int8
    """The mask of the eradicated diseases."""
    outbreaks: Int8
    epidemics: Int8
    ending: Int8
    objectives_met: Mask
    stations: Mask
    to_station: Annotated[Ints, np.int8, 64]
    """The number of drives from each city to the nearest station."""

    turn: Int16
    """The turn of this game. `State.turn` counts on through a whole campaign."""
    current: Int8
    """The player whose turn it is."""
    actions_left: Int8
    has_flown_from_station: Flag
    has_treated_nearby: Flag
    quiet_night: Flag
    position: Annotated[Ints, np.int8, MAX_PLAYERS]
    hands: Annotated[Ints, np.int64, MAX_PLAYERS]
    stored: Annotated[Ints, np.int64, MAX_PLAYERS]
    """The event card that each player keeps outside the hand, as a mask."""

    deck: Mask
    """The cities and events that are still to be drawn."""
    piles: PiledDeck
    discards: Mask
    removed: Mask
    infections: InfectionDeck
    infection_discards: Mask
    infections_removed: Mask
    choices: Mask
    """The infection cards that Forecast has still to put back, or the cities that may be chosen to panic."""


class Character(Record):
    """One player's role, with the stickers that it has gained."""

    role: Int8
    upgrades: Int16
    """The mask of the character's upgrades."""
    scars: Int16
    """The mask of the character's scars."""
    scar_count: Int8
    scar_region: Int8
    has_played: Flag


class Campaign(Record):
    """Everything that lasts from one game to the next."""

    games_played: Int8
    month: Int8
    tries_used: Int8
    funding: Int8
    roles_lost: Mask
    characters: Annotated[Sequence[Character], MAX_PLAYERS]
    resting: Annotated[Sequence[Character], codes.MAX_ROLES]
    """The stickers of each role that nobody plays now."""
    trial_is_over: Flag
    """True once the upgrade on trial has been taken."""
    panic: Annotated[Ints, np.int8, MAX_SPACES]
    rioting: Mask
    """The mask of the cities that are rioting or worse."""
    collapsing: Mask
    """The mask of the cities that are collapsing or have fallen."""
    fallen: Mask
    starting_stations: Mask
    objectives_ever_met: Mask
    objectives_retired: Mask
    mutation: Annotated[Ints, np.int8, MAX_DISEASES]
    """The level of mutation of each disease."""
    free_cures: Int8
    """The mask of the diseases whose cure takes no action."""
    upgrades_used: Annotated[Ints, np.int8, MAX_STICKERS]
    scars_used: Annotated[Ints, np.int8, MAX_STICKERS]
    events_used: Annotated[Ints, np.int8, MAX_STICKERS]


class State(BaseState):
    """A whole position. It holds no deck order, so a policy may see all of it."""

    depth: Int8
    """The number of frames on the stack."""
    stack: Annotated[Sequence[Frame], codes.MAX_FRAMES]
    next_player: Annotated[Ints, np.int8, MAX_PLAYERS]
    traits: Annotated[Ints, np.int8, MAX_PLAYERS, TRAITS]
    trait_masks: Annotated[Ints, np.int32, MAX_PLAYERS]
    """For each player, the mask of the traits that are not 0. One test of it rules out several rare traits."""
    event_cards: Mask
    """The mask of the cards that can be played as events, including city cards with a sticker."""
    event_of: Annotated[Ints, np.int8, codes.MAX_CARDS]
    """The index in `Rules.events` of each card in `event_cards`."""
    board: Board
    campaign: Campaign


class GameTally(Record):
    """The result and the final counts of one game."""

    month: Int8
    funding: Int8
    ending: Int8
    turns: Int8
    outbreaks: Int8
    cures: Int8
    eradications: Int8
    epidemics: Int8
    panic: Int16
    """The sum of all cities' panic levels at the end of the game."""
    scars: Int16
    """The scars so far in the campaign. `characters_lost` counts likewise."""
    characters_lost: Int8
    outbreaks_from: Annotated[Ints, np.int8, len(Cause)]


class Tally(BaseTally):
    """The counts of a whole campaign, from which `results.py` makes a row."""

    games_played: Int8
    games: Annotated[Sequence[GameTally], MAX_GAMES]
    scars: Int16
    characters_lost: Int16
    character_changes: Int16
    cities_fallen: Int16
    actions: Annotated[Ints, np.int16, len(Kind)]
    events: Annotated[Ints, np.int16, codes.MAX_EVENTS]
    powers: Annotated[Ints, np.int16, codes.MAX_ROLES + 1, len(codes.Power)]
    """How often each role has used each power."""
    outbreaks_by_turn: Annotated[Ints, np.int8, codes.MAX_TURNS]


class Chance(BaseChance):
    """Everything that policies may not see: the random streams and the tally."""

    key: Int64
    setup: Stream
    infections: Stream
    bottom_infections: Stream
    epidemics: Stream
    player_cards: Stream
    tally: Tally


@jit
def count_use(state: State, chance: Chance, player: int, power: int, is_used: bool) -> None:
    """Count one use of a power by the player's role, if `is_used`."""
    chance.tally.powers[state.campaign.characters[player].role, power] += is_used

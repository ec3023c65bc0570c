"""The numbers that compiled code uses for the game's words, and the sizes of its records."""

from enum import auto

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.codes import Code

MAX_PLAYERS = 4
MAX_CARDS = MAX_SPACES
"""Cities and event cards together. A city's card has the city's number."""
MAX_DISEASES = 5
MAX_REGIONS = 8
MAX_CONNECTIONS = 12
MAX_ROLES = 32
MAX_EVENT_CARDS = 14
MAX_STICKERS = 12
"""Kinds of scar, of upgrade and of unfunded event, each."""
MAX_EVENTS = MAX_EVENT_CARDS + MAX_STICKERS
MAX_MUTATIONS = 8
MAX_OBJECTIVES = 32
MAX_MONTHS = 12
MAX_TRIES = 2
MAX_GAMES = MAX_MONTHS * MAX_TRIES
MAX_DRAWS = 4
MAX_HAND = 20
MAX_ACTIONS_A_TURN = 99
MAX_TURNS = 80 * MAX_GAMES
"""No game outlasts its deck."""
MAX_FRAMES = 32


class Trait(Code):
    """What a role, an upgrade or a scar changes. A character's add up."""

    ACTIONS = auto()
    HAND_LIMIT = auto()
    CURE_CARDS = auto()
    TREATS_ALL = auto()
    CLEARS_CURED = auto()
    GIVES_ANY_CARD = auto()
    BUILDS_FREE = auto()
    FLIES_FROM_STATIONS = auto()
    QUARANTINES = auto()
    DISPATCHES = auto()
    STORES_EVENT = auto()
    TREATS_NEARBY = auto()
    KEEPS_FLIGHT_CARD = auto()
    SEES_INFECTIONS = auto()
    ACTIONS_IN_REGION = auto()
    TREAT_ACTIONS = auto()
    STATION_EXIT_ACTIONS = auto()
    FULL_CITY_EXIT_CARDS = auto()


class Power(Code):
    """The traits that do nothing unless a player chooses to use them. Their uses are counted."""

    GIVES_ANY_CARD = auto()
    BUILDS_FREE = auto()
    FLIES_FROM_STATIONS = auto()
    DISPATCHES = auto()
    STORES_EVENT = auto()
    TREATS_NEARBY = auto()
    KEEPS_FLIGHT_CARD = auto()


class Op(Code):
    """What an event does."""

    MOVE_PAWN = auto()
    BUILD = auto()
    REORDER_INFECTIONS = auto()
    SKIP_INFECTIONS = auto()
    REMOVE_INFECTION_CARD = auto()
    EXTRA_ACTIONS = auto()
    CARDS_FOR_ACTIONS = auto()
    REMOVE_CUBES = auto()
    CARDS_FOR_CUBES = auto()


class Aim(Code):
    """What an objective counts."""

    CURE = auto()
    ERADICATE = auto()
    BUILD = auto()
    BUILD_IN_REGIONS = auto()


class Kind(Code):
    """The kinds of action, each with the fields of `Action` that it uses. `pawn` is a player."""

    PASS = auto()
    """End the actions, decline, or stop."""
    DRIVE = auto()
    """pawn, city, as have the next three."""
    DIRECT_FLIGHT = auto()
    SHUTTLE_FLIGHT = auto()
    DISPATCH = auto()
    CHARTER_FLIGHT = auto()
    """pawn. The city is chosen next, as it is for the next kind."""
    STATION_FLIGHT = auto()
    BUILD = auto()
    """city"""
    TREAT = auto()
    """city, item: the disease."""
    GIVE = auto()
    """pawn: the other player. item: the card."""
    TAKE = auto()
    CURE = auto()
    """pawn: who pays. item: the disease."""
    STORE_EVENT = auto()
    """item: the card."""
    PLAY_EVENT = auto()
    """pawn: who holds it. item: the card."""
    DISCARD = auto()
    CHOOSE = auto()
    """The answer to the step on top of the stack."""
    ADD_EVENT = auto()
    """item: the unfunded event. This and the rest are the upgrades that end a game."""
    ADD_STATION = auto()
    """city"""
    ADD_UPGRADE = auto()
    """pawn, item: the upgrade."""
    MUTATE = auto()
    """item: the disease."""


class Step(Code):
    """What a frame of the stack is waiting to do. Those up to START_CITY can be decisions."""

    ACTIONS = auto()
    EVENT_WINDOW = auto()
    HAND_LIMIT = auto()
    PAY = auto()
    CARDS_FOR_ACTIONS = auto()
    CARDS_FOR_CUBES = auto()
    REMOVE_CUBE = auto()
    FORECAST = auto()
    DESTINATION = auto()
    AIRLIFT = auto()
    STATION_SITE = auto()
    STATION_TO_MOVE = auto()
    INFECTION_CARD = auto()
    PANIC = auto()
    SCAR = auto()
    SCAR_REGION = auto()
    CIVILIAN_CITY = auto()
    UPGRADE = auto()
    STICKER_CARD = auto()
    UPGRADE_TO_COVER = auto()
    FUND = auto()
    RECRUIT = auto()
    START_CITY = auto()

    BEGIN_TURN = auto()
    DRAW = auto()
    EPIDEMIC = auto()
    INTENSIFY = auto()
    BEGIN_INFECTIONS = auto()
    INFECT = auto()
    GAME_OVER = auto()
    NEW_GAME = auto()
    DEAL = auto()


class Ending(Code):
    NOT_YET = auto()
    OBJECTIVES = auto()
    OUTBREAKS = auto()
    CUBES = auto()
    CARDS = auto()


class Cause(Code):
    """What set off an outbreak."""

    INFECTION = auto()
    EPIDEMIC = auto()
    CHAIN = auto()


class Event(Code):
    """Entries of the log. The narrator says what their numbers mean."""

    NEW_GAME = auto()
    FUND = auto()
    RECRUIT = auto()
    START = auto()
    TURN = auto()
    MOVE = auto()
    BUILD = auto()
    STATION_REMOVED = auto()
    TREAT = auto()
    CLEAR = auto()
    CUBES_REMOVED = auto()
    SHARE = auto()
    CURE = auto()
    ERADICATE = auto()
    OBJECTIVE = auto()
    STORE_EVENT = auto()
    PLAY_EVENT = auto()
    DISCARD = auto()
    DRAW = auto()
    EPIDEMIC = auto()
    INFECTION_CARD = auto()
    CUBES_ADDED = auto()
    SPARED = auto()
    OUTBREAK = auto()
    INTENSIFY = auto()
    QUIET_NIGHT = auto()
    SEEN = auto()
    PUT_BACK = auto()
    CARD_REMOVED = auto()
    PANIC = auto()
    SCAR = auto()
    SCAR_REGION = auto()
    LOST = auto()
    GAME_OVER = auto()
    ADD_EVENT = auto()
    ADD_STATION = auto()
    ADD_UPGRADE = auto()
    COVER_UPGRADE = auto()
    MUTATE = auto()


TRAITS = len(Trait)

"""The enums that compiled code uses for the game's terms, and the sizes of its records.

The engine compares members of `Op`, `Aim`, `Kind` and `Step` with `<` and `>`, so their order matters.
"""

from enum import auto

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.codes import Code

MAX_PLAYERS = 4
MAX_CARDS = MAX_SPACES
"""The limit on city cards and event cards together. A city's card has the city's number."""
MAX_DISEASES = 5
MAX_REGIONS = 8
MAX_CONNECTIONS = 12
MAX_ROLES = 32
MAX_EVENT_CARDS = 14
MAX_STICKERS = 12
"""The limit on kinds of scar, on kinds of upgrade, and on kinds of unfunded event."""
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
"""No game outlasts its player deck, so 80 turns a game is enough."""
MAX_FRAMES = 32


class Trait(Code):
    """One thing that a role, an upgrade or a scar changes. A character has the sum of all of them."""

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
    """A trait that does nothing unless a player chooses to use it. The results count its uses."""

    GIVES_ANY_CARD = auto()
    BUILDS_FREE = auto()
    FLIES_FROM_STATIONS = auto()
    DISPATCHES = auto()
    STORES_EVENT = auto()
    TREATS_NEARBY = auto()
    KEEPS_FLIGHT_CARD = auto()


class Op(Code):
    """The effect of an event card."""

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
    """The kind of an action. Each member says which fields of `Action` it uses. `pawn` is always a player's number."""

    PASS = auto()
    """The player ends the actions, declines an offer, or stops a repeated choice."""
    DRIVE = auto()
    """`pawn` moves to the neighbouring `city`."""
    DIRECT_FLIGHT = auto()
    """`pawn` flies to `city`, for that city's card."""
    SHUTTLE_FLIGHT = auto()
    """`pawn` flies from one station to another in `city`."""
    DISPATCH = auto()
    """`pawn` is sent to `city`, where another pawn stands."""
    CHARTER_FLIGHT = auto()
    """`pawn` flies for the card of the city that it leaves. The destination is chosen next."""
    STATION_FLIGHT = auto()
    """`pawn` flies from a station for any city card. The destination is chosen next."""
    BUILD = auto()
    """A station is built in `city`."""
    TREAT = auto()
    """The disease `item` is treated in `city`."""
    GIVE = auto()
    """The current player gives the card `item` to `pawn`."""
    TAKE = auto()
    """The current player takes the card `item` from `pawn`."""
    CURE = auto()
    """`pawn` pays for the cure of the disease `item`."""
    STORE_EVENT = auto()
    """The event card `item` is taken from the discard pile and stored."""
    PLAY_EVENT = auto()
    """`pawn` plays the card `item` as an event."""
    DISCARD = auto()
    """`pawn` discards the card `item`."""
    CHOOSE = auto()
    """The step on top of the stack is answered. That step decides which fields are used."""
    ADD_EVENT = auto()
    """After a game, the unfunded event `item` is taken as an upgrade. Its city card is chosen next."""
    ADD_STATION = auto()
    """After a game, the station in `city` becomes a starting station."""
    ADD_UPGRADE = auto()
    """After a game, `pawn` gains the character upgrade `item`."""
    MUTATE = auto()
    """After a game, the disease `item` gains its next mutation."""


class Step(Code):
    """What a frame of the stack is waiting to do. Steps up to START_CITY are decisions, and the rest are automatic."""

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
    """How a game ended: won by its objectives, or lost to outbreaks, to a lack of cubes or to a lack of cards."""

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
    """The kind of an entry in the log. `display/narrator.py` shows what each entry's three numbers mean."""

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

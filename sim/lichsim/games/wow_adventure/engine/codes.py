"""The numbers that compiled code uses for the adventure game's words, and the sizes of its records."""

from enum import auto

from lichsim.engine.codes import Code

MAX_PLAYERS = 4
ENEMY = MAX_PLAYERS
"""An enemy has no player, so it takes this extra seat in a combat."""
LEVELS = 4
MAX_SPACES = 124
MAX_NEIGHBOURS = 8
MAX_DECK = 62
MAX_TOKENS = 32
MAX_MARKERS = 16
MAX_QUESTS = 3
MAX_STOPS = 4
"""One quest can have tokens to collect on this many spaces."""
MAX_TROPHIES = 16
MAX_TRAITS = 62
MAX_FACES, MAX_ITEMS, MAX_POWERS, MAX_EFFECTS = 512, 256, 2048, 4096
MAX_IN_FORCE = 48
"""One character can have this many powers in force at once."""
MAX_ATTACHMENTS = 24
MAX_FRAMES = 64
MAX_DIE_FACES = 12
MAX_TURNS = 1000
MOST = 99
"""No stat or count goes beyond this, so that each fits in a byte."""
COMBAT_DIE = 6
"""The combat die has this many faces."""

# A challenge card's number is its level times SPAN, plus its place in that deck. An ability card's is FIRST_ABILITY,
# plus its seat times SPAN, plus its place. An elite quest's is SPAN plus its place.
SPAN = 64
FIRST_ABILITY = LEVELS * SPAN
LEFT = -2
"""A quest with this in place of a trait targets the player on its holder's left."""


class Level(Code):
    """The levels of characters, spaces and challenge decks, from the lowest."""

    GREY = auto()
    GREEN = auto()
    YELLOW = auto()
    RED = auto()


class Trait(Code):
    """The traits that the rules themselves refer to. The content's own traits are numbered after these."""

    CHARACTER = auto()
    FIERCE = auto()


class Resource(Code):
    """The symbols on a space, of which a character who explores it uses one."""

    SCROLL = auto()
    BOOK = auto()
    POTION = auto()
    LARGE_POTION = auto()
    DISCOVERY = auto()
    FLIGHT = auto()
    AUCTION = auto()
    QUEST_GIVER = auto()


class Discovery(Code):
    """The kinds of discovery token."""

    # The finder keeps these for later.
    GOLD = auto()
    HEARTHSTONE = auto()
    FAR_SIGHT = auto()
    ROCKET_BOOTS = auto()
    MERCHANT = auto()
    # These are harmful, and take effect at once.
    AMBUSH = auto()
    FALSE_MAP = auto()
    MANA_DRAIN = auto()
    DISEASE = auto()


DISCOVERIES = len(Discovery)


class Potion(Code):
    """The ways in which an item can be used up as a potion."""

    HEALING = auto()
    ENERGY = auto()
    SPEED = auto()


class Slot(Code):
    """The kinds of item. A weapon or armor must be equipped, while a trinket works from the bag."""

    WEAPON = auto()
    ARMOR = auto()
    TRINKET = auto()


class Face(Code):
    """One side of a challenge card shows an enemy, or one of the three kinds of event."""

    ENEMY = auto()
    GLOBAL = auto()
    LOCATION = auto()
    SPECIAL = auto()


class Task(Code):
    """A quest can ask for one of these, besides collecting tokens and travelling."""

    NONE = auto()
    DEFEAT = auto()
    WOUND = auto()
    MEET = auto()
    BRING = auto()


class When(Code):
    """The moments at which a power can work or an ability can be played."""

    ALWAYS = auto()
    TURN = auto()
    FIGHT = auto()
    ROLL = auto()
    HIT = auto()
    HURT = auto()
    WIN = auto()
    # Only events and places have these.
    NOW = auto()
    VISIT = auto()
    # At these moments, the player chooses whether to use the power.
    MOVEMENT = auto()
    BEFORE = auto()
    AFTER = auto()
    RESPONSE = auto()


class Who(Code):
    """An effect happens to one of these, as seen from the holder of its card."""

    SELF = auto()
    FOE = auto()
    TARGET = auto()
    NEARBY = auto()
    ALL = auto()
    OTHERS = auto()


class Verb(Code):
    """The verb says what an effect does. Their order matters, because code tests for a group by comparing them."""

    # These can be standing bonuses, with the moment ALWAYS.
    ATTACK = auto()
    DEFENSE = auto()
    DAMAGE = auto()
    RANGED = auto()
    MOVE = auto()
    ENERGY = auto()
    HEALTH = auto()
    # These can also happen to an enemy.
    REROLL = auto()
    NEGATE = auto()
    WOUND = auto()
    # These happen only to a character.
    HEAL = auto()
    DRAW = auto()
    DISCARD = auto()
    ITEM = auto()
    LOSE = auto()
    SPILL = auto()
    OFFER = auto()
    VALOR = auto()
    LEVEL = auto()
    TROPHY = auto()
    QUEST = auto()
    DISCOVER = auto()
    TELEPORT = auto()
    SHIFT = auto()
    # These act on a card.
    FLIP = auto()
    SPEND = auto()
    ATTACH = auto()
    COUNTER = auto()


class Phase(Code):
    """The phases of a turn. The state holds the one that was begun last."""

    SET_UP = auto()
    ROLL = auto()
    MOVEMENT = auto()
    EXPLORATION = auto()
    CHALLENGE = auto()
    QUESTS = auto()
    EQUIPMENT = auto()


class Step(Code):
    """The step says what a frame on the stack is for. Every step before EFFECTS is a question for a player."""

    # These are questions for a player.
    START_CITY = auto()
    REROLL_MOVEMENT = auto()
    MOVEMENT = auto()
    DISCOVERY_ORDER = auto()
    FALSE_MAP = auto()
    RESOURCE = auto()
    HIDE = auto()
    FLIGHT = auto()
    AUCTION = auto()
    DROP_QUEST = auto()
    DISCARD = auto()
    CHALLENGE = auto()
    BEFORE_ROLL = auto()
    REROLL = auto()
    AFTER_ROLL = auto()
    RESPONSE = auto()
    TARGET = auto()
    STEAL = auto()
    RESURRECT = auto()
    TELEPORT = auto()
    MARKER = auto()
    DRINK = auto()
    OFFER = auto()
    SHOP = auto()
    GOLD = auto()
    FAR_SIGHT = auto()
    SWAP = auto()
    TRADE = auto()
    TRADE_BACK = auto()
    EQUIP = auto()
    # These run by themselves.
    EFFECTS = auto()
    EFFECT = auto()
    RESOLVE = auto()
    FINISH = auto()
    HAND_LIMIT = auto()
    DRAW_QUEST = auto()
    EXPLORE = auto()
    DRAW_CHALLENGE = auto()
    CLEAR_AWAY = auto()
    BEGIN_COMBAT = auto()
    ROLL_DICE = auto()
    TRIGGERS = auto()
    BLOWS = auto()
    END_COMBAT = auto()
    DEFEAT = auto()


class Kind(Code):
    """The kinds of action that a player can take."""

    PASS = auto()
    GO = auto()
    PLAY = auto()
    USE = auto()
    DRINK = auto()
    SPEND = auto()
    RESOURCE = auto()
    DRAW = auto()
    BOARD_ENEMY = auto()
    MARKER = auto()
    VISIT = auto()
    ATTACK = auto()
    TARGET = auto()
    ITEM = auto()
    DISCARD = auto()
    QUEST = auto()
    DISCOVERY = auto()
    TOKEN = auto()
    LEVEL = auto()
    SWAP = auto()
    REMOVE = auto()


class Event(Code):
    """The kinds of entry in a game's log. The first number of an entry is always a seat."""

    TURN = auto()
    MOVEMENT_DIE = auto()
    ARRIVE = auto()
    RESOURCE = auto()
    HIDE = auto()
    FIND = auto()
    SPEND = auto()
    DRINK = auto()
    DRAW = auto()
    DISCARD = auto()
    PLAY = auto()
    COUNTERED = auto()
    POWER = auto()
    EFFECT = auto()
    CHALLENGE = auto()
    COMBAT = auto()
    COMBAT_DIE = auto()
    BLOW = auto()
    WOUND = auto()
    HEAL = auto()
    DEFEAT = auto()
    MARKER = auto()
    GAIN = auto()
    LOSE = auto()
    EQUIP = auto()
    QUEST = auto()
    DROP_QUEST = auto()
    COLLECT = auto()
    COMPLETE = auto()
    TROPHY = auto()
    ATTACH = auto()
    LIFT = auto()
    VALOR = auto()
    LEVEL = auto()

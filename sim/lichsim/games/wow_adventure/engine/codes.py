"""The numbers that compiled code uses for the adventure game's words, and the sizes of its records."""

from enum import auto

from lichsim.engine.codes import Code

MAX_PLAYERS = 4
ENEMY = MAX_PLAYERS
"""The seat of whatever fights a character and is none."""
LEVELS = 4
MAX_SPACES = 124
MAX_NEIGHBOURS = 8
MAX_DECK = 62
MAX_TOKENS = 32
MAX_MARKERS = 16
MAX_QUESTS = 3
MAX_STOPS = 4
"""Tokens to collect for one quest."""
MAX_TROPHIES = 16
MAX_TRAITS = 62
MAX_FACES, MAX_ITEMS, MAX_POWERS, MAX_EFFECTS = 512, 256, 2048, 4096
MAX_IN_FORCE = 48
MAX_ATTACHMENTS = 24
MAX_FRAMES = 64
MAX_DIE_FACES = 12
MAX_TURNS = 1000
MOST = 99
"""No stat or count goes beyond this."""
COMBAT_DIE = 6

# A challenge card's number is its level times SPAN, plus its place in that deck. An ability card's is FIRST_ABILITY,
# plus its seat times SPAN, plus its place. An elite quest's is SPAN plus its place.
SPAN = 64
FIRST_ABILITY = LEVELS * SPAN
LEFT = -2
"""As a quest's target: the next player."""


class Level(Code):
    GREY = auto()
    GREEN = auto()
    YELLOW = auto()
    RED = auto()


class Trait(Code):
    """Those that the rules themselves refer to."""

    CHARACTER = auto()
    FIERCE = auto()


class Resource(Code):
    SCROLL = auto()
    BOOK = auto()
    POTION = auto()
    LARGE_POTION = auto()
    DISCOVERY = auto()
    FLIGHT = auto()
    AUCTION = auto()
    QUEST_GIVER = auto()


class Discovery(Code):
    # Kept for later.
    GOLD = auto()
    HEARTHSTONE = auto()
    FAR_SIGHT = auto()
    ROCKET_BOOTS = auto()
    MERCHANT = auto()
    # Resolved at once.
    AMBUSH = auto()
    FALSE_MAP = auto()
    MANA_DRAIN = auto()
    DISEASE = auto()


DISCOVERIES = len(Discovery)


class Potion(Code):
    HEALING = auto()
    ENERGY = auto()
    SPEED = auto()


class Slot(Code):
    WEAPON = auto()
    ARMOR = auto()
    TRINKET = auto()


class Face(Code):
    """What one side of a challenge card is."""

    ENEMY = auto()
    GLOBAL = auto()
    LOCATION = auto()
    SPECIAL = auto()


class Task(Code):
    NONE = auto()
    DEFEAT = auto()
    WOUND = auto()
    MEET = auto()
    BRING = auto()


class When(Code):
    ALWAYS = auto()
    TURN = auto()
    FIGHT = auto()
    ROLL = auto()
    HIT = auto()
    HURT = auto()
    WIN = auto()
    # Of events.
    NOW = auto()
    VISIT = auto()
    # At the player's choice.
    MOVEMENT = auto()
    BEFORE = auto()
    AFTER = auto()
    RESPONSE = auto()


class Who(Code):
    SELF = auto()
    FOE = auto()
    TARGET = auto()
    NEARBY = auto()
    ALL = auto()
    OTHERS = auto()


class Verb(Code):
    # These can hold always.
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
    # To a character.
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
    # To a card.
    FLIP = auto()
    SPEND = auto()
    ATTACH = auto()
    COUNTER = auto()


class Phase(Code):
    """The last that was begun."""

    SET_UP = auto()
    ROLL = auto()
    MOVEMENT = auto()
    EXPLORATION = auto()
    CHALLENGE = auto()
    QUESTS = auto()
    EQUIPMENT = auto()


class Step(Code):
    # Questions.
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
    """What a replay tells. The first number is a seat."""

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

"""The numbers that compiled code uses for the card game's words, and the sizes of its records."""

from enum import IntEnum, auto

from lichsim.engine.codes import Code

MAX_PLAYERS = 6
MAX_KINDS = 60
"""Different cards in a deck."""
MAX_DECK = 250
MAX_COPIES = 120
MASK_BITS = 512
MAX_PIECES = MASK_BITS - 1
"""Heroes, allies, equipment and ongoing abilities in play, all players' together."""
MAX_TURNS = 30_000
CHARTED_TURNS = 2000
"""How many turns a row holds the health of. Six players need about 1,500 to draw decks of the largest size."""
MAX_STEPS_A_TURN = 200_000
MAX_LINKS = 2048
MAX_STANDINGS = 1024
MAX_PACKETS = 2 * MAX_PIECES
"""One row can damage every piece, and a shield can send each packet back."""
MAX_TARGETS = 6
MAX_X = MAX_DECK
"""No player can have more resources than cards."""
MAX_EXTRAS = 64
MAX_POWERS, MAX_EFFECTS, MAX_PHRASES = 2048, 4096, 1024
MAX_LABELS = 62
MAX_TESTS = 2
ALL = 999
"""An amount that nothing exceeds."""

# A card's number is its owner's seat times SPAN, plus its kind: its place among that deck's different cards.
SPAN = 64
HERO_KIND = MAX_KINDS
FACE_DOWN_KIND = MAX_KINDS + 1
"""Stands for any face-down resource."""
FIRST_EXTRA = MAX_PLAYERS * SPAN
"""Tokens and gifts, which are in nobody's deck."""


class Mark(Code):
    """What can be true of a piece in play. The state has a mask of pieces for each."""

    # Powers, which a silenced piece loses.
    PROTECTOR = auto()
    ELUSIVE = auto()
    FEROCITY = auto()
    LONG_RANGE = auto()
    STEALTH = auto()
    BEAR_FORM = auto()
    BODYGUARD = auto()
    TAUNT = auto()
    MAY_STAY_EXHAUSTED = auto()
    # What else an effect can grant.
    SILENCED = auto()
    CANNOT_ATTACK = auto()
    CANNOT_PROTECT = auto()
    CANNOT_READY = auto()
    CANNOT_BE_HEALED = auto()
    CANNOT_DRAW = auto()
    CANNOT_STRIKE = auto()
    CANNOT_PLAY = auto()
    UNTARGETABLE = auto()
    INDESTRUCTIBLE = auto()
    UNPREVENTABLE = auto()
    PLAYS_INSTANTLY = auto()
    # Types.
    HERO = auto()
    ALLY = auto()
    TOTEM = auto()
    WEAPON = auto()
    ARMOR = auto()
    ITEM = auto()
    ABILITY = auto()
    QUEST = auto()
    # States.
    EXHAUSTED = auto()
    DAMAGED = auto()
    ATTACHED = auto()
    ATTACKING = auto()
    DEFENDING = auto()
    NEW = auto()
    FLIPPED = auto()
    STALLED = auto()
    JUST_HURT = auto()
    # What happened this turn.
    HURT_THIS_TURN = auto()
    HAS_ATTACKED = auto()
    DEALT_FIRE = auto()
    RAIDED = auto()
    """Of a hero, one of whose allies dealt damage to an opposing hero."""


KEYWORDS = int(Mark.SILENCED)
GRANTABLE = int(Mark.HERO)
FIRST_OF_THE_TURN = int(Mark.HURT_THIS_TURN)
MARKS = len(Mark)


class Zone(Code):
    # Hidden from opponents, apart from the cards in the pile that is SEEN places on.
    HAND = auto()
    FACE_DOWN = auto()
    BOTTOM = auto()
    VIEW = auto()
    SEEN_HAND = auto()
    SEEN_FACE_DOWN = auto()
    SEEN_BOTTOM = auto()
    SEEN_VIEW = auto()
    DECK = auto()
    """The shuffled part, between the known top cards and those put on the bottom."""
    RESOURCES = auto()
    """The pile has the face-up quests."""
    GRAVEYARD = auto()
    EXILE = auto()
    # These have no pile.
    TOP = auto()
    PLAY = auto()
    CHAIN = auto()


SEEN = int(Zone.SEEN_HAND)
PILES = int(Zone.TOP)


class Pick(Code):
    EACH = auto()
    TARGET = auto()
    CHOSEN = auto()


class Ref(Code):
    ANY = auto()
    SELF = auto()
    ME = auto()
    HOST = auto()
    IT = auto()
    PICKED = auto()
    DOER = auto()
    VICTIM = auto()
    OWNER = auto()


class Side(Code):
    ANY = auto()
    MY = auto()
    FRIENDLY = auto()
    OPPOSING = auto()
    THEIR = auto()


class Filter(Code):
    """What a selection can ask beyond marks and labels."""

    OTHER = auto()
    ANOTHER = auto()
    NAMESAKE = auto()
    COSTING_X = auto()
    AFFORDABLE = auto()
    ON_IT = auto()
    NOT_ON_A_FRIEND = auto()
    HIT_BY_ME = auto()


class Count(IntEnum):
    """In place of a number of picks."""

    X = -1
    AMOUNT = -2


class Measure(Code):
    X = auto()
    DONE = auto()
    NUMBER = auto()
    ATK = auto()
    HEALTH = auto()
    DAMAGE = auto()
    COST = auto()
    COUNTERS = auto()
    HAND = auto()
    HAND_LIMIT = auto()
    ALLIES = auto()
    RESOURCES = auto()
    FACE_DOWN = auto()


class When(Code):
    STATIC = auto()
    USE = auto()
    PLAY = auto()
    START = auto()
    END = auto()
    ENTER = auto()
    DEATH = auto()
    ATTACK = auto()
    DEFEND = auto()
    PROTECT = auto()
    STRIKE = auto()
    HIT = auto()
    DAMAGE = auto()
    CAST = auto()
    EXHAUST = auto()


WHENS = len(When)


class Turn(Code):
    ANY = auto()
    MINE = auto()
    OPPOSING = auto()


class Verb(Code):
    # On pieces.
    DAMAGE = auto()
    HEAL = auto()
    WOUND = auto()
    EXHAUST = auto()
    READY = auto()
    STALL = auto()
    ATTACH = auto()
    ADD_COUNTER = auto()
    LEAVE_COMBAT = auto()
    HAND_OVER = auto()
    PICK = auto()
    # On pieces or cards.
    DESTROY = auto()
    EXILE = auto()
    TO_HAND = auto()
    # On cards.
    DISCARD = auto()
    TO_PLAY = auto()
    TO_TOP = auto()
    TO_DECK = auto()
    TO_RESOURCES = auto()
    TURN_DOWN = auto()
    INTERRUPT = auto()
    # For a player.
    DRAW = auto()
    LOOK = auto()
    REVEAL = auto()
    PAY = auto()
    TOKEN = auto()
    ROLL = auto()
    REPEAT = auto()
    EXTRA_TURN = auto()
    # These last, and are worked into the pieces.
    CONTROL = auto()
    GRANT = auto()
    BUFF = auto()
    # These last, and are looked up when they matter.
    GIVE = auto()
    ADD_DEALT = auto()
    MULTIPLY_DEALT = auto()
    PREVENT_DEALT = auto()
    ADD_TAKEN = auto()
    PREVENT_TAKEN = auto()
    SHIELD = auto()
    ADD_HEALING = auto()
    ADD_HAND_LIMIT = auto()
    DISCOUNT = auto()
    DISCOUNT_STRIKE = auto()
    TOLL = auto()
    GOAD = auto()


class Until(Code):
    TURN = auto()
    COMBAT = auto()
    READIED = auto()
    USED = auto()


class Harm(Code):
    """Bits that describe some damage. The types come first."""

    MELEE = auto()
    RANGED = auto()
    ARCANE = auto()
    FIRE = auto()
    FROST = auto()
    HOLY = auto()
    NATURE = auto()
    SHADOW = auto()
    COMBAT = auto()
    ABILITY = auto()
    UNPREVENTABLE = auto()


class Label(Code):
    """The labels that the rules themselves refer to."""

    FERAL = auto()
    TWO_HANDED = auto()
    OFF_HAND = auto()


class Stage(Code):
    MULLIGAN = auto()
    READY = auto()
    START = auto()
    ACTION = auto()
    PROPOSAL = auto()
    ATTACK = auto()
    DEFENSE = auto()
    CONCLUSION = auto()
    END = auto()
    WRAP_UP = auto()


class Phase(Code):
    """How far the link at hand has come."""

    IDLE = auto()
    TARGETING = auto()
    NEW_ROW = auto()
    NEW_PLAYER = auto()
    DOING = auto()
    CHOOSING = auto()


class Ask(Code):
    NOTHING = auto()
    PRIORITY = auto()
    MULLIGAN = auto()
    X = auto()
    TARGET = auto()
    CHOICE = auto()
    MAY_USE = auto()
    MAY_DO = auto()
    DEFENDER = auto()
    PROTECTOR = auto()
    ARMOR = auto()
    SURPLUS = auto()
    DISCARD = auto()
    READY = auto()


class Kind(Code):
    PASS = auto()
    PLACE = auto()
    PLACE_QUEST = auto()
    PLAY = auto()
    USE = auto()
    COMPLETE = auto()
    ATTACK = auto()
    STRIKE = auto()
    PICK = auto()
    ACCEPT = auto()


class Ending(Code):
    NONE = auto()
    DAMAGE = auto()
    EMPTY_DECK = auto()


class Event(Code):
    """What a replay tells."""

    TURN = auto()
    MULLIGAN = auto()
    DRAW = auto()
    PLACE = auto()
    LINK = auto()
    X = auto()
    TARGET = auto()
    RESOLVE = auto()
    INTERRUPT = auto()
    MOVE = auto()
    ENTER = auto()
    PROPOSE = auto()
    CALL_OFF = auto()
    PROTECT = auto()
    STRIKE = auto()
    ARMOR = auto()
    DAMAGE = auto()
    DO = auto()
    CONTROL = auto()
    OUT = auto()
    HEALTH = auto()

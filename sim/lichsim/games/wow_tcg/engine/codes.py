"""The numbers that compiled code uses for the card game's words, and the sizes of its records."""

from enum import IntEnum, auto

from lichsim.engine.codes import Code

MAX_PLAYERS = 6
MAX_KINDS = 60
"""A deck can hold this many different cards."""
MAX_DECK = 250
MAX_COPIES = 120
MASK_BITS = 512
MAX_PIECES = MASK_BITS - 1
"""All players together can have this many heroes, allies, equipment and ongoing abilities in play."""
MAX_TURNS = 30_000
CHARTED_TURNS = 2000
"""A result holds the heroes' health for this many turns. Six players need about 1,500 to draw the largest decks."""
MAX_STEPS_A_TURN = 200_000
MAX_LINKS = 2048
MAX_STANDINGS = 1024
MAX_PACKETS = 2 * MAX_PIECES
"""One row can damage every piece, and a shield can send each packet of damage back."""
MAX_TARGETS = 6
MAX_X = MAX_DECK
"""X never needs to be larger, since no player can have more resources than cards."""
MAX_EXTRAS = 64
MAX_POWERS, MAX_EFFECTS, MAX_PHRASES = 2048, 4096, 1024
MAX_LABELS = 62
MAX_TESTS = 2
MAX_BID = 99
ALL = 999
"""This amount stands for "all", since no real amount exceeds it."""

# A card's number is its owner's seat times SPAN, plus its kind: its place among that deck's different cards.
SPAN = 64
HERO_KIND = MAX_KINDS
FACE_DOWN_KIND = MAX_KINDS + 1
"""This kind stands for any face-down resource, whichever card it really is."""
FIRST_EXTRA = MAX_PLAYERS * SPAN
"""Tokens and gifts are in nobody's deck, so their numbers start after the last seat's cards."""


class Mark(Code):
    """Something that can be true of a piece in play. The state has a mask of pieces for each mark."""

    # A silenced piece loses these keywords.
    PROTECTOR = auto()
    ELUSIVE = auto()
    FEROCITY = auto()
    LONG_RANGE = auto()
    STEALTH = auto()
    BEAR_FORM = auto()
    BODYGUARD = auto()
    TAUNT = auto()
    MAY_STAY_EXHAUSTED = auto()
    # An effect can also grant these, and silence does not remove them.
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
    PICKS_DRAWS = auto()
    # These are the types of card.
    HERO = auto()
    ALLY = auto()
    TOTEM = auto()
    WEAPON = auto()
    ARMOR = auto()
    ITEM = auto()
    ABILITY = auto()
    QUEST = auto()
    # These are the states that a piece can be in.
    EXHAUSTED = auto()
    DAMAGED = auto()
    ATTACHED = auto()
    ATTACKING = auto()
    DEFENDING = auto()
    NEW = auto()
    FLIPPED = auto()
    STALLED = auto()
    JUST_HURT = auto()
    # These record what happened this turn, and are cleared as it ends.
    HURT_THIS_TURN = auto()
    HAS_ATTACKED = auto()
    DEALT_FIRE = auto()
    RAIDED = auto()
    """A hero has this mark once one of its allies has dealt damage to an opposing hero."""


# Each of the next three is the first mark after a group of `Mark`, and so a bound for loops.
KEYWORDS = int(Mark.SILENCED)
GRANTABLE = int(Mark.HERO)
FIRST_OF_THE_TURN = int(Mark.HURT_THIS_TURN)
MARKS = len(Mark)


class Zone(Code):
    """A place where a card can be."""

    # The first four are hidden. Each has a SEEN_ twin that repeats the cards which the other players know of.
    HAND = auto()
    FACE_DOWN = auto()
    BOTTOM = auto()
    VIEW = auto()
    SEEN_HAND = auto()
    SEEN_FACE_DOWN = auto()
    SEEN_BOTTOM = auto()
    SEEN_VIEW = auto()
    DECK = auto()
    """This is the shuffled part of a deck, between its known top cards and the cards put on the bottom."""
    RESOURCES = auto()
    """This pile holds the face-up quests. The other resources are in FACE_DOWN."""
    GRAVEYARD = auto()
    EXILE = auto()
    ASIDE = auto()
    """These cards are out of the game until the next end of a turn, and then go back into the hand."""
    STUDIED = auto()
    """These cards were the deck. A hero who picks draws takes one of them in place of each draw."""
    # The state keeps the cards of these zones in lists, not in piles.
    TOP = auto()
    PLAY = auto()
    CHAIN = auto()


SEEN = int(Zone.SEEN_HAND)
"""Adding this to a hidden zone gives its SEEN_ twin."""
PILES = int(Zone.TOP)


class Pick(Code):
    """How a phrase takes what it matches: all of it, as targets named on playing, or by a choice on resolving."""

    EACH = auto()
    TARGET = auto()
    CHOSEN = auto()


class Ref(Code):
    """A word that names a piece outright, such as `self` or `host`. ANY means that the phrase describes its pieces."""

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
    """Whose pieces or cards a phrase matches. THEIR means those of the player who controls `it`."""

    ANY = auto()
    MY = auto()
    FRIENDLY = auto()
    OPPOSING = auto()
    THEIR = auto()


class Filter(Code):
    """A condition in a phrase that is neither a mark nor a label."""

    OTHER = auto()
    ANOTHER = auto()
    NAMESAKE = auto()
    COSTING_X = auto()
    AFFORDABLE = auto()
    ON_IT = auto()
    NOT_ON_A_FRIEND = auto()
    HIT_BY_ME = auto()


class Count(IntEnum):
    """A stand-in for a number of picks that is known only during play: X, or the row's amount."""

    X = -1
    AMOUNT = -2


class Measure(Code):
    """The thing that a quantity counts, such as the `atk` in "atk of my weapon"."""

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
    """The time at which a power works: always, when used, when played, or on one of the events that trigger it."""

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
    """The turns in which a power works."""

    ANY = auto()
    MINE = auto()
    OPPOSING = auto()


class Verb(Code):
    """The thing that a row does. The engine compares verbs by their order, so each group must stay together."""

    # These act on pieces.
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
    REATTACH = auto()
    PICK = auto()
    # These act on pieces or on cards out of play.
    DESTROY = auto()
    EXILE = auto()
    TO_HAND = auto()
    # These act on cards out of play.
    DISCARD = auto()
    TO_PLAY = auto()
    TO_TOP = auto()
    TO_DECK = auto()
    TO_RESOURCES = auto()
    TURN_DOWN = auto()
    INTERRUPT = auto()
    # A player does these, with nothing to act on.
    DRAW = auto()
    LOOK = auto()
    REVEAL = auto()
    PAY = auto()
    TOKEN = auto()
    ROLL = auto()
    REPEAT = auto()
    SET_HAND_ASIDE = auto()
    STUDY_DECK = auto()
    AUCTION = auto()
    CONCEDE = auto()
    EXTRA_TURN = auto()
    # These last, and `standing.refresh` writes them into the pieces' numbers and marks.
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
    """The time at which a lasting effect ends."""

    TURN = auto()
    COMBAT = auto()
    READIED = auto()
    USED = auto()


class Harm(Code):
    """A bit in the mask that describes some damage. The damage types come first."""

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
    """A label that the rules themselves refer to. These take the first bits of a card's mask of labels."""

    FERAL = auto()
    TWO_HANDED = auto()
    OFF_HAND = auto()


class Stage(Code):
    """A part of a turn, or the mulligans before the first turn."""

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
    """How far the engine has come with the link that it is adding or resolving."""

    IDLE = auto()
    TARGETING = auto()
    NEW_ROW = auto()
    NEW_PLAYER = auto()
    DOING = auto()
    CHOOSING = auto()


class Ask(Code):
    """The question that the player to move must answer."""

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
    DRAW = auto()
    BID = auto()
    TIE = auto()
    KEEP = auto()


class Kind(Code):
    """The kind of an action. PICK answers a question with a piece, a card or a number, and ACCEPT with yes."""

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
    """The reason why a player went out of the game."""

    NONE = auto()
    DAMAGE = auto()
    EMPTY_DECK = auto()
    CONCESSION = auto()


class Event(Code):
    """A kind of entry in the replay log."""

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
    BID = auto()
    KEEP = auto()
    NEW_GAME = auto()

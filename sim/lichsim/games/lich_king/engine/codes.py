"""Defines the numbers that compiled code uses for the game's words, and the sizes of its records."""

from enum import auto

from lichsim.engine.codes import Code

MAX_HEROES = 5
MAX_REGIONS = 6
MAX_QUESTS = 62
MAX_REWARDS = 62
MAX_TRACK = 62
MAX_ABILITIES = 512
MAX_LIMITED_ABILITIES = 62
MAX_EFFECTS = 512
MAX_MODIFIERS = 512
MAX_HERO_CARDS = 120
MAX_DICE = 6
MAX_FACES = 20
MAX_MOVE = 12
MAX_TURNS = 200
MAX_FRAMES = 40
ALL = 99
"""The number that stands for the amount "all". No health, stack or roll is larger."""


class Icon(Code):
    """Names the kinds of hero card, which are also the icons of a quest track."""

    FIGHT = auto()
    DEFEND = auto()
    TRAVEL = auto()
    HEAL = auto()


class Special(Code):
    """Names the special cards of the hero deck, which are resolved when drawn and never held."""

    SCOURGE_RISES = auto()
    STRONGHOLD = auto()


class Activity(Code):
    """Names the actions that dice are rolled for."""

    FIGHT = auto()
    QUEST = auto()
    REST = auto()
    GENERAL = auto()
    """Standing effects that belong to no roll are filed under this activity."""


class Cause(Code):
    """Names the reasons why despair rises."""

    OVERRUN = auto()
    NO_ABOMINATION = auto()
    NO_GHOUL = auto()
    HERO_DEFEAT = auto()
    EMPTY_DECK = auto()
    EFFECT = auto()


class Kind(Code):
    """Names the kinds of action. The note on each kind says which fields of `Action` it uses."""

    PASS = auto()
    """The player ends the action step, declines an offer, or stops choosing."""
    MOVE = auto()
    """The current hero walks to `space`."""
    FLIGHT_PATH = auto()
    """The current hero flies to the stronghold on `space`."""
    FIGHT = auto()
    QUEST = auto()
    REST = auto()
    PLAY_CARD = auto()
    """`item` is the card. `hero` plays it if it is a Fight or Defend card, and gets the benefit of any other."""
    USE_ABILITY = auto()
    """`hero` uses the ability `item`, which may be one way to play a reward."""
    CHOOSE = auto()
    """The player answers the step on top of the stack with `hero` and `space`, or `hero` and the card `item`."""
    HIT_ABOMINATION = auto()
    """An effect's damage removes an abomination from `space`."""
    STRIKE = auto()
    """A fight's successes remove `item` abominations, and the rest of them go to ghouls."""
    CONVERT_BLOCK = auto()
    """One rolled block counts as a success."""
    REROLL = auto()
    """The die numbered `item` is rolled again."""
    DISCARD = auto()
    """`hero` discards the card `item`."""
    CONTRIBUTE = auto()
    """`hero` contributes the card `item` to a quest."""
    SPEND_SUCCESS = auto()
    """One rolled success advances the quest, in an action whose cards are contributed one by one."""


class Step(Code):
    """Names what a frame of the stack is waiting to do. The steps up to EFFECT_CHOICE can be decisions."""

    ACTIONS = auto()
    REWARD_WINDOW = auto()
    HAND_LIMIT = auto()
    TRAVEL = auto()
    STRONGHOLD = auto()
    REROLL = auto()
    FIGHT = auto()
    CONTRIBUTE = auto()
    DEFEND = auto()
    ABOMINATION_MOVE = auto()
    ABOMINATION_STRIKE = auto()
    TRIGGERED = auto()
    EFFECT_CHOICE = auto()

    BEGIN_TURN = auto()
    DRAW = auto()
    RISE = auto()
    RECYCLE = auto()
    SPAWN_STEP = auto()
    SCOURGE_CARD = auto()
    ABOMINATION_STEP = auto()
    WOUNDS = auto()
    END_TURN = auto()
    ROLL = auto()
    QUEST = auto()
    REST = auto()
    SUFFER = auto()
    DEFEAT = auto()
    AFTER_ACTION = auto()
    COMPLETE_QUEST = auto()
    GHOULS = auto()
    GHOUL = auto()
    NEW_ABOMINATION = auto()
    EFFECT = auto()
    SPAWN_EACH = auto()


class Trigger(Code):
    """Names the moments at which abilities fire, or rewards can be played."""

    AFTER_FIGHT = auto()
    AFTER_QUEST = auto()
    AFTER_REST = auto()
    ANY_TIME = auto()
    ACTION_STEP = auto()
    MID_RISE = auto()
    RECEIPT = auto()
    TURN_START = auto()
    AFTER_ACTION_STEP = auto()
    QUEST_COMPLETED = auto()
    ENTER = auto()
    WOULD_SPAWN = auto()
    WOULD_BE_DEFEATED = auto()


class Stat(Code):
    """Names what a standing effect changes."""

    ADD_SUCCESSES = auto()
    ADD_BLOCKS = auto()
    CANCEL_SUCCESSES = auto()
    CANCEL_BLOCKS = auto()
    BLOCKS_AS_SUCCESSES = auto()
    REROLL = auto()
    ADD_DAMAGE = auto()
    ADD_HEALING = auto()
    ADD_QUEST_CARDS = auto()
    CONTRIBUTE_FROM_AFAR = auto()
    DISCARD_CONTRIBUTIONS = auto()
    FORBID_REST = auto()
    ADD_HAND_LIMIT = auto()
    ADD_ACTIONS = auto()
    ADD_SCOURGE_CARDS = auto()


class Op(Code):
    """Names what an effect does. Those up to STRONGHOLD can ask for choices, as do HEAL and HURT for a chosen hero."""

    MOVE = auto()
    PLACE = auto()
    FIGHT = auto()
    CHOOSE_HERO = auto()
    TAKE_DISCARDS = auto()
    REMOVE_GHOULS = auto()
    DAMAGE_ENEMIES = auto()
    PULL_GHOULS = auto()
    CLEANSE = auto()
    STRONGHOLD = auto()

    HEAL = auto()
    HURT = auto()
    SPAWN = auto()
    SPAWN_ABOMINATION = auto()
    DESPAIR = auto()
    ROLL = auto()
    EXTRA_ACTIONS = auto()
    SKIP_SPAWNING = auto()
    SKIP_ABOMINATIONS = auto()
    PREVENT = auto()
    REPLACE_QUEST = auto()


class Owed(Code):
    """Names what an ability under way still has to settle when it first changes something."""

    NOTHING = auto()
    COUNT = auto()
    """The ability has been paid for, but does not count as used yet."""
    PRICE_AND_COUNT = auto()


class Source(Code):
    """Names the kinds of component that can have an ability."""

    HERO = auto()
    QUEST = auto()
    REWARD = auto()


class Who(Code):
    """Names the heroes that an ability concerns, or that an effect acts on."""

    SELF = auto()
    THAT_HERO = auto()
    CURRENT = auto()
    ONE = auto()
    ANOTHER = auto()
    OTHERS = auto()
    ALL = auto()


class Place(Code):
    """Names the sets of spaces that are measured from one space."""

    HERE = auto()
    CONNECTED = auto()
    NEARBY = auto()
    REGION = auto()
    ANY_REGION = auto()
    ANYWHERE = auto()
    GROUP = auto()


class Around(Code):
    """Names what an effect's place is measured from."""

    SELF = auto()
    THAT_HERO = auto()
    THERE = auto()


class Per(Code):
    """Names what an effect's amount is multiplied by."""

    ONCE = auto()
    SUCCESS = auto()
    BLOCK = auto()
    ENEMY = auto()
    CARD_PLAYED = auto()


class Event(Code):
    """Names the entries of the log. `display/narrator.py` shows what each entry's three numbers mean."""

    QUEST_PLACED = auto()
    HERO_PLACED = auto()
    TURN = auto()
    TURN_OVER = auto()
    MOVE = auto()
    FLIGHT_PATH = auto()
    ATTEMPT = auto()
    DIE = auto()
    REROLL = auto()
    SYMBOLS = auto()
    CONVERT_BLOCK = auto()
    SLAY = auto()
    ADVANCE = auto()
    CONTRIBUTE = auto()
    DAMAGE = auto()
    WOUND = auto()
    HEAL = auto()
    DEFEAT = auto()
    DRAW = auto()
    TAKE_DISCARD = auto()
    PLAY = auto()
    DISCARD = auto()
    ABILITY = auto()
    STANDING_EFFECT = auto()
    PREVENTED = auto()
    QUEST_DONE = auto()
    REWARD = auto()
    REWARD_LOST = auto()
    CITADEL_OPENS = auto()
    STRONGHOLD = auto()
    RISE = auto()
    LICH_KING = auto()
    RESHUFFLE = auto()
    SCOURGE_CARD = auto()
    CLEANSE = auto()
    GHOUL = auto()
    PULL = auto()
    OVERRUN = auto()
    ABOMINATION = auto()
    ABOMINATION_MOVE = auto()
    DESPAIR = auto()
    EXTRA_ACTIONS = auto()
    SKIP_SPAWNING = auto()
    SKIP_ABOMINATIONS = auto()


ICONS = len(Icon)
STATS = len(Stat)
MAX_SLOTS = MAX_REGIONS + 1
"""There is a slot for one quest in each region, and one for the citadel's."""

"""Defines the numbers that compiled code uses for the game's words, and the sizes of its records."""

from enum import auto

from lichsim.engine.codes import Code

MAX_HEROES = 5
ANYONE = MAX_HEROES
"""This stands for any hero at all, where a table has an entry for each."""
MAX_REGIONS = 6
MAX_QUESTS = 62
MAX_REWARDS = 62
MAX_TRACK = 62
MAX_ABILITIES = 512
MAX_LIMITED_ABILITIES = 62
MAX_EFFECTS = 512
MAX_MODIFIERS = 512
MAX_CONDITIONS = 513
MAX_LASTING = 16
MAX_GRANTS = 24
"""This many grants of effects that last until a hero's next turn can be in force at once."""
MAX_HERO_CARDS = 120
MAX_CARDS_AT_ONCE = 8
"""An effect draws, or looks at, at most this many cards."""
MAX_SEEN = 62
"""The players can keep track of this many cards in one deck."""
MAX_DICE = 6
MAX_FACES = 20
MAX_MOVE = 12
MAX_TURNS = 200
MAX_FRAMES = 40
NO_QUEST_NEEDED = 1 << MAX_QUESTS
"""In a mask of quests, this bit stands for all that does not depend on a quest being active."""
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


class Harm(Code):
    """Names the sources of damage."""

    FIGHT = auto()
    QUEST = auto()
    ABOMINATIONS = auto()
    EFFECT = auto()


class Deck(Code):
    """Names the piles of cards that an effect can use. The first two lie face down, and can be looked at."""

    SCOURGE = auto()
    HERO = auto()
    DISCARDS = auto()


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
    REROLL_ALL = auto()
    PICK_ABOMINATION = auto()
    """An effect will move an abomination from `space`."""
    CHOOSE_OPTION = auto()
    """An ability goes on with the option whose first effect has the index `item`."""
    TAKE_CARD = auto()
    """`hero` takes the card `item` from among those being looked at."""
    BURY_CARD = auto()
    """A card that is being looked at goes under its deck. It is the hero card `item`, or the Scourge card `space`."""
    PUT_BACK = auto()
    """A card that is being looked at goes back above the others that are left. It is named as for BURY_CARD."""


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
    DISCARD = auto()
    DESTINATION = auto()
    ARRANGE = auto()
    OPTION = auto()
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
    ABOMINATION_WOUNDS = auto()
    DAMAGE = auto()
    ANNOUNCE = auto()
    ATTEMPT = auto()
    RESUME_FIGHT = auto()
    EXPIRE = auto()
    EXTRA_SCOURGE_CARDS = auto()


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
    LEAVE = auto()
    BEFORE_ACTION = auto()
    CARD_PLAYED = auto()
    DAMAGE_TAKEN = auto()
    SCOURGE_RISES = auto()
    TURN_END = auto()
    # What the triggers from here on announce can still be prevented.
    WOULD_SPAWN = auto()
    WOULD_BE_DEFEATED = auto()
    WOULD_TAKE_DAMAGE = auto()


class Stat(Code):
    """Names what a standing effect changes. Those before FORBID_REST belong to a roll."""

    ADD_SUCCESSES = auto()
    ADD_BLOCKS = auto()
    CANCEL_SUCCESSES = auto()
    CANCEL_BLOCKS = auto()
    BLOCKS_AS_SUCCESSES = auto()
    REROLL = auto()
    REROLL_ALL = auto()
    ADD_DICE = auto()
    ADD_DAMAGE = auto()
    ADD_HEALING = auto()
    ADD_PROGRESS = auto()
    ADD_QUEST_CARDS = auto()
    CONTRIBUTE_FROM_AFAR = auto()
    CONTRIBUTE_TOP_CARD = auto()
    DISCARD_CONTRIBUTIONS = auto()

    FORBID_REST = auto()
    FORBID_MOVE = auto()
    FORBID_FLIGHT = auto()
    FORBID_FIGHT = auto()
    FORBID_QUEST = auto()
    FORBID_CARDS = auto()
    FORBID_HELPING = auto()
    FORBID_CONTRIBUTING = auto()
    FORBID_ABILITIES = auto()
    FORBID_HEALING = auto()
    FORBID_ENTRY = auto()
    ADD_HAND_LIMIT = auto()
    ADD_ACTIONS = auto()
    ADD_HERO_DRAWS = auto()
    ADD_SCOURGE_CARDS = auto()
    ADD_CARD_VALUE = auto()
    MATCH_ANY_ICON = auto()
    IGNORE_DAMAGE = auto()
    ADD_THREAT = auto()


class Op(Code):
    """Names what an effect does. Those up to REDIRECT always ask for choices, and some of the others can."""

    MOVE = auto()
    PLACE = auto()
    FIGHT = auto()
    REST = auto()
    QUEST = auto()
    CHOOSE_SPACE = auto()
    TAKE_DISCARDS = auto()
    GIVE_CARDS = auto()
    TAKE_CARDS = auto()
    RECOVER_REWARD = auto()
    DAMAGE_ENEMIES = auto()
    PULL_GHOULS = auto()
    MOVE_ENEMIES = auto()
    CLEANSE = auto()
    STRONGHOLD = auto()
    REMOVE_STRONGHOLD = auto()
    ADVANCE_QUEST = auto()
    RETREAT_QUEST = auto()
    REDIRECT = auto()

    CHOOSE_HERO = auto()
    REMOVE_GHOULS = auto()
    HEAL = auto()
    HURT = auto()
    DRAW = auto()
    GRANT = auto()
    """A standing effect starts to hold for some heroes, for its duration."""
    SPAWN = auto()
    SPAWN_ABOMINATION = auto()

    EITHER = auto()
    OR = auto()
    DISCARD = auto()
    LOOK = auto()
    REVEAL_SCOURGE = auto()
    SHUFFLE_SCOURGE = auto()
    DESPAIR = auto()
    ROLL = auto()
    EXTRA_ACTIONS = auto()
    REFRESH = auto()
    SKIP_SPAWNING = auto()
    SKIP_ABOMINATIONS = auto()
    PREVENT = auto()
    REDUCE_DAMAGE = auto()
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
    PIECE = auto()
    """A destination is measured from the space of whatever is moved."""
    START = auto()
    """A destination is measured from the starting space of the hero who is moved."""


class Feature(Code):
    """Names what a space can have on it."""

    GHOUL = auto()
    ABOMINATION = auto()
    ENEMY = auto()
    HERO = auto()
    STRONGHOLD = auto()
    QUEST = auto()
    LICH_KING = auto()


class Per(Code):
    """Names what an effect's amount is multiplied by."""

    ONCE = auto()
    SUCCESS = auto()
    BLOCK = auto()
    SYMBOL = auto()
    CARD_PLAYED = auto()
    ENEMY_REMOVED = auto()
    DAMAGE = auto()
    HEALING = auto()
    # The rest are read from the position.
    ENEMY = auto()
    GHOUL = auto()
    ABOMINATION = auto()
    OTHER_HERO = auto()
    MISSING_HEALTH = auto()
    CARD_HELD = auto()
    SCOURGE_RATE = auto()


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
    REROLL_ALL = auto()
    ENEMY_MOVE = auto()
    SHIFT = auto()
    DAMAGE_STOPPED = auto()
    REDIRECT = auto()
    GIVE_CARD = auto()
    SEEN = auto()
    TAKE_SEEN = auto()
    BURY = auto()
    PUT_BACK = auto()
    SHUFFLE = auto()
    GRANT = auto()
    REFRESH = auto()
    STRONGHOLD_LOST = auto()
    DESPAIR_FALLS = auto()


ICONS = len(Icon)
ANY_ICON = (1 << ICONS) - 1
STATS = len(Stat)
ROLL_STATS = int(Stat.FORBID_REST)
FEATURES = len(Feature)
CAUSES = len(Cause)
MAX_SLOTS = MAX_REGIONS + 1
"""There is a slot for one quest in each region, and one for the citadel's."""

"""The records that change during a game."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, LayeredDeck, PiledDeck
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.records import Flag, Int8, Int16, Int64, Ints, Mask, Record
from lichsim.engine.rng import Stream
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, MAX_SLOTS, STATS, Cause, Kind


class Action(Record):
    """`codes.Kind` says which fields each kind uses."""

    kind: Int8
    hero: Int8
    space: Int8
    item: Int16


class Frame(Record):
    """A step that waits on the stack."""

    step: Int8
    owner: Int8
    """Whose step it is, and so who decides."""
    hero: Int8
    """In an ability, "that hero": the one of the event, or the one chosen last. NONE if that choice was not made."""
    space: Int8
    """In an ability, "there": the space of the event, or the one chosen last. NONE if that choice was not made."""
    amount: Int8
    choices_left: Int8
    may_stop: Flag
    origin: Int8
    """The space that the effect under way is measured from."""
    heroes: Int8
    """A mask of the heroes that the effect under way can reach."""
    owed: Int8
    successes: Int8
    """This and the next two are what `per` counts. The frame keeps them, since another ability may roll first."""
    blocks: Int8
    cards_played: Int8
    row: Int16
    """The ability or the effect."""


class Attempt(Record):
    """The fight, quest action or rest under way."""

    activity: Int8
    hero: Int8
    space: Int8
    unharmed: Flag
    dice_rolled: Int8
    faces: Annotated[Ints, np.int8, codes.MAX_DICE]
    successes: Int16
    blocks: Int16
    convertible: Int16
    cards_played: Int8
    bonus: Annotated[Ints, np.int16, STATS]
    unspent_successes: Int16
    allowances: Int64
    """How many more cards each hand may contribute, a byte a hand."""
    doomed: Annotated[Ints, np.int8, MAX_HEROES, MAX_CARD_TYPES]
    """Contributed cards that the quest will discard."""


class State(BaseState):
    current: Int8
    """Whose turn it is."""
    next_hero: Annotated[Ints, np.int8, MAX_HEROES]
    acting: Flag
    """The action step is under way."""
    actions_left: Int8
    has_stopped: Flag
    """The action step has ended once this turn, though extra actions may have reopened it."""
    has_fallen: Flag
    """The current hero was defeated this turn, so nothing reopens the action step."""
    saved_actions: Annotated[Ints, np.int8, MAX_HEROES]
    """Extra actions that came too late for a hero's turn, and wait for the next."""
    spent: Mask
    """Abilities that have reached their limit."""
    skip_spawning: Flag
    skip_abominations: Flag
    despair: Int8

    position: Annotated[Ints, np.int8, MAX_HEROES]
    health: Annotated[Ints, np.int8, MAX_HEROES]
    wounds: Annotated[Ints, np.int16, MAX_HEROES]
    """Damage on its way, which Defend cards can still stop."""

    cards: Annotated[Ints, np.int8, MAX_HEROES, MAX_CARD_TYPES]
    """By hand and type. The next three follow from it and from the rewards held."""
    types_held: Annotated[Ints, np.int32, MAX_HEROES]
    icons: Annotated[Ints, np.int8, MAX_HEROES, ICONS]
    hand_size: Annotated[Ints, np.int16, MAX_HEROES]
    hero_deck: PiledDeck
    discards: Annotated[Ints, np.int8, codes.MAX_HERO_CARDS]
    discard_count: Int8

    ghouls: Annotated[Ints, np.int8, MAX_SPACES]
    abominations: Annotated[Ints, np.int8, MAX_SPACES]
    ghoul_spaces: Mask
    stacked_spaces: Mask
    """Where there are two or more."""
    full_spaces: Mask
    """Where one more ghoul would overrun."""
    abomination_spaces: Mask
    ghoul_supply: Int16
    abomination_supply: Int8
    lich_king: Int8
    """His region."""
    strongholds: Mask
    scourge_deck: LayeredDeck
    scourge_discards: Mask
    scourge_removed: Mask
    rises: Int8

    quest: Annotated[Ints, np.int8, MAX_SLOTS]
    """The quest under way in each region, or NONE."""
    progress: Annotated[Ints, np.int8, MAX_SLOTS]
    active_quests: Mask
    quest_spaces: Mask
    replacement: Int8
    citadel_open: Int8
    reward_holder: Annotated[Ints, np.int8, codes.MAX_REWARDS]
    """Who took each reward, or NONE."""
    rewards_in_hand: Mask

    attempt: Attempt
    marked: Mask
    """Spaces that the effect under way has reached."""
    depth: Int8
    stack: Annotated[Sequence[Frame], codes.MAX_FRAMES]


class Tally(BaseTally):
    quests: Annotated[Ints, np.int8, MAX_SLOTS]
    rewards: Annotated[Ints, np.int8, MAX_SLOTS]
    quest_turns: Annotated[Ints, np.int16, MAX_SLOTS]
    """0 while the quest stands."""
    despair: Int8
    despair_from: Annotated[Ints, np.int16, len(Cause)]
    defeats: Int16
    actions: Annotated[Ints, np.int16, len(Kind)]
    despair_by_turn: Annotated[Ints, np.int8, codes.MAX_TURNS]
    uses: Annotated[Ints, np.int16, codes.MAX_ABILITIES]


class Chance(BaseChance):
    dice: Stream
    scourge: Stream
    scourge_bottom: Stream
    special_cards: Stream
    hero_cards: Stream
    setup: Stream
    rewards: Annotated[Ints, np.int8, MAX_SLOTS]
    """Face down under each region's quest."""
    loaded_faces: Annotated[Ints, np.int8, 2 * codes.MAX_DICE]
    """Faces that the next dice will show, last first, so that a look-ahead can try each roll."""
    loaded_count: Int8
    tally: Tally

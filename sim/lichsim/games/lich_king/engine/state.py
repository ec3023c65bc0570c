"""Defines the records that change during a game."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, LayeredDeck, PiledDeck
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.records import Flag, Int8, Int16, Int32, Int64, Ints, Mask, Record
from lichsim.engine.rng import Stream
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, MAX_LASTING, MAX_SLOTS, ROLL_STATS, Cause, Kind


class Action(Record):
    """Holds one legal action. `codes.Kind` says which fields each kind uses."""

    kind: Int8
    hero: Int8
    space: Int8
    item: Int16


class Counts(Record):
    """Holds the numbers of an event or of an ability's last roll, which effects can count and conditions can test."""

    successes: Int8
    blocks: Int8
    cards_played: Int8
    enemies_removed: Int8
    points: Int8
    """The damage of the event, or the healing of the rest."""


class Frame(Record):
    """Holds one step that waits on the stack."""

    step: Int8
    owner: Int8
    """The hero whose step it is, and who makes its decision."""
    hero: Int8
    """An ability's `that_hero`: the hero of the event, or the one chosen last. NONE if the choice was not made."""
    space: Int8
    """An ability's `there`: the space of the event, or the one chosen last. NONE if the choice was not made."""
    amount: Int8
    """A number whose meaning depends on the step, such as a trigger, a distance or the ghouls left to place."""
    choices_left: Int8
    may_stop: Flag
    origin: Int8
    """The space that the effect under way is measured from."""
    heroes: Int8
    """A mask of the heroes that the effect under way can reach."""
    owed: Int8
    goal: Int8
    """The space that the destinations of the effect under way are measured from, or NONE for the piece's own."""
    waiting: Int8
    """A mask of the heroes who have yet to have their turn at an effect that is for each of them."""
    repeats: Int8
    """How many more of the `waiting` heroes a `choose_hero` may pick."""
    counts: Counts
    """Another ability may roll before this one's effects count the roll, so the frame has its own copy."""
    row: Int16
    """The index of the ability in a TRIGGERED frame, or of the effect in a frame that carries one out."""


class Attempt(Record):
    """Holds the fight, quest action or rest that is under way."""

    activity: Int8
    hero: Int8
    space: Int8
    unharmed: Flag
    dice_rolled: Int8
    faces: Annotated[Ints, np.int8, codes.MAX_DICE]
    successes: Int16
    blocks: Int16
    convertible: Int16
    """The number of blocks that may still be counted as successes."""
    cards_played: Int8
    bonus: Annotated[Ints, np.int16, ROLL_STATS]
    """The sum of the standing effects on this roll, for each `Stat`."""
    unspent_successes: Int16
    allowances: Int64
    """The number of cards that each hand may still contribute, packed as `contributions.py` describes."""
    doomed: Annotated[Ints, np.int8, MAX_HEROES, MAX_CARD_TYPES]
    """The contributed cards that the quest will discard, by hand and type."""


class Grant(Record):
    """Holds one hero's share of an effect that lasts until that hero's next turn."""

    slot: Int8
    owner: Int8
    heroes: Int8
    """A mask of the heroes for whom it holds."""
    amount: Int8


class SeenCards(Record):
    """Holds the cards of a deck that the players have looked at, in their order from the top down."""

    cards: Annotated[Ints, np.int8, codes.MAX_SEEN]
    count: Int8
    on_top: Int8
    """In the hero deck, this many of them lie above the unseen cards, and the rest lie below."""


class State(BaseState):
    """Holds a position: all that the players can see, and nothing that they cannot."""

    current: Int8
    """The hero whose turn it is."""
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
    """The abilities that have reached their limit."""
    skip_spawning: Flag
    skip_abominations: Flag
    despair: Int8

    position: Annotated[Ints, np.int8, MAX_HEROES]
    health: Annotated[Ints, np.int8, MAX_HEROES]
    wounds: Annotated[Ints, np.int16, MAX_HEROES]
    """The damage that each hero is about to take, which Defend cards can still stop."""

    cards: Annotated[Ints, np.int8, MAX_HEROES, MAX_CARD_TYPES]
    """The cards held, by hand and type. The next four fields summarize them, and the last the rewards too."""
    types_held: Annotated[Ints, np.int32, MAX_HEROES]
    icons: Annotated[Ints, np.int8, MAX_HEROES, ICONS]
    points: Annotated[Ints, np.int16, MAX_HEROES, ICONS]
    """The printed values of the cards with each icon, added up."""
    hand_size: Annotated[Ints, np.int16, MAX_HEROES]
    hero_deck: PiledDeck
    """The cards of the hero deck that nobody has looked at. The others are in `seen`."""
    discards: Annotated[Ints, np.int8, codes.MAX_HERO_CARDS]
    discard_count: Int8

    ghouls: Annotated[Ints, np.int8, MAX_SPACES]
    abominations: Annotated[Ints, np.int8, MAX_SPACES]
    ghoul_spaces: Mask
    stacked_spaces: Mask
    """The spaces with two or more ghouls."""
    full_spaces: Mask
    """The spaces that one more ghoul would overrun."""
    abomination_spaces: Mask
    ghoul_supply: Int16
    abomination_supply: Int8
    lich_king: Int8
    """The region that the Lich King is in."""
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
    replacement: Annotated[Ints, np.int8, MAX_SLOTS]
    """The quest that takes the place of the one being completed in each region, or NONE."""
    citadel_open: Int8
    reward_holder: Annotated[Ints, np.int8, codes.MAX_REWARDS]
    """The hero who took each reward, or NONE."""
    rewards_in_hand: Mask
    rewards_recovered: Mask

    seen: Annotated[Sequence[SeenCards], 2]
    """The cards that have been looked at, for each `Deck`."""
    scourge_seen: Mask
    """The Scourge cards in `seen`. Each stays in its layer, above the unseen ones unless it is in `scourge_sunk`."""
    scourge_sunk: Mask
    lasting: Annotated[Ints, np.int8, MAX_LASTING, MAX_HEROES]
    """The amount of each effect with a duration that holds for each hero."""
    grants: Annotated[Sequence[Grant], codes.MAX_GRANTS]
    grant_count: Int8
    lasting_slots: Int32
    """A mask of the rows of `lasting` that hold anything."""
    expiring: Int32
    """A mask of the rows that end for the current hero with the action under way."""

    attempt: Attempt
    counts: Counts
    """The numbers of the event that is being announced."""
    marked: Mask
    """The spaces that the effect under way has already reached."""
    depth: Int8
    stack: Annotated[Sequence[Frame], codes.MAX_FRAMES]


class Tally(BaseTally):
    """Holds the counts that become a game's row of results."""

    quests: Annotated[Ints, np.int8, MAX_SLOTS]
    rewards: Annotated[Ints, np.int8, MAX_SLOTS]
    quest_turns: Annotated[Ints, np.int16, MAX_SLOTS]
    """The turn on which each region's quest was completed, or 0 if it was not."""
    despair: Int8
    despair_from: Annotated[Ints, np.int16, len(Cause)]
    defeats: Int16
    overruns: Int16
    actions: Annotated[Ints, np.int16, len(Kind)]
    despair_by_turn: Annotated[Ints, np.int8, codes.MAX_TURNS]
    uses: Annotated[Ints, np.int16, codes.MAX_ABILITIES]


class Chance(BaseChance):
    """Holds what the players cannot see: the random streams and the face-down rewards."""

    dice: Stream
    scourge: Stream
    scourge_bottom: Stream
    special_cards: Stream
    hero_cards: Stream
    setup: Stream
    rewards: Annotated[Ints, np.int8, MAX_SLOTS]
    """The reward that lies face down under each region's quest."""
    loaded_faces: Annotated[Ints, np.int8, 2 * codes.MAX_DICE]
    """The faces that the next dice will show, last first, so that a look-ahead can try each roll."""
    loaded_count: Int8
    skips_looks: Flag
    """A look-ahead sets this so that looking at a deck does nothing, and it takes no imagined card for a real one."""
    tally: Tally

"""The state, the action, and what policies never see. What is still to do waits on a stack of frames."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.decks import Bag
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.records import NONE, Flag, Int8, Int16, Ints, Mask, Record
from lichsim.engine.rng import Stream, seek_turn
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import (
    DISCOVERIES,
    LEVELS,
    MAX_FRAMES,
    MAX_IN_FORCE,
    MAX_PLAYERS,
    MAX_SPACES,
    MAX_TURNS,
)


class Errand(Record):
    """An active quest."""

    quest: Int8
    done: Int8
    """How much of its task."""
    collected: Int8
    met: Int8


class Player(Record):
    hand: Mask
    deck: Mask
    discards: Mask
    resolving: Mask
    played: Mask
    """This turn, with all their copies."""
    owned: Annotated[Ints, np.int64, LEVELS]
    """Items, in the bag or worn."""
    worn: Annotated[Ints, np.int16, 2]
    powers: Annotated[Ints, np.int16, MAX_IN_FORCE]
    """Those in force, as `refresh` last found them."""
    sources: Annotated[Ints, np.int16, MAX_IN_FORCE]
    whens: Int16
    trophies: Int16
    valor: Int16
    log_cards: Int16
    damage: Int16
    health: Int16
    energy: Int16
    errands: Annotated[Sequence[Errand], codes.MAX_QUESTS + 1]
    tokens: Annotated[Ints, np.int8, DISCOVERIES]
    errand_count: Int8
    power_count: Int8
    space: Int8
    level: Int8
    side: Int8
    left: Int8
    right: Int8
    is_falling: Flag


class Bonus(Record):
    attack: Int16
    defense: Int16
    damage: Int16
    ranged: Int16


class Fighter(Record):
    """What lasts for the turn's combat."""

    bonus: Bonus
    weapon_bonus: Bonus
    """It goes if an ability takes the weapon's place."""
    replacement: Int16
    """The ability that is used in place of a weapon, or 0."""
    die: Int8
    is_down: Flag


class Deck(Record):
    """Cards are drawn from the shuffled ones, and then in the order in which they were discarded."""

    shuffled: Mask
    loose: Mask
    """Drawn, and not yet put anywhere."""
    flipped: Mask
    logged: Mask
    queue: Annotated[Ints, np.int8, codes.SPAN]
    head: Int8
    queued: Int8


class Token(Record):
    kind: Int8
    space: Int8
    seen_by: Int8


class Marker(Record):
    card: Int16
    space: Int8


class Attachment(Record):
    card: Int16
    item: Int16
    """NONE if it is on the character at `seat`."""
    seat: Int8


class Frame(Record):
    step: Int8
    seat: Int8
    doer: Int8
    first: Int16
    second: Int16
    third: Int16


class State(BaseState):
    phase: Int8
    turn_seat: Int8
    depth: Int8
    stale: Int8
    """The seats whose powers must be worked out again."""
    defender: Int8
    """A seat, ENEMY, or NONE outside a combat."""
    battlefield: Int8
    ambushes: Int8
    token_count: Int8
    marker_count: Int8
    attachment_count: Int8
    spent_count: Int8
    has_moved: Flag
    is_grounded: Flag
    has_fought: Flag
    is_negated: Flag
    has_scored: Flag
    move_left: Int16
    enemy_side: Int16
    enemy_card: Int16
    global_event: Int16
    elite_quests: Mask
    dropped_quests: Mask
    events_drawn: Mask
    """In this challenge phase."""
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    fighters: Annotated[Sequence[Fighter], MAX_PLAYERS + 1]
    decks: Annotated[Sequence[Deck], LEVELS]
    pile: Bag
    box: Bag
    found: Annotated[Ints, np.int8, DISCOVERIES]
    """Revealed, and waiting to be resolved."""
    trophies_taken: Annotated[Ints, np.int8, codes.MAX_TROPHIES]
    tokens: Annotated[Sequence[Token], codes.MAX_TOKENS]
    markers: Annotated[Sequence[Marker], codes.MAX_MARKERS]
    attachments: Annotated[Sequence[Attachment], codes.MAX_ATTACHMENTS]
    spent: Annotated[Ints, np.int32, MAX_IN_FORCE]
    """The powers that have had their one use this turn."""
    event_at: Annotated[Ints, np.int16, MAX_SPACES]
    fierce_at: Annotated[Ints, np.int8, MAX_SPACES]
    stack: Annotated[Sequence[Frame], MAX_FRAMES]


class Action(Record):
    kind: Int16
    item: Int16
    extra: Int16
    """How far a move goes, a power's source, or whose item it is."""


class Tally(BaseTally):
    valor: Int8
    level: Int8
    defeats: Int16
    duels: Int16
    lead_by_turn: Annotated[Ints, np.int8, MAX_TURNS]
    valor_by_turn: Annotated[Ints, np.int8, MAX_TURNS]
    level_by_turn: Annotated[Ints, np.int8, MAX_TURNS]


class Chance(BaseChance):
    seating: Stream
    movement_die: Stream
    quests: Stream
    tokens: Stream
    losses: Stream
    combat_dice: Annotated[Sequence[Stream], 2]
    challenges: Annotated[Sequence[Stream], LEVELS]
    abilities: Annotated[Sequence[Stream], MAX_PLAYERS]
    tally: Tally


Legal = Sequence[Action]


@jit
def now(state: State, stream: Stream) -> Stream:
    seek_turn(stream, state.turn)
    return stream


@jit
def has_room(state: State, used: int, room: int) -> bool:
    """A game that outgrows its records ends as capped, since any other way on would bend a rule."""
    if used >= room:
        state.outcome = Outcome.CAPPED
    return used < room


@jit_out_of_line
def push_for(state: State, step: int, seat: int, doer: int, first: int, second: int, third: int) -> None:
    if has_room(state, state.depth, MAX_FRAMES):
        frame = state.stack[state.depth]
        frame.step, frame.seat, frame.doer = step, seat, doer
        frame.first, frame.second, frame.third = first, second, third
        state.depth += 1


@jit
def push(state: State, step: int, seat: int, first: int) -> None:
    push_for(state, step, seat, NONE, first, NONE, NONE)


@jit
def foe_of(state: State, seat: int) -> int:
    """NONE unless it is in a combat."""
    if state.defender == NONE:
        return NONE
    return state.defender + 0 if seat == state.turn_seat else state.turn_seat + 0 if seat == state.defender else NONE


@jit
def is_decided(state: State) -> bool:
    """Nothing more happens in the combat."""
    return state.is_negated or state.fighters[state.turn_seat].is_down or state.fighters[state.defender].is_down

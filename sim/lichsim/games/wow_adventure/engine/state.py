"""The records that change during a game: the state, an action, and the chance record that policies never see."""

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


class ActiveQuest(Record):
    """A quest that a character holds, and how far the character has got with it."""

    quest: Int8
    done: Int8
    """This many defeats, wounds, meetings or items count towards the quest's task so far."""
    collected: Int8
    """A mask of the quest's stops whose tokens have been collected."""
    met: Int8
    """A mask of the seats that have been met for this quest."""


class Player(Record):
    """One character's position, cards and score. The masks of ability cards go by place in its own deck."""

    hand: Mask
    deck: Mask
    discards: Mask
    resolving: Mask
    """The abilities that have been played, and are not yet discarded or attached."""
    played: Mask
    """The abilities played in this turn, with all their copies, since no copy may follow in the same turn."""
    owned: Annotated[Ints, np.int64, LEVELS]
    """A mask for each level of the items that the character has, in the bag or equipped."""
    worn: Annotated[Ints, np.int16, 2]
    """The equipped weapon and armor, as card numbers or NONE."""
    powers: Annotated[Ints, np.int16, MAX_IN_FORCE]
    """The powers that are in force, as `refresh_powers` last found them."""
    sources: Annotated[Ints, np.int16, MAX_IN_FORCE]
    """The card that gives each of `powers`, or NONE for the character's own card."""
    whens: Int16
    """A mask of the moments at which any of `powers` works."""
    trophies: Int16
    valor: Int16
    log_cards: Int16
    """The number of cards in the quest log, which breaks a tie."""
    damage: Int16
    health: Int16
    energy: Int16
    errands: Annotated[Sequence[ActiveQuest], codes.MAX_QUESTS + 1]
    """The active quests. The spare place holds a new quest until one is given up."""
    tokens: Annotated[Ints, np.int8, DISCOVERIES]
    errand_count: Int8
    power_count: Int8
    space: Int8
    level: Int8
    side: Int8
    """This is 1 while the character's card is turned over, and otherwise 0."""
    left: Int8
    right: Int8
    is_falling: Flag
    """The character has no health left, and its defeat is waiting to be resolved."""


class Bonus(Record):
    """The amounts that effects have added to a fighter's numbers. The attack is ranged if `ranged` is above 0."""

    attack: Int16
    defense: Int16
    damage: Int16
    ranged: Int16


class Fighter(Record):
    """The bonuses and the die that a character or an enemy has for this turn's combat."""

    bonus: Bonus
    weapon_bonus: Bonus
    """The bonus from the weapon's powers, which is lost if an ability takes the weapon's place."""
    replacement: Int16
    """The ability that is used in place of a weapon, or 0."""
    die: Int8
    """The combat die. It is 0 before the roll, and again once the blow has been struck."""
    is_down: Flag


class Deck(Record):
    """A challenge deck. Cards are drawn from the shuffled ones, and then from the queue of discards in order."""

    shuffled: Mask
    loose: Mask
    """The cards that have been drawn or picked up, and not yet put anywhere."""
    flipped: Mask
    logged: Mask
    """The events that gave valor, and so lie in a quest log."""
    queue: Annotated[Ints, np.int8, codes.SPAN]
    """The discards, as a ring of `queued` cards that starts at `head`."""
    head: Int8
    queued: Int8


class Token(Record):
    """A face-down discovery token on the board. `seen_by` is a mask of the seats that know its kind."""

    kind: Int8
    space: Int8
    seen_by: Int8


class Marker(Record):
    """An undefeated enemy, and the space where it waits."""

    card: Int16
    space: Int8


class Attachment(Record):
    """An ability card that stays in play on a character or an item."""

    card: Int16
    item: Int16
    """The item that the card is attached to, or NONE if it is attached to the character at `seat`."""
    seat: Int8


class Frame(Record):
    """A question or a step that waits on the stack. What `first`, `second` and `third` hold depends on the step."""

    step: Int8
    seat: Int8
    doer: Int8
    """The seat that gets the credit for any wound or defeat, or NONE."""
    first: Int16
    second: Int16
    third: Int16


class State(BaseState):
    """A position. A policy gets a copy in which the hands and tokens that it has not seen are dealt afresh."""

    phase: Int8
    turn_seat: Int8
    depth: Int8
    """The number of frames on the stack."""
    stale: Int8
    """A mask of the seats whose powers must be worked out again."""
    defender: Int8
    """The seat that is being attacked, which can be ENEMY. It is NONE outside a combat."""
    battlefield: Int8
    ambushes: Int8
    token_count: Int8
    marker_count: Int8
    attachment_count: Int8
    spent_count: Int8
    has_moved: Flag
    is_grounded: Flag
    """The active character has used a hearthstone, and cannot walk in this turn."""
    has_fought: Flag
    is_negated: Flag
    has_scored: Flag
    """Someone has gained valor since the last look for a winner."""
    move_left: Int16
    enemy_side: Int16
    enemy_card: Int16
    global_event: Int16
    elite_quests: Mask
    dropped_quests: Mask
    events_drawn: Mask
    """A mask of the cards drawn in this challenge phase, so that none is drawn twice."""
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    fighters: Annotated[Sequence[Fighter], MAX_PLAYERS + 1]
    decks: Annotated[Sequence[Deck], LEVELS]
    pile: Bag
    """The discovery tokens that can be drawn."""
    box: Bag
    """The used discovery tokens, which make a new pile when that runs out."""
    found: Annotated[Ints, np.int8, DISCOVERIES]
    """The count of each kind of harmful token that has been revealed, and waits to be resolved."""
    trophies_taken: Annotated[Ints, np.int8, codes.MAX_TROPHIES]
    tokens: Annotated[Sequence[Token], codes.MAX_TOKENS]
    markers: Annotated[Sequence[Marker], codes.MAX_MARKERS]
    attachments: Annotated[Sequence[Attachment], codes.MAX_ATTACHMENTS]
    spent: Annotated[Ints, np.int32, MAX_IN_FORCE]
    """The powers that have had their one use this turn."""
    event_at: Annotated[Ints, np.int16, MAX_SPACES]
    fierce_at: Annotated[Ints, np.int8, MAX_SPACES]
    """The number of fierce enemies on each space."""
    stack: Annotated[Sequence[Frame], MAX_FRAMES]


class Action(Record):
    """An answer to the question on top of the stack. `item` is the space, card, seat or token that it concerns."""

    kind: Int16
    item: Int16
    extra: Int16
    """The length of a walk, the source of a power, the seat that holds an item, or the place of an active quest."""


class Tally(BaseTally):
    """The numbers that a game reports in its row of results. `valor`, `level` and `defeats` are those of seat 0."""

    valor: Int8
    level: Int8
    defeats: Int16
    duels: Int16
    lead_by_turn: Annotated[Ints, np.int8, MAX_TURNS]
    valor_by_turn: Annotated[Ints, np.int8, MAX_TURNS]
    level_by_turn: Annotated[Ints, np.int8, MAX_TURNS]


class Chance(BaseChance):
    """A random stream for each source of chance, and the tally."""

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
def at_this_turn(state: State, stream: Stream) -> Stream:
    """Move a random stream to the current turn, and return it."""
    seek_turn(stream, state.turn)
    return stream


@jit
def has_room(state: State, used: int, room: int) -> bool:
    """Return whether `used` is below `room`.

    If it is not, the game ends as capped, since any other way of going on would bend a rule.
    """
    if used >= room:
        state.outcome = Outcome.CAPPED
    return used < room


@jit_out_of_line
def push_for(state: State, step: int, seat: int, doer: int, first: int, second: int, third: int) -> None:
    """Put a frame on the stack, with all of its fields given."""
    if has_room(state, state.depth, MAX_FRAMES):
        frame = state.stack[state.depth]
        frame.step, frame.seat, frame.doer = step, seat, doer
        frame.first, frame.second, frame.third = first, second, third
        state.depth += 1


@jit
def push(state: State, step: int, seat: int, first: int) -> None:
    """Put a frame on the stack that has no doer and only one number."""
    push_for(state, step, seat, NONE, first, NONE, NONE)


@jit
def foe_of(state: State, seat: int) -> int:
    """Return the seat that `seat` is fighting, or NONE if it is not in a combat."""
    if state.defender == NONE:
        return NONE
    return state.defender + 0 if seat == state.turn_seat else state.turn_seat + 0 if seat == state.defender else NONE


@jit
def is_decided(state: State) -> bool:
    """Return whether the combat has been negated or a fighter is down, so that no more blows are struck."""
    return state.is_negated or state.fighters[state.turn_seat].is_down or state.fighters[state.defender].is_down

"""The state, the action, and what policies never see.

A piece is something in play, known by its slot. Heroes have the slots of their seats, so a mask of seats is also one
of heroes.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Ints, Mask, Record
from lichsim.engine.rng import Stream
from lichsim.games.wow_tcg.engine import (
    codes,
    vectors,  # noqa: F401 (numba must know wide masks before it meets these records)
)
from lichsim.games.wow_tcg.engine.codes import MAX_LINKS, MAX_PIECES, MAX_PLAYERS, MAX_TARGETS, Mark
from lichsim.games.wow_tcg.engine.masks import HasMasks, MaskBytes, WideMask, as_seats


class Pile(Record):
    """Cards in no order."""

    copies: Annotated[Ints, np.int8, codes.SPAN]
    kinds: Mask
    total: Int16


class Player(HasMasks):
    piles: Annotated[Sequence[Pile], codes.PILES]
    top: Annotated[Ints, np.int8, codes.MAX_DECK]
    """The cards that the player knows to be on top of their deck. The last is drawn first."""
    top_count: Int16
    top_seen: WideMask
    """Which of them everyone knows."""
    resources: Int16
    ready: Int16
    """Resources that are not exhausted."""
    unspent_quest: Int8
    """The quest placed since the last payment, which is therefore ready."""
    weapon: Int16
    """Struck with in this combat."""
    strike_atk: Int16
    mulligans: Int8
    extra_turns: Int16
    next_seat: Int8
    pieces: WideMask
    hit: WideMask
    """Whom the hero has dealt combat damage this turn."""


class Piece(Record):
    card: Int16
    damage: Int16
    atk: Int16
    health: Int16
    defense: Int16
    counters: Int16
    seat: Int8
    home: Int8
    """Its controller, when nothing borrows it."""
    claim: Int8
    """Its controller, while `refresh` works that out."""
    host: Int16
    used: Int8
    """Which of its once-a-turn powers."""


class Link(HasMasks):
    """A card or an effect on the chain."""

    it: WideMask
    card: Int16
    power: Int16
    """NONE once it is interrupted."""
    done: Int16
    """How much the last row did or, at first, the damage that triggered it."""
    targets: Annotated[Ints, np.int16, MAX_TARGETS]
    """Slots, cards or places on the chain. NONE once illegal."""
    target_rows: Annotated[Ints, np.int8, MAX_TARGETS]
    target_count: Int8
    seat: Int8
    source: Int16
    x: Int16
    picked: Int16
    doer: Int16
    victim: Int16
    host: Int16
    is_card: Flag


class Trigger(Record):
    """It waits to join the chain."""

    card: Int16
    power: Int16
    amount: Int16
    seat: Int8
    source: Int16
    doer: Int16
    victim: Int16


class Standing(HasMasks):
    """An effect that lasts."""

    pieces: WideMask
    effect: Int16
    amount: Int16
    seat: Int8
    source: Int16
    against: Int16


class Packet(Record):
    """Damage about to be dealt."""

    amount: Int16
    harm: Int16
    dealer: Int16
    victim: Int16
    is_modified: Flag
    is_final: Flag


class Work(HasMasks):
    """How far the link at hand has come."""

    affected: WideMask
    picked: WideMask
    """Kinds or slots that the row has picked."""
    row: Int16
    end: Int16
    total: Int16
    picks_left: Int16
    players: Int8
    """Those who have yet to do the row."""
    actor: Int8
    phase: Int8
    is_resolving: Flag


class Header(BaseState, HasMasks):
    """The part of the state that is in use at every table. The rest is lists, which are mostly empty."""

    asking: Int8
    stage: Int8
    turn_seat: Int8
    regular_seat: Int8
    """Whose turn it was before any extra ones."""
    priority: Int8
    passes: Int8
    placed: Int8
    attacker: Int16
    defender: Int16
    subject: Int16
    """The piece that the question is about."""
    is_stale: Flag
    """`refresh` is due."""
    has_grants: Flag
    """Some piece has a keyword that is not printed on it, or has lost one that is."""
    is_view_seen: Flag
    chain_length: Int16
    trigger_count: Int16
    packet_count: Int16
    next_packet: Int16
    lasting_count: Int16
    standing_count: Int16
    """After those that last come those of static powers."""
    ending: Int8
    decked: Int8
    """Players who could not draw."""
    in_play: WideMask
    retired: WideMask
    """Slots that a link or the combat may still refer to."""
    altered: WideMask
    """Pieces whose numbers or controller are not their own."""
    unchecked: WideMask
    """Pieces that may break a limit."""
    undecided: WideMask
    """Pieces that may stay exhausted, and have not been asked."""
    marks: Annotated[Ints, MaskBytes, codes.MARKS]
    printed: Annotated[Ints, MaskBytes, codes.GRANTABLE]
    watchers: Annotated[Ints, MaskBytes, codes.WHENS]
    work: Work
    link: Link
    """The one that is being added or resolved."""
    player_count: Int8
    slots_used: Int16
    """No piece has had this slot or a higher one."""


class State(Header):
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    pieces: Annotated[Sequence[Piece], MAX_PIECES]
    chain: Annotated[Sequence[Link], MAX_LINKS]
    triggers: Annotated[Sequence[Trigger], MAX_LINKS]
    standings: Annotated[Sequence[Standing], codes.MAX_STANDINGS]
    packets: Annotated[Sequence[Packet], codes.MAX_PACKETS]


class Action(Record):
    kind: Int16
    item: Int16
    """A card, a slot, a place on the chain or a number."""
    power: Int16


class Tally(BaseTally):
    ending: Int8
    mulligans: Int8
    health_by_turn: Annotated[Ints, np.int8, codes.CHARTED_TURNS]
    rival_health_by_turn: Annotated[Ints, np.int8, codes.CHARTED_TURNS]


class Chance(BaseChance):
    seating: Stream
    decks: Annotated[Sequence[Stream], MAX_PLAYERS]
    dice: Stream
    steps: Int32
    """How many steps this turn has taken, so that an endless loop is stopped."""
    tally: Tally


Legal = Sequence[Action]


@jit
def seats_left(state: State) -> int:
    """Return a plain mask of the players who are still in the game."""
    return as_seats(state.marks[Mark.HERO])


@jit
def is_marked(state: State, mark: int, slot: int) -> bool:
    return slot != NONE and has(state.marks[mark], slot)


@jit
def ask(state: State, question: int, seat: int) -> None:
    state.asking, state.seat = question, seat


@jit
def has_room(state: State, used: int, room: int) -> bool:
    """A game that outgrows its records ends as capped, since any other way on would bend a rule."""
    if used >= room:
        state.outcome = Outcome.CAPPED
    return used < room

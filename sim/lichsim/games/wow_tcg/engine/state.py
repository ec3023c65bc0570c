"""The records that change during a game: the state, an action, and the chance record that policies never see.

A piece is something in play, known by its slot. Heroes have the slots of their seats, so a mask of seats is also a mask
of heroes.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine.interface import BaseChance, BaseState, BaseTally
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Int64, Ints, Mask, Record
from lichsim.engine.rng import Stream
from lichsim.games.wow_tcg.engine import (
    codes,
    vectors,  # noqa: F401 (numba must know wide masks before it meets these records)
)
from lichsim.games.wow_tcg.engine.codes import MAX_LINKS, MAX_PIECES, MAX_PLAYERS, MAX_TARGETS, Mark
from lichsim.games.wow_tcg.engine.masks import HasMasks, MaskBytes, WideMask, as_seats


class Pile(Record):
    """An unordered pile of cards. `kinds` is a mask of the kinds that have at least one copy in it."""

    copies: Annotated[Ints, np.int8, codes.SPAN]
    kinds: Mask
    total: Int16


class Player(HasMasks):
    """One seat's cards and resources, and what its hero has done in this combat and turn."""

    piles: Annotated[Sequence[Pile], codes.PILES]
    top: Annotated[Ints, np.int8, codes.MAX_DECK]
    """The player knows these kinds to be on top of their deck. The last one is drawn first."""
    top_count: Int16
    top_seen: WideMask
    """This mask holds the places in `top` that every player knows."""
    resources: Int16
    ready: Int16
    """This many of the resources are not exhausted."""
    unspent_quest: Int8
    """This kind of quest was placed since the last payment, so it is known to be ready. Otherwise it is NONE."""
    weapon: Int16
    """The hero has struck with the weapon in this slot during this combat. Otherwise it is NONE."""
    strike_atk: Int16
    mulligans: Int8
    extra_turns: Int16
    draws_to_pick: Int16
    """The player has yet to pick this many cards in place of draws."""
    bid: Int8
    """This is secret from the other players until all have bid."""
    games_won: Int8
    next_seat: Int8
    pieces: WideMask
    hit: WideMask
    """The hero has dealt combat damage to these pieces this turn."""


class Piece(Record):
    """A hero, ally, piece of equipment or ongoing ability in play. Its numbers include every lasting effect."""

    card: Int16
    damage: Int16
    atk: Int16
    health: Int16
    defense: Int16
    counters: Int16
    seat: Int8
    home: Int8
    """This seat controls the piece when no effect borrows it."""
    claim: Int8
    """`refresh` works out the controller here, before it moves the piece to that `seat`."""
    host: Int16
    used: Int8
    """This mask holds the once-a-turn powers that the piece has used this turn."""


class Link(HasMasks):
    """A card or a power on the chain."""

    it: WideMask
    card: Int16
    power: Int16
    """This becomes NONE once the link is interrupted."""
    done: Int16
    """This is how much the last row did. Before the first row, it is the damage that triggered the link."""
    targets: Annotated[Ints, np.int16, MAX_TARGETS]
    """Each target is a slot, a card or a place on the chain. It becomes NONE once it is illegal."""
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
    """A power that has triggered, and waits to join the chain."""

    card: Int16
    power: Int16
    amount: Int16
    seat: Int8
    source: Int16
    doer: Int16
    victim: Int16


class Standing(HasMasks):
    """An effect that lasts, and the pieces that it applies to."""

    pieces: WideMask
    effect: Int16
    amount: Int16
    seat: Int8
    source: Int16
    against: Int16


class Packet(Record):
    """Some damage that is about to be dealt."""

    amount: Int16
    harm: Int16
    dealer: Int16
    victim: Int16
    is_modified: Flag
    is_final: Flag


class Work(HasMasks):
    """The progress made on the link that is being added or resolved."""

    affected: WideMask
    picked: WideMask
    """This mask holds the slots that the current row has picked."""
    row: Int16
    end: Int16
    total: Int16
    picks_left: Int16
    players: Int8
    """This mask holds the seats that have yet to do the current row."""
    actor: Int8
    phase: Int8
    is_resolving: Flag


class Header(BaseState, HasMasks):
    """The part of the state that every game uses in full. The rest of the state is lists, which are mostly empty."""

    asking: Int8
    stage: Int8
    turn_seat: Int8
    regular_seat: Int8
    """This seat had the last turn that was not an extra turn."""
    priority: Int8
    passes: Int8
    placed: Int8
    attacker: Int16
    defender: Int16
    subject: Int16
    """The question READY or SURPLUS is about the piece in this slot."""
    is_stale: Flag
    """Something has changed, so `refresh` must work out the lasting effects again."""
    has_grants: Flag
    """Some piece has a keyword that is not printed on it, or has lost one that is."""
    is_view_seen: Flag
    chain_length: Int16
    trigger_count: Int16
    packet_count: Int16
    next_packet: Int16
    lasting_count: Int16
    standing_count: Int16
    """The first `lasting_count` standings come from resolved links, and the rest from static powers."""
    ending: Int8
    decked: Int8
    """This mask holds the seats that had to draw from an empty deck."""
    conceded: Int8
    """This mask holds the seats that have given up."""
    waiting: Int8
    """This mask holds the seats that have yet to answer the question `waiting_for`, before anything else happens."""
    waiting_for: Int8
    games_over: Int8
    """This many games of the match have ended."""
    turns_before: Int16
    """The earlier games of the match took this many turns."""
    kept: WideMask
    """This equipment stays in play for the next game of the match."""
    in_play: WideMask
    retired: WideMask
    """These slots are empty but cannot be reused yet, since a link or the combat may still refer to them."""
    altered: WideMask
    """An effect has changed the numbers or the controller of these pieces."""
    unchecked: WideMask
    """These pieces may break a limit, and have yet to be checked."""
    undecided: WideMask
    """These pieces may stay exhausted, and their controller has yet to be asked."""
    marks: Annotated[Ints, MaskBytes, codes.MARKS]
    printed: Annotated[Ints, MaskBytes, codes.GRANTABLE]
    watchers: Annotated[Ints, MaskBytes, codes.WHENS]
    """Each `When` has a mask of the pieces that have such a power."""
    work: Work
    link: Link
    """This link is being added to the chain, or resolved."""
    player_count: Int8
    slots_used: Int16
    """No piece has had this slot or a higher one, so a copy of the state can stop here."""


class State(Header):
    """A position. Each list is in use only up to its count in the header."""

    players: Annotated[Sequence[Player], MAX_PLAYERS]
    pieces: Annotated[Sequence[Piece], MAX_PIECES]
    chain: Annotated[Sequence[Link], MAX_LINKS]
    triggers: Annotated[Sequence[Trigger], MAX_LINKS]
    standings: Annotated[Sequence[Standing], codes.MAX_STANDINGS]
    packets: Annotated[Sequence[Packet], codes.MAX_PACKETS]


class Action(Record):
    """One legal move. `power` is a power's number if the move plays a card, uses a power or completes a quest."""

    kind: Int16
    item: Int16
    """This is a card, a slot, a place on the chain or a value of X, as the kind and the question require."""
    power: Int16


class Tally(BaseTally):
    """The game's own results, from the side of the first entrant."""

    ending: Int8
    mulligans: Int8
    games_played: Int8
    games_won: Int8
    health_by_turn: Annotated[Ints, np.int8, codes.CHARTED_TURNS]
    rival_health_by_turn: Annotated[Ints, np.int8, codes.CHARTED_TURNS]


class Chance(BaseChance):
    """The random streams and the results so far, which policies never see."""

    key: Int64
    seating: Stream
    decks: Annotated[Sequence[Stream], MAX_PLAYERS]
    dice: Stream
    steps: Int32
    """This counts the steps of the current turn, so that an endless loop can be stopped."""
    tally: Tally


Legal = Sequence[Action]


@jit
def seats_left(state: State) -> int:
    """Return a plain mask of the players who are still in the game."""
    return as_seats(state.marks[Mark.HERO])


@jit
def is_marked(state: State, mark: int, slot: int) -> bool:
    """Return whether the piece in a slot has a mark. The slot may be NONE."""
    return slot != NONE and has(state.marks[mark], slot)


@jit
def ask(state: State, question: int, seat: int) -> None:
    """Make a seat the player to move, with a question to answer."""
    state.asking, state.seat = question, seat


@jit
def has_room(state: State, used: int, room: int) -> bool:
    """Return whether `used` is below `room`. If not, end the game as capped, since going on would bend a rule."""
    if used >= room:
        state.outcome = Outcome.CAPPED
    return used < room

"""The rules of Tricks.

Each player is dealt a hand, its first card face up. The leader plays a card, then each other player in
turn. The highest card, the earliest among equals, takes the trick and leads the next. When the hands are
empty, whoever has taken the most tricks wins; a shared top score is a draw.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit
from lichsim.constants import MAX_SEATS, Outcome
from lichsim.engine.decks import MAX_CARD_TYPES, Bag, add_to_bag, draw_from_bag
from lichsim.engine.interface import BaseChance, BaseState, BaseTally, Engine
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record
from lichsim.engine.records import NONE, Flag, Int8, Ints, Record
from lichsim.engine.rng import Stream, open_stream, random_member

MAX_HAND = 12


class Event(IntEnum):
    DEAL = 0
    LEAD = 1
    PLAY = 2
    TAKE = 3


class Rules(Record):
    players: Int8
    ranks: Int8
    copies: Int8
    hand: Int8
    random_seating: Flag


class State(BaseState):
    next_seat: Annotated[Ints, np.int8, MAX_SEATS]
    hands: Annotated[Ints, np.int8, MAX_SEATS, MAX_CARD_TYPES]
    face_up: Annotated[Ints, np.int8, MAX_SEATS]
    """The card of each hand that everyone has seen, or NONE once it is played."""
    undealt: Bag
    tricks: Annotated[Ints, np.int8, MAX_SEATS]
    cards_on_table: Int8
    best_card: Int8
    best_seat: Int8


class Action(Record):
    card: Int8


class Tally(BaseTally):
    lead_by_turn: Annotated[Ints, np.int8, MAX_HAND]


class Chance(BaseChance):
    seating: Stream
    deck: Stream
    tally: Tally


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    clear_record(state)
    clear_record(chance.tally)
    open_stream(chance.seating, key, 0)
    open_stream(chance.deck, key, 1)
    for card in range(rules.ranks):
        add_to_bag(state.undealt, card, rules.copies)
    order = chance.tally.order
    waiting = (1 << rules.players) - 1
    for place in range(rules.players):
        seat = random_member(chance.seating, waiting) if rules.random_seating else place
        waiting &= ~(1 << seat)
        order[place] = seat
        for dealt in range(rules.hand):
            card = draw_from_bag(state.undealt, chance.deck)
            state.hands[seat, card] += 1
            if dealt == 0:
                state.face_up[seat] = card
            note(chance.log, Event.DEAL, seat, card, dealt)
    for place in range(rules.players):
        state.next_seat[order[place]] = order[(place + 1) % rules.players]
    chance.tally.winner = NONE
    _begin_trick(state, chance, order[0])


@jit
def _begin_trick(state: State, chance: Chance, leader: int) -> None:
    state.turn += 1
    state.seat = leader
    state.cards_on_table = 0
    state.best_card = NONE
    note(chance.log, Event.LEAD, state.turn, 0, 0)


@jit
def list_actions(state: State, rules: Rules, legal: Sequence[Action]) -> int:
    count = 0
    for card in range(rules.ranks):
        if state.hands[state.seat, card]:
            legal[count].card = card
            count += 1
    return count


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    seat = state.seat
    state.hands[seat, action.card] -= 1
    if action.card == state.face_up[seat]:
        state.face_up[seat] = NONE
    note(chance.log, Event.PLAY, seat, action.card, 0)
    if action.card > state.best_card:
        state.best_card = action.card
        state.best_seat = seat
    state.cards_on_table += 1
    state.seat = state.next_seat[seat]
    if state.cards_on_table == rules.players:
        _end_trick(state, rules, chance)


@jit
def _end_trick(state: State, rules: Rules, chance: Chance) -> None:
    state.tricks[state.best_seat] += 1
    note(chance.log, Event.TAKE, state.best_seat, state.tricks[state.best_seat], 0)
    rival = 1
    for seat in range(2, rules.players):
        if state.tricks[seat] > state.tricks[rival]:
            rival = seat
    chance.tally.lead_by_turn[state.turn - 1] = state.tricks[0] - state.tricks[rival]
    if state.turn < rules.hand:
        _begin_trick(state, chance, state.best_seat)
        return
    winner = rival if state.tricks[rival] > state.tricks[0] else 0
    state.outcome = Outcome.WIN if winner == 0 else Outcome.LOSS
    chance.tally.winner = winner
    for seat in range(rules.players):
        if seat != winner and state.tricks[seat] == state.tricks[winner]:
            state.outcome = Outcome.DRAW
            chance.tally.winner = NONE


@jit
def finish(state: State, rules: Rules, chance: Chance) -> None:
    """The tally is kept up trick by trick."""


@jit
def sample_chance(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """No luck is left after the deal."""
    chance.tally.winner = NONE


@jit
def determinize(state: State, rules: Rules, stream: Stream) -> None:
    """All unseen cards go back before any is dealt, so the result does not depend on where they were."""
    owed = 0
    for seat in range(rules.players):
        for card in range(rules.ranks):
            unseen = 0 if seat == state.seat else state.hands[seat, card] - (card == state.face_up[seat])
            state.hands[seat, card] -= unseen
            add_to_bag(state.undealt, card, unseen)
            owed += unseen << 4 * seat
    for seat in range(rules.players):
        for _ in range(owed >> 4 * seat & 15):
            state.hands[seat, draw_from_bag(state.undealt, stream)] += 1


ENGINE = Engine(
    rules=Rules,
    state=State,
    chance=Chance,
    tally=Tally,
    action=Action,
    max_steps=MAX_SEATS * MAX_HAND,
    set_up=set_up,
    list_actions=list_actions,
    apply=apply,
    finish=finish,
    sample_chance=sample_chance,
    determinize=determinize,
)

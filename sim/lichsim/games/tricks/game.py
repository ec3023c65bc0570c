"""Tricks, the example of a game with hidden hands.

Each player is dealt a hand, its first card face up. The leader plays a card, then each other player in
turn. The highest card, the earliest among equals, takes the trick and leads the next. When the hands are
empty, whoever has taken the most tricks wins; a shared top score is a draw. Card 0 has rank 1, and so on.
"""

import functools
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from lichsim import api

MAX_PLAYERS, MAX_HAND = 4, 12
Event = IntEnum("Event", ["DEAL", "LEAD", "PLAY", "TAKE"], start=0)
PlayerCounts = Annotated[list[Annotated[api.Whole, Field(ge=2, le=MAX_PLAYERS)]], api.Listed, Field(min_length=1)]


class Content(api.Model):
    """The deck, and the size of a hand."""

    ranks: api.Whole = Field(default=10, ge=1, le=api.MAX_CARD_TYPES)
    copies: api.Whole = Field(default=3, ge=1, le=50)
    hand: api.Whole = Field(default=6, ge=1, le=MAX_HAND)

    @model_validator(mode="after")
    def _check_deck_size(self) -> Self:
        if self.hand > (most := self.ranks * self.copies // MAX_PLAYERS):
            raise ValueError(f"hand: the deck is too small for {MAX_PLAYERS} hands of {self.hand}. The most is {most}.")
        return self


class Options(api.Model):
    """The game's own flags."""

    players: Annotated[PlayerCounts, api.Option("N,...", "Numbers of players.")] = [2]
    seating: api.Seating = "random"


class Rules(api.Record):
    """The content and the options, as compiled code reads them."""

    players: api.Int8
    ranks: api.Int8
    copies: api.Int8
    hand: api.Int8
    random_seating: api.Flag


class State(api.BaseState):
    """A position. A turn is one trick."""

    next_seat: Annotated[api.Ints, np.int8, api.MAX_SEATS]
    hands: Annotated[api.Ints, np.int8, api.MAX_SEATS, api.MAX_CARD_TYPES]  # Each seat's copies of each card.
    face_up: Annotated[api.Ints, np.int8, api.MAX_SEATS]  # The card that all have seen, or NONE once it is played.
    undealt: api.Bag
    tricks: Annotated[api.Ints, np.int8, api.MAX_SEATS]
    cards_on_table: api.Int8
    best_card: api.Int8
    best_seat: api.Int8


class Action(api.Record):
    """The play of one card."""

    card: api.Int8
    rank = property(lambda self: self.card + 1)

    def __str__(self) -> str:
        return f"play {self.rank}"


class Tally(api.BaseTally):
    """The first entrant's tricks less those of its best rival, after each trick."""

    lead_by_turn: Annotated[api.Ints, np.int8, MAX_HAND]


class Chance(api.BaseChance):
    """The random streams and the tally, which policies never see."""

    seating: api.Stream
    deck: api.Stream
    tally: Tally


@api.jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Seat the players, deal their hands, and begin the first trick."""
    api.clear_record(state)
    api.clear_record(chance.tally)
    api.open_stream(chance.seating, key, 0)
    api.open_stream(chance.deck, key, 1)
    for card in range(rules.ranks):
        api.add_to_bag(state.undealt, card, rules.copies)
    order, unseated = chance.tally.order, (1 << rules.players) - 1
    for place in range(rules.players):
        order[place] = seat = api.random_member(chance.seating, unseated) if rules.random_seating else place
        unseated &= ~(1 << seat)
        for dealt in range(rules.hand):
            card = api.draw_from_bag(state.undealt, chance.deck)
            state.hands[seat, card] += 1
            if dealt == 0:
                state.face_up[seat] = card
            api.note(chance.log, Event.DEAL, seat, card, dealt)
    for place in range(rules.players):
        state.next_seat[order[place]] = order[(place + 1) % rules.players]
    chance.tally.winner = api.NONE
    _begin_trick(state, chance, order[0])


@api.jit
def _begin_trick(state: State, chance: Chance, leader: int) -> None:
    state.turn += 1
    state.seat, state.cards_on_table, state.best_card = leader, 0, api.NONE
    api.note(chance.log, Event.LEAD, state.turn, 0, 0)


@api.jit
def list_actions(state: State, rules: Rules, legal: Sequence[Action]) -> int:
    """List each different card in the hand, lowest first, and return how many there are."""
    count = 0
    for card in range(rules.ranks):
        if state.hands[state.seat, card]:
            legal[count].card = card
            count += 1
    return count


@api.jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Play a card, and end the trick if everyone has played."""
    seat = state.seat
    state.hands[seat, action.card] -= 1
    if action.card == state.face_up[seat]:
        state.face_up[seat] = api.NONE
    api.note(chance.log, Event.PLAY, seat, action.card, 0)
    if action.card > state.best_card:
        state.best_card, state.best_seat = action.card, seat
    state.cards_on_table += 1
    state.seat = state.next_seat[seat]
    if state.cards_on_table == rules.players:
        _end_trick(state, rules, chance)


@api.jit
def _end_trick(state: State, rules: Rules, chance: Chance) -> None:
    state.tricks[state.best_seat] += 1
    api.note(chance.log, Event.TAKE, state.best_seat, state.tricks[state.best_seat], 0)
    rival = 1
    for seat in range(2, rules.players):
        if state.tricks[seat] > state.tricks[rival]:
            rival = seat
    chance.tally.lead_by_turn[state.turn - 1] = state.tricks[0] - state.tricks[rival]
    if state.turn < rules.hand:
        _begin_trick(state, chance, state.best_seat)
        return
    chance.tally.winner = winner = rival if state.tricks[rival] > state.tricks[0] else 0
    state.outcome = api.Outcome.WIN if winner == 0 else api.Outcome.LOSS
    for seat in range(rules.players):
        if seat != winner and state.tricks[seat] == state.tricks[winner]:
            state.outcome, chance.tally.winner = api.Outcome.DRAW, api.NONE


@api.jit
def determinize(state: State, rules: Rules, stream: api.Stream) -> None:
    """Deal the rivals' unseen cards again. All go back first, so the result does not depend on where they were."""
    owed = 0  # Compiled code cannot make a list, so each seat's count takes four bits of this number.
    for seat in range(rules.players):
        for card in range(rules.ranks):
            unseen = 0 if seat == state.seat else state.hands[seat, card] - (card == state.face_up[seat])
            state.hands[seat, card] -= unseen
            api.add_to_bag(state.undealt, card, unseen)
            owed += unseen << 4 * seat
    for seat in range(rules.players):
        for _ in range(owed >> 4 * seat & 15):
            state.hands[seat, api.draw_from_bag(state.undealt, stream)] += 1


class TricksView(api.View):
    """A position, as a plain Python policy sees it."""

    @property
    def hand(self) -> tuple[int, ...]:
        """The ranks in the player's hand, lowest first."""
        counts = self._state.raw["hands"][0, self._state.seat].tolist()
        return tuple(card + 1 for card, copies in enumerate(counts) for _ in range(copies))

    @property
    def rank_to_beat(self) -> int | None:
        """The highest rank in this trick so far, or None for the leader."""
        return None if self._state.best_card == api.NONE else int(self._state.best_card) + 1


def narrate(
    content: Content, scenario: api.Scenario, log: Sequence[api.Entry], seat: int | None = None
) -> Iterator[str]:
    """Yield a line for each entry in a game's log. If it is told to one seat, the rivals' hands are left out."""
    yield "Set-up"
    for entry in log:
        if entry.event == Event.LEAD:
            yield f"Turn {entry.first}"
            continue
        player, rank = scenario.lineup[entry.first].upper(), entry.second + 1
        if entry.event == Event.DEAL:
            if seat in (None, entry.first) or not entry.third:
                yield f"  {player} is dealt {rank}{'' if entry.third else ', face up'}."
        elif entry.event == Event.PLAY:
            yield f"  {player} plays {rank}."
        else:
            yield f"  {player} takes the trick, and has {entry.second}."


def metadata(content: Content) -> api.GameMetadata:
    """Tell reports to follow the lead. A lead of 2 is narrow, because one trick the other way would undo it."""
    return api.GameMetadata(tension=api.Tension.of_lead(content.hand, narrow=2))


MAX_STEPS = api.MAX_SEATS * MAX_HAND
GAME = api.Game(
    api.GameInfo("tricks", "Tricks", rules_version=1, competitive=True, default_policy="heuristic"),
    api.Engine(Rules, State, Chance, Tally, Action, MAX_STEPS, set_up, list_actions, apply, determinize=determinize),
    options_model=Options,
    default_content=Content,
    results=api.ResultSpec(api.tally_columns, metadata),
    presenter=api.Presenter(narrate, functools.partial(api.RecordViewer, view_class=TricksView), narrate_to=narrate),
    sample_options=lambda content: [{"players": players} for players in range(2, MAX_PLAYERS + 1)],
)

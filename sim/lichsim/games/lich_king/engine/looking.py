"""Carries out a `look` effect: shows the cards, and then has the player take, bury and reorder them, in that order.

In the ARRANGE frame, `amount` is the number of cards still in view, `choices_left` the number still to take, `repeats`
the number still to bury, and `waiting` the number already put back.
"""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.cards import add_cards
from lichsim.games.lich_king.engine.codes import MAX_CARDS_AT_ONCE, Deck, Event, Kind, Step
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.seen_cards import (
    bury,
    cards_in_view,
    has_unseen_cards,
    see_another,
    swap,
    take_out,
)
from lichsim.games.lich_king.engine.stack import Legal, offer_items, offer_pass, offer_spaces, push
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State

_ORDINARY_CARDS = (1 << FIRST_SPECIAL) - 1


@jit
def shows_more(state: State, effect: EffectRow, amount: int) -> bool:
    """Return whether looking at `amount` cards would show one that has not been seen."""
    in_view = cards_in_view(state, effect.deck, effect.from_bottom)
    return in_view < min(amount, MAX_CARDS_AT_ONCE) and has_unseen_cards(state, effect.deck)


@jit_rarely_run
def look_changes_anything(state: State, effect: EffectRow, amount: int) -> bool:
    """Return whether a `look` would show a new card, or could move one."""
    moves_cards = effect.take > 0 or effect.bury > 0 or effect.reorder
    return shows_more(state, effect, amount) or (
        moves_cards and cards_in_view(state, effect.deck, effect.from_bottom) > 0
    )


@jit
def first_in_view(state: State, effect: EffectRow, frame: Frame) -> int:
    """Return the place, in the deck's list of seen cards, of the topmost card that an ARRANGE frame has in view."""
    return state.seen[effect.deck].count - frame.amount if effect.from_bottom else 0


@jit_rarely_run
def look(state: State, rules: Rules, chance: Chance, row: int, hero: int, amount: int) -> None:
    """Show the cards of the `look` effect at `row`, and ask `hero` what to do with them."""
    effect = rules.effects[row]
    if chance.skips_looks:
        return
    while shows_more(state, effect, amount):
        see_another(state, chance, effect.deck, effect.from_bottom)
    in_view = min(amount, MAX_CARDS_AT_ONCE, cards_in_view(state, effect.deck, effect.from_bottom))
    frame = push(state, Step.ARRANGE, hero, NONE, in_view)
    frame.row, frame.choices_left, frame.repeats, frame.waiting = row, effect.take, effect.bury, 0
    for place in range(in_view):
        card = state.seen[effect.deck].cards[first_in_view(state, effect, frame) + place]
        note(chance.log, Event.SEEN, effect.deck + 2 * effect.from_bottom, card, in_view - 1 - place)


@jit
def _cards_left(state: State, effect: EffectRow, frame: Frame) -> int:
    """Return a mask of the cards in view that have not been put back."""
    cards, first = 0, first_in_view(state, effect, frame)
    for place in range(first + frame.waiting, first + frame.amount):
        cards |= 1 << state.seen[effect.deck].cards[place]
    return cards


@jit_rarely_run
def next_arrangement(state: State, rules: Rules, frame: Frame) -> int:
    """Return the `Kind` of action that an ARRANGE frame asks for next, or NONE if it is done."""
    effect = rules.effects[frame.row]
    cards = _cards_left(state, effect, frame)
    if frame.choices_left and cards & _ORDINARY_CARDS:
        return Kind.TAKE_CARD + 0
    if frame.repeats and cards:
        return Kind.BURY_CARD + 0
    return Kind.PUT_BACK + 0 if effect.reorder and count_bits(cards) > 1 else NONE


@jit_rarely_run
def list_arrangements(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the cards that can be taken, buried or put back next, and return the number of actions."""
    effect, kind = rules.effects[frame.row], next_arrangement(state, rules, frame)
    count = offer_pass(legal) if effect.optional and kind != Kind.PUT_BACK else 0
    cards = _cards_left(state, effect, frame)
    if effect.deck == Deck.SCOURGE:
        return offer_spaces(legal, count, kind, frame.owner, cards)
    return offer_items(legal, count, kind, frame.owner, cards & _ORDINARY_CARDS if kind == Kind.TAKE_CARD else cards)


@jit_rarely_run
def answer_arrangement(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Take, bury or put back one card, or on a pass stop taking or burying."""
    effect, kind = rules.effects[frame.row], next_arrangement(state, rules, frame)
    if kind == Kind.TAKE_CARD:
        frame.choices_left = 0 if action.kind == Kind.PASS else frame.choices_left - 1
    elif kind == Kind.BURY_CARD:
        frame.repeats = 0 if action.kind == Kind.PASS else frame.repeats - 1
    if action.kind == Kind.PASS:
        return
    seen, card = state.seen[effect.deck], action.space + 0 if effect.deck == Deck.SCOURGE else action.item + 0
    first = place = first_in_view(state, effect, frame) + frame.waiting
    while seen.cards[place] != card:
        place += 1
    if kind == Kind.PUT_BACK:
        swap(state, effect.deck, first, place)
        frame.waiting += 1
        note(chance.log, Event.PUT_BACK, effect.deck, card, frame.waiting)
        return
    frame.amount -= 1
    if kind == Kind.TAKE_CARD:
        add_cards(state, rules, frame.owner, take_out(seen, place), 1)
        note(chance.log, Event.TAKE_SEEN, frame.owner, card, 0)
    else:
        bury(state, effect.deck, place)
        note(chance.log, Event.BURY, effect.deck, card, 0)

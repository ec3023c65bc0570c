"""Carries out the action that a player has chosen."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import add_to_bag
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine import abilities, cards, exploration, quests
from lichsim.games.wow_adventure.engine.board import arrive, place_marker
from lichsim.games.wow_adventure.engine.challenges import take_challenge
from lichsim.games.wow_adventure.engine.characters import heal
from lichsim.games.wow_adventure.engine.codes import MOST, SPAN, Discovery, Event, Kind, Potion, Step
from lichsim.games.wow_adventure.engine.combat import offer_reroll, roll
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Action, Chance, Frame, State, push, push_for
from lichsim.games.wow_adventure.engine.turn import roll_to_move


@jit
def _spend(state: State, rules: Rules, chance: Chance, step: int, seat: int, kind: int) -> None:
    """Spend a discovery token, and do what it is for."""
    exploration.spend_token(state, chance, seat, kind)
    if step == Step.REROLL_MOVEMENT:
        roll_to_move(state, rules, chance)
    elif step == Step.REROLL:
        roll(state, chance, seat)
        offer_reroll(state, seat)
    elif kind == Discovery.HEARTHSTONE:
        state.is_grounded = True
        push(state, Step.TELEPORT, seat, NONE)
    else:
        is_gold, is_merchant = kind == Discovery.GOLD, kind == Discovery.MERCHANT
        push(state, Step.GOLD if is_gold else Step.TRADE if is_merchant else Step.FAR_SIGHT, seat, NONE)


@jit
def _go(state: State, rules: Rules, chance: Chance, step: int, seat: int, first: int, action: Action) -> None:
    """Act on a chosen space: hide a token there, or move a character there."""
    if step == Step.HIDE:
        state.tokens[first].space = action.item
        note(chance.log, Event.HIDE, seat, state.tokens[first].kind, action.item)
        return
    arrive(state, chance, first if step == Step.FALSE_MAP else seat, action.item)
    if step == Step.MOVEMENT:
        state.move_left, state.has_moved = state.move_left - action.extra, True
    elif step == Step.FLIGHT and not rules.spaces[action.item].is_city:
        push(state, Step.EXPLORE, seat, True)


@jit
def _drink(state: State, rules: Rules, chance: Chance, seat: int, potion: int, card: int) -> None:
    """Discard an item as a potion. An energy potion adds nothing, because it is drunk to pay a cost."""
    note(chance.log, Event.DRINK, seat, card, potion)
    cards.discard_card(state, rules, card)
    heal(state, chance, seat, potion == Potion.HEALING)
    state.move_left = min(MOST, state.move_left + (potion == Potion.SPEED))


@jit_out_of_line
def _take_item(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Act on a chosen item: equip, unequip, drink, auction, give up, steal or trade it."""
    step, seat, card = frame.step + 0, frame.seat + 0, action.item + 0
    first, second, third = frame.first + 0, frame.second + 0, frame.third + 0
    if step == Step.EQUIP:
        state.players[seat].worn[first] = card if action.kind == Kind.ITEM else NONE
        state.stale |= 1 << seat
        note(chance.log, Event.EQUIP, seat, card, action.kind == Kind.ITEM)
    elif step == Step.DRINK:
        _drink(state, rules, chance, seat, first, card)
    elif step == Step.AUCTION:
        cards.lose_item(state, rules, chance, seat, card)
        cards.draw_item(state, rules, chance, seat, card // SPAN)
    elif step == Step.OFFER:
        cards.lose_item(state, rules, chance, seat, card)
        if first > 1:
            push_for(state, Step.OFFER, seat, NONE, first - 1, second, third)
        elif third != NONE:
            quests.deliver(state, rules, chance, seat, third)
    else:
        cards.gain_item(state, rules, chance, seat, card)
        if step == Step.TRADE:
            push_for(state, Step.TRADE_BACK, action.extra, NONE, seat, card, NONE)


@jit
def _decline(state: State, step: int, first: int, third: int) -> None:
    """Clear up after a player has passed."""
    if step == Step.OFFER and third == NONE:
        # Drop the frame below too, which holds the effects that the offer would have bought.
        state.depth -= 1
    elif step == Step.HIDE:
        add_to_bag(state.box, exploration.lift_token(state, first), 1)


@jit_out_of_line
def _answer_rare(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Carry out the answer to one of the questions that seldom come up."""
    step, seat, item, first, second = frame.step + 0, frame.seat + 0, action.item + 0, frame.first + 0, frame.second + 0
    if step == Step.DISCARD:
        cards.discard_ability(state, rules, chance, seat, item % SPAN)
    elif step == Step.DROP_QUEST:
        quests.drop_quest(state, chance, seat, action.extra)
    elif step == Step.DISCOVERY_ORDER:
        exploration.resolve_discovery(state, rules, chance, seat, item)
    elif step == Step.TARGET:
        push_for(state, Step.EFFECT, item, frame.doer, first, NONE, frame.third)
    elif step == Step.GOLD:
        cards.draw_item(state, rules, chance, seat, item)
    elif step == Step.MARKER:
        cards.discard_card(state, rules, item)
        place_marker(state, rules, chance, first, second)
    elif step == Step.FAR_SIGHT:
        state.tokens[item].seen_by |= 1 << seat
        push(state, Step.SWAP, seat, item)
    else:
        space = state.tokens[item].space + 0
        note(chance.log, Event.LIFT, seat, space, action.kind == Kind.SWAP)
        add_to_bag(state.box, exploration.lift_token(state, item), 1)
        if action.kind == Kind.SWAP:
            exploration.draw_token(state, chance, seat, space)


_ASKED_AGAIN = sum(1 << step for step in (Step.MOVEMENT, Step.BEFORE_ROLL, Step.AFTER_ROLL, Step.RESPONSE, Step.SHOP))
"""These questions stay on the stack, and so are asked again, until the player passes."""


@jit_out_of_line
def answer(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Carry out an action. Its question comes off the stack, unless it is to be asked again.

    A push can then write over `frame`, so the frame's fields are read first.
    """
    frame = state.stack[state.depth - 1]
    step, seat, first, kind, item = frame.step + 0, frame.seat + 0, frame.first + 0, action.kind, action.item + 0
    state.depth -= kind == Kind.PASS or not _ASKED_AGAIN >> step & 1
    if kind == Kind.PASS:
        _decline(state, step, first, frame.third)
    elif kind == Kind.GO:
        _go(state, rules, chance, step, seat, first, action)
    elif kind == Kind.PLAY:
        abilities.play(state, rules, chance, seat, item)
    elif kind == Kind.USE:
        abilities.use(state, rules, chance, seat, item, action.extra)
    elif kind == Kind.RESOURCE:
        exploration.use_resource(state, rules, chance, seat, item)
    elif step == Step.CHALLENGE:
        take_challenge(state, rules, chance, seat, kind, item)
    elif kind == Kind.DRINK:
        push(state, Step.DRINK, seat, item)
    elif kind == Kind.SPEND:
        _spend(state, rules, chance, step, seat, item)
    elif kind == Kind.ITEM or step == Step.EQUIP:
        _take_item(state, rules, chance, frame, action)
    else:
        _answer_rare(state, rules, chance, frame, action)

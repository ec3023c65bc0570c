"""Drawing challenge cards, and the three kinds of event."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.board import place_marker
from lichsim.games.wow_adventure.engine.cards import EVERYONE, discard_card, draw_card, gain_item, pick_up
from lichsim.games.wow_adventure.engine.codes import ENEMY, FIRST_ABILITY, SPAN, Event, Face, Kind, Phase, Step, When
from lichsim.games.wow_adventure.engine.combat import fight_card, queue_combat
from lichsim.games.wow_adventure.engine.powers import side_up, trigger_side_powers
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, push


@jit
def _begin_event(state: State, rules: Rules, chance: Chance, seat: int, card: int) -> None:
    """Put a drawn event in play, in place of any that was there before, and set off its `now` powers."""
    side = rules.sides[rules.cards[card].front]
    if side.face == Face.SPECIAL:
        push(state, Step.CLEAR_AWAY, seat, card)
    else:
        old = state.global_event if side.face == Face.GLOBAL else state.event_at[side.space]
        if old != NONE:
            discard_card(state, rules, old)
        state.decks[card // SPAN].loose &= ~(1 << card % SPAN)
        if side.face == Face.GLOBAL:
            state.global_event, state.stale = card, EVERYONE
        else:
            state.event_at[side.space] = card
    trigger_side_powers(state, rules, chance, seat, rules.cards[card].front, When.NOW, card)


@jit_out_of_line
def draw_challenge(state: State, rules: Rules, chance: Chance, seat: int, space: int) -> None:
    """Draw and resolve one challenge card, and queue another draw if it was an event.

    The drawing ends when there is a fight, the character is taken elsewhere, or every card has been seen.
    """
    level = rules.spaces[space].level
    deck = state.decks[level]
    has_new_card = deck.shuffled != 0 or (deck.queued > 0 and not state.events_drawn >> deck.queue[deck.head] & 1)
    if state.has_fought or state.players[seat].space != space or not has_new_card:
        return
    card = draw_card(state, chance, level)
    state.events_drawn |= 1 << card % SPAN
    note(chance.log, Event.CHALLENGE, seat, rules.cards[card].front, 0)
    if rules.sides[rules.cards[card].front].face == Face.ENEMY:
        fight_card(state, rules, card)
    else:
        push(state, Step.DRAW_CHALLENGE, seat, space)
        _begin_event(state, rules, chance, seat, card)


@jit_out_of_line
def take_challenge(state: State, rules: Rules, chance: Chance, seat: int, kind: int, item: int) -> None:
    """Begin the challenge that the player has chosen: a draw, a fight or a visit."""
    space = state.players[seat].space + 0
    if kind == Kind.DRAW:
        state.events_drawn = 0
        push(state, Step.DRAW_CHALLENGE, seat, space)
    elif kind == Kind.ATTACK:
        queue_combat(state, item, NONE, NONE)
    elif kind == Kind.MARKER:
        fight_card(state, rules, item)
    elif kind == Kind.VISIT:
        note(chance.log, Event.CHALLENGE, seat, side_up(state, rules, item), 1)
        trigger_side_powers(state, rules, chance, seat, side_up(state, rules, item), When.VISIT, item)
    elif rules.sides[item].face == Face.ENEMY:
        queue_combat(state, ENEMY, item, NONE)
    else:
        note(chance.log, Event.CHALLENGE, seat, item, 1)
        trigger_side_powers(state, rules, chance, seat, item, When.VISIT, NONE)


@jit
def is_event_in_play(state: State, rules: Rules, card: int) -> bool:
    """Return whether a card is an event that is laid out or being resolved."""
    if not NONE < card < FIRST_ABILITY or rules.sides[side_up(state, rules, card)].face == Face.ENEMY:
        return False
    space = rules.sides[rules.cards[card].front].space
    is_laid_out = state.global_event == card or (space != NONE and state.event_at[space] == card)
    return is_laid_out or state.decks[card // SPAN].loose >> card % SPAN & 1 == 1


@jit_out_of_line
def flip_event(state: State, rules: Rules, chance: Chance, seat: int, card: int) -> None:
    """Turn an event over. An item goes to the character, an enemy is fought or marked, and an event begins."""
    deck = state.decks[card // SPAN]
    if not is_event_in_play(state, rules, card) or deck.flipped >> card % SPAN & 1:
        return
    back, home = rules.cards[card].back, rules.sides[rules.cards[card].front].space
    if rules.cards[card].item != NONE:
        gain_item(state, rules, chance, seat, card)
        return
    deck.flipped |= 1 << card % SPAN
    state.stale = EVERYONE
    note(chance.log, Event.CHALLENGE, seat, back, 2)
    if rules.sides[back].face != Face.ENEMY:
        trigger_side_powers(state, rules, chance, seat, back, When.NOW, card)
        return
    pick_up(state, rules, card)
    is_their_challenge = state.phase == Phase.CHALLENGE and seat == state.turn_seat and not state.has_fought
    if is_their_challenge and not rules.spaces[state.players[seat].space].is_city:
        fight_card(state, rules, card)
    else:
        place_marker(state, rules, chance, card, state.players[seat].space if home == NONE else home)


@jit
def log_event(state: State, rules: Rules, card: int) -> None:
    """Move an event that has given valor into the quest log. Any other card stays where it is."""
    if is_event_in_play(state, rules, card):
        pick_up(state, rules, card)
        state.decks[card // SPAN].loose &= ~(1 << card % SPAN)
        state.decks[card // SPAN].logged |= 1 << card % SPAN

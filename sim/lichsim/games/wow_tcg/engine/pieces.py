"""Moves pieces into and out of play, and exhausts them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import (
    FIRST_EXTRA,
    GRANTABLE,
    MARKS,
    MAX_PIECES,
    SPAN,
    WHENS,
    Event,
    Mark,
    When,
    Zone,
)
from lichsim.games.wow_tcg.engine.masks import bit, first_of, members
from lichsim.games.wow_tcg.engine.piles import put
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Chance, State, has_room, is_marked
from lichsim.games.wow_tcg.engine.triggers import fire


@jit_out_of_line
def enter_play(state: State, rules: Rules, chance: Chance, number: int, seat: int, host: int) -> int:
    """Put the card `number` into play for a seat, and return a mask of the new piece. `host` may be NONE."""
    slot = first_of(~(state.in_play | state.retired | (1 << rules.players) - 1))
    slot = seat if has(rules.cards[number].marks, Mark.HERO) else slot
    if not has_room(state, slot, MAX_PIECES):
        return 0
    card, piece, slot_mask = rules.cards[number], state.pieces[slot], bit(slot)
    state.slots_used = max(state.slots_used, slot + 1, rules.players)
    clear_record(piece)
    piece.card, piece.host, piece.seat, piece.home, piece.claim = number, host, seat, seat, seat
    piece.atk, piece.health, piece.defense = card.atk, card.health, card.defense
    marks, whens = card.marks | 1 << Mark.NEW | (host != NONE) << Mark.ATTACHED, card.whens + 0
    while marks:
        mark = lowest_bit(marks)
        marks &= marks - 1
        state.marks[mark] |= slot_mask
        if mark < GRANTABLE:
            state.printed[mark] |= slot_mask
    while whens:
        state.watchers[lowest_bit(whens)] |= slot_mask
        whens &= whens - 1
    state.in_play |= slot_mask
    state.unchecked |= slot_mask
    state.players[seat].pieces |= slot_mask
    state.is_stale = True
    note(chance.log, Event.ENTER, number, seat, NONE if host == NONE else state.pieces[host].card + 0)
    fire(state, rules, When.ENTER, slot, NONE, 0)
    return slot_mask


@jit_out_of_line
def leave_play(state: State, rules: Rules, chance: Chance, pieces: int, zone: int) -> None:
    """Move pieces from play to a zone, without destroying them. A token ceases to exist.

    Their records stay as they were, for any link that still refers to them.
    """
    state.in_play &= ~pieces
    state.retired |= pieces
    state.is_stale = True
    for mark in range(MARKS):
        state.marks[mark] &= ~pieces
    for mark in range(GRANTABLE):
        state.printed[mark] &= ~pieces
    for when in range(WHENS):
        state.watchers[when] &= ~pieces
    for place in range(state.standing_count):
        standing = state.standings[place]
        standing.pieces &= 0 if pieces & bit(standing.against) else ~pieces
    for seat in range(rules.players):
        state.players[seat].pieces &= ~pieces
        state.players[seat].hit &= ~pieces
    for slot in members(pieces):
        card = state.pieces[slot].card
        if slot >= rules.players:
            note(chance.log, Event.MOVE, card, Zone.PLAY, zone)
            if card < FIRST_EXTRA:
                put(state.players[card // SPAN], zone, card % SPAN, True)


@jit_out_of_line
def destroy(state: State, rules: Rules, chance: Chance, pieces: int) -> int:
    """Destroy pieces all at once, so that each sees the others go. Return a mask of those that were destroyed."""
    pieces &= state.in_play & ~state.marks[Mark.INDESTRUCTIBLE] & ~state.marks[Mark.HERO]
    for slot in members(pieces):
        fire(state, rules, When.DEATH, slot, NONE, 0)
    if pieces:
        leave_play(state, rules, chance, pieces, Zone.GRAVEYARD)
    return pieces


@jit
def exhaust(state: State, rules: Rules, slot: int) -> bool:
    """Exhaust a piece, and return whether it was ready before."""
    if is_marked(state, Mark.EXHAUSTED, slot):
        return False
    state.marks[Mark.EXHAUSTED] |= bit(slot)
    fire(state, rules, When.EXHAUST, slot, NONE, 0)
    return True


@jit_out_of_line
def _end_form(state: State, rules: Rules, chance: Chance, seat: int, form: int) -> None:
    giving = 0
    for slot in members(state.players[seat].pieces):
        giving |= bit(slot) * has(rules.cards[state.pieces[slot].card].forms, form)
    destroy(state, rules, chance, giving)


@jit
def end_form(state: State, rules: Rules, chance: Chance, seat: int, form: int) -> None:
    """Destroy the cards that give a hero the mark `form`, which is bear form or stealth."""
    if is_marked(state, form, seat):
        _end_form(state, rules, chance, seat, form)


@jit
def _are_alike(state: State, one: int, other: int) -> bool:
    """Return whether two pieces have the same card, numbers, keywords and states."""
    first, second = state.pieces[one], state.pieces[other]
    if (first.card, first.damage, first.atk, first.health) != (second.card, second.damage, second.atk, second.health):
        return False
    mark = 0
    while mark < Mark.JUST_HURT and has(state.marks[mark], one) == has(state.marks[mark], other):
        mark += 1
    return mark == Mark.JUST_HURT


@jit_out_of_line
def spare_tokens(state: State, pieces: int) -> int:
    """Return the tokens among `pieces` that are just like two earlier ones of the same player."""
    spare = 0
    for seat in range(state.player_count):
        exhausted = state.marks[Mark.EXHAUSTED]
        for part in (exhausted, ~exhausted):
            last, run = NONE, 0
            for slot in members(pieces & part & state.players[seat].pieces):
                if state.pieces[slot].card >= FIRST_EXTRA:
                    run = run + 1 if last != NONE and _are_alike(state, last, slot) else 0
                    last, spare = slot, spare | bit(slot) * (run >= 2)
    return spare

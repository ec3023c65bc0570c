"""Makes the checks that come before anyone gets priority: fatal damage, lost hosts, limits, and who is out."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.chain import give_priority
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, SPAN, Ask, Ending, Event, Label, Mark, Zone
from lichsim.games.wow_tcg.engine.damage import mortals
from lichsim.games.wow_tcg.engine.effects import interrupt
from lichsim.games.wow_tcg.engine.masks import as_seats, bit, count_of, members
from lichsim.games.wow_tcg.engine.pieces import destroy, leave_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.standing import refresh
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, seats_left


@jit_out_of_line
def rivals_for_room(state: State, rules: Rules, number: int, seat: int, slot: int) -> int:
    """Return a mask of the pieces of which one must go if this card breaks a limit, or else an empty mask.

    The limits are uniqueness, a limited label, and two-handed against off-hand. `slot` is NONE if the card is not in
    play yet.
    """
    card, others = rules.cards[number], state.players[seat].pieces & ~bit(slot)
    twins = group = hands = 0
    clash = has(card.labels, Label.TWO_HANDED) << Label.OFF_HAND | has(card.labels, Label.OFF_HAND) << Label.TWO_HANDED
    for rival in members(others * (card.is_unique or card.limit > 0 or clash != 0)):
        rival_mask, other = bit(rival), rules.cards[state.pieces[rival].card]
        twins |= rival_mask * (card.is_unique and other.name == card.name)
        group |= rival_mask * (card.limit > 0 and other.limit > 0 and other.group == card.group)
        hands |= rival_mask * (other.labels & clash != 0)
    found = twins if twins else group if group and count_of(group) >= card.limit else hands
    return found | bit(slot) if found else 0


@jit_out_of_line
def _put_out(state: State, rules: Rules, chance: Chance, seats: int) -> None:
    """Take some players out of the game, which ends if at most one side is left.

    Otherwise their cards leave the game, and any piece that was handed over to them goes back to its owner.
    """
    for seat in range(rules.players):
        if has(seats, seat):
            state.ending = Ending.EMPTY_DECK if has(state.decked, seat) else Ending.DAMAGE
            if has(state.conceded, seat):
                state.ending = Ending.CONCESSION
            note(chance.log, Event.OUT, seat, state.ending, 0)
    left = seats_left(state) & ~seats
    if not left or not left & ~rules.friends[lowest_bit(left)]:
        state.marks[Mark.HERO] = left
        state.outcome = Outcome.DRAW if not left else Outcome.WIN if left & rules.friends[0] else Outcome.LOSS
        chance.tally.winner = lowest_bit(rules.friends[lowest_bit(left)]) if left else NONE
        return
    theirs = 0
    for slot in members(state.in_play):
        piece = state.pieces[slot]
        owner = piece.card // SPAN if piece.card < FIRST_EXTRA else piece.home + 0
        theirs |= bit(slot) * has(seats, owner)
        if has(seats, piece.home):
            piece.home = owner
            state.altered |= bit(slot)
    leave_play(state, rules, chance, theirs, Zone.EXILE)
    for place in range(state.chain_length):
        if has(seats, state.chain[place].seat) and state.chain[place].power != NONE:
            interrupt(state, chance, place, Zone.EXILE)
    state.decked = state.conceded = 0
    give_priority(state)


@jit
def _fatally_damaged(state: State) -> int:
    """Return a mask of the pieces that their damage destroys."""
    suspects = (state.marks[Mark.DAMAGED] | state.altered | state.unchecked) & mortals(state)
    found = 0
    for slot in members(suspects):
        if state.pieces[slot].damage >= state.pieces[slot].health:
            found |= bit(slot)
    return found & ~state.marks[Mark.INDESTRUCTIBLE]


@jit
def _without_host(state: State) -> int:
    """Return a mask of the attachments whose host is gone."""
    hosts, found = state.in_play & ~state.marks[Mark.TOTEM], 0
    for slot in members(state.marks[Mark.ATTACHED]):
        if not has(hosts, state.pieces[slot].host):
            found |= bit(slot)
    return found


@jit_out_of_line
def tidy_up(state: State, rules: Rules, chance: Chance) -> None:
    """Deal with the first check that fails. Any change makes the state stale, so this runs until none does."""
    refresh(state, rules, chance)
    fatal, orphans = _fatally_damaged(state), _without_host(state)
    fallen = (as_seats(fatal) | state.decked | state.conceded) & seats_left(state)
    if fallen:
        _put_out(state, rules, chance, fallen)
        return
    if orphans:
        leave_play(state, rules, chance, orphans, Zone.GRAVEYARD)
        return
    if fatal:
        destroy(state, rules, chance, fatal)
        return
    state.unchecked &= state.in_play
    for slot in members(state.unchecked):
        if rivals_for_room(state, rules, state.pieces[slot].card, state.pieces[slot].seat, slot):
            state.subject = slot
            ask(state, Ask.SURPLUS, state.pieces[slot].seat)
            return
        state.unchecked &= ~bit(slot)

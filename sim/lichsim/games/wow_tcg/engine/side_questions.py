"""The questions that single cards put to players in the middle of other things: picks, bids and what to keep."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import piles
from lichsim.games.wow_tcg.engine.codes import MAX_BID, SPAN, Ask, Event, Mark, Zone
from lichsim.games.wow_tcg.engine.damage import set_damage
from lichsim.games.wow_tcg.engine.masks import bit, members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, seats_left


@jit
def highest_bid(state: State, seat: int) -> int:
    """Return the most that a player can bid. Any more would be just as fatal."""
    return max(0, min(MAX_BID, state.pieces[seat].health - state.pieces[seat].damage))


@jit
def highest_bidders(state: State) -> int:
    """Return a mask of the seats that bid the most."""
    most, seats = NONE + 0, 0
    for seat in range(state.player_count):
        bid = state.players[seat].bid if has(seats_left(state), seat) else NONE
        most, seats = max(most, bid), seats * (bid <= most) | (bid >= max(most, 0)) << seat
    return seats


@jit
def equipment_to_keep(state: State, seat: int) -> int:
    """Return a mask of the equipment that a player both owns and controls, and has not chosen yet."""
    equipment, owned = state.marks[Mark.WEAPON] | state.marks[Mark.ARMOR] | state.marks[Mark.ITEM], 0
    for slot in members(equipment & state.players[seat].pieces & ~state.kept):
        owned |= bit(slot) * (state.pieces[slot].card // SPAN == seat)
    return owned


@jit
def _sell(state: State, chance: Chance, seat: int) -> None:
    """Give the piece on auction to a player, whose hero takes the bid as damage."""
    source, bid = state.link.source, state.players[seat].bid
    if source != NONE and has(state.in_play, source) and source >= state.player_count:
        state.pieces[source].home = seat
        state.altered |= bit(source)
    set_damage(state, seat, state.pieces[seat].damage + bid)
    note(chance.log, Event.BID, seat, bid, True)
    state.is_stale = True
    for other in range(state.player_count):
        state.players[other].bid = 0


@jit
def _open_the_bids(state: State, chance: Chance) -> None:
    """Show every bid, and sell to the highest. The player whose card is on auction breaks a tie."""
    for seat in range(state.player_count):
        if has(seats_left(state), seat):
            note(chance.log, Event.BID, seat, state.players[seat].bid, False)
    if count_bits(highest_bidders(state)) == 1:
        _sell(state, chance, lowest_bit(highest_bidders(state)))
    else:
        ask(state, Ask.TIE, state.link.seat)


@jit_out_of_line
def answer(state: State, rules: Rules, chance: Chance, asking: int, item: int) -> None:
    """Act on the answer to one of these questions."""
    seat, player, is_done = state.seat + 0, state.players[state.seat], True
    if asking == Ask.TIE:
        _sell(state, chance, item)
    elif asking == Ask.BID:
        player.bid = item
    elif asking == Ask.DRAW:
        piles.take(player, Zone.STUDIED, item % SPAN, True)
        piles.put(player, Zone.HAND, item % SPAN, True)
        note(chance.log, Event.MOVE, item, Zone.STUDIED, Zone.HAND)
        player.draws_to_pick -= 1
        is_done, state.is_stale = player.draws_to_pick == 0, True
    elif item != NONE:
        state.kept |= bit(item)
        note(chance.log, Event.KEEP, state.pieces[item].card, 0, 0)
        is_done = False
    state.waiting &= ~(is_done << seat)
    if asking == Ask.BID and not state.waiting:
        _open_the_bids(state, chance)

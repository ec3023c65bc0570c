"""What is checked before anyone gets priority: fatal damage, lost hosts, limits, and who is out of the game."""

from lichsim.core.game import Outcome
from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.log import note
from lichsim.core.primitives import count_bits, has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.wow_tcg.codes import FIRST_EXTRA, SPAN, Ask, Ending, Event, Label, Mark, Zone
from lichsim.games.wow_tcg.engine.chain import give_priority
from lichsim.games.wow_tcg.engine.damage import mortals
from lichsim.games.wow_tcg.engine.effects import interrupt
from lichsim.games.wow_tcg.engine.pieces import destroy, leave_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.standing import refresh
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, bit


@jit_out_of_line
def rivals_for_room(state: State, rules: Rules, number: int, seat: int, slot: int) -> int:
    """If this card, at `slot` or still to come, is one too many for the player: all those of which one must go."""
    card, others = rules.cards[number], state.players[seat].pieces & ~bit(slot)
    twins = group = hands = 0
    clash = has(card.labels, Label.TWO_HANDED) << Label.OFF_HAND | has(card.labels, Label.OFF_HAND) << Label.TWO_HANDED
    while others and (card.is_unique or card.limit or clash):
        own = others & -others
        other = rules.cards[state.pieces[lowest_bit(others)].card]
        others &= others - 1
        twins |= own * (card.is_unique and other.name == card.name)
        group |= own * (card.limit > 0 and other.limit > 0 and other.group == card.group)
        hands |= own * (other.labels & clash != 0)
    found = twins if twins else group if group and count_bits(group) >= card.limit else hands
    return found | bit(slot) if found else 0


@jit_out_of_line
def _put_out(state: State, rules: Rules, chance: Chance, seats: int) -> None:
    """All their cards leave the game, and what they were handed goes back. The last side left wins."""
    for seat in range(rules.players):
        if has(seats, seat):
            state.ending = Ending.EMPTY_DECK if has(state.decked, seat) else Ending.DAMAGE
            note(chance.log, Event.OUT, seat, state.ending, 0)
    left = state.marks[Mark.HERO] & ~seats
    if not left or not left & ~rules.friends[lowest_bit(left)]:
        state.marks[Mark.HERO] = left
        state.outcome = Outcome.DRAW if not left else Outcome.WIN if left & rules.friends[0] else Outcome.LOSS
        chance.tally.winner = lowest_bit(rules.friends[lowest_bit(left)]) if left else NONE
        return
    pieces, theirs = state.in_play, 0
    while pieces:
        piece = state.pieces[lowest_bit(pieces)]
        owner = piece.card // SPAN if piece.card < FIRST_EXTRA else piece.home + 0
        theirs |= has(seats, owner) << lowest_bit(pieces)
        if has(seats, piece.home):
            piece.home = owner
            state.altered |= pieces & -pieces
        pieces &= pieces - 1
    leave_play(state, rules, chance, theirs, Zone.EXILE)
    for place in range(state.chain_length):
        if has(seats, state.chain[place].seat) and state.chain[place].power != NONE:
            interrupt(state, chance, place, Zone.EXILE)
    state.decked = 0
    give_priority(state)


@jit
def _fatally_damaged(state: State) -> int:
    suspects = (state.marks[Mark.DAMAGED] | state.altered | state.unchecked) & mortals(state)
    found = 0
    while suspects:
        piece = state.pieces[lowest_bit(suspects)]
        found |= (piece.damage >= piece.health) << lowest_bit(suspects)
        suspects &= suspects - 1
    return found & ~state.marks[Mark.INDESTRUCTIBLE]


@jit
def _without_host(state: State) -> int:
    attached, hosts, found = state.marks[Mark.ATTACHED], state.in_play & ~state.marks[Mark.TOTEM], 0
    while attached:
        found |= (not has(hosts, state.pieces[lowest_bit(attached)].host)) << lowest_bit(attached)
        attached &= attached - 1
    return found


@jit_out_of_line
def tidy_up(state: State, rules: Rules, chance: Chance) -> None:
    """If anything changes, the state is stale again, and this runs once more."""
    refresh(state, rules, chance)
    fatal, orphans = _fatally_damaged(state), _without_host(state)
    if (fatal | state.decked) & state.marks[Mark.HERO]:
        _put_out(state, rules, chance, (fatal | state.decked) & state.marks[Mark.HERO])
        return
    if orphans:
        leave_play(state, rules, chance, orphans, Zone.GRAVEYARD)
        return
    if fatal:
        destroy(state, rules, chance, fatal)
        return
    state.unchecked &= state.in_play
    while state.unchecked:
        slot = lowest_bit(state.unchecked)
        if rivals_for_room(state, rules, state.pieces[slot].card, state.pieces[slot].seat, slot):
            state.subject = slot
            ask(state, Ask.SURPLUS, state.pieces[slot].seat)
            return
        state.unchecked &= state.unchecked - 1

"""Deals, prevents and heals damage."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import ALL, MAX_PACKETS, Ask, Event, Harm, Mark, Verb, When
from lichsim.games.wow_tcg.engine.masks import bit, members
from lichsim.games.wow_tcg.engine.pieces import end_form, exhaust
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import covers, standing_total
from lichsim.games.wow_tcg.engine.state import Chance, Packet, State, ask, has_room, is_marked
from lichsim.games.wow_tcg.engine.triggers import fire


@jit
def mortals(state: State) -> int:
    """Return a mask of the pieces that have health: heroes, allies and totems."""
    return state.marks[Mark.HERO] | state.marks[Mark.ALLY] | state.marks[Mark.TOTEM]


@jit
def send_damage(state: State, dealer: int, victim: int, amount: int, harm: int) -> None:
    """Queue a packet of damage, unless the amount is not positive or the victim has no health."""
    if amount > 0 and mortals(state) & bit(victim) and has_room(state, state.packet_count, MAX_PACKETS):
        packet = state.packets[state.packet_count]
        packet.dealer, packet.victim, packet.amount, packet.harm = dealer, victim, amount, harm
        packet.is_modified = packet.is_final = False
        state.packet_count += 1


@jit
def set_damage(state: State, slot: int, damage: int) -> None:
    """Set the damage on a piece, and keep its DAMAGED mark in step."""
    state.pieces[slot].damage = min(damage, 10 * ALL)
    state.marks[Mark.DAMAGED] = state.marks[Mark.DAMAGED] & ~bit(slot) | bit(slot) * (damage > 0)
    state.is_stale = True


@jit_out_of_line
def heal(state: State, rules: Rules, healer: int, slot: int, amount: int) -> int:
    """Heal a piece, and return how much was healed. Fatal damage cannot be healed."""
    piece = state.pieces[slot]
    is_dying = piece.damage >= piece.health and not is_marked(state, Mark.INDESTRUCTIBLE, slot)
    if amount <= 0 or is_dying or is_marked(state, Mark.CANNOT_BE_HEALED, slot):
        return 0
    healed = max(0, min(piece.damage, amount + standing_total(state, rules, Verb.ADD_HEALING, healer)))
    set_damage(state, slot, piece.damage - healed)
    return healed


@jit_out_of_line
def modified(state: State, rules: Rules, dealer: int, victim: int, amount: int, harm: int) -> int:
    """Return an amount of damage after lasting effects add to it, multiply it and prevent some of it.

    Shields and armor are used up, so they are applied later.
    """
    dealt, factor, taken, prevented = 0, 1, 0, 0
    for place in range(state.standing_count):
        standing = state.standings[place]
        if rules.effects[standing.effect].harm & ~harm:
            continue
        dealt += standing.amount * covers(state, rules, standing, Verb.ADD_DEALT, dealer)
        taken += standing.amount * covers(state, rules, standing, Verb.ADD_TAKEN, victim)
        prevented += standing.amount * covers(state, rules, standing, Verb.PREVENT_DEALT, dealer)
        prevented += standing.amount * covers(state, rules, standing, Verb.PREVENT_TAKEN, victim)
        if covers(state, rules, standing, Verb.MULTIPLY_DEALT, dealer):
            factor = max(0, min(ALL, factor * standing.amount))
    amount = min(ALL, (amount + dealt) * factor + taken)
    return max(0, amount if has(harm, Harm.UNPREVENTABLE) else amount - max(0, prevented))


@jit_out_of_line
def _use_shields(state: State, rules: Rules, packet: Packet) -> None:
    """Spend the victim's shields on a packet, and send back the damage that a shield reflects."""
    for place in range(state.lasting_count):
        standing = state.standings[place]
        effect = rules.effects[standing.effect]
        is_facing = (standing.against == NONE) | (standing.against == packet.dealer)
        if is_facing and covers(state, rules, standing, Verb.SHIELD, packet.victim) and not effect.harm & ~packet.harm:
            prevented = max(0, min(standing.amount, packet.amount))
            standing.amount -= prevented
            packet.amount -= prevented
            if effect.reflect != NONE:
                send_damage(state, packet.victim, packet.dealer, prevented, 1 << effect.reflect | 1 << Harm.ABILITY)


@jit
def ready_armor(state: State, seat: int) -> int:
    """Return a mask of a player's ready armor that has some DEF."""
    armor = state.players[seat].pieces & state.marks[Mark.ARMOR] & ~state.marks[Mark.EXHAUSTED]
    for slot in members(armor):
        armor &= ~(bit(slot) * (state.pieces[slot].defense <= 0))
    return armor


@jit
def use_armor(state: State, rules: Rules, chance: Chance, slot: int) -> None:
    """Exhaust an armor to prevent some of the next packet. A slot of NONE accepts the rest of the damage."""
    packet = state.packets[state.next_packet]
    packet.is_final = slot == NONE
    if slot != NONE:
        prevented = min(packet.amount, state.pieces[slot].defense)
        packet.amount -= prevented
        note(chance.log, Event.ARMOR, state.pieces[slot].card, prevented, 0)
        exhaust(state, rules, slot)


@jit
def _deal(state: State, rules: Rules, chance: Chance, packet: Packet) -> None:
    """Put a packet's damage on its victim, fire the triggers, and record it in the marks."""
    dealer, victim, amount = packet.dealer + 0, packet.victim + 0, packet.amount + 0
    seat = state.pieces[dealer].seat
    # Triggers fire before the damage lands, so that "damaged" means "already damaged".
    fire(state, rules, When.DAMAGE, dealer, victim, amount)
    if has(packet.harm, Harm.COMBAT):
        fire(state, rules, When.HIT, dealer, victim, amount)
        state.players[seat].hit |= bit(victim) * (dealer == seat)
    set_damage(state, victim, state.pieces[victim].damage + amount)
    state.work.total = min(ALL, state.work.total + amount)
    state.marks[Mark.JUST_HURT] |= bit(victim)
    state.marks[Mark.HURT_THIS_TURN] |= bit(victim)
    state.marks[Mark.DEALT_FIRE] |= bit(dealer) * has(packet.harm, Harm.FIRE) & state.in_play
    is_raid = victim < rules.players and not has(rules.friends[seat], victim)
    if is_raid and has(rules.cards[state.pieces[dealer].card].marks, Mark.ALLY):
        state.marks[Mark.RAIDED] |= bit(seat) & state.in_play
    if dealer == seat:
        end_form(state, rules, chance, seat, Mark.STEALTH)


@jit_out_of_line
def deliver_packet(state: State, rules: Rules, chance: Chance) -> None:
    """Deal the next packet of damage, or first ask whether to use armor against it."""
    packet = state.packets[state.next_packet]
    if not packet.is_modified:
        packet.is_modified = True
        weapon = state.players[packet.dealer].weapon + 0 if packet.dealer < rules.players else NONE
        sources = bit(packet.dealer) | (bit(weapon) if has(packet.harm, Harm.COMBAT) else 0)
        packet.harm |= (state.marks[Mark.UNPREVENTABLE] & sources != 0) << Harm.UNPREVENTABLE
        packet.is_final = has(packet.harm, Harm.UNPREVENTABLE)
        if state.standing_count:
            packet.amount = modified(state, rules, packet.dealer, packet.victim, packet.amount, packet.harm)
            if not packet.is_final:
                _use_shields(state, rules, packet)
    if packet.amount and not packet.is_final and packet.victim < rules.players and ready_armor(state, packet.victim):
        ask(state, Ask.ARMOR, packet.victim)
        return
    note(chance.log, Event.DAMAGE, state.pieces[packet.dealer].card, state.pieces[packet.victim].card, packet.amount)
    if packet.amount:
        _deal(state, rules, chance, packet)
    state.next_packet += 1
    if state.next_packet == state.packet_count:
        state.next_packet = state.packet_count = 0

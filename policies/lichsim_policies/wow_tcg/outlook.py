"""What the player to move makes of the position: whose side each piece is on, and what is about to hit it."""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record, has, viewer
from lichsim.engine.records import NONE, Flag, Int32, Ints, Mask, Record
from lichsim.games.wow_tcg.engine.codes import ALL, MAX_PIECES, MAX_PLAYERS, Harm, Mark, Pick, Stage, Verb, Zone
from lichsim.games.wow_tcg.engine.combat import combat_atk, possible_attackers
from lichsim.games.wow_tcg.engine.damage import modified, mortals, ready_armor
from lichsim.games.wow_tcg.engine.masks import HasMasks, WideMask, bit, members
from lichsim.games.wow_tcg.engine.pieces import spare_tokens
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import amount_of, covers, pieces_of, scope_of, select
from lichsim.games.wow_tcg.engine.state import Link, State, is_marked
from lichsim_policies.wow_tcg.weights import Weights, weights_in
from lichsim_policies.wow_tcg.worth import hero_worth, piece_worth

_CROWD = 32
ALL_IN = 1000
"""What a point of damage is worth, to a hero that can be finished this turn."""


class Memory(Record):
    """By seat, since seats that share a policy must not share what they know."""

    turn: Annotated[Ints, np.int32, MAX_PLAYERS]
    actions: Annotated[Ints, np.int32, MAX_PLAYERS]
    """Taken in that turn."""
    prey: Annotated[Ints, np.int32, MAX_PLAYERS]
    """A mask of the hero that can be finished in that turn."""


class Outlook(HasMasks):
    weights: Weights
    seat: Int32
    friends: WideMask
    attackers: WideMask
    """The turn player's pieces that can still attack."""
    doomed: WideMask
    spare: WideMask
    """In a crowd, the tokens that are just like two others, and so need no thought of their own."""
    prey: Mask
    price: Int32
    """What the play that is being weighed costs."""
    is_my_turn: Flag
    is_crowded: Flag
    worth: Annotated[Ints, np.int32, MAX_PIECES]
    incoming: Annotated[Ints, np.int32, MAX_PIECES]
    """Damage from the chain and the combat. ALL is to be removed outright."""


memory_in, outlook_in = viewer(Memory), viewer(Outlook)


@jit
def side_of(outlook: Outlook, slot: int) -> int:
    """1 for a friend and -1 for a foe. It also takes a seat."""
    return 2 * has(outlook.friends, slot) - 1


@jit_out_of_line
def _absorbed(state: State, rules: Rules, slot: int) -> int:
    total, armor = 0, ready_armor(state, slot) if slot < rules.players else 0
    for slot in members(armor):
        total += state.pieces[slot].defense
    for place in range(state.lasting_count):
        total += state.standings[place].amount * covers(state, rules, state.standings[place], Verb.SHIELD, slot)
    return total


@jit
def landing(state: State, rules: Rules, dealer: int, slot: int, amount: int, harm: int) -> int:
    """How much of some damage would get through."""
    if amount <= 0 or not (state.standing_count or state.marks[Mark.ARMOR]):
        return max(0, amount)
    amount = modified(state, rules, dealer, slot, amount, harm) if state.standing_count else amount
    return amount if has(harm, Harm.UNPREVENTABLE) else max(0, amount - _absorbed(state, rules, slot))


@jit
def loss(state: State, rules: Rules, outlook: Outlook, slot: int, damage: int) -> int:
    """What a piece's own side loses by that much damage."""
    weights, health = outlook.weights, state.pieces[slot].health - state.pieces[slot].damage
    if damage <= 0:
        return 0
    if slot < rules.players:
        plain = hero_worth(weights, health) - hero_worth(weights, health - damage)
        return plain + ALL_IN * min(damage, health) * has(outlook.prey, slot)
    if damage >= health:
        return outlook.worth[slot] + 0
    return min(outlook.worth[slot], damage * weights.health * weights.scratch_percent // 100)


@jit
def further_loss(state: State, rules: Rules, outlook: Outlook, slot: int, damage: int) -> int:
    """On top of what is coming anyway. Negative damage is damage prevented."""
    coming = outlook.incoming[slot] + 0
    return loss(state, rules, outlook, slot, coming + damage) - loss(state, rules, outlook, slot, coming)


@jit
def _foresee_link(state: State, rules: Rules, outlook: Outlook, link: Link) -> None:
    power, scope = rules.powers[link.power], scope_of(link, link.seat)
    for row in range(power.first_effect, power.end):
        effect = rules.effects[row]
        if effect.verb != Verb.DAMAGE and effect.verb != Verb.DESTROY and effect.verb != Verb.EXILE:
            continue
        selector = rules.selectors[effect.on]
        if selector.zone != Zone.PLAY or selector.pick == Pick.CHOSEN:
            continue
        pieces = select(state, rules, effect.on, scope) if selector.pick == Pick.EACH else 0
        for index in range(link.target_count):
            if link.target_rows[index] == row - power.first_effect and link.targets[index] != NONE:
                pieces |= bit(link.targets[index])
        pieces &= state.in_play
        for slot in members(pieces):
            amount = amount_of(state, rules, effect, scope)
            is_damage = effect.verb == Verb.DAMAGE
            outlook.incoming[slot] += landing(state, rules, link.seat, slot, amount, effect.harm) if is_damage else ALL


@jit_out_of_line
def _foresee(state: State, rules: Rules, outlook: Outlook) -> None:
    for place in range(state.chain_length):
        if state.chain[place].power != NONE:
            _foresee_link(state, rules, outlook, state.chain[place])
    if state.marks[Mark.ATTACKING] and state.marks[Mark.DEFENDING] and state.stage == Stage.DEFENSE:
        one, other, harm = state.attacker + 0, state.defender + 0, 1 << Harm.COMBAT
        outlook.incoming[other] += landing(state, rules, one, other, combat_atk(state, rules, one), harm)
        if not is_marked(state, Mark.LONG_RANGE, one):
            outlook.incoming[one] += landing(state, rules, other, one, combat_atk(state, rules, other), harm)
    for slot in members(state.in_play):
        piece, coming = state.pieces[slot], outlook.incoming[slot]
        outlook.doomed |= bit(slot) * (coming >= (piece.health - piece.damage if has(mortals(state), slot) else ALL))


@jit_out_of_line
def look(state: State, rules: Rules, context: Context) -> None:
    """Fill in the outlook, which lies in the workspace."""
    outlook, memory, seat = outlook_in(context.workspace), memory_in(context.scratch), state.seat + 0
    copy_record(outlook.weights, weights_in(context.parameters))
    outlook.seat, outlook.friends, outlook.doomed = seat, pieces_of(state, rules.friends[seat]), 0
    outlook.is_my_turn, outlook.prey = state.turn_seat == seat, memory.prey[seat] * (memory.turn[seat] == state.turn)
    outlook.attackers = possible_attackers(state, state.turn_seat) if state.stage < Stage.END else 0
    outlook.price, outlook.is_crowded = 0, state.slots_used > _CROWD
    outlook.spare = spare_tokens(state, state.in_play) if outlook.is_crowded else 0
    hero, weights = state.pieces[seat], outlook.weights
    health = max(2, hero.health - hero.damage)
    threat = (hero_worth(weights, health) - hero_worth(weights, health - 1)) * weights.threat_percent
    for slot in members(state.in_play):
        worth = piece_worth(state, rules, weights, slot)
        if has(state.marks[Mark.ALLY] & ~outlook.friends, slot):
            worth = (worth * weights.foe_percent + max(0, min(health, state.pieces[slot].atk)) * threat) // 100
        outlook.worth[slot], outlook.incoming[slot] = worth, 0
    if state.chain_length or state.stage == Stage.DEFENSE:
        _foresee(state, rules, outlook)

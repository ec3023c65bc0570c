"""Appraises a position for the player to move: each piece's side and worth, and the damage about to hit it."""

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
from lichsim_policies.learned.memory import Notes
from lichsim_policies.wow_tcg.weights import Weights, weights_in
from lichsim_policies.wow_tcg.worth import hero_worth, piece_worth

_CROWD = 32
"""Once more slots than this have been used, identical tokens are weighed only once or twice, to save time."""
ALL_IN = 1000
"""Each point of damage is worth this much more against a hero that can be finished this turn."""


class TurnMemory(Record):
    """What the heuristic remembers within a turn. It is kept by seat, so that seats share no knowledge."""

    notes: Notes
    """The expert's notes must come first."""
    turn: Annotated[Ints, np.int32, MAX_PLAYERS]
    actions: Annotated[Ints, np.int32, MAX_PLAYERS]
    """This counts the actions that each seat has taken in its `turn`."""
    prey: Annotated[Ints, np.int32, MAX_PLAYERS]
    """This mask holds the opposing hero that each seat can finish in its `turn`, if there is one."""


class Appraisal(HasMasks):
    """The facts about a position that are worked out once for each decision."""

    weights: Weights
    seat: Int32
    friends: WideMask
    attackers: WideMask
    """These pieces of the turn player can still attack."""
    doomed: WideMask
    """The chain or the combat is about to finish these pieces."""
    spare: WideMask
    """In a crowded game, these tokens are just like two others, and so need not be weighed."""
    prey: Mask
    """This mask holds the opposing hero that can be finished this turn, if there is one."""
    price: Int32
    """This is the cost in resources of the play that is being weighed."""
    is_my_turn: Flag
    is_crowded: Flag
    worth: Annotated[Ints, np.int32, MAX_PIECES]
    incoming: Annotated[Ints, np.int32, MAX_PIECES]
    """The chain and the combat are about to deal this much to each piece. ALL stands for outright removal."""


memory_in, appraisal_in = viewer(TurnMemory), viewer(Appraisal)


@jit
def side_of(appraisal: Appraisal, slot: int) -> int:
    """Return 1 for a friendly piece or seat, and -1 for an opposing one."""
    return 2 * has(appraisal.friends, slot) - 1


@jit_out_of_line
def _absorbed(state: State, rules: Rules, slot: int) -> int:
    """Return how much damage ready armor and shields can stop for a piece."""
    total, armor = 0, ready_armor(state, slot) if slot < rules.players else 0
    for slot in members(armor):
        total += state.pieces[slot].defense
    for place in range(state.lasting_count):
        total += state.standings[place].amount * covers(state, rules, state.standings[place], Verb.SHIELD, slot)
    return total


@jit
def landing(state: State, rules: Rules, dealer: int, slot: int, amount: int, harm: int) -> int:
    """Return how much of some damage would get past lasting effects, shields and armor."""
    if amount <= 0 or not (state.standing_count or state.marks[Mark.ARMOR]):
        return max(0, amount)
    amount = modified(state, rules, dealer, slot, amount, harm) if state.standing_count else amount
    return amount if has(harm, Harm.UNPREVENTABLE) else max(0, amount - _absorbed(state, rules, slot))


@jit
def loss(state: State, rules: Rules, appraisal: Appraisal, slot: int, damage: int) -> int:
    """Return what a piece's own side loses if the piece takes this much damage."""
    weights, health = appraisal.weights, state.pieces[slot].health - state.pieces[slot].damage
    if damage <= 0:
        return 0
    if slot < rules.players:
        plain = hero_worth(weights, health) - hero_worth(weights, health - damage)
        return plain + ALL_IN * min(damage, health) * has(appraisal.prey, slot)
    if damage >= health:
        return appraisal.worth[slot] + 0
    return min(appraisal.worth[slot], damage * weights.health * weights.scratch_percent // 100)


@jit
def further_loss(state: State, rules: Rules, appraisal: Appraisal, slot: int, damage: int) -> int:
    """Return the loss from damage on top of what is coming anyway. Negative damage is damage prevented."""
    coming = appraisal.incoming[slot] + 0
    return loss(state, rules, appraisal, slot, coming + damage) - loss(state, rules, appraisal, slot, coming)


@jit
def _foresee_link(state: State, rules: Rules, appraisal: Appraisal, link: Link) -> None:
    """Add the damage and the removals of one link to `incoming`."""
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
            appraisal.incoming[slot] += (
                landing(state, rules, link.seat, slot, amount, effect.harm) if is_damage else ALL
            )


@jit_out_of_line
def _foresee(state: State, rules: Rules, appraisal: Appraisal) -> None:
    """Fill in `incoming` and `doomed` from the chain and the combat."""
    for place in range(state.chain_length):
        if state.chain[place].power != NONE:
            _foresee_link(state, rules, appraisal, state.chain[place])
    if state.marks[Mark.ATTACKING] and state.marks[Mark.DEFENDING] and state.stage == Stage.DEFENSE:
        one, other, harm = state.attacker + 0, state.defender + 0, 1 << Harm.COMBAT
        appraisal.incoming[other] += landing(state, rules, one, other, combat_atk(state, rules, one), harm)
        if not is_marked(state, Mark.LONG_RANGE, one):
            appraisal.incoming[one] += landing(state, rules, other, one, combat_atk(state, rules, other), harm)
    for slot in members(state.in_play):
        piece, coming = state.pieces[slot], appraisal.incoming[slot]
        appraisal.doomed |= bit(slot) * (coming >= (piece.health - piece.damage if has(mortals(state), slot) else ALL))


@jit_out_of_line
def appraise(state: State, rules: Rules, context: Context) -> None:
    """Fill in the appraisal, which lies in the context's workspace."""
    appraisal, memory, seat = appraisal_in(context.workspace), memory_in(context.scratch), state.seat + 0
    copy_record(appraisal.weights, weights_in(context.parameters))
    appraisal.seat, appraisal.friends, appraisal.doomed = seat, pieces_of(state, rules.friends[seat]), 0
    appraisal.is_my_turn, appraisal.prey = (
        state.turn_seat == seat,
        memory.prey[seat] * (memory.turn[seat] == state.turn),
    )
    appraisal.attackers = possible_attackers(state, state.turn_seat) if state.stage < Stage.END else 0
    appraisal.price, appraisal.is_crowded = 0, state.slots_used > _CROWD
    appraisal.spare = spare_tokens(state, state.in_play) if appraisal.is_crowded else 0
    hero, weights = state.pieces[seat], appraisal.weights
    health = max(2, hero.health - hero.damage)
    threat = (hero_worth(weights, health) - hero_worth(weights, health - 1)) * weights.threat_percent
    for slot in members(state.in_play):
        worth = piece_worth(state, rules, weights, slot)
        if has(state.marks[Mark.ALLY] & ~appraisal.friends, slot):
            worth = (worth * weights.foe_percent + max(0, min(health, state.pieces[slot].atk)) * threat) // 100
        appraisal.worth[slot], appraisal.incoming[slot] = worth, 0
    if state.chain_length or state.stage == Stage.DEFENSE:
        _foresee(state, rules, appraisal)

"""Weighs a keyword that is granted for this turn. Gains are those of the side of the piece that gets it."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Mark, Stage, Zone
from lichsim.games.wow_tcg.engine.combat import combat_atk
from lichsim.games.wow_tcg.engine.masks import bit
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.appraisal import Appraisal, further_loss, side_of
from lichsim_policies.wow_tcg.fights import (
    armed_atk,
    attack_gain,
    attack_worth,
    best_attack,
    fight_gain,
    is_proposed,
    readiness,
)
from lichsim_policies.wow_tcg.on_cards import typical_card

GUARDING = 1 << Mark.PROTECTOR | 1 << Mark.BODYGUARD | 1 << Mark.BEAR_FORM
_OFF_GUARD = 1 << Mark.CANNOT_PROTECT | 1 << Mark.SILENCED
_ATTACK_HELPS = 1 << Mark.STEALTH | 1 << Mark.LONG_RANGE | 1 << Mark.UNPREVENTABLE
_MOST_PLAYS_STOPPED = 2


@jit
def _attack_with(state: State, rules: Rules, appraisal: Appraisal, slot: int, marks: int) -> int:
    """Return how much better an attack would be with some keywords. The state is changed and then restored."""
    stealth, reach, piercing = state.marks[Mark.STEALTH], state.marks[Mark.LONG_RANGE], state.marks[Mark.UNPREVENTABLE]
    before, slot_mask = max(0, best_attack(state, rules, appraisal, slot)), bit(slot)
    state.marks[Mark.STEALTH] |= slot_mask * has(marks, Mark.STEALTH)
    state.marks[Mark.LONG_RANGE] |= slot_mask * has(marks, Mark.LONG_RANGE)
    state.marks[Mark.UNPREVENTABLE] |= slot_mask * has(marks, Mark.UNPREVENTABLE)
    after = best_attack(state, rules, appraisal, slot)
    state.marks[Mark.STEALTH], state.marks[Mark.LONG_RANGE], state.marks[Mark.UNPREVENTABLE] = stealth, reach, piercing
    return max(0, after - before)


@jit
def _is_targeted(state: State, rules: Rules, slot: int) -> bool:
    """Return whether the top link targets a piece."""
    if state.chain_length == 0:
        return False
    link, is_targeted = state.chain[state.chain_length - 1], False
    for index in range(link.target_count * (link.power != NONE)):
        effect = rules.effects[rules.powers[link.power].first_effect + link.target_rows[index]]
        is_of_pieces = rules.selectors[effect.target].zone == Zone.PLAY
        is_targeted |= is_of_pieces and link.targets[index] == slot
    return is_targeted


@jit
def _against_a_proposal(state: State, rules: Rules, appraisal: Appraisal, slot: int, marks: int) -> int:
    """Return the gain from keywords that help a defending piece escape or take over the proposed attack."""
    atk, gain = armed_atk(state, rules, state.attacker), 0
    threat = attack_gain(state, rules, appraisal, state.attacker, atk, state.defender)
    if has(marks, Mark.ELUSIVE) and slot == state.defender:
        gain += max(0, threat - atk * appraisal.weights.tempo)
    if marks & GUARDING and not has(state.marks[Mark.EXHAUSTED] | state.marks[Mark.PROTECTOR], slot):
        gain += max(0, threat - fight_gain(state, rules, appraisal, state.attacker, atk, slot))
    return gain


@jit
def _for_a_player(state: State, rules: Rules, appraisal: Appraisal, seat: int, marks: int) -> int:
    """Return the gain from keywords that keep a player from drawing, playing or striking."""
    gain, weights = 0, appraisal.weights
    is_starting = seat == state.turn_seat and state.stage == Stage.START
    if has(marks, Mark.CANNOT_DRAW) and is_starting:
        gain -= typical_card(weights) * (not is_marked(state, Mark.CANNOT_DRAW, seat))
    if has(marks, Mark.CANNOT_PLAY) and is_starting and not is_marked(state, Mark.CANNOT_PLAY, seat):
        gain -= weights.card * min(_MOST_PLAYS_STOPPED, state.players[seat].piles[Zone.HAND].total)
    if has(marks, Mark.CANNOT_STRIKE) and (seat == state.attacker or seat == state.defender):
        gain -= (armed_atk(state, rules, seat) - combat_atk(state, rules, seat)) * weights.tempo
    return gain


@jit_out_of_line
def keywords_gain(state: State, rules: Rules, appraisal: Appraisal, slot: int, marks: int) -> int:
    """Return the gain from granting a mask of keywords to a piece for this turn."""
    gain, is_in_turn = 0, state.pieces[slot].seat == state.turn_seat
    if has(marks, Mark.CANNOT_ATTACK) and has(appraisal.attackers, slot):
        gain -= attack_worth(state, rules, appraisal, slot)
    is_waiting = has(state.marks[Mark.NEW] & ~state.marks[Mark.EXHAUSTED] & ~state.marks[Mark.FEROCITY], slot)
    if has(marks, Mark.FEROCITY) and is_waiting and is_in_turn:
        gain += attack_worth(state, rules, appraisal, slot) * (state.stage == Stage.ACTION)
    if marks & _OFF_GUARD and has(state.marks[Mark.PROTECTOR] & ~state.marks[Mark.EXHAUSTED], slot):
        gain -= readiness(state, rules, appraisal, slot) * (not is_in_turn)
    if (
        marks & _ATTACK_HELPS
        and appraisal.is_my_turn
        and state.stage == Stage.ACTION
        and has(appraisal.attackers, slot)
    ):
        gain += _attack_with(state, rules, appraisal, slot, marks)
    if has(marks, Mark.INDESTRUCTIBLE) and has(appraisal.doomed & ~state.marks[Mark.INDESTRUCTIBLE], slot):
        gain += appraisal.worth[slot]
    if has(marks, Mark.UNTARGETABLE) and _is_targeted(state, rules, slot):
        saved = -further_loss(state, rules, appraisal, slot, -appraisal.incoming[slot])
        gain += saved * (not is_marked(state, Mark.UNTARGETABLE, slot))
    if is_proposed(state) and side_of(appraisal, slot) != side_of(appraisal, state.attacker):
        gain += _against_a_proposal(state, rules, appraisal, slot, marks)
    return gain + (_for_a_player(state, rules, appraisal, slot, marks) if slot < rules.players else 0)

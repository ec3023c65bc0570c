"""Predicts the result of a combat. Gains are those of the attacker's side."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, Harm, Mark, Stage, Verb, When
from lichsim.games.wow_tcg.engine.combat import combat_atk, possible_defenders, possible_protectors
from lichsim.games.wow_tcg.engine.costs import strike_cost
from lichsim.games.wow_tcg.engine.masks import bit, count_of, members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.search import OUT_OF_THE_QUESTION
from lichsim_policies.wow_tcg.appraisal import Appraisal, landing, loss

NEVER = OUT_OF_THE_QUESTION
_PROTECTED_PERCENT = 15
"""An opponent might not protect, so this share of what an attack threatens still counts."""

_ARMY = 48
"""With more allies than this, a token is better spent on wearing the enemy down than kept."""


@jit_out_of_line
def best_weapon(state: State, rules: Rules, seat: int) -> int:
    """Return the slot of the strongest weapon that a hero can strike with now, or NONE."""
    player, best = state.players[seat], NONE
    weapons = player.pieces & state.marks[Mark.WEAPON] & ~state.marks[Mark.EXHAUSTED]
    for slot in members(weapons * (not is_marked(state, Mark.CANNOT_STRIKE, seat))):
        is_stronger = best == NONE or state.pieces[slot].atk > state.pieces[best].atk
        if is_stronger and strike_cost(state, rules, seat, slot, False) <= player.ready:
            best = slot
    return best


@jit
def armed_atk(state: State, rules: Rules, slot: int) -> int:
    """Return the ATK that a piece would fight with, assuming that a hero strikes if it can."""
    has_weapons = slot < rules.players and state.players[slot].pieces & state.marks[Mark.WEAPON] != 0
    weapon = best_weapon(state, rules, slot) if has_weapons else NONE
    return combat_atk(state, rules, slot) + (0 if weapon == NONE else max(0, state.pieces[weapon].atk))


@jit
def _shoots(state: State, rules: Rules, slot: int) -> bool:
    """Return whether a piece has long-range, or a weapon whose strike grants it."""
    has_weapons = slot < rules.players and state.players[slot].pieces & state.watchers[When.STRIKE] != 0
    weapon = best_weapon(state, rules, slot) if has_weapons else NONE
    if weapon != NONE:
        card = rules.cards[state.pieces[weapon].card]
        for number in range(card.first_power, card.end_power):
            power = rules.powers[number]
            if power.when == When.STRIKE and has(power.verbs, Verb.GRANT):
                return has(rules.effects[power.first_effect].marks, Mark.LONG_RANGE)
    return is_marked(state, Mark.LONG_RANGE, slot)


@jit_out_of_line
def blow(state: State, rules: Rules, appraisal: Appraisal, dealer: int, victim: int, atk: int) -> int:
    """Return what the victim's side loses by combat damage, and by the armor that it exhausts to stop it."""
    sources = state.players[dealer].pieces & state.marks[Mark.WEAPON] if dealer < rules.players else 0
    is_piercing = state.marks[Mark.UNPREVENTABLE] & (sources | bit(dealer)) != 0
    damage = landing(state, rules, dealer, victim, atk, 1 << Harm.COMBAT | is_piercing << Harm.UNPREVENTABLE)
    wear = appraisal.weights.own_armor_wear if victim == state.turn_seat else appraisal.weights.armor_wear
    return loss(state, rules, appraisal, victim, damage) + max(0, atk - damage) * wear * (victim < rules.players)


@jit_out_of_line
def fight_gain(state: State, rules: Rules, appraisal: Appraisal, attacker: int, atk: int, defender: int) -> int:
    """Return the gain from a combat between two pieces, if nobody protects."""
    back = 0 if _shoots(state, rules, attacker) else armed_atk(state, rules, defender)
    won = blow(state, rules, appraisal, attacker, defender, atk)
    lost = blow(state, rules, appraisal, defender, attacker, back)
    if has(appraisal.friends, attacker):
        return won - lost * appraisal.weights.own_loss_percent // 100
    return won * appraisal.weights.own_loss_percent // 100 - lost


@jit_out_of_line
def attack_gain(state: State, rules: Rules, appraisal: Appraisal, attacker: int, atk: int, defender: int) -> int:
    """Return the gain from an attack, if the other side uses the protector that suits it best."""
    plain = least = fight_gain(state, rules, appraisal, attacker, atk, defender)
    protectors = possible_protectors(state, rules, attacker, defender, state.pieces[defender].seat)
    for protector in members(protectors & ~appraisal.spare):
        gain = fight_gain(state, rules, appraisal, attacker, atk, protector)
        # Drawing a protector out clears the way to a hero that can be finished.
        least = min(least, gain + appraisal.weights.protecting + (plain // 2 if appraisal.prey else 0))
    return least + min(plain - least, appraisal.weights.card) * _PROTECTED_PERCENT // 100


@jit
def _can_ward(state: State, rules: Rules, seat: int) -> bool:
    """Return whether a player has a piece whose last power takes something out of combat."""
    pieces, verbs = state.players[seat].pieces & state.watchers[When.USE], 0
    for slot in members(pieces):
        verbs |= rules.powers[rules.cards[state.pieces[slot].card].end_power - 1].verbs
    return has(verbs, Verb.LEAVE_COMBAT)


@jit_out_of_line
def best_attack(state: State, rules: Rules, appraisal: Appraisal, attacker: int) -> int:
    """Return the gain from a piece's best attack, less what is given up by exhausting it."""
    atk, best = armed_atk(state, rules, attacker), NEVER
    defenders = possible_defenders(state, rules, attacker) if atk > 0 else 0
    for defender in members(defenders & ~appraisal.spare):
        # A protector can only make an attack worse, so in a crowd most defenders are ruled out without one.
        if not appraisal.is_crowded or fight_gain(state, rules, appraisal, attacker, atk, defender) > best:
            best = max(best, attack_gain(state, rules, appraisal, attacker, atk, defender))
    party = state.players[state.pieces[attacker].seat].pieces & state.marks[Mark.ALLY]
    if defenders and state.pieces[attacker].card >= FIRST_EXTRA and count_of(party) > _ARMY:
        return max(1, best)
    weights, protects = appraisal.weights, is_marked(state, Mark.PROTECTOR, attacker)
    guard = weights.on_guard * protects
    if attacker < rules.players:
        guard = weights.hero_on_guard * protects + weights.warding * _can_ward(state, rules, attacker)
        guard += weights.weapon_on_guard * (atk - state.pieces[attacker].atk)
    return best - guard * min(2, count_of(state.marks[Mark.ALLY] & ~appraisal.friends)) if atk > 0 else -1


@jit
def is_proposed(state: State) -> bool:
    """Return whether an attack has been proposed, and both of its pieces are still in play."""
    return state.stage == Stage.PROPOSAL and has(state.in_play, state.attacker) and has(state.in_play, state.defender)


@jit_out_of_line
def attack_worth(state: State, rules: Rules, appraisal: Appraisal, slot: int) -> int:
    """Return the worth of the attack that one of the turn player's pieces would make."""
    atk = armed_atk(state, rules, slot)
    if slot == state.attacker and is_proposed(state):
        return max(0, attack_gain(state, rules, appraisal, slot, atk, state.defender))
    return atk * appraisal.weights.tempo * (1 + 50 * (appraisal.prey != 0))


@jit_out_of_line
def readiness(state: State, rules: Rules, appraisal: Appraisal, slot: int) -> int:
    """Return what being ready is worth to a piece just now, whether or not it is ready."""
    marks, seat = state.marks, state.pieces[slot].seat + 0
    if has(marks[Mark.ARMOR], slot):
        return state.pieces[slot].defense * appraisal.weights.hero_health // 2
    if not has(marks[Mark.HERO] | marks[Mark.ALLY], slot):
        return 0
    if seat != state.turn_seat:
        return appraisal.weights.protecting * (has(marks[Mark.PROTECTOR], slot) and appraisal.attackers != 0)
    is_able = has((~marks[Mark.NEW] | marks[Mark.FEROCITY] | marks[Mark.HERO]) & ~marks[Mark.CANNOT_ATTACK], slot)
    return attack_worth(state, rules, appraisal, slot) if is_able and state.stage < Stage.END else 0

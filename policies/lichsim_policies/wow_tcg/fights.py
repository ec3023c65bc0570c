"""What a combat would come to. Gains are those of the attacker's side."""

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
from lichsim_policies.wow_tcg.outlook import Outlook, landing, loss

NEVER = OUT_OF_THE_QUESTION
_PROTECTED_PERCENT = 15
"""An opponent may not protect, so what an attack threatens still counts for a little."""

_ARMY = 48
"""With more allies than this, a token is better spent on wearing the enemy down than kept."""


@jit_out_of_line
def best_weapon(state: State, rules: Rules, seat: int) -> int:
    """The strongest that the hero can strike with now, or NONE."""
    player, best = state.players[seat], NONE
    weapons = player.pieces & state.marks[Mark.WEAPON] & ~state.marks[Mark.EXHAUSTED]
    for slot in members(weapons * (not is_marked(state, Mark.CANNOT_STRIKE, seat))):
        is_stronger = best == NONE or state.pieces[slot].atk > state.pieces[best].atk
        if is_stronger and strike_cost(state, rules, seat, slot, False) <= player.ready:
            best = slot
    return best


@jit
def armed_atk(state: State, rules: Rules, slot: int) -> int:
    """A hero is taken to strike if it can."""
    has_weapons = slot < rules.players and state.players[slot].pieces & state.marks[Mark.WEAPON] != 0
    weapon = best_weapon(state, rules, slot) if has_weapons else NONE
    return combat_atk(state, rules, slot) + (0 if weapon == NONE else max(0, state.pieces[weapon].atk))


@jit
def _shoots(state: State, rules: Rules, slot: int) -> bool:
    """It has long-range, or a weapon whose strike grants it."""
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
def blow(state: State, rules: Rules, outlook: Outlook, dealer: int, victim: int, atk: int) -> int:
    """What the victim's side loses by combat damage, and by the armor that it takes to stop it."""
    sources = state.players[dealer].pieces & state.marks[Mark.WEAPON] if dealer < rules.players else 0
    is_piercing = state.marks[Mark.UNPREVENTABLE] & (sources | bit(dealer)) != 0
    damage = landing(state, rules, dealer, victim, atk, 1 << Harm.COMBAT | is_piercing << Harm.UNPREVENTABLE)
    wear = outlook.weights.own_armor_wear if victim == state.turn_seat else outlook.weights.armor_wear
    return loss(state, rules, outlook, victim, damage) + max(0, atk - damage) * wear * (victim < rules.players)


@jit_out_of_line
def fight_gain(state: State, rules: Rules, outlook: Outlook, attacker: int, atk: int, defender: int) -> int:
    back = 0 if _shoots(state, rules, attacker) else armed_atk(state, rules, defender)
    won = blow(state, rules, outlook, attacker, defender, atk)
    lost = blow(state, rules, outlook, defender, attacker, back)
    if has(outlook.friends, attacker):
        return won - lost * outlook.weights.own_loss_percent // 100
    return won * outlook.weights.own_loss_percent // 100 - lost


@jit_out_of_line
def attack_gain(state: State, rules: Rules, outlook: Outlook, attacker: int, atk: int, defender: int) -> int:
    """With the protector that would suit the other side best."""
    plain = least = fight_gain(state, rules, outlook, attacker, atk, defender)
    protectors = possible_protectors(state, rules, attacker, defender, state.pieces[defender].seat)
    for protector in members(protectors & ~outlook.spare):
        gain = fight_gain(state, rules, outlook, attacker, atk, protector)
        # Drawing a protector out clears the way to a hero that can be finished.
        least = min(least, gain + outlook.weights.protecting + (plain // 2 if outlook.prey else 0))
    return least + min(plain - least, outlook.weights.card) * _PROTECTED_PERCENT // 100


@jit
def _can_ward(state: State, rules: Rules, seat: int) -> bool:
    pieces, verbs = state.players[seat].pieces & state.watchers[When.USE], 0
    for slot in members(pieces):
        verbs |= rules.powers[rules.cards[state.pieces[slot].card].end_power - 1].verbs
    return has(verbs, Verb.LEAVE_COMBAT)


@jit_out_of_line
def best_attack(state: State, rules: Rules, outlook: Outlook, attacker: int) -> int:
    """Less what is given up by exhausting the attacker."""
    atk, best = armed_atk(state, rules, attacker), NEVER
    defenders = possible_defenders(state, rules, attacker) if atk > 0 else 0
    for defender in members(defenders & ~outlook.spare):
        # A protector can only make an attack worse, so in a crowd most defenders are ruled out without one.
        if not outlook.is_crowded or fight_gain(state, rules, outlook, attacker, atk, defender) > best:
            best = max(best, attack_gain(state, rules, outlook, attacker, atk, defender))
    party = state.players[state.pieces[attacker].seat].pieces & state.marks[Mark.ALLY]
    if defenders and state.pieces[attacker].card >= FIRST_EXTRA and count_of(party) > _ARMY:
        return max(1, best)
    weights, protects = outlook.weights, is_marked(state, Mark.PROTECTOR, attacker)
    guard = weights.on_guard * protects
    if attacker < rules.players:
        guard = weights.hero_on_guard * protects + weights.warding * _can_ward(state, rules, attacker)
        guard += weights.weapon_on_guard * (atk - state.pieces[attacker].atk)
    return best - guard * min(2, count_of(state.marks[Mark.ALLY] & ~outlook.friends)) if atk > 0 else -1


@jit
def is_proposed(state: State) -> bool:
    return state.stage == Stage.PROPOSAL and has(state.in_play, state.attacker) and has(state.in_play, state.defender)


@jit_out_of_line
def attack_worth(state: State, rules: Rules, outlook: Outlook, slot: int) -> int:
    """Of the attack that a piece of the turn player's would make."""
    atk = armed_atk(state, rules, slot)
    if slot == state.attacker and is_proposed(state):
        return max(0, attack_gain(state, rules, outlook, slot, atk, state.defender))
    return atk * outlook.weights.tempo * (1 + 50 * (outlook.prey != 0))


@jit_out_of_line
def readiness(state: State, rules: Rules, outlook: Outlook, slot: int) -> int:
    """What being ready is worth just now, whether or not it is."""
    marks, seat = state.marks, state.pieces[slot].seat + 0
    if has(marks[Mark.ARMOR], slot):
        return state.pieces[slot].defense * outlook.weights.hero_health // 2
    if not has(marks[Mark.HERO] | marks[Mark.ALLY], slot):
        return 0
    if seat != state.turn_seat:
        return outlook.weights.protecting * (has(marks[Mark.PROTECTOR], slot) and outlook.attackers != 0)
    is_able = has((~marks[Mark.NEW] | marks[Mark.FEROCITY] | marks[Mark.HERO]) & ~marks[Mark.CANNOT_ATTACK], slot)
    return attack_worth(state, rules, outlook, slot) if is_able and state.stage < Stage.END else 0

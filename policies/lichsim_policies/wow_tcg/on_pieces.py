"""What one effect on one piece gains for that piece's own side."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import ALL, FIRST_EXTRA, Harm, Mark, Stage, Until, Verb, When
from lichsim.games.wow_tcg.engine.damage import mortals
from lichsim.games.wow_tcg.engine.masks import count_of
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.fights import (
    armed_atk,
    attack_worth,
    best_weapon,
    blow,
    fight_gain,
    is_proposed,
    readiness,
)
from lichsim_policies.wow_tcg.on_keywords import GUARDING, keywords_gain
from lichsim_policies.wow_tcg.on_players import terms_gain
from lichsim_policies.wow_tcg.outlook import Outlook, further_loss, landing
from lichsim_policies.wow_tcg.worth import hand_worth, hero_worth

_DISABLING = 1 << Mark.SILENCED | 1 << Mark.CANNOT_ATTACK | 1 << Mark.CANNOT_READY
_HINDERING = sum(1 << mark for mark in range(Mark.SILENCED, Mark.UNTARGETABLE))
_HOSTILE = sum(1 << verb for verb in (Verb.STALL, Verb.LEAVE_COMBAT, Verb.ADD_TAKEN, Verb.TOLL, Verb.GOAD))
_ONLY_AGAINST_FOES = sum(1 << verb for verb in (Verb.PREVENT_DEALT, Verb.DESTROY, Verb.EXILE, Verb.TO_HAND))
"""On a friend, these are the price of the attachment's other rows."""


@jit
def _remaining(outlook: Outlook, slot: int) -> int:
    """Its worth, or what is left of that if it is going anyway."""
    percent = min(100, outlook.weights.doomed_percent) if has(outlook.doomed, slot) else 100
    return outlook.worth[slot] * percent // 100


@jit
def _removal(state: State, rules: Rules, outlook: Outlook, slot: int) -> int:
    stopped = attack_worth(state, rules, outlook, slot) if slot == state.attacker and is_proposed(state) else 0
    is_in_the_way = outlook.prey != 0 and has(state.marks[Mark.PROTECTOR] & ~outlook.friends, slot)
    return -_remaining(outlook, slot) * (1 + 20 * is_in_the_way) - stopped


@jit
def _is_finished_by(state: State, outlook: Outlook, slot: int, damage: int) -> bool:
    piece = state.pieces[slot]
    return has(mortals(state), slot) and damage + outlook.incoming[slot] >= piece.health - piece.damage


@jit_out_of_line
def harm_gain(state: State, rules: Rules, outlook: Outlook, slot: int, damage: int) -> int:
    piece = state.pieces[slot]
    if not has(mortals(state), slot):
        return 0
    if slot >= rules.players and damage >= piece.health - piece.damage - outlook.incoming[slot] and damage > 0:
        return _removal(state, rules, outlook, slot)
    return -further_loss(state, rules, outlook, slot, damage)


@jit
def _healing(state: State, rules: Rules, outlook: Outlook, slot: int, amount: int) -> int:
    piece, weights = state.pieces[slot], outlook.weights
    amount, health = min(amount, piece.damage), piece.health - piece.damage - outlook.incoming[slot]
    if amount <= 0 or health + amount <= 0:
        return 0
    if slot < rules.players:
        return hero_worth(weights, health + amount) - hero_worth(weights, health)
    return outlook.worth[slot] + 0 if health <= 0 else amount * weights.health * weights.scratch_percent // 100


@jit
def _wielder(state: State, rules: Rules, slot: int) -> int:
    """Who would fight with a piece's ATK, or NONE."""
    seat = state.pieces[slot].seat + 0
    if not is_marked(state, Mark.WEAPON, slot):
        return slot
    return seat if best_weapon(state, rules, seat) == slot else NONE


@jit_out_of_line
def _brief_atk(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, atk: int) -> int:
    fighter = _wielder(state, rules, slot)
    if fighter == NONE:
        return 0
    now = armed_atk(state, rules, fighter)
    atk = max(atk, -now)
    if state.stage == Stage.DEFENSE and state.marks[Mark.ATTACKING] and state.marks[Mark.DEFENDING]:
        is_fighting = has(state.marks[Mark.ATTACKING] | state.marks[Mark.DEFENDING], fighter)
        if not is_fighting or (effect.during != NONE and not is_marked(state, effect.during, fighter)):
            return 0
        other = state.defender + 0 if fighter == state.attacker else state.attacker + 0
        return blow(state, rules, outlook, fighter, other, now + atk) - blow(state, rules, outlook, fighter, other, now)
    if outlook.is_my_turn and has(outlook.attackers, fighter) and effect.during != Mark.DEFENDING:
        return atk * outlook.weights.tempo * (1 + 50 * (outlook.prey != 0))
    return 0


@jit_out_of_line
def lasting_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, amount: int) -> int:
    """Of what an attachment does to its host, always or turn after turn."""
    verb, weights = effect.verb, outlook.weights
    disabled = _remaining(outlook, slot) * weights.disabled_percent // 100
    if verb == Verb.DAMAGE or (verb == Verb.WOUND and amount > 0):
        turns = weights.turns_percent if slot < rules.players else min(weights.turns_percent, 200)
        return harm_gain(state, rules, outlook, slot, max(1, amount) * turns // 100) // (1 + (slot >= rules.players))
    if verb == Verb.CONTROL or verb == Verb.HAND_OVER:
        return -_remaining(outlook, slot)
    if verb == Verb.EXHAUST or (verb == Verb.GRANT and effect.marks & _DISABLING):
        return -disabled * (slot >= rules.players)
    if verb == Verb.BUFF and effect.health < 0 and _is_finished_by(state, outlook, slot, -effect.health):
        return harm_gain(state, rules, outlook, slot, -effect.health)
    if verb == Verb.BUFF:
        atk = effect.atk * (slot >= rules.players or state.players[slot].pieces & state.marks[Mark.WEAPON] != 0)
        saved = -further_loss(state, rules, outlook, slot, -min(effect.health, outlook.incoming[slot]))
        numbers = atk * weights.atk + effect.health * weights.health + effect.defense * weights.defense
        return numbers + saved + (slot >= rules.players) * disabled // 8 * (1 - 2 * (numbers < 0))
    if verb == Verb.PREVENT_TAKEN:
        return -further_loss(state, rules, outlook, slot, -min(amount, outlook.incoming[slot]))
    if has(_ONLY_AGAINST_FOES, verb):
        return -disabled * (slot >= rules.players and not has(outlook.friends, slot))
    if verb == Verb.GIVE and has(rules.cards[effect.card].whens, When.USE):
        return 3 * weights.ongoing
    if effect.marks & GUARDING and not is_marked(state, Mark.PROTECTOR, slot):
        is_fit = (
            slot >= rules.players
            or state.players[slot].pieces & (state.marks[Mark.WEAPON] | state.marks[Mark.ARMOR]) != 0
        )
        return weights.protector + weights.protecting * is_fit
    is_hostile = has(_HOSTILE, verb) or effect.marks & _HINDERING != 0
    return weights.ongoing // 2 * (-1 if is_hostile != (amount < 0 and verb != Verb.WOUND) else 1)


@jit
def _brief_buff(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, times: int) -> int:
    """More health for one turn saves nobody, since the damage outlasts it."""
    gain, seat = _brief_atk(state, rules, outlook, effect, slot, effect.atk * times), state.pieces[slot].seat
    if effect.health < 0 and _is_finished_by(state, outlook, slot, -effect.health * times):
        gain += harm_gain(state, rules, outlook, slot, -effect.health * times)
    if effect.defense and has(state.marks[Mark.ARMOR] & ~state.marks[Mark.EXHAUSTED], slot) and outlook.incoming[seat]:
        gain -= further_loss(state, rules, outlook, seat, -min(effect.defense * times, outlook.incoming[seat]))
    return gain


@jit_out_of_line
def _brief_damage_change(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, amount: int) -> int:
    """Weigh a change to the damage that a piece deals or takes this turn, by what it does to combat."""
    if effect.verb == Verb.ADD_TAKEN:
        if outlook.incoming[slot]:
            return harm_gain(state, rules, outlook, slot, amount)
        attackers = outlook.attackers & state.marks[Mark.ALLY] & ~state.players[state.pieces[slot].seat].pieces
        return -amount * count_of(attackers) * outlook.weights.tempo * (slot < rules.players)
    atk, harm = armed_atk(state, rules, slot), 1 << Harm.COMBAT | 1 << rules.cards[state.pieces[slot].card].harm
    if atk == 0 or effect.harm & ~harm:
        return 0
    change = amount if effect.verb == Verb.ADD_DEALT else -amount
    change = atk * (amount - 1) if effect.verb == Verb.MULTIPLY_DEALT else change
    return _brief_atk(state, rules, outlook, effect, slot, change)


@jit_out_of_line
def _brief_orders(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, amount: int) -> int:
    """Weigh a toll or a goad on a piece that has yet to attack."""
    if not has(outlook.attackers & ~outlook.friends, slot) or slot == state.attacker:
        return 0
    atk = armed_atk(state, rules, slot)
    if effect.verb == Verb.GOAD:
        return min(0, fight_gain(state, rules, outlook, slot, atk, outlook.seat))
    ready = state.players[state.turn_seat].ready
    return -atk * outlook.weights.tempo * min(amount, ready + 1) // (ready + 1)


@jit
def _gift_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int) -> int:
    if has(rules.cards[effect.card].whens, When.USE):
        is_weary = has(state.marks[Mark.EXHAUSTED] | state.marks[Mark.NEW] & state.marks[Mark.ALLY], slot)
        return 1 if is_weary else outlook.weights.ongoing + 0
    return outlook.weights.ongoing * (outlook.is_my_turn and has(outlook.attackers, slot))


@jit_out_of_line
def piece_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, agent: int, slot: int, amount: int) -> int:
    verb, weights, piece = effect.verb, outlook.weights, state.pieces[slot]
    is_exhausted = is_marked(state, Mark.EXHAUSTED, slot)
    if verb == Verb.DAMAGE:
        return harm_gain(state, rules, outlook, slot, landing(state, rules, agent, slot, amount, effect.harm))
    if verb == Verb.WOUND and amount >= 0:
        return harm_gain(state, rules, outlook, slot, amount)
    if verb == Verb.HEAL or verb == Verb.WOUND:
        return _healing(state, rules, outlook, slot, abs(amount))
    if verb == Verb.DESTROY or verb == Verb.EXILE:
        return _removal(state, rules, outlook, slot) * (slot >= rules.players)
    if verb == Verb.TO_HAND:
        held = hand_worth(state, rules, weights, piece.seat, piece.card) if piece.card < FIRST_EXTRA else 0
        return _removal(state, rules, outlook, slot) + min(held, outlook.worth[slot] - 1)
    if verb == Verb.EXHAUST or verb == Verb.READY:
        worth = readiness(state, rules, outlook, slot)
        return worth * is_exhausted if verb == Verb.READY else -worth * (not is_exhausted)
    if verb == Verb.STALL:
        return -armed_atk(state, rules, slot) * weights.tempo * (piece.seat != state.turn_seat or not is_exhausted)
    if verb == Verb.LEAVE_COMBAT:
        if state.stage != Stage.DEFENSE or slot != state.attacker or not state.marks[Mark.DEFENDING]:
            return 0
        return -fight_gain(state, rules, outlook, slot, armed_atk(state, rules, slot), state.defender)
    if verb == Verb.SHIELD or verb == Verb.PREVENT_TAKEN:
        coming = outlook.incoming[slot] * (effect.during == NONE or is_marked(state, effect.during, slot))
        return -further_loss(state, rules, outlook, slot, -min(amount, coming)) * (coming < ALL)
    if verb == Verb.HAND_OVER or (verb == Verb.CONTROL and effect.until >= Until.READIED):
        is_taken = not has(outlook.friends, slot) or verb == Verb.HAND_OVER
        return -_remaining(outlook, slot) * (is_taken and slot >= rules.players)
    if verb == Verb.CONTROL:
        return -readiness(state, rules, outlook, slot) * (not (is_exhausted or has(outlook.friends, slot)))
    if verb == Verb.GIVE:
        return _gift_gain(state, rules, outlook, effect, slot)
    if verb > Verb.CONTROL and effect.until >= Until.READIED and not effect.once:
        return lasting_gain(state, rules, outlook, effect, slot, amount)
    if verb == Verb.BUFF:
        return _brief_buff(state, rules, outlook, effect, slot, amount)
    if verb == Verb.GRANT:
        return keywords_gain(state, rules, outlook, slot, effect.marks)
    if Verb.ADD_DEALT <= verb <= Verb.ADD_TAKEN:
        return _brief_damage_change(state, rules, outlook, effect, slot, amount)
    if verb == Verb.TOLL or verb == Verb.GOAD:
        return _brief_orders(state, rules, outlook, effect, slot, amount)
    if verb == Verb.ADD_COUNTER:
        return weights.defense * ((amount > 0) - (amount < 0))
    return terms_gain(state, rules, outlook, effect, slot, amount) if slot < rules.players else 0

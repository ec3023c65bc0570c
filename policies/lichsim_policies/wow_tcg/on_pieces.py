"""What one effect on one piece gains for that piece's own side."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import has
from lichsim.core.records import NONE
from lichsim.games.wow_tcg.codes import ALL, FIRST_EXTRA, Mark, Stage, Verb
from lichsim.games.wow_tcg.engine.damage import mortals
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.fights import armed_atk, attack_gain, best_weapon, blow, fight_gain
from lichsim_policies.wow_tcg.outlook import Outlook, further_loss, landing, side_of
from lichsim_policies.wow_tcg.worth import hand_worth, hero_worth

_DISABLING = 1 << Mark.SILENCED | 1 << Mark.CANNOT_ATTACK | 1 << Mark.CANNOT_READY


@jit
def _is_proposed(state: State) -> bool:
    return state.stage == Stage.PROPOSAL and has(state.in_play, state.attacker) and has(state.in_play, state.defender)


@jit_out_of_line
def _attack_worth(state: State, rules: Rules, outlook: Outlook, slot: int) -> int:
    """Of the attack that a piece of the turn player's would make."""
    atk = armed_atk(state, rules, slot)
    if slot == state.attacker and _is_proposed(state):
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
    return _attack_worth(state, rules, outlook, slot) if is_able and state.stage < Stage.END else 0


@jit
def _remaining(outlook: Outlook, slot: int) -> int:
    """Its worth, or what is left of that if it is going anyway."""
    percent = min(100, outlook.weights.doomed_percent) if has(outlook.doomed, slot) else 100
    return outlook.worth[slot] * percent // 100


@jit
def _removal(state: State, rules: Rules, outlook: Outlook, slot: int) -> int:
    stopped = _attack_worth(state, rules, outlook, slot) if slot == state.attacker and _is_proposed(state) else 0
    is_in_the_way = outlook.prey != 0 and has(state.marks[Mark.PROTECTOR] & ~outlook.friends, slot)
    return -_remaining(outlook, slot) * (1 + 20 * is_in_the_way) - stopped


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


@jit
def _brief_marks(state: State, rules: Rules, outlook: Outlook, slot: int, marks: int) -> int:
    gain, weights = 0, outlook.weights
    if has(marks, Mark.CANNOT_ATTACK) and has(outlook.attackers, slot):
        gain -= _attack_worth(state, rules, outlook, slot)
    is_waiting = has(state.marks[Mark.NEW] & ~state.marks[Mark.EXHAUSTED] & ~state.marks[Mark.FEROCITY], slot)
    if has(marks, Mark.FEROCITY) and is_waiting and state.pieces[slot].seat == state.turn_seat:
        gain += _attack_worth(state, rules, outlook, slot) * (state.stage == Stage.ACTION)
    is_ready = not is_marked(state, Mark.EXHAUSTED, slot)
    if has(marks, Mark.CANNOT_PROTECT) and is_ready and is_marked(state, Mark.PROTECTOR, slot):
        gain -= readiness(state, rules, outlook, slot) * (state.pieces[slot].seat != state.turn_seat)
    if has(marks, Mark.CANNOT_DRAW) and slot == state.turn_seat and state.stage == Stage.START:
        gain -= weights.card * (not is_marked(state, Mark.CANNOT_DRAW, slot))
    if has(marks, Mark.INDESTRUCTIBLE) and has(outlook.doomed & ~state.marks[Mark.INDESTRUCTIBLE], slot):
        gain += outlook.worth[slot]
    if _is_proposed(state) and side_of(outlook, slot) != side_of(outlook, state.attacker):
        atk = armed_atk(state, rules, state.attacker)
        threat = attack_gain(state, rules, outlook, state.attacker, atk, state.defender)
        if has(marks, Mark.ELUSIVE) and slot == state.defender:
            gain += max(0, threat - atk * weights.tempo)
        if has(marks, Mark.PROTECTOR) and is_ready and not is_marked(state, Mark.PROTECTOR, slot):
            gain += max(0, threat - fight_gain(state, rules, outlook, state.attacker, atk, slot))
    return gain


@jit_out_of_line
def lasting_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, slot: int, amount: int) -> int:
    """Of what an attachment does to its host, always or turn after turn."""
    verb, weights = effect.verb, outlook.weights
    disabled = _remaining(outlook, slot) * weights.disabled_percent // 100
    if verb == Verb.DAMAGE:
        turns = weights.turns_percent if slot < rules.players else min(weights.turns_percent, 200)
        return harm_gain(state, rules, outlook, slot, max(1, amount) * turns // 100) // (1 + (slot >= rules.players))
    if verb == Verb.CONTROL:
        return -_remaining(outlook, slot)
    if verb == Verb.EXHAUST or (verb == Verb.GRANT and effect.marks & _DISABLING):
        return -disabled * (slot >= rules.players)
    if verb == Verb.BUFF:
        atk = effect.atk * (slot >= rules.players or state.players[slot].pieces & state.marks[Mark.WEAPON] != 0)
        saved = -further_loss(state, rules, outlook, slot, -min(effect.health, outlook.incoming[slot]))
        return atk * weights.atk + effect.health * weights.health + saved + (slot >= rules.players) * disabled // 8
    if verb == Verb.PREVENT_TAKEN:
        return -further_loss(state, rules, outlook, slot, -min(amount, outlook.incoming[slot]))
    return 0 if verb == Verb.PREVENT_DEALT or verb == Verb.DESTROY else weights.ongoing // 2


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
    if verb == Verb.BUFF:
        return _brief_atk(state, rules, outlook, effect, slot, effect.atk * amount)
    if verb == Verb.GRANT:
        return _brief_marks(state, rules, outlook, slot, effect.marks)
    if verb == Verb.CONTROL or verb == Verb.HAND_OVER:
        return -_remaining(outlook, slot) * (not has(outlook.friends, slot) or verb == Verb.HAND_OVER)
    if verb == Verb.GIVE:
        return weights.ongoing * (outlook.is_my_turn and has(outlook.attackers, slot))
    if verb == Verb.DISCOUNT:
        return 2 * amount * weights.payment * (outlook.is_my_turn and state.stage == Stage.ACTION)
    if verb == Verb.DISCOUNT_STRIKE:
        return _unaffordable_strike(state, rules, outlook, slot)
    return weights.defense if verb == Verb.ADD_COUNTER else 0


@jit
def _unaffordable_strike(state: State, rules: Rules, outlook: Outlook, seat: int) -> int:
    weapons = state.players[seat % rules.players].pieces & state.marks[Mark.WEAPON] & ~state.marks[Mark.EXHAUSTED]
    is_wanted = weapons != 0 and has(outlook.attackers, seat) and best_weapon(state, rules, seat) == NONE
    return 3 * outlook.weights.tempo * is_wanted

"""Weighs one effect on one piece. Gains are those of that piece's side."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import ALL, FIRST_EXTRA, Harm, Mark, Stage, Until, Verb, When
from lichsim.games.wow_tcg.engine.damage import mortals
from lichsim.games.wow_tcg.engine.masks import count_of
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.appraisal import Appraisal, further_loss, landing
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
from lichsim_policies.wow_tcg.worth import hand_worth, hero_worth

_DISABLING = 1 << Mark.SILENCED | 1 << Mark.CANNOT_ATTACK | 1 << Mark.CANNOT_READY
_HINDERING = sum(1 << mark for mark in range(Mark.SILENCED, Mark.UNTARGETABLE))
_HOSTILE = sum(1 << verb for verb in (Verb.STALL, Verb.LEAVE_COMBAT, Verb.ADD_TAKEN, Verb.TOLL, Verb.GOAD))
_ONLY_AGAINST_FOES = sum(1 << verb for verb in (Verb.PREVENT_DEALT, Verb.DESTROY, Verb.EXILE, Verb.TO_HAND))
"""These verbs count only on an opposing host. On a friend they are the price of the attachment's other rows."""


@jit
def _remaining(appraisal: Appraisal, slot: int) -> int:
    """Return a piece's worth, or only a share of it if the piece is about to leave play anyway."""
    percent = min(100, appraisal.weights.doomed_percent) if has(appraisal.doomed, slot) else 100
    return appraisal.worth[slot] * percent // 100


@jit
def _removal(state: State, rules: Rules, appraisal: Appraisal, slot: int) -> int:
    """Return the gain, which is negative, from a piece leaving play, including any attack that this stops."""
    stopped = attack_worth(state, rules, appraisal, slot) if slot == state.attacker and is_proposed(state) else 0
    is_in_the_way = appraisal.prey != 0 and has(state.marks[Mark.PROTECTOR] & ~appraisal.friends, slot)
    return -_remaining(appraisal, slot) * (1 + 20 * is_in_the_way) - stopped


@jit
def _is_finished_by(state: State, appraisal: Appraisal, slot: int, damage: int) -> bool:
    """Return whether this damage, with what is coming anyway, is fatal to a piece."""
    piece = state.pieces[slot]
    return has(mortals(state), slot) and damage + appraisal.incoming[slot] >= piece.health - piece.damage


@jit_out_of_line
def harm_gain(state: State, rules: Rules, appraisal: Appraisal, slot: int, damage: int) -> int:
    """Return the gain from a piece taking damage that nothing prevents."""
    piece = state.pieces[slot]
    if not has(mortals(state), slot):
        return 0
    if slot >= rules.players and damage >= piece.health - piece.damage - appraisal.incoming[slot] and damage > 0:
        return _removal(state, rules, appraisal, slot)
    return -further_loss(state, rules, appraisal, slot, damage)


@jit
def _healing(state: State, rules: Rules, appraisal: Appraisal, slot: int, amount: int) -> int:
    """Return the gain from healing a piece. It is 0 if the piece would still not survive what is coming."""
    piece, weights = state.pieces[slot], appraisal.weights
    amount, health = min(amount, piece.damage), piece.health - piece.damage - appraisal.incoming[slot]
    if amount <= 0 or health + amount <= 0:
        return 0
    if slot < rules.players:
        return hero_worth(weights, health + amount) - hero_worth(weights, health)
    return appraisal.worth[slot] + 0 if health <= 0 else amount * weights.health * weights.scratch_percent // 100


@jit
def _wielder(state: State, rules: Rules, slot: int) -> int:
    """Return the slot that would fight with a piece's ATK: the piece itself, or a best weapon's hero, or NONE."""
    seat = state.pieces[slot].seat + 0
    if not is_marked(state, Mark.WEAPON, slot):
        return slot
    return seat if best_weapon(state, rules, seat) == slot else NONE


@jit_out_of_line
def _brief_atk(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int, atk: int) -> int:
    """Return the gain from changing a piece's ATK for this turn."""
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
        return blow(state, rules, appraisal, fighter, other, now + atk) - blow(
            state, rules, appraisal, fighter, other, now
        )
    if appraisal.is_my_turn and has(appraisal.attackers, fighter) and effect.during != Mark.DEFENDING:
        return atk * appraisal.weights.tempo * (1 + 50 * (appraisal.prey != 0))
    return 0


@jit_out_of_line
def lasting_gain(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int, amount: int) -> int:
    """Return the gain from an effect that stays on a piece, or that comes back turn after turn."""
    verb, weights = effect.verb, appraisal.weights
    disabled = _remaining(appraisal, slot) * weights.disabled_percent // 100
    if verb == Verb.DAMAGE or (verb == Verb.WOUND and amount > 0):
        turns = weights.turns_percent if slot < rules.players else min(weights.turns_percent, 200)
        return harm_gain(state, rules, appraisal, slot, max(1, amount) * turns // 100) // (1 + (slot >= rules.players))
    if verb == Verb.CONTROL or verb == Verb.HAND_OVER:
        return -_remaining(appraisal, slot)
    if verb == Verb.EXHAUST or (verb == Verb.GRANT and effect.marks & _DISABLING):
        return -disabled * (slot >= rules.players)
    if verb == Verb.BUFF and effect.health < 0 and _is_finished_by(state, appraisal, slot, -effect.health):
        return harm_gain(state, rules, appraisal, slot, -effect.health)
    if verb == Verb.BUFF:
        atk = effect.atk * (slot >= rules.players or state.players[slot].pieces & state.marks[Mark.WEAPON] != 0)
        saved = -further_loss(state, rules, appraisal, slot, -min(effect.health, appraisal.incoming[slot]))
        numbers = atk * weights.atk + effect.health * weights.health + effect.defense * weights.defense
        return numbers + saved + (slot >= rules.players) * disabled // 8 * (1 - 2 * (numbers < 0))
    if verb == Verb.PREVENT_TAKEN:
        return -further_loss(state, rules, appraisal, slot, -min(amount, appraisal.incoming[slot]))
    if has(_ONLY_AGAINST_FOES, verb):
        return -disabled * (slot >= rules.players and not has(appraisal.friends, slot))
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
def _brief_buff(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int, times: int) -> int:
    """Return the gain from a buff for this turn. More health saves nobody, since the damage outlasts it."""
    gain, seat = _brief_atk(state, rules, appraisal, effect, slot, effect.atk * times), state.pieces[slot].seat
    if effect.health < 0 and _is_finished_by(state, appraisal, slot, -effect.health * times):
        gain += harm_gain(state, rules, appraisal, slot, -effect.health * times)
    if (
        effect.defense
        and has(state.marks[Mark.ARMOR] & ~state.marks[Mark.EXHAUSTED], slot)
        and appraisal.incoming[seat]
    ):
        gain -= further_loss(state, rules, appraisal, seat, -min(effect.defense * times, appraisal.incoming[seat]))
    return gain


@jit_out_of_line
def _brief_damage_change(
    state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int, amount: int
) -> int:
    """Weigh a change to the damage that a piece deals or takes this turn, by what it does to combat."""
    if effect.verb == Verb.ADD_TAKEN:
        if appraisal.incoming[slot]:
            return harm_gain(state, rules, appraisal, slot, amount)
        attackers = appraisal.attackers & state.marks[Mark.ALLY] & ~state.players[state.pieces[slot].seat].pieces
        return -amount * count_of(attackers) * appraisal.weights.tempo * (slot < rules.players)
    atk, harm = armed_atk(state, rules, slot), 1 << Harm.COMBAT | 1 << rules.cards[state.pieces[slot].card].harm
    if atk == 0 or effect.harm & ~harm:
        return 0
    change = amount if effect.verb == Verb.ADD_DEALT else -amount
    change = atk * (amount - 1) if effect.verb == Verb.MULTIPLY_DEALT else change
    return _brief_atk(state, rules, appraisal, effect, slot, change)


@jit_out_of_line
def _brief_orders(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int, amount: int) -> int:
    """Weigh a toll or a goad on a piece that has yet to attack."""
    if not has(appraisal.attackers & ~appraisal.friends, slot) or slot == state.attacker:
        return 0
    atk = armed_atk(state, rules, slot)
    if effect.verb == Verb.GOAD:
        return min(0, fight_gain(state, rules, appraisal, slot, atk, appraisal.seat))
    ready = state.players[state.turn_seat].ready
    return -atk * appraisal.weights.tempo * min(amount, ready + 1) // (ready + 1)


@jit
def _gift_gain(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, slot: int) -> int:
    """Return the gain from giving a piece a gift."""
    if has(rules.cards[effect.card].whens, When.USE):
        cannot_activate = has(state.marks[Mark.EXHAUSTED] | state.marks[Mark.NEW] & state.marks[Mark.ALLY], slot)
        return 1 if cannot_activate else appraisal.weights.ongoing + 0
    return appraisal.weights.ongoing * (appraisal.is_my_turn and has(appraisal.attackers, slot))


@jit_out_of_line
def piece_gain(
    state: State, rules: Rules, appraisal: Appraisal, effect: Effect, agent: int, slot: int, amount: int
) -> int:
    """Return the gain from doing a row to a piece. `agent` is the slot that deals any damage."""
    verb, weights, piece = effect.verb, appraisal.weights, state.pieces[slot]
    is_exhausted = is_marked(state, Mark.EXHAUSTED, slot)
    if verb == Verb.DAMAGE:
        return harm_gain(state, rules, appraisal, slot, landing(state, rules, agent, slot, amount, effect.harm))
    if verb == Verb.WOUND and amount >= 0:
        return harm_gain(state, rules, appraisal, slot, amount)
    if verb == Verb.HEAL or verb == Verb.WOUND:
        return _healing(state, rules, appraisal, slot, abs(amount))
    if verb == Verb.DESTROY or verb == Verb.EXILE:
        return _removal(state, rules, appraisal, slot) * (slot >= rules.players)
    if verb == Verb.TO_HAND:
        held = hand_worth(state, rules, weights, piece.seat, piece.card) if piece.card < FIRST_EXTRA else 0
        return _removal(state, rules, appraisal, slot) + min(held, appraisal.worth[slot] - 1)
    if verb == Verb.EXHAUST or verb == Verb.READY:
        worth = readiness(state, rules, appraisal, slot)
        return worth * is_exhausted if verb == Verb.READY else -worth * (not is_exhausted)
    if verb == Verb.STALL:
        return -armed_atk(state, rules, slot) * weights.tempo * (piece.seat != state.turn_seat or not is_exhausted)
    if verb == Verb.LEAVE_COMBAT:
        if state.stage != Stage.DEFENSE or slot != state.attacker or not state.marks[Mark.DEFENDING]:
            return 0
        return -fight_gain(state, rules, appraisal, slot, armed_atk(state, rules, slot), state.defender)
    if verb == Verb.SHIELD or verb == Verb.PREVENT_TAKEN:
        coming = appraisal.incoming[slot] * (effect.during == NONE or is_marked(state, effect.during, slot))
        return -further_loss(state, rules, appraisal, slot, -min(amount, coming)) * (coming < ALL)
    if verb == Verb.HAND_OVER or (verb == Verb.CONTROL and effect.until >= Until.READIED):
        is_taken = not has(appraisal.friends, slot) or verb == Verb.HAND_OVER
        return -_remaining(appraisal, slot) * (is_taken and slot >= rules.players)
    if verb == Verb.CONTROL:
        return -readiness(state, rules, appraisal, slot) * (not (is_exhausted or has(appraisal.friends, slot)))
    if verb == Verb.GIVE:
        return _gift_gain(state, rules, appraisal, effect, slot)
    if verb > Verb.CONTROL and effect.until >= Until.READIED and not effect.once:
        return lasting_gain(state, rules, appraisal, effect, slot, amount)
    if verb == Verb.BUFF:
        return _brief_buff(state, rules, appraisal, effect, slot, amount)
    if verb == Verb.GRANT:
        return keywords_gain(state, rules, appraisal, slot, effect.marks)
    if Verb.ADD_DEALT <= verb <= Verb.ADD_TAKEN:
        return _brief_damage_change(state, rules, appraisal, effect, slot, amount)
    if verb == Verb.TOLL or verb == Verb.GOAD:
        return _brief_orders(state, rules, appraisal, effect, slot, amount)
    if verb == Verb.ADD_COUNTER:
        return weights.defense * ((amount > 0) - (amount < 0))
    return terms_gain(state, rules, appraisal, effect, slot, amount) if slot < rules.players else 0

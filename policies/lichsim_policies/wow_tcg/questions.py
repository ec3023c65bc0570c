"""Weighs the answers to every question but priority."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Ask, Kind, Mark, Verb, Zone
from lichsim.games.wow_tcg.engine.masks import bit, first_of
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import holds, scope_from, scope_of
from lichsim.games.wow_tcg.engine.state import Action, State
from lichsim_policies.wow_tcg.appraisal import Appraisal
from lichsim_policies.wow_tcg.auctions import most_to_bid
from lichsim_policies.wow_tcg.fights import armed_atk, attack_gain, fight_gain
from lichsim_policies.wow_tcg.plays import x_gain
from lichsim_policies.wow_tcg.powers import aim_gain, item_gain, row_gain, rows_gain
from lichsim_policies.wow_tcg.prospects import worth_in_hand
from lichsim_policies.wow_tcg.worth import hand_worth

_CHEAP = 3


@jit
def _mulligan_gain(state: State, rules: Rules, appraisal: Appraisal) -> int:
    """Return the gain from a mulligan. A hand is kept if it has enough quests and early plays."""
    hand, quests, early = state.players[appraisal.seat].piles[Zone.HAND], 0, 0
    kinds = hand.kinds
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        card = rules.cards[appraisal.seat * SPAN + kind]
        quests += hand.copies[kind] * has(card.marks, Mark.QUEST)
        is_useful = hand_worth(state, rules, appraisal.weights, appraisal.seat, appraisal.seat * SPAN + kind) > 0
        early += hand.copies[kind] * (card.stays and card.cost <= _CHEAP and is_useful)
    return appraisal.weights.opening_cards - 10 * (min(quests, 2) + min(early, 3))


@jit
def _armor_gain(state: State, slot: int) -> int:
    """Score an armor, so that the smallest that stops all the damage wins, or else the largest."""
    amount, defense = state.packets[state.next_packet].amount, state.pieces[slot].defense
    return 100 * min(amount, defense) - max(0, min(99, defense - amount))


@jit
def _choice_gain(state: State, rules: Rules, appraisal: Appraisal, item: int) -> int:
    """Score one target or choice of the current row. A tie goes against an opposing piece."""
    link, row = state.link, state.work.row + 0
    effect, power = rules.effects[row], rules.powers[link.power]
    selector = rules.selectors[effect.target if state.asking == Ask.TARGET else effect.on]
    if selector.zone != Zone.PLAY:
        return item_gain(state, rules, appraisal, row, item)
    scope = scope_of(link, appraisal.seat)
    # Targets come before costs, and an amount may depend on what will be given up.
    for cost in range(power.first, power.first_effect if state.asking == Ask.TARGET else 0):
        picked = row_gain(state, rules, appraisal, link.card, cost, cost + 1, scope, 0)[1]
        if picked:
            scope = scope_from(link.seat, link.source, link.it, first_of(picked), NONE, NONE, link.x, link.done)
    gain = aim_gain(state, rules, appraisal, link.card, row, power.end, scope, item)
    if row < power.first_effect or effect.verb == Verb.PICK:
        # What follows may depend on the pick, as on the ATK of an ally that is given up.
        scope = scope_from(link.seat, link.source, bit(item), item, link.doer, link.victim, link.x, link.done)
        gain += rows_gain(state, rules, appraisal, link.card, row + 1, power.end, scope)
    return 2 * gain + (not has(appraisal.friends, item))


@jit
def _optional_gain(state: State, rules: Rules, appraisal: Appraisal, is_accepted: bool) -> int:
    """Return the gain from accepting or declining an optional row. Declining may bring on the next row."""
    link, row, end = state.link, state.work.row + 0, rules.powers[state.link.power].end
    scope = scope_from(
        appraisal.seat, link.source, link.it, link.picked, link.doer, link.victim, link.x, is_accepted + 0
    )
    gain = rows_gain(state, rules, appraisal, link.card, row, row + 1, scope) if is_accepted else 0
    effect = rules.effects[row]
    if effect.verb == Verb.REPEAT:
        first = rules.powers[link.power].first_effect
        return rows_gain(state, rules, appraisal, link.card, first, row, scope) if is_accepted else 0
    if is_accepted and not gain:
        is_paying = effect.verb == Verb.PAY or effect.verb == Verb.DISCARD
        gain = -effect.amount * appraisal.weights.card if is_paying else 1
    if row + 1 < end and holds(state, rules, rules.effects[row + 1].tests, scope):
        next_scope = scope_from(
            link.seat, link.source, link.it, link.picked, link.doer, link.victim, link.x, scope.done
        )
        gain += rows_gain(state, rules, appraisal, link.card, row + 1, end, next_scope)
    return gain


@jit
def _trigger_gain(state: State, rules: Rules, appraisal: Appraisal) -> int:
    """Return the gain from accepting an optional triggered power."""
    link, power = state.link, rules.powers[state.link.power]
    scope = scope_of(link, link.seat)
    subject = rules.effects[power.first_effect].on
    if link.target_count == 0 or subject == NONE or rules.selectors[subject].zone != Zone.PLAY:
        return rows_gain(state, rules, appraisal, link.card, power.first, power.end, scope) + 1
    row = power.first_effect + link.target_rows[0]
    if link.targets[0] == NONE or rules.selectors[rules.effects[row].target].zone != Zone.PLAY:
        return 1
    return aim_gain(state, rules, appraisal, link.card, row, power.end, scope, link.targets[0])


@jit_out_of_line
def answer_gain(state: State, rules: Rules, appraisal: Appraisal, action: Action) -> int:
    """Return the score of one answer to the current question."""
    asking, item, link = state.asking, action.item + 0, state.link
    if asking == Ask.PROTECTOR:
        atk, defender = armed_atk(state, rules, state.attacker), state.defender + 0 if item == NONE else item
        cost = appraisal.weights.protecting * (item != NONE and appraisal.attackers & ~state.marks[Mark.HERO] != 0)
        return -fight_gain(state, rules, appraisal, state.attacker, atk, defender) - cost
    if asking == Ask.MAY_DO:
        return _optional_gain(state, rules, appraisal, action.kind == Kind.ACCEPT)
    if action.kind == Kind.PASS:
        return 0
    if asking == Ask.DEFENDER:
        return attack_gain(state, rules, appraisal, state.attacker, armed_atk(state, rules, state.attacker), item)
    if asking == Ask.TARGET or asking == Ask.CHOICE:
        return _choice_gain(state, rules, appraisal, item)
    if asking == Ask.X:
        return x_gain(state, rules, appraisal, link.source, link.card, link.power, item)
    if asking == Ask.MAY_USE:
        return _trigger_gain(state, rules, appraisal)
    if asking == Ask.ARMOR:
        return _armor_gain(state, item)
    if asking == Ask.SURPLUS:
        return -appraisal.worth[item] - (item == state.subject)
    if asking == Ask.DISCARD:
        return -worth_in_hand(state, rules, appraisal, item)
    if asking == Ask.DRAW:
        return worth_in_hand(state, rules, appraisal, item)
    if asking == Ask.BID:
        return -abs(item - most_to_bid(state, rules, appraisal, link.card, appraisal.seat))
    if asking == Ask.TIE or asking == Ask.KEEP:
        return has(appraisal.friends, item) + 0
    if asking == Ask.MULLIGAN:
        return _mulligan_gain(state, rules, appraisal)
    # A piece that may stay exhausted does so while an effect of its own lasts.
    for place in range(state.lasting_count):
        if state.standings[place].source == state.subject and state.standings[place].pieces:
            return -1
    return 1

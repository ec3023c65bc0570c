"""What it gains to play a card, use a power or complete a quest, less all that is given up but the resources."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import has
from lichsim.core.records import NONE
from lichsim.games.wow_tcg.codes import Kind, Mark, Stage, When, Zone
from lichsim.games.wow_tcg.engine.costs import first_x, price
from lichsim.games.wow_tcg.engine.machine import card_with_power
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import plain_scope
from lichsim.games.wow_tcg.engine.state import Action, State
from lichsim.games.wow_tcg.engine.upkeep import rivals_for_room
from lichsim_policies.wow_tcg.fights import NEVER
from lichsim_policies.wow_tcg.on_pieces import readiness
from lichsim_policies.wow_tcg.outlook import Outlook
from lichsim_policies.wow_tcg.powers import rows_gain
from lichsim_policies.wow_tcg.worth import hand_worth, printed_worth

_LARGEST_X = 12


@jit
def _entering_gain(state: State, rules: Rules, outlook: Outlook, number: int) -> int:
    card, weights = rules.cards[number], outlook.weights
    gain = 0 if card.attaches else printed_worth(weights, card)
    others = state.players[outlook.seat].pieces & state.marks[Mark.ABILITY]
    for other in members(others):
        gain = gain * weights.twin_percent // 100 if state.pieces[other].card == number else gain
    if has(card.marks, Mark.FEROCITY) and outlook.is_my_turn:
        gain += card.atk * weights.tempo * (1 + 50 * (outlook.prey != 0))
    if has(card.marks, Mark.PROTECTOR) and state.stage == Stage.PROPOSAL:
        gain += weights.protecting
    for power in range(card.first_power, card.end_power if has(card.whens, When.ENTER) else 0):
        own = rules.powers[power]
        if own.when == When.ENTER and own.doer != NONE and not rules.selectors[own.doer].side:
            extra = rows_gain(state, rules, outlook, number, own.first, own.end, plain_scope(outlook.seat, NONE, 0))
            gain += max(0, extra) if own.may else extra
    rivals, least = rivals_for_room(state, rules, number, outlook.seat, NONE), -NEVER
    for rival in members(rivals):
        least = min(least, outlook.worth[rival])
    return gain - least * (least != -NEVER)


@jit_out_of_line
def _gain_at(state: State, rules: Rules, outlook: Outlook, source: int, card: int, number: int, x: int) -> int:
    power, weights, seat = rules.powers[number], outlook.weights, outlook.seat
    gain = rows_gain(state, rules, outlook, card, power.first, power.end, plain_scope(seat, source, x))
    if power.when == When.PLAY:
        gain += _entering_gain(state, rules, outlook, card) if rules.cards[card].stays else 0
        is_hand_full = state.players[seat].piles[Zone.HAND].total > rules.hand_limit
        gain -= hand_worth(state, rules, weights, seat, card) * weights.spent_percent // 100 * (not is_hand_full)
    elif source == NONE:
        gain -= weights.resource * (power.goes_to != NONE) * (1 + (state.players[seat].resources < 6)) + weights.quest
    else:
        gain -= weights.hero_power * power.flip + (readiness(state, rules, outlook, source) if power.activate else 0)
    return gain


@jit_out_of_line
def play_gain(state: State, rules: Rules, outlook: Outlook, action: Action) -> tuple[int, int]:
    """At the best X. Also returns the price."""
    source = action.item + 0 if action.kind == Kind.USE else NONE
    card = action.item + 0 if source == NONE else card_with_power(state, rules, source, action.power)
    power, seat, best, best_price = rules.powers[action.power], outlook.seat, NEVER, 0
    x = first_x(state, rules, seat, source, card, power, 0) if power.has_x else 0
    while x != NONE:
        cost = price(state, rules, seat, card, power, x, False)
        gain = x_gain(state, rules, outlook, source, card, action.power, x)
        best, best_price = (gain, cost) if gain > best else (best, best_price)
        x = first_x(state, rules, seat, source, card, power, x + 1) if power.has_x and x < _LARGEST_X else NONE
    return best, best_price


@jit
def x_gain(state: State, rules: Rules, outlook: Outlook, source: int, card: int, number: int, x: int) -> int:
    cost = price(state, rules, outlook.seat, card, rules.powers[number], x, False)
    return _gain_at(state, rules, outlook, source, card, number, x) - cost * outlook.weights.payment

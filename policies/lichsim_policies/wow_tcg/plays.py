"""Weighs playing a card, using a power or completing a quest, less everything that is given up for it."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Kind, Mark, Ref, Stage, Verb, When, Zone
from lichsim.games.wow_tcg.engine.costs import first_x, price
from lichsim.games.wow_tcg.engine.masks import first_of, members
from lichsim.games.wow_tcg.engine.rules import Power, Rules
from lichsim.games.wow_tcg.engine.selection import amount_of, plain_scope, select
from lichsim.games.wow_tcg.engine.state import Action, State
from lichsim.games.wow_tcg.engine.state_machine import card_with_power
from lichsim.games.wow_tcg.engine.upkeep import rivals_for_room
from lichsim_policies.wow_tcg.adjustments import PLAYING, USING
from lichsim_policies.wow_tcg.appraisal import Appraisal
from lichsim_policies.wow_tcg.fights import NEVER, readiness
from lichsim_policies.wow_tcg.powers import rows_gain
from lichsim_policies.wow_tcg.prospects import is_too_slow, worth_in_hand, worth_in_play
from lichsim_policies.wow_tcg.worth import adjustment

_LARGEST_X = 12
_MOST_FACES = 6
_FEW_RESOURCES = 4
_SPARE_RESOURCES = 8
"""With this many resources, a player can give one up and still pay for nearly any card."""


@jit
def _entering_gain(state: State, rules: Rules, appraisal: Appraisal, number: int) -> int:
    """Return the gain from a card entering play, less the worth of any piece that must make room for it."""
    card, weights = rules.cards[number], appraisal.weights
    gain = 0 if card.attaches else worth_in_play(state, rules, appraisal, number)
    others = state.players[appraisal.seat].pieces & state.marks[Mark.ABILITY]
    for other in members(others):
        gain = gain * weights.twin_percent // 100 if state.pieces[other].card == number else gain
    if has(card.marks, Mark.FEROCITY) and appraisal.is_my_turn:
        gain += card.atk * weights.tempo * (1 + 50 * (appraisal.prey != 0))
    if has(card.marks, Mark.PROTECTOR) and state.stage == Stage.PROPOSAL:
        gain += weights.protecting
    for power in range(card.first_power, card.end_power if has(card.whens, When.ENTER) else 0):
        trigger = rules.powers[power]
        if trigger.when == When.ENTER and trigger.doer != NONE and not rules.selectors[trigger.doer].side:
            extra = rows_gain(
                state, rules, appraisal, number, trigger.first, trigger.end, plain_scope(appraisal.seat, NONE, 0)
            )
            gain += max(0, extra) if trigger.may else extra
    rivals, least = rivals_for_room(state, rules, number, appraisal.seat, NONE), -NEVER
    for rival in members(rivals):
        least = min(least, appraisal.worth[rival])
    return gain - least * (least != -NEVER)


@jit
def _rolled_gain(state: State, rules: Rules, appraisal: Appraisal, source: int, card: int, power: Power) -> int:
    """Return the mean gain over the faces of the die, or over some of them if there are many."""
    faces, total = 1, 0
    for row in range(power.first_effect, power.end):
        if rules.effects[row].verb == Verb.ROLL:
            faces = max(1, amount_of(state, rules, rules.effects[row], plain_scope(appraisal.seat, source, 0)))
    tries = min(faces, _MOST_FACES)
    for place in range(tries):
        scope = plain_scope(appraisal.seat, source, 1 + (2 * place + 1) * faces // (2 * tries))
        total += rows_gain(state, rules, appraisal, card, power.first, power.end, scope)
    return total // tries


@jit
def _gifts_gain(state: State, rules: Rules, appraisal: Appraisal, power: Power, source: int) -> int:
    """Return what it gains to use, at once, a power that one of the player's pieces is about to be given."""
    seat, best = appraisal.seat, 0
    able = state.players[seat].pieces & ~state.marks[Mark.EXHAUSTED] & ~(state.marks[Mark.NEW] & state.marks[Mark.ALLY])
    for row in range(power.first_effect, power.end):
        effect = rules.effects[row]
        takers = able & select(state, rules, effect.on, plain_scope(seat, source, 0)) if effect.verb == Verb.GIVE else 0
        if takers:
            gift, scope = rules.cards[effect.card], plain_scope(seat, first_of(takers), 0)
            for number in range(gift.first_power, gift.end_power):
                gift_power = rules.powers[number]
                if gift_power.when == When.USE and gift_power.pay + appraisal.price <= state.players[seat].ready:
                    best = max(
                        best, rows_gain(state, rules, appraisal, effect.card, gift_power.first, gift_power.end, scope)
                    )
    return best


@jit
def _is_single_use(state: State, rules: Rules, source: int, power: Power) -> bool:
    """Return whether an item is good for nothing but a power that uses it up, so that little is lost with it."""
    card, is_spent = rules.cards[state.pieces[source].card], power.goes_to != NONE
    for row in range(power.first, power.first_effect):
        effect = rules.effects[row]
        is_spent |= effect.verb == Verb.DESTROY and rules.selectors[effect.on].ref == Ref.SELF
    return is_spent and has(card.marks, Mark.ITEM) and card.whens == 1 << When.USE | 1 << When.PLAY


@jit
def _need_of_a_resource(state: State, rules: Rules, seat: int) -> int:
    """Return how much a player would miss one resource, from 0 to 2. With nothing to spend it on, a card is better."""
    player, total = state.players[seat], 0
    for kind in members(player.piles[Zone.HAND].kinds):
        total += rules.cards[seat * SPAN + kind].cost * player.piles[Zone.HAND].copies[kind]
    if total < player.resources and player.resources > _FEW_RESOURCES:
        return 0
    return (player.resources < _SPARE_RESOURCES) + (player.resources <= _FEW_RESOURCES + 1)


@jit_out_of_line
def _gain_at(state: State, rules: Rules, appraisal: Appraisal, source: int, card: int, number: int, x: int) -> int:
    """Return the gain from the power `number` with this X, less every cost but the resources."""
    power, weights, seat = rules.powers[number], appraisal.weights, appraisal.seat
    if has(power.verbs, Verb.ROLL):
        gain = _rolled_gain(state, rules, appraisal, source, card, power)
    else:
        gain = rows_gain(state, rules, appraisal, card, power.first, power.end, plain_scope(seat, source, x))
    gain += _gifts_gain(state, rules, appraisal, power, source) if has(power.verbs, Verb.GIVE) else 0
    extra = adjustment(weights, rules.cards[card], PLAYING if power.when == When.PLAY else USING)
    extra = min(0, extra) if is_too_slow(state, rules, appraisal, rules.cards[card]) else extra
    # What would do nothing here, or harm, is no better for being good elsewhere.
    gain += extra if extra < 0 or gain > 0 or (power.when == When.PLAY and rules.cards[card].stays) else 0
    if power.when == When.PLAY:
        gain += _entering_gain(state, rules, appraisal, card) if rules.cards[card].stays else 0
        is_hand_full = state.players[seat].piles[Zone.HAND].total > rules.hand_limit
        gain -= worth_in_hand(state, rules, appraisal, card) * weights.spent_percent // 100 * (not is_hand_full)
    elif source == NONE:
        gain -= weights.resource * _need_of_a_resource(state, rules, seat) if power.goes_to != NONE else 0
        # Resources that are still ready at the end of an opponent's turn have no other use.
        is_last_call = state.stage == Stage.END and not appraisal.is_my_turn
        gain -= max(gain // 2, weights.payment) if is_last_call and gain < weights.quest else weights.quest
    else:
        gain -= weights.hero_power * power.flip + (readiness(state, rules, appraisal, source) if power.activate else 0)
        gain -= appraisal.worth[source] * (power.goes_to != NONE)
        gain += appraisal.worth[source] * 3 // 4 * _is_single_use(state, rules, source, power)
    return gain


@jit_out_of_line
def play_gain(state: State, rules: Rules, appraisal: Appraisal, action: Action) -> tuple[int, int]:
    """Return the gain from an action at its best X, and its price in resources."""
    source = action.item + 0 if action.kind == Kind.USE else NONE
    card = action.item + 0 if source == NONE else card_with_power(state, rules, source, action.power)
    power, seat, best, best_price = rules.powers[action.power], appraisal.seat, NEVER, 0
    x = first_x(state, rules, seat, source, card, power, 0) if power.has_x else 0
    while x != NONE:
        cost = price(state, rules, seat, card, power, x, False)
        gain = x_gain(state, rules, appraisal, source, card, action.power, x)
        best, best_price = (gain, cost) if gain > best else (best, best_price)
        x = first_x(state, rules, seat, source, card, power, x + 1) if power.has_x and x < _LARGEST_X else NONE
    return best, best_price


@jit
def x_gain(state: State, rules: Rules, appraisal: Appraisal, source: int, card: int, number: int, x: int) -> int:
    """Return the gain from the power `number` with this X, with a small charge for each resource."""
    cost = appraisal.price = price(state, rules, appraisal.seat, card, rules.powers[number], x, False)
    return _gain_at(state, rules, appraisal, source, card, number, x) - cost * appraisal.weights.payment

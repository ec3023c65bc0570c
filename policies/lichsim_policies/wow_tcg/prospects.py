"""Values a card in hand for this very position, where its cost alone would mislead."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Mark, Ref, Verb, When, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Card, Power, Rules
from lichsim.games.wow_tcg.engine.selection import amount_of, holds, plain_scope, select
from lichsim.games.wow_tcg.engine.state import State
from lichsim_policies.wow_tcg.appraisal import Appraisal, side_of
from lichsim_policies.wow_tcg.on_pieces import lasting_gain
from lichsim_policies.wow_tcg.powers import rows_gain
from lichsim_policies.wow_tcg.worth import body_worth, hand_worth, printed_worth

_TURNS_COUNTED = 4
"""A power that comes every turn is counted this many times."""
_EARLY_RESOURCES = 3
_SWARM_PERCENT = 20
"""A deck is a swarm if more than this share of it is allies that cost 1 or less."""
_ALWAYS_THERE = 1 << Mark.HERO | 1 << Mark.ALLY


@jit
def _static_gain(state: State, rules: Rules, appraisal: Appraisal, card: Card, power: Power) -> int:
    """Return what a static power would gain with the pieces that are in play now."""
    scope, weights, total = plain_scope(appraisal.seat, NONE, 0), appraisal.weights, 0
    for row in range(power.first_effect, power.end):
        effect = rules.effects[row]
        amount = amount_of(state, rules, effect, scope)
        if effect.verb == Verb.BUFF and rules.selectors[effect.on].ref == Ref.SELF and has(card.marks, Mark.ALLY):
            grown = body_worth(weights, card.atk + effect.atk * amount, card.health + effect.health * amount)
            total += grown - body_worth(weights, card.atk, card.health)
        for slot in members(select(state, rules, effect.on, scope)):
            total += side_of(appraisal, slot) * lasting_gain(state, rules, appraisal, effect, slot, amount)
    return total


@jit_out_of_line
def _powers_gain(state: State, rules: Rules, appraisal: Appraisal, number: int, usual: int) -> int:
    """Weigh the lasting powers of a card that is not in play yet. Those that wait for an occasion get `usual`."""
    card, scope, total = rules.cards[number], plain_scope(appraisal.seat, NONE, 0), 0
    for place in range(card.first_power, card.end_power):
        power = rules.powers[place]
        if power.when == When.PLAY or has(power.verbs, Verb.CONCEDE) or not holds(state, rules, power.tests, scope):
            continue
        first = rules.effects[power.first_effect]
        if usual and power.when == When.START and first.verb == Verb.DISCARD and first.may:
            # A card that takes cards from the hand each turn is worth that only to save the hero.
            return usual * has(appraisal.doomed, appraisal.seat)
        if power.when == When.STATIC:
            total += _static_gain(state, rules, appraisal, card, power)
        elif usual and (power.when == When.START or power.when == When.END):
            total += _TURNS_COUNTED * rows_gain(state, rules, appraisal, number, power.first, power.end, scope)
        else:
            total += usual if power.when == When.USE else min(usual // 2, 2 * appraisal.weights.ongoing)
    return total


@jit
def _is_rushed(state: State, appraisal: Appraisal) -> bool:
    """Return whether it is early in the game, and the opposing allies have more ATK than the friendly ones."""
    lead = 0
    for slot in members(state.marks[Mark.ALLY]):
        lead += side_of(appraisal, slot) * state.pieces[slot].atk
    return lead < 0 and state.players[appraisal.seat].resources <= _EARLY_RESOURCES


@jit_out_of_line
def is_too_slow(state: State, rules: Rules, appraisal: Appraisal, card: Card) -> bool:
    """Return whether a card is a weapon whose strikes cost more than the swarm of allies in the next player's deck."""
    seat, cheaper, cards = state.players[appraisal.seat].next_seat + 0, 0, 0
    for kind in range(rules.decks[seat].kinds if has(card.marks, Mark.WEAPON) else 0):
        other, copies = rules.cards[seat * SPAN + kind], rules.decks[seat].copies[kind]
        cards, cheaper = (
            cards + copies,
            cheaper + copies * (has(other.marks, Mark.ALLY) and other.cost < min(2, card.strike_cost)),
        )
    return 100 * cheaper > _SWARM_PERCENT * cards


@jit_out_of_line
def worth_in_play(state: State, rules: Rules, appraisal: Appraisal, number: int) -> int:
    """Return what a card that does not attach would be worth, if it entered play now."""
    card, weights = rules.cards[number], appraisal.weights
    printed = printed_worth(weights, card)
    if has(card.marks, Mark.ALLY):
        return printed + (_powers_gain(state, rules, appraisal, number, 0) if has(card.whens, When.STATIC) else 0)
    if has(card.marks, Mark.WEAPON):
        # Each strike would take the few resources that are needed for allies.
        is_slow = card.strike_cost > 0 and (_is_rushed(state, appraisal) or is_too_slow(state, rules, appraisal, card))
        return printed // 5 if is_slow else printed
    powers = max(0, _powers_gain(state, rules, appraisal, number, printed))
    # An ability's worth grows with the party, and armor's comes back every turn.
    return min(
        printed, 3 * powers // 2 if has(card.marks, Mark.ABILITY) else powers + 7 * weights.defense * card.defense // 3
    )


@jit
def _lacks_a_target(state: State, rules: Rules, appraisal: Appraisal, card: Card) -> bool:
    """Return whether a card needs a type of target that some decks never offer, and no opponent has one."""
    power, scope, is_lacking = rules.powers[card.first_power], plain_scope(appraisal.seat, NONE, 0), False
    for row in range(power.first_effect, power.end if power.when == When.PLAY else 0):
        number = rules.effects[row].target
        if number != NONE and rules.selectors[number].zone == Zone.PLAY and rules.selectors[number].types:
            is_rare = rules.selectors[number].types & _ALWAYS_THERE == 0
            is_lacking |= is_rare and not select(state, rules, number, scope) & ~appraisal.friends
    return is_lacking


@jit_out_of_line
def worth_in_hand(state: State, rules: Rules, appraisal: Appraisal, number: int) -> int:
    """Return what it is worth to keep a card. One that would do little in this position is the first to be given up."""
    card, worth = rules.cards[number], hand_worth(state, rules, appraisal.weights, appraisal.seat, number)
    if has(card.marks, Mark.WEAPON) and is_too_slow(state, rules, appraisal, card):
        return worth // 6
    if worth == 0 or not has(card.marks, Mark.ABILITY):
        return worth
    if card.stays and not card.attaches and rules.powers[card.first_power].when != When.PLAY:
        return max(1, min(worth, 3 * worth_in_play(state, rules, appraisal, number) // 5))
    return max(1, worth // 3) if _lacks_a_target(state, rules, appraisal, card) else worth

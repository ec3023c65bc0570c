"""Weighs a change to a player's prices or limits for this turn. Gains are that player's."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Mark, Stage, Verb, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.selection import card_fits, hand_limit, plain_scope
from lichsim.games.wow_tcg.engine.state import State
from lichsim_policies.wow_tcg.appraisal import Appraisal
from lichsim_policies.wow_tcg.fights import best_weapon
from lichsim_policies.wow_tcg.on_cards import typical_card
from lichsim_policies.wow_tcg.worth import hand_worth


@jit
def _discount_gain(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, amount: int) -> int:
    """Return the worth of the best card that only a discount makes affordable, once the discount is paid for."""
    seat, best = appraisal.seat, 0
    ready, scope = state.players[seat].ready, plain_scope(seat, NONE, 0)
    for kind in members(state.players[seat].piles[Zone.HAND].kinds & rules.decks[seat].playable):
        number = seat * SPAN + kind
        cost = rules.cards[number].cost
        is_in_reach = cost > ready and max(cost - amount, effect.least) <= ready - appraisal.price
        if is_in_reach and (effect.of == NONE or card_fits(state, rules, rules.selectors[effect.of], scope, number)):
            best = max(best, hand_worth(state, rules, appraisal.weights, seat, number))
    return best


@jit
def _has_healing_in_hand(state: State, rules: Rules, appraisal: Appraisal) -> bool:
    """Return whether the player could still afford a healing card after the play that is being weighed."""
    player, found = state.players[appraisal.seat], False
    for kind in members(player.piles[Zone.HAND].kinds & rules.decks[appraisal.seat].playable):
        card = rules.cards[appraisal.seat * SPAN + kind]
        found |= has(rules.powers[card.first_power].verbs, Verb.HEAL) and card.cost <= player.ready - appraisal.price
    return found


@jit
def _unaffordable_strike(state: State, rules: Rules, appraisal: Appraisal, seat: int) -> int:
    """Return the gain from a cheaper strike, for a hero that could attack but cannot pay for any weapon."""
    weapons = state.players[seat].pieces & state.marks[Mark.WEAPON] & ~state.marks[Mark.EXHAUSTED]
    is_wanted = weapons != 0 and has(appraisal.attackers, seat) and best_weapon(state, rules, seat) == NONE
    atk = 0
    for weapon in members(weapons * is_wanted):
        atk = max(atk, state.pieces[weapon].atk)
    return 2 * atk * appraisal.weights.tempo


@jit_out_of_line
def terms_gain(state: State, rules: Rules, appraisal: Appraisal, effect: Effect, seat: int, amount: int) -> int:
    """Return the gain from a discount, extra healing or another hand limit."""
    verb, weights = effect.verb, appraisal.weights
    is_acting = seat == appraisal.seat and appraisal.is_my_turn and state.stage == Stage.ACTION
    if verb == Verb.DISCOUNT_STRIKE:
        return _unaffordable_strike(state, rules, appraisal, seat)
    if verb == Verb.DISCOUNT and is_acting:
        return _discount_gain(state, rules, appraisal, effect, amount)
    if verb == Verb.ADD_HEALING and is_acting and _has_healing_in_hand(state, rules, appraisal):
        return min(amount, state.pieces[seat].damage) * weights.hero_health
    if verb == Verb.ADD_HAND_LIMIT and seat == state.turn_seat and state.stage == Stage.END:
        excess = state.players[seat].piles[Zone.HAND].total - hand_limit(state, rules, seat)
        return typical_card(weights) * (max(0, excess) - max(0, excess - amount))
    return 0

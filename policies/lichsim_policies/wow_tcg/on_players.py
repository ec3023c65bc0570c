"""What a change to a player's prices or limits, for this turn, gains for that player."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Mark, Stage, Verb, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.selection import card_fits, hand_limit, plain_scope
from lichsim.games.wow_tcg.engine.state import State
from lichsim_policies.wow_tcg.fights import best_weapon
from lichsim_policies.wow_tcg.on_cards import typical_card
from lichsim_policies.wow_tcg.outlook import Outlook
from lichsim_policies.wow_tcg.worth import hand_worth


@jit
def _discount_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, amount: int) -> int:
    """A discount is worth the best card that only it makes affordable, once the discount itself is paid for."""
    seat, best = outlook.seat, 0
    ready, scope = state.players[seat].ready, plain_scope(seat, NONE, 0)
    for kind in members(state.players[seat].piles[Zone.HAND].kinds & rules.decks[seat].playable):
        number = seat * SPAN + kind
        cost = rules.cards[number].cost
        is_in_reach = cost > ready and max(cost - amount, effect.least) <= ready - outlook.price
        if is_in_reach and (effect.of == NONE or card_fits(state, rules, rules.selectors[effect.of], scope, number)):
            best = max(best, hand_worth(state, rules, outlook.weights, seat, number))
    return best


@jit
def _has_healing_in_hand(state: State, rules: Rules, outlook: Outlook) -> bool:
    player, found = state.players[outlook.seat], False
    for kind in members(player.piles[Zone.HAND].kinds & rules.decks[outlook.seat].playable):
        card = rules.cards[outlook.seat * SPAN + kind]
        found |= has(rules.powers[card.first_power].verbs, Verb.HEAL) and card.cost <= player.ready - outlook.price
    return found


@jit
def _unaffordable_strike(state: State, rules: Rules, outlook: Outlook, seat: int) -> int:
    weapons = state.players[seat].pieces & state.marks[Mark.WEAPON] & ~state.marks[Mark.EXHAUSTED]
    is_wanted = weapons != 0 and has(outlook.attackers, seat) and best_weapon(state, rules, seat) == NONE
    atk = 0
    for weapon in members(weapons * is_wanted):
        atk = max(atk, state.pieces[weapon].atk)
    return 2 * atk * outlook.weights.tempo


@jit_out_of_line
def terms_gain(state: State, rules: Rules, outlook: Outlook, effect: Effect, seat: int, amount: int) -> int:
    verb, weights = effect.verb, outlook.weights
    is_acting = seat == outlook.seat and outlook.is_my_turn and state.stage == Stage.ACTION
    if verb == Verb.DISCOUNT_STRIKE:
        return _unaffordable_strike(state, rules, outlook, seat)
    if verb == Verb.DISCOUNT and is_acting:
        return _discount_gain(state, rules, outlook, effect, amount)
    if verb == Verb.ADD_HEALING and is_acting and _has_healing_in_hand(state, rules, outlook):
        return min(amount, state.pieces[seat].damage) * weights.hero_health
    if verb == Verb.ADD_HAND_LIMIT and seat == state.turn_seat and state.stage == Stage.END:
        excess = state.players[seat].piles[Zone.HAND].total - hand_limit(state, rules, seat)
        return typical_card(weights) * (max(0, excess) - max(0, excess - amount))
    return 0

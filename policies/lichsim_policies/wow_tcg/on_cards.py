"""Weighs one effect on a card out of play, or for a player. Gains are those of that card's or player's side."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.games.wow_tcg.engine.codes import FACE_DOWN_KIND, SPAN, Mark, Verb, Zone
from lichsim.games.wow_tcg.engine.piles import deck_size
from lichsim.games.wow_tcg.engine.rules import Effect, Rules, Selector
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.weights import Weights
from lichsim_policies.wow_tcg.worth import LETHAL, hand_worth, printed_worth

_TYPICAL_COST = 3
_THIN_DECK = 6


@jit
def typical_card(weights: Weights) -> int:
    """Return the worth of holding a card that is not known yet."""
    return weights.card + _TYPICAL_COST * weights.card_a_cost


@jit_out_of_line
def card_gain(state: State, rules: Rules, weights: Weights, verb: int, zone: int, item: int) -> int:
    """Return the gain from doing a verb to a known card in a zone."""
    if zone == Zone.CHAIN:
        card = rules.cards[state.chain[item].card]
        return -max(printed_worth(weights, card), weights.card + 2 * weights.card_a_cost * card.cost)
    if zone == Zone.RESOURCES:
        quest = weights.card * (item % SPAN != FACE_DOWN_KIND)
        return -quest if verb == Verb.TURN_DOWN else -quest - weights.resource
    held = hand_worth(state, rules, weights, item // SPAN, item)
    before = held if zone == Zone.HAND else 1 if zone == Zone.GRAVEYARD else 0
    if verb == Verb.TO_HAND:
        return held - before + 1
    if verb == Verb.TO_PLAY:
        return printed_worth(weights, rules.cards[item]) - before
    if verb == Verb.TO_TOP:
        return (held - weights.card) // 2 - before
    if verb == Verb.TO_DECK and zone == Zone.GRAVEYARD:
        return int(deck_size(state.players[item // SPAN]) < _THIN_DECK) * weights.card
    return weights.resource * (verb == Verb.TO_RESOURCES) - before


@jit
def unseen_card_gain(weights: Weights, effect: Effect, selector: Selector) -> int:
    """Return the gain from doing a row to a card, before it is known which card that will be."""
    if selector.zone == Zone.HAND:
        return weights.resource * (effect.verb == Verb.TO_RESOURCES) - weights.card
    if effect.verb == Verb.TO_HAND or effect.verb == Verb.TO_PLAY:
        may_miss = selector.zone == Zone.VIEW and selector.types != 0
        return typical_card(weights) * (3 if may_miss else 4) // 4
    return weights.resource if effect.verb == Verb.TO_RESOURCES else weights.card // 4 * (effect.verb == Verb.TO_TOP)


@jit_out_of_line
def player_gain(state: State, rules: Rules, weights: Weights, effect: Effect, seat: int, amount: int) -> int:
    """Return the gain from a row that a player does with nothing to act on, such as drawing."""
    player = state.players[seat]
    is_picking = is_marked(state, Mark.PICKS_DRAWS, seat)
    if effect.verb == Verb.DRAW and is_picking:
        return 2 * typical_card(weights) * min(amount, player.piles[Zone.STUDIED].total)
    if effect.verb == Verb.STUDY_DECK:
        return 3 * typical_card(weights) * (not is_picking)
    if effect.verb == Verb.CONCEDE:
        return -LETHAL
    if effect.verb == Verb.DRAW and not is_marked(state, Mark.CANNOT_DRAW, seat):
        if amount > deck_size(player) - _THIN_DECK // 2:
            return -LETHAL if amount > deck_size(player) else -weights.card * amount
        room = max(0, rules.hand_limit + 1 - player.piles[Zone.HAND].total)
        return typical_card(weights) * min(amount, room)
    if effect.verb == Verb.TOKEN:
        card = rules.cards[effect.card]
        return amount * printed_worth(weights, card) // (1 + has(card.marks, Mark.FEROCITY))
    if effect.verb == Verb.PAY:
        return -amount * weights.payment
    return 4 * typical_card(weights) * (effect.verb == Verb.EXTRA_TURN)


@jit
def milling_gain(state: State, weights: Weights, seat: int, cards: int) -> int:
    """Return the gain, never positive, from losing cards off a deck. It goes by the share of the deck that is lost."""
    left = deck_size(state.players[seat])
    return -LETHAL // 2 if cards >= left > 0 else -_THIN_DECK * typical_card(weights) * cards // max(1, left, cards)

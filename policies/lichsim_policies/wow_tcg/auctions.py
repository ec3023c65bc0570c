"""Weighs bidding a hero's health for an ally."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.side_questions import highest_bid
from lichsim.games.wow_tcg.engine.state import State, seats_left
from lichsim_policies.wow_tcg.appraisal import Appraisal, loss
from lichsim_policies.wow_tcg.worth import printed_worth


@jit
def most_to_bid(state: State, rules: Rules, appraisal: Appraisal, card: int, seat: int) -> int:
    """Return the most damage that costs a player no more than the card is worth."""
    worth, bid = printed_worth(appraisal.weights, rules.cards[card]), 0
    while bid + 1 < highest_bid(state, seat) and loss(state, rules, appraisal, seat, bid + 1) <= worth:
        bid += 1
    return bid


@jit_out_of_line
def auction_gain(state: State, rules: Rules, appraisal: Appraisal, card: int) -> int:
    """Return the gain from putting one's own card up for auction, given that having it has been counted."""
    own, rival, best = most_to_bid(state, rules, appraisal, card, appraisal.seat), 0, 0
    for seat in range(rules.players):
        if has(seats_left(state) & ~rules.friends[appraisal.seat], seat):
            bid = most_to_bid(state, rules, appraisal, card, seat)
            rival, best = (seat, bid) if bid > best else (rival, best)
    if own >= best:
        return -loss(state, rules, appraisal, appraisal.seat, own)
    return loss(state, rules, appraisal, rival, best) - 2 * printed_worth(appraisal.weights, rules.cards[card])

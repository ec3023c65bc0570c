"""Dealing afresh, in a policy's copy of the state, the hands and the discovery tokens that its seat has not seen."""

from lichsim.core.decks import add_to_bag, draw_from_bag
from lichsim.core.jit import jit
from lichsim.core.luck import Stream, next_key, random_member
from lichsim.core.primitives import count_bits, has
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import State


@jit
def _some_of(cards: int, wanted: int, stream: Stream) -> int:
    """Each set of that size is equally likely. Coin tosses get near it, which is quicker than drawing one by one."""
    chosen, expected = cards, count_bits(cards)
    while 2 * expected > 3 * wanted and wanted:
        chosen, expected = chosen & next_key(stream), expected // 2
    chosen *= wanted > 0
    while count_bits(chosen) != wanted:
        chosen ^= 1 << random_member(stream, chosen if count_bits(chosen) > wanted else cards & ~chosen)
    return chosen


@jit
def redeal(state: State, rules: Rules, stream: Stream) -> None:
    """All that is unseen goes back before any is dealt, so the result does not depend on where it was."""
    for seat in range(rules.players):
        player = state.players[seat]
        if seat != state.seat:
            unseen = player.deck | player.hand
            player.hand = _some_of(unseen, count_bits(player.hand), stream)
            player.deck = unseen & ~player.hand
    for place in range(state.token_count):
        if not has(state.tokens[place].seen_by, state.seat):
            add_to_bag(state.pile, state.tokens[place].kind, 1)
    for place in range(state.token_count):
        if not has(state.tokens[place].seen_by, state.seat):
            state.tokens[place].kind = draw_from_bag(state.pile, stream)

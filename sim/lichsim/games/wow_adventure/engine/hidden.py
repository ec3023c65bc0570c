"""Dealing afresh, in a policy's copy of the state, the hands and the discovery tokens that its seat has not seen."""

from lichsim.core.decks import add_to_bag, draw_from_bag
from lichsim.core.jit import jit
from lichsim.core.luck import Stream, random_member
from lichsim.core.primitives import count_bits, has
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import State


@jit
def redeal(state: State, rules: Rules, stream: Stream) -> None:
    """All that is unseen goes back before any is dealt, so the result does not depend on where it was."""
    for seat in range(rules.players):
        player = state.players[seat]
        if seat != state.seat:
            held, player.deck, player.hand = count_bits(player.hand), player.deck | player.hand, 0
            for _ in range(held):
                player.hand |= 1 << random_member(stream, player.deck & ~player.hand)
            player.deck &= ~player.hand
    for place in range(state.token_count):
        if not has(state.tokens[place].seen_by, state.seat):
            add_to_bag(state.pile, state.tokens[place].kind, 1)
    for place in range(state.token_count):
        if not has(state.tokens[place].seen_by, state.seat):
            state.tokens[place].kind = draw_from_bag(state.pile, stream)

"""Hides from a policy the hands and discovery tokens that its seat has not seen, by dealing them afresh."""

from lichsim.compiler.jit import jit
from lichsim.engine.decks import add_to_bag, draw_from_bag
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.rng import Stream, derive, next_key
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import State


@jit
def _some_of(cards: int, wanted: int, key: int) -> int:
    """Return a random subset of the mask `cards` with `wanted` members. Every such subset is equally likely.

    Coin tosses halve the cards again and again, which is quicker than drawing them one by one.
    """
    chosen = tosses = 0
    while 0 < wanted < count_bits(cards):
        tosses += 1
        heads = cards & derive(key, tosses)
        taken = heads * (count_bits(heads) <= wanted)
        cards = cards & ~heads if count_bits(heads) <= wanted else heads
        chosen, wanted = chosen | taken, wanted - count_bits(taken)
    return chosen | cards * (wanted > 0)


@jit
def determinize(state: State, rules: Rules, stream: Stream) -> None:
    """Deal the rivals' hands and the unseen tokens afresh, in a policy's copy of the state.

    All that is unseen goes back before any is dealt, so the result does not depend on where it was.
    """
    player = state.players[state.seat]
    for _ in range(rules.players - 1):
        player = state.players[player.left]
        unseen = player.deck | player.hand
        player.hand = _some_of(unseen, count_bits(player.hand), next_key(stream))
        player.deck = unseen & ~player.hand
    tokens = 0
    for place in range(state.token_count):
        tokens |= (not has(state.tokens[place].seen_by, state.seat)) << place
    waiting = tokens
    while waiting:
        add_to_bag(state.pile, state.tokens[lowest_bit(waiting)].kind, 1)
        waiting &= waiting - 1
    while tokens:
        state.tokens[lowest_bit(tokens)].kind = draw_from_bag(state.pile, stream)
        tokens &= tokens - 1

"""Deals again, in a policy's copy of the state, every card that its seat has not seen."""

from lichsim.compiler.jit import jit
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.rng import Stream, derive, next_key
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS, SEEN, Ask, Zone
from lichsim.games.wow_tcg.engine.piles import add, random_kind
from lichsim.games.wow_tcg.engine.rules import Deck, Rules
from lichsim.games.wow_tcg.engine.side_questions import highest_bid
from lichsim.games.wow_tcg.engine.state import Player, State

_USUAL_BID = 15
"""A secret bid is imagined to be any number up to this."""


@jit
def _determinize_player(player: Player, deck: Deck, key: int) -> None:
    """Deal one player's unseen cards again.

    All of them go back into the deck before any is dealt, so the result does not depend on where they were. `owed`
    packs the number of cards that each hidden zone gets back into one byte per zone.
    """
    pool, owed = player.piles[Zone.DECK], 0
    for zone in range(SEEN):
        pile, seen = player.piles[zone], player.piles[zone + SEEN]
        owed |= (pile.total - seen.total) << 8 * zone
        kinds = pile.kinds if pile.total > seen.total else 0
        while kinds:
            kind = lowest_bit(kinds)
            kinds &= kinds - 1
            unseen = pile.copies[kind] - seen.copies[kind]
            add(pool, kind, unseen)
            add(pile, kind, -unseen)
    for place in range(player.top_count):
        add(pool, player.top[place], not has(player.top_seen, place))
    for zone in range(SEEN):
        for _ in range(owed >> 8 * zone & 255):
            key = derive(key, 1)
            kind = random_kind(pool, deck, key)
            add(pool, kind, -1)
            add(player.piles[zone], kind, 1)
    for place in range(player.top_count):
        if not has(player.top_seen, place):
            key = derive(key, 1)
            player.top[place] = random_kind(pool, deck, key)
            add(pool, player.top[place], -1)


@jit
def determinize(state: State, rules: Rules, stream: Stream) -> None:
    """Deal the other players' unseen cards again, and guess their bids. This takes one number from the stream."""
    key = next_key(stream)
    for seat in range(rules.players):
        if seat != state.seat:
            _determinize_player(state.players[seat], rules.decks[seat], derive(key, seat))
            if state.asking == Ask.BID and not has(state.waiting, seat):
                state.players[seat].bid = derive(key, MAX_PLAYERS + seat) % (
                    1 + min(_USUAL_BID, highest_bid(state, seat))
                )

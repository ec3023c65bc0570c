"""Tells `search` how a line of play has turned out."""

from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Mark, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import State, seats_left
from lichsim_policies.wow_tcg.on_cards import typical_card
from lichsim_policies.wow_tcg.weights import weights_in
from lichsim_policies.wow_tcg.worth import piece_worth

TURNS_AHEAD = 2
_CLEAR_LEAD = 6
"""A lead worth this many typical cards counts as three chances in four of winning."""
_USEFUL_RESOURCES = 7


def judge(line: State, rules: Rules, start: State, context: Context) -> int:
    """Return the chance, out of CERTAIN_WIN, that the side to move in `start` wins from `line`.

    Return NONE if the line should be played further first. Only what every player can see is counted.
    """
    friends, weights, heroes = rules.friends[start.seat], weights_in(context.parameters), seats_left(line)
    if line.outcome == Outcome.CAPPED or line.outcome == Outcome.DRAW:
        return CERTAIN_WIN // 2
    if line.outcome != Outcome.PLAYING or not heroes & friends:
        return CERTAIN_WIN * (heroes & friends != 0)
    if line.turn < start.turn + TURNS_AHEAD:
        return NONE
    ours = theirs = 0
    for seat in range(rules.players):
        player, total = line.players[seat], 0
        for slot in members(player.pieces):
            total += piece_worth(line, rules, weights, slot)
        total += typical_card(weights) * (2 * player.piles[Zone.HAND].total + player.piles[Zone.RESOURCES].total) // 2
        total += weights.resource * min(player.resources, _USEFUL_RESOURCES)
        total += weights.hero_power * (not has(line.marks[Mark.FLIPPED], seat))
        ours += total * has(heroes & friends, seat)
        theirs += total * has(heroes & ~friends, seat)
    lead = ours - theirs * count_bits(friends) // (rules.players - count_bits(friends))
    return CERTAIN_WIN // 2 + CERTAIN_WIN // 2 * lead // (abs(lead) + _CLEAR_LEAD * typical_card(weights) + 1)

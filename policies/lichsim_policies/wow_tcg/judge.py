"""Says who leads a position by the heuristic's worths, and how a game or a match's game has ended."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Mark, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import State, seats_left
from lichsim_policies.wow_tcg.on_cards import typical_card
from lichsim_policies.wow_tcg.weights import Weights
from lichsim_policies.wow_tcg.worth import piece_worth

_CLEAR_LEAD = 6
"""A lead worth this many typical cards counts as three chances in four of winning."""
_USEFUL_RESOURCES = 7


@jit
def result_of(line: State, rules: Rules, start: State, seat: int) -> int:
    """Return a seat's share of CERTAIN_WIN if the game that was on in `start` is over in `line`, or else NONE."""
    if line.games_over != start.games_over:
        won = line.players[seat].games_won - start.players[seat].games_won
        lost = line.players[1 - seat].games_won - start.players[1 - seat].games_won
        return CERTAIN_WIN * (1 + won - lost) // 2
    if line.outcome == Outcome.CAPPED or line.outcome == Outcome.DRAW:
        return CERTAIN_WIN // 2
    is_in = seats_left(line) & rules.friends[seat] != 0
    return NONE + 0 if line.outcome == Outcome.PLAYING and is_in else CERTAIN_WIN * is_in


@jit
def worth_out_of_play(state: State, weights: Weights, seat: int) -> int:
    """Return the worth of a player's hand, resources and hero power, counting only what every player can see."""
    player = state.players[seat]
    cards = typical_card(weights) * (2 * player.piles[Zone.HAND].total + player.piles[Zone.RESOURCES].total) // 2
    power = weights.hero_power * (not has(state.marks[Mark.FLIPPED], seat))
    return cards + weights.resource * min(player.resources, _USEFUL_RESOURCES) + power


@jit_out_of_line
def chance_by_worth(state: State, rules: Rules, weights: Weights, own: int) -> int:
    """Return the chance, out of CERTAIN_WIN, that the side of the seat `own` wins."""
    friends, heroes, ours, theirs = rules.friends[own], seats_left(state), 0, 0
    for seat in range(rules.players):
        total = worth_out_of_play(state, weights, seat)
        for slot in members(state.players[seat].pieces):
            total += piece_worth(state, rules, weights, slot)
        ours += total * has(heroes & friends, seat)
        theirs += total * has(heroes & ~friends, seat)
    lead = ours - theirs * count_bits(friends) // (rules.players - count_bits(friends))
    return CERTAIN_WIN // 2 + CERTAIN_WIN // 2 * lead // (abs(lead) + _CLEAR_LEAD * typical_card(weights) + 1)

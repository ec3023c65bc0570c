"""Tells `search` how well a line of play has turned out."""

from lichsim.compiler.jit import jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import count_bits
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import LEVELS
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import State
from lichsim_policies.wow_adventure.places import quest_promise
from lichsim_policies.wow_adventure.weights import Weights, weights_in
from lichsim_policies.wow_adventure.worth import worn_worth

_CLEAR_LEAD = 4
"""A lead that is worth this much valor counts as three chances in four of winning."""


@jit_out_of_line
def _position_worth(state: State, rules: Rules, weights: Weights, seat: int) -> int:
    """Return what a character's valor, level, health, cards, items and quests are worth together."""
    player = state.players[seat]
    total = weights.valor * player.valor + weights.level * player.level - weights.health * player.damage
    total += weights.card * count_bits(player.hand) // 2
    for slot in range(2):
        total += worn_worth(state, rules, weights, seat, slot, player.worn[slot])
    for level in range(LEVELS):
        total += weights.item * count_bits(player.owned[level])
    for place in range(player.errand_count):
        total += quest_promise(state, rules, weights, seat, player.errands[place]) // 2
    return total


def judge(line: State, rules: Rules, start: State, context: Context) -> int:
    """Return the searching seat's chance of winning out of CERTAIN_WIN, or NONE if the line must go on.

    A line is judged after a whole round, by the seat's lead over the mean of its rivals. Only public facts count.
    """
    if line.outcome != Outcome.PLAYING:
        winner = context.search_chance.tally.winner
        return CERTAIN_WIN // 2 if winner == NONE else CERTAIN_WIN * (winner == start.seat)
    if line.turn <= start.turn + rules.players:
        return NONE
    weights, lead = weights_in(context.parameters), 0
    for seat in range(rules.players):
        lead += _position_worth(line, rules, weights, seat) * (rules.players - 1 if seat == start.seat else -1)
    lead //= rules.players - 1
    return CERTAIN_WIN // 2 + CERTAIN_WIN // 2 * lead // (abs(lead) + _CLEAR_LEAD * weights.valor + 1)

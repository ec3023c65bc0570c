"""The movement phase: where to go, and which cards, potions and tokens to spend on the way."""

from lichsim.core.context import Context
from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.wow_adventure.codes import SPAN, Discovery, Kind, Potion, Resource, Slot, Verb, When, Who
from lichsim.games.wow_adventure.engine.board import is_pinned, list_walks
from lichsim.games.wow_adventure.engine.cards import potions_of
from lichsim.games.wow_adventure.engine.powers import ability_of
from lichsim.games.wow_adventure.engine.rules import Range, Rules
from lichsim.games.wow_adventure.engine.state import Action, Legal, State
from lichsim_policies.search import OUT_OF_THE_QUESTION
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.effects import effects_gain
from lichsim_policies.wow_adventure.places import Survey, best_landing, place_worth, survey_for, survey_in
from lichsim_policies.wow_adventure.weights import Weights, weights_in

_FIRST = 1 << 16
"""Added to what is to be done before moving."""


@jit
def destination_worth(state: State, rules: Rules, weights: Weights, survey: Survey, space: int, flight: int) -> int:
    own = place_worth(state, rules, weights, survey, space)
    return (
        max(own, flight) if has(rules.spaces[space].resources, Resource.FLIGHT) and not state.fierce_at[space] else own
    )


@jit_out_of_line
def best_within(state: State, rules: Rules, context: Context, least: int, most: int, flight: int) -> int:
    """Of the spaces that are from `least` to `most` away."""
    weights, survey, walks = weights_in(context.parameters), survey_in(context.scratch), context.spares[0].legal
    best = OUT_OF_THE_QUESTION
    for index in range(list_walks(state, rules, walks, 0, state.seat, most * (not state.is_grounded))):
        if walks[index].extra >= least:
            best = max(best, destination_worth(state, rules, weights, survey, walks[index].item, flight))
    return best


@jit
def _side_worth(state: State, rules: Rules, weights: Weights, seat: int, side: int) -> int:
    """Offence is for the healthy. A side that moves faster or has more energy gains that too."""
    player = state.players[seat]
    sheet, total = rules.characters[seat].sheets[2 * player.level + side], 0
    for number in range(sheet.powers.first, sheet.powers.end):
        for row in range(rules.powers[number].effects.first, rules.powers[number].effects.end):
            effect = rules.effects[row]
            if rules.powers[number].when == When.ALWAYS:
                total += effect.amount * (weights.step if effect.verb == Verb.MOVE else 3 * weights.energy)
    attack = worth.gear_worth(weights, sheet, Slot.WEAPON, False) * (player.worn[Slot.WEAPON] == NONE)
    defense = weights.stat * sheet.defense * (player.worn[Slot.ARMOR] == NONE) * (player.damage + 1) // player.health
    return total + (attack + defense) // 3 + sheet.damage + sheet.health * weights.health


@jit_out_of_line
def _rows_gain(state: State, rules: Rules, context: Context, rows: Range, source: int, best: int, flight: int) -> int:
    weights, seat, extra = weights_in(context.parameters), state.seat + 0, 0
    gain, player = effects_gain(state, rules, weights, seat, rows, source), state.players[seat]
    for row in range(rows.first, rows.end):
        effect = rules.effects[row]
        if effect.level > player.level or effect.who != Who.SELF:
            continue
        extra += effect.amount * (effect.verb == Verb.MOVE)
        if effect.verb == Verb.SHIFT:
            gain += _side_worth(state, rules, weights, seat, 1 - player.side) - _side_worth(
                state, rules, weights, seat, player.side
            )
        elif effect.verb == Verb.TELEPORT and not state.has_moved and not is_pinned(state, seat):
            gain += best_landing(state, rules, weights, survey_in(context.scratch), player.space, False) - best
    if extra > 0 and not state.has_moved:
        gain += max(0, best_within(state, rules, context, state.move_left + 1, state.move_left + extra, flight) - best)
    return gain


@jit
def _cheapest_potion(state: State, rules: Rules, weights: Weights, seat: int, potion: int) -> int:
    least = _FIRST
    for level in range(state.players[seat].level + 1):
        items = potions_of(state, rules, seat, level, potion)
        while items:
            least = min(least, worth.item_worth(state, rules, weights, seat, level * SPAN + lowest_bit(items)))
            items &= items - 1
    return least


@jit_out_of_line
def price_of(state: State, rules: Rules, weights: Weights, action: Action) -> int:
    """Of the card, the energy, and the potions that make up for energy."""
    seat, is_card = state.seat + 0, action.kind == Kind.PLAY
    cost = ability_of(rules, action.item).cost + 0 if is_card else rules.powers[action.item].pay + 0
    short = max(0, cost - state.players[seat].energy)
    price = worth.card_worth(state, weights, seat) * is_card + 1
    price += weights.energy * (cost - short) * (state.defender == NONE)
    return price + short * _cheapest_potion(state, rules, weights, seat, Potion.ENERGY) if short else price


@jit
def _spending_gain(state: State, rules: Rules, context: Context, action: Action, best: int, flight: int) -> int:
    weights, seat, kind = weights_in(context.parameters), state.seat + 0, action.kind
    if kind == Kind.PLAY or kind == Kind.USE:
        rows = ability_of(rules, action.item).effects if kind == Kind.PLAY else rules.powers[action.item].effects
        source = action.item if kind == Kind.PLAY else action.extra
        return _rows_gain(state, rules, context, rows, source, best, flight) - price_of(state, rules, weights, action)
    if kind == Kind.DRINK and action.item == Potion.HEALING:
        return worth.healing_worth(state, weights, seat, 1) - _cheapest_potion(state, rules, weights, seat, action.item)
    if kind == Kind.SPEND and action.item != Discovery.HEARTHSTONE:
        return weights.token * (action.item != Discovery.FAR_SIGHT) + 1
    if state.has_moved:
        return 0
    if kind == Kind.DRINK:
        further = best_within(state, rules, context, state.move_left + 1, state.move_left + 1, flight)
        return further - best - _cheapest_potion(state, rules, weights, seat, Potion.SPEED)
    return best_landing(state, rules, weights, survey_in(context.scratch), NONE, False) - best - weights.token


@jit
def flight_worth(state: State, rules: Rules, weights: Weights, survey: Survey) -> int:
    return best_landing(state, rules, weights, survey, NONE, True) - weights.step


@jit
def _is_near_a_port(state: State, rules: Rules, legal: Legal, count: int) -> bool:
    resources = rules.spaces[state.players[state.seat].space].resources + 0
    for index in range(count):
        resources |= rules.spaces[legal[index].item].resources if legal[index].kind == Kind.GO else 0
    return has(resources, Resource.FLIGHT)


@jit_out_of_line
def score_movement(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """It moves once, so afterwards only what needs no map is weighed."""
    weights, survey, seat = weights_in(context.parameters), survey_in(context.scratch), state.seat + 0
    best = flight = 0
    if not state.has_moved:
        survey_for(state, rules, context, seat)
        flight = flight_worth(state, rules, weights, survey) if _is_near_a_port(state, rules, legal, count) else -_FIRST
        best = destination_worth(state, rules, weights, survey, state.players[seat].space, flight)
    context.scores[0] = best
    index = 1
    while index < count and legal[index].kind == Kind.GO:  # The walks are listed first.
        space = legal[index].item + 0
        score = (
            OUT_OF_THE_QUESTION if state.has_moved else destination_worth(state, rules, weights, survey, space, flight)
        )
        context.scores[index], best, index = score, max(best, score), index + 1
    for other in range(index, count):
        gain = _spending_gain(state, rules, context, legal[other], best, flight)
        context.scores[other] = _FIRST + gain if gain > 0 else OUT_OF_THE_QUESTION

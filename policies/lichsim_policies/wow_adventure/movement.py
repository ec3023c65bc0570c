"""The movement phase: where to go, and which cards, potions and tokens to spend on the way."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.board import is_pinned, list_walks
from lichsim.games.wow_adventure.engine.cards import potions_of
from lichsim.games.wow_adventure.engine.codes import (
    FIRST_ABILITY,
    SPAN,
    Discovery,
    Kind,
    Potion,
    Resource,
    Slot,
    Verb,
    When,
    Who,
)
from lichsim.games.wow_adventure.engine.powers import ability_of
from lichsim.games.wow_adventure.engine.rules import Range, Rules
from lichsim.games.wow_adventure.engine.state import Action, Legal, State
from lichsim_policies.search import OUT_OF_THE_QUESTION
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.effects import effects_gain
from lichsim_policies.wow_adventure.fights import preparation_gain
from lichsim_policies.wow_adventure.places import BoardSurvey, best_landing, place_worth, survey_for, survey_in
from lichsim_policies.wow_adventure.weights import Weights, weights_in

_FIRST = 1 << 16
"""This is added to the score of whatever should be done before moving, so that it beats every walk."""


@jit
def destination_worth(
    state: State, rules: Rules, weights: Weights, survey: BoardSurvey, space: int, flight: int
) -> int:
    """Return what a space is worth to walk to. One with a flight path is worth at least `flight`."""
    staying = place_worth(state, rules, weights, survey, space)
    return (
        max(staying, flight)
        if has(rules.spaces[space].resources, Resource.FLIGHT) and not state.fierce_at[space]
        else staying
    )


@jit_out_of_line
def best_within(state: State, rules: Rules, context: Context, least: int, most: int, flight: int) -> int:
    """Return the worth of the best space that is from `least` to `most` steps away."""
    weights, survey, walks = weights_in(context.parameters), survey_in(context.scratch), context.spares[0].legal
    best = OUT_OF_THE_QUESTION
    for index in range(list_walks(state, rules, walks, 0, state.seat, most * (not state.is_grounded))):
        if walks[index].extra >= least:
            best = max(best, destination_worth(state, rules, weights, survey, walks[index].item, flight))
    return best


@jit
def _side_worth(state: State, rules: Rules, weights: Weights, seat: int, side: int) -> int:
    """Return what one side of the character's card is worth.

    Defense counts for more when the character is hurt, and standing bonuses such as movement and energy count too.
    """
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
def _effects_gain_here(
    state: State, rules: Rules, context: Context, first: int, end: int, source: int, best: int, flight: int
) -> int:
    """Return what some effects gain in the movement phase. `best` is the worth of the best space within reach."""
    weights, seat, extra = weights_in(context.parameters), state.seat + 0, 0
    gain, player = effects_gain(state, rules, weights, seat, first, end, source), state.players[seat]
    has_a_bonus = False
    for row in range(first, end):
        effect = rules.effects[row]
        has_a_bonus |= effect.verb <= Verb.RANGED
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
    # A bonus waits until the character stands where it will fight. A card that also moves is kept for moving.
    if has_a_bonus and extra == 0:
        survey = survey_in(context.scratch)
        if state.has_moved or destination_worth(state, rules, weights, survey, player.space, flight) >= best:
            gain += preparation_gain(state, rules, weights, seat, first, end)
    return gain


@jit_out_of_line
def gain_while_moving(state: State, rules: Rules, context: Context, first: int, end: int, source: int) -> int:
    """Return what some effects gain in the movement phase, for a question other than where to go."""
    weights, survey, seat = weights_in(context.parameters), survey_in(context.scratch), state.seat + 0
    survey_for(state, rules, context, seat)
    flight = flight_worth(state, rules, weights, survey)
    stay = destination_worth(state, rules, weights, survey, state.players[seat].space, flight)
    best = max(stay, best_within(state, rules, context, 1, state.move_left, flight))
    return _effects_gain_here(state, rules, context, first, end, source, best, flight)


@jit_out_of_line
def cards_paid_for(state: State, rules: Rules, rows: Range, when: int) -> int:
    """Return a mask of the cards in hand that only the energy from these effects would pay for.

    It is 0 if the effects do anything but give energy.
    """
    player, character, energy, cards = state.players[state.seat], rules.characters[state.seat], 0, 0
    for row in range(rows.first, rows.end):
        effect = rules.effects[row]
        if effect.verb != Verb.ENERGY or (effect.who != Who.SELF and effect.who != Who.ALL):
            return 0
        energy += effect.amount * (effect.level <= player.level)
    hand = player.hand & ~player.played & character.playable[when]
    while hand:
        place = lowest_bit(hand)
        hand &= hand - 1
        cards |= int(player.energy < character.abilities[place].cost <= player.energy + energy) << place
    return cards


@jit
def _cheapest_potion(state: State, rules: Rules, weights: Weights, seat: int, potion: int) -> int:
    """Return the worth of the least valuable item that can be drunk as this kind of potion."""
    least = _FIRST
    for level in range(state.players[seat].level + 1):
        items = potions_of(state, rules, seat, level, potion)
        while items:
            least = min(least, worth.item_worth(state, rules, weights, seat, level * SPAN + lowest_bit(items)))
            items &= items - 1
    return least


@jit_out_of_line
def price_of(state: State, rules: Rules, weights: Weights, action: Action) -> int:
    """Return what playing a card or using a power costs: the card, the energy, and potions that make up for energy."""
    seat, is_card = state.seat + 0, action.kind == Kind.PLAY
    cost = ability_of(rules, action.item).cost + 0 if is_card else rules.powers[action.item].pay + 0
    short = max(0, cost - state.players[seat].energy)
    price = worth.card_worth(state, weights, seat) * is_card + 1
    price += weights.energy * (cost - short) * (state.defender == NONE)
    return price + short * _cheapest_potion(state, rules, weights, seat, Potion.ENERGY) if short else price


@jit
def _spending_gain(state: State, rules: Rules, context: Context, action: Action, best: int, flight: int) -> int:
    """Return the net gain of a card, power, potion or token. `best` is the worth of the best space within reach."""
    weights, seat, kind = weights_in(context.parameters), state.seat + 0, action.kind
    if kind == Kind.PLAY or kind == Kind.USE:
        rows = ability_of(rules, action.item).effects if kind == Kind.PLAY else rules.powers[action.item].effects
        source = action.item if kind == Kind.PLAY else action.extra
        gain = _effects_gain_here(state, rules, context, rows.first, rows.end, source, best, flight)
        cards = cards_paid_for(state, rules, rows, When.MOVEMENT)
        while cards:
            card = FIRST_ABILITY + seat * SPAN + lowest_bit(cards)
            cards &= cards - 1
            bought = ability_of(rules, card).effects
            bought_gain = _effects_gain_here(state, rules, context, bought.first, bought.end, card, best, flight)
            gain = max(gain, bought_gain - worth.card_worth(state, weights, seat))
        return gain - price_of(state, rules, weights, action)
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
def flight_worth(state: State, rules: Rules, weights: Weights, survey: BoardSurvey) -> int:
    """Return the worth of taking the best flight."""
    return best_landing(state, rules, weights, survey, NONE, True) - weights.step


@jit
def _is_near_a_port(state: State, rules: Rules, legal: Legal, count: int) -> bool:
    """Return whether the character stands on a space with a flight path, or can walk to one."""
    resources = rules.spaces[state.players[state.seat].space].resources + 0
    for index in range(count):
        resources |= rules.spaces[legal[index].item].resources if legal[index].kind == Kind.GO else 0
    return has(resources, Resource.FLIGHT)


@jit_out_of_line
def score_movement(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Score every legal action of the movement phase.

    The heuristic walks once a turn, so after that it weighs only what needs no survey of the board.
    """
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

"""Scores the answers to every question but that of the movement phase."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import (
    FIRST_ABILITY,
    SPAN,
    Discovery,
    Face,
    Kind,
    Phase,
    Resource,
    Step,
    When,
)
from lichsim.games.wow_adventure.engine.powers import ability_of, side_up
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Action, Frame, Legal, State, foe_of
from lichsim_policies.wow_adventure import fights, worth
from lichsim_policies.wow_adventure.effects import effects_gain, target_gain, visit_gain
from lichsim_policies.wow_adventure.movement import (
    best_within,
    cards_paid_for,
    flight_worth,
    gain_while_moving,
    price_of,
)
from lichsim_policies.wow_adventure.places import (
    BoardSurvey,
    best_landing,
    memory_in,
    place_worth,
    pull_at,
    quest_promise,
    restlessness_of,
    survey_for,
    survey_in,
    survey_resources,
)
from lichsim_policies.wow_adventure.weights import WHOLE, Weights, weights_in

_RESOURCES = len(Resource)
_NEED_A_SURVEY = sum(
    1 << step
    for step in (Step.START_CITY, Step.RESOURCE, Step.HIDE, Step.FLIGHT, Step.RESURRECT, Step.TELEPORT, Step.FALSE_MAP)
)
"""The answers to these questions are scored from a survey of the board."""


@jit_out_of_line
def _effects_gain_here(
    state: State, rules: Rules, weights: Weights, first: int, end: int, source: int, card: int
) -> int:
    """Return what some effects gain, in the combat at hand too. `card` is the ability being played, or NONE."""
    seat = state.seat + 0
    gain = effects_gain(state, rules, weights, seat, first, end, source)
    if foe_of(state, seat) != NONE:
        gain += fights.combat_gain(state, rules, weights, seat, first, end, card)
    return gain


@jit
def _offer_gain(state: State, rules: Rules, context: Context) -> int:
    """Return what the effects that wait behind an offer are worth."""
    rest = state.stack[state.depth - 2]
    if state.phase == Phase.MOVEMENT and state.seat == state.turn_seat:
        return gain_while_moving(state, rules, context, rest.first, rest.second, rest.third)
    return _effects_gain_here(state, rules, weights_in(context.parameters), rest.first, rest.second, rest.third, NONE)


@jit
def _aiming_gain(state: State, rules: Rules, weights: Weights, frame: Frame, other: int) -> int:
    """Return the gain from aiming the waiting effect at the rival `other`."""
    seat, effect = state.seat + 0, rules.effects[frame.first]
    if other == foe_of(state, seat) and fights.changes_a_blow(effect):
        return fights.combat_gain(state, rules, weights, seat, frame.first, frame.first + 1, NONE)
    return target_gain(state, rules, weights, seat, other, effect, frame.third)


@jit
def _play_gain(state: State, rules: Rules, weights: Weights, action: Action) -> int:
    """Return the net gain of playing a card or using a power, in a combat or as a response."""
    seat, card = state.seat + 0, action.item + 0 if action.kind == Kind.PLAY else NONE
    step = state.stack[state.depth - 1].step
    rows = rules.powers[action.item].effects if card == NONE else ability_of(rules, card).effects
    gain = _effects_gain_here(state, rules, weights, rows.first, rows.end, action.extra if card == NONE else card, card)
    when = (
        When.BEFORE + 0
        if step == Step.BEFORE_ROLL
        else When.AFTER + 0
        if step == Step.AFTER_ROLL
        else When.RESPONSE + 0
    )
    cards = cards_paid_for(state, rules, rows, when)
    while cards:
        other = FIRST_ABILITY + seat * SPAN + lowest_bit(cards)
        cards &= cards - 1
        bought = ability_of(rules, other).effects
        bought_gain = _effects_gain_here(state, rules, weights, bought.first, bought.end, other, other)
        gain = max(gain, bought_gain - worth.card_worth(state, weights, seat))
    return gain - price_of(state, rules, weights, action)


@jit
def _challenge_gain(state: State, rules: Rules, weights: Weights, action: Action) -> int:
    """Return the expected gain of a draw, a duel, a fight or a visit."""
    seat, kind, item = state.seat + 0, action.kind, action.item + 0
    mine = fights.expected_numbers(state, rules, weights, seat)
    if kind == Kind.DRAW:
        return fights.deck_worth(state, rules, weights, seat, mine, rules.spaces[state.players[seat].space].level)
    if kind == Kind.ATTACK:
        return fights.duel_worth(state, rules, weights, seat, mine, item)
    side, card = (item, NONE) if kind == Kind.BOARD_ENEMY else (side_up(state, rules, item), item)
    if rules.sides[side].face == Face.ENEMY:
        return fights.enemy_worth(state, rules, weights, seat, mine, side, card)
    return visit_gain(state, rules, weights, seat, side, card)


@jit
def _hiding_gain(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, kind: int, space: int) -> int:
    """Score a space for a discovery token. A good one goes on the character's way, and a bad one by the leader."""
    seat, gain = state.seat + 0, 0
    here = state.players[seat].space
    if kind < Discovery.AMBUSH:
        is_near = rules.route[state.players[seat].level, here, space] <= 2
        return pull_at(state, rules, weights, survey, space) + survey.arrivals[space] if is_near else -1
    for other in range(rules.players):
        if other != seat and rules.route[state.players[other].level, state.players[other].space, space] == 1:
            gain += 10 * (1 + state.players[other].valor)
    return gain + min(9, rules.distance[here, space])


@jit
def _map_gain(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, frame: Frame, action: Action) -> int:
    """Score a choice of space or resource from the survey."""
    step, here = frame.step, state.players[survey.seat].space + 0
    space = action.item + 0 if action.kind == Kind.GO else here
    if step == Step.RESOURCE:
        if action.item != Resource.FLIGHT:
            return survey.resources[action.item]
        stay, best = place_worth(state, rules, weights, survey, here), 0
        for resource in range(_RESOURCES):
            best = max(best, survey.resources[resource] * has(rules.spaces[here].resources, resource))
        return best_landing(state, rules, weights, survey, here, True) - stay + best
    if step == Step.HIDE:
        return _hiding_gain(state, rules, weights, survey, state.tokens[frame.first].kind, space)
    if step == Step.FALSE_MAP:
        return -place_worth(state, rules, weights, survey, space)
    if step == Step.FLIGHT and not rules.spaces[space].is_city:
        return place_worth(state, rules, weights, survey, space)
    return pull_at(state, rules, weights, survey, space) + survey.arrivals[space]


@jit
def _item_gain(state: State, rules: Rules, context: Context, frame: Frame, action: Action) -> int:
    """Score a choice of item to equip, auction, give up, drink or take."""
    weights, step, seat, card = weights_in(context.parameters), frame.step, state.seat + 0, action.item + 0
    if step == Step.EQUIP:
        new = card if action.kind == Kind.ITEM else NONE
        old = worth.worn_worth(state, rules, weights, seat, frame.first, state.players[seat].worn[frame.first])
        return worth.worn_worth(state, rules, weights, seat, frame.first, new) - old
    value = worth.item_worth(state, rules, weights, seat, card)
    if step == Step.AUCTION:
        return worth.unseen_item_worth(state, weights, seat, card // SPAN) - value
    if step == Step.OFFER and frame.third == NONE and frame.doer != NONE:
        return _offer_gain(state, rules, context) - value * frame.first
    return 4 * weights.valor * (step == Step.OFFER) - value if step == Step.OFFER or step == Step.DRINK else value


@jit
def _gain(state: State, rules: Rules, context: Context, frame: Frame, action: Action) -> int:
    """Score one answer to the question in `frame`."""
    weights, step, seat, kind = weights_in(context.parameters), frame.step, state.seat + 0, action.kind
    if has(_NEED_A_SURVEY, step):
        return _map_gain(state, rules, weights, survey_in(context.scratch), frame, action)
    if kind == Kind.PASS:
        return 0
    if kind == Kind.PLAY or kind == Kind.USE:
        return _play_gain(state, rules, weights, action)
    if step == Step.CHALLENGE:
        return _challenge_gain(state, rules, weights, action)
    if kind == Kind.ITEM or step == Step.EQUIP:
        return _item_gain(state, rules, context, frame, action)
    if step == Step.REROLL:
        return fights.reroll_gain(state, rules, weights, seat) - weights.token
    if step == Step.REROLL_MOVEMENT:
        return _reroll_gain(state, rules, context)
    if step == Step.DROP_QUEST:
        # Quests that have led nowhere count for less than the new one.
        is_old = action.extra < state.players[seat].errand_count - 1
        memory_in(context.scratch).last_swap[seat] = state.turn
        promise = quest_promise(state, rules, weights, seat, state.players[seat].errands[action.extra])
        return -promise * (WHOLE - is_old * restlessness_of(state, rules, context, seat)) // WHOLE
    if step == Step.TARGET:
        return _aiming_gain(state, rules, weights, frame, action.item)
    if step == Step.DISCARD:
        return ability_of(rules, action.item).cost
    if step == Step.SWAP:
        return (
            int((kind == Kind.SWAP) == (state.tokens[action.item].kind >= Discovery.AMBUSH)) * 2
            - 1
            - (kind == Kind.REMOVE)
        )
    return 1 + action.item * (step == Step.GOLD)


@jit
def _reroll_gain(state: State, rules: Rules, context: Context) -> int:
    """Return the expected gain of spending rocket boots to roll the movement die again."""
    weights, survey, total = weights_in(context.parameters), survey_in(context.scratch), 0
    survey_for(state, rules, context, state.seat)
    flight, stay = (
        flight_worth(state, rules, weights, survey),
        place_worth(state, rules, weights, survey, state.players[state.seat].space),
    )
    for face in range(rules.die_faces):
        total += max(stay, best_within(state, rules, context, 1, rules.die_moves[face], flight))
    return (
        total // rules.die_faces
        - max(stay, best_within(state, rules, context, 1, state.move_left, flight))
        - weights.token
    )


@jit_out_of_line
def score_answers(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Score every legal action, after surveying as much of the board as the question needs."""
    frame = state.stack[state.depth - 1]
    can_fly = has(rules.spaces[state.players[state.seat].space].resources, Resource.FLIGHT) and not frame.first
    if frame.step == Step.RESOURCE and not can_fly:
        survey_resources(state, rules, context, state.seat)
    elif has(_NEED_A_SURVEY, frame.step):
        seat = frame.first + 0 if frame.step == Step.FALSE_MAP else state.seat + 0
        survey_for(state, rules, context, seat)
    for index in range(count):
        context.scores[index] = _gain(state, rules, context, frame, legal[index])

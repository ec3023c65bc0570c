"""Describes an action to the policy head, without playing it."""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import count_bits, has, viewer
from lichsim.engine.records import NONE, Record
from lichsim.games.pandemic.engine.codes import Kind, Op, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim_policies.learned.features import To2, To3, To4, To6, To8, To12, Top
from lichsim_policies.pandemic.choose import is_timely
from lichsim_policies.pandemic.deck_events import op_of, works_on_the_deck
from lichsim_policies.pandemic.expert.cards import cards_missing
from lichsim_policies.pandemic.expert.clock import chance_within
from lichsim_policies.pandemic.expert.features import STEPS_AHEAD
from lichsim_policies.pandemic.expert.memory import Cache, Static, cache_in, parameters_in
from lichsim_policies.pandemic.pawns import actions_between

_EVENT = Kind.PLAY_EVENT + 0
_CHOICE = _EVENT + len(Op)
"""An action's sort is its kind, or `_EVENT` plus an event's effect, or `_CHOICE` plus what a city is chosen for."""


class ActionFeatures(Record):
    """Describes an action. "There" is the city that it moves a pawn to, or where it happens."""

    sort: Annotated[int, np.int8, Top(_CHOICE + 2)]
    wait: To3
    """The turns until those of the pawn that moves, or of the player who shares a card with the current one."""
    steps_saved: To6
    card_spent: To8
    """How much its holder needs the card that the action names, and below, its taker does: see `_use_of`."""
    card_gained: To8
    cubes_there: To12
    """Four for each cube, less up to 3 if the city's card is not likely to come soon."""
    near_urgent: To4
    near_full: To4
    near_growing: To4
    near_station: To6
    near_goal: To4
    nearer_goal: To4
    near_meeting: To4
    near_own_card: To2
    company: To6
    """Two for a pawn there and one for a pawn next door, plus 3 if some pawn's card can change hands there."""
    stacks_around: To8


_features_in = viewer(ActionFeatures)


@jit
def is_worth_considering(state: State, rules: Rules, action: Action) -> bool:
    """Return False for an action that a fixed rule decides on, or for a flight that saves no action."""
    if works_on_the_deck(op_of(state, rules, action)) or not is_timely(state, rules, action):
        return False
    if action.kind != Kind.DIRECT_FLIGHT:
        return True
    return actions_between(state, rules, state.board.position[action.pawn], action.city) > 1


@jit
def _nearness(state: State, static: Static, cache: Cache, city: int, cities: int) -> int:
    """Return 4 less the actions from a city to the nearest of some others, or 0 if they are further."""
    nearness, to_station = 0, state.board.to_station[city]
    for actions in range(4):
        by_shuttle = cache.by_station[max(0, actions - 1 - to_station)] * (actions > to_station)
        nearness += (static.within[city, actions] | by_shuttle) & cities != 0
    return nearness


@jit
def _use_of(state: State, rules: Rules, cache: Cache, player: int, card: int) -> int:
    """Return how much a player needs a card: 1 if nobody collects it, 2 to 4 if another player does, or 5 to 8."""
    disease = rules.disease[card]
    for rank in range(cache.collection_count):
        own = cache.collections[rank]
        if own.disease == disease and own.collector == player:
            return 8 - min(own.missing, 3)
        if own.disease == disease:
            return 4 - min(max(0, cards_missing(state, rules, player, disease) - own.missing), 2)
    return 1


@jit_out_of_line
def describe_action(state: State, rules: Rules, context: Context, action: Action) -> bool:
    """Write an action's features into the notes, after `evaluate`. Return False instead if it is never planned."""
    if not is_worth_considering(state, rules, action):
        return False
    static, cache, board = parameters_in(context.parameters).static, cache_in(context.scratch), state.board
    features, kind, player = _features_in(cache.notes.activations.action), action.kind + 0, board.current + 0
    pawn = action.pawn + 0 if action.pawn != NONE else player
    here, traveller, card, giver = board.position[pawn] + 0, cache.travellers[pawn], NONE + 0, player
    there = here if action.city == NONE else action.city + 0
    features.sort = (
        kind
        if kind < _EVENT
        else _EVENT + op_of(state, rules, action)
        if kind == _EVENT
        else _CHOICE + top(state).step - Step.DESTINATION
    )
    features.wait, features.steps_saved = traveller.wait, min(actions_between(state, rules, here, there), 6)
    features.card_gained = 0
    if kind == Kind.GIVE or kind == Kind.TAKE:
        card, giver = action.item + 0, player if kind == Kind.GIVE else pawn
        features.card_gained = _use_of(state, rules, cache, player + pawn - giver, card)
    elif (
        kind == Kind.DIRECT_FLIGHT
        or kind == Kind.CHARTER_FLIGHT
        or (kind == Kind.BUILD and not state.traits[player, Trait.BUILDS_FREE])
    ):
        card = there
    features.card_spent = 0 if card == NONE else _use_of(state, rules, cache, giver, card)
    cubes = board.cubes[action.item if kind == Kind.TREAT else rules.disease[there], there]
    features.cubes_there = max(
        0, 4 * min(cubes, 3) - 3 + min(chance_within(cache.chances[there], STEPS_AHEAD) >> 4, 3)
    ) * (cubes > 0)
    features.near_urgent = _nearness(state, static, cache, there, cache.full & cache.likely)
    features.near_full = _nearness(state, static, cache, there, cache.full)
    features.near_growing = _nearness(state, static, cache, there, cache.stacked)
    features.near_station = max(0, 6 - board.to_station[there])
    features.near_goal = _nearness(state, static, cache, there, traveller.goal)
    features.nearer_goal = max(
        0, min(2 + features.near_goal - _nearness(state, static, cache, here, traveller.goal), 4)
    )
    features.near_meeting = _nearness(state, static, cache, there, traveller.meeting_places)
    features.near_own_card = has(board.hands[pawn], there) + (board.hands[pawn] & static.within[there, 1] != 0)
    others = held = 0
    for other in range(rules.player_count):
        others, held = others | int(other != pawn) << board.position[other], held | board.hands[other]
    features.company = has(others, there) + (others & static.within[there, 1] != 0) + 3 * has(held, there)
    around = static.within[there, 1]
    features.stacks_around = min(count_bits(around & cache.stacked) + count_bits(around & cache.infected), 8)
    return True

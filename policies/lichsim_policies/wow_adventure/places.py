"""What it is worth to end a move on a space: what can be had there, and the pull of goals further off."""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import count_bits, has, lowest_bit, viewer
from lichsim.engine.records import NONE, Int32, Ints, Record
from lichsim.games.wow_adventure.engine.cards import count_in_bag
from lichsim.games.wow_adventure.engine.codes import (
    COMBAT_DIE,
    LEFT,
    LEVELS,
    MAX_PLAYERS,
    MAX_SPACES,
    Discovery,
    Face,
    Resource,
    Task,
    Trait,
)
from lichsim.games.wow_adventure.engine.powers import side_up
from lichsim.games.wow_adventure.engine.quests import has_all_tokens, is_wanted, task_left
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Errand, State
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.effects import visit_gain
from lichsim_policies.wow_adventure.fights import deck_worth, duel_worth, enemy_worth, fight_worth, prize_of, ready_arms
from lichsim_policies.wow_adventure.odds import Arms, arms, arms_of, printed_arms
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE, Weights, weights_in

_MOST_GOALS = 32
_NO_CHOICE = -(1 << 14)
_PATIENCE = 6
"""Rounds without valor or a level, after which what lies nearby counts for half. Not tuned: the stand-in set has too
few dead ends to teach it."""


class Memory(Record):
    """By seat: the valor and level last seen, and the turn since which they have stood."""

    progress: Annotated[Ints, np.int32, MAX_PLAYERS]
    since: Annotated[Ints, np.int32, MAX_PLAYERS]
    last_swap: Annotated[Ints, np.int32, MAX_PLAYERS]
    """The turn of the last choice between quests."""


class Survey(Record):
    """One character's view of the board. It is made once a turn, since that takes most of the policy's time."""

    memory: Memory
    stamp: Int32
    """The turn, the character, and who made it."""
    seat: Int32
    restlessness: Int32
    """Out of WHOLE. It grows while the character gets nowhere, and turns it from small gains to its goals."""
    goal_count: Int32
    goal_spaces: Annotated[Ints, np.int32, _MOST_GOALS]
    goal_worths: Annotated[Ints, np.int32, _MOST_GOALS]
    decks: Annotated[Ints, np.int32, LEVELS]
    resources: Annotated[Ints, np.int32, len(Resource)]
    landings: Annotated[Ints, np.int32, 2]
    """The best city and the best flight, or 0 until they are known."""
    arrivals: Annotated[Ints, np.int32, MAX_SPACES]
    """From quests and tokens."""
    challenges: Annotated[Ints, np.int32, MAX_SPACES]
    """The best that lies there, less _NO_CHOICE. 0 where a card would be drawn."""
    worths: Annotated[Ints, np.int32, MAX_SPACES]
    """0 until they are known."""


survey_in, memory_in = viewer(Survey), viewer(Memory)


@jit
def restlessness_of(state: State, rules: Rules, context: Context, seat: int) -> int:
    memory, progress = memory_in(context.scratch), state.players[seat].valor + state.players[seat].level
    if memory.progress[seat] != progress:
        memory.progress[seat], memory.since[seat] = progress, state.turn
    idle = (state.turn - memory.since[seat]) // rules.players
    return WHOLE * idle * idle // (idle * idle + _PATIENCE * _PATIENCE)


@jit
def _add_goal(survey: Survey, space: int, pull: int) -> None:
    if survey.goal_count < _MOST_GOALS:
        survey.goal_spaces[survey.goal_count], survey.goal_worths[survey.goal_count] = space, pull
        survey.goal_count += pull > 0


@jit
def _add_challenge(survey: Survey, space: int, gain: int) -> None:
    survey.challenges[space] = max(survey.challenges[space], gain - _NO_CHOICE, 1)


@jit
def _add_stop(survey: Survey, space: int, gain: int) -> None:
    survey.arrivals[space] += gain
    _add_goal(survey, space, gain)


@jit
def _survey_quest(state: State, rules: Rules, weights: Weights, survey: Survey, errand: Errand) -> None:
    seat, quest = survey.seat + 0, rules.quests[errand.quest]
    gain, left = worth.step_worth(state, rules, weights, seat, errand), task_left(rules, errand)
    for stop in range(quest.stop_count):
        if not has(errand.collected, stop):
            _add_stop(survey, quest.stops[stop], gain)
    can_bring = quest.task == Task.BRING and count_in_bag(state, rules, seat, quest.trait) >= quest.count
    if quest.travel != NONE and has_all_tokens(rules, errand) and (can_bring or not left):
        _add_stop(survey, quest.travel, worth.valor_worth(state, rules, weights, seat, quest.valor))
    for other in range(rules.players * (left > 0)):
        space = state.players[other].space
        if other != seat and quest.task == Task.MEET and not has(errand.met, other):
            survey.arrivals[space] += gain
            _add_goal(survey, space, gain * weights.hunt_percent // 100)
        elif (
            other != seat
            and quest.task <= Task.WOUND
            and quest.side == NONE
            and is_wanted(state, rules, seat, quest, other)
        ):
            _add_goal(
                survey,
                space,
                gain
                * weights.hunt_percent
                // 100
                // max(1, worth.health_left(state, other) * (quest.task == Task.DEFEAT)),
            )


@jit_out_of_line
def errand_promise(state: State, rules: Rules, weights: Weights, seat: int, errand: Errand) -> int:
    """Its valor, for the trouble that is left."""
    quest, player, here = rules.quests[errand.quest], state.players[seat], state.players[seat].space + 0
    trouble, highest = 4, 0
    for stop in range(quest.stop_count + (quest.travel != NONE)):
        space = quest.stops[stop] + 0 if stop < quest.stop_count else quest.travel + 0
        if not has(errand.collected, stop):
            trouble, highest, here = (
                trouble + 1 + rules.route[LEVELS - 1, here, space],
                max(highest, rules.spaces[space].level),
                space,
            )
    if quest.side != NONE and task_left(rules, errand):
        attack = arms_of(state, rules, seat, 1).attack // TENTHS
        trouble += 4 * max(0, rules.sides[quest.side].stats.defense - attack - COMBAT_DIE + 2)
    is_hard = quest.task == Task.DEFEAT and (quest.trait == LEFT or quest.trait == Trait.CHARACTER)
    trouble += task_left(rules, errand) * (30 if is_hard else 9) + 9 * max(0, highest - player.level)
    return 8 * weights.valor * quest.valor // trouble


@jit_out_of_line
def survey_resources(state: State, rules: Rules, context: Context, seat: int) -> None:
    weights, survey = weights_in(context.parameters), survey_in(context.scratch)
    survey.stamp *= survey.seat == seat
    survey.seat, survey.restlessness, resources = seat, restlessness_of(state, rules, context, seat), survey.resources
    player, card, least = state.players[seat], worth.card_worth(state, weights, seat), weights.new_quest + 0
    resources[Resource.SCROLL], resources[Resource.BOOK] = card, 3 * card // 2
    resources[Resource.POTION] = worth.healing_worth(state, weights, seat, 1)
    resources[Resource.LARGE_POTION] = (
        worth.healing_worth(state, weights, seat, 2) + weights.health * player.tokens[Discovery.DISEASE]
    )
    resources[Resource.FLIGHT], resources[Resource.DISCOVERY] = 0, weights.token // 4
    resources[Resource.AUCTION] = weights.item // 2 * (player.owned[player.level] != 0)
    for place in range(player.errand_count):
        least = min(least, errand_promise(state, rules, weights, seat, player.errands[place]))
    resources[Resource.QUEST_GIVER] = weights.new_quest - least * (player.errand_count >= rules.most_quests)
    for resource in range(
        Resource.POTION if 2 * count_bits(player.hand) < rules.hand_limit else 0, Resource.QUEST_GIVER + 1
    ):
        resources[resource] = resources[resource] * (WHOLE - survey.restlessness) // WHOLE
    if state.turn - memory_in(context.scratch).last_swap[seat] > _PATIENCE * rules.players:
        resources[Resource.QUEST_GIVER] += weights.valor * survey.restlessness // WHOLE // 2
    resources[Resource.QUEST_GIVER] *= state.elite_quests | state.dropped_quests != 0


@jit
def _survey_board(state: State, rules: Rules, weights: Weights, survey: Survey, own: Arms) -> None:
    seat, player = survey.seat + 0, state.players[survey.seat]
    # A goal is judged as it would be after a rest.
    rested = arms(own.attack, own.defense, own.damage, own.ranged, TENTHS * player.health, 0)
    city_pull = max(
        survey.resources[Resource.QUEST_GIVER], survey.resources[Resource.LARGE_POTION] * weights.rest_percent // 100
    )
    for landmark in range(rules.landmark_count):
        space = rules.landmarks[landmark] + 0
        side, event = rules.spaces[space].side, state.event_at[space]
        if (side == NONE and event == NONE and not rules.spaces[space].is_city) or rules.spaces[
            space
        ].level > player.level:
            continue
        if rules.spaces[space].is_city and city_pull > weights.step:
            _add_goal(survey, space, city_pull)
        if side != NONE and rules.sides[side].face == Face.ENEMY:
            prize, enemy = prize_of(state, rules, weights, seat, side, NONE), printed_arms(rules.sides[side].stats)
            _add_challenge(survey, space, fight_worth(weights, own, enemy, prize))
            _add_goal(
                survey,
                space,
                fight_worth(weights, rested, enemy, prize) * weights.retry_percent // 100,
            )
        for is_event in range(2):
            place = (side_up(state, rules, event) if event != NONE else NONE) if is_event else side + 0
            if place != NONE and rules.sides[place].face != Face.ENEMY:
                gain = visit_gain(state, rules, weights, seat, place, event if is_event else NONE)
                _add_challenge(survey, space, gain)
                _add_goal(survey, space, gain)


@jit_out_of_line
def survey_for(state: State, rules: Rules, context: Context, seat: int) -> None:
    weights, survey = weights_in(context.parameters), survey_in(context.scratch)
    stamp = 1 + (state.turn * MAX_PLAYERS + seat) * MAX_PLAYERS + state.seat
    if survey.stamp == stamp:
        return
    survey.stamp, survey.seat, survey.goal_count, survey.landings[0], survey.landings[1] = stamp, seat, 0, 0, 0
    for space in range(MAX_SPACES):
        survey.arrivals[space] = survey.challenges[space] = survey.worths[space] = 0
    player, own = state.players[seat], ready_arms(state, rules, weights, seat)
    survey_resources(state, rules, context, seat)
    for level in range(player.level + 1):
        gain = deck_worth(state, rules, weights, seat, own, level)
        survey.decks[level] = gain * (WHOLE - survey.restlessness * (level < player.level or gain < 0)) // WHOLE
    for place in range(player.errand_count):
        _survey_quest(state, rules, weights, survey, player.errands[place])
    _survey_board(state, rules, weights, survey, own)
    for place in range(state.marker_count):
        marker = state.markers[place]
        if rules.distance[player.space, marker.space] <= state.move_left + 3:
            gain = enemy_worth(state, rules, weights, seat, own, side_up(state, rules, marker.card), marker.card)
            _add_challenge(survey, marker.space, gain - weights.stuck * (state.fierce_at[marker.space] > 0))
    for other in range(rules.players):
        space = state.players[other].space
        if other != seat and not rules.spaces[space].is_city and not state.fierce_at[space]:
            plain = survey.decks[rules.spaces[space].level] if survey.challenges[space] == 0 else _NO_CHOICE + 0
            _add_challenge(survey, space, max(plain, duel_worth(state, rules, weights, seat, own, other)))
    for place in range(state.token_count):
        token = state.tokens[place]
        if token.space != NONE:
            # Rivals put their bad finds in one's way.
            is_good = has(token.seen_by, seat) and token.kind < Discovery.AMBUSH
            survey.arrivals[token.space] += weights.token // 2 if is_good else -weights.token // 2


@jit
def pull_at(state: State, rules: Rules, weights: Weights, survey: Survey, space: int) -> int:
    level, best, total = state.players[survey.seat].level, 0, 0
    for goal in range(survey.goal_count):
        pull = survey.goal_worths[goal] * weights.fade[rules.route[level, space, survey.goal_spaces[goal]]]
        best, total = max(best, pull), total + pull
    return (100 * best + (total - best) * min(100, weights.other_goals_percent)) // (100 * WHOLE)


@jit
def place_worth(state: State, rules: Rules, weights: Weights, survey: Survey, space: int) -> int:
    if not survey.worths[space]:
        survey.worths[space] = _place_worth(state, rules, weights, survey, space)
    return survey.worths[space] + 0


@jit_out_of_line
def _place_worth(state: State, rules: Rules, weights: Weights, survey: Survey, space: int) -> int:
    own, best = rules.spaces[space], 0
    resources = own.resources + 0
    while resources:
        best = max(best, survey.resources[lowest_bit(resources)])
        resources &= resources - 1
    challenge = survey.challenges[space] + _NO_CHOICE if survey.challenges[space] else survey.decks[own.level] + 0
    return best + survey.arrivals[space] + challenge * (not own.is_city) + pull_at(state, rules, weights, survey, space)


@jit_out_of_line
def best_landing(state: State, rules: Rules, weights: Weights, survey: Survey, start: int, by_flight: bool) -> int:
    """Of a flight from `start` or, otherwise, of going to a city."""
    if start == NONE and survey.landings[int(by_flight)]:
        return survey.landings[int(by_flight)] + 0
    best = _NO_CHOICE
    for place in range(rules.landmark_count):
        space = rules.landmarks[place] + 0
        own = rules.spaces[space]
        is_open = (
            has(own.resources, Resource.FLIGHT) and own.level <= state.players[survey.seat].level
            if by_flight
            else own.is_city
        )
        if is_open and space != start:
            # In a city, a flight has used up the turn's resource.
            landed = survey.arrivals[space] + pull_at(state, rules, weights, survey, space)
            best = max(best, landed if by_flight and own.is_city else place_worth(state, rules, weights, survey, space))
    if start == NONE:
        survey.landings[int(by_flight)] = best
    return best

"""What it is worth to end a move on a space: what can be had there, and the pull of goals further off."""

from typing import Annotated

import numpy as np

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import clear_record, has, lowest_bit, viewer
from lichsim.core.records import NONE, Int32, Ints, Record
from lichsim.games.wow_adventure.codes import LEFT, LEVELS, MAX_SPACES, Discovery, Face, Resource, Task, Trait
from lichsim.games.wow_adventure.engine.cards import count_in_bag
from lichsim.games.wow_adventure.engine.powers import side_up
from lichsim.games.wow_adventure.engine.quests import has_all_tokens, is_wanted, task_left
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Errand, State
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.effects import visit_gain
from lichsim_policies.wow_adventure.fights import deck_worth, duel_worth, enemy_worth, ready_arms
from lichsim_policies.wow_adventure.odds import Arms, arms
from lichsim_policies.wow_adventure.weights import FAR, TENTHS, WHOLE, Weights

_MOST_GOALS = 32
_NO_CHOICE = -(1 << 14)


class Survey(Record):
    seat: Int32
    goal_count: Int32
    goal_spaces: Annotated[Ints, np.int32, _MOST_GOALS]
    goal_worths: Annotated[Ints, np.int32, _MOST_GOALS]
    decks: Annotated[Ints, np.int32, LEVELS]
    resources: Annotated[Ints, np.int32, len(Resource)]
    arrivals: Annotated[Ints, np.int32, MAX_SPACES]
    """From quests and tokens."""
    challenges: Annotated[Ints, np.int32, MAX_SPACES]
    """The best that lies there, less _NO_CHOICE. 0 where a card would be drawn."""


survey_in = viewer(Survey)


@jit
def _add_goal(survey: Survey, space: int, pull: int) -> None:
    if pull > 0 and survey.goal_count < _MOST_GOALS:
        survey.goal_spaces[survey.goal_count], survey.goal_worths[survey.goal_count] = space, pull
        survey.goal_count += 1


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
    is_hard = quest.task == Task.DEFEAT and (quest.trait == LEFT or quest.trait == Trait.CHARACTER)
    trouble += task_left(rules, errand) * (30 if is_hard else 9) + 9 * max(0, highest - player.level)
    return 8 * weights.valor * quest.valor // trouble


@jit
def _survey_resources(state: State, rules: Rules, weights: Weights, survey: Survey) -> None:
    seat, resources = survey.seat + 0, survey.resources
    player, card, least = state.players[seat], worth.card_worth(state, weights, survey.seat), weights.new_quest + 0
    resources[Resource.SCROLL], resources[Resource.BOOK] = card, 3 * card // 2
    resources[Resource.POTION] = worth.healing_worth(state, weights, seat, 1)
    resources[Resource.LARGE_POTION] = (
        worth.healing_worth(state, weights, seat, 2) + weights.health * player.tokens[Discovery.DISEASE]
    )
    resources[Resource.DISCOVERY] = weights.token // 4
    resources[Resource.AUCTION] = weights.item // 2 * (player.owned[player.level] != 0)
    for place in range(player.errand_count):
        least = min(least, errand_promise(state, rules, weights, seat, player.errands[place]))
    least *= player.errand_count >= rules.most_quests
    resources[Resource.QUEST_GIVER] = (weights.new_quest - least) * (state.elite_quests | state.dropped_quests != 0)


@jit
def _survey_board(state: State, rules: Rules, weights: Weights, survey: Survey, own: Arms) -> None:
    seat, player = survey.seat + 0, state.players[survey.seat]
    # A goal is judged as it would be after a rest.
    rested = arms(own.attack, own.defense, own.damage, own.ranged, TENTHS * player.health, 0)
    city_pull = max(
        survey.resources[Resource.QUEST_GIVER], survey.resources[Resource.LARGE_POTION] * weights.rest_percent // 100
    )
    for space in range(rules.space_count):
        side, event = rules.spaces[space].side, state.event_at[space]
        if (side == NONE and event == NONE and not rules.spaces[space].is_city) or rules.spaces[
            space
        ].level > player.level:
            continue
        if rules.spaces[space].is_city:
            _add_goal(survey, space, city_pull)
        if side != NONE and rules.sides[side].face == Face.ENEMY:
            _add_challenge(survey, space, enemy_worth(state, rules, weights, seat, own, side, NONE))
            _add_goal(
                survey,
                space,
                enemy_worth(state, rules, weights, seat, rested, side, NONE) * weights.retry_percent // 100,
            )
        for is_event in range(2):
            place = (side_up(state, rules, event) if event != NONE else NONE) if is_event else side + 0
            if place != NONE and rules.sides[place].face != Face.ENEMY:
                gain = visit_gain(state, rules, weights, seat, place, event if is_event else NONE)
                _add_challenge(survey, space, gain)
                _add_goal(survey, space, gain)


@jit_out_of_line
def survey_for(state: State, rules: Rules, weights: Weights, survey: Survey, seat: int) -> None:
    clear_record(survey)
    survey.seat = seat
    player, own = state.players[seat], ready_arms(state, rules, weights, seat)
    for level in range(player.level + 1):
        survey.decks[level] = deck_worth(state, rules, weights, seat, own, level)
    _survey_resources(state, rules, weights, survey)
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
        steps = rules.route[level, space, survey.goal_spaces[goal]]
        pull = survey.goal_worths[goal] * weights.fade[steps] // WHOLE if steps <= FAR else 0
        best, total = max(best, pull), total + pull
    return best + (total - best) * min(100, weights.other_goals_percent) // 100


@jit_out_of_line
def place_worth(state: State, rules: Rules, weights: Weights, survey: Survey, space: int) -> int:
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
    best = _NO_CHOICE
    for space in range(rules.space_count):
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
    return best

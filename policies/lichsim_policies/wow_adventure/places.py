"""Values ending a move on a space, by what can be had there and by the pull of goals further off."""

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
from lichsim.games.wow_adventure.engine.state import ActiveQuest, State
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.effects import visit_gain
from lichsim_policies.wow_adventure.fights import (
    deck_worth,
    duel_worth,
    enemy_worth,
    expected_numbers,
    fight_worth,
    prize_of,
)
from lichsim_policies.wow_adventure.odds import CombatNumbers, combat_numbers, numbers_of, printed_numbers
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE, Weights, weights_in

_MOST_GOALS = 32
_NO_CHOICE = -(1 << 14)
"""This is lower than the worth of any real choice."""
_PATIENCE = 6
"""After this many rounds without valor or a level, small gains nearby count for half.

It is not tuned, because the stand-in content has too few dead ends to learn it from.
"""


class ProgressMemory(Record):
    """The policy keeps this about each seat from turn to turn, to notice a character who is getting nowhere."""

    progress: Annotated[Ints, np.int32, MAX_PLAYERS]
    """The character's valor plus its level, when they were last seen."""
    since: Annotated[Ints, np.int32, MAX_PLAYERS]
    """The turn in which `progress` last changed."""
    last_swap: Annotated[Ints, np.int32, MAX_PLAYERS]
    """The turn in which the character last chose a quest to give up."""


class BoardSurvey(Record):
    """The worth of the board's spaces to one character. It is made once a turn, being most of the policy's work."""

    memory: ProgressMemory
    stamp: Int32
    """One number for the turn, the character and the seat that made the survey. It tells when to make a new one."""
    seat: Int32
    restlessness: Int32
    """This grows towards WHOLE while the character gets nowhere, and turns it from small gains to its goals."""
    goal_count: Int32
    goal_spaces: Annotated[Ints, np.int32, _MOST_GOALS]
    goal_worths: Annotated[Ints, np.int32, _MOST_GOALS]
    decks: Annotated[Ints, np.int32, LEVELS]
    """The worth of drawing a challenge from each level's deck."""
    resources: Annotated[Ints, np.int32, len(Resource)]
    landings: Annotated[Ints, np.int32, 2]
    """The worth of the best city and of the best flight, or 0 until they are worked out."""
    arrivals: Annotated[Ints, np.int32, MAX_SPACES]
    """Quests and discovery tokens add this much to the worth of each space."""
    challenges: Annotated[Ints, np.int32, MAX_SPACES]
    """The worth of the best challenge on each space, less _NO_CHOICE. It is 0 where a card would be drawn."""
    worths: Annotated[Ints, np.int32, MAX_SPACES]
    """The whole worth of each space, or 0 until it is worked out."""


survey_in, memory_in = viewer(BoardSurvey), viewer(ProgressMemory)


@jit
def restlessness_of(state: State, rules: Rules, context: Context, seat: int) -> int:
    """Note a character's progress, and return how restless the lack of it has made the character, out of WHOLE."""
    memory, progress = memory_in(context.scratch), state.players[seat].valor + state.players[seat].level
    if memory.progress[seat] != progress:
        memory.progress[seat], memory.since[seat] = progress, state.turn
    idle = (state.turn - memory.since[seat]) // rules.players
    return WHOLE * idle * idle // (idle * idle + _PATIENCE * _PATIENCE)


@jit
def _add_goal(survey: BoardSurvey, space: int, pull: int) -> None:
    """Make a space pull the character towards it, if the pull is positive and the list has room."""
    if survey.goal_count < _MOST_GOALS:
        survey.goal_spaces[survey.goal_count], survey.goal_worths[survey.goal_count] = space, pull
        survey.goal_count += pull > 0


@jit
def _add_challenge(survey: BoardSurvey, space: int, gain: int) -> None:
    """Note a challenge on a space, if it is the best one there so far."""
    survey.challenges[space] = max(survey.challenges[space], gain - _NO_CHOICE, 1)


@jit
def _add_stop(survey: BoardSurvey, space: int, gain: int) -> None:
    """Note a space that advances a quest, both as a goal and as a gain on arrival."""
    survey.arrivals[space] += gain
    _add_goal(survey, space, gain)


@jit
def _survey_quest(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, active: ActiveQuest) -> None:
    """Note the spaces and the rivals that would advance one quest."""
    seat, quest = survey.seat + 0, rules.quests[active.quest]
    gain, left = worth.step_worth(state, rules, weights, seat, active), task_left(rules, active)
    for stop in range(quest.stop_count):
        if not has(active.collected, stop):
            _add_stop(survey, quest.stops[stop], gain)
    can_bring = quest.task == Task.BRING and count_in_bag(state, rules, seat, quest.trait) >= quest.count
    if quest.travel != NONE and has_all_tokens(rules, active) and (can_bring or not left):
        _add_stop(survey, quest.travel, worth.valor_worth(state, rules, weights, seat, quest.valor))
    for other in range(rules.players * (left > 0)):
        space = state.players[other].space
        if other != seat and quest.task == Task.MEET and not has(active.met, other):
            survey.arrivals[space] += gain
            _add_goal(survey, space, gain * weights.hunt_percent // 100)
        elif (
            other != seat
            and quest.task <= Task.WOUND
            and quest.side == NONE
            and is_wanted(state, rules, seat, quest, other)
        ):
            wounds_needed = max(1, worth.health_left(state, other) * (quest.task == Task.DEFEAT))
            _add_goal(survey, space, gain * weights.hunt_percent // 100 // wounds_needed)


@jit_out_of_line
def quest_promise(state: State, rules: Rules, weights: Weights, seat: int, active: ActiveQuest) -> int:
    """Return what holding a quest is worth: its valor, divided by the trouble that is left."""
    quest, player, here = rules.quests[active.quest], state.players[seat], state.players[seat].space + 0
    trouble, highest = 4, 0
    for stop in range(quest.stop_count + (quest.travel != NONE)):
        space = quest.stops[stop] + 0 if stop < quest.stop_count else quest.travel + 0
        if not has(active.collected, stop):
            trouble, highest, here = (
                trouble + 1 + rules.route[LEVELS - 1, here, space],
                max(highest, rules.spaces[space].level),
                space,
            )
    if quest.side != NONE and task_left(rules, active):
        attack = numbers_of(state, rules, seat, 1).attack // TENTHS
        trouble += 4 * max(0, rules.sides[quest.side].stats.defense - attack - COMBAT_DIE + 2)
    is_hard = quest.task == Task.DEFEAT and (quest.trait == LEFT or quest.trait == Trait.CHARACTER)
    trouble += task_left(rules, active) * (30 if is_hard else 9) + 9 * max(0, highest - player.level)
    return 8 * weights.valor * quest.valor // trouble


@jit_out_of_line
def survey_resources(state: State, rules: Rules, context: Context, seat: int) -> None:
    """Work out what each kind of resource is worth to a character, and keep that in the survey."""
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
        least = min(least, quest_promise(state, rules, weights, seat, player.errands[place]))
    resources[Resource.QUEST_GIVER] = weights.new_quest - least * (player.errand_count >= rules.most_quests)
    for resource in range(
        Resource.POTION if 2 * count_bits(player.hand) < rules.hand_limit else 0, Resource.QUEST_GIVER + 1
    ):
        resources[resource] = resources[resource] * (WHOLE - survey.restlessness) // WHOLE
    if state.turn - memory_in(context.scratch).last_swap[seat] > _PATIENCE * rules.players:
        resources[Resource.QUEST_GIVER] += weights.valor * survey.restlessness // WHOLE // 2
    resources[Resource.QUEST_GIVER] *= state.elite_quests | state.dropped_quests != 0


@jit
def _survey_board(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, mine: CombatNumbers) -> None:
    """Note the cities, board enemies and location events that the character's level lets it reach."""
    seat, player = survey.seat + 0, state.players[survey.seat]
    # A goal is judged as it would be after a rest.
    rested = combat_numbers(mine.attack, mine.defense, mine.damage, mine.ranged, TENTHS * player.health, 0)
    city_pull = max(
        survey.resources[Resource.QUEST_GIVER], survey.resources[Resource.LARGE_POTION] * weights.rest_percent // 100
    )
    for landmark in range(rules.landmark_count):
        space = rules.landmarks[landmark] + 0
        side, event = rules.spaces[space].side, state.event_at[space]
        is_empty = side == NONE and event == NONE and not rules.spaces[space].is_city
        if is_empty or rules.spaces[space].level > player.level:
            continue
        if rules.spaces[space].is_city and city_pull > weights.step:
            _add_goal(survey, space, city_pull)
        if side != NONE and rules.sides[side].face == Face.ENEMY:
            prize, enemy = prize_of(state, rules, weights, seat, side, NONE), printed_numbers(rules.sides[side].stats)
            _add_challenge(survey, space, fight_worth(weights, mine, enemy, prize))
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
    """Survey the board for a character, unless that has been done in this turn."""
    weights, survey = weights_in(context.parameters), survey_in(context.scratch)
    stamp = 1 + (state.turn * MAX_PLAYERS + seat) * MAX_PLAYERS + state.seat
    if survey.stamp == stamp:
        return
    survey.stamp, survey.seat, survey.goal_count, survey.landings[0], survey.landings[1] = stamp, seat, 0, 0, 0
    for space in range(MAX_SPACES):
        survey.arrivals[space] = survey.challenges[space] = survey.worths[space] = 0
    player, mine = state.players[seat], expected_numbers(state, rules, weights, seat)
    survey_resources(state, rules, context, seat)
    for level in range(player.level + 1):
        gain = deck_worth(state, rules, weights, seat, mine, level)
        survey.decks[level] = gain * (WHOLE - survey.restlessness * (level < player.level or gain < 0)) // WHOLE
    for place in range(player.errand_count):
        _survey_quest(state, rules, weights, survey, player.errands[place])
    _survey_board(state, rules, weights, survey, mine)
    for place in range(state.marker_count):
        marker = state.markers[place]
        if rules.distance[player.space, marker.space] <= state.move_left + 3:
            gain = enemy_worth(state, rules, weights, seat, mine, side_up(state, rules, marker.card), marker.card)
            _add_challenge(survey, marker.space, gain - weights.stuck * (state.fierce_at[marker.space] > 0))
    for other in range(rules.players):
        space = state.players[other].space
        if other != seat and not rules.spaces[space].is_city and not state.fierce_at[space]:
            plain = survey.decks[rules.spaces[space].level] if survey.challenges[space] == 0 else _NO_CHOICE + 0
            _add_challenge(survey, space, max(plain, duel_worth(state, rules, weights, seat, mine, other)))
    for place in range(state.token_count):
        token = state.tokens[place]
        if token.space != NONE:
            # An unseen token is taken to be harmful, since those are the ones that rivals put in the way.
            is_good = has(token.seen_by, seat) and token.kind < Discovery.AMBUSH
            survey.arrivals[token.space] += weights.token // 2 if is_good else -weights.token // 2


@jit
def pull_at(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, space: int) -> int:
    """Return how strongly the goals pull at a space: the strongest in full, and a share of the others."""
    level, best, total = state.players[survey.seat].level, 0, 0
    for goal in range(survey.goal_count):
        pull = survey.goal_worths[goal] * weights.fade[rules.route[level, space, survey.goal_spaces[goal]]]
        best, total = max(best, pull), total + pull
    return (100 * best + (total - best) * min(100, weights.other_goals_percent)) // (100 * WHOLE)


@jit
def place_worth(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, space: int) -> int:
    """Return what it is worth to end a move on a space. The survey remembers the answer."""
    if not survey.worths[space]:
        survey.worths[space] = _place_worth(state, rules, weights, survey, space)
    return survey.worths[space] + 0


@jit_out_of_line
def _place_worth(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, space: int) -> int:
    """Add up a space's best resource, its arrival gains, its challenge and the pull of the goals."""
    record, best = rules.spaces[space], 0
    resources = record.resources + 0
    while resources:
        best = max(best, survey.resources[lowest_bit(resources)])
        resources &= resources - 1
    challenge = survey.challenges[space] + _NO_CHOICE if survey.challenges[space] else survey.decks[record.level] + 0
    return (
        best + survey.arrivals[space] + challenge * (not record.is_city) + pull_at(state, rules, weights, survey, space)
    )


@jit_out_of_line
def best_landing(state: State, rules: Rules, weights: Weights, survey: BoardSurvey, start: int, by_flight: bool) -> int:
    """Return the worth of the best space to fly to or, without `by_flight`, of the best city.

    The space `start` is left out, unless it is NONE.
    """
    if start == NONE and survey.landings[int(by_flight)]:
        return survey.landings[int(by_flight)] + 0
    best = _NO_CHOICE
    for place in range(rules.landmark_count):
        space = rules.landmarks[place] + 0
        record = rules.spaces[space]
        is_open = (
            has(record.resources, Resource.FLIGHT) and record.level <= state.players[survey.seat].level
            if by_flight
            else record.is_city
        )
        if is_open and space != start:
            # In a city, a flight has used up the turn's resource.
            landed = survey.arrivals[space] + pull_at(state, rules, weights, survey, space)
            best = max(
                best, landed if by_flight and record.is_city else place_worth(state, rules, weights, survey, space)
            )
    if start == NONE:
        survey.landings[int(by_flight)] = best
    return best

"""Plays rollouts: imagined games that all go on from one position. The loop is compiled for each game."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.interface import Actions, Engine, apply, determinize, list_actions, sample_chance
from lichsim.engine.loop import Job, choose_action, open_streams
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Record, define
from lichsim.engine.rng import Stream, derive, game_key, open_stream, seek_turn

PLAYER, OPENER, GAUGE = range(3)
"""These are the places of the policies. Each seat has a context for the player, and then the others have one each."""


class Course(Record):
    """Says how the rollouts of one batch go."""

    first_choice: Int32
    """The index of the action that each starts with, or NONE to let a policy choose."""
    last_turn: Int32
    """A rollout stops once this turn is over."""
    has_opener: Flag
    """The opener, and not the player, plays the rest of the turn in which the rollouts start."""
    measures_luck: Flag
    """The gauge measures the luck of every roll and draw, and what a rollout is worth where it stops."""
    stream: Stream


class Rollout(Record):
    """What came of one rollout. The gauge's numbers are shares of CERTAIN_WIN."""

    outcome: Int8
    """A rollout that was stopped is still PLAYING."""
    winner: Int8
    first_choice: Int16
    ends_at_once: Flag
    """The game ended in the turn in which the rollout began."""
    luck: Int32
    """What the dice and the cards added to the gauge's chance of winning."""
    score: Int32
    """The gauge's score where the rollout stopped, less what the dice and the cards added to that."""
    steps: Int32
    options: Int32
    """The legal actions of all the decisions that a policy made."""
    effort: Int32
    """The positions that the policies examined."""
    gauge_effort: Int32

    if TYPE_CHECKING:
        tally: Any
        """The game's counts for the turn in which the rollout began."""


@functools.cache
def rollout_for(engine: Engine) -> type[Rollout]:
    """Return the record of one rollout of an engine's game."""
    return define("Rollout", {"tally": engine.tally}, Rollout)


@jit
def _imagine(course: Course, rules: Any, start: Any, state: Any, chance: Any, key: int) -> None:
    """Deal the hidden cards and the luck of one rollout. They owe nothing to those of a real game with this key."""
    copy_record(state, start)
    open_stream(course.stream, derive(key, -2), 0)
    determinize(state, rules, course.stream)
    sample_chance(state, rules, chance, derive(key, -3))


def play_rollouts(
    job: Job,
    course: Course,
    rules: Any,
    start: Any,
    state: Any,
    chance: Any,
    legal: Actions,
    shown_state: Any,
    shown_legal: Actions,
    policies: Sequence[Callable[..., int]],
    contexts: Sequence[Context],
    rows: Sequence[Rollout],
) -> bool:
    """Play a rollout from `start` for each of `rows`, which must be zeroed. The rest is as for `play_games`.

    Rollouts with one index meet the same luck, whatever their first choice.
    """
    seats = len(contexts) - GAUGE
    gauge, mistake_chance = contexts[seats + 1], job.mistake_chance
    for game in range(len(rows)):
        job.games_done, row = game, rows[game]
        key = game_key(job.seed, job.first_index + game)
        open_streams(job, contexts, key)
        _imagine(course, rules, start, state, chance, key)
        is_first_turn, gauge.effort = True, 0
        while state.outcome == Outcome.PLAYING and state.turn <= course.last_turn and row.steps < job.max_steps:
            count, choice = list_actions(state, rules, legal), 0
            if row.steps == 0 and course.first_choice != NONE:
                choice = course.first_choice + 0
            elif count > 1:
                is_opening = is_first_turn and course.has_opener
                context = contexts[seats if is_opening else state.seat * (seats > 1)]
                context.effort, job.mistake_chance = 0, 0 if is_opening else mistake_chance
                policy = policies[OPENER if is_opening else PLAYER]
                choice = choose_action(job, rules, state, legal, count, shown_state, shown_legal, policy, context)
                job.mistake_chance = mistake_chance
                if choice == NONE:
                    return False
                row.options, row.effort = row.options + count, row.effort + context.effort
            if row.steps == 0:
                row.first_choice = choice
            row.steps += 1
            if course.measures_luck:
                copy_record(gauge.search_chance, chance)
                copy_record(shown_legal[0], legal[choice])
                seek_turn(gauge.stream, state.turn)
                row.luck += policies[GAUGE](state, rules, shown_legal, 1, gauge)
                row.score -= gauge.gain
            apply(state, rules, chance, legal[choice])
            if is_first_turn and (state.turn != start.turn or state.outcome != Outcome.PLAYING):
                is_first_turn, row.ends_at_once = False, state.turn == start.turn
                copy_record(row.tally, chance.tally)
        if course.measures_luck:
            row.score += policies[GAUGE](state, rules, shown_legal, 0, gauge)
        row.outcome, row.winner, row.gauge_effort = state.outcome, chance.tally.winner, gauge.effort
    return True

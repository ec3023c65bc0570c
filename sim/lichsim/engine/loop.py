"""The play loop, written once and compiled for each game."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np

from lichsim.compiler.jit import jit
from lichsim.constants import MAX_SEATS, Outcome
from lichsim.engine.context import Context
from lichsim.engine.interface import Actions, apply, determinize, finish, list_actions, set_up
from lichsim.engine.primitives import clear_record, copy_record
from lichsim.engine.records import NONE, Flag, Int32, Int64, Ints, Record
from lichsim.engine.rng import (
    MISTAKES_SOURCE,
    Stream,
    game_key,
    open_policy_stream,
    open_stream,
    random_below,
    seek_turn,
)

ALWAYS = 1 << 30
"""`Job.mistake_chance` is out of this number."""


class Job(Record):
    """Tells the play loop which games to play and how, and tells the caller how far the loop got."""

    seed: Int64
    first_index: Int64
    """The index of the first game to play. The others follow on from it."""
    max_steps: Int32
    shield: Flag
    """Hand policies copies of the state and the list, because cards are hidden or a policy is not ours."""
    controller: Annotated[Ints, np.int8, MAX_SEATS]
    """For each seat, this holds the index of its policy and of that policy's context."""
    mistake_chance: Int32
    """The chance, out of ALWAYS, that a policy's choice is replaced by a worse one."""
    mistakes: Stream
    """The random numbers that decide when a mistake is made."""
    games_done: Int64
    illegal_choice: Int64
    """What a policy returned, if the loop stopped because that was not a listed action."""
    choices: Int32
    """The number of actions that were listed then."""


@jit
def runner_up(choice: int, count: int, context: Context) -> int:
    """Return the action with the best score apart from `choice`."""
    best = int(choice == 0)
    for index in range(count):
        if index != choice and context.scores[index] > context.scores[best]:
            best = index
    return best


@jit
def _lesser_choice(choice: int, count: int, context: Context, stream: Stream) -> int:
    """Return the runner-up to `choice` or, without scores, any other action."""
    if context.has_scores:
        return runner_up(choice, count, context)
    other = random_below(stream, count - 1)
    return other + (other >= choice)


@jit
def open_streams(job: Job, contexts: Sequence[Context], key: int) -> None:
    """Start the policies' memories and random numbers, and those of their mistakes, for the game with this key."""
    for controller in range(len(contexts)):
        open_policy_stream(contexts[controller].stream, key, controller)
        clear_record(contexts[controller].scratch)
    open_stream(job.mistakes, key, MISTAKES_SOURCE)


@jit
def choose_action(
    job: Job, rules: Any, state: Any, legal: Actions, count: int,
    shown_state: Any, shown_legal: Actions, policy: Callable[..., int], context: Context,
) -> int:  # fmt: skip
    """Ask a policy, and return the index of its action or of a mistake. Return NONE if it picks no listed action."""
    context.seat = state.seat
    context.has_scores = False
    seek_turn(context.stream, state.turn)
    if job.shield:
        copy_record(shown_state, state)
        determinize(shown_state, rules, context.stream)
        for index in range(count):
            copy_record(shown_legal[index], legal[index])
        choice = policy(shown_state, rules, shown_legal, count, context)
    else:
        choice = policy(state, rules, legal, count, context)
    if choice < 0 or choice >= count:
        job.illegal_choice = choice
        job.choices = count
        return NONE
    if job.mistake_chance:
        seek_turn(job.mistakes, state.turn)
        if random_below(job.mistakes, ALWAYS) < job.mistake_chance:
            choice = _lesser_choice(choice, count, context, job.mistakes)
    return choice


def play_games(
    job: Job,
    rules: Any,
    state: Any,
    chance: Any,
    legal: Actions,
    shown_state: Any,
    shown_legal: Actions,
    policies: Sequence[Callable[..., int]],
    contexts: Sequence[Context],
    rows: Sequence[Any],
) -> bool:
    """Play one game for each row. Stop and return False if a policy picks an action that is not listed.

    `rules`, `state` and `chance` are the game's three records, and `legal` has room for its actions. With `job.shield`,
    a policy gets the copies `shown_state` and `shown_legal` instead. Each of `policies` has its own item of `contexts`.
    """
    for game in range(len(rows)):
        job.games_done = game
        key = game_key(job.seed, job.first_index + game)
        open_streams(job, contexts, key)
        chance.seed, chance.game_index = job.seed, job.first_index + game
        set_up(state, rules, chance, key)
        steps = 0
        decisions = 0
        while state.outcome == Outcome.PLAYING:
            if steps >= job.max_steps:
                state.outcome = Outcome.CAPPED
                break
            steps += 1
            count = list_actions(state, rules, legal)
            choice = 0
            if count > 1:
                decisions += 1
                controller = job.controller[state.seat] if len(policies) > 1 else 0
                choice = choose_action(
                    job,
                    rules,
                    state,
                    legal,
                    count,
                    shown_state,
                    shown_legal,
                    policies[controller],
                    contexts[controller],
                )
                if choice == NONE:
                    return False
            apply(state, rules, chance, legal[choice])
        finish(state, rules, chance)
        row = rows[game]
        row.outcome = state.outcome
        row.turns = state.turn
        row.decisions = decisions
        copy_record(row.tally, chance.tally)
    job.games_done = len(rows)
    return True

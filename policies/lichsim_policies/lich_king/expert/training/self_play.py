"""Playing games and writing down what each position turned out to be worth.

A position's target is its value, corrected by the surprises that follow it, each counting a little less
than the one before: TD(lambda). An action's surprise is averaged over its rolls, so dice add no noise.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from numba.core import types

from lichsim.compiler.jit import compile_entry, jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.entry_points import announce
from lichsim.engine.primitives import clear_record, copy_record
from lichsim.engine.records import Int32, Int64, Record, type_of
from lichsim.engine.rng import game_key, open_policy_stream, random_below
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import lay_out
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.state import Action, Chance, State
from lichsim.games.lich_king.engine.state_machine import ENGINE
from lichsim_policies.lich_king.expert.choose import NOT_CONSIDERED, choose
from lichsim_policies.lich_king.expert.evaluate import begin_looking, evaluate, final_value
from lichsim_policies.lich_king.expert.fast_forward import advance, options, take
from lichsim_policies.lich_king.expert.features import Codes
from lichsim_policies.lich_king.expert.memory import knowledge_in, mind_in

EXPLORE_ONE_IN = 50
MOST_STEPS = 4000


class TrainingSample(Record):
    codes: Codes
    value: Int32
    target: Int32
    """Until the game ends, the surprise: the worth of what came next, less `value`."""


class Errand(Record):
    seed: Int64
    first_index: Int64
    games: Int32
    lambda_permille: Int32
    wins: Int32
    lessons: Int32
    """How many are written."""
    awaiting: Int32
    """1 while the last lesson's surprise lacks the value of the position after a draw."""


@jit
def _settle(errand: Errand, lessons: Sequence[TrainingSample], value: int) -> None:
    if errand.awaiting:
        lessons[errand.lessons - 1].target += value
    errand.awaiting = 0


@jit_out_of_line
def _write_down(
    errand: Errand, state: State, rules: Rules, context: Context, lessons: Sequence[TrainingSample]
) -> None:
    """A reward taken since the last lesson stays unseen, as it was in the look-ahead that led here."""
    mind = mind_in(context.scratch)
    known = mind.known_rewards
    begin_looking(state, mind)
    mind.known_rewards = known
    value = evaluate(state, rules, knowledge_in(context.parameters), mind)
    mind.known_rewards = state.rewards_in_hand
    _settle(errand, lessons, value)
    lesson = lessons[errand.lessons]
    errand.lessons += 1
    copy_record(lesson.codes, mind.codes)
    lesson.value, lesson.target, errand.awaiting = value, -value, 1


@jit
def _decide(
    errand: Errand, state: State, rules: Rules, legal: Legal, context: Context, lessons: Sequence[TrainingSample]
) -> int:
    count, is_action_step = options(state, rules, legal), top(state).step == Step.ACTIONS
    is_lesson = is_action_step and state.actions_left > 0
    if is_lesson or top(state).step == Step.STRONGHOLD:
        _write_down(errand, state, rules, context, lessons)
    if count == 1:
        return 0
    best = choose(state, rules, legal, count, context)
    if is_lesson and context.effort:
        _settle(errand, lessons, context.scores[best])
    elif is_action_step and errand.lessons:
        # Free plays after the last action add to what that action was worth.
        lessons[errand.lessons - 1].target += context.gain
    other = random_below(context.stream, count * EXPLORE_ONE_IN)
    return other if other < count and is_lesson and context.scores[other] != NOT_CONSIDERED else best


def self_play(
    errand: Errand,
    rules: Rules,
    state: State,
    chance: Chance,
    legal: Legal,
    context: Context,
    lessons: Sequence[TrainingSample],
) -> None:
    for game in range(errand.games):
        key, first = game_key(errand.seed, errand.first_index + game), errand.lessons
        open_policy_stream(context.stream, key, 0)
        clear_record(context.scratch)
        lay_out(state, rules, chance, key)
        through_luck = False
        for _ in range(MOST_STEPS):
            is_decision = advance(state, rules, chance, through_luck)
            through_luck = not is_decision
            if state.outcome != Outcome.PLAYING or errand.lessons == len(lessons):
                break
            if is_decision:
                take(state, rules, chance, legal[_decide(errand, state, rules, legal, context, lessons)])
            elif top(state).step != Step.ROLL:
                _write_down(errand, state, rules, context, lessons)
        if state.outcome == Outcome.PLAYING:
            errand.lessons, errand.awaiting = first, 0
            continue
        errand.wins += state.outcome == Outcome.WIN
        _settle(errand, lessons, final_value(state, rules))
        surprise = 0
        for index in range(errand.lessons - 1, first - 1, -1):
            surprise = lessons[index].target + surprise * errand.lambda_permille // 1000
            lessons[index].target = lessons[index].value + surprise


@functools.cache
def compile_self_play() -> Callable[..., Any]:
    records = (Errand, Rules, State, Chance)
    arrays = (type_of(Action)[::1], type_of(ENGINE.context), type_of(TrainingSample)[::1])
    return compile_entry(
        self_play,
        types.none(*map(type_of, records), *arrays),
        name="self_play",
        source_hash=ENGINE.source_hash,
        on_compile=announce("the expert's self-play"),
        nogil=True,
    )

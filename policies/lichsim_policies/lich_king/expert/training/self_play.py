"""Plays games and writes down what each position turned out to be worth.

A position's target is its value, corrected by the surprises that follow it, each counting a little less than the one
before. This is TD(lambda). An action's surprise is averaged over its rolls, so dice add no noise.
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
from lichsim_policies.lich_king.expert.fast_forward import advance, list_legal, take
from lichsim_policies.lich_king.expert.features import Codes
from lichsim_policies.lich_king.expert.memory import cache_in, parameters_in

EXPLORE_ONE_IN = 50
"""About one action in this many is replaced by a random one, so that the network sees other positions too."""
MOST_STEPS = 4000


class TrainingSample(Record):
    """Holds one position's features, the network's value of it, and the value that it should learn."""

    codes: Codes
    value: Int32
    target: Int32
    """Until the game ends, this holds the surprise: the worth of what came next, less `value`."""


class SelfPlayJob(Record):
    """Says which games to play, and counts what they have produced."""

    seed: Int64
    first_index: Int64
    games: Int32
    lambda_permille: Int32
    wins: Int32
    samples: Int32
    """The number of samples written so far."""
    awaiting: Int32
    """This is 1 while the last sample's surprise still lacks the value of what came next."""


@jit
def _settle(job: SelfPlayJob, samples: Sequence[TrainingSample], value: int) -> None:
    """Complete the last sample's surprise with the value of what came next, if it still lacks that."""
    if job.awaiting:
        samples[job.samples - 1].target += value
    job.awaiting = 0


@jit_out_of_line
def _write_down(
    job: SelfPlayJob, state: State, rules: Rules, context: Context, samples: Sequence[TrainingSample]
) -> None:
    """Add a sample for this position. A reward taken since the last one stays unseen, as in the look-ahead."""
    cache = cache_in(context.scratch)
    known = cache.known_rewards
    begin_looking(state, cache)
    cache.known_rewards = known
    value = evaluate(state, rules, parameters_in(context.parameters), cache)
    cache.known_rewards = state.rewards_in_hand
    _settle(job, samples, value)
    sample = samples[job.samples]
    job.samples += 1
    copy_record(sample.codes, cache.applied)
    sample.value, sample.target, job.awaiting = value, -value, 1


@jit
def _decide(
    job: SelfPlayJob, state: State, rules: Rules, legal: Legal, context: Context, samples: Sequence[TrainingSample]
) -> int:
    """Return the index of the action to take, and write down a sample if the position deserves one."""
    count, is_action_step = list_legal(state, rules, legal), top(state).step == Step.ACTIONS
    is_sampled = is_action_step and state.actions_left > 0
    if is_sampled or top(state).step == Step.STRONGHOLD:
        _write_down(job, state, rules, context, samples)
    if count == 1:
        return 0
    best = choose(state, rules, legal, count, context)
    if is_sampled and context.effort:
        _settle(job, samples, context.scores[best])
    elif is_action_step and job.samples:
        # Free plays after the last action add to what that action was worth.
        samples[job.samples - 1].target += context.gain
    other = random_below(context.stream, count * EXPLORE_ONE_IN)
    return other if other < count and is_sampled and context.scores[other] != NOT_CONSIDERED else best


def self_play(
    job: SelfPlayJob,
    rules: Rules,
    state: State,
    chance: Chance,
    legal: Legal,
    context: Context,
    samples: Sequence[TrainingSample],
) -> None:
    """Play the job's games, and write their samples. A game that does not finish leaves none."""
    for game in range(job.games):
        key, first = game_key(job.seed, job.first_index + game), job.samples
        open_policy_stream(context.stream, key, 0)
        clear_record(context.scratch)
        lay_out(state, rules, chance, key)
        past_chance = False
        for _ in range(MOST_STEPS):
            is_decision = advance(state, rules, chance, past_chance)
            past_chance = not is_decision
            if state.outcome != Outcome.PLAYING or job.samples == len(samples):
                break
            if is_decision:
                take(state, rules, chance, legal[_decide(job, state, rules, legal, context, samples)])
            elif top(state).step != Step.ROLL:
                _write_down(job, state, rules, context, samples)
        if state.outcome == Outcome.PLAYING:
            job.samples, job.awaiting = first, 0
            continue
        job.wins += state.outcome == Outcome.WIN
        _settle(job, samples, final_value(state, rules))
        surprise = 0
        for index in range(job.samples - 1, first - 1, -1):
            surprise = samples[index].target + surprise * job.lambda_permille // 1000
            samples[index].target = samples[index].value + surprise


@functools.cache
def compile_self_play() -> Callable[..., Any]:
    """Return `self_play` compiled, in a form that releases the GIL."""
    records = (SelfPlayJob, Rules, State, Chance)
    arrays = (type_of(Action)[::1], type_of(ENGINE.context), type_of(TrainingSample)[::1])
    return compile_entry(
        self_play,
        types.none(*map(type_of, records), *arrays),
        name="self_play",
        source_hash=ENGINE.source_hash,
        on_compile=announce("the expert's self-play"),
        nogil=True,
    )

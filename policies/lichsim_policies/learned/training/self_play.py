"""Plays games, and writes down what each position turned out to be worth and what the planner chose there.

A position's target is its estimate, corrected by the surprises that follow it, which count a little less after each
draw. This is TD(lambda). The luck of each roll and draw is taken off its surprise, so the targets hold little noise.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from numba.core import types

from lichsim.compiler.jit import compile_entry, jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.entry_points import announce
from lichsim.engine.interface import Actions, Engine, list_actions, set_up
from lichsim.engine.loop import runner_up
from lichsim.engine.primitives import clear_record, copy_record
from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Int64, Record, type_of
from lichsim.engine.rng import game_key, next_key, open_policy_stream, random_below
from lichsim_policies.learned.dispatch import advance, ask_guide, describe_action, evaluate, is_judged, is_ranked, take
from lichsim_policies.learned.luck import luck_ahead
from lichsim_policies.learned.memory import notes_in
from lichsim_policies.learned.network import Estimate
from lichsim_policies.learned.vectors import ActionCodes, Codes

DRAWS_SAMPLED = 8
MAX_OPTIONS = 14
"""A sample holds the chosen action, and up to this many less one of the others."""
MOST_STEPS = 4000


class TrainingSample(Record):
    """Holds one position's features, and what each head should learn from it."""

    codes: Codes
    options: Annotated[Sequence[ActionCodes], MAX_OPTIONS]
    """The actions to rank. The first is the one that the planner chose."""
    estimate: Estimate
    target: Estimate
    """Until the game ends, this holds the surprise: the estimate that came next, less `estimate` and the luck."""
    option_count: Int8
    is_judged: Flag
    """The value head learns from this sample."""
    kept_permille: Int16
    """The share of the later surprises that counts for this sample."""


class SelfPlayJob(Record):
    """Says which games to play, and counts what they have produced."""

    seed: Int64
    first_index: Int64
    games: Int32
    lambda_permille: Int32
    explore_permille: Int32
    """This share of the actions are replaced by another, so that the network sees other positions too."""
    learns_choices: Flag
    """The policy head learns from these games."""
    wins: Int32
    samples: Int32
    """The number of samples written so far."""
    awaiting: Int32
    """The index of the sample whose surprise is being added up, or NONE."""


Samples = Sequence[TrainingSample]


@jit
def _add_surprise(job: SelfPlayJob, samples: Samples, win: int, margin: int) -> None:
    if job.awaiting != NONE:
        samples[job.awaiting].target.win += win
        samples[job.awaiting].target.margin += margin


@jit_out_of_line
def _write_down(job: SelfPlayJob, state: Any, rules: Any, context: Context, samples: Samples) -> TrainingSample:
    """Add a sample for this position, and return it."""
    notes, sample = notes_in(context.scratch), samples[job.samples]
    evaluate(state, rules, context)
    copy_record(sample.codes, notes.activations.applied)
    copy_record(sample.estimate, notes.estimate)
    sample.target.win, sample.target.margin = -notes.estimate.win, -notes.estimate.margin
    sample.option_count, sample.is_judged, sample.kept_permille = 0, is_judged(state, rules), 1000
    if sample.is_judged:
        _add_surprise(job, samples, notes.estimate.win, notes.estimate.margin)
        job.awaiting = job.samples
    job.samples += 1
    return sample


@jit
def _write_options(
    state: Any, rules: Any, legal: Actions, count: int, context: Context, sample: TrainingSample, chosen: int
) -> int:
    """Write the chosen action and a fair draw of the others into a sample. Return the index of a random one."""
    described, others, pick = notes_in(context.scratch).activations.action, 0, chosen
    evaluate(state, rules, context)
    if not describe_action(state, rules, context, legal[chosen]):
        return chosen
    copy_record(sample.options[0], described)
    for index in range(count):
        if index != chosen and describe_action(state, rules, context, legal[index]):
            others += 1
            draw = random_below(context.stream, others)
            pick, place = index if draw == 0 else pick, others if others < MAX_OPTIONS else draw + 1
            if place < MAX_OPTIONS:
                copy_record(sample.options[place], described)
    sample.option_count = min(others + 1, MAX_OPTIONS)
    return pick


@jit
def _decide(job: SelfPlayJob, state: Any, rules: Any, legal: Actions, context: Context, samples: Samples) -> int:
    """Return the index of the action to take, and write down a sample if the position deserves one."""
    count = list_actions(state, rules, legal)
    has_options = count > 1 and is_ranked(state, rules)
    if has_options or is_judged(state, rules):
        _write_down(job, state, rules, context, samples)
    best = ask_guide(state, rules, legal, count, context) if count > 1 else 0
    if not has_options:
        return best
    other = _write_options(state, rules, legal, count, context, samples[job.samples - 1], best)
    samples[job.samples - 1].option_count *= job.learns_choices
    if random_below(context.stream, 1000) >= job.explore_permille:
        return best
    if job.awaiting != NONE:
        # What follows a random action says nothing of the positions before it.
        last, job.awaiting = samples[job.awaiting], NONE
        last.target.win = last.target.margin = last.kept_permille = 0
    return other if random_below(context.stream, 3) == 0 else runner_up(best, count, context)


@jit
def _pass_surprises_back(job: SelfPlayJob, samples: Samples, first: int) -> None:
    """Turn the surprises of a finished game into targets."""
    win = margin = 0
    for index in range(job.samples - 1, first - 1, -1):
        sample = samples[index]
        if sample.is_judged:
            kept = sample.kept_permille
            win, margin = sample.target.win + win * kept // 1000, sample.target.margin + margin * kept // 1000
            sample.target.win, sample.target.margin = sample.estimate.win + win, sample.estimate.margin + margin


def self_play(
    job: SelfPlayJob, rules: Any, state: Any, chance: Any, legal: Actions, context: Context, samples: Samples
) -> None:
    """Play the job's games, and write their samples. A game that does not finish leaves none."""
    for game in range(job.games):
        key, first, job.awaiting = game_key(job.seed, job.first_index + game), job.samples, NONE
        open_policy_stream(context.stream, key, 0)
        clear_record(context.scratch)
        chance.seed, chance.game_index = job.seed, job.first_index + game
        set_up(state, rules, chance, key)
        past_chance = False
        for _ in range(MOST_STEPS):
            is_decision = advance(state, rules, chance, past_chance)
            past_chance = not is_decision
            if state.outcome != Outcome.PLAYING or job.samples == len(samples):
                break
            if is_decision:
                take(state, rules, chance, legal[_decide(job, state, rules, legal, context, samples)])
                continue
            if is_judged(state, rules):
                _write_down(job, state, rules, context, samples).kept_permille = job.lambda_permille
            win, margin = luck_ahead(state, rules, chance, context, DRAWS_SAMPLED, next_key(context.stream))
            _add_surprise(job, samples, -win, -margin)
        if state.outcome != Outcome.WIN and state.outcome != Outcome.LOSS:
            job.samples = first
            continue
        job.wins += state.outcome == Outcome.WIN
        evaluate(state, rules, context)
        _add_surprise(job, samples, notes_in(context.scratch).estimate.win, notes_in(context.scratch).estimate.margin)
        _pass_surprises_back(job, samples, first)


@functools.cache
def compile_self_play(engine: Engine, policy_hash: str) -> Callable[..., Any]:
    """Return `self_play` compiled for a game and its strongest policy, in a form that releases the GIL."""
    records: tuple[type[Record], ...] = (SelfPlayJob, engine.rules, engine.state, engine.chance)
    arrays = (type_of(engine.action)[::1], type_of(engine.context), type_of(TrainingSample)[::1])
    return compile_entry(
        self_play,
        types.none(*map(type_of, records), *arrays),
        name=f"self_play_{engine.source_hash}_{policy_hash}",
        source_hash=engine.source_hash,
        on_compile=announce("the expert's self-play"),
        nogil=True,
    )

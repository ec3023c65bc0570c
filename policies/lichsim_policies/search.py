"""Search, for any game: play the likeliest moves out with the game's default policy as the guide.

Where the guide evaluates positions, a line runs to the end of the turn, and is worth the guide's score for its
first move plus all that the guide gains at its later ones. Each score is an average over the dice, so the
sum has the line's insight without its luck. Where the guide has a judge, a line runs until that gives its
verdict, and since a few lines are mostly luck, the guide is overruled only by more than their standard error.
Otherwise a line runs to the end of the game.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numba.extending import overload

from lichsim.api.game import game_of
from lichsim.api.policies import Policy, PolicyRequest, find_policy, register
from lichsim.compiler.jit import OVERLOAD_OPTIONS, jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.content.numerals import shown, whole_number
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.interface import Actions, apply, determinize, engine_of, list_actions, sample_chance
from lichsim.engine.primitives import copy_record, viewer
from lichsim.engine.records import NONE, Int32, Ints, Record
from lichsim.engine.rng import derive, next_key, open_stream
from lichsim.errors import InputError

DEFAULT_BUDGET = 400
MOST_BUDGET = 10**7
LONGEST_LINE = 2000
MOST_CANDIDATES = 16
CLOSE_CANDIDATES = 4
OUT_OF_THE_QUESTION = -CERTAIN_WIN
"""A guide with a judge gives this score to the moves that need no line."""
BENEFIT_OF_THE_DOUBT = CERTAIN_WIN // 200
"""By how much a move's judged lines must beat those of the guide's choice, beyond their standard error."""
USUAL_LUCK = CERTAIN_WIN // 15
"""Counted as one more gap between two lines, so that a single pair has an error too."""
MARGIN_PERCENT = 12
"""Of p(1 - p), where p is the best score: how far behind a move may be and still get its lines."""


class Notes(Record):
    candidate_count: Int32
    candidates: Annotated[Ints, np.int32, MOST_CANDIDATES]
    first_scores: Annotated[Ints, np.int64, MOST_CANDIDATES]
    totals: Annotated[Ints, np.int64, MOST_CANDIDATES]
    squared_gaps: Annotated[Ints, np.int64, MOST_CANDIDATES]
    """From the lines of the guide's choice that met the same luck."""
    effort: Int32


notes_in = viewer(Notes)


def _guide_of(state_type: Any) -> Policy:
    """Games that share a machine share the code of their default policy."""
    game = game_of(engine_of(state_type))
    return find_policy(game.info.default_policy, game)


def ask_guide(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    return _guide_of(type(state)).choose(state, rules, legal, count, context)


@overload(ask_guide, jit_options={**OVERLOAD_OPTIONS, "forceinline": False}, strict=False)  # type: ignore[untyped-decorator]
def _compile_guide(state: Any, *_: Any) -> Callable[..., int]:
    return _guide_of(state).choose


def is_judged(state: Any) -> bool:
    return _guide_of(type(state)).judge is not None


@overload(is_judged, jit_options=OVERLOAD_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compile_is_judged(state: Any) -> Callable[..., bool]:
    answer = _guide_of(state).judge is not None
    return lambda state: answer


def _no_verdict(line: Any, rules: Any, start: Any, context: Context) -> int:
    return NONE


def ask_judge(line: Any, rules: Any, start: Any, context: Context) -> int:
    return (_guide_of(type(line)).judge or _no_verdict)(line, rules, start, context)


@overload(ask_judge, jit_options=OVERLOAD_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compile_judge(line: Any, *_: Any) -> Callable[..., int]:
    return _guide_of(line).judge or _no_verdict


@jit
def _pick_candidates(notes: Notes, count: int, context: Context, favourite: int, has_judge: bool) -> None:
    """The guide's choice, then the others in the order of its scores."""
    top = context.scores[favourite] if context.evaluates else 0
    floor = max(0, top - top * (CERTAIN_WIN - top) // CERTAIN_WIN * MARGIN_PERCENT // 100)
    floor, is_choosy = OUT_OF_THE_QUESTION + 1 if has_judge else floor, context.evaluates or has_judge
    if not context.has_scores:
        for index in range(count):
            context.scores[index] = 0
    notes.candidate_count, pick = 0, favourite
    while pick != NONE and notes.candidate_count < (CLOSE_CANDIDATES if is_choosy else MOST_CANDIDATES):
        notes.candidates[notes.candidate_count] = pick
        notes.first_scores[notes.candidate_count] = context.scores[pick] if context.evaluates else 0
        notes.totals[notes.candidate_count] = notes.squared_gaps[notes.candidate_count] = 0
        notes.candidate_count += 1
        taken = pick
        pick = NONE
        for index in range(count):
            score = context.scores[index]
            is_next = (score, -index) < (context.scores[taken], -taken) or taken == favourite
            is_close = score >= floor or not is_choosy
            if index != favourite and is_next and is_close and (pick == NONE or score > context.scores[pick]):
                pick = index


@jit
def _result(line: Any, context: Context, seat: int) -> int:
    if line.outcome == Outcome.WIN or line.outcome == Outcome.LOSS:
        has_won = context.search_chance.tally.winner == seat if context.competitive else line.outcome == Outcome.WIN
        return CERTAIN_WIN if has_won else 0
    return CERTAIN_WIN // 2 * context.competitive


@jit_out_of_line
def _play_line(state: Any, rules: Any, action: Any, context: Context, key: int, by_gains: bool) -> int:
    """Lines with the same key meet the same luck and the same hidden cards. A judged line counts only its choices."""
    notes, spare, chance = notes_in(context.search_scratch), context.search_spare, context.search_chance
    line, worth, index, turn, count = spare.state, 0, 0, state.turn, 2
    copy_record(line, state)
    copy_record(context.scratch, context.guide_scratch)
    open_stream(context.stream, key, 0)
    determinize(line, rules, context.stream)
    sample_chance(line, rules, chance, derive(key, 1))
    copy_record(spare.legal[0], action)
    for _ in range(LONGEST_LINE):
        apply(line, rules, chance, spare.legal[index])
        notes.effort += count > 1 or not is_judged(state)
        if is_judged(state) and (line.turn != turn or line.outcome != Outcome.PLAYING):
            verdict, turn = ask_judge(line, rules, state, context), line.turn
            if verdict != NONE:
                return verdict
        if line.outcome != Outcome.PLAYING or (by_gains and line.turn != state.turn):
            break
        count, index = list_actions(line, rules, spare.legal), 0
        if count > 1:
            context.seat, context.gain, context.effort = line.seat, 0, 0
            index = ask_guide(line, rules, spare.legal, count, context)
            notes.effort += context.effort
            worth += context.gain if line.seat == state.seat or not context.competitive else -context.gain
    return worth if by_gains else _result(line, context, state.seat)


@jit
def _standard_error(notes: Notes, place: int, rounds: int) -> int:
    gap = float(notes.totals[place] - notes.totals[0])
    return int(np.sqrt(max(0.0, notes.squared_gaps[place] - gap * gap / rounds) + USUAL_LUCK**2) / rounds)


def _configure(policy: Policy, request: PolicyRequest) -> Policy:
    fix = f"Give a budget from 1 to {MOST_BUDGET}, as in search:400."
    try:
        budget = whole_number(request.argument or DEFAULT_BUDGET, "search")
    except InputError as error:
        raise InputError(f"{error} {fix}") from None
    if not 1 <= budget <= MOST_BUDGET:
        raise InputError(f"search: {shown(budget)} is out of range. {fix}")
    guide = find_policy(request.game.info.default_policy, request.game)
    return policy.with_argument(budget, budget=budget, parameters=guide.parameters, calls=guide)


@register("search", configure=_configure, trusted=True)
def search(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Plays the default policy's closest choices out, for about `search:N` positions a decision (400)."""
    notes, favourite = notes_in(context.search_scratch), ask_guide(state, rules, legal, count, context)
    if context.spends_budget:
        return favourite
    by_gains = context.evaluates
    _pick_candidates(notes, count, context, favourite, is_judged(state))
    notes.first_scores[0] += BENEFIT_OF_THE_DOUBT * is_judged(state)
    if notes.candidate_count == 1:
        return favourite
    copy_record(context.guide_scratch, context.scratch)
    key = next_key(context.stream)
    stream_key, stream_turn, stream_drawn = context.stream.key, context.stream.turn, context.stream.drawn
    notes.effort = rounds = to_beat = 0
    # A round gives each candidate one line. The first is cut short by the budget; later ones must fit in it.
    while rounds == 0 or notes.effort + notes.effort // rounds <= context.budget:
        for place in range(notes.candidate_count):
            if rounds == 0 and place >= 2 and notes.effort >= context.budget:
                notes.candidate_count = place
                break
            action = legal[notes.candidates[place]]
            worth = _play_line(state, rules, action, context, derive(key, rounds), by_gains)
            to_beat = to_beat if place else worth
            notes.totals[place] += worth
            notes.squared_gaps[place] += (worth - to_beat) ** 2 if is_judged(state) else 0
        rounds += 1
    copy_record(context.scratch, context.guide_scratch)
    context.stream.key, context.stream.turn, context.stream.drawn = stream_key, stream_turn, stream_drawn
    for index in range(count):
        context.scores[index] = -CERTAIN_WIN
    best = favourite
    for place in range(notes.candidate_count):
        index = notes.candidates[place]
        context.scores[index] = notes.first_scores[place] + notes.totals[place] // rounds
        context.scores[index] -= _standard_error(notes, place, rounds) if place and is_judged(state) else 0
        best = index if context.scores[index] > context.scores[best] else best
    context.has_scores = True
    return best

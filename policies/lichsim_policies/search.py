"""Search, for any game: try the likeliest moves in imagined games, with the game's strongest policy as the guide.

A line is one imagined game. It starts with a candidate move, and the guide plays every seat from there. How far a line
runs, and what it is worth, depends on the guide:

- If the guide has a network and no judge, a line runs past the draw and through later turns, more of them for a larger
  budget. It is worth the network's estimate at its end, less all the luck that it met. Moves that fall clearly behind
  are dropped.
- If another guide evaluates positions, a line runs to the end of the turn. It is worth the guide's score for its first
  move plus all that the guide gains at its later ones. Each score is an average over the dice, so the sum shows what
  the line found without depending on how its dice fell.
- If the guide has a judge, a line runs until the judge gives a verdict. A few such lines differ mostly by chance, so a
  move must beat the guide's choice by more than their standard error.
- Otherwise, as with `random`, a line runs to the end of the game and is worth its result.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numba.extending import overload

from lichsim.api.game import game_of
from lichsim.api.policies import Policy, PolicyRequest, find_policy, register
from lichsim.compiler.jit import OVERLOAD_OPTIONS, implementation, jit
from lichsim.constants import Outcome
from lichsim.content.numerals import shown, whole_number
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.interface import Actions, apply, determinize, list_actions, sample_chance
from lichsim.engine.primitives import copy_record, viewer
from lichsim.engine.records import NONE, Int32, Ints, Record
from lichsim.engine.rng import derive, next_key, open_stream
from lichsim.errors import InputError
from lichsim_policies.learned.dispatch import ask_guide, guide_of
from lichsim_policies.learned.lines import LONGEST_LINE, ask_to_deliberate, play_past_draws

DEFAULT_BUDGET = 400
MAX_BUDGET = 10**7
MAX_CANDIDATES = 16
CLOSE_CANDIDATES = 4
"""Only this many moves get lines if the guide evaluates positions or has a judge."""
OUT_OF_THE_QUESTION = -CERTAIN_WIN
"""A guide with a judge gives this score to the moves that need no line."""
BENEFIT_OF_THE_DOUBT = CERTAIN_WIN // 200
"""A move's judged lines must beat those of the guide's choice by this much, beyond their standard error."""
USUAL_GAP = CERTAIN_WIN // 15
"""The standard error counts this as one more gap between two lines, so that a single pair has an error too."""
LINES_A_SCORE = 2
"""A network's own score for a move counts as this many lines."""
CLOSE_PERCENT = 15
"""A move gets lines only if it trails the best score, p, by at most this percentage of p(1 - p)."""


class Contest(Record):
    """What the search keeps in its scratch memory during one decision."""

    candidate_count: Int32
    candidates: Annotated[Ints, np.int32, MAX_CANDIDATES]
    """The index into `legal` of each move that gets lines. The guide's choice comes first."""
    first_scores: Annotated[Ints, np.int64, MAX_CANDIDATES]
    """The guide's own score for each candidate, to which the mean worth of its lines is added."""
    totals: Annotated[Ints, np.int64, MAX_CANDIDATES]
    """The summed worth of each candidate's lines."""
    squared_gaps: Annotated[Ints, np.int64, MAX_CANDIDATES]
    """The summed squares of how far each line's worth was from that of the guide's choice, under the same key."""
    effort: Int32
    """How much of the budget this decision has spent."""


contest_in = viewer(Contest)


def has_judge(state: Any) -> bool:
    """Return whether the guide has a judge. In compiled code, this is a constant."""
    return guide_of(type(state)).judge is not None


@overload(has_judge, jit_options=OVERLOAD_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compile_has_judge(state: Any) -> Callable[..., bool]:
    answer = guide_of(state).judge is not None
    return implementation(lambda state: answer)


def has_network(state: Any) -> bool:
    """Return whether the guide has a network. In compiled code, this is a constant."""
    return guide_of(type(state)).evaluator is not None


@overload(has_network, jit_options=OVERLOAD_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compile_has_network(state: Any) -> Callable[..., bool]:
    answer = guide_of(state).evaluator is not None
    return implementation(lambda state: answer)


def _no_verdict(line: Any, rules: Any, start: Any, context: Context) -> int:
    """Stand in for the judge of a guide that has none."""
    return NONE


def ask_judge(line: Any, rules: Any, start: Any, context: Context) -> int:
    """Return the judge's verdict on the state `line` for the seat that decides in `start`, or NONE to play on."""
    return (guide_of(type(line)).judge or _no_verdict)(line, rules, start, context)


@overload(ask_judge, jit_options=OVERLOAD_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compile_judge(line: Any, *_: Any) -> Callable[..., int]:
    return implementation(guide_of(line).judge or _no_verdict)


@jit
def _pick_candidates(contest: Contest, count: int, context: Context, favourite: int, is_judging: bool) -> None:
    """Note the moves that get lines: the guide's choice, and then the others in the order of the guide's scores."""
    top = context.scores[favourite] if context.evaluates else 0
    floor = max(0, top - top * (CERTAIN_WIN - top) // CERTAIN_WIN * CLOSE_PERCENT // 100)
    floor = OUT_OF_THE_QUESTION + 1 if is_judging else floor
    is_choosy = context.evaluates or is_judging
    if not context.has_scores:
        for index in range(count):
            context.scores[index] = 0
    contest.candidate_count, pick = 0, favourite
    while pick != NONE and contest.candidate_count < (CLOSE_CANDIDATES if is_choosy else MAX_CANDIDATES):
        contest.candidates[contest.candidate_count] = pick
        contest.first_scores[contest.candidate_count] = context.scores[pick] if context.evaluates else 0
        contest.totals[contest.candidate_count] = contest.squared_gaps[contest.candidate_count] = 0
        contest.candidate_count += 1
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
    """Return the worth to `seat` of a line that was played to its end. Among rivals, no winner counts as half a win."""
    if line.outcome == Outcome.WIN or line.outcome == Outcome.LOSS:
        has_won = context.search_chance.tally.winner == seat if context.competitive else line.outcome == Outcome.WIN
        return CERTAIN_WIN if has_won else 0
    return CERTAIN_WIN // 2 if context.competitive else 0


@jit
def _play_by_engine(state: Any, rules: Any, action: Any, context: Context, key: int, by_gains: bool) -> int:
    """Do the work of `play_line` for a guide that has a judge, or no network.

    With `by_gains`, the worth is the sum of the guide's gains in this turn. In a judged line, only the moves that had
    an alternative count against the budget.
    """
    contest, spare, chance = contest_in(context.search_scratch), context.search_spare, context.search_chance
    line, worth, index, turn, count = spare.state, 0, 0, state.turn, 2
    copy_record(spare.legal[0], action)
    for _ in range(LONGEST_LINE):
        apply(line, rules, chance, spare.legal[index])
        contest.effort += count > 1 or not has_judge(state)
        if has_judge(state) and (line.turn != turn or line.outcome != Outcome.PLAYING):
            verdict, turn = ask_judge(line, rules, state, context), line.turn
            if verdict != NONE:
                return verdict
        if line.outcome != Outcome.PLAYING or (by_gains and line.turn != state.turn):
            break
        count, index = list_actions(line, rules, spare.legal), 0
        if count > 1:
            context.seat, context.gain, context.effort = line.seat, 0, 0
            index = ask_guide(line, rules, spare.legal, count, context)
            contest.effort += context.effort
            worth += context.gain if line.seat == state.seat or not context.competitive else -context.gain
    return worth if by_gains else _result(line, context, state.seat)


@jit
def _play_by_network(state: Any, rules: Any, action: Any, context: Context, key: int, by_gains: bool) -> int:
    worth, effort = play_past_draws(context.search_spare.state, rules, action, context, derive(key, 2))
    contest_in(context.search_scratch).effort += effort
    return worth


def play_line(state: Any, rules: Any, action: Any, context: Context, key: int, by_gains: bool) -> int:
    """Play the game that `_imagine` has set up, from `action` on, and return its worth to the seat that is deciding."""
    play = _play_by_network if has_network(state) and not has_judge(state) else _play_by_engine
    return play(state, rules, action, context, key, by_gains)


@overload(play_line, jit_options={**OVERLOAD_OPTIONS, "forceinline": False}, strict=False)  # type: ignore[untyped-decorator]
def _compile_line(state: Any, *_: Any) -> Callable[..., int]:
    guide = guide_of(state)
    return implementation(_play_by_network if guide.evaluator and not guide.judge else _play_by_engine)


@jit
def _imagine(state: Any, rules: Any, context: Context, key: int) -> None:
    """Set up an imagined game. Those with the same key meet the same dice and the same hidden cards."""
    line = context.search_spare.state
    copy_record(line, state)
    copy_record(context.scratch, context.guide_scratch)
    open_stream(context.stream, key, 0)
    determinize(line, rules, context.stream)
    sample_chance(line, rules, context.search_chance, derive(key, 1))


@jit
def _standard_error(contest: Contest, place: int, rounds: int, usual_gap: int) -> int:
    """Return the standard error of the mean gap between one candidate's lines and those of the guide's choice."""
    gap = float(contest.totals[place] - contest.totals[0])
    return int(np.sqrt(max(0.0, contest.squared_gaps[place] - gap * gap / rounds) + usual_gap**2) / rounds)


@jit
def _blended(contest: Contest, place: int, rounds: int) -> int:
    """Return a candidate's worth by its lines past the draw, with the guide's own score counted as a few more."""
    return (LINES_A_SCORE * contest.first_scores[place] + contest.totals[place]) // (LINES_A_SCORE + rounds)


@jit
def _drop_laggards(contest: Contest, rounds: int) -> None:
    """Move each candidate that is clearly behind the guide's choice past the end of those that get lines."""
    for place in range(contest.candidate_count - 1, 0, -1):
        doubt = 3 * _standard_error(contest, place, rounds, USUAL_GAP // 4) // 2
        if _blended(contest, place, rounds) + doubt <= _blended(contest, 0, rounds):
            contest.candidate_count = last = contest.candidate_count - 1
            contest.candidates[place], contest.candidates[last] = contest.candidates[last], contest.candidates[place]
            contest.first_scores[place], contest.totals[place] = contest.first_scores[last], contest.totals[last]
            contest.squared_gaps[place] = contest.squared_gaps[last]


def _configure(policy: Policy, request: PolicyRequest) -> Policy:
    """Return the search with its budget and its guide, whose code then counts in the search's hash."""
    fix = f"Give a budget from 1 to {MAX_BUDGET}, as in search:400."
    try:
        budget = whole_number(request.argument or DEFAULT_BUDGET, "search")
    except InputError as error:
        raise InputError(f"{error} {fix}") from None
    if not 1 <= budget <= MAX_BUDGET:
        raise InputError(f"search: {shown(budget)} is out of range. {fix}")
    guide = find_policy(request.game.info.strongest, request.game)
    first_game = game_of(request.game.engine)
    compiled_guide = find_policy(first_game.info.strongest, first_game)
    if (guide.choose, guide.judge) != (compiled_guide.choose, compiled_guide.judge):
        raise InputError(
            f"search: {request.game.info.name} shares its engine with {first_game.info.name}, but not the code of its "
            "strongest policy, which search is compiled with. Give both games the same strongest policy."
        )
    return policy.with_argument(budget, budget=budget, parameters=guide.parameters, calls=guide)


@register("search", configure=_configure, trusted=True)
def search(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Plays the strongest policy's closest choices out, for `search:N` positions a decision (400) or two lines."""
    if has_network(state):
        ask_to_deliberate(context)
    contest, favourite = contest_in(context.search_scratch), ask_guide(state, rules, legal, count, context)
    if context.spends_budget:
        return favourite
    by_gains = context.evaluates
    _pick_candidates(contest, count, context, favourite, has_judge(state))
    contest.first_scores[0] += BENEFIT_OF_THE_DOUBT if has_judge(state) else 0
    if contest.candidate_count == 1:
        return favourite
    copy_record(context.guide_scratch, context.scratch)
    key = next_key(context.stream)
    stream_key, stream_turn, stream_drawn = context.stream.key, context.stream.turn, context.stream.drawn
    contest.effort = rounds = to_beat = 0
    starters = contest.candidate_count
    # A round gives each candidate one line. The first is cut short by the budget; later ones must fit in it.
    while contest.candidate_count > 1 and (rounds == 0 or contest.effort + contest.effort // rounds <= context.budget):
        for place in range(contest.candidate_count):
            if rounds == 0 and place >= 2 and contest.effort >= context.budget:
                contest.candidate_count = place
                break
            action = legal[contest.candidates[place]]
            _imagine(state, rules, context, derive(key, rounds))
            worth = play_line(state, rules, action, context, derive(key, rounds), by_gains)
            to_beat = to_beat if place else worth
            contest.totals[place] += worth
            contest.squared_gaps[place] += (worth - to_beat) ** 2
        rounds += 1
        if has_network(state) and not has_judge(state):
            _drop_laggards(contest, rounds)
    copy_record(context.scratch, context.guide_scratch)
    context.stream.key, context.stream.turn, context.stream.drawn = stream_key, stream_turn, stream_drawn
    for index in range(count):
        context.scores[index] = -CERTAIN_WIN
    for place in range(starters):
        # A candidate that was dropped still ranks above the moves that got no line, the later the higher.
        context.scores[contest.candidates[place]] += MAX_CANDIDATES - place
    best = favourite
    for place in range(contest.candidate_count):
        index = contest.candidates[place]
        context.scores[index] = contest.first_scores[place] + contest.totals[place] // rounds
        if has_network(state) and not has_judge(state):
            context.scores[index] = _blended(contest, place, rounds)
        elif place and has_judge(state):
            context.scores[index] -= _standard_error(contest, place, rounds, USUAL_GAP)
        best = index if context.scores[index] > context.scores[best] else best
    context.has_scores = True
    return best

"""Makes each of the heuristic's decisions, by sending it to the code that scores its actions."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.rng import random_below
from lichsim.games.wow_tcg.engine.codes import Ask, Kind, Verb
from lichsim.games.wow_tcg.engine.legal import is_own_action_phase
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Legal, State
from lichsim_policies.skill.lapses import best_scored
from lichsim_policies.wow_tcg.appraisal import appraisal_in, appraise, memory_in
from lichsim_policies.wow_tcg.own_turn import score_own_turn
from lichsim_policies.wow_tcg.questions import answer_gain
from lichsim_policies.wow_tcg.windows import score_window

_TIES, _LARGEST = 32, 30_000
MOST_ACTIONS_A_TURN = 80
"""The heuristic passes after this many actions, plus one for each piece, in case an endless loop looks good to it."""


@jit
def _is_repeating(state: State, rules: Rules) -> bool:
    return state.asking == Ask.MAY_DO and rules.effects[state.work.row].verb == Verb.REPEAT


@jit
def count_action(state: State, rules: Rules, context: Context, action: Action) -> None:
    """Count an action towards the turn's limit, if it could be part of a loop."""
    could_loop = _is_repeating(state, rules) or state.asking == Ask.PRIORITY or state.asking == Ask.MAY_USE
    memory_in(context.scratch).actions[state.seat] += could_loop and action.kind != Kind.PASS


@jit_out_of_line
def favourite(state: State, rules: Rules, legal: Legal, count: int, context: Context, scores_all: bool) -> int:
    """Score the actions, and return the index of the best. With `scores_all`, a turn's later steps get scores too."""
    memory, seat = memory_in(context.scratch), state.seat
    if memory.turn[seat] != state.turn:
        memory.turn[seat], memory.actions[seat], memory.prey[seat] = state.turn, 0, 0
    is_at_limit = memory.actions[seat] >= MOST_ACTIONS_A_TURN + state.slots_used
    if is_at_limit and (_is_repeating(state, rules) or state.asking == Ask.MAY_USE or state.asking == Ask.PRIORITY):
        return 0
    if state.asking != Ask.PRIORITY:
        appraise(state, rules, context)
        for index in range(count):
            context.scores[index] = answer_gain(state, rules, appraisal_in(context.workspace), legal[index])
            if rules.players > 2:
                # Ties would otherwise go against the opponent who is listed first.
                gain = max(-_LARGEST, min(_LARGEST, context.scores[index]))
                context.scores[index] = _TIES * gain + random_below(context.stream, _TIES)
    elif is_own_action_phase(state):
        appraise(state, rules, context)
        score_own_turn(state, rules, legal, count, context, scores_all)
    else:
        score_window(state, rules, legal, count, context)
    context.has_scores = True
    return best_scored(context, count)


@jit
def choose_by_worth(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the heuristic's action."""
    best = favourite(state, rules, legal, count, context, False)
    count_action(state, rules, context, legal[best])
    return best

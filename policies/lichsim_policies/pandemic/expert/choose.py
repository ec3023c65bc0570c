"""Makes each of the expert's decisions: by the plan for the turn, by looking one move ahead, or by a fixed rule."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.learned.memory import DELIBERATE, set_breadth
from lichsim_policies.learned.planner import (
    NOT_CONSIDERED,
    begin_planning,
    finish_planning,
    note_visit,
    planned_choice,
)
from lichsim_policies.pandemic.choose import score_by_fixed_rule, score_free_plays
from lichsim_policies.pandemic.expert.action_features import is_worth_considering
from lichsim_policies.pandemic.expert.deck_events import time_deck_events
from lichsim_policies.pandemic.expert.evaluate import begin_looking, end_looking, uses_network
from lichsim_policies.pandemic.expert.keys import decision_key, layout_key
from lichsim_policies.pandemic.expert.memory import WIDTH_BY_WEIGHTS, cache_in, parameters_in, workspace_in
from lichsim_policies.pandemic.expert.turn import is_ranked, plan_turn, rank_actions
from lichsim_policies.skill.lapses import best_scored


@jit
def _only_choice(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Return the index of the only action that is worth considering, or NONE if there are several."""
    considered = only = 0
    for index in range(count):
        is_considered = is_worth_considering(state, rules, legal[index])
        considered, only = considered + is_considered, index if is_considered else only
    return only if considered <= 1 else NONE + 0


@jit
def _score_by_plan(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Give the highest score to the action that the plan has for this decision, after planning afresh if it has none.

    The other actions are ranked too, since a mistake takes the next best.
    """
    notes, workspace = cache_in(context.scratch).notes, workspace_in(context.workspace)
    parameters, planning, layout = parameters_in(context.parameters), workspace.planning, layout_key(state)
    note_visit(notes.plan, state.turn, layout * (top(state).step == Step.ACTIONS))
    best = only = _only_choice(state, rules, legal, count)
    if best == NONE and notes.care != DELIBERATE:
        best = planned_choice(notes.plan, decision_key(state, layout, count))
    rank_actions(state, rules, legal, count, context, 0)
    for index in range(count):
        context.scores[index] = NOT_CONSIDERED - workspace.gaps[0, index]
    context.evaluates = best == NONE and uses_network(context)
    # With no policy head to rank the actions that the plan passes over, they are looked at one move deep.
    if best == NONE or (only == NONE and not uses_network(context)):
        set_breadth(planning.breadth, parameters.player, notes.care)
        if cache_in(context.scratch).is_hopeless:
            planning.breadth.width = WIDTH_BY_WEIGHTS * (planning.breadth.width > 0)
        planning.breadth.width *= best == NONE and is_ranked(state, rules)
        begin_planning(planning, count)
        plan_turn(state, rules, legal, count, context)
    if best == NONE:
        best = finish_planning(planning, notes.plan, context, count)
    context.scores[best] = max(0, context.scores[best_scored(context, count)]) + 1


@jit_out_of_line
def choose(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the best legal action, and fill in the context's scores and effort."""
    static, outlook = parameters_in(context.parameters).static, cache_in(context.scratch).outlook
    context.has_scores, context.evaluates, context.effort = True, False, 0
    if not score_by_fixed_rule(state, rules, static.weights, legal, count, context):
        begin_looking(state, rules, context)
        _score_by_plan(state, rules, legal, count, context)
        if uses_network(context):
            time_deck_events(state, rules, legal, count, context)
        else:
            score_free_plays(state, rules, static.weights, outlook, legal, count, context)
        end_looking(context)
    # Lines of a search help only where the network has scored the moves.
    context.spends_budget = not context.evaluates
    return best_scored(context, count)

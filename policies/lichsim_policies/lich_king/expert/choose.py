"""Makes each of the expert's decisions: by the plan for the turn, or else by the position that each action leads to."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.context import Context
from lichsim.engine.records import NONE
from lichsim.engine.rng import next_key
from lichsim.games.lich_king.engine.codes import Kind, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import sample_chance
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.learned.memory import DELIBERATE, ease_off, set_breadth
from lichsim_policies.learned.planner import (
    NOT_CONSIDERED,
    RULED_OUT,
    begin_planning,
    finish_planning,
    note_visit,
    planned_choice,
)
from lichsim_policies.lich_king.expert.action_worth import action_worth
from lichsim_policies.lich_king.expert.candidates import is_worth_considering, successes_left_unfinished
from lichsim_policies.lich_king.expert.evaluate import begin_looking, evaluate
from lichsim_policies.lich_king.expert.keys import decision_key, layout_key
from lichsim_policies.lich_king.expert.lookahead import (
    is_choosing_a_destination,
)
from lichsim_policies.lich_king.expert.memory import (
    cache_in,
    parameters_in,
    workspace_in,
)
from lichsim_policies.lich_king.expert.turn import (
    is_shortlisted,
    plan_turn,
    rank_actions,
)
from lichsim_policies.lich_king.foresight import arrangement_score
from lichsim_policies.lich_king.obvious_abilities import is_free_gain
from lichsim_policies.lich_king.preparations import preparation_for


@jit
def imagine_luck(state: State, rules: Rules, context: Context) -> None:
    """Draw new luck for the look-ahead. It never looks at a deck, since the cards that it saw would be made up."""
    sample_chance(state, rules, context.chance, next_key(context.stream))
    context.chance.skips_looks = True


@jit
def _overrule(context: Context, best: int, index: int) -> int:
    """Return `index`, and score it above `best`. A search that this policy guides must not undo the choice."""
    context.scores[index] = max(0, context.scores[best]) + 1
    context.scores[best] = NOT_CONSIDERED
    return index


@jit_rarely_run
def _arrange(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Choose among the cards that are being looked at by rule, since the network knows nothing of their order."""
    best = 0
    for index in range(count):
        context.scores[index] = NOT_CONSIDERED
        best = (
            index
            if arrangement_score(state, rules, legal[index]) > arrangement_score(state, rules, legal[best])
            else best
        )
    context.scores[best] = 0
    return best


@jit
def _free_gain_instead(state: State, rules: Rules, legal: Legal, count: int, context: Context, best: int) -> int:
    """Return the index of a free gain that the `best` action would forgo for this turn, or else `best` itself."""
    is_passing = legal[best].kind == Kind.PASS
    for index in range(count if is_passing or state.actions_left == 1 else 0):
        if legal[index].kind == Kind.USE_ABILITY and index != best:
            is_last_chance = is_passing or rules.abilities[legal[index].item].actions > 0
            if is_last_chance and is_free_gain(state, rules, legal[index]):
                return _overrule(context, best, index)
    return best


@jit
def is_planned(state: State, rules: Rules) -> bool:
    """Return whether a decision is made by planning the turn. The smaller ones look only one move ahead."""
    return top(state).step == Step.ACTIONS or (state.acting and is_choosing_a_destination(state, rules))


@jit
def _only_candidate(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the one shortlisted action, or NONE if there are several or if it could walk in a loop."""
    gaps, only, candidates = workspace_in(context.workspace).shortlists, NONE, 0
    for index in range(count):
        is_candidate = is_shortlisted(state, rules, context, legal[index], gaps[0, index])
        only, candidates = index if is_candidate else only, candidates + is_candidate
    return only if candidates == 1 and legal[only].kind in (Kind.PASS, Kind.FIGHT, Kind.QUEST, Kind.REST) else NONE + 0


@jit_out_of_line
def _by_plan(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the action that the plan has for this decision, after planning afresh if it has none."""
    notes, workspace = cache_in(context.scratch).notes, workspace_in(context.workspace)
    planning, breadth, layout = workspace.planning, workspace.planning.breadth, layout_key(state)
    set_breadth(breadth, parameters_in(context.parameters).player, notes.care)
    note_visit(notes.plan, state.turn, layout)
    present, planning.line.length, planning.line.gap = evaluate(state, rules, context), 0, 0
    rank_actions(state, rules, legal, count, context, 0)
    best = NONE + 0
    if notes.care != DELIBERATE:
        ease_off(breadth, notes.estimate.win)
        best = planned_choice(notes.plan, decision_key(state, context, layout, count))
        best = _only_candidate(state, rules, legal, count, context) if best == NONE else best
    context.evaluates = best == NONE
    for index in range(count):
        # Actions that are not tried are scored in the policy head's order, which a mistake then follows.
        context.scores[index] = 0 if index == best else NOT_CONSIDERED - workspace.shortlists[0, index]
    if best == NONE:
        imagine_luck(state, rules, context)
    while best == NONE:
        begin_planning(planning, count)
        plan_turn(state, rules, legal, count, context, present)
        best = finish_planning(planning, notes.plan, context, count)
        if context.scores[best] < 0 and breadth.prior_gap < RULED_OUT - 1:
            # Every shortlisted action leads back to where the turn has been, so the others get their chance.
            best, breadth.prior_gap, planning.line.length = NONE + 0, RULED_OUT - 1, 0
            evaluate(state, rules, context)
            rank_actions(state, rules, legal, count, context, 0)
    return best


@jit_out_of_line
def _by_next_position(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the action that leads to the best position."""
    considered = best = 0
    for index in range(count):
        is_considered = is_worth_considering(state, rules, context, legal[index])
        context.scores[index] = 0 if is_considered else NOT_CONSIDERED
        considered += is_considered
        best = index if is_considered else best
    if considered <= 1:
        return best
    imagine_luck(state, rules, context)
    best, best_score = 0, NOT_CONSIDERED
    for index in range(count):
        if context.scores[index] != NOT_CONSIDERED:
            score = context.scores[index] = action_worth(state, rules, context, legal[index])
            # Among targets a tie goes against stopping, since a chain may need a link that gains nothing itself.
            if score > best_score or (score == best_score and best == 0 and top(state).step == Step.EFFECT_CHOICE):
                best, best_score = index, score
    return best


@jit_out_of_line
def choose(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the best legal action, and fill in the context's scores and effort."""
    cache = cache_in(context.scratch)
    context.has_scores = context.evaluates = True
    context.effort = 0
    if top(state).step == Step.ACTIONS and cache.turn_asked != state.turn:
        cache.turn_asked, cache.actions_at_start = state.turn, state.actions_left
    if top(state).step == Step.ARRANGE:
        cache.notes.plan.line.length = 0
        return _arrange(state, rules, legal, count, context)
    begin_looking(state, cache)
    if is_planned(state, rules):
        best = _by_plan(state, rules, legal, count, context)
    else:
        best = _by_next_position(state, rules, legal, count, context)
    cache.unfinished_successes = successes_left_unfinished(state, rules, legal[best])
    best = _free_gain_instead(state, rules, legal, count, context, best)
    preparation = preparation_for(state, rules, legal, count, best)
    return best if preparation in (NONE, best) else _overrule(context, best, preparation)

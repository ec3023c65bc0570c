"""Extends the planner's lines through the actions of a turn."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import has_listeners
from lichsim.games.lich_king.engine.codes import Kind, Op, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.learned.memory import DELIBERATE, NARROW_WIDTH
from lichsim_policies.learned.network import prepare_policy_head, prior
from lichsim_policies.learned.planner import (
    RULED_OUT,
    gap_left,
    is_a_loop,
    is_new,
    next_line,
    offer,
    resume_from,
    set_choice,
    spread_at,
    times_visited,
    turn_into_gaps,
)
from lichsim_policies.lich_king.expert.action_features import describe_action, is_unfamiliar
from lichsim_policies.lich_king.expert.action_worth import action_worth, is_plain_journey
from lichsim_policies.lich_king.expert.candidates import could_repeat_for_ever
from lichsim_policies.lich_king.expert.evaluate import evaluate
from lichsim_policies.lich_king.expert.fast_forward import advance_past_discards, fast_forward, list_legal, take
from lichsim_policies.lich_king.expert.keys import decision_key, layout_key, position_key
from lichsim_policies.lich_king.expert.lookahead import (
    expected_worth,
    is_choosing_a_destination,
    is_rolling,
    load_dice,
    rolled_worth,
    rolls_for,
    targeted_worth,
)
from lichsim_policies.lich_king.expert.memory import (
    AFTER_ACTION,
    AFTER_CARDS,
    AFTER_HERO,
    ALL_RESULTS,
    BEST_SO_FAR,
    LIKELIEST_RESULTS,
    LIKELY_RESULTS,
    cache_in,
    parameters_in,
    workspace_in,
)

_MOVES = 1 << Op.MOVE | 1 << Op.PLACE
_MOST_IDLE_DECISIONS = 2
IDLING_PERCENT = 10
"""A pass that gives up several actions costs this percentage of `spread_at` for each after the first. In a position
unlike those that the network trained on, its noise could otherwise make doing nothing look best."""


@jit
def _needs_trying(state: State, rules: Rules, context: Context, action: Action) -> bool:
    """Return whether an action is tried whatever the policy head says, which knows an ability only by its sort."""
    if action.kind != Kind.USE_ABILITY or rules.abilities[action.item].ops & ~_MOVES == 0:
        return False
    return workspace_in(context.workspace).planning.line.length == 0 or is_unfamiliar(rules, action.item)


@jit_out_of_line
def rank_actions(state: State, rules: Rules, legal: Legal, count: int, context: Context, step: int) -> None:
    """Fill in the shortlist for one step of a move. The position must be the one that was evaluated last."""
    network, own = parameters_in(context.parameters).player.network, cache_in(context.scratch).notes.activations
    gaps = workspace_in(context.workspace).shortlists
    prepare_policy_head(network, own)
    for index in range(count):
        gaps[step, index] = prior(network, own) if describe_action(state, rules, context, legal[index]) else -RULED_OUT
    turn_into_gaps(gaps, step, count)


@jit
def is_shortlisted(state: State, rules: Rules, context: Context, action: Action, gap: int) -> bool:
    """Return whether an action is tried, given how far it is below the policy head's favourite."""
    most = gap_left(workspace_in(context.workspace).planning)
    return gap <= most or (gap < RULED_OUT and _needs_trying(state, rules, context, action))


@jit_out_of_line
def _offer_position(state: State, rules: Rules, context: Context, worth: int, steps: int) -> None:
    """Offer the planner the position that a move leads to, unless it has had it. A `worth` of NONE is worked out."""
    workspace = workspace_in(context.workspace)
    fast_forward(state, rules, context.chance, context.spares[AFTER_CARDS].legal, False)
    is_acting = state.acting and state.outcome == Outcome.PLAYING and state.stack[0].step == Step.ACTIONS
    if is_acting and not is_new(
        workspace.planning, position_key(state, context, layout_key(state)), state.actions_left
    ):
        return
    worth = expected_worth(state, rules, context) if worth == NONE else worth
    offer(workspace.planning, workspace.positions, context, state, worth, steps, state.actions_left == 0, is_acting)


@jit_out_of_line
def _walks_a_loop(state: State, rules: Rules, context: Context, action: Action, after: State) -> bool:
    """Return whether an action moves a hero back to where they have been, with nothing gained on the way."""
    is_a_step = action.kind == Kind.MOVE or action.kind == Kind.FLIGHT_PATH or action.kind == Kind.CHOOSE
    # An ability that answers the step, or an effect that follows it, may be what it is for.
    is_plain = top(after).step != Step.TRIGGERED and not has_listeners(rules, Trigger.CARD_PLAYED)
    is_plain &= top(state).step != Step.EFFECT_CHOICE or rules.effects[top(state).row].is_last
    if not (is_a_step and is_plain) or state.position[action.hero] == action.space:
        return False
    planning, plan = workspace_in(context.workspace).planning, cache_in(context.scratch).notes.plan
    return is_a_loop(planning, plan, layout_key(after))


@jit_out_of_line
def _try_destinations(state: State, rules: Rules, legal: Legal, count: int, context: Context, step: int) -> None:
    """Try each shortlisted end of a journey, as the choice with the number `step` in its move."""
    workspace, after = workspace_in(context.workspace), context.spares[AFTER_HERO].state
    layout = layout_key(state)
    key = decision_key(state, context, layout, count)
    spent = workspace.planning.move_gap * step
    for index in range(count):
        if workspace.shortlists[step, index] <= max(0, gap_left(workspace.planning) - spent):
            workspace.planning.move_gap = spent + workspace.shortlists[step, index]
            set_choice(workspace.planning, step, key, layout, index)
            copy_record(after, state)
            take(after, rules, context.chance, legal[index])
            if _walks_a_loop(state, rules, context, legal[index], after):
                continue
            is_deciding = advance_past_discards(after, rules, context.chance, context.spares[AFTER_HERO].legal)
            has_more = is_deciding and top(after).step != Step.ACTIONS
            _offer_position(
                after, rules, context, targeted_worth(after, rules, context) if has_more else NONE, step + 1
            )


@jit
def _try_journey(state: State, rules: Rules, context: Context) -> None:
    """Go on from a card or an ability that has just been used to move a hero."""
    legal = context.spares[AFTER_ACTION].legal
    if advance_past_discards(state, rules, context.chance, legal) and is_choosing_a_destination(state, rules):
        count = list_legal(state, rules, legal)
        evaluate(state, rules, context)
        rank_actions(state, rules, legal, count, context, 1)
        _try_destinations(state, rules, legal, count, context, 1)
    else:
        _offer_position(state, rules, context, targeted_worth(state, rules, context), 1)


@jit_out_of_line
def _try_actions(state: State, rules: Rules, legal: Legal, count: int, context: Context, present: int) -> None:
    """Try each shortlisted action of the action step, in a position that is worth `present`."""
    workspace, after = workspace_in(context.workspace), context.spares[AFTER_ACTION].state
    layout = layout_key(state)
    key = decision_key(state, context, layout, count)
    for index in range(count):
        action = legal[index]
        if not is_shortlisted(state, rules, context, action, workspace.shortlists[0, index]):
            continue
        set_choice(workspace.planning, 0, key, layout, index)
        workspace.planning.move_gap = workspace.shortlists[0, index]
        is_endless = could_repeat_for_ever(state, rules, action)
        if is_endless and times_visited(cache_in(context.scratch).notes.plan, layout) > _MOST_IDLE_DECISIONS:
            continue
        if action.kind <= Kind.REST or (is_plain_journey(rules, action) and not is_endless):
            copy_record(after, state)
            context.chance.loaded_count = 0
            take(after, rules, context.chance, action)
            if action.kind > Kind.REST:
                _try_journey(after, rules, context)
            elif not _walks_a_loop(state, rules, context, action, after):
                idled = max(0, state.actions_left - 1) * (action.kind == Kind.PASS)
                cost = idled * spread_at(present) * IDLING_PERCENT // 100
                workspace.planning.offset -= cost
                _offer_position(after, rules, context, NONE, 1)
                workspace.planning.offset += cost
        else:
            worth = max(0, action_worth(state, rules, context, action))
            if worth > present or not is_endless:
                _offer_position(after, rules, context, worth, 1)
    if workspace.planning.offers == 0 and workspace.planning.line.length and state.actions_left:
        # The line has nowhere new to go, and ends here.
        set_choice(workspace.planning, 0, key, layout, 0)
        copy_record(after, state)
        take(after, rules, context.chance, legal[0])
        _offer_position(after, rules, context, NONE, 1)


@jit
def _choose_results(context: Context) -> None:
    """Decide which results of a roll are tried for the current line's next move."""
    cache, planning = cache_in(context.scratch), workspace_in(context.workspace).planning
    is_rough = planning.line.has_rolled or planning.breadth.width <= NARROW_WIDTH
    cache.results_tried = (
        ALL_RESULTS if cache.notes.care == DELIBERATE else LIKELIEST_RESULTS if is_rough else LIKELY_RESULTS
    )


@jit
def _extend(state: State, rules: Rules, context: Context) -> None:
    """Extend the current line from its position, after the likeliest roll if one is next."""
    planning, legal = workspace_in(context.workspace).planning, context.spares[BEST_SO_FAR].legal
    planning.line.has_rolled |= is_rolling(state)
    _choose_results(context)
    if is_rolling(state):
        rolls = rolls_for(state, context)
        load_dice(rules, context.chance, rolls.each[rolls.likeliest])
        rolled_worth(state, rules, context)
    if state.outcome != Outcome.PLAYING or top(state).step != Step.ACTIONS or not state.acting:
        resume_from(planning, 0)
        offer(planning, workspace_in(context.workspace).positions, context, state, 0, 0, True, False)
        return
    count = list_legal(state, rules, legal)
    if count > 1:
        present = evaluate(state, rules, context)
        resume_from(planning, present)
        rank_actions(state, rules, legal, count, context, 0)
        _try_actions(state, rules, legal, count, context, present)


@jit_out_of_line
def plan_turn(state: State, rules: Rules, legal: Legal, count: int, context: Context, present: int) -> None:
    """Extend lines from the real position, which is worth `present` and has been ranked, until all have ended."""
    workspace = workspace_in(context.workspace)
    _choose_results(context)
    if top(state).step == Step.ACTIONS:
        _try_actions(state, rules, legal, count, context, present)
    else:
        _try_destinations(state, rules, legal, count, context, 0)
    place = next_line(workspace.planning)
    while place != NONE:
        _extend(workspace.positions[place], rules, context)
        place = next_line(workspace.planning)
    cache_in(context.scratch).results_tried = ALL_RESULTS

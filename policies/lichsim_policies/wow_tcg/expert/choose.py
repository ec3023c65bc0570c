"""Makes each of the expert's decisions: the policy head names a few moves, and their lines settle which is best."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import copy_record, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import next_key
from lichsim.games.wow_tcg.engine.codes import Ask, Kind
from lichsim.games.wow_tcg.engine.legal import is_own_action_phase
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Legal, State
from lichsim_policies.learned.memory import DELIBERATE, USUAL, notes_in
from lichsim_policies.learned.network import A_NAT, prepare_policy_head, prior
from lichsim_policies.learned.planner import NOT_CONSIDERED, RULED_OUT, spread_at
from lichsim_policies.learned.vectors import ACTION_WIDTH, ActionCodes, ActionRows
from lichsim_policies.wow_tcg.appraisal import memory_in
from lichsim_policies.wow_tcg.choose import MOST_ACTIONS_A_TURN, count_action, favourite
from lichsim_policies.wow_tcg.expert.action_features import describe_actions
from lichsim_policies.wow_tcg.expert.features import action_features_in
from lichsim_policies.wow_tcg.expert.lines import line_score
from lichsim_policies.wow_tcg.expert.memory import MOST_OPTIONS, parameters_in, workspace_in
from lichsim_policies.wow_tcg.expert.observe import score_for
from lichsim_policies.wow_tcg.fights import NEVER

_RANKED = sum(1 << ask for ask in (Ask.DEFENDER, Ask.PROTECTOR, Ask.TARGET, Ask.CHOICE, Ask.X, Ask.DISCARD))
_MOST_PIECES = 40
"""A game that has had more pieces in play is left to the heuristic, since its turns are too long to play out."""
_FAVOUR = CERTAIN_WIN // 1000
"""A line must beat that of the heuristic's favourite by this much."""


@jit
def is_ranked(state: State, rules: Rules) -> bool:
    """Return whether the policy head ranks the actions of a decision. The heuristic ranks those of the others."""
    is_asked = has(_RANKED, state.asking) or (state.asking == Ask.PRIORITY and is_own_action_phase(state))
    return is_asked and state.slots_used <= _MOST_PIECES


@jit
def _cut_to_tops(codes: ActionCodes, rows: ActionRows) -> None:
    """Keep each feature within its own rows of the policy head. The last is a flag, and needs no cutting."""
    for feature in range(ACTION_WIDTH - 1):
        top = rows.first_row[feature + 1] - rows.first_row[feature] - 1
        codes.values[feature] = max(0, min(codes.values[feature], top))


@jit
def _rank_by_network(state: State, rules: Rules, legal: Legal, count: int, context: Context, best: int) -> None:
    workspace, network = workspace_in(context.workspace), parameters_in(context.parameters).player.network
    activations, highest = notes_in(context.scratch).activations, -RULED_OUT
    describe_actions(state, rules, legal, count, context, best)
    score_for(state, rules, context, state.seat)
    prepare_policy_head(network, activations)
    for index in range(count):
        _cut_to_tops(workspace.codes[index], network.action_rows)
        copy_record(activations.action, workspace.codes[index])
        # An untrained head likes all alike, and then the heuristic's order counts.
        workspace.gaps[index] = prior(network, activations) - action_features_in(activations.action).rank
        highest = max(highest, workspace.gaps[index])
    for index in range(count):
        workspace.gaps[index] = highest - workspace.gaps[index]


@jit
def _rank_by_heuristic(count: int, context: Context, best: int) -> None:
    for index in range(count):
        shortfall = min(A_NAT, context.scores[best] - context.scores[index])
        workspace_in(context.workspace).gaps[index] = shortfall if context.scores[index] > NEVER else RULED_OUT


@jit
def _next_to_try(count: int, context: Context, most_gap: int) -> int:
    """Return the index of the likeliest action that has had no line, or NONE if none is within a gap."""
    workspace, pick = workspace_in(context.workspace), NONE
    for index in range(count):
        is_open = workspace.scores[index] < 0 and workspace.gaps[index] <= most_gap
        pick = index if is_open and (pick == NONE or workspace.gaps[index] < workspace.gaps[pick]) else pick
    return pick


@jit
def _is_placing(action: Action) -> bool:
    return action.kind == Kind.PLACE or action.kind == Kind.PLACE_QUEST


@jit
def _best_by_lines(state: State, rules: Rules, legal: Legal, count: int, context: Context, usual: int) -> int:
    """Score the ranked actions, the likeliest of them by their lines, and return the index of the best."""
    workspace, breadth = workspace_in(context.workspace), parameters_in(context.parameters).player.breadth
    is_deliberate, key, close = notes_in(context.scratch).care == DELIBERATE, next_key(context.stream), 0
    most_gap = breadth.prior_gap + 2 * A_NAT * is_deliberate
    for index in range(count):
        gap = workspace.gaps[index]
        workspace.scores[index], close = NEVER if gap == RULED_OUT else NOT_CONSIDERED - gap, close + (gap <= most_gap)
    best = _next_to_try(count, context, most_gap)
    for _ in range(min(close, breadth.width * (1 + is_deliberate)) * (close > 1)):
        index = _next_to_try(count, context, most_gap)
        # Where the heuristic would place a resource, any other move stands for going without one.
        score = line_score(
            state, rules, context, legal[index], key, _is_placing(legal[index]) or not _is_placing(legal[usual])
        )
        doubt = spread_at(score) * breadth.trust_permille // 1000 * workspace.gaps[index] // A_NAT
        workspace.scores[index] = max(0, score - doubt + _FAVOUR * (index == usual))
        best = index if workspace.scores[index] > workspace.scores[best] else best
    for index in range(count):
        context.scores[index] = workspace.scores[index]
    return best


@jit_out_of_line
def choose(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Return the index of the best legal action. In a search's lines and at larger tables, that is the heuristic's."""
    notes = notes_in(context.scratch)
    is_real, context.has_scores, context.effort = context.budget == 0 or notes.care == DELIBERATE, False, 0
    best = favourite(state, rules, legal, count, context, is_real)
    is_fresh = memory_in(context.scratch).actions[state.seat] < MOST_ACTIONS_A_TURN // 2
    if is_real:
        workspace_in(context.workspace).count = 0
    if is_real and is_fresh and rules.players == 2 and count <= MOST_OPTIONS and state.slots_used <= _MOST_PIECES:
        if is_ranked(state, rules):
            _rank_by_network(state, rules, legal, count, context, best)
            best = _best_by_lines(state, rules, legal, count, context, best)
        elif state.asking == Ask.PRIORITY:
            _rank_by_heuristic(count, context, best)
            best = _best_by_lines(state, rules, legal, count, context, best)
    notes.care = USUAL
    count_action(state, rules, context, legal[best])
    return best

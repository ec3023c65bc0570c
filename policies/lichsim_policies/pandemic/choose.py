"""Makes each of the heuristic's decisions, and those that the expert too leaves to a fixed rule."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has
from lichsim.games.pandemic.engine.codes import Kind, Op, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim_policies.pandemic.campaign import campaign_score
from lichsim_policies.pandemic.deck_events import harm_of_card, is_before_infections, op_of, score_deck_events
from lichsim_policies.pandemic.moves import NOT_CONSIDERED, score_moves
from lichsim_policies.pandemic.outlook import update_outlook
from lichsim_policies.pandemic.pawns import WINNING
from lichsim_policies.pandemic.records import DeckOutlook
from lichsim_policies.pandemic.weights import Weights
from lichsim_policies.skill.lapses import best_scored


@jit
def is_timely(state: State, rules: Rules, action: Action) -> bool:
    """Return whether an action is worth a look now. Events are tried only at some moments, to save time."""
    step = top(state).step
    if step == Step.EVENT_WINDOW:
        return action.kind == Kind.PASS or (
            op_of(state, rules, action) >= Op.REMOVE_CUBES and is_before_infections(state)
        )
    return step != Step.HAND_LIMIT or action.pawn == top(state).player


@jit_out_of_line
def score_by_fixed_rule(
    state: State, rules: Rules, weights: Weights, legal: Legal, count: int, context: Context
) -> bool:
    """Score the choices of infection cards, and those that only a campaign has. Return False for any other decision."""
    step = top(state).step
    if step == Step.FORECAST or step == Step.INFECTION_CARD:
        for index in range(count):
            context.scores[index] = harm_of_card(state, rules, legal[index].city)
        return True
    if step < Step.PANIC or step == Step.CIVILIAN_CITY:
        return False
    for index in range(count):
        context.scores[index] = campaign_score(state, rules, weights, legal[index])
    return True


@jit
def score_free_plays(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, legal: Legal, count: int, context: Context
) -> None:
    """Score the events that work on the infection deck, and any free cure, which always comes first."""
    if top(state).step == Step.EVENT_WINDOW or top(state).step == Step.HAND_LIMIT:
        score_deck_events(state, rules, weights, outlook, legal, count, context)
    for index in range(count if state.campaign.free_cures else 0):
        if legal[index].kind == Kind.CURE and has(state.campaign.free_cures, legal[index].item):
            context.scores[index] = 2 * WINNING


@jit_out_of_line
def choose_by_weights(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, legal: Legal, count: int, context: Context
) -> int:
    """Score every legal action by the position that it leaves, and return the index of the best."""
    context.has_scores, considered = True, 0
    if score_by_fixed_rule(state, rules, weights, legal, count, context):
        return best_scored(context, count)
    update_outlook(state, rules, weights, outlook)
    skips_events = top(state).step == Step.ACTIONS and state.board.actions_left % 2 == 1
    for index in range(count):
        is_considered = is_timely(state, rules, legal[index])
        is_considered &= not (skips_events and legal[index].kind == Kind.PLAY_EVENT)
        context.scores[index] = 0 if is_considered else NOT_CONSIDERED
        considered += is_considered
    if considered > 1:
        score_moves(state, rules, weights, outlook, legal, count, context)
    score_free_plays(state, rules, weights, outlook, legal, count, context)
    return best_scored(context, count)

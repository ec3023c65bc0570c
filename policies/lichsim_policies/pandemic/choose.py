"""The entry point of both policies, which plans some decisions and settles the others by a fixed rule."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit
from lichsim.games.pandemic.engine.codes import Kind, Op, Step
from lichsim.games.pandemic.engine.events import MID_EPIDEMIC
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim_policies.pandemic.campaign import campaign_score
from lichsim_policies.pandemic.cures import keep_worth
from lichsim_policies.pandemic.outlook import coming_harm, update_outlook
from lichsim_policies.pandemic.pawns import WINNING
from lichsim_policies.pandemic.planning import NOT_CONSIDERED, plan
from lichsim_policies.pandemic.records import DeckOutlook, outlook_in
from lichsim_policies.pandemic.weights import Weights, weights_in
from lichsim_policies.skill.lapses import best_scored


@jit
def _harm_of_card(state: State, rules: Rules, city: int) -> int:
    """Return a rough measure of how bad it would be to draw this city's infection card."""
    board, disease = state.board, rules.disease[city]
    cubes = board.cubes[disease, city] + 1
    return (cubes * cubes + 8 * has(board.full[disease], city)) * (not has(board.eradicated, disease))


@jit
def _is_before_infections(state: State) -> bool:
    """Return whether this is the last moment before the infection step, with no epidemic waiting."""
    is_waiting = state.stack[0].step == Step.BEGIN_INFECTIONS
    for depth in range(2, state.depth):
        is_waiting &= state.stack[depth].step == Step.HAND_LIMIT
    return is_waiting


@jit_out_of_line
def _deck_event_gain(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, op: int) -> int:
    """Return the gain from playing an event that works on the infection deck.

    A plan cannot see such a gain, so each event is valued only at its best moment, and gains 0 at any other.
    """
    if op == Op.REMOVE_INFECTION_CARD:
        cards, harm = state.board.infection_discards, 0
        while cards and top(state).step == Step.EVENT_WINDOW and top(state).item == MID_EPIDEMIC:
            harm = max(harm, _harm_of_card(state, rules, lowest_bit(cards)))
            cards &= cards - 1
        return harm * outlook.danger_percent // 8
    if not _is_before_infections(state) or state.board.quiet_night:
        return 0
    percent = weights.quiet_night_percent if op == Op.SKIP_INFECTIONS else weights.forecast_percent
    return coming_harm(state, rules, weights, outlook) * percent // 100


@jit
def _op_of(state: State, rules: Rules, action: Action) -> int:
    """Return the effect of the event that an action plays, or -1 if it plays none."""
    return rules.events[state.event_of[action.item]].op + 0 if action.kind == Kind.PLAY_EVENT else -1


@jit
def _is_worth_planning(state: State, rules: Rules, action: Action, width: int) -> bool:
    """Return whether the planner should try an action. Events are tried only at some moments, to save time."""
    step, op = top(state).step, _op_of(state, rules, action)
    if step == Step.EVENT_WINDOW:
        return action.kind == Kind.PASS or (op >= Op.REMOVE_CUBES and _is_before_infections(state))
    if step == Step.HAND_LIMIT:
        return action.pawn == top(state).player
    return step != Step.ACTIONS or op < 0 or width > 0 or state.board.actions_left % 2 == 0


@jit
def _score_deck_events(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Score the events that work on the infection deck.

    An event scores the best other choice, less the worth of keeping it, plus its gain. At the hand limit it scores as
    discarding it does, plus its gain.
    """
    weights, outlook, best = weights_in(context.parameters), outlook_in(context.scratch), NOT_CONSIDERED
    for index in range(count):
        best = max(best, context.scores[index])
    for index in range(count):
        op, card = _op_of(state, rules, legal[index]), legal[index].item
        if Op.REORDER_INFECTIONS <= op <= Op.REMOVE_INFECTION_CARD:
            score = best - keep_worth(rules, weights, state.event_of[card]) * min(100, 4 * outlook.time_left) // 100
            for other in range(count):
                if legal[other].kind == Kind.DISCARD and legal[other].item == card:
                    score = context.scores[other] + 1
            context.scores[index] = score + _deck_event_gain(state, rules, weights, outlook, op)


@jit
def _score_in_play(state: State, rules: Rules, legal: Legal, count: int, context: Context, width: int) -> None:
    """Score every legal action of a decision in the course of a game. A free cure always comes first."""
    step, planned = top(state).step, 0
    update_outlook(state, rules, weights_in(context.parameters), outlook_in(context.scratch))
    for index in range(count):
        is_planned = _is_worth_planning(state, rules, legal[index], width)
        context.scores[index] = 0 if is_planned else NOT_CONSIDERED
        planned += is_planned
    if planned > 1:
        plan(state, rules, legal, count, context, width)
    if step == Step.EVENT_WINDOW or step == Step.HAND_LIMIT:
        _score_deck_events(state, rules, legal, count, context)
    for index in range(count if state.campaign.free_cures else 0):
        if legal[index].kind == Kind.CURE and has(state.campaign.free_cures, legal[index].item):
            context.scores[index] = 2 * WINNING


@jit_out_of_line
def choose(state: State, rules: Rules, legal: Legal, count: int, context: Context, width: int) -> int:
    """Score every legal action, and return the index of the best. `width` is the planner's beam width."""
    step = top(state).step
    context.has_scores, context.effort = True, 0
    if step == Step.FORECAST or step == Step.INFECTION_CARD:
        for index in range(count):
            context.scores[index] = _harm_of_card(state, rules, legal[index].city)
    elif step >= Step.PANIC and step != Step.CIVILIAN_CITY:
        for index in range(count):
            context.scores[index] = campaign_score(state, rules, weights_in(context.parameters), legal[index])
    else:
        _score_in_play(state, rules, legal, count, context, width)
    return best_scored(context, count)

"""Fixed rules for the events that work on the infection deck, whose gain a look-ahead cannot see without peeking."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Kind, Op, Step
from lichsim.games.pandemic.engine.events import MID_EPIDEMIC
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim_policies.pandemic.cures import keep_worth
from lichsim_policies.pandemic.outlook import coming_harm
from lichsim_policies.pandemic.records import DeckOutlook
from lichsim_policies.pandemic.weights import Weights
from lichsim_policies.skill.lapses import best_scored


@jit
def op_of(state: State, rules: Rules, action: Action) -> int:
    """Return the effect of the event that an action plays, or NONE if it plays none."""
    return rules.events[state.event_of[action.item]].op + 0 if action.kind == Kind.PLAY_EVENT else NONE + 0


@jit
def works_on_the_deck(op: int) -> bool:
    """Return whether an event with this effect works on the infection deck."""
    return Op.REORDER_INFECTIONS <= op <= Op.REMOVE_INFECTION_CARD


@jit
def harm_of_card(state: State, rules: Rules, city: int) -> int:
    """Return a rough measure of how bad it would be to draw this city's infection card."""
    board, disease = state.board, rules.disease[city]
    cubes = board.cubes[disease, city] + 1
    return (cubes * cubes + 8 * has(board.full[disease], city)) * (not has(board.eradicated, disease))


@jit
def is_before_infections(state: State) -> bool:
    """Return whether this is the last moment before the infection step, with no epidemic waiting."""
    is_waiting = state.stack[0].step == Step.BEGIN_INFECTIONS
    for depth in range(2, state.depth):
        is_waiting &= state.stack[depth].step == Step.HAND_LIMIT
    return is_waiting


@jit
def is_mid_epidemic(state: State) -> bool:
    """Return whether events can be played now between an epidemic's infection and its shuffle."""
    return top(state).step == Step.EVENT_WINDOW and top(state).item == MID_EPIDEMIC


@jit_out_of_line
def _gain(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, op: int) -> int:
    """Return the gain from playing an event. Each is valued only at its best moment, and gains 0 at any other."""
    if op == Op.REMOVE_INFECTION_CARD:
        cards, harm = state.board.infection_discards * is_mid_epidemic(state), 0
        while cards:
            harm = max(harm, harm_of_card(state, rules, lowest_bit(cards)))
            cards &= cards - 1
        return harm * outlook.danger_percent // 8
    if not is_before_infections(state) or state.board.quiet_night:
        return 0
    percent = weights.quiet_night_percent if op == Op.SKIP_INFECTIONS else weights.forecast_percent
    return coming_harm(state, rules, weights, outlook) * percent // 100


@jit_out_of_line
def score_deck_events(
    state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, legal: Legal, count: int, context: Context
) -> None:
    """Score the events that work on the infection deck, once the other actions have their scores.

    An event scores the best other choice, less the worth of keeping it, plus its gain. At the hand limit it scores as
    discarding it does, plus its gain.
    """
    best = context.scores[best_scored(context, count)] + 0
    for index in range(count):
        op, card = op_of(state, rules, legal[index]), legal[index].item
        if works_on_the_deck(op):
            score = best - keep_worth(rules, weights, state.event_of[card]) * min(100, 4 * outlook.time_left) // 100
            for other in range(count):
                if legal[other].kind == Kind.DISCARD and legal[other].item == card:
                    score = context.scores[other] + 1
            context.scores[index] = score + _gain(state, rules, weights, outlook, op)

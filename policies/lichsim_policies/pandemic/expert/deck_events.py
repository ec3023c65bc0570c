"""Lets the network time the events that work on the infection deck. Their cards are chosen by a fixed rule."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.rng import next_key
from lichsim.games.pandemic.engine.codes import Kind, Op, Step
from lichsim.games.pandemic.engine.infection_deck import intensify
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import sample_chance
from lichsim.games.pandemic.engine.stack import Legal, pop, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim_policies.pandemic.deck_events import (
    harm_of_card,
    is_before_infections,
    is_mid_epidemic,
    op_of,
    works_on_the_deck,
)
from lichsim_policies.pandemic.expert.evaluate import evaluate
from lichsim_policies.pandemic.expert.memory import AFTER_ACTION, cache_in
from lichsim_policies.pandemic.expert.turn import list_legal
from lichsim_policies.pandemic.fast_forward import settle, take

FORECASTS_IMAGINED = 12


@jit_out_of_line
def _worth_after(state: State, rules: Rules, context: Context, action: Action) -> int:
    """Return the score of the position that an action leads to, once any epidemic's cards are back on the deck."""
    after, legal = context.spares[AFTER_ACTION].state, context.spares[AFTER_ACTION].legal
    copy_record(after, state)
    take(after, rules, context.chance, action)
    while True:
        settle(after, rules, cache_in(context.scratch).outlook, context)
        step = top(after).step
        if step == Step.INFECTION_CARD or (step == Step.FORECAST and after.board.choices):
            worst = 0
            for index in range(list_legal(after, rules, legal)):
                is_worse = harm_of_card(after, rules, legal[index].city) > harm_of_card(after, rules, legal[worst].city)
                worst = index if is_worse else worst
            take(after, rules, context.chance, legal[worst])
        elif step == Step.FORECAST or step == Step.EVENT_WINDOW or step == Step.INTENSIFY:
            pop(after)
            if step == Step.INTENSIFY:
                intensify(after, context.chance)
        else:
            return evaluate(after, rules, context)


@jit
def _is_its_moment(state: State, op: int) -> bool:
    """Return whether an event with this effect is weighed now: at its best moment, or to save it from the discards."""
    if top(state).step == Step.HAND_LIMIT:
        return True
    if op == Op.REMOVE_INFECTION_CARD:
        return is_mid_epidemic(state)
    return top(state).step == Step.EVENT_WINDOW and is_before_infections(state) and not state.board.quiet_night


@jit_out_of_line
def time_deck_events(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Score the events that work on the infection deck, once the other actions have their scores, and passing anew."""
    is_weighed = False
    for index in range(count):
        action, op = legal[index], op_of(state, rules, legal[index])
        is_own = top(state).step != Step.HAND_LIMIT or action.pawn == top(state).player
        if works_on_the_deck(op) and is_own and _is_its_moment(state, op):
            tries, total, is_weighed = FORECASTS_IMAGINED if op == Op.REORDER_INFECTIONS else 1, 0, True
            for _ in range(tries):
                sample_chance(state, rules, context.chance, next_key(context.stream))
                total += _worth_after(state, rules, context, action)
            context.scores[index] = total // tries
    for index in range(count * is_weighed):
        if legal[index].kind == Kind.PASS:
            context.scores[index], context.evaluates = _worth_after(state, rules, context, legal[index]), True
        for other in range(count * (legal[index].kind == Kind.DISCARD)):
            # An event is always better played than discarded.
            if works_on_the_deck(op_of(state, rules, legal[other])) and legal[other].item == legal[index].item:
                context.scores[other] = max(context.scores[other], context.scores[index] + 1)

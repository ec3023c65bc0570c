"""Shows the game to the shared search and trainer."""

from lichsim.api.evaluator import Evaluator
from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.rng import derive
from lichsim.games.pandemic.engine.codes import Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import sample_chance
from lichsim.games.pandemic.engine.stack import pop, top
from lichsim.games.pandemic.engine.state import Chance, State
from lichsim.games.pandemic.engine.state_machine import awaits_decision, run_step
from lichsim_policies.pandemic.deck_events import is_before_infections, is_mid_epidemic
from lichsim_policies.pandemic.expert.action_features import describe_action
from lichsim_policies.pandemic.expert.evaluate import evaluate
from lichsim_policies.pandemic.expert.memory import AFTER_ACTION, cache_in
from lichsim_policies.pandemic.expert.turn import is_ranked
from lichsim_policies.pandemic.fast_forward import settle, take


@jit
def _is_before_cards(step: int) -> bool:
    """Return whether a step that needs no answer draws the player cards, or starts on the infection cards."""
    return step == Step.ACTIONS or step == Step.DRAW or step == Step.BEGIN_INFECTIONS


@jit_out_of_line
def _advance(state: State, rules: Rules, chance: Chance, past_chance: bool) -> bool:
    """Do as `Evaluator.advance` says. The event windows in which the expert never plays are passed."""
    while state.outcome == Outcome.PLAYING:
        frame = top(state)
        if frame.step == Step.EVENT_WINDOW and not (is_before_infections(state) or is_mid_epidemic(state)):
            pop(state)
        elif awaits_decision(state, rules, frame):
            state.seat = frame.player
            return True
        elif _is_before_cards(frame.step) and not past_chance:
            return False
        else:
            past_chance = False
            run_step(state, rules, chance, frame)
    return False


@jit
def _is_judged(state: State, rules: Rules) -> bool:
    frame = top(state)
    return _is_before_cards(frame.step) and (state.board.actions_left > 0 or not awaits_decision(state, rules, frame))


@jit_out_of_line
def _imagine(state: State, rules: Rules, context: Context, number: int, samples: int, key: int) -> int:
    if number < samples:
        sample_chance(state, rules, context.chance, derive(key, number))
    return int(number < samples)


@jit_out_of_line
def _look_past(state: State, rules: Rules, context: Context) -> None:
    after, past_chance = context.spares[AFTER_ACTION].state, True
    copy_record(after, state)
    while _advance(after, rules, context.chance, past_chance) and top(after).step != Step.ACTIONS:
        past_chance = False
        if top(after).step == Step.EVENT_WINDOW:
            pop(after)
        else:
            settle(after, rules, cache_in(context.scratch).outlook, context)
    evaluate(after, rules, context)


def evaluator() -> Evaluator:
    """Return the functions through which the network sees the game."""
    return Evaluator(take, _advance, _is_judged, is_ranked, evaluate, describe_action, _imagine, _look_past)

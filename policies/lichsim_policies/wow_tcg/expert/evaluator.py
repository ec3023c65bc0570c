"""Shows the game to the shared trainer and search. The trainer sees each duel from the side of the first deck."""

from lichsim.api.evaluator import Evaluator
from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Chance, State
from lichsim.games.wow_tcg.engine.state_machine import apply, pass_priority
from lichsim_policies.learned.memory import notes_in, score_of
from lichsim_policies.wow_tcg.expert.choose import is_ranked
from lichsim_policies.wow_tcg.expert.lines import is_judged
from lichsim_policies.wow_tcg.expert.memory import workspace_in
from lichsim_policies.wow_tcg.expert.observe import margin_at_the_end, score_for
from lichsim_policies.wow_tcg.judge import chance_by_worth, result_of
from lichsim_policies.wow_tcg.weights import weights_in

TURNS_AHEAD = 2


@jit
def _advance(state: State, rules: Rules, chance: Chance, past_chance: bool) -> bool:
    """Do as `Evaluator.advance` says. Only a turn's own draw is stopped at, and its player passes just before it."""
    if past_chance:
        pass_priority(state, rules, chance)
    return state.outcome == Outcome.PLAYING and not is_judged(state, rules)


@jit
def _is_ranked(state: State, rules: Rules) -> bool:
    return state.seat == 0 and is_ranked(state, rules)


@jit_out_of_line
def _evaluate(state: State, rules: Rules, context: Context) -> int:
    if state.outcome == Outcome.PLAYING:
        return score_for(state, rules, context, 0)
    estimate = notes_in(context.scratch).estimate
    estimate.win, estimate.margin = CERTAIN_WIN * (state.outcome == Outcome.WIN), margin_at_the_end(state, 0)
    return score_of(estimate.win, estimate.margin)


@jit
def _describe_action(state: State, rules: Rules, context: Context, action: Action) -> bool:
    """Look an action up among those that the expert has just described."""
    workspace = workspace_in(context.workspace)
    for index in range(workspace.count):
        other = workspace.actions[index]
        if other.kind == action.kind and other.item == action.item and other.power == action.power:
            copy_record(notes_in(context.scratch).activations.action, workspace.codes[index])
            return True
    return False


@jit
def _imagine(state: State, rules: Rules, context: Context, number: int, samples: int, key: int) -> int:
    """Offer one outcome, so that a draw's luck counts as 0. The network judges no position just after a draw."""
    return int(number == 0)


@jit
def _look_past(state: State, rules: Rules, context: Context) -> None:
    _evaluate(state, rules, context)


def evaluator() -> Evaluator:
    """Return the functions through which the network sees the game."""
    return Evaluator(apply, _advance, is_judged, _is_ranked, _evaluate, _describe_action, _imagine, _look_past)


def judge(line: State, rules: Rules, start: State, context: Context) -> int:
    """Return the chance, out of CERTAIN_WIN, that the side to move in `start` wins from `line`, or NONE to play on."""
    result = result_of(line, rules, start, start.seat)
    if result != NONE or line.turn < start.turn + TURNS_AHEAD:
        return result
    if rules.players > 2:
        return chance_by_worth(line, rules, weights_in(context.parameters), start.seat)
    return score_for(line, rules, context, start.seat)

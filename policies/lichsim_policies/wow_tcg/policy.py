"""Registers the heuristic, and sends each decision to the code that scores its actions."""

from pathlib import Path

from lichsim.api.policies import register
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.engine.rng import random_below
from lichsim.games.wow_tcg.engine.codes import Ask, Kind, Verb
from lichsim.games.wow_tcg.engine.legal import is_own_action_phase
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Legal, State
from lichsim_policies.weight_sets import WeightSets
from lichsim_policies.wow_tcg.appraisal import appraisal_in, appraise, memory_in
from lichsim_policies.wow_tcg.judge import judge
from lichsim_policies.wow_tcg.own_turn import score_own_turn
from lichsim_policies.wow_tcg.questions import answer_gain
from lichsim_policies.wow_tcg.weights import WEIGHT_NAMES, parameters_from
from lichsim_policies.wow_tcg.windows import score_window

_TIES, _LARGEST = 32, 30_000
MOST_ACTIONS_A_TURN = 80
"""The heuristic passes after this many actions, plus one for each piece, in case an endless loop looks good to it."""
SETS = WeightSets("wow-tcg", "heuristic", WEIGHT_NAMES, parameters_from, None, Path(__file__).with_name("weights.toml"))


def _trainer() -> Trainer:
    """Return the trainer, which is imported late because only training needs it."""
    from lichsim_policies.wow_tcg.tuning import trainer_for

    return trainer_for(SETS)


@register("heuristic", game="wow-tcg", trusted=True, configure=SETS.configure, trainer=_trainer, judge=judge)
def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Spends its resources for the most gain, trades well, sees lethal damage and answers on the chain."""
    memory, seat, best = memory_in(context.scratch), state.seat, 0
    if memory.turn[seat] != state.turn:
        memory.turn[seat], memory.actions[seat], memory.prey[seat] = state.turn, 0, 0
    is_at_limit = memory.actions[seat] >= MOST_ACTIONS_A_TURN + state.slots_used
    is_repeating = state.asking == Ask.MAY_DO and rules.effects[state.work.row].verb == Verb.REPEAT
    if is_at_limit and (is_repeating or state.asking == Ask.MAY_USE):
        return 0
    if state.asking != Ask.PRIORITY:
        appraise(state, rules, context)
        for index in range(count):
            context.scores[index] = answer_gain(state, rules, appraisal_in(context.workspace), legal[index])
            if rules.players > 2:
                # Ties would otherwise go against the opponent who is listed first.
                gain = max(-_LARGEST, min(_LARGEST, context.scores[index]))
                context.scores[index] = _TIES * gain + random_below(context.stream, _TIES)
    elif is_at_limit:
        return 0
    elif is_own_action_phase(state):
        appraise(state, rules, context)
        score_own_turn(state, rules, legal, count, context)
    else:
        score_window(state, rules, legal, count, context)
    for index in range(count):
        best = index if context.scores[index] > context.scores[best] else best
    could_loop = is_repeating or state.asking == Ask.PRIORITY or state.asking == Ask.MAY_USE
    memory.actions[seat] += could_loop and legal[best].kind != Kind.PASS
    context.has_scores = True
    return best

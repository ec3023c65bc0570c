"""Estimates a position's chance of winning and its margin, and gives the result of a game that is over."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.learned.memory import below_a_win, score_of
from lichsim_policies.learned.network import run_value_head
from lichsim_policies.lich_king.expert.memory import EvaluationCache, cache_in, parameters_in, workspace_in
from lichsim_policies.lich_king.expert.observe import observe
from lichsim_policies.lich_king.expert.quests import quest_in

NARROWEST = CERTAIN_WIN * 3 // 10
"""A loss's margin grows to this with the quest track covered. A win's grows from it with what is left to spare."""
A_CARD_TO_SPARE = CERTAIN_WIN // 100
MOST_CARDS_TO_SPARE = 45
A_DESPAIR_TO_SPARE = CERTAIN_WIN // 32
MOST_DESPAIR_TO_SPARE = 8


@jit
def _margin_of_a_win(state: State, rules: Rules) -> int:
    """Return the margin that a win would have, with the hero deck and the despair as they stand."""
    despair = min(rules.despair_limit - state.despair, MOST_DESPAIR_TO_SPARE)
    return NARROWEST + A_CARD_TO_SPARE * min(hero_cards_left(state), MOST_CARDS_TO_SPARE) + A_DESPAIR_TO_SPARE * despair


@jit_out_of_line
def _margin_of_a_loss(state: State, rules: Rules) -> int:
    covered = 0
    for region in range(rules.region_count + 1):
        number = quest_in(state, rules, region)
        covered += NARROWEST if number == NONE else NARROWEST * state.progress[region] // rules.quests[number].length
    return covered // (rules.region_count + 1)


@jit_out_of_line
def evaluate(state: State, rules: Rules, context: Context) -> int:
    """Return the score of a position. Only the features that changed since the last call are worked out again."""
    parameters, cache = parameters_in(context.parameters), cache_in(context.scratch)
    estimate, outputs = cache.notes.estimate, cache.notes.activations.outputs
    context.effort += 1
    if state.outcome != Outcome.PLAYING:
        is_won = state.outcome == Outcome.WIN
        estimate.win = CERTAIN_WIN * is_won
        estimate.margin = _margin_of_a_win(state, rules) if is_won else _margin_of_a_loss(state, rules)
        return score_of(estimate.win, estimate.margin)
    observe(state, rules, parameters.static, cache, workspace_in(context.workspace))
    run_value_head(parameters.player.network, cache.notes.activations)
    estimate.win, estimate.margin = outputs.win, outputs.margin
    return below_a_win(estimate, _margin_of_a_win(state, rules) - A_CARD_TO_SPARE)


@jit
def begin_looking(state: State, cache: EvaluationCache) -> None:
    """Prepare the cache for a real position. Call this before evaluating it, or any position that follows from it."""
    cache.known_rewards = state.rewards_in_hand
    cache.decks_key = NONE

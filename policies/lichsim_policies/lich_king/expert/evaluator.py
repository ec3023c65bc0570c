"""Shows the game to the shared search and trainer."""

from lichsim.api.evaluator import Evaluator
from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.engine.rng import derive
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.engine.dice import dice_to_roll
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import sample_chance
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.state_machine import awaits_decision
from lichsim_policies.lich_king.expert.action_features import describe_action
from lichsim_policies.lich_king.expert.choose import is_planned
from lichsim_policies.lich_king.expert.evaluate import evaluate
from lichsim_policies.lich_king.expert.fast_forward import advance, take
from lichsim_policies.lich_king.expert.lookahead import is_rolling, load_dice, rolls_for, settled_worth
from lichsim_policies.lich_king.expert.memory import AFTER_ACTION, cache_in


@jit_out_of_line
def _is_judged(state: State, rules: Rules) -> bool:
    step = top(state).step
    if step == Step.ACTIONS:
        return state.actions_left > 0
    return step == Step.STRONGHOLD or not (step == Step.ROLL or awaits_decision(state, rules, top(state)))


@jit
def _evaluate(state: State, rules: Rules, context: Context) -> int:
    """Evaluate any position. A reward taken since the last call or decision stays unseen, as it does in a plan."""
    cache = cache_in(context.scratch)
    cache.decks_key = NONE
    score = evaluate(state, rules, context)
    cache.known_rewards = state.rewards_in_hand
    return score


@jit_out_of_line
def _imagine(state: State, rules: Rules, context: Context, number: int, samples: int, key: int) -> int:
    rolls = rolls_for(state, context)
    is_listed = is_rolling(state) and rolls.is_whole and dice_to_roll(state, rules) == rules.dice
    if number >= (rolls.count if is_listed else samples):
        return 0
    sample_chance(state, rules, context.chance, derive(key, number))
    if not is_listed:
        return 1
    load_dice(rules, context.chance, rolls.each[number])
    return max(1, rolls.each[number].chance)


@jit_out_of_line
def _look_past(state: State, rules: Rules, context: Context) -> None:
    after = context.spares[AFTER_ACTION].state
    copy_record(after, state)
    context.chance.skips_looks = True
    if not is_rolling(state):
        cache_in(context.scratch).decks_key = NONE
    advance(after, rules, context.chance, True)
    settled_worth(after, rules, context, True)


def evaluator() -> Evaluator:
    """Return the functions through which the network sees the game."""
    return Evaluator(take, advance, _is_judged, is_planned, _evaluate, describe_action, _imagine, _look_past)

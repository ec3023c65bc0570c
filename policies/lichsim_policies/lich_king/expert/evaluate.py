"""Estimates the value of a position, which is about the chance of winning from it, as a share of CERTAIN_WIN."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.primitives import lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.features import BLOCK
from lichsim_policies.lich_king.expert.memory import (
    LOGIT_REACH,
    STEPS_A_LOGIT,
    EvaluationCache,
    ExpertParameters,
    Network,
)
from lichsim_policies.lich_king.expert.observe import observe
from lichsim_policies.lich_king.expert.quests import quest_in
from lichsim_policies.lich_king.expert.vectors import (
    SCALE_BITS,
    exchanged,
    find_changes,
    load_sums,
    store_sums,
    upper_layers,
)

WIN = CERTAIN_WIN * 94 // 100
"""A win is worth a little less than CERTAIN_WIN, which leaves room for the bonus for a quick one."""
A_CARD_TO_SPARE = CERTAIN_WIN // 1000
"""A quicker win is worth a little more, so that a team that cannot lose still gets on with it."""
MOST_CARDS_TO_SPARE = 50
LOSS_AT_THE_LAST_STEP = CERTAIN_WIN // 5
"""A loss is worth a share of this for the quest track covered, so that hopeless games still teach something."""
_ONE_LOGIT = 1 << 2 * SCALE_BITS
_STEP = _ONE_LOGIT // STEPS_A_LOGIT


@jit
def _winning_now(state: State) -> int:
    """Return what a win would be worth with the hero deck as it stands."""
    return WIN + A_CARD_TO_SPARE * min(hero_cards_left(state), MOST_CARDS_TO_SPARE)


@jit_out_of_line
def final_value(state: State, rules: Rules) -> int:
    """Return the value of a game that is over."""
    if state.outcome == Outcome.WIN:
        return _winning_now(state)
    covered = 0
    for region in range(rules.region_count + 1):
        number = quest_in(state, rules, region)
        covered += (
            LOSS_AT_THE_LAST_STEP
            * (1 if number == NONE else state.progress[region])
            // (1 if number == NONE else rules.quests[number].length)
        )
    return covered // (rules.region_count + 1)


@jit
def _sigmoid(network: Network, logit: int) -> int:
    """Turn the network's output into a value, by interpolating in a table."""
    position = max(0, min(logit + LOGIT_REACH * _ONE_LOGIT, 2 * LOGIT_REACH * _ONE_LOGIT))
    low, high = network.sigmoid[position // _STEP], network.sigmoid[position // _STEP + 1]
    return low + (high - low) * (position % _STEP) // _STEP


@jit
def _catch_up(network: Network, cache: EvaluationCache) -> bool:
    """Update `cache.sums` and `cache.applied` to the features in `cache.observed`. Return whether any differed."""
    blocks, masks = find_changes(cache.changes, cache.observed, cache.applied, network.tops), cache.changes.masks
    if blocks == 0:
        return False
    sums = load_sums(cache.sums)
    # One loop over all blocks, since the end of each loop is a branch that the CPU cannot predict.
    while blocks:
        block = lowest_bit(blocks)
        feature = block * BLOCK + lowest_bit(masks[block])
        masks[block] &= masks[block] - 1
        blocks &= blocks - (masks[block] == 0)
        new = max(0, min(cache.observed.values[feature], network.tops.values[feature]))
        old, before = cache.applied.values[feature], network.rows_before[feature]
        cache.applied.values[feature] = new
        sums = exchanged(sums, network.rows[(before + new) * (new > 0)], network.rows[(before + old) * (old > 0)])
    store_sums(cache.sums, sums)
    return True


@jit_out_of_line
def evaluate(state: State, rules: Rules, parameters: ExpertParameters, cache: EvaluationCache) -> int:
    """Return the value of a position. Only the features that changed since the last call are worked out again."""
    cache.effort += 1
    if state.outcome != Outcome.PLAYING:
        return final_value(state, rules)
    observe(state, rules, parameters.static, cache)
    if _catch_up(parameters.network, cache):
        cache.value = _sigmoid(parameters.network, upper_layers(cache.sums, parameters.network.layers))
    # No estimate should beat winning at once. A little of any excess stays, to keep such estimates in their order.
    excess = max(0, cache.value - _winning_now(state) + 2 * A_CARD_TO_SPARE) * parameters.is_capped
    return cache.value - excess + (excess >> 6)


@jit
def begin_looking(state: State, cache: EvaluationCache) -> None:
    """Prepare the cache for a real position. Call this before evaluating it, or any position that follows from it."""
    cache.known_rewards = state.rewards_in_hand
    cache.decks_key = NONE

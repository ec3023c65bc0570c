"""Finds the worth of a position that still has choices or dice ahead.

Compiled code cannot recurse, so each depth is a function with a spare state of its own: a hero or an option to choose,
then targets to choose, then a roll, then whether to spend Fight cards. Each function leaves the state that it is
given as its best choices would, short of any roll that it averages over.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record, has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.codes import Activity, Kind, Op, Stat, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Chance, State
from lichsim_policies.lich_king.expert.evaluate import evaluate
from lichsim_policies.lich_king.expert.fast_forward import (
    advance,
    advance_past_discards,
    fast_forward,
    list_legal,
    successes_wanted,
    take,
)
from lichsim_policies.lich_king.expert.memory import (
    AFTER_CARDS,
    AFTER_HERO,
    AFTER_ROLL,
    AFTER_TARGET,
    ALL_ROLLS,
    BEST_SO_FAR,
    EvaluationCache,
    Roll,
    Rolls,
    StaticFeatures,
    cache_in,
    parameters_in,
)
from lichsim_policies.lich_king.expert.quests import quest_in, rank_quests, region_in

FEW_DESTINATIONS = 6
"""A move with more choices than this is tried only to the spaces that are worth a visit."""
MOST_TARGETS = 30
_OUT_OF_REACH = 1 << 16


@jit
def is_rolling(state: State) -> bool:
    return state.outcome == Outcome.PLAYING and top(state).step == Step.ROLL


@jit_out_of_line
def settled_worth(state: State, rules: Rules, context: Context, with_cards: bool) -> int:
    """Return the worth of a position once its small decisions are made.

    Any further roll, which only homebrew brings, is played once with the policy's own random numbers.
    """
    legal = context.spares[AFTER_CARDS].legal
    fast_forward(state, rules, context.chance, legal, with_cards)
    for _ in range(MOST_TARGETS):
        if not is_rolling(state):
            break
        advance(state, rules, context.chance, True)
        fast_forward(state, rules, context.chance, legal, with_cards)
    return evaluate(state, rules, context)


@jit_out_of_line
def rolled_worth(state: State, rules: Rules, context: Context) -> int:
    """Return the worth of a position with its dice fixed. A fight is tried with and without cards, with no reroll."""
    is_deciding, legal = advance(state, rules, context.chance, False), context.spares[AFTER_CARDS].legal
    if is_deciding and top(state).step == Step.REROLL:
        list_legal(state, rules, legal)
        take(state, rules, context.chance, legal[0])
        is_deciding = advance(state, rules, context.chance, False)
    is_fighting = is_deciding and top(state).step == Step.FIGHT
    if not (is_fighting and successes_wanted(state, rules, True) > 0):
        return settled_worth(state, rules, context, False)
    with_cards = context.spares[AFTER_CARDS].state
    copy_record(with_cards, state)
    worth, without = settled_worth(with_cards, rules, context, True), settled_worth(state, rules, context, False)
    if worth > without:
        copy_record(state, with_cards)
    return max(worth, without)


@jit
def load_dice(rules: Rules, chance: Chance, roll: Roll) -> None:
    """Make the next dice show a roll."""
    chance.loaded_count = rules.dice
    for die in range(rules.dice):
        chance.loaded_faces[die] = roll.faces[die]


@jit
def rolls_for(state: State, context: Context) -> Rolls:
    """Return the distinct results of the roll that is next."""
    which = 2 * cache_in(context.scratch).results_tried + (state.attempt.activity == Activity.REST)
    return parameters_in(context.parameters).static.rolls[which]


@jit
def _perfect_roll(state: State, rules: Rules, static: StaticFeatures) -> tuple[int, int]:
    """Return the successes and blocks that clear the space unharmed, or heal in full. No better roll gains more."""
    attempt, bonus = state.attempt, state.attempt.bonus
    if attempt.activity == Activity.QUEST or static.counts_symbols:
        return _OUT_OF_REACH, _OUT_OF_REACH
    if attempt.activity == Activity.REST:
        healing = bonus[Stat.ADD_HEALING] + rules.stronghold_healing * has(state.strongholds, attempt.space)
        successes, blocks = rules.max_health[attempt.hero] - state.health[attempt.hero] - healing, 0
    else:
        successes = state.ghouls[attempt.space] + state.abominations[attempt.space] * rules.abomination_health
        blocks = 0 if attempt.unharmed else lich_king_damage(state, rules, attempt.space) + bonus[Stat.ADD_DAMAGE]
    return (
        successes + bonus[Stat.CANCEL_SUCCESSES] - bonus[Stat.ADD_SUCCESSES],
        blocks + bonus[Stat.CANCEL_BLOCKS] - bonus[Stat.ADD_BLOCKS],
    )


@jit_out_of_line
def expected_worth(state: State, rules: Rules, context: Context) -> int:
    """Return the worth of a position, averaged over its next roll if it has one. No more targets are chosen."""
    parameters, chance, attempt = parameters_in(context.parameters), context.chance, state.attempt
    fast_forward(state, rules, chance, context.spares[AFTER_CARDS].legal, False)
    if not is_rolling(state):
        return evaluate(state, rules, context)
    is_rest = attempt.activity == Activity.REST
    if is_rest and state.health[attempt.hero] == rules.max_health[attempt.hero]:
        return settled_worth(state, rules, context, False)
    rolls, rolled, total = rolls_for(state, context), context.spares[AFTER_ROLL].state, 0
    successes, blocks = _perfect_roll(state, rules, parameters.static)
    perfect_worth = NONE
    for index in range(rolls.count):
        roll = rolls.each[index]
        is_perfect = (roll.successes >= successes) & (roll.blocks >= blocks)
        worth = perfect_worth
        if not is_perfect or perfect_worth == NONE:
            copy_record(rolled, state)
            load_dice(rules, chance, roll)
            drawn = chance.dice.drawn
            worth = rolled_worth(rolled, rules, context)
            perfect_worth = worth if is_perfect & (chance.dice.drawn == drawn) else perfect_worth
        total += roll.chance * worth
    return total // ALL_ROLLS


@jit_out_of_line
def _worth_a_visit(state: State, rules: Rules, cache: EvaluationCache, hero: int, reach: int) -> int:
    """Return the spaces in `reach` worth trying: quests, enemies that matter, and the way to the first quest."""
    goal = rules.quests[quest_in(state, rules, region_in(rank_quests(state, rules, cache)[0]))].space
    spaces = state.quest_spaces
    if hero == state.current or not state.acting:
        spaces |= state.full_spaces | state.abomination_spaces | state.stacked_spaces & cache.likely_soon
        spaces |= state.strongholds * (state.health[hero] < rules.max_health[hero])
    for steps in range(int(state.position[hero] == goal), rules.space_count):
        approach = reach & rules.within[state.citadel_open, steps, goal]
        if approach:
            return reach & spaces | approach & -approach
    return reach


@jit
def is_choosing(state: State, rules: Rules, op: int) -> bool:
    """Return whether the next decision is a target for an effect of the kind `op`."""
    frame = top(state)
    return frame.step == Step.EFFECT_CHOICE and rules.effects[frame.row].op == op


@jit
def is_choosing_a_destination(state: State, rules: Rules) -> bool:
    """Return whether the next decision is where a card or an ability takes a hero."""
    return top(state).step == Step.TRAVEL or is_choosing(state, rules, Op.MOVE) or is_choosing(state, rules, Op.PLACE)


@jit
def is_preparing(state: State, rules: Rules) -> bool:
    """Return whether the next decision changes nothing itself, and only steers the effects after it."""
    is_choice = is_choosing(state, rules, Op.CHOOSE_HERO) or is_choosing(state, rules, Op.CHOOSE_SPACE)
    return is_choice or top(state).step == Step.OPTION


@jit_out_of_line
def targeted_worth(state: State, rules: Rules, context: Context) -> int:
    """Return the worth of a position after choosing one target after another, each as if it were the last."""
    chance, spare, cache = context.chance, context.spares[AFTER_TARGET], cache_in(context.scratch)
    best_worth = NONE
    for _ in range(MOST_TARGETS):
        is_deciding = advance_past_discards(state, rules, chance, spare.legal)
        if not is_deciding or top(state).step not in (Step.TRAVEL, Step.EFFECT_CHOICE, Step.DESTINATION, Step.OPTION):
            break
        count = list_legal(state, rules, spare.legal)
        is_journey = is_choosing_a_destination(state, rules)
        best, so_far, best_worth, traveller, visits = 0, best_worth, NONE, NONE, -1
        for index in range(count):
            action = spare.legal[index]
            if action.kind == Kind.PASS and so_far != NONE:
                best_worth = so_far
                continue
            if is_journey and action.kind == Kind.CHOOSE and count > FEW_DESTINATIONS:
                if action.hero != traveller:
                    traveller, reach = action.hero + 0, 0
                    for other in range(index, count):
                        reach |= int(spare.legal[other].hero == traveller) << spare.legal[other].space
                    visits = _worth_a_visit(state, rules, cache, traveller, reach)
                if not has(visits, action.space):
                    continue
            copy_record(spare.state, state)
            take(spare.state, rules, chance, action)
            worth = expected_worth(spare.state, rules, context)
            best, best_worth = index if worth >= best_worth else best, max(worth, best_worth)
        take(state, rules, chance, spare.legal[best])
    return expected_worth(state, rules, context) if best_worth == NONE else best_worth


@jit_out_of_line
def full_worth(state: State, rules: Rules, context: Context) -> int:
    """Return the worth of a position, with the best of every choice that the action just taken still asks for."""
    chance, spare = context.chance, context.spares[AFTER_HERO]
    if not (advance_past_discards(state, rules, chance, spare.legal) and is_preparing(state, rules)):
        return targeted_worth(state, rules, context)
    best_worth, best = NONE, context.spares[BEST_SO_FAR].state
    for index in range(list_legal(state, rules, spare.legal)):
        copy_record(spare.state, state)
        take(spare.state, rules, chance, spare.legal[index])
        worth = targeted_worth(spare.state, rules, context)
        if worth > best_worth:
            best_worth = worth
            copy_record(best, spare.state)
    copy_record(state, best)
    return best_worth

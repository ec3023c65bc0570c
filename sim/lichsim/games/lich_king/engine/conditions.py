"""Tests the conditions of abilities and effects, and counts what their amounts are multiplied by."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has
from lichsim.games.lich_king.engine.board import enemies_on, heroes_on, spaces_having
from lichsim.games.lich_king.engine.cards import count_held
from lichsim.games.lich_king.engine.codes import ALL, ANY_ICON, FEATURES, Per, Step
from lichsim.games.lich_king.engine.rules import AbilityRow, ConditionRow, Multiplier, Rules
from lichsim.games.lich_king.engine.state import Counts, State


@jit
def _is_on(state: State, rules: Rules, condition: ConditionRow, space: int) -> bool:
    """Return whether a space is one of those that the condition's `on` names."""
    spaces = condition.spaces
    for feature in range(FEATURES if condition.features else 0):
        spaces |= spaces_having(state, rules, feature) if has(condition.features, feature) else 0
    return has(spaces, space) or (condition.spaces == 0 and condition.features == 0)


@jit_out_of_line
def _holds(state: State, rules: Rules, index: int, user: int, hero: int, space: int, counts: Counts) -> bool:
    """Return whether every part of one condition holds. `user` has the ability, which concerns `hero` on `space`."""
    condition = rules.conditions[index]
    return (
        counts.cards_played >= condition.cards_played
        and counts.successes >= condition.successes
        and counts.blocks >= condition.blocks
        and counts.enemies_removed >= condition.enemies_removed
        and enemies_on(state, space) >= condition.enemies
        and state.ghouls[space] >= condition.ghouls
        and state.abominations[space] >= condition.abominations
        and state.health[user] <= condition.health_at_most
        and state.health[hero] <= condition.their_health_at_most
        and state.despair >= condition.despair
        and has(condition.heroes, hero)
        and not (condition.alone and heroes_on(state, rules, space) & ~(1 << hero) != 0)
        and not (condition.own_actions and (user != state.current or state.stack[0].step != Step.ACTIONS))
        and (condition.cards_held == 0 or count_held(state, rules, user, ANY_ICON) >= condition.cards_held)
        and _is_on(state, rules, condition, space)
    )


@jit
def is_met(
    state: State, rules: Rules, only_if: int, unless: int, user: int, hero: int, space: int, counts: Counts
) -> bool:
    """Return whether the condition with the index `only_if` holds, and that with the index `unless` does not."""
    if only_if | unless == 0:
        return True
    return (only_if == 0 or _holds(state, rules, only_if, user, hero, space, counts)) and (
        unless == 0 or not _holds(state, rules, unless, user, hero, space, counts)
    )


@jit
def meets_condition(state: State, rules: Rules, ability: AbilityRow, user: int, hero: int, space: int) -> bool:
    """Return whether the conditions of `user`'s ability let it apply to `hero` on `space`."""
    return is_met(state, rules, ability.only_if, ability.unless, user, hero, space, state.counts)


@jit
def _count(state: State, rules: Rules, multiplier: Multiplier, hero: int, space: int, counts: Counts) -> int:
    """Return how many there are of what a multiplier counts."""
    per = multiplier.per
    if per <= Per.SYMBOL:
        return counts.successes * (per != Per.BLOCK) + counts.blocks * (per != Per.SUCCESS)
    if per == Per.CARD_PLAYED:
        return counts.cards_played
    if per == Per.ENEMY_REMOVED:
        return counts.enemies_removed
    if per <= Per.HEALING:
        return counts.points
    if per <= Per.ABOMINATION:
        return state.ghouls[space] * (per != Per.ABOMINATION) + state.abominations[space] * (per != Per.GHOUL)
    if per == Per.OTHER_HERO:
        return count_bits(heroes_on(state, rules, space) & ~(1 << hero))
    if per == Per.MISSING_HEALTH:
        return rules.max_health[hero] - state.health[hero]
    if per == Per.CARD_HELD:
        return count_held(state, rules, hero, multiplier.icons)
    return rules.scourge_rates[state.rises]


@jit_out_of_line
def multiplied(
    state: State, rules: Rules, amount: int, multiplier: Multiplier, hero: int, space: int, counts: Counts
) -> int:
    """Return `amount` times what a multiplier counts for `hero` on `space`. Its `per` must not be ONCE."""
    return max(-ALL, min(amount * (_count(state, rules, multiplier, hero, space, counts) // multiplier.every), ALL))

"""The chances of a combat. Numbers are in tenths, so that a deck's average enemy fits too."""

from typing import NamedTuple

from lichsim.compiler.jit import jit
from lichsim.games.wow_adventure.engine.codes import COMBAT_DIE
from lichsim.games.wow_adventure.engine.combat import combat_stats
from lichsim.games.wow_adventure.engine.rules import Rules, Stats
from lichsim.games.wow_adventure.engine.state import State
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE


class Arms(NamedTuple):
    attack: int
    defense: int
    damage: int
    ranged: int
    health: int
    die: int
    """0 until it is rolled."""


@jit
def arms(attack: int, defense: int, damage: int, ranged: int, health: int, die: int) -> Arms:
    """Through a call, so that every field has one type."""
    return Arms(attack, defense, damage, ranged, health, die)


@jit
def arms_of(state: State, rules: Rules, seat: int, health: int) -> Arms:
    attack, defense, damage, is_ranged = combat_stats(state, rules, seat)
    return arms(
        TENTHS * attack,
        TENTHS * defense,
        TENTHS * damage,
        TENTHS * is_ranged,
        TENTHS * health,
        state.fighters[seat].die,
    )


@jit
def printed_arms(stats: Stats) -> Arms:
    return arms(TENTHS * stats.attack, TENTHS * stats.defense, TENTHS * stats.damage, TENTHS * stats.is_ranged, 1, 0)


@jit
def _hit_chance(one: Arms, other: Arms) -> int:
    if one.damage <= 0:
        return 0
    if one.die:
        return WHOLE * (one.attack + TENTHS * one.die >= other.defense)
    faces = TENTHS * (COMBAT_DIE + 1) + one.attack - other.defense
    return WHOLE * max(0, min(TENTHS * COMBAT_DIE, faces)) // (TENTHS * COMBAT_DIE)


@jit
def odds(one: Arms, other: Arms) -> tuple[int, int]:
    """Out of WHOLE, for each to land a blow. One who falls to a ranged attack makes no melee attack."""
    hit, hit_back = _hit_chance(one, other), _hit_chance(other, one)
    first = hit * (one.damage >= other.health) * one.ranged * (TENTHS - other.ranged) // (TENTHS * TENTHS)
    second = hit_back * (other.damage >= one.health) * other.ranged * (TENTHS - one.ranged) // (TENTHS * TENTHS)
    return hit * (WHOLE - second) // WHOLE, hit_back * (WHOLE - first) // WHOLE

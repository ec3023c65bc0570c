"""The chances of a combat. Numbers are in tenths, so that a deck's average enemy fits too."""

from typing import NamedTuple

from lichsim.compiler.jit import jit
from lichsim.games.wow_adventure.engine.codes import COMBAT_DIE
from lichsim.games.wow_adventure.engine.combat import combat_stats
from lichsim.games.wow_adventure.engine.rules import Rules, Stats
from lichsim.games.wow_adventure.engine.state import State
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE


class CombatNumbers(NamedTuple):
    """One fighter's numbers. All but the die are in tenths."""

    attack: int
    defense: int
    damage: int
    ranged: int
    health: int
    die: int
    """The face of the combat die, or 0 until it is rolled."""


@jit
def combat_numbers(attack: int, defense: int, damage: int, ranged: int, health: int, die: int) -> CombatNumbers:
    """Return a `CombatNumbers`. Making it through a compiled call gives every field the same integer type."""
    return CombatNumbers(attack, defense, damage, ranged, health, die)


@jit
def numbers_of(state: State, rules: Rules, seat: int, health: int) -> CombatNumbers:
    """Return a fighter's numbers as they stand, with the given health."""
    attack, defense, damage, is_ranged = combat_stats(state, rules, seat)
    return combat_numbers(
        TENTHS * attack,
        TENTHS * defense,
        TENTHS * damage,
        TENTHS * is_ranged,
        TENTHS * health,
        state.fighters[seat].die,
    )


@jit
def printed_numbers(stats: Stats) -> CombatNumbers:
    """Return an enemy's numbers as they are printed. Any damage defeats it."""
    return combat_numbers(
        TENTHS * stats.attack, TENTHS * stats.defense, TENTHS * stats.damage, TENTHS * stats.is_ranged, 1, 0
    )


@jit
def _hit_chance(one: CombatNumbers, other: CombatNumbers) -> int:
    """Return the chance, out of WHOLE, that a blow by `one` hits `other` and does damage."""
    if one.damage <= 0:
        return 0
    if one.die:
        return WHOLE * (one.attack + TENTHS * one.die >= other.defense)
    faces = TENTHS * (COMBAT_DIE + 1) + one.attack - other.defense
    return WHOLE * max(0, min(TENTHS * COMBAT_DIE, faces)) // (TENTHS * COMBAT_DIE)


@jit
def odds(one: CombatNumbers, other: CombatNumbers) -> tuple[int, int]:
    """Return each fighter's chance of landing a blow, out of WHOLE.

    A fighter who falls to a ranged attack makes no melee attack.
    """
    hit, hit_back = _hit_chance(one, other), _hit_chance(other, one)
    first = hit * (one.damage >= other.health) * one.ranged * (TENTHS - other.ranged) // (TENTHS * TENTHS)
    second = hit_back * (other.damage >= one.health) * other.ranged * (TENTHS - one.ranged) // (TENTHS * TENTHS)
    return hit * (WHOLE - second) // WHOLE, hit_back * (WHOLE - first) // WHOLE

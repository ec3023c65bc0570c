"""The engine's combats against an exact count that shares no code with it."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from typing import NamedTuple
from unittest.mock import patch

import pytest

from lichsim.engine.records import allocate
from lichsim.games.wow_adventure.engine import combat, state_machine, turn
from lichsim.games.wow_adventure.engine.codes import ENEMY, Event, Kind, Step
from lichsim.games.wow_adventure.engine.state import Action
from tests.games.wow_adventure.scene import Scene, enemy, hero

FACES = range(1, 7)


class Fighter(NamedTuple):
    """One side of a combat. It rolls again once if its die shows one of `rerolls`."""

    attack: int
    defense: int
    attack_type: str = "melee"
    damage: int = 1
    health: int = 1
    rerolls: tuple[int, ...] = ()
    extra_damage: int = 0
    """The reroll also adds this much damage."""

    def printed(self):
        effects = f"reroll, damage +{self.extra_damage}" if self.extra_damage else "reroll"
        powers = f"roll {self.rerolls[0]}-{self.rerolls[-1]}: {effects}" if self.rerolls else ""
        return {key: getattr(self, key) for key in ("attack", "defense", "attack_type", "damage")} | {"powers": powers}

    def blows_against(self, foe):
        """Return the chance of each amount of damage, if this fighter lives to strike."""
        chances = Counter()
        for first, second in product(FACES, FACES):
            die, extra = (second, self.extra_damage) if first in self.rerolls else (first, 0)
            chances[(self.damage + extra) * (die + self.attack >= foe.defense)] += Fraction(1, 36)
        return chances.items()


def exact(one, other):
    """Return the chance of each pair of healths that can be left after a combat."""
    chances = Counter()
    for (dealt, chance), (taken, foe_chance) in product(one.blows_against(other), other.blows_against(one)):
        if (one.attack_type, other.attack_type) == ("ranged", "melee") and dealt >= other.health:
            taken = 0
        if (one.attack_type, other.attack_type) == ("melee", "ranged") and taken >= one.health:
            dealt = 0
        chances[max(0, one.health - taken), max(0, other.health - dealt)] += chance * foe_chance
    return dict(chances)


class RepeatedCombat:
    """One combat, fought again and again from the same position."""

    def __init__(self, one, other, is_duel):
        self.fighters = {0: one, 1 if is_duel else ENEMY: other}
        first = hero(health=one.health, **one.printed())
        if is_duel:
            self.scene = Scene(first, hero(health=other.health, **other.printed())).do("pass")
        else:
            self.scene = Scene(first, deck=[enemy(**other.printed())]).do("pass")
        self.start, self.choice = (
            self.scene.state.raw.copy(),
            self.scene.moves.index("attack bob" if is_duel else "draw"),
        )
        self.action, self.wait = allocate(Action), allocate(Action)
        self.action.raw[0], self.wait.kind = self.scene.legal_array[self.choice], Kind.PASS

    def fight(self):
        """Fight once, and return the health that each fighter has left."""
        scene, state = self.scene, self.scene.state
        state.raw[:], scene.log.length = self.start, 0
        state_machine.apply(state, scene.rules, scene.chance, self.action)
        while state.stack[state.depth - 1].step in (Step.BEFORE_ROLL, Step.AFTER_ROLL):
            state_machine.apply(state, scene.rules, scene.chance, self.wait)
        fallen = [seat for seat, *_ in scene.events(Event.DEFEAT)]
        return tuple(
            0 if seat in fallen else fighter.health - (seat != ENEMY and state.players[seat].damage)
            for seat, fighter in self.fighters.items()
        )

    def over_all_dice(self):
        """Return the chance of each result, by fighting with every sequence of dice.

        A die that the combat asks for beyond those given shows 1, and its other faces are tried later.
        """
        chances, waiting = Counter(), [()]
        while waiting:
            given, rolled = waiting.pop(), []

            def die(_, limit, given=given, rolled=rolled):
                if len(rolled) >= len(given):
                    waiting.extend((*rolled, face) for face in range(1, limit))
                rolled.append(given[len(rolled)] if len(rolled) < len(given) else 0)
                return rolled[-1]

            with patch.object(combat, "random_below", die):
                result = self.fight()
            chances[result] += Fraction(1, 6 ** len(rolled))
        return dict(chances)


def test_the_exact_count_gives_what_mental_arithmetic_does():
    half, archer = Fraction(1, 2), Fighter(1, 4, "ranged")
    assert exact(archer, Fighter(1, 5)) == {(1, 0): half, (0, 1): half * 2 / 3, (1, 1): half / 3}


@pytest.mark.parametrize("types", list(product(("melee", "ranged"), repeat=2)), ids="-".join)
@pytest.mark.parametrize(
    ("one", "other", "is_duel"),
    [
        pytest.param(Fighter(1, 4), Fighter(1, 5), False, id="frail"),
        pytest.param(Fighter(2, 3, health=4), Fighter(0, 7, damage=2), False, id="sturdy"),
        pytest.param(
            Fighter(1, 5, health=2, rerolls=(1,)), Fighter(2, 5, rerolls=(6,), extra_damage=1), False, id="rerolls"
        ),
        pytest.param(Fighter(2, 4, damage=2, health=1), Fighter(1, 6, health=2), True, id="duel"),
        pytest.param(
            Fighter(1, 4, health=2, rerolls=(1, 2), extra_damage=1), Fighter(1, 4, health=2), True, id="duel-rerolls"
        ),
    ],
)
def test_the_results_over_all_dice_are_the_exact_ones(one, other, is_duel, types):
    one, other = one._replace(attack_type=types[0]), other._replace(attack_type=types[1])
    assert RepeatedCombat(one, other, is_duel).over_all_dice() == exact(one, other)


@pytest.mark.parametrize("combats", [400, pytest.param(2000, marks=pytest.mark.slow)])
def test_random_dice_agree_with_the_exact_count(combats):
    one, other = Fighter(1, 4, "ranged", health=2, rerolls=(1,)), Fighter(1, 6, rerolls=(6,), extra_damage=1)
    repeated, results = RepeatedCombat(one, other, False), Counter()
    for key in range(combats):
        turn.open_streams(repeated.scene.chance, key)
        results[repeated.fight()] += 1
    chances = exact(one, other)
    assert set(results) == set(chances)
    for result, chance in chances.items():
        assert abs(results[result] - combats * chance) < 4 * math.sqrt(combats * chance * (1 - chance))

"""The named weights. Values are in points; a name that ends in `_percent` is a factor."""

import itertools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record, dtype_of

MOST_HEALTH = 63
_PINCH = 4


class Weights(Record):
    # Heroes
    hero_health: Int32
    last_health: Int32
    """Shared out over a hero's health, most of it to the last few points."""
    hero_power: Int32

    # Pieces in play
    ally: Int32
    atk: Int32
    health: Int32
    might_percent: Int32
    """Of ATK times health."""
    protector: Int32
    elusive: Int32
    powers: Int32
    powers_a_cost: Int32
    weapon_atk: Int32
    strike_cost_percent: Int32
    defense: Int32
    weapon: Int32
    gear: Int32
    """Armor and items."""
    ongoing: Int32
    ongoing_a_cost: Int32

    # Cards and resources
    card: Int32
    card_a_cost: Int32
    quest: Int32
    held_equipment: Int32
    held_ability: Int32
    held_ally: Int32
    held_percent: Int32
    """Of an ally's worth in play, beyond `par_a_cost`."""
    par_a_cost: Int32
    twin_percent: Int32
    """Of a second copy of an ongoing ability."""
    too_dear: Int32
    """For each turn until a card can be paid for."""
    spent_percent: Int32
    """Of a card's worth in hand: what it must gain to be played."""
    resource: Int32
    enough_resources: Int32
    """In tenths."""
    payment: Int32
    holding_up: Int32
    """Keeping resources ready for an answer."""
    holding_a_strike: Int32
    opening_cards: Int32
    """In tenths: the cheap cards and quests that a hand needs to be kept."""

    # Fights
    tempo: Int32
    """For each point of ATK that does or does not get to attack."""
    scratch_percent: Int32
    """Of the worth of the health that a surviving ally loses."""
    own_loss_percent: Int32
    on_guard: Int32
    """A protector that stays ready, while an opponent has allies."""
    hero_on_guard: Int32
    warding: Int32
    """A hero that can be exhausted to turn an attacker away."""
    weapon_on_guard: Int32
    """For each point of ATK."""
    own_armor_wear: Int32
    """For each point that armor stops in its player's turn, and so cannot stop in the next."""
    armor_wear: Int32
    foe_percent: Int32
    """Of the worth of an opposing ally."""
    threat_percent: Int32
    """Added to that: of what its next attack would cost the hero."""
    protecting: Int32
    disabled_percent: Int32
    turns_percent: Int32
    """How often an effect that comes every turn is counted."""
    doomed_percent: Int32

    # Worked out from those
    by_health: Annotated[Ints, np.int32, MOST_HEALTH + 1]


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "by_health", dtype_of(Weights).names or ()))


def parameters_from(weights: Mapping[str, int], content: Any) -> list[int]:
    """The `Weights` record, as a list."""
    steady, last = max(1, weights["hero_health"]), weights["last_health"]
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *(steady * health + last * health // (health + _PINCH) for health in range(MOST_HEALTH + 1)),
    ]

"""The heuristic's named weights. Values are in points, and a name that ends in `_percent` is a factor."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record, dtype_of
from lichsim_policies.weight_sets import WeightSets
from lichsim_policies.wow_tcg.adjustments import MOST_CARDS, adjustments_in

MOST_HEALTH = 63
_PINCH = 4
"""A hero with this much health has half of `last_health`."""


class Weights(Record):
    """The weights, in the order of their names in `WEIGHT_NAMES`, and two tables."""

    # Heroes
    hero_health: Int32
    last_health: Int32
    """This is shared out over a hero's points of health, and most of it goes to the last few."""
    hero_power: Int32

    # Pieces in play
    ally: Int32
    atk: Int32
    health: Int32
    might_percent: Int32
    """An ally is also worth this share of its ATK times its health."""
    protector: Int32
    elusive: Int32
    powers: Int32
    powers_a_cost: Int32
    weapon_atk: Int32
    strike_cost_percent: Int32
    defense: Int32
    weapon: Int32
    gear: Int32
    """This is the base worth of an armor or an item."""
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
    """An ally in hand is also worth this share of what its worth in play exceeds `par_a_cost` times its cost."""
    par_a_cost: Int32
    twin_percent: Int32
    """A second copy of an ongoing ability is worth this share of the first."""
    too_dear: Int32
    """A card in hand loses this much for each turn until it can be paid for."""
    spent_percent: Int32
    """A card is played only if it gains more than this share of its worth in hand."""
    resource: Int32
    enough_resources: Int32
    """The heuristic aims for this many resources, in tenths."""
    payment: Int32
    holding_up: Int32
    """This is the gain from keeping resources ready for an instant that answers an opponent."""
    holding_a_strike: Int32
    opening_cards: Int32
    """A hand needs this many cheap cards and quests, in tenths, to be kept."""

    # Fights
    tempo: Int32
    """This is the worth of each point of ATK that gets to attack, or is kept from attacking."""
    scratch_percent: Int32
    """An ally that survives damage loses this share of the worth of the lost health."""
    own_loss_percent: Int32
    on_guard: Int32
    """This is the worth of keeping a protector ready while an opponent has allies."""
    hero_on_guard: Int32
    warding: Int32
    """This is the worth of keeping a hero ready that can be exhausted to turn an attacker away."""
    weapon_on_guard: Int32
    """This is the worth of each point of ATK on a weapon that is kept ready for defense."""
    own_armor_wear: Int32
    """This is the cost of each point that armor stops in its player's turn, and so cannot stop in the next."""
    armor_wear: Int32
    foe_percent: Int32
    """An opposing ally counts for this share of its worth."""
    threat_percent: Int32
    """An opposing ally also counts for this share of what its next attack would cost the hero."""
    protecting: Int32
    disabled_percent: Int32
    turns_percent: Int32
    """An effect that comes every turn is counted this many times, in hundredths."""
    doomed_percent: Int32

    by_health: Annotated[Ints, np.int32, MOST_HEALTH + 1]
    """This holds the worth of a hero at each health. `parameters_from` works it out."""
    adjustments: Annotated[Ints, np.int32, MOST_CARDS]
    """Each card has three bytes here, by its place in the content. See `adjustments.py`."""


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "by_health", dtype_of(Weights).names or ()))


def parameters_from(weights: Mapping[str, int], content: Any) -> list[int]:
    """Return the values of the `Weights` record as a list, given the named weights."""
    steady, last = max(1, weights["hero_health"]), weights["last_health"]
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *(steady * health + last * health // (health + _PINCH) for health in range(MOST_HEALTH + 1)),
        *adjustments_in(content),
    ]


SETS = WeightSets("wow-tcg", "heuristic", WEIGHT_NAMES, parameters_from, None, Path(__file__).with_name("weights.toml"))

"""The named weights that value a position. They are in points, except that a name ending in `_percent` is a factor."""

import functools
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record, dtype_of
from lichsim.games.pandemic.engine.codes import Op
from lichsim_policies.weight_sets import WeightSets

FAR = 7
"""Any longer distance counts as this one."""
MOST_MISSING = 6
"""A hand that is further from a cure counts as this many cards short."""


class Weights(Record):
    """The weights of a weights file, followed by the lookup tables that `parameters_from` works out from them."""

    # Cures. Each of the first five is what a card adds to the hand that is nearest to its cure.
    last_card: Int32
    second_last_card: Int32
    third_last_card: Int32
    fourth_last_card: Int32
    fifth_last_card: Int32
    cure: Int32
    useful_card: Int32
    spare_card: Int32
    easily_shared_percent: Int32
    held_elsewhere_percent: Int32
    scarce_cards: Int32
    crowded_hand: Int32
    crowded_collector: Int32

    # Getting cards together. A `_fade_percent` is what is left after each step of distance.
    meeting_percent: Int32
    meeting_fade_percent: Int32
    waiting_percent: Int32
    visit_percent: Int32
    visit_fade_percent: Int32
    lab_percent: Int32
    lab_fade_percent: Int32

    # Cubes
    cube: Int32
    scarce_cube: Int32
    likely_cube: Int32
    unseen_cube: Int32
    mopping_up: Int32
    eradication: Int32
    full_city: Int32
    nearly_full_percent: Int32
    chain_percent: Int32
    crowd_percent: Int32
    drawn_next: Int32
    drawn_soon: Int32
    buried: Int32
    discarded: Int32
    per_outbreak_percent: Int32
    near_defeat_percent: Int32
    time_left_percent: Int32
    cover_percent: Int32
    cover_fade_percent: Int32
    thorough_cover_percent: Int32
    quarantine_percent: Int32
    scar_percent: Int32

    # Stations and the turn
    coverage: Int32
    near_station: Int32
    action: Int32
    treat_in_time_percent: Int32
    share_in_time_percent: Int32
    step: Int32

    # What holding an event is worth, and what playing some gains
    keep_airlift: Int32
    keep_grant: Int32
    keep_forecast: Int32
    keep_quiet_night: Int32
    keep_resilience: Int32
    keep_an_action: Int32
    keep_a_cube: Int32
    quiet_night_percent: Int32
    forecast_percent: Int32

    # Lookup tables, by cards missing, by distance, and by an event's effect
    by_missing: Annotated[Ints, np.int32, MOST_MISSING + 1]
    meeting: Annotated[Ints, np.int32, FAR + 1]
    visit: Annotated[Ints, np.int32, FAR + 1]
    lab: Annotated[Ints, np.int32, FAR + 1]
    cover: Annotated[Ints, np.int32, FAR + 1]
    keep: Annotated[Ints, np.int32, len(Op)]


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "by_missing", dtype_of(Weights).names or ()))
_KEEP_WEIGHT_OF = {
    Op.MOVE_PAWN: "keep_airlift",
    Op.BUILD: "keep_grant",
    Op.REORDER_INFECTIONS: "keep_forecast",
    Op.SKIP_INFECTIONS: "keep_quiet_night",
    Op.REMOVE_INFECTION_CARD: "keep_resilience",
    Op.EXTRA_ACTIONS: "keep_an_action",
    Op.CARDS_FOR_ACTIONS: "keep_an_action",
    Op.REMOVE_CUBES: "keep_a_cube",
    Op.CARDS_FOR_CUBES: "keep_a_cube",
}


def _fading(weights: Mapping[str, int], name: str) -> list[int]:
    """Return the share of a gain that counts at each distance, in 1024ths.

    Even at distance 0 it is under 1024, so that being there is never worth as much as having done it.
    """
    first, fade = min(weights[f"{name}_percent"], 95), min(weights[f"{name}_fade_percent"], 95)
    return [1024 * first * fade**steps // 100 ** (steps + 1) for steps in range(FAR + 1)]


def parameters_from(weights: Mapping[str, int], content: Any) -> list[int]:
    """Return the values of the `Weights` record in order, for some named weights."""
    cards = [weights[name] for name in WEIGHT_NAMES[:5]]
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *(sum(cards[missing:]) for missing in range(MOST_MISSING + 1)),
        *(value for name in ("meeting", "visit", "lab", "cover") for value in _fading(weights, name)),
        *(weights[_KEEP_WEIGHT_OF[op]] for op in Op),
    ]


@functools.cache
def heuristic_sets(game: str) -> WeightSets:
    """Return the description of the heuristic's weights in one of the two games."""
    shipped = Path(__file__).with_name(f"{game}-heuristic.toml")
    return WeightSets(game, "heuristic", WEIGHT_NAMES, parameters_from, "epidemics", shipped)

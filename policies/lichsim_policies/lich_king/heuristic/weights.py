"""Defines the heuristic's named weights. Their values are in points, but a name that ends in `_percent` is a factor."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from lichsim.content.memo import once_a_content
from lichsim.engine.lanes import LANES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record, dtype_of
from lichsim.games.lich_king.content.schema import Content, Dice
from lichsim.games.lich_king.engine.codes import ALL
from lichsim_policies.lich_king.rolls import distinct_rolls
from lichsim_policies.weight_sets import WeightSets

CERTAIN = 1024
"""The chances of all rolls add up to this."""
MAX_ROLLS = 37 * 37
"""Six dice can show from 0 to 36 successes, and as many blocks."""


class Rolls(Record):
    """Holds sixteen results of a roll, and their chances. Spare lanes have no chance."""

    successes: Annotated[Ints, np.int32, LANES]
    blocks: Annotated[Ints, np.int32, LANES]
    chances: Annotated[Ints, np.int32, LANES]


class Weights(Record):
    """Holds the weights of one difficulty, followed by tables that are worked out from them and from the dice."""

    # Health
    health: Int32
    low_health: Int32
    """A point of health is worth `health`, plus this divided by the health that it brings a hero to."""
    defeat: Int32
    # Enemies
    ghoul: Int32
    scarce_ghoul: Int32
    """A ghoul counts for more by this weight, once the supply of ghouls runs low."""
    nearly_full_space: Int32
    full_space: Int32
    exposure_in_deck_percent: Int32
    exposure_buried_percent: Int32
    exposure_on_top_percent: Int32
    exposure_discarded_percent: Int32
    exposure_before_rise_percent: Int32
    exposure_to_quest_percent: Int32
    calm_at_citadel_percent: Int32
    abomination: Int32
    scarce_abomination: Int32
    overrun: Int32
    # Quests
    advance: Int32
    advance_at_citadel: Int32
    quest_action: Int32
    completion: Int32
    # Where to be
    step: Int32
    ally_near_quest: Int32
    ally_on_quest: Int32
    track_left: Int32
    quest_damage: Int32
    quest_plan_percent: Int32
    fight_plan_percent: Int32
    abomination_plan_percent: Int32
    detour_action: Int32
    rest_plan_percent: Int32
    late_rest_percent: Int32
    ally_move_percent: Int32
    ally_arrives: Int32
    # Actions
    fight_action: Int32
    rest_action: Int32
    wasted_healing: Int32
    wasted_turn: Int32
    free_action_first: Int32
    pull_before_fight: Int32
    # Cards
    fight_card_point: Int32
    defend_card: Int32
    travel_card: Int32
    travel_card_point: Int32
    heal_card: Int32
    last_of_its_icon: Int32
    icon_needed_soon: Int32
    full_hand_percent: Int32
    # Rewards
    keep_reward: Int32
    keep_reward_late: Int32
    extra_action: Int32
    new_card: Int32
    # Strongholds
    stronghold_shortcut: Int32
    stronghold_to_citadel: Int32
    stronghold_for_rest: Int32

    # The fields from here on are not tuned, but worked out by `parameters_from`.
    health_worth: Annotated[Ints, np.int32, ALL + 1]
    falling_worth: Annotated[Ints, np.int32, ALL + LANES]
    """This is `health_worth` from ALL down to 1, where it stays."""
    crowding: Annotated[Ints, np.int32, LANES]
    """The cost of each number of ghouls on a space, for leaving it full or one short of that."""
    usual_successes: Int32
    roll_batches: Int32
    rolls: Annotated[Sequence[Rolls], MAX_ROLLS // LANES + 1]


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "health_worth", dtype_of(Weights).names or ()))


@once_a_content
def _roll_tables(dice: Dice) -> list[int]:
    """Return the fields of `Weights` from `usual_successes` on. Chances are rounded up."""
    rolls = [(*result, -(-ways * CERTAIN // len(dice.faces) ** dice.count)) for result, ways, _ in distinct_rolls(dice)]
    usual = round(sum(successes * chance for successes, _, chance in rolls) / CERTAIN)
    batches = np.array(rolls + [(0, 0, 0)] * (-len(rolls) % LANES)).reshape(-1, LANES, 3)
    return [usual, len(batches), *batches.transpose(0, 2, 1).ravel().tolist()]


def parameters_from(weights: Mapping[str, int], content: Content) -> list[int]:
    """Return the `Weights` record for these weights and this content, as a list of numbers."""
    points = (weights["health"] + weights["low_health"] // health for health in range(1, ALL + 1))
    health_worth = list(itertools.accumulate(points, initial=0))
    falling_worth = health_worth[:0:-1] + health_worth[1:2] * LANES
    rooms = (content.numbers.ghouls_per_space - ghouls for ghouls in range(LANES))
    crowding = (weights["full_space"] * (room <= 0) + weights["nearly_full_space"] * (room == 1) for room in rooms)
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *health_worth,
        *falling_worth,
        *crowding,
        *_roll_tables(content.dice),
    ]


SETS = WeightSets(
    "lich-king", "heuristic", WEIGHT_NAMES, parameters_from, "piles", Path(__file__).with_name("weights.toml")
)

"""What the heuristic works out once a decision and keeps in its scratch memory."""

from collections.abc import Sequence
from typing import Annotated

from lichsim.core.primitives import viewer
from lichsim.core.records import Int32, Mask, Record

MAX_GOALS = 24


class Goal(Record):
    """A space worth going to."""

    space: Int32
    by_air: Int32
    """Actions to get there from anywhere, by way of a stronghold."""
    worth: Int32
    in_time: Int32
    """More, for arriving with an action to spare."""
    as_turn_ends: Int32
    """More, for standing there when the turn ends."""


class Plan(Record):
    top_layer: Mask
    buried: Mask
    """Scourge cards that have been seen, but lie under the top layer."""
    spawning_quests: Mask
    exposure_on_top: Int32
    exposure_discarded: Int32
    danger_percent: Int32
    ghoul_worth: Int32
    abomination_worth: Int32
    needed_icons: Int32
    """Icons that come soon on the quest nearest the current hero."""
    quest_goals: Int32
    """The first goals are the quests; the rest are enemies."""
    goal_count: Int32
    goals: Annotated[Sequence[Goal], MAX_GOALS]


plan_in = viewer(Plan)

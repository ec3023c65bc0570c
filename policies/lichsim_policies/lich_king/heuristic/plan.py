"""Defines what the heuristic keeps in its scratch memory, so that it plans once a turn and not once a decision."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int16, Int32, Int64, Ints, Mask, Record
from lichsim.games.lich_king.engine.codes import MAX_HEROES

MAX_GOALS = 24


class Goal(Record):
    """Holds a space that is worth going to."""

    space: Int16
    by_air: Int16
    """The actions that it takes to get there from anywhere, by way of a stronghold."""
    worth: Int32
    """The worth of a quest or, for enemies, that of the best quest to go on to from their space."""
    in_time: Int32
    """The extra worth of arriving with an action to spare."""
    seen: Int32
    """The number that `in_time` was worked out from: a quest's usual advance, or the enemies on a space."""


class Fight(Record):
    """Holds the fight that is being weighed."""

    hero: Int32
    ghouls: Int32
    abominations: Int32
    defence: Int32
    relief: Annotated[Ints, np.int32, 13]
    """The worth of removing each number of ghouls."""


class Use(Record):
    """Holds the use of an ability that is being weighed."""

    user: Int32
    successes: Int32
    """An effect's `per` would count `successes`, `blocks` or `cards_played`."""
    blocks: Int32
    cards_played: Int32
    takes_action: Flag
    is_card: Flag
    is_any_time: Flag
    """The ability is on a card that can wait until the Scourge is about to move."""


class Plan(Record):
    """Holds the heuristic's reading of the position, and its goals."""

    scourge_seen: Int64
    """When this key changes, the Scourge deck's layers and the exposures need working out again."""
    top_layer: Mask
    buried: Mask
    """The Scourge cards that have been seen, but lie under the top layer."""
    spawning_quests: Mask
    exposure_on_top: Int32
    exposure_discarded: Int32

    danger_percent: Int32
    ghoul_worth: Int32
    abomination_worth: Int32

    goals_key: Int64
    """When this key changes, the goals need choosing again."""
    health_seen: Int32
    needed_icons: Int32
    """A mask of the icons that come soon on the best quest for the current hero."""
    slaying_power: Int32
    """The successes of the current hero's usual fight."""
    pull: Annotated[Ints, np.int32, MAX_HEROES]
    """The worth of each hero's best quest, less the cost of getting to it."""
    quest_goals: Int32
    """This many of the first goals are quests, and the rest are enemies."""
    goal_count: Int32
    goals: Annotated[Sequence[Goal], MAX_GOALS]
    fight: Fight
    use: Use


plan_in = viewer(Plan)

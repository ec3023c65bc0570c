"""What the heuristic keeps in its scratch memory, so that it plans once a turn and not once a decision."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int32, Int64, Ints, Mask, Record
from lichsim.games.lich_king.engine.codes import MAX_HEROES

MAX_GOALS = 24


class Goal(Record):
    """A space worth going to."""

    space: Int32
    by_air: Int32
    """Actions to get there from anywhere, by way of a stronghold."""
    worth: Int32
    """For an enemy, that of the best quest to go on to."""
    in_time: Int32
    """More, for arriving with an action to spare."""
    seen: Int32
    """What `in_time` was worked out from: a quest's usual advance, or the enemies on a space."""


class Fight(Record):
    """The fight being weighed."""

    hero: Int32
    ghouls: Int32
    abominations: Int32
    defence: Int32
    relief: Annotated[Ints, np.int32, 13]
    """The worth of removing each number of ghouls."""


class Use(Record):
    """The use of an ability that is being weighed."""

    user: Int32
    successes: Int32
    """This and the next two are what its effects' `per` would count."""
    blocks: Int32
    cards_played: Int32
    takes_action: Flag
    is_card: Flag
    is_any_time: Flag
    """It is a card that can wait until the Scourge is about to move."""


class Plan(Record):
    scourge_seen: Int64
    """Changes when the next five need working out again."""
    top_layer: Mask
    buried: Mask
    """Scourge cards that have been seen, but lie under the top layer."""
    spawning_quests: Mask
    exposure_on_top: Int32
    exposure_discarded: Int32

    danger_percent: Int32
    ghoul_worth: Int32
    abomination_worth: Int32

    table_seen: Int64
    """Changes when the goals need choosing again."""
    health_seen: Int32
    needed_icons: Int32
    """Icons that come soon on the quest that draws the current hero most."""
    slaying_power: Int32
    """The successes of a usual fight."""
    pull: Annotated[Ints, np.int32, MAX_HEROES]
    """For each hero, the worth of the best quest less the walk to it."""
    quest_goals: Int32
    """The first goals are the quests; the rest are enemies."""
    goal_count: Int32
    goals: Annotated[Sequence[Goal], MAX_GOALS]
    fight: Fight
    use: Use


plan_in = viewer(Plan)

"""Defines what the heuristic keeps in its scratch memory, so that it plans once a turn and not once a decision."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import SPACE_LANES
from lichsim.engine.lanes import LANES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int16, Int32, Int64, Ints, Mask, Record
from lichsim.games.lich_king.engine.codes import MAX_SLOTS
from lichsim.games.lich_king.engine.state import Counts

MAX_GOALS = 24


class Goal(Record):
    """Holds a space that is worth going to."""

    space: Int8
    seen: Int16
    """The number that `in_time` was worked out from: a quest's usual advance, or the enemies on a space."""
    worth: Int32
    """The worth of a quest or, for enemies, that of the best quest to go on to from their space."""
    in_time: Int32
    """The extra worth of arriving with an action to spare."""


class Pulls(Record):
    """Holds what each space is worth to the current hero: its best goal, less the cost of getting there."""

    worth: Annotated[Ints, np.int32, SPACE_LANES]
    actions: Int32
    """This many actions are left on arriving at the space. With NONE, the goals have changed since."""


class Fight(Record):
    """Holds the fight that is being weighed."""

    hero: Int32
    ghouls: Int32
    abominations: Int32
    defence: Int32
    relief: Annotated[Ints, np.int32, LANES]
    """The worth of removing each number of ghouls."""


class Use(Record):
    """Holds the use of an ability that is being weighed."""

    user: Int32
    counts: Counts
    """What the ability has to count so far."""
    expected: Counts
    """What a later effect is expected to have to count, as the effects are weighed one by one."""
    takes_action: Flag
    is_card: Flag
    is_any_time: Flag
    """The ability is on a card that can wait until the Scourge is about to move."""


class Plan(Record):
    """Holds the heuristic's reading of the position, and its goals."""

    discards_seen: Mask
    """When these, `hero_cards_seen` or `quests_seen` change, the deck's layers and the exposures are redone."""
    hero_cards_seen: Int16
    quests_seen: Mask
    spawning_quests: Mask
    hurting_spaces: Mask
    """The spaces on which a quest deals up to `entry_damage` to a hero who enters."""
    entry_damage: Int8
    extra_quest_damage: Annotated[Ints, np.int8, MAX_SLOTS]
    """The damage that each region's quest usually deals by its effects, before or after a quest action."""
    exposure: Annotated[Ints, np.int32, SPACE_LANES]
    """A percentage for each space, which grows with how soon it is likely to get another ghoul."""

    danger_percent: Int32
    ghoul_worth: Int32
    abomination_worth: Int32

    goals_key: Int64
    """When this key or `goal_quests` changes, the goals need choosing again."""
    goal_quests: Mask
    health_seen: Int32
    needed_icons: Int32
    """A mask of the icons that come soon on the best quest for the current hero."""
    slaying_power: Int32
    """The successes of the current hero's usual fight."""
    by_air: Annotated[Ints, np.int8, SPACE_LANES]
    """The actions that it takes to reach each space from anywhere, by flying to a stronghold and walking on."""
    quest_pull: Annotated[Ints, np.int32, SPACE_LANES]
    """For each space, the worth of the best quest, less the cost of getting to it."""
    pulls: Annotated[Sequence[Pulls], 2]
    """These are for an even and for an odd number of actions, since one decision weighs two numbers in a row."""
    site_worth: Annotated[Ints, np.int32, SPACE_LANES]
    """The worth of a stronghold on each space."""
    quest_goals: Int32
    """This many of the first goals are quests, and the rest are enemies."""
    goal_count: Int32
    goals: Annotated[Sequence[Goal], MAX_GOALS]
    fight: Fight
    use: Use


plan_in = viewer(Plan)

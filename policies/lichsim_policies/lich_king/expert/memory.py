"""The expert's parameters and its scratch memory, as records."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int16, Int32, Int64, Ints, Mask, Record
from lichsim.games.lich_king.engine.codes import MAX_DICE, MAX_HEROES, MAX_QUESTS, MAX_SLOTS
from lichsim_policies.lich_king.expert.features import (
    QUESTS_SEEN,
    REWARD_KINDS,
    TOPS,
    WIDTH,
    Codes,
    HeroTraits,
    QuestTraits,
)
from lichsim_policies.lich_king.expert.vectors import Changes, Layers, Row

ROWS = 1 + sum(TOPS.values())
MAX_ROLLS = 24
ALL_ROLLS = 1 << 12
"""The chances of the rolls add up to this."""
LOGIT_REACH = 12
STEPS_A_LOGIT = 16


class Network(Record):
    rows: Annotated[Sequence[Row], ROWS]
    """One for each value above 0 of each feature, after one of zeros."""
    layers: Layers
    tops: Codes
    rows_before: Annotated[Ints, np.int16, WIDTH]
    sigmoid: Annotated[Ints, np.int32, 2 * LOGIT_REACH * STEPS_A_LOGIT + 2]


class Roll(Record):
    chance: Int16
    successes: Int16
    blocks: Int16
    faces: Annotated[Ints, np.int8, MAX_DICE]


class Rolls(Record):
    count: Int16
    each: Annotated[Sequence[Roll], MAX_ROLLS]


class StaticFeatures(Record):
    """What the components of one table can do."""

    moves: Mask
    """Limited abilities of this kind, as bits of `state.spent`, as are the next two."""
    strikes: Mask
    free_actions: Mask
    counts_symbols: Flag
    """An ability can depend on what a fight or a rest rolled, so even a surplus matters."""
    skips_early: Flag
    """An ability skips a step of the Scourge's and cannot wait for the hero draw, so `respite.py` has to judge it."""
    reward_kinds: Annotated[Ints, np.int64, REWARD_KINDS]
    heroes: Annotated[Sequence[HeroTraits], MAX_HEROES]
    quests: Annotated[Sequence[QuestTraits], MAX_QUESTS]
    quest_damage: Annotated[Ints, np.int8, MAX_QUESTS]
    rolls: Annotated[Sequence[Rolls], 2]
    """The second is for rests, where blocks do not matter."""


class Knowledge(Record):
    network: Network
    briefing: StaticFeatures
    is_capped: Int32
    """No estimate may beat winning at once. Training leaves this off, so as to see such errors and correct them."""


class Seen(Record):
    """What `Mind.fresh` describes. A feature is worked out again only if what it rests on has changed."""

    table: Int64
    """The leader, the Lich King and the citadel. Never 0, so a zeroed mind describes everything."""
    strongholds: Mask
    likely_soon: Mask
    scourge_discards: Mask
    rewards: Mask
    ghouls: Annotated[Ints, np.int8, MAX_SPACES]
    abominations: Annotated[Ints, np.int8, MAX_SPACES]
    cards: Annotated[Ints, np.int8, MAX_HEROES, MAX_CARD_TYPES]
    hand_size: Annotated[Ints, np.int16, MAX_HEROES]
    position: Annotated[Ints, np.int8, MAX_HEROES]
    quest: Annotated[Ints, np.int8, MAX_SLOTS]
    progress: Annotated[Ints, np.int8, MAX_SLOTS]


class Ranked(Record):
    """One of the quests that are described."""

    region: Int8
    """NONE if too few are left."""
    space: Int8
    is_citadel: Int8
    by_air: Int8
    seats_with_a_card: Int8


class Mind(Record):
    # The position evaluated last. The next one is reached by exchanging only the rows that differ.
    sums: Row
    codes: Codes
    fresh: Codes
    changes: Changes
    seen: Seen
    ranked: Annotated[Sequence[Ranked], QUESTS_SEEN]
    value: Int32
    effort: Int32

    known_rewards: Mask
    """Those in hand when the look-ahead began."""
    decks_seen: Int64
    """Changes when the clock and the next four need working out again."""
    parts: Annotated[Ints, np.int64, 4]
    """Of the Scourge deck, as in `Features.threats`."""
    chance_next: Annotated[Ints, np.int32, 4]
    """For a card of each part to come up, in 64ths."""
    chance_soon: Annotated[Ints, np.int32, 4]
    likely_soon: Mask

    two_by_air: Mask
    """Spaces within two actions by way of a stronghold."""
    three_by_air: Mask
    by_air: Annotated[Ints, np.int8, MAX_SLOTS]
    turn_asked: Int16
    actions_at_start: Int16
    """Of that turn."""


knowledge_in = viewer(Knowledge)
mind_in = viewer(Mind)

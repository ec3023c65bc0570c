"""Defines the expert's parameters and its scratch memory, as records."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.decks import MAX_CARD_TYPES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int16, Int64, Ints, Mask, Record
from lichsim.games.lich_king.engine.codes import MAX_DICE, MAX_HEROES, MAX_QUESTS, MAX_SLOTS
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.learned.memory import Notes, Player
from lichsim_policies.learned.network import Activations
from lichsim_policies.learned.planner import MAX_WIDTH, Planning
from lichsim_policies.lich_king.expert.features import QUESTS_SEEN, REWARD_KINDS, HeroTraits, QuestTraits

MAX_ROLLS = 24
ALL_ROLLS = 1 << 12
"""The chances of the rolls add up to this."""
ALL_RESULTS, LIKELY_RESULTS, LIKELIEST_RESULTS = range(3)
"""A wide plan tries the likely results of a line's first roll. Other rolls get only the likeliest results."""
AFTER_ACTION, AFTER_HERO, AFTER_TARGET, AFTER_ROLL, AFTER_CARDS, BEST_SO_FAR = range(6)
"""Each depth of the look-ahead works on the context's spare state with this index."""


class Roll(Record):
    """Holds one result of a roll, its chance, and faces that show it."""

    chance: Int16
    successes: Int16
    blocks: Int16
    faces: Annotated[Ints, np.int8, MAX_DICE]


class Rolls(Record):
    """Holds the results of a roll that a look-ahead tries."""

    count: Int16
    likeliest: Int16
    is_whole: Flag
    """No result is left out."""
    each: Annotated[Sequence[Roll], MAX_ROLLS]


class StaticFeatures(Record):
    """Describes what the components of one scenario can do. None of it changes during a game."""

    moves: Mask
    """`moves`, `strikes` and `free_actions` hold the once-a-turn abilities of that kind, as bits of `state.spent`."""
    strikes: Mask
    free_actions: Mask
    own_limits: Mask
    """The bits of `state.spent` that belong to the heroes' abilities."""
    counts_symbols: Flag
    """Some ability depends on what a fight or a rest rolled, so even a surplus of symbols matters."""
    gain_by_cards: Int8
    """A mask of the heroes for whom an ability could make a Fight card worth playing, even if it removes no enemy."""
    skips_early: Flag
    """Some ability skips a Scourge step and cannot wait for the hero draw, so `skipped_steps.py` has to judge it."""
    reward_kinds: Annotated[Ints, np.int64, REWARD_KINDS]
    heroes: Annotated[Sequence[HeroTraits], MAX_HEROES]
    quests: Annotated[Sequence[QuestTraits], MAX_QUESTS]
    quest_damage: Annotated[Ints, np.int8, MAX_QUESTS]
    rolls: Annotated[Sequence[Rolls], 6]
    """Two sets for each `results_tried`: one for fights and quests, and one for rests, where blocks do not matter."""


class ExpertParameters(Record):
    """Holds all that the expert is given before a game: the network, and the scenario's static features."""

    player: Player
    static: StaticFeatures


class RankedQuest(Record):
    """Holds working values for one of the quests that the features describe."""

    region: Int8
    """The quest's region, or NONE if too few quests are left."""
    space: Int8
    is_citadel: Int8
    by_air: Int8
    seats_with_a_card: Int8


class ObservedBoard(Record):
    """Holds the parts of the position last observed. A feature is worked out again only if its inputs changed."""

    layout: Int64
    """The next hero to act, the Lich King's region and the citadel, packed. It is never 0, unlike a fresh cache."""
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

    ranked: Annotated[Sequence[RankedQuest], QUESTS_SEEN]
    two_by_air: Mask
    """The spaces that can be reached in two actions by way of a stronghold."""
    three_by_air: Mask
    by_air: Annotated[Ints, np.int8, MAX_SLOTS]


class EvaluationCache(Record):
    """Holds the working of the position evaluated last, so that the next costs only what differs."""

    notes: Notes
    board: ObservedBoard
    leaders_saved: Int8
    """A mask of the heroes for whom `Workspace.saved_by_leader` holds something from this game."""

    known_rewards: Mask
    """The rewards that were in hand when the look-ahead began."""
    decks_key: Int64
    """When this key changes, the clock, `parts`, their chances and `likely_soon` need working out again."""
    parts: Annotated[Ints, np.int64, 4]
    """A mask of the cards in each part of the Scourge deck, in the order of `Features.threats`."""
    chance_next: Annotated[Ints, np.int32, 4]
    """The chance that a given card of each part comes up in the next spawning step, in 64ths."""
    chance_soon: Annotated[Ints, np.int32, 4]
    likely_soon: Mask

    unfinished_successes: Int16
    """A fight's successes after the card just chosen, if that is wasted unless another follows. Otherwise 0."""
    results_tried: Int8
    """Which results of a roll the look-ahead tries: ALL_RESULTS, LIKELY_RESULTS or LIKELIEST_RESULTS."""
    turn_asked: Int16
    actions_at_start: Int16
    """The actions that the hero had at the first decision of the turn `turn_asked`."""


class SavedObservation(Record):
    """Holds the working for the last position that was observed with a certain hero next to act."""

    activations: Activations
    board: ObservedBoard


class Workspace(Record):
    """Holds the planner's working memory."""

    planning: Planning
    shortlists: Annotated[Ints, np.int32, 2, MAX_ACTIONS]
    """How far the policy head puts each action, and each destination of a journey, below its favourite."""
    positions: Annotated[Sequence[State], 2 * MAX_WIDTH]
    saved_by_leader: Annotated[Sequence[SavedObservation], MAX_HEROES]


workspace_in = viewer(Workspace)
parameters_in = viewer(ExpertParameters)
cache_in = viewer(EvaluationCache)

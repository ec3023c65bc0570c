"""Defines what the network is told about a position: small whole numbers, each cut off at its own top value.

Nothing here names a hero, quest, reward or space, so homebrew ones need no new inputs. A feature called `near_...` or
`by_air` counts down with distance, so that 0 also stands for "there is none".
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Ints, Record
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES
from lichsim_policies.learned.features import To1, To2, To3, To4, To6, To8, To12, To22, To30, Top

QUESTS_SEEN = 3
"""Only this many quests are described, starting with the one that is quickest to finish."""
REWARD_KINDS = 10


class HeroTraits(Record):
    """Describes what a hero's abilities can do."""

    fight_successes: To3
    """The extra successes in a fight, counted in halves."""
    fight_blocks: To2
    quest_successes: To3
    quest_blocks: To2
    quest_cards: To2
    helps_from_afar: To1
    healing: To2
    heals_in_passing: To2
    own_move: To4
    ally_move: To3
    strike: To3
    free_strike: To2
    pull: To2
    prevention: To1
    extra_actions: To1
    quest_progress: To2
    """The spaces of track that abilities cover without a quest action."""
    card_supply: To2
    """The cards that abilities draw, take or pass on."""
    deck_control: To2
    """How far abilities look at, hold back or undo the Scourge."""
    toughness: To2
    drawbacks: To2
    """The number of abilities that harm or hinder the team."""


class QuestTraits(Record):
    """Describes how a quest's effects hinder the heroes."""

    fewer_successes: To2
    fewer_cards: To1
    spawns: To1
    forbids_rest: To1


class Clock(Record):
    """Describes the decks, which change only when cards are drawn."""

    draws_left: To30
    rises_done: To8
    rises_left: To8
    rate: To6
    rise_next_draw: To8
    """Each `rise_...` feature is the chance of drawing The Scourge Rises by then, in eighths."""
    rise_in_two_draws: To8
    rise_in_four_draws: To8
    strongholds_to_come: To3
    stronghold_in_top_pile: To1
    top_layer: To12
    """The sizes of the Scourge deck's two top layers and of its discard pile are counted in pairs of cards."""
    second_layer: To8
    discard_pile: To8


class Threat(Record):
    """Counts the spaces with ghouls, among those whose cards lie in one part of the Scourge deck."""

    full: To4
    stacked: To6
    occupied: To8


class QuestFeatures(Record):
    """Describes one quest."""

    left: To22
    damage: To4
    ghouls: To3
    by_air: To4
    heroes_on_it: To4
    heroes_with_a_card: To4
    is_citadel: To1
    is_closed: To1
    near_first: To8
    traits: QuestTraits


class HeroFeatures(Record):
    """Describes one hero's health, hand and surroundings."""

    health: To8
    missing_health: To6
    hand: To8
    icons: Annotated[Ints, np.int8, Top(3), ICONS]
    fight_points: To4
    travel_points: To6
    near_quest: Annotated[Ints, np.int8, Top(7), QUESTS_SEEN]
    next_match: Annotated[Ints, np.int8, Top(5), 2]
    """How soon the track of each of the first two quests shows an icon that is in the hand."""
    unmatched: Annotated[Ints, np.int8, Top(7), 2]
    """How many of the next spaces of each of those tracks show no icon that is in the hand."""
    company: To2
    on_quest: To1
    on_stronghold: To1
    with_lich_king: To1
    ghouls_here: To3
    chance_here: To3
    ghouls_next_door: To3
    near_urgent: To4
    """How near the hero is to a full space whose card may come soon."""
    urgent_in_reach: To3
    near_full: To4
    near_growing: To3
    """How near the hero is to a space with two or more ghouls whose card may come soon."""
    near_abomination: To4
    abominations_in_reach: To2
    peril: To3
    """3 if the next blows of nearby abominations would defeat the hero, and 1 less for each health to spare."""
    traits: HeroTraits


class Reach(Record):
    """Counts the actions that the acting hero would still have on reaching each kind of space, plus one."""

    quest: To6
    quest_by_card: To6
    urgent: To6
    abomination: To6
    health_after_quest: To8
    """The health that one action at the first quest would leave, if Defend cards were played."""


class Features(Record):
    """Holds all the inputs of the network. A weights file stores these names, so renaming one breaks it."""

    despair_left: To8
    actions: To6
    before_draw: To1
    rises_pending: To2
    stronghold_pending: To1
    scourge_cards_to_come: To6
    abominations_to_move: To1
    quiet_night: To1
    move_spent: To1
    strike_spent: To1
    free_action_spent: To1
    hero_count: To4
    solo: To1
    clock: Clock
    reach: Reach

    ghoul_supply: To12
    ghouls_out: To12
    """The ghouls on the board, counted in threes."""
    abomination_supply: To3
    strongholds: To3
    citadel_by_air: To4
    threats: Annotated[Sequence[Threat], 4]
    """The threats in the Scourge deck's top layer, the layer under it, the discard pile, and the rest."""
    overruns_next: To12
    """The overruns expected in the next spawning step, in sixths."""
    overruns_soon: To12
    """The overruns expected in about three turns, in quarters."""
    filling_soon: To12
    overruns_beyond: Annotated[Ints, np.int8, Top(8), 2]
    """The part of `overruns_soon` on spaces that the next hero to act, or the next two, cannot reach and fight on."""
    filling_beyond: To8
    """The part of `filling_soon` that neither of those two can reach."""
    uses_left: To3
    """The uses left of abilities that are limited for the whole game."""
    lasting_effects: To2

    quests_left: To4
    track_left: To30
    """The quest track that is left to cover, in pairs of spaces."""
    rewards_held: To3
    rewards_unseen: To1
    """A reward was taken during the look-ahead, which cannot know which one it will be."""
    reward_kinds: Annotated[Ints, np.int8, Top(1), REWARD_KINDS]
    quests: Annotated[Sequence[QuestFeatures], QUESTS_SEEN]
    """The quests, starting with the one that is quickest to finish."""
    heroes: Annotated[Sequence[HeroFeatures], MAX_HEROES]
    """The heroes in order of play, starting with the one who takes the next action."""


features_in = viewer(Features)

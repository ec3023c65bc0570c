"""The rules record, which holds one scenario's content as numbers.

Players are numbered by their place in the lineup.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_PILES
from lichsim.engine.records import Flag, Int8, Ints, Mask, Record
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import MAX_DISEASES, MAX_PLAYERS, MAX_STICKERS, TRAITS


class RoleRow(Record):
    """A role's traits, and its room for stickers in a campaign."""

    traits: Annotated[Ints, np.int8, TRAITS]
    upgrade_slots: Int8
    scar_slots: Int8


class StickerRow(Record):
    """The traits of a character upgrade or a scar, and how many stickers of it there are."""

    traits: Annotated[Ints, np.int8, TRAITS]
    copies: Int8


class EventRow(Record):
    """An event's effect, as an `Op` and an amount."""

    op: Int8
    amount: Int8
    copies: Int8
    """Only an unfunded event has this: the number of its stickers."""


class MutationRow(Record):
    """Everything that a disease has gained at one level of mutation, including the levels below."""

    cures_anywhere: Flag
    cures_free: Flag
    treats_all: Flag
    cure_cards: Int8


class ObjectiveRow(Record):
    """An objective, which is met when `count` of what its `Aim` names are achieved."""

    among: Mask
    """The mask of the diseases or the cities that count."""
    aim: Int8
    count: Int8


class MonthRow(Record):
    """A month's objectives, and how many of them win a game."""

    objectives: Mask
    required: Int8


class Rules(Record):
    """Everything that stays fixed during a game or a campaign. `build.py` fills it from the content."""

    player_count: Int8
    random_seating: Flag
    lineup: Annotated[Ints, np.int8, MAX_PLAYERS]

    actions: Int8
    draws: Int8
    hand_limit: Int8
    starting_hand: Int8
    cure_cards: Int8
    cubes: Int8
    cubes_per_city: Int8
    stations: Int8
    outbreak_limit: Int8
    epidemics: Int8
    infection_rates: Annotated[Ints, np.int8, MAX_PILES + 1]
    starting_infections: Int8
    starting_cubes: Annotated[Ints, np.int8, MAX_SPACES]

    disease_count: Int8
    city_count: Int8
    region_count: Int8
    start_city: Int8
    cities: Mask
    cities_of: Annotated[Ints, np.int64, MAX_DISEASES]
    """The mask of each disease's cities."""
    cities_in: Annotated[Ints, np.int64, codes.MAX_REGIONS]
    """The mask of each region's cities."""
    neighbours: Annotated[Ints, np.int64, MAX_SPACES]
    disease: Annotated[Ints, np.int8, MAX_SPACES]
    region: Annotated[Ints, np.int8, MAX_SPACES]
    population: Annotated[Ints, np.int32, MAX_SPACES]
    distance: Annotated[Ints, np.int8, MAX_SPACES, 64]
    """The number of drives between any two cities."""

    role_count: Int8
    roles: Annotated[Sequence[RoleRow], codes.MAX_ROLES + 1]
    """The Civilian comes last, at `role_count`."""
    event_cards: Mask
    """The mask of the event cards that are enabled. Event `n` is card `city_count + n`."""
    events: Annotated[Sequence[EventRow], codes.MAX_EVENTS]
    """The event cards come first, and the unfunded events start at MAX_EVENT_CARDS."""

    objectives: Annotated[Sequence[ObjectiveRow], codes.MAX_OBJECTIVES]
    mandatory: Mask
    """The mask of the objectives without which no game is won."""
    done_once: Mask
    """The mask of the objectives that later months leave out once they are met."""
    month_count: Int8
    months: Annotated[Sequence[MonthRow], codes.MAX_MONTHS]

    is_campaign: Flag
    tries: Int8
    first_funding: Int8
    funding_step: Int8
    most_funding: Int8
    upgrades_a_game: Int8
    keeps_characters: Flag
    trial_kind: Int8
    """The `Kind` of the upgrade that is on trial, or PASS if none is."""
    trial_item: Int8
    """Its sticker, or NONE for any mutation or starting station."""
    trial_month: Int8
    """The upgrade is taken at the first chance once this many months are over, and at no other time."""
    riot_level: Int8
    collapse_level: Int8
    fall_level: Int8
    upgrades: Annotated[Sequence[StickerRow], MAX_STICKERS]
    scars: Annotated[Sequence[StickerRow], MAX_STICKERS]
    mutation_count: Int8
    mutations: Annotated[Sequence[MutationRow], codes.MAX_MUTATIONS + 1]
    """This is indexed by a disease's level of mutation, where 0 means none."""

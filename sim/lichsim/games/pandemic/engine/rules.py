"""The rules record: the content of one table, compiled. Players are numbered by their place in the lineup."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_PILES
from lichsim.engine.records import Flag, Int8, Ints, Mask, Record
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import MAX_DISEASES, MAX_PLAYERS, MAX_STICKERS, TRAITS


class RoleRow(Record):
    traits: Annotated[Ints, np.int8, TRAITS]
    upgrade_slots: Int8
    scar_slots: Int8


class StickerRow(Record):
    traits: Annotated[Ints, np.int8, TRAITS]
    copies: Int8


class EventRow(Record):
    op: Int8
    amount: Int8
    copies: Int8
    """Of an unfunded event's sticker."""


class MutationRow(Record):
    """All that a disease has gained by one level."""

    cures_anywhere: Flag
    cures_free: Flag
    treats_all: Flag
    cure_cards: Int8


class ObjectiveRow(Record):
    among: Mask
    """The diseases or the cities that count."""
    aim: Int8
    count: Int8


class MonthRow(Record):
    objectives: Mask
    required: Int8


class Rules(Record):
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
    most_connections: Int8
    start_city: Int8
    cities: Mask
    cities_of: Annotated[Ints, np.int64, MAX_DISEASES]
    cities_in: Annotated[Ints, np.int64, codes.MAX_REGIONS]
    neighbours: Annotated[Ints, np.int64, MAX_SPACES]
    disease: Annotated[Ints, np.int8, MAX_SPACES]
    region: Annotated[Ints, np.int8, MAX_SPACES]
    population: Annotated[Ints, np.int32, MAX_SPACES]
    distance: Annotated[Ints, np.int8, MAX_SPACES, 64]
    """On foot."""

    role_count: Int8
    roles: Annotated[Sequence[RoleRow], codes.MAX_ROLES + 1]
    """The Civilian comes last, at `role_count`."""
    event_cards: Mask
    """Those that are switched on. Event `n` is card `city_count + n`."""
    events: Annotated[Sequence[EventRow], codes.MAX_EVENTS]
    """Unfunded ones start at MAX_EVENT_CARDS."""

    objectives: Annotated[Sequence[ObjectiveRow], codes.MAX_OBJECTIVES]
    mandatory: Mask
    done_once: Mask
    month_count: Int8
    months: Annotated[Sequence[MonthRow], codes.MAX_MONTHS]

    is_campaign: Flag
    tries: Int8
    first_funding: Int8
    funding_step: Int8
    most_funding: Int8
    upgrades_a_game: Int8
    riot_level: Int8
    collapse_level: Int8
    fall_level: Int8
    upgrades: Annotated[Sequence[StickerRow], MAX_STICKERS]
    scars: Annotated[Sequence[StickerRow], MAX_STICKERS]
    mutation_count: Int8
    mutations: Annotated[Sequence[MutationRow], codes.MAX_MUTATIONS + 1]

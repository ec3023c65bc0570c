"""Defines what the network is told about a position: small whole numbers, each cut off at its own top value.

Nothing here names a role, a disease or a city, so homebrew ones need no new inputs. A feature called `near_...` counts
down with distance, so that 0 also stands for "there is none".
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Ints, Record
from lichsim.games.pandemic.engine.codes import MAX_PLAYERS, Op
from lichsim_policies.learned.features import To1, To2, To3, To4, To6, To8, To12, To22, To30, Top

DISEASES_SEEN = 4
STEPS_AHEAD = 4
To5 = Annotated[int, np.int8, Top(5)]
To16 = Annotated[int, np.int8, Top(16)]


class Clock(Record):
    """Describes the decks, which change only when cards are drawn."""

    turns_left: To30
    epidemics_left: To6
    rate: To5
    next_rate: To5
    epidemic_within: Annotated[Ints, np.int8, Top(8), STEPS_AHEAD]
    """The chance of an epidemic before each of the next infection steps, in eighths."""
    top_layer: To12
    """The infection deck's top layer counts as empty if it is also the bottom one."""
    seen_below: To8
    """The other cards above the bottom layer, and the discards, are counted in pairs."""
    discard_pile: To12
    quiet_night: To1


class Cure(Record):
    """Describes the way to one cure. Its collector is the player who is nearest to having the cards."""

    missing: To6
    """One more than the cards that the collector lacks, so that 0 stands for a disease that is cured."""
    teammate_missing: To6
    """The cards that the next best player lacks."""
    held_by_others: To4
    easily_shared: To3
    """Those of them that can be handed over in any city."""
    in_deck: To8
    surplus: To6
    """The cards in hands and in the deck beyond those of the cure, plus one."""
    prospects: To12
    """The cards that the collector can expect to draw in time, less those missing, in halves and plus 8."""
    teammate_prospects: To12
    collector_wait: To3
    collector_turns: To4
    collector_room: To6
    """The places in the collector's hand that hold no card for a cure, plus one."""
    collector_near_curing: To6
    """How few actions it takes the collector to reach a station, or to build one."""
    near_meeting: Annotated[Ints, np.int8, Top(8), 2]
    """How few actions it takes to bring the collector together with each of the two nearest cards."""
    meeting_soon: Annotated[Ints, np.int8, Top(8), 2]
    """How few turns pass before each of those cards can change hands."""
    cure_soon: To8
    """How few turns pass before the cure, if the collector has the cards or can be handed them."""
    turns_to_spare: To4
    cubes: To6


class Traits(Record):
    """Describes what a role can do."""

    actions: To4
    hand_limit: To4
    cure_cards: To3
    treats_all: To1
    clears_cured: To1
    gives_any_card: To1
    builds_free: To1
    flies_from_stations: To1
    quarantines: To1
    dispatches: To1
    stores_event: To1
    treats_nearby: To1
    keeps_flight_card: To1
    drawbacks: To2
    """How much more the role pays for treating or leaving a city."""


class Seat(Record):
    """Describes one player's hand and surroundings."""

    room: To6
    """The cards that the hand can still take."""
    collected: To8
    loose: To4
    """The cards of colours that another player collects."""
    spare: To3
    """The cards of cured colours."""
    events: To2
    holds_own_city: To2
    near_station: To5
    near_curing: To5
    company: To2
    near_next_player: To5
    near_goal: To6
    """How near the player is to the station or the meeting that would do most for a cure."""
    one_action_away: To6
    cubes_here: To3
    near_urgent: To5
    """How near the player is to a full city whose card may come soon."""
    near_full: To5
    near_growing: To4
    """How near the player is to a city with two or more cubes whose card may come soon."""
    cubes_next_door: To6
    cubes_in_reach: To8
    risk_in_reach: To8
    """The outbreaks to expect in the cities that the player can treat in one turn, in quarters."""
    traits: Traits


class Threat(Record):
    """Counts the cities with cubes, among those whose cards lie in one part of the infection deck."""

    full: To6
    stacked: To8
    infected: To12


class Disease(Record):
    """Describes the cubes of one colour."""

    supply: To22
    is_cured: To1
    full: To4
    cubes_soon: To12
    """The cubes to expect in the next infection steps, outbreaks included."""


class Healer(Record):
    """Describes the first player who treats all cubes at once, wherever that player sits."""

    wait: To4
    near_urgent: To5
    near_full: To5
    stacks_in_reach: To6
    cured_in_reach: To4


class Features(Record):
    """Holds all the inputs of the network. A weights file stores these names, so renaming one breaks it."""

    actions: To6
    has_drawn: To1
    choosing: To3
    """A city is being chosen: 1 for a flight, 2 for an airlift, 3 for a station."""
    has_flown: To1
    players: To3
    draws: To3
    outbreaks_left: To12
    clock: Clock

    uncured: To5
    missing: To16
    missing_after_sharing: To12
    worst_prospects: To12
    cures: Annotated[Sequence[Cure], DISEASES_SEEN]
    """The diseases that have no cure, starting with the nearest to one."""
    events: Annotated[Ints, np.int8, Top(1), len(Op)]
    events_in_deck: To5
    events_to_store: To2
    has_dispatcher: To1
    has_researcher: To1

    stations: To6
    near_stations: Annotated[Ints, np.int8, Top(12), 3]
    """The twelfths of the world that lie within one, two and three drives of a station."""
    stacks_far_from_stations: To8

    threats: Annotated[Sequence[Threat], 4]
    """The threats in the infection deck's top layer, the layers under it, the discard pile, and the bottom layer."""
    outbreaks_within: Annotated[Ints, np.int8, Top(16), STEPS_AHEAD]
    """The outbreaks to expect in each number of infection steps, if no cube is treated."""
    outbreaks_unanswered: To22
    """The part of those that can come before any player gets there, in eighths."""
    worst_chain: To4
    spills: To12
    filling: To16
    """The cities that can be expected to fill up, in quarters."""
    stacked_pairs: To12
    cubes_out: To30
    """The cubes on the board, counted in pairs."""
    cured_cubes: To12
    eradicated: To3
    guarded_outbreaks: To8
    guarded_cubes: To12
    diseases: Annotated[Sequence[Disease], DISEASES_SEEN]
    """The diseases, starting with the one that has the fewest cubes left."""

    actions_past_goal: To6
    """Each `actions_past_...` is one more than the actions that would be left on getting there, or 0."""
    actions_past_urgent: To6
    actions_past_full: To6
    healer: Healer
    seats: Annotated[Sequence[Seat], MAX_PLAYERS]
    """The players in order of play, starting with the one whose turn it is."""


features_in = viewer(Features)

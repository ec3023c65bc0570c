"""The records in which the policies keep what they work out about a position."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int32, Int64, Ints, Mask, Record
from lichsim.games.pandemic.engine.state import Action

MAX_TARGETS = 16
MAX_TRIPS = 24


class DeckOutlook(Record):
    """What counting the cards of both decks says about the next turns. It is kept until a card is drawn."""

    seen: Int64
    """A hash of the position that this was worked out for."""
    time_left: Int32
    """The size of the player deck, as a percentage of the number of cities."""
    danger_percent: Int32
    """This scales the cost of an outbreak. It grows as defeat nears, and shrinks as the deck runs out."""
    foreign_threat: Int32
    """The cost of leaving a city full of another colour than its own."""
    likely: Mask
    """The mask of the infection cards that may well come in the next few turns."""
    unseen: Mask
    """The mask of the infection cards in the deck's bottom layer."""
    threat: Annotated[Ints, np.int32, MAX_SPACES]
    """The cost of leaving each city full of its own colour."""


class TreatmentTarget(Record):
    """A city that is worth treating, and the cost of leaving it as it is."""

    cost: Int32
    city: Int8


class ThreatSummary(Record):
    """The worth of a position's cubes and stations, and the cities that are worth treating."""

    worth: Int32
    count: Int32
    targets: Annotated[Sequence[TreatmentTarget], MAX_TARGETS]


class Trip(Record):
    """A trip that brings a cure or an objective nearer: two players meet, or one goes somewhere."""

    gain: Int32
    city: Int8
    """The destination. NONE means any city for a meeting, and any station for one player."""
    player: Int8
    partner: Int8
    """The player to meet, or NONE."""
    ends_group: Flag
    """True for the last of a group of alternative trips, of which only the best counts."""


class CureSummary(Record):
    """The worth of a position's cards, and the trips that would add to it."""

    worth: Int32
    count: Int32
    trips: Annotated[Sequence[Trip], MAX_TRIPS]


class HeuristicWorkspace(Record):
    """The working memory for one decision: summaries of the position before a move, and after it."""

    threats: ThreatSummary
    cures: CureSummary
    threats_after: ThreatSummary
    cures_after: CureSummary
    answer: Action


outlook_in = viewer(DeckOutlook)
workspace_in = viewer(HeuristicWorkspace)

"""What the policies work out about a position, as records."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int32, Int64, Ints, Mask, Record
from lichsim.games.pandemic.engine.state import Action

MAX_SPOTS = 16
MAX_ERRANDS = 24
MAX_MOVES = 8
MAX_WIDTH = 256


class Outlook(Record):
    """What the decks say. It is kept until a card is drawn."""

    seen: Int64
    time_left: Int32
    """The share of the player deck, in percent."""
    danger_percent: Int32
    foreign_threat: Int32
    likely: Mask
    """Infection cards that may well come in the next few turns."""
    unseen: Mask
    threat: Annotated[Ints, np.int32, MAX_SPACES]
    """What it costs to leave each city full of its own colour."""


class Spot(Record):
    """A city worth treating."""

    cost: Int32
    city: Int8


class Threats(Record):
    """The cubes and the stations of a position."""

    worth: Int32
    count: Int32
    spots: Annotated[Sequence[Spot], MAX_SPOTS]


class Errand(Record):
    """A way to bring a cure nearer: two players meet, or one goes somewhere."""

    gain: Int32
    city: Int8
    """NONE if any will do for a meeting, or any station for one player."""
    player: Int8
    partner: Int8
    ends_group: Flag
    """Only the best of a group counts."""


class Cures(Record):
    """The cards of a position."""

    worth: Int32
    count: Int32
    errands: Annotated[Sequence[Errand], MAX_ERRANDS]


class Move(Record):
    """An action, with the pawn and the city to choose next if it asks for them."""

    action: Action
    pawn: Int8
    city: Int8


class Line(Record):
    """The start of a turn."""

    worth: Int32
    mark: Int32
    """Two lines with the same worth and mark are taken for one position."""
    first: Int32
    """The place of its first action in the legal list."""
    length: Int32
    moves: Annotated[Sequence[Move], MAX_MOVES]


class Beam(Record):
    count: Int32
    worst: Int32
    """The place of its worst line."""
    lines: Annotated[Sequence[Line], MAX_WIDTH]


class Desk(Record):
    """Room for one decision."""

    threats: Threats
    cures: Cures
    threats_after: Threats
    cures_after: Cures
    move: Move
    answer: Action
    width: Int32
    level: Int32
    """Which of the beams is being filled."""
    line: Line
    """The one being extended."""
    beams: Annotated[Sequence[Beam], 2]


outlook_in = viewer(Outlook)
desk_in = viewer(Desk)

"""Limits and names that several layers share."""

from enum import IntEnum

DEFAULT_GAME = "lich-king"
"""The game that is played when none is named."""
MAX_SEATS = 8
"""A game can have at most this many seats."""
MAX_CELLS = 100_000
SEPARATOR = "+"
"""Joins several names into one text, as in the lineup `jaina+thrall`."""


class Outcome(IntEnum):
    """How a game ended for the team or, in a competitive game, for the entrant who is listed first."""

    PLAYING = 0
    WIN = 1
    LOSS = 2
    DRAW = 3
    CAPPED = 4
    """The game was stopped because it ran too long. This never counts as a loss."""

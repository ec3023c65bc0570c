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


SKILL_POLICY, TOP_SKILL = "skill", 100
"""The policy `skill:N` has a skill from 0 to the top one, at which it is the game's strongest policy."""
NAMED_LEVELS = {"novice": 0.3, "casual": 0.5, "regular": 0.7}
"""The skills that have names, each with the share of games that it wins at the usual difficulty, over all trios."""

"""Defines how a learned player's parameters and scratch memory begin. Each game adds records of its own after these."""

from lichsim.compiler.jit import jit
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Record
from lichsim_policies.learned.network import Activations, Estimate, Network
from lichsim_policies.learned.planner import Breadth, Plan

MARGIN_SIXTEENTHS = 2
"""The margin makes up this much of a score. It decides where the chance of winning hardly differs between moves."""


class Player(Record):
    """Holds the parameters that every learned player has."""

    network: Network
    breadth: Breadth


class Notes(Record):
    """Holds what every learned player keeps during a game."""

    activations: Activations
    estimate: Estimate
    """The worth of the position that was evaluated last. For a game that is over, it is the result."""
    plan: Plan
    deliberates: Flag
    """A search is asking, so the player plans afresh and more widely, and scores every good move."""


player_in, notes_in = viewer(Player), viewer(Notes)


@jit
def score_of(win: int, margin: int) -> int:
    """Return the one number that a player maximises, as a share of CERTAIN_WIN."""
    return (16 - MARGIN_SIXTEENTHS) * win + MARGIN_SIXTEENTHS * margin >> 4

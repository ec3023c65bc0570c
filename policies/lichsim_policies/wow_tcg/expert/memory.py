"""Defines the expert's parameters and working memory. Both begin with the heuristic's, which it calls."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS
from lichsim.games.wow_tcg.engine.state import Action
from lichsim_policies.learned.memory import Player
from lichsim_policies.learned.vectors import ActionCodes
from lichsim_policies.wow_tcg.expert.features import ALLIES_SEEN, Style
from lichsim_policies.wow_tcg.own_turn import SpendingPlan
from lichsim_policies.wow_tcg.weights import Weights

MOST_OPTIONS = 64
"""A decision with more actions than this is left to the heuristic."""


class Static(Record):
    """The part of the parameters that is not the network."""

    weights: Weights
    styles: Annotated[Sequence[Style], MAX_PLAYERS]


class ExpertParameters(Record):
    """All that the expert is given before it plays."""

    static: Static
    player: Player


class Workspace(Record):
    """What the expert keeps about one decision while the heuristic plays its lines."""

    plan: SpendingPlan
    count: Int32
    actions: Annotated[Sequence[Action], MOST_OPTIONS]
    codes: Annotated[Sequence[ActionCodes], MOST_OPTIONS]
    gaps: Annotated[Ints, np.int32, MOST_OPTIONS]
    """Each action is this far below the one that is tried first, or RULED_OUT."""
    scores: Annotated[Ints, np.int32, MOST_OPTIONS]
    best_allies: Annotated[Ints, np.int64, ALLIES_SEEN]


parameters_in, workspace_in = viewer(ExpertParameters), viewer(Workspace)

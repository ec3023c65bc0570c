"""Defines the expert's parameters and its scratch memory, as records."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Flag, Int8, Int32, Int64, Ints, Mask, Record
from lichsim.games.pandemic.engine.codes import MAX_PLAYERS
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.learned.memory import Notes, Player
from lichsim_policies.learned.planner import MAX_WIDTH, Planning
from lichsim_policies.pandemic.expert.features import DISEASES_SEEN
from lichsim_policies.pandemic.records import DeckOutlook, HeuristicWorkspace
from lichsim_policies.pandemic.weights import Weights

FAR = 7
"""Areas are kept for each number of actions below this one, which stands for any longer way."""
WIDTH_BY_WEIGHTS = 20
"""With no policy head to narrow its moves, the planner keeps this many lines."""
AFTER_ACTION, AFTER_CHOICE, IN_LINE = range(3)
"""Each depth of the look-ahead works on the context's spare state and actions with this index."""


class Static(Record):
    """Holds what does not change during a game, apart from the network."""

    weights: Weights
    """The fixed rules read these, and so does the valuing of a position if there is no network."""
    has_network: Flag
    within: Annotated[Ints, np.int64, MAX_SPACES, FAR]
    """The cities within each number of drives of each city."""


class ExpertParameters(Record):
    """Holds all that the expert is given before a game."""

    player: Player
    static: Static


class Collection(Record):
    """Says who is collecting the cards for one cure."""

    disease: Int8
    collector: Int8
    missing: Int8


class Traveller(Record):
    """Holds where one player can go, and has reason to."""

    within: Annotated[Ints, np.int64, FAR]
    """The cities that each number of actions reaches, at no cost but cards of cured colours."""
    by_spare_card: Annotated[Ints, np.int64, FAR]
    by_loose_card: Mask
    """The cities that a flight and two drives reach, for a card that the player is not collecting."""
    spare: Mask
    unneeded: Mask
    """The city cards that the player is not collecting."""
    meeting_places: Mask
    goal: Mask
    """The cities of the station or the meeting that would do most for a cure."""
    goal_rank: Int32
    wait: Int8
    """The turns until the player's own."""
    actions: Int8
    to_curing: Int8
    """The actions that it takes to stand in a city with a station, by going to one or building one."""


class Cache(Record):
    """Holds the working of the position evaluated last, so that the next costs only what differs."""

    notes: Notes
    outlook: DeckOutlook
    is_hopeless: Flag
    """The network gives the real position no chance, so this decision is made by the named weights."""
    base: Int32
    """The worth by the weights that counts as an even score."""
    decks_key: Int64
    cards_key: Int64
    cubes_key: Int64
    """Each key is a hash of what some features were worked out from."""
    stations: Mask
    chances: Annotated[Ints, np.int64, MAX_SPACES]
    """The chances that each city's card comes within each number of infection steps, in 16 bits each."""
    parts: Annotated[Ints, np.int64, 4]
    """The infection cards in each part of the deck that `Features.threats` lists."""
    likely: Mask
    """The infection cards that may well come in the next few steps."""
    full: Mask
    stacked: Mask
    infected: Mask
    cured_cubes: Mask
    by_station: Annotated[Ints, np.int64, FAR]
    """The cities within each number of drives of a station."""
    turns_left: Int32
    collection_count: Int8
    collections: Annotated[Sequence[Collection], DISEASES_SEEN]
    travellers: Annotated[Sequence[Traveller], MAX_PLAYERS]


class Workspace(Record):
    """Holds the expert's working memory for one decision. The heuristic's code needs its part to come first."""

    heuristic: HeuristicWorkspace
    planning: Planning
    gaps: Annotated[Ints, np.int32, 2, MAX_ACTIONS]
    """How far each action, and each city that it asks for, is below the policy head's favourite."""
    positions: Annotated[Sequence[State], 2 * MAX_WIDTH]


parameters_in, cache_in, workspace_in = viewer(ExpertParameters), viewer(Cache), viewer(Workspace)

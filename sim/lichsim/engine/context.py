"""What a policy has to itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from lichsim.engine.records import Flag, Int8, Int32, Int64, Ints, Record, define
from lichsim.engine.rng import Stream

MAX_ACTIONS = 512
MAX_PARAMETERS = 1 << 17
SCRATCH_SIZE = 256
WORKSPACE_SIZE = 1 << 13
SPARES = 6
CERTAIN_WIN = 1 << 20
"""The unit of scores that estimate how the game will end."""


class Scratch(Record):
    values: Annotated[Ints, np.int64, SCRATCH_SIZE]


class Workspace(Record):
    values: Annotated[Ints, np.int64, WORKSPACE_SIZE]


class Parameters(Record):
    values: Annotated[Ints, np.int32, MAX_PARAMETERS]


class Spare(Record):
    """Room to look ahead in. `context_for` gives the fields their game's types."""

    if TYPE_CHECKING:
        state: Any
        legal: Sequence[Any]


class Context(Record):
    parameters: Parameters
    scratch: Scratch
    """Zeroed before each game."""
    workspace: Workspace
    """Never zeroed, so nothing in it may outlast a decision."""
    stream: Stream
    callback: Int64
    """The address through which a plain Python policy is asked."""
    answer: Int64
    budget: Int32
    """How many positions a search may examine for one decision."""
    seat: Int8
    competitive: Flag

    # What a policy can report besides its move. `has_scores` is cleared before each decision.
    has_scores: Flag
    scores: Annotated[Ints, np.int32, MAX_ACTIONS]
    evaluates: Flag
    """Its scores are shares of CERTAIN_WIN, and it fills the next two."""
    gain: Int32
    """By how much the best score beats its estimate of the position itself, or 0 if it has none."""
    effort: Int32
    """Positions examined."""
    spends_budget: Flag
    """It searches by itself, further for a larger budget, so `search` takes its choice as it is."""

    # A search and the policy that guides it share one context, so the search has fields of its own.
    search_scratch: Scratch
    guide_scratch: Scratch
    """The guide's scratch as it was before the search took it through imagined games."""

    if TYPE_CHECKING:
        spares: Sequence[Spare]
        chance: Any
        """Luck of its own, for `sample_chance` to fill."""
        search_spare: Spare
        search_chance: Any


def context_for(state: type[Record], chance: type[Record], action: type[Record]) -> type[Context]:
    spare = define("Spare", {"state": state, "legal": _array_of(action, MAX_ACTIONS)}, Spare)
    fields = {"spares": _array_of(spare, SPARES), "search_spare": spare, "chance": chance, "search_chance": chance}
    return define("Context", fields, Context)


def _array_of(record: type[Record], length: int) -> Any:
    return Annotated[Sequence[record], length]  # type: ignore[valid-type]

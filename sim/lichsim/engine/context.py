"""The context: the memory that a policy has to itself, and may write to."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from lichsim.engine.records import Flag, Int8, Int32, Int64, Ints, Record, define
from lichsim.engine.rng import Stream

MAX_ACTIONS = 512
"""A game may list at most this many actions for one decision."""
LIST_LENGTH = MAX_ACTIONS + 16
"""Every list of actions has this length, since `masks.lister` writes past the last action."""
MAX_PARAMETERS = 1 << 18
SCRATCH_SIZE = 512
WORKSPACE_SIZE = 1 << 15
SPARES = 6
CERTAIN_WIN = 1 << 20
"""The score of a sure win. Scores that estimate the chance of winning run from 0 to this."""


class Scratch(Record):
    """A few whole numbers for a policy's notes. `primitives.viewer` can give them named fields."""

    values: Annotated[Ints, np.int64, SCRATCH_SIZE]


class Workspace(Record):
    """A larger block of whole numbers for a policy to work in."""

    values: Annotated[Ints, np.int64, WORKSPACE_SIZE]


class Parameters(Record):
    """The numbers that a policy is given before it plays, such as its weights."""

    values: Annotated[Ints, np.int32, MAX_PARAMETERS]


class Spare(Record):
    """A state and a list of actions to look ahead in. `context_for` gives the fields their game's types."""

    if TYPE_CHECKING:
        state: Any
        legal: Sequence[Any]


class Context(Record):
    """All that a policy is given besides the game: its parameters, memory and random numbers, and room to report."""

    parameters: Parameters
    """The numbers that `Policy.parameters` gave for this scenario, such as weights."""
    scratch: Scratch
    """Notes that last for one game. The play loop zeroes them before each game."""
    workspace: Workspace
    """Working memory for one decision. It is never zeroed, so a policy must write before it reads."""
    stream: Stream
    """The policy's own random numbers. Drawing them never changes the game's dice or cards."""
    callback: Int64
    """The address through which a plain Python policy is asked."""
    answer: Int64
    """This carries a random key to a plain Python policy, and its choice back."""
    budget: Int32
    """How many positions a search may examine for one decision."""
    seat: Int8
    """The seat that is deciding, as a place in the lineup."""
    competitive: Flag
    """The seats play against each other, and not as one team."""

    # What a policy can report besides its move. `has_scores` is cleared before each decision.
    has_scores: Flag
    scores: Annotated[Ints, np.int32, MAX_ACTIONS]
    """A score for each legal action, where higher is better. It counts only if `has_scores` is set."""
    evaluates: Flag
    """The policy's scores are chances of winning, out of CERTAIN_WIN, and it fills `gain` and `effort`."""
    gain: Int32
    """The best score less the policy's estimate of the position itself, or 0 if it has no such estimate."""
    effort: Int32
    """The number of positions that the policy examined for this decision."""
    spends_budget: Flag
    """The policy searches by itself, further for a larger budget, so `search` takes its choice as it is."""

    # A search and the policy that guides it share one context, so the search has fields of its own.
    search_scratch: Scratch
    guide_scratch: Scratch
    """The guide's scratch as it was before the search took it through imagined games."""

    if TYPE_CHECKING:
        spares: Sequence[Spare]
        """Spare states and action lists, for a policy that looks ahead."""
        chance: Any
        """A chance record for the policy's imagined games, which `sample_chance` fills."""
        search_spare: Spare
        search_chance: Any


def context_for(state: type[Record], chance: type[Record], action: type[Record]) -> type[Context]:
    """Return the context record for a game, whose spare fields have that game's record types."""
    spare = define("Spare", {"state": state, "legal": _array_of(action, LIST_LENGTH)}, Spare)
    fields = {"spares": _array_of(spare, SPARES), "search_spare": spare, "chance": chance, "search_chance": chance}
    return define("Context", fields, Context)


def _array_of(record: type[Record], length: int) -> Any:
    return Annotated[Sequence[record], length]  # type: ignore[valid-type]

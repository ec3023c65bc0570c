"""What a game can tell the contract suite about itself."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar

from lichsim.testing.content_numbers import NumberPath
from lichsim.testing.stepper import Stepper

Options = Mapping[str, Any]
"""Values for a game's own options."""


class GameProfile:
    """The settings and hooks of `GameContract`. Only `game` is required. Write each hook as a method."""

    game: ClassVar[str]
    """The name under which the game is installed."""
    scenarios: ClassVar[Sequence[Options] | None] = None
    """The options of a few scenarios that differ widely, or by default the game's `sample_options`.

    The first must ask for a single scenario.
    """
    policies: ClassVar[Sequence[str] | None] = None
    """The names of the policies to check, or by default all that can play the game."""
    usual_policy: ClassVar[str | None] = None
    """A quick policy that plays sensibly, for checks that need typical games. By default it is the game's default."""
    slow_policies: ClassVar[Collection[str]] = ()
    """The policies that think for long, and so play a tenth as many games. `search` always plays a hundredth."""
    may_stall: ClassVar[Collection[str]] = ()
    """The policies that may try too little to end a game. `last` is the one that always takes the last action."""
    budget_in_python: ClassVar[int] = 50
    """The most positions that `search` may examine for one decision when it runs uncompiled."""

    pieces: Callable[[Stepper], object] | None = None
    """`pieces(stepper)` returns counts that never change during a game. It may also assert that the state is sound."""
    hide_otherwise: Callable[[Any, Any, random.Random], None] | None = None
    """`hide_otherwise(state, rules, rng)` rearranges all that `state.seat` cannot see, if the game hides anything."""
    first_luck: Callable[[Stepper], Mapping[str, tuple[Any, Mapping[Any, float]]]] | None = None
    """`first_luck(stepper)` names some of a new game's first rolls or draws, and may play on to reach them.

    It returns `{name: (the value that came up, {each possible value: its chance})}`.
    """
    options_that_use: Callable[[NumberPath], Options | None] | None = None
    """`options_that_use(path)` returns options under which the content's number at `path` matters, or None to skip it.

    By default each number must matter in one of `scenarios`.
    """

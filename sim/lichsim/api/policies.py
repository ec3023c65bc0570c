"""Policies, and the registry that finds them by name."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import inspect
import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lichsim.api.compile_errors import explained_compile_errors
from lichsim.api.evaluator import Evaluator
from lichsim.api.game import Game
from lichsim.api.registry import game_names
from lichsim.api.scenarios import Scenario
from lichsim.api.training import Trainer
from lichsim.compiler.code_hash import code_hash
from lichsim.content.names import match
from lichsim.engine.entry_points import compile_chooser
from lichsim.errors import InputError

logger = logging.getLogger("lichsim")
USER_GROUP = "lichsim.policies"
"""The entry points of users' packages, whose modules decorate policies with `lichsim.policy`."""
BUILT_IN_GROUP = "lichsim.built_in_policies"
"""Entry points named after a game, whose modules `register` its policies when that game is played."""
_EVERY_GAME = "every-game"
Choose = TypeVar("Choose", bound=Callable[..., int])


@dataclass(frozen=True)
class PolicyRequest:
    """Says for which game a policy was asked for, and with what argument."""

    game: Game
    argument: str = ""
    """What follows the colon in `search:400`."""
    folder: Path = Path()
    """Where a relative path is looked for first."""

    @property
    def path(self) -> Path:
        """The argument, read as the path of a file."""
        return locate(self.argument, self.folder)


def locate(written: str, folder: Path) -> Path:
    """Return a written path as it starts from `folder` if something is there, or else from the current folder."""
    path = Path(written).expanduser()
    # Unlike Path.exists, os.path.exists does not raise for a name that is too long or a folder that is locked.
    return folder / path if os.path.exists(folder / path) else path  # noqa: PTH110


def _no_parameters(content: Any, scenario: Scenario) -> ArrayLike:
    return ()


def _no_argument(policy: Policy, request: PolicyRequest) -> Policy:
    if request.argument:
        raise InputError(f"the policy '{policy.name}' takes nothing after a colon. Remove ':{request.argument}'.")
    return policy


@dataclass(frozen=True)
class Policy:
    """A way to choose actions, which is compiled for each game that it plays."""

    runs_python: ClassVar[bool] = False
    """True in a subclass whose decisions call back into Python."""
    name: str
    choose: Callable[..., int]
    """`choose(state, rules, legal, count, context)`, undecorated, returns an index into `legal`."""
    game: str | None = None
    """The name of the game that the policy plays, or None if it plays any."""
    parameters: Callable[[Any, Scenario], ArrayLike] = _no_parameters
    """`parameters(content, scenario)` returns the numbers that `choose` finds in `context.parameters.values`."""
    trusted: bool = False
    """True promises that the policy writes only to its context. Any other policy gets copies and bounds checks."""
    configure: Callable[[Policy, PolicyRequest], Policy] = _no_argument
    """`configure(policy, request)` returns the policy as the request's argument sets it up."""
    origin: Path | None = None
    """The file of the policy's weights, if a user gave one."""
    budget: int = 0
    """The number of positions that a search may examine for one decision."""
    calls: Policy | None = None
    """Another policy whose code is compiled into this one."""
    trainer: Callable[[], Trainer] | None = None
    """Returns the trainer of a policy that has weights. It is a function so that its imports can wait."""
    judge: Callable[..., int] | None = None
    """Lets a search that this policy guides cut its lines short. `judge(line, rules, start, context)`, undecorated, is
    asked as each turn begins. It returns the line's worth to `start.seat` as a share of CERTAIN_WIN, or NONE to go on.
    """
    evaluator: Callable[[], Evaluator] | None = None
    """Returns what lets search and training use the policy's network. It is a function so that it can be sent to a
    worker by name. This part is not yet public, and may change."""
    gauge: Callable[..., int] | None = None
    """Measures luck with the policy's network, for advice. It takes the arguments of `choose`, and `learned/gauge.py`
    says what it does with them. This part is not yet public, and may change."""
    pace: float = 1.0
    """About how long the game's policies take over a position, in microseconds. Advice shares out its time by that of
    the strongest policy. This part is not yet public, and may change."""
    skill: int | None = None
    """The policy's place on the game's skill dial, from 0 to 100, if it was set up by the dial."""
    summary: str = ""
    """What the policy does, if the docstring of `choose` does not say it."""

    def with_argument(self, argument: object, **changes: Any) -> Policy:
        """Return a copy called `name:argument`, with some fields changed."""
        return dataclasses.replace(self, name=f"{self.name}:{argument}", **changes)

    @property
    def description(self) -> str:
        """What `lichsim show policies` prints: the summary, or else the first line of the docstring of `choose`."""
        return self.summary or (inspect.getdoc(self.choose) or "").partition("\n")[0]

    @functools.cached_property
    def source_hash(self) -> str:
        """A hash of the code that is compiled into the policy."""
        direct = code_hash(*filter(None, [self.choose, self.judge, *(self.evaluator() if self.evaluator else ())]))
        return direct + (self.calls.source_hash if self.calls else "")

    @property
    def knows_only_the_box(self) -> bool:
        """True if the policy plays by shipped weights, which were trained on the boxed game."""
        if self.skill is not None:
            return True
        return self.origin is None and (self.trainer is not None or bool(self.calls and self.calls.knows_only_the_box))

    def fingerprint(self, scenarios: Iterable[tuple[Any, Scenario]]) -> str:
        """Return a hash of its code, a dash, and a hash of its parameters in these scenarios, each with its content."""
        arrays = (np.asarray(self.parameters(content, scenario), "<i4") for content, scenario in scenarios)
        distinct = {hashlib.sha256(array.data).digest() for array in arrays}
        return f"{self.source_hash}-{hashlib.sha256(b''.join(sorted(distinct))).hexdigest()[:16]}"

    def compile(self, game: Game) -> Callable[..., int]:
        """Return `choose`, compiled for a game. Raises InputError if numba cannot compile it."""
        with explained_compile_errors(f"the policy '{self.name}'"):
            return compile_chooser(game.engine, self.name, self.choose, self.source_hash, checked=not self.trusted)

    def bind(self, simulator: Any, controller: int) -> Callable[[str], str]:
        """Prepare to play in a simulator, and return a function that adds the policy's line to an error message."""
        return lambda message: message


_registry: dict[tuple[str | None, str], Policy] = {}


def add_policy(policy: Policy) -> None:
    """Register a policy. It replaces any policy of the same name that plays one of the same games."""
    for game, name in list(_registry):
        if name == policy.name and None in (game, policy.game):
            del _registry[game, name]
    _registry[policy.game, policy.name] = policy


def register(name: str, **details: Any) -> Callable[[Choose], Choose]:
    """Return a decorator that makes a function one of a game's own compiled policies.

    The function is `choose(state, rules, legal, count, context)`. It returns an index into `legal`, below `count`. The
    first line of its docstring describes it in `lichsim show policies`. Register it in the module that defines the
    game, or in one that this module imports.

    Args:
        name: What users type to choose the policy. It replaces an earlier policy of that name for the same game.
        **details: `game` is the name of the game that it plays; without it, the policy is offered for every game.
            `trusted=True` promises that it writes only to its context, which saves copies and bounds checks.

    Returns:
        A decorator, which returns the function unchanged.
    """

    def decorate(choose: Choose) -> Choose:
        add_policy(Policy(name, getattr(choose, "py_func", choose), **details))
        return choose

    return decorate


@functools.cache
def import_built_in_policies(game: str | None) -> None:
    """Register the built-in policies of one game, or with None, of every game."""
    wanted = {_EVERY_GAME, *([game] if game else game_names())}
    for entry_point in entry_points(group=BUILT_IN_GROUP):
        if entry_point.name.partition(".")[0] in wanted:
            entry_point.load()


@functools.cache
def import_installed_policies() -> None:
    """Register the policies that users' packages offer. One that cannot be imported is left out, with a warning."""
    for entry_point in entry_points(group=USER_GROUP):
        try:
            entry_point.load()
        except Exception as error:
            logger.warning("The installed policy '%s' is left out: %s", entry_point.value, error)


def _available_to(game: Game) -> dict[str, Policy]:
    import_built_in_policies(game.info.name)
    import_installed_policies()
    return {policy.name: policy for policy in registered(game.info.name)}


def registered(game: str | None = None) -> list[Policy]:
    """Return the policies registered so far for the game of this name, or with None, for any game."""
    return [policy for policy in _registry.values() if game is None or policy.game in (None, game)]


def policies_for(game: Game) -> dict[str, Policy]:
    """Return every policy that can play a game, by name, with its default settings."""
    return {name: policy.configure(policy, PolicyRequest(game)) for name, policy in _available_to(game).items()}


def find_policy(written: str, game: Game, folder: Path = Path()) -> Policy:
    """Return the policy written as `name` or `name:argument`. Raises InputError if either part is wrong."""
    known = _available_to(game)
    name, colon, argument = written.partition(":")
    if colon and not argument.strip():
        raise InputError(f"policy: nothing follows the colon in '{written}'. Complete it, or remove the colon.")
    policy = known[match(name, list(known), "policy")]
    return policy.configure(policy, PolicyRequest(game, argument.strip(), folder))

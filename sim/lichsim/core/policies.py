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
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lichsim.core.cache import hash_sources, sources_around
from lichsim.core.errors import InputError
from lichsim.core.game import Game, Table
from lichsim.core.names import match

if TYPE_CHECKING:
    from lichsim.core.simulator import Simulator
    from lichsim.core.training import Trainer

logger = logging.getLogger("lichsim")
ENTRY_POINT_GROUP = "lichsim.policies"
Choose = TypeVar("Choose", bound=Callable[..., int])


@dataclass(frozen=True)
class Request:
    """How a policy was asked for."""

    game: Game[Any, Any]
    argument: str = ""
    """What follows the colon in `search:400`."""
    folder: Path = Path()
    """Where a relative path is looked for first."""

    @property
    def path(self) -> Path:
        return locate(self.argument, self.folder)


def locate(written: str, folder: Path) -> Path:
    """A path from an experiment file starts from that file's folder or, failing that, from the current one."""
    path = Path(written).expanduser()
    return folder / path if os.path.exists(folder / path) else path  # noqa: PTH110


def _no_parameters(content: Any, table: Table) -> ArrayLike:
    return ()


def _no_argument(policy: Policy, request: Request) -> Policy:
    if request.argument:
        raise InputError(f"the policy '{policy.name}' takes nothing after a colon. Remove ':{request.argument}'.")
    return policy


@dataclass(frozen=True)
class Policy:
    runs_python: ClassVar[bool] = False
    name: str
    choose: Callable[..., int]
    """`choose(state, rules, legal, count, context)`, undecorated, returns an index into `legal`."""
    game: str | None = None
    """None if it plays any game."""
    parameters: Callable[[Any, Table], ArrayLike] = _no_parameters
    """What it finds in `context.parameters.values`, given the content and the table."""
    trusted: bool = False
    """Known to write only to its context. Any other policy gets copies and bounds checks."""
    configure: Callable[[Policy, Request], Policy] = _no_argument
    origin: Path | None = None
    """The file of its weights, if a user gave one."""
    budget: int = 0
    calls: Policy | None = None
    """Another policy whose code is compiled into this one."""
    trainer: Callable[[], Trainer] | None = None
    judge: Callable[..., int] | None = None
    """Lets a search that this policy guides cut its lines short. `judge(line, rules, start, context)`, undecorated, is
    asked as each turn begins. It returns the line's worth to `start.seat` as a share of CERTAIN_WIN, or NONE to go on.
    """

    def with_argument(self, argument: object, **changes: Any) -> Policy:
        return dataclasses.replace(self, name=f"{self.name}:{argument}", **changes)

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.choose) or "").partition("\n")[0]

    @functools.cached_property
    def source_hash(self) -> str:
        """A hash of the code that may be compiled into it, which includes what its parent packages share."""
        own = hash_sources(sources_around(Path(inspect.getfile(self.choose))))
        return own + (self.calls.source_hash if self.calls else "")

    @property
    def knows_only_the_box(self) -> bool:
        """It plays by shipped weights, which were trained on the boxed game."""
        return self.origin is None and (self.trainer is not None or bool(self.calls and self.calls.knows_only_the_box))

    def fingerprint(self, tables: Iterable[tuple[Any, Table]]) -> str:
        """Changes whenever its code does, or its parameters at these tables, each with its content."""
        arrays = (np.asarray(self.parameters(content, table), "<i4") for content, table in tables)
        distinct = {hashlib.sha256(array.data).digest() for array in arrays}
        return hashlib.sha256(b" ".join([self.source_hash.encode(), *sorted(distinct)])).hexdigest()[:16]

    def compile(self, game: Game[Any, Any]) -> Callable[..., int]:
        from lichsim.core.simulator import compile_chooser

        return compile_chooser(game.machine, self.name, self.choose, self.source_hash, checked=not self.trusted)

    def sit_down(self, simulator: Simulator, controller: int) -> Callable[[str], str]:
        """Get ready to play at a table. Returns a function that adds, to a fault, where in its code that lay."""
        return lambda what: what


_registry: dict[tuple[str | None, str], Policy] = {}


def add_policy(policy: Policy) -> None:
    """It replaces any of its name that plays one of the same games."""
    for game, name in list(_registry):
        if name == policy.name and None in (game, policy.game):
            del _registry[game, name]
    _registry[policy.game, policy.name] = policy


def register(name: str, **details: Any) -> Callable[[Choose], Choose]:
    """Let a `choose` function be asked for by name. `details` are the other fields of `Policy`."""

    def decorate(choose: Choose) -> Choose:
        add_policy(Policy(name, choose, **details))
        return choose

    return decorate


@functools.cache
def import_built_in_policies() -> None:
    for entry_point in entry_points(group=ENTRY_POINT_GROUP, module="lichsim_policies"):
        entry_point.load()


@functools.cache
def import_installed_policies() -> None:
    import_built_in_policies()
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry_point.load()
        except Exception as error:
            logger.warning("The installed policy '%s' is left out: %s", entry_point.value, error)


def registered(game: str | None = None) -> list[Policy]:
    """Those that play a game, or all of them."""
    return [policy for policy in _registry.values() if game is None or policy.game in (None, game)]


def policies_for(game: Game[Any, Any]) -> dict[str, Policy]:
    import_installed_policies()
    return {policy.name: policy.configure(policy, Request(game)) for policy in registered(game.name)}


def find_policy(written: str, game: Game[Any, Any], folder: Path = Path()) -> Policy:
    """By `name` or `name:argument`."""
    import_installed_policies()
    known = {policy.name: policy for policy in registered(game.name)}
    name, colon, argument = written.partition(":")
    if colon and not argument.strip():
        raise InputError(f"policy: nothing follows the colon in '{written}'. Complete it, or remove the colon.")
    policy = known[match(name, list(known), "policy")]
    return policy.configure(policy, Request(game, argument.strip(), folder))

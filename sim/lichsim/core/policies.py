"""Policies, and the registry that finds them by name."""

from __future__ import annotations

import functools
import hashlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

from lichsim.core.cache import hash_sources
from lichsim.core.game import Table
from lichsim.core.names import match

ENTRY_POINT_GROUP = "lichsim.policies"
Choose = TypeVar("Choose", bound=Callable[..., int])


def _no_parameters(content: Any, table: Table) -> Sequence[int]:
    return ()


@dataclass(frozen=True)
class Policy:
    name: str
    choose: Callable[..., int]
    """`choose(state, rules, legal, count, context)`, undecorated, returns an index into `legal`."""
    game: str | None = None
    """None if it plays any game."""
    parameters: Callable[[Any, Table], Sequence[int]] = _no_parameters
    """What it finds in `context.parameters.values`, given the content and the table."""
    trusted: bool = False
    """Known to write only to its context. Any other policy gets copies and bounds checks."""

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.choose) or "").partition("\n")[0]

    @functools.cached_property
    def source_hash(self) -> str:
        """Covers its file or, if that is part of a package, its folder."""
        file = Path(inspect.getfile(self.choose))
        in_package = (file.parent / "__init__.py").exists()
        return hash_sources(sorted(file.parent.glob("*.py")) if in_package else [file])

    def fingerprint(self, content: Any, tables: Sequence[Table]) -> str:
        """Changes whenever its code, or its parameters at these tables, do."""
        distinct = sorted({tuple(map(int, self.parameters(content, table))) for table in tables})
        return hashlib.sha256(f"{self.source_hash} {distinct}".encode()).hexdigest()[:16]


_registry: dict[tuple[str | None, str], Policy] = {}


def register(name: str, **details: Any) -> Callable[[Choose], Choose]:
    """Let a `choose` function be asked for by name. `details` are the other fields of `Policy`."""

    def decorate(choose: Choose) -> Choose:
        policy = Policy(name, choose, **details)
        _registry[policy.game, name] = policy
        return choose

    return decorate


@functools.cache
def _import_plugins() -> None:
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        entry_point.load()


def policies_for(game: str) -> dict[str, Policy]:
    _import_plugins()
    return {name: policy for (played, name), policy in _registry.items() if played in (None, game)}


def find_policy(name: str, game: str) -> Policy:
    known = policies_for(game)
    return known[match(name, list(known), "policy")]

"""The Python half of the game contract: all that batches, analysis and the command line know of a game."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from lichsim.core.inputs import overlay, validate

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

    from lichsim.core.guide import Guide
    from lichsim.core.log import Entry
    from lichsim.core.machine import Machine
    from lichsim.core.picture import Picture
    from lichsim.core.records import Record
    from lichsim.core.view import Viewer

MAX_SEATS = 8


class Outcome(IntEnum):
    """How a game ended for the team or, in a competitive game, for the entrant listed first."""

    PLAYING = 0
    WIN = 1
    LOSS = 2
    DRAW = 3
    CAPPED = 4
    """Stopped as a runaway. Never a loss."""


@dataclass(frozen=True)
class Table:
    """Who sits down to which version of the game: a cell, less its policy."""

    lineup: tuple[str, ...]
    players: int
    axes: dict[str, str] = field(default_factory=dict)
    """A value for each of the game's `axes`."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Whatever else shapes the rules record, as JSON values. The same for every table of a run."""


Content = TypeVar("Content", bound=BaseModel)
Options = TypeVar("Options", bound=BaseModel)
Listing = list[dict[str, Any]]


class Game(ABC, Generic[Content, Options]):
    name: str
    title: str
    rules_version: int
    """Moves whenever the same content, seed and choices would give a different game."""
    competitive: bool
    axes: tuple[str, ...] = ()
    """Columns that tell cells apart, besides the lineup, the players and the policy."""
    content_model: type[Content]
    options_model: type[Options]
    """The keys of an experiment that belong to this game."""
    machine: Machine
    default_policy: str = "heuristic"

    @property
    @abstractmethod
    def boxed_content(self) -> Content: ...

    def content_with(self, changes: Sequence[Mapping[str, Any]]) -> Content:
        """The boxed content, with each of `changes` laid over it in turn."""
        boxed = self.boxed_content.model_dump(mode="json", exclude_unset=True)
        return validate(self.content_model, functools.reduce(overlay, changes, boxed))

    @abstractmethod
    def tables(self, content: Content, options: Options) -> list[Table]:
        """Every table that the options ask for, in an order that does not depend on how they were written."""

    @abstractmethod
    def compile_rules(self, content: Content, table: Table) -> Record: ...

    @abstractmethod
    def columns(self, content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
        """The game's own columns. Their names and types depend on the content alone."""

    @abstractmethod
    def guide(self, content: Content) -> Guide: ...

    def picture(self, content: Content, table: Table, state: Any) -> Picture | None:
        """None if the game has no board."""
        return None

    @abstractmethod
    def narrate(self, content: Content, table: Table, log: Iterable[Entry]) -> Iterator[str]:
        """A recorded game, line by line, in plain words."""

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        """A few single tables that differ widely, on which `lichsim check` tries a policy."""
        return [{}]

    def assumptions(self, content: Content, tables: Sequence[Table]) -> list[str]:
        """Short names of the values with no source that these tables' results rest on."""
        return []

    @abstractmethod
    def viewer(self, content: Content, table: Table) -> Viewer:
        """How plain Python policies see this table."""

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        """What `lichsim show` can list."""
        return {}

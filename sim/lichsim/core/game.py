"""The Python half of the game contract: all that batches, analysis and the command line know of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from lichsim.core.errors import InputError
from lichsim.core.knobs import Knob, every_number
from lichsim.core.overlay import Layer, overlaid

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    import pyarrow as pa

    from lichsim.core.guide import Guide
    from lichsim.core.log import Entry
    from lichsim.core.machine import Machine
    from lichsim.core.picture import Picture
    from lichsim.core.records import Record
    from lichsim.core.view import Viewer

MAX_SEATS = 8
MAX_CELLS = 100_000


def check_cell_count(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"that would be {cells:,} cells or more, and the most is {MAX_CELLS:,}. "
            "Name fewer lineups, difficulties, policies or variants."
        )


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


class Reading(NamedTuple):
    """Another reading of one or more values that are in doubt."""

    key: str
    value: str
    """What is in doubt, in words."""
    otherwise: str
    changes: Sequence[Mapping[str, Any]]
    """Empty if no other reading is known."""


class Brought(NamedTuple):
    """The content that a game's options bring with them, such as the decks that they name."""

    layers: Sequence[Layer] = ()
    keys: Mapping[str, Any] = {}
    """Options to replace the written ones, spelt so that they mean the same from the current folder."""


class OwnVariant(NamedTuple):
    """A variant that a game's options ask for."""

    changes: Mapping[str, Any]
    entrant: str
    """It is played only at the tables where this one sits."""


class Findings(NamedTuple):
    """What `lichsim check` says of a file."""

    lines: list[str]
    failures: list[str]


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
    second_opinion: str | None = None
    """A policy of another skill, which studies play beside the default one."""
    hero_table: str = "heroes"
    """The table of the content that lineups are made from."""
    entrant_table: str | None = None
    """A table of the content that holds only what players bring, so that a change to it is no change to the game."""
    games_a_row: int = 1
    """About how many games one row plays, if it is a campaign. Studies ask for that many times fewer rows."""

    @property
    @abstractmethod
    def boxed_content(self) -> Content: ...

    def content_with(self, layers: Sequence[Layer], start: Content | None = None) -> Content:
        """The boxed content, or `start`, with each layer laid over it in turn."""
        content = self.boxed_content if start is None else start
        return overlaid(content, layers, self.faults) if layers else content

    def is_sheet(self, path: Path) -> bool:
        """A file that is not TOML has the look of this game's content."""
        return False

    def layer_from(self, path: Path, source: str) -> Layer | None:
        """Of a content file that is not TOML, such as a spreadsheet. None if the game reads no such files."""
        return None

    def faults(self, content: Content) -> Iterable[str]:
        """Why a user's content is refused, though the engine could play it. Each starts with its key."""
        return ()

    def hazards(self, content: Content) -> list[str]:
        """Why some games of this content may never finish. Each starts with its key."""
        return []

    def cautions(self, content: Content) -> list[str]:
        """What whoever reads this content's results should know, as sentences."""
        return []

    def notice(self, content: Content) -> str | None:
        """What every output of this content must say. The guide repeats it."""
        return None

    def explain(self, content: Content) -> Mapping[str, str]:
        """Components and their effects in plain English, by dotted path."""
        return {}

    def defaults(self, content: Content) -> Mapping[str, Mapping[str, Any]]:
        """Return the defaults that each table took, by its dotted path, unless `explain` says them."""
        return {}

    def knobs(self, content: Content, tables: Sequence[Table]) -> list[Knob]:
        """What a study can move at these tables."""
        return every_number(content)

    def other_readings(self, content: Content, tables: Sequence[Table]) -> list[Reading]:
        """Of the values in doubt that these tables rest on."""
        return []

    def brought(self, options: Options, files: Sequence[Layer], folders: Mapping[str, Path]) -> Brought:
        """It is laid after the content `files` and before single values. `folders` says where a key's paths start."""
        return Brought()

    def own_variants(self, content: Content, options: Options) -> Mapping[str, OwnVariant]:
        return {}

    def check_file(
        self, path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]
    ) -> Findings | None:
        """Of a file that is neither TOML nor Python, under the options `keys`. None if the game reads no such files."""
        return None

    def sides(self, table: Table) -> Sequence[str]:
        """For each entrant of a competitive game, what the winner is called if it wins."""
        return table.lineup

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

    def sheets(self) -> Mapping[str, Callable[[Content], Listing]]:
        """The topics whose CSV form is another: the one that `layer_from` reads back."""
        return {}

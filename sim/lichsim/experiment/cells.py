"""Cells, the units of an experiment, and the table of rows that their games make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from lichsim.api.columns import named, seated_names
from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.queries import sides_in
from lichsim.api.scenarios import Scenario
from lichsim.constants import SEPARATOR, Outcome
from lichsim.engine.records import dtype_of
from lichsim.play.simulator import Simulator
from lichsim.store.manifest import BASE_VARIANT, CellEntry


@dataclass(frozen=True)
class Cell:
    """One scenario, played by one choice of policies, at one rate of mistakes, on one variant of the content."""

    scenario: Scenario
    policies: tuple[Policy, ...]
    """One policy for a team, or one for each entrant of a competitive game."""
    mistakes: float = 0.0
    variant: str = BASE_VARIANT
    luck: int = 0
    """Cells with the same number here meet the same dice and cards. In a plain run, all do."""

    def seed_in(self, run_seed: int) -> int:
        """Return the seed of this cell's games, in a run with this seed."""
        # That stays clear of small seeds, and of those that policies train on.
        return run_seed ^ self.luck << 20

    @property
    def policy(self) -> str:
        """The name of the cell's policy, or the names of its policies joined."""
        names = [policy.name for policy in self.policies]
        return names[0] if len(set(names)) == 1 else SEPARATOR.join(names)

    @property
    def key(self) -> str:
        """The name by which results know the cell, such as `jaina+thrall/2p/normal/expert`."""
        scenario = self.scenario
        parts = [SEPARATOR.join(scenario.lineup), f"{scenario.players}p", *scenario.axes.values(), self.policy]
        parts += [f"mistakes={self.mistakes}"] * bool(self.mistakes) + [self.variant] * (self.variant != BASE_VARIANT)
        return "/".join(parts)

    def simulator(self, game: Game, content: Any) -> Simulator:
        """Return a simulator that plays this cell's games."""
        return Simulator(game, content, self.scenario, self.policies, self.mistakes)

    def entry(self) -> CellEntry:
        """Return the cell as the manifest stores it."""
        scenario = self.scenario
        return CellEntry(
            key=self.key,
            lineup=list(scenario.lineup),
            players=scenario.players,
            axes=scenario.axes,
            settings=scenario.settings,
            policies=[policy.name for policy in self.policies],
            mistakes=self.mistakes,
            variant=self.variant,
            luck=self.luck,
        )


def cell_columns(game: Game) -> list[str]:
    """Return the names of the columns that never vary within a cell."""
    return ["cell", "lineup", "players", *game.info.axes, "policy", "mistakes", "variant"]


class Stretch(NamedTuple):
    """Consecutive games of one cell."""

    cell: Cell
    first: int
    games: int


def table_of(game: Game, content: Any, cell: Cell, first_index: int, rows: np.ndarray[Any, Any]) -> pa.Table:
    """Return the rows of consecutive games of one cell as an Arrow table."""
    return table_of_stretches(game, content, [Stretch(cell, first_index, len(rows))], rows)


def table_of_stretches(game: Game, content: Any, stretches: Sequence[Stretch], rows: np.ndarray[Any, Any]) -> pa.Table:
    """Return the rows of several stretches, which `rows` holds end to end, as one Arrow table.

    Making a table of one row takes as long as making one of hundreds, so small cells share a table.
    """
    cells, counts = [stretch.cell for stretch in stretches], [stretch.games for stretch in stretches]
    owner, starts, tally = np.repeat(np.arange(len(cells)), counts), np.cumsum(counts) - counts, rows["tally"]

    def by_cell(values: Iterable[Any], kind: pa.DataType) -> pa.Array:
        return pa.array(list(values), kind).take(owner)

    def in_seat_order(names: Sequence[Sequence[str]]) -> pa.Array:
        return seated_names(tally["order"], names, owner)

    columns = {
        "cell": by_cell((cell.key for cell in cells), pa.string()),
        "game_index": pa.array(
            np.arange(len(rows), dtype=np.int64) + ([own.first for own in stretches] - starts)[owner]
        ),
        "lineup": by_cell((SEPARATOR.join(sorted(cell.scenario.lineup)) for cell in cells), pa.string()),
        "seats": in_seat_order([cell.scenario.lineup for cell in cells]),
        "players": by_cell((cell.scenario.players for cell in cells), pa.int16()),
        **{axis: by_cell((cell.scenario.axes[axis] for cell in cells), pa.string()) for axis in game.info.axes},
        "policy": by_cell((cell.policy for cell in cells), pa.string()),
        "mistakes": by_cell((cell.mistakes for cell in cells), pa.float64()),
        "variant": by_cell((cell.variant for cell in cells), pa.string()),
        "outcome": named(rows["outcome"], [outcome.name.lower() for outcome in Outcome]),
        "won": pa.array(rows["outcome"] == Outcome.WIN),
        "turns": pa.array(rows["turns"]),
        "decisions": pa.array(rows["decisions"]),
    }
    if game.info.competitive:
        sizes = [len(cell.scenario.lineup) for cell in cells]
        winners = np.where(tally["winner"] < 0, -1, (np.cumsum(sizes) - sizes)[owner] + tally["winner"])
        columns["seat_policies"] = in_seat_order([[policy.name for policy in cell.policies] for cell in cells])
        columns["winner"] = named(winners, [side for cell in cells for side in sides_in(game, cell.scenario)])
    return pa.table(columns | game.results.columns(content, rows))


def widened(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return the table with every column of `schema`. Those that only other variants have are null."""
    if table.schema == schema:
        return table
    own = set(table.column_names)
    return pa.table(
        [table[item.name] if item.name in own else pa.nulls(len(table), item.type) for item in schema], schema=schema
    )


def schema_of(game: Game, content: Any, cell: Cell) -> pa.Schema:
    """Return the names and types of a cell's columns."""
    return table_of(game, content, cell, 0, np.zeros(0, dtype_of(game.engine.row))).schema

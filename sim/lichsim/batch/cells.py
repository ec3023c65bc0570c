"""A cell, and the table that its games make."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.core.columns import SEPARATOR, joined_names, named
from lichsim.core.game import Game, Outcome, Table
from lichsim.core.policies import Policy
from lichsim.core.records import dtype_of
from lichsim.core.simulator import Simulator
from lichsim.store.manifest import BASE_VARIANT, CellEntry


@dataclass(frozen=True)
class Cell:
    table: Table
    policies: tuple[Policy, ...]
    """One for a team, or one for each entrant."""
    mistakes: float = 0.0
    variant: str = BASE_VARIANT
    luck: int = 0
    """Cells share their luck only if they share this. In a plain run, all do."""

    def seed_in(self, run_seed: int) -> int:
        # That stays clear of small seeds, and of those that policies train on.
        return run_seed ^ self.luck << 20

    @property
    def policy(self) -> str:
        names = [policy.name for policy in self.policies]
        return names[0] if len(set(names)) == 1 else SEPARATOR.join(names)

    @property
    def key(self) -> str:
        table = self.table
        parts = [SEPARATOR.join(table.lineup), f"{table.players}p", *table.axes.values(), self.policy]
        parts += [f"mistakes={self.mistakes}"] * bool(self.mistakes) + [self.variant] * (self.variant != BASE_VARIANT)
        return "/".join(parts)

    def simulator(self, game: Game[Any, Any], content: Any) -> Simulator:
        return Simulator(game, content, self.table, self.policies, self.mistakes)

    def entry(self) -> CellEntry:
        table = self.table
        return CellEntry(
            key=self.key,
            lineup=list(table.lineup),
            players=table.players,
            axes=table.axes,
            settings=table.settings,
            policies=[policy.name for policy in self.policies],
            mistakes=self.mistakes,
            variant=self.variant,
            luck=self.luck,
        )


def cell_columns(game: Game[Any, Any]) -> list[str]:
    return ["cell", "lineup", "players", *game.axes, "policy", "mistakes", "variant"]


def table_of(game: Game[Any, Any], content: Any, cell: Cell, first_index: int, rows: np.ndarray[Any, Any]) -> pa.Table:
    def same(text: str) -> pa.Array:
        return pa.repeat(pa.scalar(text, pa.string()), len(rows))

    table, tally = cell.table, rows["tally"]
    order = tally["order"][:, : len(table.lineup)]
    columns = {
        "cell": same(cell.key),
        "game_index": pa.array(first_index + np.arange(len(rows), dtype=np.int64)),
        "lineup": same(SEPARATOR.join(sorted(table.lineup))),
        "seats": joined_names(order, table.lineup),
        "players": pa.array(np.full(len(rows), table.players, np.int16)),
        **{axis: same(table.axes[axis]) for axis in game.axes},
        "policy": same(cell.policy),
        "mistakes": pa.array(np.full(len(rows), cell.mistakes)),
        "variant": same(cell.variant),
        "outcome": named(rows["outcome"], [outcome.name.lower() for outcome in Outcome]),
        "won": pa.array(rows["outcome"] == Outcome.WIN),
        "turns": pa.array(rows["turns"]),
        "decisions": pa.array(rows["decisions"]),
    }
    if game.competitive:
        columns["seat_policies"] = joined_names(order, [policy.name for policy in cell.policies])
        columns["winner"] = named(tally["winner"], table.lineup)
    return pa.table(columns | game.columns(content, rows))


def widened(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """With nulls in the columns that only other variants have."""
    if table.schema == schema:
        return table
    own = set(table.column_names)
    return pa.table(
        [table[item.name] if item.name in own else pa.nulls(len(table), item.type) for item in schema], schema=schema
    )


def schema_of(game: Game[Any, Any], content: Any, cell: Cell) -> pa.Schema:
    return table_of(game, content, cell, 0, np.zeros(0, dtype_of(game.machine.row))).schema

"""The games of some cells, read a part at a time. What is kept of them is a few bytes a game."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lichsim.analysis.intervals import Array, wilson
from lichsim.api.metadata import GameMetadata, joined
from lichsim.constants import Outcome
from lichsim.errors import InputError
from lichsim.store.manifest import BASE_VARIANT, Manifest
from lichsim.store.parts import Part, Span

ABSENT = -1
"""In an array by game index: that game was not played, or does not count."""
UNFINISHED = 2
"""In an array of wins by game index: that game was capped, so it is neither a win nor a loss."""
ByCell = dict[int, Array]
PLAYER_COLUMNS = ["policy", "mistakes", "variant"]
"""Who played under which rules. Answers never pool over these."""
_OUTCOME_NAMES = pa.array([outcome.name.lower() for outcome in Outcome])
_WON_BY_OUTCOME = np.array(
    [*({Outcome.WIN: 1, Outcome.CAPPED: UNFINISHED}.get(outcome, 0) for outcome in Outcome), ABSENT], np.int8
)
_GAMES_A_BLOCK = 1 << 20
_PLENTY = 1000
"""Counting a cell's games stops here, since the count only serves to tell whether there are too few."""


class UnanswerableError(InputError):
    """These results lack what the question needs."""


class Dataset:
    def __init__(
        self,
        manifest: Manifest,
        parts: Sequence[Part],
        chosen: Collection[int] | None = None,
        conditions: Mapping[str, list[Any]] | None = None,
    ) -> None:
        self.manifest = manifest
        self.conditions = dict(conditions or {})
        """What the user chose the cells by."""
        self.parts = sorted(parts, key=lambda part: part.spans[0])
        self.chosen = frozenset(range(len(manifest.cells)) if chosen is None else chosen)
        self.spans = [span for part in self.parts for span in part.spans if span.cell in self.chosen]
        self.axes = list(manifest.cells[0].axes)
        self._totals: dict[str, Array] = {}

    def metadata_of(self, variant: str) -> GameMetadata:
        return self.manifest.variants[variant].guide if variant in self.manifest.variants else self.manifest.guide

    @functools.cached_property
    def metadata(self) -> GameMetadata:
        """For all the chosen cells at once."""
        variants = dict.fromkeys(self.manifest.cells[cell].variant for cell in sorted(self.chosen))
        metadata = joined([self.metadata_of(variant) for variant in variants] or [self.manifest.guide])
        for name, variant in self.manifest.variants.items():
            if variant.family == name and variant.values:
                point = [name] * (name != BASE_VARIANT) + [f"{key}={value}" for key, value in variant.values.items()]
                metadata.other_names[name] = ["+".join(point)]
        return metadata

    @functools.cached_property
    def cells(self) -> pd.DataFrame:
        """The cell columns and `games` of each cell that has any, by its number in the manifest."""
        cells = pd.DataFrame([cell.columns() for cell in self.manifest.cells])
        # The run's order is kept, so that difficulties go from easy to hard.
        for name in cells.select_dtypes(exclude="number"):
            cells[name] = pd.Categorical(cells[name], cells[name].unique(), ordered=True)
        games = pd.DataFrame(self.spans, columns=Span._fields).groupby("cell")["games"].sum()
        return cells.loc[games.index.rename(None)].assign(games=games)

    def groups(self, by: Sequence[str], cells: pd.DataFrame | None = None) -> list[tuple[dict[str, Any], pd.DataFrame]]:
        """The values and the cells of each group."""
        cells = self.cells if cells is None else cells
        if not by:
            return [({}, cells)]
        return [(dict(zip(by, key, strict=True)), group) for key, group in cells.groupby(list(by), observed=True)]

    def scan(self, columns: Sequence[str] | None, as_categories: Sequence[str] = ()) -> Iterator[tuple[Span, pa.Table]]:
        for part in self.parts:
            if any(span.cell in self.chosen for span in part.spans):
                table, start = part.read(columns, as_categories), 0
                for span in part.spans:
                    if span.cell in self.chosen:
                        yield span, table.slice(start, span.games)
                    start += span.games

    def empty_by_index(self, dtype: type) -> ByCell:
        ends = {span.cell: span.first + span.games for span in sorted(self.spans)}
        return {cell: np.full(end, ABSENT, dtype) for cell, end in ends.items()}

    def by_index(self, columns: Sequence[str], encode: Callable[[pa.Table], Array], dtype: type) -> ByCell:
        """For each cell, a number for each game index."""
        values = self.empty_by_index(dtype)
        for span, table in self.scan(columns, [name for name in columns if self.manifest.columns[name] == "string"]):
            values[span.cell][span.first : span.first + span.games] = encode(table)
        return values

    @functools.cached_property
    def outcome_counts(self) -> Array:
        """A row for each cell of the manifest, and a column for each outcome. Nothing is kept of single games."""
        counts = np.zeros(len(self.manifest.cells) * len(Outcome), np.int64)
        for part in self.parts:
            if any(span.cell in self.chosen for span in part.spans):
                cells, _, games = np.array(part.spans).T
                codes = outcome_codes(part.read(["outcome"], ["outcome"]))
                counts += np.bincount(np.repeat(cells, games) * len(Outcome) + codes, minlength=len(counts))
        return counts.reshape(-1, len(Outcome))

    @functools.cached_property
    def outcomes(self) -> ByCell:
        return self.by_index(["outcome"], outcome_codes, np.int8)

    @functools.cached_property
    def won(self) -> ByCell:
        """For each cell, by game index: 1 for a win, 0 for a loss or a draw, UNFINISHED or ABSENT."""
        return {cell: _WON_BY_OUTCOME[codes] for cell, codes in self.outcomes.items()}

    def count(self, cells: pd.DataFrame, outcome: Outcome) -> int:
        """Return how many games of these cells ended that way. A cell that is listed as two views counts once."""
        numbers = list({max(view, ~view) for view in cells.index})
        return int(self.outcome_counts[numbers, outcome].sum())

    def totals(self, column: str) -> Array:
        """Return the sum of a column of counts for each cell of the manifest. A null counts as 0."""
        if column not in self._totals:
            totals = np.zeros(len(self.manifest.cells), np.int64)
            for part in self.parts:
                cells, _, games = np.array(part.spans).T
                values = np.asarray(part.read([column])[column].fill_null(0), np.int64)
                np.add.at(totals, cells, np.add.reduceat(values, games.cumsum() - games))
            self._totals[column] = totals
        return self._totals[column]

    def rate_bounds(self, cells: pd.DataFrame) -> tuple[float, float]:
        """Return the mean win rate of these cells with every capped game lost, and with every one won."""
        counts = self.outcome_counts[cells.index]
        shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
        return float(shares[Outcome.WIN]), float(shares[Outcome.WIN] + shares[Outcome.CAPPED])

    def separate_games(self, cells: pd.DataFrame, outcome: Outcome | None = None) -> int:
        """Count the games of these cells, or those that ended one way. Games that share their luck count as one.

        A negative cell number is the second entrant's view of that cell, in which wins and losses change places.
        """
        swapped = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}
        by_luck: dict[int, list[Array]] = {}
        for view in cells.index:
            cell = max(view, ~view)
            codes = self.outcomes[cell]
            wanted = outcome if view >= 0 or outcome is None else swapped.get(outcome, outcome)
            found = np.flatnonzero(codes != ABSENT if wanted is None else codes == wanted)[:_PLENTY]
            entry = self.manifest.cells[cell]
            deal = len(entry.lineup) if self.metadata.shares_deals and entry.settings.get("seating") != "fixed" else 1
            by_luck.setdefault(entry.luck, []).append(found // deal)
        return sum(len(np.unique(np.concatenate(own))) for own in by_luck.values())

    def kinds(self, columns: Sequence[str]) -> tuple[list[tuple[Any, ...]], ByCell]:
        """The distinct values of columns that vary from game to game, and each game's place in that list."""
        places: dict[tuple[Any, ...], int] = {}

        def encode(table: pa.Table) -> Array:
            codes = np.zeros(len(table), np.int64)
            for column in table.combine_chunks().columns:
                array = column.chunk(0)
                own, distinct = pd.factorize(np.asarray(getattr(array, "indices", array)), use_na_sentinel=False)
                codes = pd.factorize(codes * len(distinct) + own)[0]
            examples = table.take(np.unique(codes, return_index=True)[1])
            plain = (column.cast(getattr(column.type, "value_type", column.type)) for column in examples.columns)
            rows = zip(*(column.to_pylist() for column in plain), strict=True)
            return np.array([places.setdefault(row, len(places)) for row in rows])[codes]

        codes = self.by_index(columns, encode, np.int32)
        return list(places), codes

    def shortfall(self) -> str | None:
        """What is missing, if the run was cut short."""
        manifest, games = self.manifest, self.cells["games"]
        if manifest.precision is None:
            planned = manifest.games * len(self.chosen)
            return f"it holds {games.sum():,} of {planned:,} games" if games.sum() < planned else None
        done = np.count_nonzero((games == manifest.games) | self.is_precise())
        return f"{done:,} of {len(self.chosen):,} cells are finished" if done < len(self.chosen) else None

    def is_precise(self) -> Array:
        """For each cell, whether it has reached the run's precision."""
        games = self.cells["games"].to_numpy()
        low, high = wilson(self.outcome_counts[self.cells.index, Outcome.WIN] / games, games)
        return np.asarray((high - low) / 2 <= (self.manifest.precision or 1) + 1e-12)

    def row(self, cell: int, index: int) -> dict[str, Any]:
        for part in self.parts:
            start = 0
            for span in part.spans:
                if span.cell == cell and span.first <= index < span.first + span.games:
                    return dict(part.read(None).slice(start + index - span.first, 1).to_pylist()[0])
                start += span.games
        most = self.manifest.games if self.manifest.precision is None else len(self.outcomes.get(cell, ()))
        if 0 <= index < most or not most:
            key = self.manifest.cells[cell].key
            raise InputError(f"game {index} of {key} has not been played yet. Run the experiment again to finish it.")
        raise InputError(f"there is no game {index}. Choose an index from 0 to {most - 1}.")


def outcome_codes(table: pa.Table) -> Array:
    column = table["outcome"].combine_chunks()
    if isinstance(column, pa.DictionaryArray):
        return np.asarray(np.asarray(pc.index_in(column.dictionary, _OUTCOME_NAMES))[np.asarray(column.indices)])
    return np.asarray(pc.index_in(column, _OUTCOME_NAMES))


def only(values: Array, counted: Array) -> Array:
    """Return the values by game index, with those that do not count made ABSENT."""
    return np.asarray((values.astype(np.int8) + 1) * counted + ABSENT, np.int8)


def blocks(arrays: Sequence[Array], deal: int = 1) -> Iterator[Array]:
    """Arrays by game index as the rows of a matrix, a stretch of whole deals at a time."""
    width, end = (-(-games // deal) * deal for games in (max(64, _GAMES_A_BLOCK // len(arrays)), max(map(len, arrays))))
    for start in range(0, end, width):
        block = np.full((len(arrays), min(width, end - start)), ABSENT, arrays[0].dtype)
        for row, array in zip(block, arrays, strict=True):
            stretch = array[start : start + width]
            row[: len(stretch)] = stretch
        yield block


def plain(table: pd.DataFrame | Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A table as users get it, with no categories."""
    table = pd.DataFrame(table).reset_index(drop=True)
    return table.astype({name: table[name].cat.categories.dtype for name in table.select_dtypes("category")})

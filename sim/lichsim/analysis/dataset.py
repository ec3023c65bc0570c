"""Reads the games of some cells, one stored part at a time, and keeps only a few bytes of each game."""

import copy
import functools
import itertools
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lichsim.analysis.metrics import WIN_RATE, Metric
from lichsim.analysis.statistics.intervals import Array, wilson
from lichsim.analysis.statistics.series import ABSENT, UNFINISHED, blank_for
from lichsim.api.metadata import GameMetadata, joined
from lichsim.constants import Outcome
from lichsim.errors import InputError
from lichsim.store.manifest import BASE_VARIANT, Manifest
from lichsim.store.parts import Part, Span

ByCell = dict[int, Array]
PLAYER_COLUMNS = ["policy", "mistakes", "variant"]
"""The cell columns that say who played under which rules. No answer pools games that differ in these."""
_OUTCOME_NAMES = pa.array([outcome.name.lower() for outcome in Outcome])
_WON_BY_OUTCOME = np.array(
    [*({Outcome.WIN: 1, Outcome.CAPPED: UNFINISHED}.get(outcome, 0) for outcome in Outcome), ABSENT], np.int8
)
_PLENTY = 1000
"""Counting a cell's games stops here, since the count only serves to tell whether there are too few."""


class UnanswerableError(InputError):
    """These results lack what the question needs."""


class Dataset:
    """The games of the chosen cells of one run. A cell is one scenario, played by one policy under one variant."""

    def __init__(
        self,
        manifest: Manifest,
        parts: Sequence[Part],
        chosen: Collection[int] | None = None,
        conditions: Mapping[str, list[Any]] | None = None,
    ) -> None:
        self.manifest = manifest
        self.conditions = dict(conditions or {})
        """The column values by which the user chose the cells."""
        self.parts = sorted(parts, key=lambda part: part.spans[0])
        self.chosen = frozenset(range(len(manifest.cells)) if chosen is None else chosen)
        self.spans = [span for part in self.parts for span in part.spans if span.cell in self.chosen]
        self.axes = list(manifest.cells[0].axes)
        self._totals: dict[str, tuple[Array, set[int]]] = {}
        """The sums of some columns so far, each with the numbers of the parts that are in it."""
        self.metric = WIN_RATE
        """What `measured` holds."""

    def measuring(self, metric: Metric) -> "Dataset":
        """Return the same games, for comparisons of this metric."""
        if metric == self.metric:
            return self
        other = copy.copy(self)
        other.metric = metric
        vars(other).pop("measured", None)
        return other

    def metadata_of(self, variant: str) -> GameMetadata:
        """Return the game's metadata under one variant."""
        return self.manifest.variants[variant].guide if variant in self.manifest.variants else self.manifest.guide

    @functools.cached_property
    def metadata(self) -> GameMetadata:
        """The game's metadata, joined over the variants of all the chosen cells."""
        variants = dict.fromkeys(self.manifest.cells[cell].variant for cell in sorted(self.chosen))
        metadata = joined([self.metadata_of(variant) for variant in variants] or [self.manifest.guide])
        for name, variant in self.manifest.variants.items():
            if variant.family == name and variant.values:
                point = [f"{key}={value}" for key, value in variant.values.items()]
                metadata.other_names[name] = ["+".join(point if name == BASE_VARIANT else [name, *point])]
        return metadata

    @functools.cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each chosen cell that has games, with its cell columns and `games`, indexed by cell number."""
        cells = pd.DataFrame([cell.columns() for cell in self.manifest.cells])
        # The run's order is kept, so that difficulties go from easy to hard.
        for name in cells.select_dtypes(exclude="number"):
            cells[name] = pd.Categorical(cells[name], cells[name].unique(), ordered=True)
        games = pd.DataFrame(self.spans, columns=Span._fields).groupby("cell")["games"].sum()
        return cells.loc[games.index.rename(None)].assign(games=games)

    @property
    def is_competitive(self) -> bool:
        """Whether the players of this game play against each other."""
        return "winner" in self.manifest.columns

    def varies(self, column: str) -> bool:
        """Return whether the cells differ in a cell column."""
        return bool(self.cells[column].nunique() > 1)

    def groups(self, by: Sequence[str], cells: pd.DataFrame | None = None) -> list[tuple[dict[str, Any], pd.DataFrame]]:
        """Split the cells by some columns, and return each group's values and its cells."""
        cells = self.cells if cells is None else cells
        if not by:
            return [({}, cells)]
        return [(dict(zip(by, key, strict=True)), group) for key, group in cells.groupby(list(by), observed=True)]

    def _tables(self, columns: Sequence[str] | None, as_categories: Sequence[str]) -> Iterator[tuple[Part, pa.Table]]:
        """Yield each part that holds games of a chosen cell, with its rows. The next few are read meanwhile."""
        wanted = [part for part in self.parts if any(span.cell in self.chosen for span in part.spans)]
        with ThreadPoolExecutor(1) as reader:
            readings = (reader.submit(part.read, columns, as_categories) for part in wanted)
            ahead = deque(itertools.islice(readings, 2))
            for part in wanted:
                ahead.extend(itertools.islice(readings, 1))
                yield part, ahead.popleft().result()
        pa.default_memory_pool().release_unused()  # Arrow would keep what the reader has freed.

    def _stretches_in(self, part: Part) -> Iterator[tuple[Span, slice]]:
        """Yield each of a part's spans of a chosen cell, with the rows that hold it."""
        start = 0
        for span in part.spans:
            if span.cell in self.chosen:
                yield span, slice(start, start + span.games)
            start += span.games

    def scan(self, columns: Sequence[str] | None, as_categories: Sequence[str] = ()) -> Iterator[tuple[Span, pa.Table]]:
        """Yield each stored stretch of a chosen cell's games, with these columns or, given None, with all."""
        for part, table in self._tables(columns, as_categories):
            for span, rows in self._stretches_in(part):
                yield span, table[rows]

    def texts_among(self, columns: Iterable[str]) -> list[str]:
        """Return those of some columns that hold text, which is best read as categories."""
        return [name for name in columns if self.manifest.columns[name] == "string"]

    def empty_by_index(self, dtype: type) -> ByCell:
        """Return a series for each cell, long enough for its games and filled with ABSENT."""
        ends = {span.cell: span.first + span.games for span in sorted(self.spans)}
        return {cell: np.full(end, blank_for(np.zeros(0, dtype)), dtype) for cell, end in ends.items()}

    def by_index(self, columns: Sequence[str], encode: Callable[[pa.Table], Array], dtype: type) -> ByCell:
        """Return a series for each cell, of the numbers that `encode` makes from these columns.

        All the series start as `dtype`, and grow wider if `encode` returns a wider type.
        """
        values = self.empty_by_index(dtype)
        for part, table in self._tables(columns, self.texts_among(columns)):
            stretches = list(self._stretches_in(part))
            if len(stretches) < len(part.spans):
                table = pa.concat_tables(table[rows] for _, rows in stretches)
            codes, start = encode(table), 0
            if not np.can_cast(codes.dtype, dtype):
                dtype = codes.dtype.type
                for cell in values:
                    values[cell] = values[cell].astype(dtype)
            for span, _ in stretches:
                values[span.cell][span.first : span.end], start = codes[start : start + span.games], start + span.games
        return values

    @functools.cached_property
    def outcome_counts(self) -> Array:
        """The numbers of games, with a row for each cell of the manifest and a column for each outcome."""
        counts = np.zeros((len(self.manifest.cells), len(Outcome)), np.int64)
        for cell, codes in self.outcomes.items():
            counts[cell] = [np.count_nonzero(codes == outcome) for outcome in map(int, Outcome)]
        return counts

    @functools.cached_property
    def outcomes(self) -> ByCell:
        """A series of outcomes for each cell."""
        return self.by_index(["outcome"], lambda table: outcome_codes(table).astype(np.int8), np.int8)

    @functools.cached_property
    def won(self) -> ByCell:
        """A series for each cell, which holds 1 for a win, 0 for a loss or a draw, UNFINISHED or ABSENT."""
        return {cell: wins_in(codes) for cell, codes in self.outcomes.items()}

    @functools.cached_property
    def measured(self) -> ByCell:
        """A series for each cell: of wins, or of the values of the metric's column."""
        if self.metric.is_win_rate:
            return self.won
        return self.by_index([self.metric.column], lambda table: series_of(table, self.metric), np.float32)

    def count(self, cells: pd.DataFrame, outcome: Outcome) -> int:
        """Return how many games of these cells ended that way. A cell that is listed as two views counts once."""
        numbers = list({max(view, ~view) for view in cells.index})
        return int(self.outcome_counts[numbers, outcome].sum())

    def totals(self, column: str) -> Array:
        """Return the sum of a column of counts for each cell of the manifest. A null counts as 0."""
        *_, totals = self.growing_totals(column, range(len(self.manifest.cells)))
        return totals

    def growing_totals(self, column: str, cells: Collection[int]) -> Iterator[Array]:
        """Yield what `totals` has come to after each part, until it is complete for these cells.

        A caller that needs to know only whether a sum is large can stop early.
        """
        totals, counted = self._totals.setdefault(column, (np.zeros(len(self.manifest.cells), np.int64), set()))
        yield totals
        for number in sorted({number for cell in cells for number in self._parts_by_cell.get(cell, ())} - counted):
            owners, _, games = np.array(self.parts[number].spans).T
            values = np.asarray(self.parts[number].read([column])[column].fill_null(0), np.int64)
            np.add.at(totals, owners, np.add.reduceat(values, games.cumsum() - games))
            counted.add(number)
            yield totals

    @functools.cached_property
    def _parts_by_cell(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, part in enumerate(self.parts):
            for span in part.spans:
                numbers.setdefault(span.cell, []).append(number)
        return numbers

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
            for stretch in (codes[: 8 * _PLENTY], codes):
                found = np.flatnonzero(stretch != ABSENT if wanted is None else stretch == int(wanted))[:_PLENTY]
                if len(found) == _PLENTY:
                    break
            entry = self.manifest.cells[cell]
            deal = len(entry.lineup) if self.metadata.shares_deals and entry.settings.get("seating") != "fixed" else 1
            by_luck.setdefault(entry.luck, []).append(found // deal)
        return sum(len(np.unique(np.concatenate(deals))) for deals in by_luck.values())

    def kinds(self, columns: Sequence[str]) -> tuple[list[tuple[Any, ...]], ByCell]:
        """Return the distinct values of some columns, and a series for each cell of its games' places in that list."""
        places: dict[tuple[Any, ...], int] = {}

        def encode(table: pa.Table) -> Array:
            codes, count = np.zeros(len(table), np.intp), 1
            for column in table.combine_chunks().columns:
                own, distinct = _numbered(column.chunk(0))
                if count > 1:
                    own, pairs = pd.factorize(codes * distinct + own)
                codes, count = own, len(pairs) if count > 1 else distinct
            # Each kind that occurs is looked up by its first row, and they are listed in the order of those rows.
            first_rows = np.full(count, len(table))
            first_rows[codes[::-1]] = np.arange(len(table))[::-1]
            found = np.argsort(first_rows)[: np.count_nonzero(first_rows < len(table))]
            examples = table.take(first_rows[found])
            plain = (column.cast(getattr(column.type, "value_type", column.type)) for column in examples.columns)
            rows = zip(*(column.to_pylist() for column in plain), strict=True)
            numbers = np.zeros(count, np.int32)
            numbers[found] = [places.setdefault(row, len(places)) for row in rows]
            return numbers.astype(np.min_scalar_type(-1 - len(places)))[codes]

        codes = self.by_index(columns, encode, np.int8)
        return list(places), codes

    def shortfall(self) -> str | None:
        """Return a clause that says what is missing if the run was cut short, or None if it is complete."""
        manifest, games = self.manifest, self.cells["games"]
        if manifest.precision is None:
            planned = sum(games for cell, games in enumerate(manifest.planned_games()) if cell in self.chosen)
            return f"it holds {games.sum():,} of {planned:,} games" if games.sum() < planned else None
        done = np.count_nonzero((games == manifest.games) | self.is_precise())
        return f"{done:,} of {len(self.chosen):,} cells are finished" if done < len(self.chosen) else None

    def is_precise(self) -> Array:
        """Return, for each cell, whether its interval is as narrow as the run's precision asks."""
        games = self.cells["games"].to_numpy()
        low, high = wilson(self.outcome_counts[self.cells.index, Outcome.WIN] / games, games)
        return np.asarray((high - low) / 2 <= (self.manifest.precision or 1) + 1e-12)

    def row(self, cell: int, index: int) -> dict[str, Any]:
        """Return the stored row of one game, or raise InputError if there is none."""
        for part in self.parts:
            start = 0
            for span in part.spans:
                if span.cell == cell and span.first <= index < span.first + span.games:
                    return dict(part.read(None).slice(start + index - span.first, 1).to_pylist()[0])
                start += span.games
        most = len(self.outcomes.get(cell, ())) if self.manifest.precision else self.manifest.planned_games()[cell]
        if 0 <= index < most or not most:
            key = self.manifest.cells[cell].key
            raise InputError(f"game {index} of {key} has not been played yet. Run the experiment again to finish it.")
        raise InputError(f"there is no game {index}. Choose an index from 0 to {most - 1}.")


def _numbered(array: pa.Array) -> tuple[Array, int]:
    """Return a number for each value of a column, which is the same for equal values, and a bound on those numbers."""
    if not isinstance(array, pa.DictionaryArray):
        array = array.dictionary_encode()
    return np.asarray(array.indices.fill_null(len(array.dictionary)), np.intp), len(array.dictionary) + 1


def outcome_codes(table: pa.Table) -> Array:
    """Return the `Outcome` of each game in a table, as numbers."""
    column = table["outcome"].combine_chunks()
    if isinstance(column, pa.DictionaryArray):
        return np.asarray(pc.index_in(column.dictionary, _OUTCOME_NAMES)).take(np.asarray(column.indices))
    return np.asarray(pc.index_in(column, _OUTCOME_NAMES))


def wins_in(codes: Array) -> Array:
    """Return a series of outcomes as one that holds 1 for a win, 0 for a loss or a draw, UNFINISHED or ABSENT."""
    return np.asarray(_WON_BY_OUTCOME[codes])


def series_of(table: pa.Table, metric: Metric) -> Array:
    """Return what a metric measures in each game of a table, as a series. A null becomes NaN."""
    if metric.is_win_rate:
        return wins_in(outcome_codes(table))
    return np.asarray(table[metric.column].cast(pa.float32(), safe=False))


def plain(table: pd.DataFrame | Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """Return a table as users get it, with a fresh index and no categorical columns."""
    table = pd.DataFrame(table).reset_index(drop=True)
    return table.astype({name: table[name].cat.categories.dtype for name in table.select_dtypes("category")})

"""The results of a run."""

import functools
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lichsim.analysis.summary import NEEDED_COLUMNS, summarise
from lichsim.core.errors import InputError
from lichsim.core.inputs import split_list
from lichsim.core.names import match_each
from lichsim.store.manifest import Manifest, read_manifest
from lichsim.store.parts import Part, find_parts

logger = logging.getLogger("lichsim")


class Results:
    """What `run` and `load` return."""

    def __init__(self, manifest: Manifest, parts: Sequence[Part], folder: Path | None) -> None:
        self._manifest = manifest
        self._parts = sorted(parts, key=lambda part: part.spans[0])
        self.folder = folder
        """Where the results are stored, or None if they are only in memory."""

    def __repr__(self) -> str:
        where = "in memory" if self.folder is None else f"in {self.folder}"
        return f"<Results: {self._count:,} games of {self._manifest.game}, {len(self._manifest.cells)} cells, {where}>"

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """One row a game, by cell and game index."""
        games: pd.DataFrame = pa.concat_tables(part.read(None) for part in self._parts).to_pandas()
        if self._is_interleaved:
            place = {cell.key: number for number, cell in enumerate(self._manifest.cells)}
            games = games.assign(_cell=games["cell"].map(place)).sort_values(["_cell", "game_index"], ignore_index=True)
            del games["_cell"]
        return games

    def summary(self, by: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Games, wins, and the win rate with its 95% interval: for each cell, or for each value of the columns `by`."""
        manifest = self._manifest
        groupable = [name for name, kind in manifest.columns.items() if not kind.startswith("list")]
        columns = match_each(split_list(by), groupable, "column to group by") if by else manifest.cell_columns
        needed = list(dict.fromkeys([*(columns or manifest.cell_columns), *NEEDED_COLUMNS]))
        texts = [name for name in needed if manifest.columns[name] == "string"]
        games: pd.DataFrame = pa.concat_tables(part.read(needed, texts) for part in self._parts).to_pandas()
        for name in texts:
            # A cell's own columns keep the run's order, so that difficulties go from easy to hard.
            values = games[name].unique() if name in manifest.cell_columns else sorted(games[name].cat.categories)
            games[name] = games[name].cat.set_categories(list(values), ordered=True)
        summary = summarise(games, columns or manifest.cell_columns)
        return summary.astype({name: summary[name].cat.categories.dtype for name in texts if name in summary})

    @property
    def _count(self) -> int:
        return sum(span.games for part in self._parts for span in part.spans)

    @property
    def _is_interleaved(self) -> bool:
        """A part that filled gaps left by an interrupted run can straddle other parts."""
        spans = [span for part in self._parts for span in part.spans]
        return spans != sorted(spans)

    def _row(self, cell: int, index: int) -> dict[str, Any]:
        key = self._manifest.cells[cell].key
        for part in self._parts:
            if any(span.cell == cell and span.first <= index < span.first + span.games for span in part.spans):
                rows = part.read(None).filter((pc.field("cell") == key) & (pc.field("game_index") == index))
                return dict(rows.to_pylist()[0])
        if 0 <= index < self._manifest.games:
            raise InputError(f"game {index} of {key} has not been played yet. Run the experiment again to finish it.")
        raise InputError(f"there is no game {index}. Choose an index from 0 to {self._manifest.games - 1}.")


def load(folder: str | os.PathLike[str]) -> Results:
    """Open a result folder."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    results = Results(manifest, find_parts(path, manifest.run_id()), path)
    planned = manifest.games * len(manifest.cells)
    if results._count == 0:
        raise InputError(f"{path} holds no games yet. Run the experiment again to play them.")
    if results._count < planned:
        logger.warning("%s is partial: it holds %s of %s games.", path, f"{results._count:,}", f"{planned:,}")
    return results

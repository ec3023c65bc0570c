"""Parquet parts. Each says which run it belongs to and which games it holds."""

import io
import itertools
import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lichsim.core.errors import InputError

GAMES_FOLDER = "games"
_METADATA_KEY = "lichsim"


class Span(NamedTuple):
    """Consecutive games of one cell."""

    cell: int
    first: int
    games: int


class Part(NamedTuple):
    spans: Sequence[Span]
    source: Path | bytes

    @property
    def name(self) -> str:
        """Names sort as the rows do: by cell, then by game index."""
        return f"part-{self.spans[0].cell:06}-{self.spans[0].first:012}.parquet"

    def read(self, columns: Sequence[str] | None, as_categories: Sequence[str] = ()) -> pa.Table:
        source = self.source if isinstance(self.source, Path) else pa.BufferReader(self.source)
        try:
            with pq.ParquetFile(source, read_dictionary=as_categories, page_checksum_verification=True) as file:
                return file.read(columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise _damaged(self.source if isinstance(self.source, Path) else Path(self.name)) from None


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or is not a part of this run. Move it out of the folder.")


def encode_part(run_id: str, spans: Sequence[Span], table: pa.Table) -> Part:
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, table.schema, compression="zstd", write_page_checksum=True) as writer:
        writer.write_table(table)
        # Parquet's own checksums speak only for the columns that are read.
        label = {"run": run_id, "spans": spans, "bytes": sink.tell(), "crc": zlib.crc32(sink.getvalue())}
        writer.add_key_value_metadata({_METADATA_KEY: json.dumps(label)})
    return Part(spans, sink.getvalue())


def find_parts(folder: Path, run_id: str) -> list[Part]:
    """Every part of a result folder, in order. Readers would merge any other file, so one is an error."""
    parts = []
    for path in sorted((folder / GAMES_FOLDER).glob("[!._]*")):
        try:
            label = json.loads(pq.read_metadata(path).metadata[_METADATA_KEY.encode()])
            is_whole = zlib.crc32(path.read_bytes()[: label["bytes"]]) == label["crc"]
        except (OSError, KeyError, TypeError, ValueError, pa.ArrowException):
            raise _damaged(path) from None
        part = Part([Span(*span) for span in label["spans"]], path)
        if not is_whole or label["run"] != run_id or part.name != path.name:
            raise _damaged(path)
        parts.append(part)
    located = sorted((span, str(part.source)) for part in parts for span in part.spans)
    for (before, _), (after, source) in itertools.pairwise(located):
        if before.cell == after.cell and before.first + before.games > after.first:
            raise InputError(f"{source} repeats games of another part. Move it out of the folder.")
    return parts


def missing_spans(parts: Iterable[Part], wanted: Sequence[int]) -> list[Span]:
    """What is left to play of the first `wanted[cell]` games of each cell."""
    played = [span for part in parts for span in part.spans if span.first < wanted[span.cell]]
    missing, next_index = [], [0] * len(wanted)
    for span in sorted([*played, *(Span(cell, games, 0) for cell, games in enumerate(wanted))]):
        if span.first > next_index[span.cell]:
            missing.append(Span(span.cell, next_index[span.cell], span.first - next_index[span.cell]))
        next_index[span.cell] = span.first + span.games
    return missing

"""The parquet files of a result folder, which are called parts. Each says which run and which games it holds."""

import contextlib
import io
import itertools
import json
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lichsim.errors import InputError
from lichsim.store.clutter import files_in

GAMES_FOLDER = "games"
SPARE_FOLDER = "spare"
"""The folder for games that were played but count in no answer, such as those of a stopped extension."""
_METADATA_KEY = "lichsim"
_NAME = re.compile(r"part-\d+-\d+\.parquet")


class Span(NamedTuple):
    """Consecutive games of one cell."""

    cell: int
    first: int
    games: int

    @property
    def end(self) -> int:
        """The index after the span's last game."""
        return self.first + self.games


class Part(NamedTuple):
    """Some games of a run, in a parquet file or still in memory."""

    spans: Sequence[Span]
    source: Path | bytes

    @property
    def name(self) -> str:
        """The part's file name. Names sort as the rows do: by cell, then by game index."""
        return f"part-{self.spans[0].cell:06}-{self.spans[0].first:012}.parquet"

    def lies_within(self, wanted: Sequence[int]) -> bool:
        """Return whether all its games are among the first `wanted[cell]` of their cells."""
        return all(span.end <= wanted[span.cell] for span in self.spans)

    def read(self, columns: Sequence[str] | None, as_categories: Sequence[str] = ()) -> pa.Table:
        """Return these columns, or with None all of them. Raises InputError if the part is damaged."""
        source = self.source if isinstance(self.source, Path) else pa.BufferReader(self.source)
        try:
            with pq.ParquetFile(source, read_dictionary=as_categories, page_checksum_verification=True) as file:
                return file.read(columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise _damaged(self.source if isinstance(self.source, Path) else Path(self.name)) from None


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Run the experiment again to replace it, or move it out of the folder.")


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not a part of this run. Move it out of the folder.")


def _shape(spans: Sequence[Span], columns: Sequence[str]) -> int:
    """Return a checksum of the spans and the column names, which lie in the footer, beyond the main checksum."""
    return zlib.crc32(json.dumps([spans, columns]).encode())


def encode_part(run_id: str, spans: Sequence[Span], table: pa.Table) -> Part:
    """Return the rows as a part in memory, labelled with its run, its games and checksums."""
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, table.schema, compression="zstd", write_page_checksum=True) as writer:
        writer.write_table(table)
        # Parquet's own checksums speak only for the columns that are read.
        label = {"run": run_id, "spans": spans, "bytes": sink.tell(), "crc": zlib.crc32(sink.getvalue())}
        label["shape"] = _shape(spans, table.column_names)
        writer.add_key_value_metadata({_METADATA_KEY: json.dumps(label)})
    return Part(spans, sink.getvalue())


def _part_in(path: Path, run_id: str) -> Part | None:
    """Return the part in a file, or None if it is damaged. Raises InputError if the file is not from this run."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    try:
        footer = pq.read_metadata(pa.BufferReader(data))
        metadata = footer.metadata or {}
        if _METADATA_KEY.encode() not in metadata:
            raise _foreign(path)
        label = json.loads(metadata[_METADATA_KEY.encode()])
        part = Part([Span(*map(int, span)) for span in label["spans"]], path)
        if label["run"] != run_id or (part.name != path.name and path.parent.name != SPARE_FOLDER):
            raise _foreign(path)
        # `footer.schema` makes a reference cycle, which would keep 100 kB a part until garbage is next collected.
        shape = _shape(part.spans, pq.ParquetSchema(footer).to_arrow_schema().names)
        is_whole = zlib.crc32(data[: label["bytes"]]) == label["crc"] and label.get("shape", shape) == shape
        return part if is_whole and sum(span.games for span in part.spans) == footer.num_rows else None
    except InputError:
        raise
    except (OSError, LookupError, TypeError, ValueError, pa.ArrowException):
        if not _NAME.fullmatch(path.name):
            raise _foreign(path) from None
        return None


def find_parts(folder: Path, run_id: str, set_aside: Callable[[Path], None] | None = None) -> list[Part]:
    """Return every part of a result folder, in order.

    Raises InputError for any other file among them, since parquet readers would merge it in. A damaged part is handed
    to `set_aside` if that is given, and is otherwise an error too.
    """
    parts = []
    for path in files_in(folder / GAMES_FOLDER):
        if path.name.startswith("_"):
            continue  # Parquet readers skip such files too.
        if part := _part_in(path, run_id):
            parts.append(part)
        elif set_aside:
            set_aside(path)
        else:
            raise _damaged(path)
    located = sorted((span, str(part.source)) for part in parts for span in part.spans)
    for (before, _), (after, source) in itertools.pairwise(located):
        if before.cell == after.cell and before.end > after.first:
            raise InputError(f"{source} repeats games of another part. Move it out of the folder.")
    return parts


def find_spare_parts(folder: Path, run_id: str) -> list[Part]:
    """Return the run's undamaged spare parts, in order. They may overlap each other and the folder's other parts."""
    parts = []
    for path in files_in(folder / SPARE_FOLDER):
        with contextlib.suppress(InputError):
            if part := _part_in(path, run_id):
                parts.append(part)
    return sorted(parts, key=lambda part: part.spans[0])


def cut_part(part: Part, run_id: str, spans: Sequence[Span]) -> Part:
    """Return a new part with only these games, each span of which lies within one of `part`'s."""
    table, pieces, start = part.read(None).replace_schema_metadata(), [], 0
    for own in part.spans:
        inside = (span for span in spans if span.cell == own.cell and own.first <= span.first < own.end)
        pieces += [table.slice(start + span.first - own.first, span.games) for span in inside]
        start += own.games
    return encode_part(run_id, spans, pa.concat_tables(pieces))


def missing_spans(parts: Iterable[Part], wanted: Sequence[int]) -> list[Span]:
    """Return the games that are still to be played, of the first `wanted[cell]` of each cell."""
    played = [span for part in parts for span in part.spans if span.first < wanted[span.cell]]
    missing, next_index = [], [0] * len(wanted)
    for span in sorted([*played, *(Span(cell, games, 0) for cell, games in enumerate(wanted))]):
        if span.first > next_index[span.cell]:
            missing.append(Span(span.cell, next_index[span.cell], span.first - next_index[span.cell]))
        next_index[span.cell] = span.end
    return missing

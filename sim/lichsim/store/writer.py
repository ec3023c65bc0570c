"""Writes a result folder, without ever overwriting or mixing results."""

import collections
import contextlib
import functools
import logging
import os
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from lichsim.errors import InputError, RunError
from lichsim.store.manifest import MANIFEST_NAME, Manifest
from lichsim.store.parts import (
    GAMES_FOLDER,
    SPARE_FOLDER,
    Part,
    Span,
    cut_part,
    find_parts,
    find_spare_parts,
    missing_spans,
)
from lichsim.text import setting

logger = logging.getLogger("lichsim")
DAMAGED_FOLDER = "damaged"
_LOCK_NAME = ".lock"
_UNFINISHED_NAME = ".unfinished"


def unwritable(folder: Path, error: OSError) -> InputError:
    """Return the error for a folder that cannot be written to."""
    return InputError(
        f"cannot write to {folder}: {error.strerror or error}. Choose another folder for {setting('out')}."
    )


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written to or made, and change nothing."""
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise unwritable(folder, error) from None


def _set_aside(part: Path) -> None:
    """Move a damaged part out of the way, so that its games are played again."""
    aside = part.parents[1] / DAMAGED_FOLDER / f"{part.name}.{uuid.uuid4().hex[:8]}"
    try:
        aside.parent.mkdir(exist_ok=True)
        part.rename(aside)
    except OSError as error:
        raise unwritable(part.parents[1], error) from None
    logger.warning("%s is damaged. It is now in %s, and its games are played again.", part, aside.parent)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Make the folder if need be, and keep other runs out of it. Yields False if another run is writing to it."""
    lock, is_new = FileLock(folder / _LOCK_NAME, blocking=False), not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(Timeout):
            lock.acquire()
    except OSError as error:
        raise unwritable(folder, error) from None
    try:
        yield lock.is_locked
    finally:
        # A run that failed before its first part leaves no empty folder behind.
        if is_new and lock.is_locked and not (folder / MANIFEST_NAME).exists():
            with contextlib.suppress(OSError):
                (folder / _LOCK_NAME).unlink()
                folder.rmdir()
        lock.release()


class Writer:
    """Adds a run's games to a folder that is `locked`.

    Readers see only the manifest and `games/`. Every step here is one rename, so a run may be killed at any point.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest, self._run_id = folder, manifest, manifest.run_id()
        self.parts = find_parts(folder, self._run_id, _set_aside)
        """The games that the run has so far. The methods change this list in place."""
        self._is_extending = False
        self._used_spare_parts = False

    def extend(self) -> None:
        """Keep new games in `spare/` until `finish`, so that the finished run in the folder stays as it is."""
        self._is_extending = True

    def replan(self, wanted: Sequence[int]) -> None:
        """Take over from an unfinished run. Its games beyond the first `wanted[cell]` of each cell become spare."""
        kept = []
        for part in self.parts:
            if part.lies_within(wanted):
                kept.append(part)
            else:
                self._move(part, self._spare_path(part))
        if moved := sum(span.games for part in self.parts if not part.lies_within(wanted) for span in part.spans):
            note = "%s games of the larger run that was begun here now wait in spare/. Its command takes them back."
            logger.warning(note, f"{moved:,}")
        self.parts[:] = kept
        self._write_manifest()

    def ask_for_more(self, manifest: Manifest) -> None:
        """Store a study's plan for its next round, so that a folder which is left in mid-round reads as unfinished."""
        self.manifest = manifest
        self._write_manifest()

    def add(self, part: Part) -> None:
        """Store a part that is in memory, or take in a spare one."""
        # A run that fails before its first part leaves no manifest, so the mended run can use the same folder.
        if not (self.folder / MANIFEST_NAME).exists():
            self._write_manifest()
        if isinstance(part.source, Path):
            self.parts.append(part if self._is_extending else self._move_to_games(part))
        elif self._is_extending:
            _write_whole(self.folder, path := self._spare_path(part), part.source)
            self.parts.append(Part(part.spans, path))
        else:
            self.parts.append(save_part(self.folder, part))

    def use_spare_games(self, wanted: Sequence[int]) -> None:
        """Take from `spare/` whatever it has of the missing games among the first `wanted[cell]` of each cell."""
        gaps: dict[int, list[Span]] = collections.defaultdict(list)
        for gap in missing_spans(self.parts, wanted):
            gaps[gap.cell].append(gap)
        for part in self._spare_parts if gaps else ():
            if useful := [found for span in part.spans for found in _fill(gaps[span.cell], span)]:
                self.add(part if useful == part.spans else cut_part(part, self._run_id, useful))
                self._used_spare_parts = True

    def finish(self, wanted: Sequence[int]) -> None:
        """Make the run, which now has the first `wanted[cell]` games of each cell, the one that readers see."""
        if self._is_extending:
            self._write_manifest()
            self.parts[:] = map(self._move_to_games, self.parts)
        for part in self._spare_parts if self._used_spare_parts else ():
            if isinstance(part.source, Path) and part.lies_within(wanted):
                with contextlib.suppress(OSError):
                    part.source.unlink()
        with contextlib.suppress(OSError):
            (self.folder / SPARE_FOLDER).rmdir()  # This works only if it is empty.

    @functools.cached_property
    def _spare_parts(self) -> list[Part]:
        return find_spare_parts(self.folder, self._run_id)

    def _write_manifest(self) -> None:
        _write_whole(self.folder, self.folder / MANIFEST_NAME, self.manifest.model_dump_json(indent=1).encode())

    def _spare_path(self, part: Part) -> Path:
        """Spare parts can begin with the same game, so each gets a name of its own."""
        return self.folder / SPARE_FOLDER / part.name.replace(".", f"-{uuid.uuid4().hex[:8]}.")

    def _move_to_games(self, part: Part) -> Part:
        return self._move(part, self.folder / GAMES_FOLDER / part.name)

    def _move(self, part: Part, path: Path) -> Part:
        assert isinstance(part.source, Path)
        try:
            if part.source != path:
                path.parent.mkdir(exist_ok=True)
                part.source.rename(path)
        except OSError as error:
            raise _cannot_write(path, error) from None
        return Part(part.spans, path)


def _fill(gaps: list[Span], span: Span) -> list[Span]:
    """Remove the games of `span` from the gaps of its cell, and return the ones that were removed."""
    filled, left = [], []
    for gap in gaps:
        first, end = max(gap.first, span.first), min(gap.end, span.end)
        if first < end:
            filled.append(Span(gap.cell, first, end - first))
            left += [Span(gap.cell, gap.first, first - gap.first), Span(gap.cell, end, gap.end - end)]
        else:
            left.append(gap)
    gaps[:] = [gap for gap in left if gap.games]
    return filled


def _cannot_write(path: Path, error: OSError) -> RunError:
    return RunError(f"cannot write {path}: {error.strerror}. Finished parts are kept; run again to go on.")


def save_part(folder: Path, part: Part) -> Part:
    """Write a part from memory into the folder, and return it as a stored one."""
    assert isinstance(part.source, bytes)
    path = folder / GAMES_FOLDER / part.name
    _write_whole(folder, path, part.source)
    return Part(part.spans, path)


def _write_whole(folder: Path, path: Path, data: bytes) -> None:
    """Write a file so that it appears complete or not at all."""
    unfinished = folder / _UNFINISHED_NAME
    try:
        path.parent.mkdir(exist_ok=True)
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            unfinished.unlink()
        raise _cannot_write(path, error) from None

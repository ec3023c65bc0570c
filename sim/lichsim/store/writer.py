"""Writing a result folder, without ever overwriting or mixing results."""

import contextlib
import itertools
import logging
import os
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from lichsim.core.errors import InputError, RunError
from lichsim.store.manifest import MANIFEST_NAME, Manifest, read_manifest
from lichsim.store.parts import GAMES_FOLDER, Part, find_parts

logger = logging.getLogger("lichsim")
DAMAGED_FOLDER = "damaged"
_LOCK_NAME = ".lock"
_UNFINISHED_NAME = ".unfinished"


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(f"cannot write to {folder}: {error.strerror or error}. Choose another folder for --out.")


def _misfit(folder: Path, wanted: Manifest) -> str | None:
    """A run can ask for any number of games that leaves out none that the folder holds."""
    stored = read_manifest(folder)
    if (difference := stored.difference_from(wanted)) or wanted.games >= stored.games:
        return difference
    parts = find_parts(folder, stored.run_id(), lambda damaged: None)
    held = max((span.first + span.games for part in parts for span in part.spans), default=0)
    return (
        f"another number of games (up to {held:,} a cell there, {wanted.games:,} here)" if held > wanted.games else None
    )


def check_folder(folder: Path, manifest: Manifest) -> None:
    """Refuse a folder that this run cannot use, and change nothing."""
    try:
        if (folder / MANIFEST_NAME).exists():
            if difference := _misfit(folder, manifest):
                raise InputError(f"{folder} holds results of {difference}. Choose another folder for --out.")
        elif folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise InputError(f"{folder} is not empty and is not a result folder. Choose another folder for --out.")
        existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise _unwritable(folder, error) from None


def folder_for(manifest: Manifest, parent: Path) -> Path:
    """The folder that already has most of this run's games, or else a new one."""
    name, fitting = f"{manifest.game}-{manifest.run_id()[:8]}", []
    for folder in sorted(parent.glob(f"{name}*")):
        with contextlib.suppress(InputError):
            if not _misfit(folder, manifest):
                fitting.append((read_manifest(folder).games, folder))
    if fitting:
        return max(fitting)[1]
    names = (parent / (name + f"-{number}" * (number > 1)) for number in itertools.count(1))
    return next(folder for folder in names if not (folder / MANIFEST_NAME).exists())


def _set_aside(part: Path) -> None:
    aside = part.parents[1] / DAMAGED_FOLDER / f"{part.name}.{uuid.uuid4().hex[:8]}"
    try:
        aside.parent.mkdir(exist_ok=True)
        part.rename(aside)
    except OSError as error:
        raise _unwritable(part.parents[1], error) from None
    logger.warning("%s is damaged. It is now in %s, and its games are played again.", part, aside.parent)


@contextlib.contextmanager
def open_folder(folder: Path, manifest: Manifest) -> Iterator[list[Part]]:
    """Hold the folder for this run, and yield the parts that it has already."""
    lock = FileLock(folder / _LOCK_NAME, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing to {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        check_folder(folder, manifest)
        parts = find_parts(folder, manifest.run_id(), _set_aside)
        if not (folder / MANIFEST_NAME).exists() or read_manifest(folder).games != manifest.games:
            _write_whole(folder, folder / MANIFEST_NAME, manifest.model_dump_json(indent=1).encode())
        yield parts
    finally:
        lock.release()


def save_part(folder: Path, part: Part) -> Part:
    assert isinstance(part.source, bytes)
    path = folder / GAMES_FOLDER / part.name
    _write_whole(folder, path, part.source)
    return Part(part.spans, path)


def _write_whole(folder: Path, path: Path, data: bytes) -> None:
    """The file appears complete or not at all."""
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
        raise RunError(f"cannot write {path}: {error.strerror}. Finished parts are kept; run again to go on.") from None

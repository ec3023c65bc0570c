"""Writes a file without ever replacing one, even when several processes want the same name."""

import itertools
import uuid
from collections.abc import Iterator
from pathlib import Path


def numbered(path: Path) -> Iterator[Path]:
    """Yield `path` and then its alternatives without end: tuned.toml, tuned-2.toml, and so on."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def write_new(path: Path, data: bytes) -> Path:
    """Write `data` to `path`, or to the next free name if that is taken, and return the path used.

    The name is claimed by creating an empty file, which only one process can do. The data then
    takes its place in one step, so a reader never sees part of it. (A hard link would do both at
    once, but FAT drives and many network shares have none.)
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        claimed = next(name for name in numbered(path) if _claim(name))
        draft.replace(claimed)
    finally:
        draft.unlink(missing_ok=True)
    return claimed


def _claim(path: Path) -> bool:
    """Create an empty file at `path`, and return False if something is already there."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

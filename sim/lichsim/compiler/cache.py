"""Where compiled code is kept between runs.

numba notices an edit only in the file of the function that it caches, never in a callee. So each folder here is named
by a key that covers all the code behind it. A folder holds one file, which starts with a checksum, because loading
damaged machine code would crash the process.
"""

import contextlib
import functools
import hashlib
import logging
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

import platformdirs

logger = logging.getLogger("lichsim")
FOLDER_PREFIX = "compiled-"
KEEP_SECONDS = 30 * 24 * 3600
KEEP_FOLDERS = 400
_FILE_NAME = "code.nbc"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def hash_sources(paths: Iterable[Path], pattern: str = "*.py") -> str:
    """Return a hash of the files given, and of the files that match `pattern` under the folders given.

    Every byte counts but the kind of line ending, so this tells whether two installations hold the same files. The
    cache's keys come from `code_hash` instead.
    """
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob(pattern)) if path.is_dir() else [path]:
            digest.update(file.name.encode() + b"\0" + file.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()[:16]


def _roots() -> Iterator[Path]:
    """Yield the folders that can hold the cache, starting with the preferred one."""
    if chosen := os.environ.get("LICHSIM_CACHE_DIR"):
        yield Path(chosen)
    yield platformdirs.user_cache_path("lichsim")
    if hasattr(os, "getuid"):
        # Cached code gets executed, so a folder in the shared temporary space must be ours alone.
        private = Path(tempfile.gettempdir()) / f"lichsim-cache-{os.getuid()}"
        with contextlib.suppress(OSError):
            private.mkdir(mode=0o700, exist_ok=True)
            status = private.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield private


def _places(key: str) -> Iterator[Path]:
    """Yield the files in which the code for `key` may be kept, starting with the preferred one."""
    for root in _roots():
        yield root / (FOLDER_PREFIX + hashlib.sha256(os.fsencode(key)).hexdigest()[:20]) / _FILE_NAME
        # A later root only stands in for this one. Without this, an empty cache would read another's code.
        key += f" {root}"


def _checksum(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + code).digest()


@functools.cache
def _say_once(message: str) -> None:
    logger.warning("%s", message)


def load(key: str) -> bytes | None:
    """Return the code that was saved under `key`, or None if there is no undamaged copy. No write access is needed."""
    damaged = []
    for file in _places(key):
        try:
            data = file.read_bytes()
        except OSError:
            continue
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if checksum == _checksum(key, code):
            with contextlib.suppress(OSError):
                os.utime(file.parent)  # This keeps it from being pruned.
            return code
        damaged.append(file)
    if damaged:
        _say_once(f"Some code in the compile cache, {damaged[0].parents[1]}, is damaged. It is compiled again.")
    return None


def save(key: str, code: bytes) -> None:
    """Keep `code` in the first cache that can take it. Failing to do so costs only time, so it raises no error."""
    failure = ""
    for file in _places(key):
        root = file.parents[1]
        try:
            _write(file, _checksum(key, code) + code)
        except OSError as error:
            failure = failure or f"Compiled code cannot be saved in {root}: {error.strerror}."
            continue
        prune(root)
        if failure:
            _say_once(f"{failure} It is kept in {root} instead.")
        return
    _say_once(f"{failure} Every run will compile it again until you fix that, or set LICHSIM_CACHE_DIR elsewhere.")


def _write(file: Path, data: bytes) -> None:
    """Replace the file in one step, since other processes may be reading or writing it too."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def prune(root: Path) -> None:
    """Remove the cached code that has gone unused for too long, and the least recently used if there is too much."""
    with contextlib.suppress(OSError):
        used = sorted(((path.stat().st_mtime, path) for path in root.glob(FOLDER_PREFIX + "*")), reverse=True)
        for rank, (when, path) in enumerate(used):
            if rank >= KEEP_FOLDERS or when < time.time() - KEEP_SECONDS:
                shutil.rmtree(path, ignore_errors=True)

"""Where compiled code is kept.

numba notices an edit only in the file of the function that it caches, never in a callee. So each
folder here is named by a hash of all the source behind it.
"""

import contextlib
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import platformdirs

FOLDER_PREFIX = "compiled-"
KEEP_SECONDS = 30 * 24 * 3600
KEEP_FOLDERS = 100


def hash_sources(paths: Iterable[Path], pattern: str = "*.py") -> str:
    """A hash of the files given, and of the matching files under the folders given."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob(pattern)) if path.is_dir() else [path]:
            digest.update(file.name.encode() + b"\0" + file.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()[:16]


def _roots() -> Iterator[Path]:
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


def folder_for(key: str) -> Path | None:
    """A writable folder for the code that `key` identifies, or None if there is none anywhere."""
    name = FOLDER_PREFIX + hashlib.sha256(key.encode()).hexdigest()[:20]
    for root in _roots():
        folder = root / name
        with contextlib.suppress(OSError):
            is_new = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            folder.touch()
            if is_new:
                prune(root)
            return folder
    return None


def prune(root: Path) -> None:
    """Remove the folders that were used longest ago."""
    with contextlib.suppress(OSError):
        used = sorted(((path.stat().st_mtime, path) for path in root.glob(FOLDER_PREFIX + "*")), reverse=True)
        for rank, (when, path) in enumerate(used):
            if rank >= KEEP_FOLDERS or when < time.time() - KEEP_SECONDS:
                shutil.rmtree(path, ignore_errors=True)

"""Playing chunks on this machine's cores."""

import contextlib
import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any

import joblib

from lichsim.batch.chunks import Chunk, play_chunk
from lichsim.core.errors import RunError
from lichsim.store.parts import Part

CANNOT_BE_SENT = "the policy refers to something that cannot be sent to a worker, such as an open file. Remove that"
_SECONDS_BETWEEN_LOOKS = 0.2


def follow_parent(parent: int) -> None:
    """End this process when that one ends, however it does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    # On Windows a parent's id never changes, and can be that of a launcher.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _start_worker(parent: int, users_code: list[str]) -> None:
    """joblib keeps its workers until these arguments change, and they would keep a user's old modules."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent(parent)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started meanwhile inherit that, or each would print a traceback if it came during their imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def drained(parts: Any) -> Iterator[Part]:
    """joblib's results. If the caller stops early, so do the workers, at once and without joblib's warning."""
    try:
        # Not `yield from`, which would close it before the warning is silenced.
        for part in parts:  # noqa: UP028
            yield part
    finally:
        with warnings.catch_warnings(action="ignore"):
            parts.close()


def play_here(chunks: Iterable[Chunk], jobs: int, users_code: list[str]) -> Iterator[Part]:
    if jobs == 1:
        yield from map(play_chunk, chunks)
        return
    start: dict[str, Any] = {"initializer": _start_worker, "initargs": (os.getpid(), users_code)}
    try:
        with _deaf_to_ctrl_c():
            workers = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, **start)
            parts = workers(map(joblib.delayed(play_chunk), chunks))
        yield from drained(parts)
    except pickle.PicklingError as error:
        raise RunError(f"{CANNOT_BE_SENT}, or give jobs=1.") from error
    except BrokenExecutor as error:
        raise RunError(
            "a worker process died, perhaps for lack of memory. Finished parts are kept; run again to go on."
        ) from error

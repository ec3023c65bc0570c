"""Worker processes on this machine, which never outlive the command that started them."""

import contextlib
import logging
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

import joblib
from joblib.externals import loky

from lichsim.errors import RunError

Task = TypeVar("Task")
Result = TypeVar("Result")
CANNOT_BE_SENT = "the policy refers to something that cannot be sent to a worker, such as an open file. Remove that"
_SECONDS_BETWEEN_LOOKS = 0.2


def follow_parent(parent: int) -> None:
    """End this process as soon as the process `parent` ends, for whatever reason."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    # On Windows a parent's id never changes, and can be that of a launcher.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _start_worker(parent: int, users_code: Sequence[str]) -> None:
    """Set up a new worker. `users_code` is there only to make joblib replace workers that hold a user's old code."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent(parent)
    sys.stdout = sys.stderr  # A worker shares its stdout with the parent, whose tables a policy's prints would spoil.
    # The parent has compiled the same code already, and has said whatever there was to say about that.
    logging.getLogger("lichsim").setLevel(logging.ERROR)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Block Ctrl-C, so that workers started meanwhile ignore it and print no traceback during their imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def drained(results: Any) -> Iterator[Any]:
    """Yield joblib's results. If the caller stops early, the workers stop at once, and without joblib's warning."""
    try:
        # Not `yield from`, which would close it before the warning is silenced.
        for result in results:  # noqa: UP028
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()


def in_workers(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, users_code: Sequence[str] = ()
) -> Iterator[Result]:
    """Yield `work(task)` for each task, in the order that they finish. With one job, this process does the work.

    `users_code` holds the hashes of any user's policies in the tasks. New workers are started when it changes.
    """
    if jobs == 1:
        yield from map(work, tasks)
        return
    start: dict[str, Any] = {"initializer": _start_worker, "initargs": (os.getpid(), users_code)}
    try:
        with _deaf_to_ctrl_c():
            workers = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, **start)
            results = workers(map(joblib.delayed(work), tasks))
        yield from drained(results)
    except pickle.PicklingError as error:
        raise RunError(f"{CANNOT_BE_SENT}, or give jobs=1.") from error
    except BrokenExecutor as error:
        raise RunError(
            "a worker process died, perhaps for lack of memory. Finished parts are kept; run again to go on."
        ) from error


@contextlib.contextmanager
def in_a_helper(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start `work` in another process, and give a function that waits for its result."""
    helper = loky.ProcessPoolExecutor(1, initializer=_start_worker, initargs=(os.getpid(), ()))
    try:
        with _deaf_to_ctrl_c():
            future = helper.submit(work)
        yield future.result
    except BrokenExecutor as error:
        raise RunError("a helper process died, perhaps for lack of memory.") from error
    finally:
        helper.shutdown(kill_workers=True)

"""Playing chunks on a Dask cluster. A chunk carries its content and policy there, and its rows back."""

import contextlib
import functools
import importlib
import inspect
import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import joblib

from lichsim.batch.chunks import Chunk, play_chunk
from lichsim.batch.experiment import Experiment
from lichsim.batch.workers import CANNOT_BE_SENT, drained
from lichsim.core.cache import hash_sources
from lichsim.core.errors import InputError, RunError
from lichsim.games import find_game
from lichsim.store.parts import Part

logger = logging.getLogger("lichsim")
SECONDS_TO_CONNECT = 5
SECONDS_WITHOUT_WORKERS = 60
_KEPT = "Finished parts are kept; run again to go on."


class Installation(NamedTuple):
    """What is not sent, and so must be the same on every machine."""

    game: str
    policy_modules: tuple[str, ...]


@functools.cache
def _versions(installation: Installation) -> dict[str, object]:
    game = find_game(installation.game)
    folders = [Path(inspect.getfile(importlib.import_module(name))).parent for name in installation.policy_modules]
    return {
        "rules version": game.rules_version,
        "lichsim": version("lichsim"),
        "engine code": game.machine.source_hash,
        "policy code or weights": "".join(hash_sources(folders, f"*.{kind}")[:4] for kind in ("py", "toml", "npz")),
    }


def _mismatch(worker: str, theirs: dict[str, object], ours: dict[str, object]) -> str | None:
    for what, own in ours.items():
        if theirs.get(what) != own:
            return f"{worker} has {what} {theirs.get(what)}, and this machine {own}. Install the same lichsim on both."
    return None


def _play_there(installation: Installation, ours: dict[str, object], chunk: bytes) -> Part:
    """A worker can join at any time, so each chunk checks it, before reading anything that it may misread."""
    if fault := _mismatch("a Dask worker", _versions(installation), ours):
        raise RunError(f"{fault} {_KEPT}")
    return play_chunk(pickle.loads(chunk))


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """joblib's own Dask backend waits for ever on a task that Dask gives up on, as when it kills its workers."""

    supports_retrieve_callback = True

    def __init__(self, client: Any, threads: int) -> None:
        super().__init__()
        self.client, self.threads = client, threads
        self.pending: set[Any] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        # With one, joblib would play here.
        return max(2, self.threads)

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: Any) -> int:
        self.parallel = parallel
        return self.effective_n_jobs(n_jobs)

    def get_nested_backend(self) -> tuple[str, None]:
        return "sequential", None

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        future = self.client.submit(func, pure=False)
        self.pending.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        self.pending.discard(future)
        return future.result()


class Cluster:
    def __init__(self, client: Any, experiment: Experiment) -> None:
        self.client, self.address = client, experiment.settings.scheduler
        played = {own for cell in experiment.cells for own in cell.policies if own.trusted}
        modules = {own.choose.__module__ for policy in played for own in (policy, policy.calls) if own}
        self.installation = Installation(experiment.game.name, tuple(sorted(modules)))
        self.threads = self._check_workers()

    def _check_workers(self) -> int:
        try:
            self.client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {self.address} has no workers. Start one with: dask worker {self.address}"
            ) from None
        for worker, theirs in self.client.run(_versions, self.installation, on_error="return").items():
            if isinstance(theirs, BaseException):
                raise InputError(f"the worker {worker} cannot load lichsim ({theirs}). Install the same one there.")
            if fault := _mismatch(f"the worker {worker}", theirs, _versions(self.installation)):
                raise InputError(fault)
        return int(sum(self.client.nthreads().values()))

    def _give_up_without_workers(self, backend: _Backend, is_over: threading.Event) -> None:
        """Dask would wait for new ones for ever."""
        last_seen = time.monotonic()
        with contextlib.suppress(Exception):
            while not is_over.wait(1):
                if self.client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() > last_seen + SECONDS_WITHOUT_WORKERS:
                    self.client.cancel(list(backend.pending))

    def _task(self, chunk: Chunk) -> Any:
        import cloudpickle

        try:
            sealed = cloudpickle.dumps(chunk)
        except (pickle.PicklingError, TypeError) as error:
            raise RunError(f"{CANNOT_BE_SENT}.") from error
        return joblib.delayed(_play_there)(self.installation, _versions(self.installation), sealed)

    def play(self, chunks: Iterable[Chunk]) -> Iterator[Part]:
        backend, is_over = _Backend(self.client, self.threads), threading.Event()
        threading.Thread(target=self._give_up_without_workers, args=(backend, is_over), daemon=True).start()
        # The queue is long enough to feed workers that join later.
        options: dict[str, Any] = {"batch_size": 1, "pre_dispatch": 3 * self.threads + 16}
        try:
            workers = joblib.Parallel(-1, backend, return_as="generator_unordered", **options)
            yield from drained(workers(map(self._task, chunks)))
        except (RunError, InputError):
            raise
        except Exception as error:
            cause = {
                "KilledWorker": "one chunk has killed several workers, perhaps for lack of memory",
                "FutureCancelledError": "its scheduler, or its last worker, is gone",
            }.get(type(error).__name__, f"{type(error).__name__}: {error}")
            raise RunError(f"the cluster at {self.address} failed: {cause}. {_KEPT}") from error
        finally:
            is_over.set()


@contextlib.contextmanager
def connected(experiment: Experiment) -> Iterator[Cluster]:
    """Raises InputError unless there is a scheduler with workers that play as this machine does."""
    address = experiment.settings.scheduler
    try:
        import distributed
    except ImportError:
        raise InputError("scheduler: that needs Dask. Install it with: pip install 'lichsim[dask]'") from None
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        reason = "no Dask scheduler answers at" if isinstance(error, OSError) else f"{error}. That is no address:"
        raise InputError(
            f"scheduler: {reason} {address}. Start one with `dask scheduler`, and give its address, as in tcp://HOST:8786."
        ) from None
    with client:
        yield Cluster(client, experiment)

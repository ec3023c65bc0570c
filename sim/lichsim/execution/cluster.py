"""Plays chunks on a Dask cluster. A chunk carries its content and its policy there, and its rows come back."""

import contextlib
import functools
import importlib
import inspect
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import joblib

from lichsim.api.registry import find_game
from lichsim.compiler.cache import hash_sources
from lichsim.errors import InputError, RunError
from lichsim.execution.chunks import Chunk
from lichsim.execution.workers import CANNOT_BE_SENT, drained
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.policy_resolver import distinct
from lichsim.play.interrupts import in_background
from lichsim.user_policies.files import policy_in_text
from lichsim.user_policies.fingerprint import modules_behind
from lichsim.user_policies.modules import Source, serve
from lichsim.user_policies.user import UserPolicy

SECONDS_TO_CONNECT = 5
SECONDS_WITHOUT_WORKERS = 60
SECONDS_TO_LOAD = 60
"""How long a worker may take to import lichsim."""
T = TypeVar("T")
_GONE = "its scheduler, or its last worker, is gone"
_KEPT = "Finished parts are kept; run again to go on."


class Installation(NamedTuple):
    """Names the code that is not sent with a chunk, and so must be the same on every machine."""

    game: str
    policy_modules: tuple[str, ...]


def _minor_release(numbers: Sequence[object]) -> str:
    """Return a version such as 3.12. Patch releases of Python and of numba can work together."""
    return f"{numbers[0]}.{numbers[1]}"


@functools.cache
def _versions(installation: Installation) -> dict[str, object]:
    """Return this machine's version of each thing that must be the same everywhere."""
    game = find_game(installation.game)
    folders = [Path(inspect.getfile(importlib.import_module(name))).parent for name in installation.policy_modules]
    return {
        "Python": _minor_release(sys.version_info),
        "lichsim": version("lichsim"),
        "numba": _minor_release(version("numba").split(".")),
        "rules version": game.info.rules_version,
        "engine code": game.engine.source_hash,
        "policy code or weights": "".join(hash_sources(folders, f"*.{kind}")[:4] for kind in ("py", "toml", "npz")),
    }


def _mismatch(worker: str, theirs: dict[str, object], ours: dict[str, object]) -> str | None:
    """Say how a worker's versions differ from ours, or return None if they do not."""
    for what, own in ours.items():
        # A worker with another lichsim may report fewer things. Its version or its code then gives it away.
        if theirs.get(what, own) != own:
            remedy = what if what in ("Python", "numba") else "lichsim"
            return f"{worker} has {what} {theirs[what]}, and this machine {own}. Install the same {remedy} on both."
    return None


def _play_there(installation: Installation, ours: dict[str, object], modules: dict[str, Source], sealed: bytes) -> Any:
    """Play a chunk on a worker. Workers can join at any time, so each chunk first checks the worker's versions."""
    if fault := _mismatch("a Dask worker", _versions(installation), ours):
        raise RunError(f"{fault} {_KEPT}")
    if serve(modules):
        policy_in_text.cache_clear()
    work, chunk = pickle.loads(sealed)
    return work(chunk)


def _within(seconds: float, call: Callable[[], T]) -> T:
    """Return what `call` returns, or raise TimeoutError. Dask's own timeouts miss a silent peer."""
    return in_background(call).result(seconds)


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Sends joblib's tasks to Dask. joblib's own backend waits for ever on a task that Dask has given up on."""

    supports_retrieve_callback = True

    def __init__(self, client: Any, threads: int) -> None:
        super().__init__()
        self.client, self.threads = client, threads
        self.pending: dict[Future[Any], Any] = {}

    def effective_n_jobs(self, n_jobs: int) -> int:
        # With one, joblib would play here.
        return max(2, self.threads)

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: Any) -> int:
        self.parallel = parallel
        return self.effective_n_jobs(n_jobs)

    def get_nested_backend(self) -> tuple[str, None]:
        return "sequential", None

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        """Start a task, and return a future of our own, which can be failed even if the scheduler is silent."""
        ours: Future[Any] = Future()

        def settle(theirs: Any) -> None:
            with contextlib.suppress(InvalidStateError):
                try:
                    ours.set_result(theirs.result())
                except BaseException as error:
                    ours.set_exception(error)

        self.pending[ours] = self.client.submit(func, pure=False)
        ours.add_done_callback(callback)
        # Dask has one callback thread for the whole process, and a client that closes in mid-fetch would block it.
        self.pending[ours].add_done_callback(lambda theirs: in_background(lambda: settle(theirs)))
        return ours

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        del self.pending[future]
        return future.result()

    def fail(self, error: Exception) -> None:
        """End every task that is still under way with this error."""
        for future in list(self.pending):
            with contextlib.suppress(InvalidStateError):
                future.set_exception(error)


class Cluster:
    """A connection to a Dask cluster whose workers have been found to play as this machine does."""

    def __init__(self, client: Any, experiment: Experiment) -> None:
        self.client, self.address = client, experiment.settings.scheduler
        played = distinct(own for cell in experiment.cells for own in cell.policies).values()
        self.modules = {
            name: source
            for own in played
            if isinstance(own, UserPolicy)
            for name, source in modules_behind(own.choose, with_loaded=own.rebuild is None).items()
        }
        trusted = (own for policy in played if policy.trusted for own in (policy, policy.calls) if own)
        # A policy's code can be anywhere in its package.
        modules = {policy.choose.__module__.partition(".")[0] for policy in trusted}
        self.installation = Installation(experiment.game.info.name, tuple(sorted(modules)))
        self.threads = self._check_workers()

    def _check_workers(self) -> int:
        """Return how many threads the workers have. Raises InputError if there are none, or one differs."""
        try:
            self.client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {self.address} has no workers. Start one with: dask worker {self.address}"
            ) from None
        try:
            self._check_pythons(_within(SECONDS_TO_LOAD, self.client.get_versions))
            found = _within(SECONDS_TO_LOAD, lambda: self.client.run(_versions, self.installation, on_error="return"))
        except TimeoutError:
            raise InputError(f"a worker of {self.address} does not answer. Restart it, or stop it.") from None
        for worker, theirs in found.items():
            if isinstance(theirs, BaseException):
                raise InputError(f"the worker {worker} cannot load lichsim ({theirs}). Install the same one there.")
            if fault := _mismatch(f"the worker {worker}", theirs, _versions(self.installation)):
                raise InputError(fault)
        return int(sum(self.client.nthreads().values()))

    def _check_pythons(self, reported: dict[str, Any]) -> None:
        """Refuse a machine with another Python, going by Dask's report, which needs no lichsim there.

        Functions travel as bytecode, which crashes another Python, and that would look like a lack of memory.
        """
        machines = {f"the worker {name}": own for name, own in reported["workers"].items()}
        machines[f"the scheduler at {self.address}"] = reported["scheduler"]
        for name, own in machines.items():
            theirs = _minor_release(own["host"]["python"].split("."))
            if fault := _mismatch(name, {"Python": theirs}, _versions(self.installation)):
                raise InputError(fault)

    def _give_up_without_workers(self, backend: _Backend, is_over: threading.Event) -> None:
        """Fail the run once no worker has been seen for a while. Dask would wait for ever."""
        last_seen = time.monotonic()
        while not is_over.wait(1):
            with contextlib.suppress(Exception):
                if _within(SECONDS_WITHOUT_WORKERS, self.client.nthreads):
                    last_seen = time.monotonic()
            if time.monotonic() > last_seen + SECONDS_WITHOUT_WORKERS:
                backend.fail(RunError(f"the cluster at {self.address} failed: {_GONE}. {_KEPT}"))

    def _task(self, work: Callable[[Chunk], object], chunk: Chunk) -> Any:
        import cloudpickle

        try:
            sealed = cloudpickle.dumps((work, chunk))
        except (pickle.PicklingError, TypeError) as error:
            raise RunError(f"{CANNOT_BE_SENT}.") from error
        return joblib.delayed(_play_there)(self.installation, _versions(self.installation), self.modules, sealed)

    def play(self, work: Callable[[Chunk], T], chunks: Iterable[Chunk]) -> Iterator[T]:
        """Yield `work(chunk)` for each chunk, in the order that the workers finish them."""
        backend, is_over = _Backend(self.client, self.threads), threading.Event()
        threading.Thread(target=self._give_up_without_workers, args=(backend, is_over), daemon=True).start()
        # The queue is long enough to feed workers that join later.
        options: dict[str, Any] = {"batch_size": 1, "pre_dispatch": 3 * self.threads + 16}
        try:
            workers = joblib.Parallel(-1, backend, return_as="generator_unordered", **options)
            yield from drained(workers(self._task(work, chunk) for chunk in chunks))
        except (RunError, InputError):
            raise
        except Exception as error:
            cause = {
                "KilledWorker": "one chunk has killed several workers, perhaps for lack of memory",
                "FutureCancelledError": _GONE,
            }.get(type(error).__name__, f"{type(error).__name__}: {error}")
            raise RunError(f"the cluster at {self.address} failed: {cause}. {_KEPT}") from error
        finally:
            is_over.set()


@contextlib.contextmanager
def connected(experiment: Experiment) -> Iterator[Cluster]:
    """Connect to the experiment's cluster. Raises InputError unless it has workers that play as this machine does."""
    address = experiment.settings.scheduler
    try:
        import distributed
    except ImportError:
        raise InputError("scheduler: that needs Dask. Install it with: pip install 'lichsim[dask]'") from None
    try:
        options = {"timeout": SECONDS_TO_CONNECT, "set_as_default": False}
        client = _within(SECONDS_TO_CONNECT + 2, functools.partial(distributed.Client, address, **options))
    except (OSError, ValueError, TypeError) as error:
        reason = "no Dask scheduler answers at" if isinstance(error, OSError) else f"{error}. That is no address:"
        raise InputError(
            f"scheduler: {reason} {address}. Start one with `dask scheduler`, and give its address, as in tcp://HOST:8786."
        ) from None
    try:
        yield Cluster(client, experiment)
    finally:
        with contextlib.suppress(TimeoutError):
            _within(1, client.close)

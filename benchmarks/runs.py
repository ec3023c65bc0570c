"""Whole commands, parquet included: against the bare kernel, on two cores, with small cells, their memory, and Ctrl-C.

Give the names of some of these functions as arguments to run only those.
"""

import contextlib
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import NamedTuple

import psutil

from lichsim.experiment.experiment import read_experiment

ROUNDS = 3
MAIN = {"players": 3, "difficulty": "all", "policy": "heuristic", "games": 2000}


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the command alone, so all of it with one job."""
    megabytes: float
    """Of its largest process."""
    parts: int


@contextlib.contextmanager
def started(**settings: object) -> Iterator[tuple[psutil.Popen, str]]:
    flags = [str(word) for key, value in settings.items() for word in (f"--{key}", value)]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lichsim", "run", *flags, "--out", folder, "--format", "csv"]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True) as run:
            yield run, folder


def cost_of(**settings: object) -> Cost:
    start, peak = time.perf_counter(), 0
    with started(**settings) as (run, folder):
        while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
            with contextlib.suppress(psutil.Error):
                peak = max([peak, *(own.memory_info().rss for own in (run, *run.children()))])
            time.sleep(0.1)
        assert ended[1] == 0, settings
        parts = len(os.listdir(f"{folder}/games"))  # noqa: PTH208
    return Cost(time.perf_counter() - start, ended[2].ru_utime + ended[2].ru_stime, peak / 1e6, parts)


def kernel_seconds() -> float:
    experiment = read_experiment(None, MAIN)
    simulators = [cell.simulator(experiment.game, experiment.content) for cell in experiment.cells]
    start = time.process_time()
    for simulator in simulators:
        simulator.play(0, 0, MAIN["games"])
    return time.process_time() - start


def whole_command() -> None:
    rounds = [(kernel_seconds(), cost_of(**MAIN, jobs=1), cost_of(**MAIN, jobs=2)) for _ in range(ROUNDS)]
    share = statistics.median(kernel / one.cpu for kernel, one, _ in rounds)
    gain = statistics.median(one.wall / two.wall for _, one, two in rounds)
    print(f"280,000 games: {share:.0%} of the bare kernel's rate; {gain:.2f} times faster on two cores.", rounds)


def small_cells() -> None:
    tables = {"players": "1,2,3,4,5", "difficulty": "all", "policy": "heuristic", "jobs": 1}
    rates = ",".join(str(number / 1e6) for number in range(9))
    rounds = [(cost_of(**tables, mistakes=rates, games=20), cost_of(**tables, games=180)) for _ in range(ROUNDS)]
    ratio = statistics.median(many.cpu / few.cpu for many, few in rounds)
    print(f"5,292 cells of 20 games take {ratio:.2f} times the CPU time of the same tables as 588 cells.", rounds)


def memory() -> None:
    for games in (100_000, 2_000_000, 20_000_000):
        cost = cost_of(players=3, difficulty="all", policy="random", games=games // 140, jobs=2)
        print(f"{games:,} games: {cost.megabytes:.0f} MB in the largest process, in {cost.wall:.0f} s.", flush=True)


def ctrl_c() -> None:
    # A shell starts a background job deaf to Ctrl-C, and the commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for policy, jobs in (("heuristic", 2), ("search:400", 2), ("search:10000000", 1)):
        with started(policy=policy, jobs=jobs, games=10**6) as (run, _):
            time.sleep(8)
            start = time.perf_counter()
            os.killpg(run.pid, signal.SIGINT)
            print(f"Ctrl-C under {policy}: exit {run.wait()} after {time.perf_counter() - start:.1f} s.")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        start = time.perf_counter()
        with started(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}") as (run, _):
            print(f"No scheduler: exit {run.wait()} after {time.perf_counter() - start:.1f} s.")


if __name__ == "__main__":
    cost_of(policy="heuristic,random,search:1", heroes="jaina,thrall", games=1)
    for name in sys.argv[1:] or ("whole_command", "small_cells", "memory", "ctrl_c"):
        globals()[name]()

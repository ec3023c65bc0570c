"""Shows where a policy's games spend their time, by source function. It needs Linux, perf and binutils.

Usage: python benchmarks/hotspots.py POLICY [ROWS] [EXPERIMENT.toml]
It compiles afresh with line numbers, which takes a few minutes. Time in inlined code goes to the innermost function
outside lichsim's one-line primitives. It does not work with LICHSIM_STOCK_NUMBA.
"""

import multiprocessing
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

CACHE = Path(tempfile.gettempdir()) / f"lichsim-hotspots-{os.getuid()}"
CACHE.mkdir(mode=0o700, exist_ok=True)
os.environ |= {"NUMBA_DEBUGINFO": "1", "NUMBA_BOUNDSCHECK": "0", "LICHSIM_CACHE_DIR": str(CACHE)}

from lichsim.compiler import cache  # noqa: E402
from lichsim.experiment.experiment import read_experiment  # noqa: E402
from lichsim.play.simulator import (  # noqa: E402
    Simulator,
    play_loop_of,
)

REFERENCE = Path(__file__).parents[1] / "experiments" / "reference.toml"
SECONDS = 4
TOO_SMALL = ("primitives.py", "stack.py", "log.py", "builtins.py")


def output_of(*command: object, given: str = "") -> list[str]:
    done = subprocess.run(list(map(str, command)), input=given, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def sampled_addresses(simulators: list[Simulator], folder: Path) -> Counter[int]:
    """Play for a few seconds under perf, and count how often each machine address was running."""
    command = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "5000", "-p", str(os.getpid()), "-o", folder / "data"]
    with subprocess.Popen(command) as perf:
        start, games = time.process_time(), 8
        while time.process_time() < start + SECONDS:
            for simulator in simulators:
                simulator.play(games, 0, games)
            games = min(2 * games, 2000)
        perf.terminate()
    return Counter(int(line, 16) for line in output_of("perf", "script", "-i", folder / "data", "-F", "ip"))


def plain_name(mangled: str) -> str:
    """Return a function's own name from its mangled one, in which numba joins several names, each after its length."""
    rest, name = mangled.removeprefix("_ZN"), mangled[:40]
    while length := re.match(r"\d+", rest):
        name, rest = rest[length.end() :][: int(length[0])], rest[length.end() + int(length[0]) :]
    return name


def places_of(entry: object, samples: Counter[int], folder: Path) -> Counter[tuple[str, str]]:
    """Count the samples that fall in one compiled entry point, by file and function."""
    (compiled,) = entry.overloads.values()
    name, file = compiled.fndesc.mangled_name, folder / "code.o"
    (_, _, (machine_code, _)), *_ = pickle.loads(cache.load(entry._cache.key))
    file.write_bytes(machine_code)
    symbols = [line.split() for line in output_of("nm", "-S", "--defined-only", file)]
    code = {row[3]: (int(row[0], 16), int(row[1], 16)) for row in symbols if len(row) == 4 and row[2] in "tTW"}
    base, end = compiled.library.get_pointer_to_function(name) - code[name][0], max(map(sum, code.values()))
    inside, places = [address for address in samples if 0 <= address - base < end], Counter()
    lines = output_of(
        "addr2line", "-aifp", "-j", ".ltext", "-e", file, given="\n".join(hex(address - base) for address in inside)
    )
    for address, answer in zip(inside, "\n".join(lines).split("\n0x"), strict=False):
        frames = [line.rpartition(" at ") for line in answer.splitlines()]
        function, _, source = next(
            (frame for frame in frames if not any(small in frame[2] for small in TOO_SMALL)), frames[0]
        )
        places[Path(source.rpartition(":")[0]).name, plain_name(function.split()[-1])] += samples[address]
    return places


def simulators_for(policy_name: str, file: str) -> list[Simulator]:
    experiment = read_experiment(file, {"policy": policy_name})
    return [cell.simulator(experiment.game, experiment.content) for cell in experiment.cells]


def main(policy_name: str, rows: str = "12", file: str = str(REFERENCE)) -> None:
    # Code that is loaded from the cache lies in one piece. Fresh code does not.
    compiler = multiprocessing.get_context("spawn").Process(target=simulators_for, args=(policy_name, file))
    compiler.start()
    compiler.join()
    simulators = simulators_for(policy_name, file)
    game, policy = simulators[0].game, simulators[0].policies[0]
    with tempfile.TemporaryDirectory() as folder:
        samples = sampled_addresses(simulators, Path(folder))
        in_loop, in_policy = (
            places_of(entry, samples, Path(folder)) for entry in (play_loop_of(game), policy.compile(game))
        )
    total = samples.total()
    print(f"The game's loop {in_loop.total() / total:.0%}, the policy {in_policy.total() / total:.0%}.")
    for (file, function), count in (in_loop + in_policy).most_common(int(rows)):
        print(f"{count / total:5.1%}  {file}: {function}")


if __name__ == "__main__":
    main(*sys.argv[1:])

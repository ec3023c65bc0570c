"""Measures whole commands in wall-clock seconds: `--help`, a run with an empty cache, a warm run, and a large one."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

SMALL_RUN = ("run", "--heroes", "thrall,jaina", "--games", "10")
MAIN_JOB = ("run", "--players", "3", "--difficulty", "all", "--games", "7500")


def seconds(arguments: tuple[str, ...], cache: str) -> float:
    """Return how long lichsim takes to run with these arguments and this cache folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "lichsim", *arguments],
            cwd=folder,
            env=os.environ | {"LICHSIM_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - start


def main() -> None:
    print("| Command | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        for label, arguments, cache, repeats in (
            ("`lichsim --help`", ("--help",), one, 7),
            ("First run, which compiles the rules and `regular`", SMALL_RUN, one, 1),
            ("Warm run of 10 games", SMALL_RUN, one, 7),
            ("First run, which compiles the rules and `expert`", (*SMALL_RUN, "--policy", "expert"), other, 1),
            ("Warm run of 1.05 million `regular` games into parquet, on all cores", MAIN_JOB, one, 1),
        ):
            print(f"| {label} | {statistics.median(seconds(arguments, cache) for _ in range(repeats)):.1f} |")


if __name__ == "__main__":
    main()

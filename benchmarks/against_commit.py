"""Plays every game and shipped policy here and in another installation, and compares their rows and their speed.

    git worktree add ../other COMMIT && make -C ../other install
    python benchmarks/against_commit.py ../other/.venv/bin/python

The two take turns on one core, so that both meet the same noise. Only the public API is used, so any commit will do.
"""

import argparse
import json
import statistics
import subprocess
import sys

POLICIES = ("idle", "random", "heuristic", "expert", "search")
CASES = {
    "lich-king": ({"heroes": [["thrall", "jaina"], ["tirion", "varian", "muradin"]], "difficulty": "all"}, POLICIES),
    "pandemic": ({"heroes": ["medic", "scientist", "researcher"], "difficulty": "all"}, POLICIES),
    "pandemic-legacy": ({"heroes": ["medic", "scientist", "researcher"]}, POLICIES),
    "wow-tcg": ({"deck": ["grennan", "elendril"]}, ("idle", "random", "heuristic", "search")),
    "wow-adventure": ({"players": [2, 4]}, ("idle", "random", "heuristic", "search")),
    "tricks": ({"players": [2, 3, 4]}, ("idle", "random", "heuristic", "search")),
}
PLAYER = """
import hashlib, json, logging, sys, time
import pyarrow as pa
import lichsim

logging.getLogger("lichsim").setLevel(logging.ERROR)
for line in sys.stdin:
    start = time.process_time()
    results = lichsim.run(jobs=1, **json.loads(line))
    answer = {"seconds": time.process_time() - start}
    if json.loads(line)["seed"] == 0:
        rows = pa.Table.from_pandas(results.games).to_pylist()
        answer |= {"games": len(rows), "rows": hashlib.sha256(repr(rows).encode()).hexdigest()}
    print(json.dumps(answer), flush=True)
"""


class Installation:
    def __init__(self, python):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([python, "-P", "-c", PLAYER], text=True, **pipes)

    def play(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def games_for(installation, request, seconds):
    """Return how many games a cell needs for the run to take about this long."""
    games = 1
    while (taken := installation.play(**request, games=games, seed=1)["seconds"]) < seconds / 3:
        games *= 3
    return max(1, round(games * seconds / taken))


def compare(here, there, request, seconds, rounds):
    for installation in (here, there):
        installation.play(**request, games=1, seed=1)
    games = games_for(here, request, seconds)
    ours, theirs = (installation.play(**request, games=min(games, 2000), seed=0) for installation in (here, there))
    ratios = []
    for number in range(rounds):
        order = (here, there) if number % 2 else (there, here)
        taken = {own: own.play(**request, games=games, seed=1)["seconds"] for own in order}
        ratios.append(taken[there] / taken[here])
    speed = f"{statistics.median(ratios):.3f} ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else ""
    return ours["games"], ours["rows"] == theirs["rows"], speed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the other installation's interpreter")
    parser.add_argument("--games", nargs="*", default=list(CASES))
    parser.add_argument("--policies", nargs="*", default=POLICIES)
    parser.add_argument("--rounds", type=int, default=9, help="timed turns for each; 0 compares only the rows")
    parser.add_argument("--seconds", type=float, default=0.7, help="about how long one turn takes")
    asked = parser.parse_args()
    here, there, all_equal = Installation(sys.executable), Installation(asked.python), True
    print("| Game | Policy | Games compared | Rows | Speed here against there: median (range) |\n|---|---|--:|---|--:|")
    for game in asked.games:
        options, policies = CASES[game]
        for policy in (name for name in policies if name in asked.policies):
            request = {"game": game, "policy": policy, **options}
            games, is_equal, speed = compare(here, there, request, asked.seconds, asked.rounds)
            print(f"| {game} | {policy} | {games:,} | {'equal' if is_equal else 'DIFFERENT'} | {speed} |", flush=True)
            all_equal &= is_equal
    sys.exit(not all_equal)


if __name__ == "__main__":
    main()

"""Compares the last commit with any other: how long commands take, how fast policies play, and whether rows are equal.

    python benchmarks/against_commit.py COMMIT [commands] [policies] [rows]

Both commits are cloned and installed afresh. They take turns, so that both meet the same noise.
"""

import argparse
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from installations import Installation
from streaming import repeat_run

REFERENCE = {"heroes": "tirion,jaina,sylvanas", "seating": "fixed", "setup": "first-game", "difficulty": "all"}
FOUR_ROLES = {
    "game": "pandemic",
    "heroes": "medic,scientist,researcher,operations-expert",
    "difficulty": "introductory",
}
PACES = {
    "The default policy": (REFERENCE, 700),
    "`expert`": (REFERENCE | {"policy": "expert"}, 80),
    "`expert`, on mythic alone": (REFERENCE | {"policy": "expert", "difficulty": "mythic"}, 200),
    "`heuristic`": (REFERENCE | {"policy": "heuristic"}, 1200),
    "`random`": (REFERENCE | {"policy": "random"}, 12_000),
    "Pandemic's `random`": (FOUR_ROLES | {"policy": "random"}, 60_000),
    "A plain Python policy that reads nothing": (REFERENCE | {"policy": "plain Python"}, 100),
    "[The example](../experiments/plain_policy.py) in plain Python": (
        REFERENCE | {"policy": str(Path(__file__).parents[1] / "experiments/plain_policy.py")},
        40,
    ),
}
"""Each request, and the games in each of its cells that make one turn."""
POLICIES = ("idle", "random", "heuristic", "expert", "search")
RIVALS = ("idle", "random", "heuristic", "search")
GAMES_COMPARED = {"expert": 20, "search": 2}
CASES = {
    "lich-king": ({"heroes": [["thrall", "jaina"], ["tirion", "varian", "muradin"]], "difficulty": "all"}, POLICIES),
    "pandemic": ({"heroes": ["medic", "scientist", "researcher"], "difficulty": "all"}, POLICIES),
    "pandemic-legacy": ({"heroes": ["medic", "scientist", "researcher"]}, POLICIES),
    "wow-tcg": ({"deck": ["grennan", "elendril"]}, RIVALS),
    "wow-adventure": ({"players": [2, 4]}, RIVALS),
    "tricks": ({"players": [2, 3, 4]}, RIVALS),
}
BALANCE = ("balance", "experiments/homebrew/heroes.toml", "--hero", "sweeper")


def commands(here, there, rounds):
    """Time whole commands by the clock. This must come first, since `make demo` is timed with the installing."""
    print("| By the clock, in seconds | There | Here | Times as fast |\n|---|--:|--:|--:|")

    def row(label, measure, turns=1):
        taken = [[measure(own) for own in (there, here)] for _ in range(turns)]
        theirs, ours = map(statistics.median, zip(*taken, strict=True))
        print(f"| {label} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.2f} |", flush=True)

    def fresh():
        return tempfile.mkdtemp(dir=here.folder.parent)

    row("From a fresh clone to the end of `make demo`", lambda own: own.seconds("make", "demo"))
    small = ("run", "--heroes", "thrall,jaina", "--games", 10)
    row("First run, which compiles", lambda own: own.lichsim(*small, "--out", fresh(), LICHSIM_CACHE_DIR=fresh()))
    for own in (there, here):
        own.lichsim(*small, "--policy", "expert", "--out", fresh())
    row("Warm run of 10 games", lambda own: own.lichsim(*small, "--out", fresh()), 3)
    row("`run` with no flags", lambda own: own.lichsim("run", "--out", fresh()))
    for own in (there, here):
        own.lichsim(*BALANCE, "--games", 30, "--out", fresh())
    row("`balance` of one hero", lambda own: own.lichsim(*BALANCE, "--out", fresh()))
    with ProcessPoolExecutor(1) as helper:
        rows = helper.submit(repeat_run, here.folder / "results/lineups", repeated := Path(fresh()), 5).result()
    row(f"`report` on {rows:,} games", lambda own: own.lichsim("report", repeated))


def policies(here, there, rounds):
    """Time `lichsim.run` on one core, warm, by its CPU time."""
    print("| Games per CPU-second | There | Here | Times as fast (range) | µs a decision there | Here |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, (request, games) in PACES.items():
        own_rows = {own: own.play(**request, games=min(games, 1000), seed=0) for own in (there, here)}
        # What a run takes whatever its size, such as timing the policy, is taken off by way of a smaller run.
        turns = [
            {
                own: own.play(**request, games=games + games // 2, seed=1)["seconds"]
                - own.play(**request, games=games // 2, seed=1)["seconds"]
                for own in ((there, here) if number % 2 else (here, there))
            }
            for number in range(rounds)
        ]
        ratios, rates, paces = [taken[there] / taken[here] for taken in turns], [], []
        for own, rows in own_rows.items():
            rate = games * rows["games"] / min(games, 1000) / statistics.median(taken[own] for taken in turns)
            rates.append(f"{float(f'{rate:.3g}'):,.0f}")
            paces.append(f"{1e6 / rate / (rows['decisions'] / rows['games']):.3g}")
        ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"| {label} | {' | '.join([*rates, ratio, *paces])} |", flush=True)
    sizes = (own.play(players=3, policy="heuristic", games=1000, seed=0) for own in (there, here))
    print("\nBytes a game in `Results.games`, there and here:", *(own["bytes"] // own["games"] for own in sizes))


def rows(here, there, rounds):
    """Say whether each game and shipped policy gives the same rows. If any differ, the exit code is 1."""
    print("| Game | Policy | Games compared | Rows |\n|---|---|--:|---|")
    are_equal = True
    for game, (options, names) in CASES.items():
        for policy in names:
            request = {"game": game, "policy": policy, "games": GAMES_COMPARED.get(policy, 200), "seed": 0, **options}
            ours, theirs = (own.play(**request) for own in (here, there))
            are_equal &= (is_equal := ours["rows"] == theirs["rows"])
            print(f"| {game} | {policy} | {ours['games']:,} | {'equal' if is_equal else 'DIFFERENT'} |", flush=True)
    sys.exit(not are_equal)


def main():
    parts = {part.__name__: part for part in (commands, policies, rows)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commit")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--rounds", type=int, default=7, help="timed turns for each policy")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        here, there = Installation("HEAD", f"{folder}/here"), Installation(asked.commit, f"{folder}/there")
        for name in (name for name in parts if name in (asked.parts or parts)):
            for own in (here, there) if name != "commands" else ():
                own.seconds("make", "install")
            parts[name](here, there, asked.rounds)
            print()


if __name__ == "__main__":
    main()

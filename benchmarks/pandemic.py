"""Measures Pandemic's policies in the two scenarios with published results, on all lineups, and over Legacy campaigns.

Each line's speed counts only playing its games, without compiling or writing results. To measure some lines only, give
the start of their labels as arguments.
"""

import sys
import time
from pathlib import Path

import numpy as np

from lichsim.analysis.statistics.intervals import wilson
from lichsim.constants import Outcome
from lichsim.experiment.experiment import read_experiment

EXPERIMENTS = Path(__file__).parents[1] / "experiments"
THREE, FOUR = (EXPERIMENTS / f"pandemic-{count}-players.toml" for count in ("three", "four"))
ALL_LINEUPS = {"game": "pandemic", "players": "2,3,4"}
LINES = [
    ("Three players", THREE, {}, {"heuristic": 10_000, "expert": 4000}),
    ("Four players", FOUR, {}, {"random": 100_000, "heuristic": 10_000, "expert": 4000}),
    *(
        (f"91 lineups, {level}", None, ALL_LINEUPS | {"difficulty": level}, {"heuristic": 9100, "expert": 4550})
        for level in ("introductory", "standard", "heroic")
    ),
    ("35 lineups of four, standard", None, ALL_LINEUPS | {"players": "4"}, {"expert": 3500, "search:400": 1400}),
    ("Legacy, 25 lineups", None, ALL_LINEUPS | {"game": "pandemic-legacy"}, {"heuristic": 1000, "expert": 200}),
]
GAMES_A_CALL = 2000


def measure(file: Path | None, keys: dict[str, str], policy: str, games: int) -> str:
    """Play one policy, and return the last three cells of its line: the rows, the win rate and the speed."""
    experiment = read_experiment(file, keys | {"policy": policy})
    games_a_cell, wins, seconds = games // len(experiment.cells), 0, 0.0
    for number, cell in enumerate(experiment.cells):
        simulator = cell.simulator(experiment.game, experiment.content)
        # No two lineups share a deal, so the games are independent.
        for first in range(0, games_a_cell, GAMES_A_CALL):
            start = time.process_time()
            rows = simulator.play(0, number * games_a_cell + first, min(GAMES_A_CALL, games_a_cell - first))
            seconds += time.process_time() - start
            wins += int((rows["outcome"] == Outcome.WIN).sum())
    low, high = wilson(np.array(wins / games), np.array(games))
    return f"{games:,} | {100 * wins / games:.1f} ({100 * low:.1f} to {100 * high:.1f}) | {games / seconds:,.0f}"


def main(*wanted: str) -> None:
    """Print a Markdown table of the lines whose labels start with one of `wanted`, or of all lines."""
    print("| Table | Policy | Rows | Won | Rows per CPU-second |\n|---|---|--:|--:|--:|")
    for label, file, keys, policies in LINES:
        if wanted and not label.startswith(wanted):
            continue
        for policy, games in policies.items():
            print(f"| {label} | `{policy}` | {measure(file, keys, policy, games)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Measures the strength and speed of the card game's policies, in the mirror match of every shipped deck.

The times leave out compiling and writing result files.
"""

import time

import numpy as np

from lichsim.analysis.statistics.intervals import wilson
from lichsim.api.registry import find_game
from lichsim.constants import Outcome
from lichsim.experiment.experiment import read_experiment

DUELS = {
    ("heuristic", "random"): 2000,
    ("heuristic", "heuristic"): 4000,
    ("expert", "heuristic"): 2000,
    ("search:400", "heuristic"): 200,
}


def measure(decks: list[str], policies: tuple[str, str], games: int) -> tuple[int, float]:
    """Play one matchup, and return the first deck's wins and the CPU seconds taken."""
    experiment = read_experiment(None, {"game": "wow-tcg", "deck": decks, "seat_policy": list(policies)})
    (cell,) = experiment.cells
    simulator = cell.simulator(experiment.game, experiment.content)
    start = time.process_time()
    rows = simulator.play(0, 0, games)
    return int((rows["outcome"] == Outcome.WIN).sum()), time.process_time() - start


def win_rate_with_interval(wins: int, games: int) -> str:
    """Return a win rate in percent, with its 95% interval."""
    low, high = wilson(np.array(wins / games), np.array(games))
    return f"{100 * wins / games:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def main() -> None:
    """Print the table for docs/benchmarks.md."""
    decks = list(find_game("wow-tcg").boxed_content.decks)
    print("| Mirror matches | Games | Won | By deck | Games per CPU-second | By deck |\n|---|--:|--:|--:|--:|--:|")
    for policies, games in DUELS.items():
        wins, seconds = np.array([measure([deck], policies, games) for deck in decks]).T
        total, rates = games * len(decks), games / seconds
        print(
            f"| `{policies[0]}` against `{policies[1]}` | {total:,} | {win_rate_with_interval(wins.sum(), total)}",
            f"| {100 * wins.min() / games:.1f} to {100 * wins.max() / games:.1f}",
            f"| {total / seconds.sum():,.0f} | {rates.min():,.0f} to {rates.max():,.0f} |",
            flush=True,
        )
    games = 20_000
    wins, seconds = measure(["grennan", "elendril"], ("heuristic", "heuristic"), games)
    win_rate = win_rate_with_interval(wins, games)
    print(f"\nGrennan against Elendril: {win_rate}, at {games / seconds:,.0f} games per CPU-second.")


if __name__ == "__main__":
    main()

"""Measures how often the adventure game's policies win, as each character in every lineup, and how fast they play.

The speed leaves out compiling and writing results.
"""

import itertools
import time

import numpy as np

from lichsim.analysis.statistics.intervals import wilson
from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.play.simulator import Simulator

GAME = find_game("wow-adventure")
LINES = [
    ("heuristic", "random", 2, 6000),
    *(("heuristic", "heuristic", players, 24_000) for players in (2, 3, 4)),
    *(("search:400", "heuristic", players, 1200) for players in (2, 4)),
]
"""Each line of the table has the policy that is measured, its rivals' policy, the players and the games."""


def measure(policy: str, rival: str, players: int, games: int) -> str:
    """Play one line of the table, and return its cells from the number of games on."""
    keys, rows, seconds = list(GAME.boxed_content.characters), [], 0.0
    lineups = [(key, *rest) for key in keys for rest in itertools.combinations(sorted({*keys} - {key}), players - 1)]
    policies, games_each = (
        [find_policy(name, GAME) for name in (policy, *[rival] * (players - 1))],
        games // len(lineups),
    )
    for number, lineup in enumerate(lineups):
        simulator = Simulator(
            GAME, GAME.boxed_content, Scenario(lineup, players, settings={"seating": "random"}), policies
        )
        start = time.process_time()
        played = simulator.play(0, number * games_each, games_each)
        seconds += time.process_time() - start
        rows.append([played["outcome"].copy(), played["turns"].copy()])
    outcomes, turns = np.concatenate(rows, axis=1)
    rate = np.mean(outcomes == Outcome.WIN)
    low, high = wilson(np.array(rate), np.array(games))
    won, capped = (
        f"{100 * rate:.1f} ({100 * low:.1f} to {100 * high:.1f})",
        np.count_nonzero(outcomes == Outcome.CAPPED),
    )
    return f"{games:,} | {won} | {capped} | {turns.mean() / players:.1f} | {games / seconds:,.0f}"


def main() -> None:
    """Print the table in Markdown."""
    print("| One plays | The rest | Players | Games | Won | Capped | Rounds | Games per CPU-second |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for policy, rival, players, games in LINES:
        print(f"| `{policy}` | `{rival}` | {players} | {measure(policy, rival, players, games)} |", flush=True)


if __name__ == "__main__":
    main()

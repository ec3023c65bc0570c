"""Games per CPU-second and nanoseconds per decision: warm, on one core, without parquet.

Shared machines are noisy, so policies take turns over many short rounds, and both the median and the best
round are given.
"""

import statistics
import time

from lichsim.core.policies import find_policy
from lichsim.core.simulator import Simulator
from lichsim.games import find_game

ROUNDS = 15
GAMES_A_ROUND = {"idle": 14_000, "random": 14_000, "heuristic": 1_400}
TABLES = {
    "reference table, beginner": {
        "heroes": "tirion,jaina,sylvanas",
        "seating": "fixed",
        "setup": "first-game",
        "difficulty": "beginner",
    },
    "35 trios, 4 difficulties": {"players": 3, "difficulty": "all"},
}
GAMES_A_CALL = 2_000


def time_round(simulators: list[Simulator], seed: int, games: int) -> tuple[float, float]:
    each, played, decisions = games // len(simulators), 0, 0
    start = time.process_time()
    for simulator in simulators:
        for first in range(0, each, GAMES_A_CALL):
            rows = simulator.play(seed, first, min(GAMES_A_CALL, each - first))
            played, decisions = played + len(rows), decisions + int(rows["decisions"].sum())
    seconds = time.process_time() - start
    return played / seconds, 1e9 * seconds / decisions


def main() -> None:
    game = find_game("lich-king")
    content = game.boxed_content
    print("| Table | Policy | Games per CPU-second, median | Best round | Nanoseconds per decision, median |")
    print("|---|---|--:|--:|--:|")
    for label, options in TABLES.items():
        tables = game.tables(content, game.options_model(**options))
        simulators = {
            name: [Simulator(game, content, table, [find_policy(name, game)]) for table in tables]
            for name in GAMES_A_ROUND
        }
        rounds = {name: [] for name in GAMES_A_ROUND}
        for seed in range(ROUNDS):
            for name, games in GAMES_A_ROUND.items():
                # Many tables share out a longer round, so that entering the loop does not dominate it.
                rounds[name].append(time_round(simulators[name], seed, games * (1 if len(tables) == 1 else 10)))
        for name, measured in rounds.items():
            rates, nanoseconds = zip(*measured, strict=True)
            median = statistics.median
            print(f"| {label} | `{name}` | {median(rates):,.0f} | {max(rates):,.0f} | {median(nanoseconds):,.0f} |")


if __name__ == "__main__":
    main()

"""Measures each policy's games per CPU-second and nanoseconds per decision.

It plays all difficulties on one core, with the code already compiled and without writing parquet.
Shared machines are noisy, so policies take turns over many short rounds, and both the median and the best round are
given.
"""

import statistics
import time
from pathlib import Path

from lichsim.api.registry import find_game
from lichsim.experiment.policy_resolver import PolicyResolver
from lichsim.play.simulator import Simulator

ROUNDS = 7
EXAMPLES = Path(__file__).parents[1] / "experiments"
GAMES_A_ROUND = {
    "idle": 14_000,
    "random": 14_000,
    "heuristic": 2_800,
    "regular": 2_800,
    "jitted_policy.py": 14_000,
}
SETTINGS = {
    "reference table": {
        "heroes": "tirion,jaina,sylvanas",
        "seating": "fixed",
        "setup": "first-game",
        "difficulty": "all",
    },
    "35 trios": {"players": 3, "difficulty": "all"},
}
GAMES_A_CALL = 2_000


def time_round(simulators: list[Simulator], seed: int, games: int) -> tuple[float, float]:
    """Share some games among the simulators, and return the games per CPU-second and the nanoseconds per decision."""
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
    content, resolver = game.boxed_content, PolicyResolver(game, EXAMPLES)
    print("| Table | Policy | Games per CPU-second, median | Best round | Nanoseconds per decision, median |")
    print("|---|---|--:|--:|--:|")
    for label, options in SETTINGS.items():
        scenarios = game.scenarios(content, game.options_model(**options))
        simulators = {
            name: [Simulator(game, content, scenario, [resolver.one(name)]) for scenario in scenarios]
            for name in GAMES_A_ROUND
        }
        rounds = {name: [] for name in GAMES_A_ROUND}
        for seed in range(ROUNDS):
            for name, games in GAMES_A_ROUND.items():
                # Many scenarios share a longer round, so that entering the loop does not dominate it.
                rounds[name].append(time_round(simulators[name], seed, games * (1 if len(scenarios) < 10 else 5)))
        for name, measured in rounds.items():
            rates, nanoseconds = zip(*measured, strict=True)
            median = statistics.median
            print(f"| {label} | `{name}` | {median(rates):,.0f} | {max(rates):,.0f} | {median(nanoseconds):,.0f} |")


if __name__ == "__main__":
    main()

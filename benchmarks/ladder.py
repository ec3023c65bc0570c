"""Measures each policy's win rates on the reference table, what search adds, and what mistakes cost."""

import time
from pathlib import Path

from paired import in_points

import lichsim

REFERENCE = Path(__file__).parents[1] / "experiments" / "reference.toml"
SEARCHES = {"search:400": 2000, "search:3000": 2000, "search:20000": 800, "search:60000": 300}
"""The games for each budget. All start from the same deal."""


def print_win_rates(results: lichsim.Results, by: str = "policy") -> None:
    """Print a Markdown table of win rates by difficulty. Policies are listed from the weakest up."""
    summary = results.summary([by, "difficulty"])
    difficulties = list(summary["difficulty"].unique())
    print(f"| {by} | {' | '.join(difficulties)} |\n|---{'|--:' * len(difficulties)}|")
    groups = list(summary.groupby(by))
    if by == "policy":
        groups.sort(key=lambda group: group[1]["wins"].sum())
    for label, rows in groups:
        cells = (
            f"{100 * row.win_rate:.1f} ({100 * row.ci_low:.1f} to {100 * row.ci_high:.{1 if row.wins else 2}f})"
            for row in rows.itertuples()
        )
        print(f"| `{label}` | {' | '.join(cells)} |", flush=True)


def print_budgets() -> None:
    """Print what each budget of search wins on mythic, what it adds to the expert on the same deals, and its time."""
    print("| Mythic | Games | Won | Less `expert`, paired | CPU seconds a game |\n|---|--:|--:|--:|--:|")
    for policy, games in SEARCHES.items():
        lichsim.run(REFERENCE, policy=["expert", policy], difficulty="mythic", games=1, jobs=1)
        start = time.process_time()
        results = lichsim.run(REFERENCE, policy=["expert", policy], difficulty="mythic", games=games, jobs=1)
        seconds, (gain,) = (time.process_time() - start) / games, in_points(results.compare("policy", "expert"))
        (row,) = results.where(policy=policy).summary().itertuples()
        won = f"{100 * row.win_rate:.1f} ({100 * row.ci_low:.1f} to {100 * row.ci_high:.1f})"
        print(f"| `{policy}` | {games:,} | {won} | {gain} | {seconds:.2g} |", flush=True)


def main() -> None:
    print_win_rates(lichsim.run(REFERENCE, policy=["idle", "random", "heuristic", "expert"]))
    print_win_rates(lichsim.run(REFERENCE, policy="expert", mistakes=[0.05, 0.1, 0.2], games=2000), by="mistakes")
    print_budgets()


if __name__ == "__main__":
    main()

"""Measures each policy's win rates on the reference table, what search adds, and what mistakes cost."""

from pathlib import Path

from paired import in_points

import lichsim

REFERENCE = Path(__file__).parents[1] / "experiments" / "reference.toml"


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


def main() -> None:
    results = lichsim.run(REFERENCE)
    print_win_rates(results)
    gain = results.where(policy="expert,search:400").compare("policy", "expert", within="difficulty")
    print(f"| `search:400` less `expert`, paired | {' | '.join(in_points(gain))} |\n")
    print_win_rates(lichsim.run(REFERENCE, policy="expert", mistakes=[0.05, 0.1, 0.2], games=4000), by="mistakes")


if __name__ == "__main__":
    main()

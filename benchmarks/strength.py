"""Win rates on the reference table, how far the largest doubt moves them, and the variance that shared luck saves."""

import dataclasses
from pathlib import Path

import lichsim
from lichsim.batch.experiment import read_experiment
from lichsim.batch.runner import run_experiment
from lichsim.games.lich_king.content import load_content

REFERENCE = Path(__file__).parents[1] / "experiments" / "reference.toml"
PAIRED_GAMES = 20_000
BASELINE = {"heroes": "tirion,jaina,sylvanas", "seating": "fixed", "difficulty": "normal", "games": PAIRED_GAMES}
CHANGES = {
    "One hero: Varian for Sylvanas": {"heroes": "tirion,jaina,varian"},
    "One quest fixed: Gundrak": {"quests": "gundrak"},
    "Difficulty: heroic": {"difficulty": "heroic"},
}


def print_win_rates(results: lichsim.Results) -> None:
    summary = results.summary(["policy", "difficulty"])
    difficulties = list(summary["difficulty"].unique())
    print(f"| Policy | {' | '.join(difficulties)} |\n|---{'|--:' * len(difficulties)}|")
    for policy, rows in summary.groupby("policy"):
        cells = (f"{row.win_rate:.1%} ({row.ci_low:.1%} to {row.ci_high:.1%})" for row in rows.itertuples())
        print(f"| `{policy}` | {' | '.join(cells)} |")
    print()


def run_with_harder_quests() -> lichsim.Results:
    """Each quest of unknown effect deals 1 more damage."""
    experiment = read_experiment(REFERENCE, {"policy": "heuristic"})
    changes = [doubt.changes for path, doubt in experiment.content.doubts.items() if path.startswith("quests.")]
    return run_experiment(dataclasses.replace(experiment, content=load_content(*changes)))


def print_variance_saved() -> None:
    print("| Change | Variance saved |\n|---|--:|")
    baseline = lichsim.run(**BASELINE).games["won"].astype(float)
    for label, change in CHANGES.items():
        changed = lichsim.run(**BASELINE | change).games["won"].astype(float)
        print(f"| {label} | {1 - (changed - baseline).var() / (changed.var() + baseline.var()):.0%} |")


if __name__ == "__main__":
    print_win_rates(lichsim.run(REFERENCE))
    print_win_rates(run_with_harder_quests())
    print_variance_saved()

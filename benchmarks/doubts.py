"""How far the largest doubt moves the reference table's win rates, and the variance that shared luck saves."""

import dataclasses

from ladder import REFERENCE, print_win_rates

import lichsim
from lichsim.batch.experiment import read_experiment
from lichsim.batch.runner import run_experiment
from lichsim.games.lich_king.content import load_content

PAIRED_GAMES = 20_000
BASELINE = {
    "heroes": "tirion,jaina,sylvanas",
    "seating": "fixed",
    "difficulty": "normal",
    "policy": "heuristic",
    "games": PAIRED_GAMES,
}
CHANGES = {
    "One hero: Varian for Sylvanas": {"heroes": "tirion,jaina,varian"},
    "One quest fixed: Gundrak": {"quests": "gundrak"},
    "Difficulty: heroic": {"difficulty": "heroic"},
}


def run_with_harder_quests() -> lichsim.Results:
    """Each quest of unknown effect deals 1 more damage."""
    experiment = read_experiment(REFERENCE, {"policy": "heuristic,expert", "games": 4000})
    changes = [doubt.changes for path, doubt in experiment.content.doubts.items() if path.startswith("quests.")]
    return run_experiment(dataclasses.replace(experiment, content=load_content(*changes)))


def print_variance_saved() -> None:
    print("\n| Change | Variance saved |\n|---|--:|")
    baseline = lichsim.run(**BASELINE).games["won"].astype(float)
    for label, change in CHANGES.items():
        changed = lichsim.run(**BASELINE | change).games["won"].astype(float)
        print(f"| {label} | {1 - (changed - baseline).var() / (changed.var() + baseline.var()):.0%} |")


if __name__ == "__main__":
    print_win_rates(run_with_harder_quests())
    print_variance_saved()

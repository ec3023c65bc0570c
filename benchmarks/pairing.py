"""Measures how much of a difference's variance is saved by playing both sides on the same cards and dice."""

import lichsim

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


def print_variance_saved() -> None:
    """Print a Markdown table of the variance that pairing saves for each change."""
    print("| Change | Variance saved |\n|---|--:|")
    baseline = lichsim.run(**BASELINE).games["won"].astype(float)
    for label, change in CHANGES.items():
        changed = lichsim.run(**BASELINE | change).games["won"].astype(float)
        print(f"| {label} | {1 - (changed - baseline).var() / (changed.var() + baseline.var()):.0%} |")


if __name__ == "__main__":
    print_variance_saved()

"""The variance that shared luck saves."""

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
    print("| Change | Variance saved |\n|---|--:|")
    baseline = lichsim.run(**BASELINE).games["won"].astype(float)
    for label, change in CHANGES.items():
        changed = lichsim.run(**BASELINE | change).games["won"].astype(float)
        print(f"| {label} | {1 - (changed - baseline).var() / (changed.var() + baseline.var()):.0%} |")


if __name__ == "__main__":
    print_variance_saved()

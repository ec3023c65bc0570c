"""Play the study of assumptions, and write its table, its findings and its figure.

Usage: python experiments/publish_assumptions.py RUN_FOLDER PUBLISHED_FOLDER
"""

import sys
from pathlib import Path

import lichsim

GAMES = 200
POLICIES = "regular,novice"
"""`expert` is left out. It wins nearly every game, which leaves a reading no room to show."""

if __name__ == "__main__":
    run_folder, folder = map(Path, sys.argv[1:])
    study = lichsim.sensitivity(assumptions=True, games=GAMES, policy=POLICIES, out=run_folder)
    study.plot(folder / "assumptions.png")
    study.table.to_csv(folder / "assumptions.csv", index=False, float_format="%.4g", lineterminator="\n")
    (folder / "findings.txt").write_text("\n".join([*study.findings, ""]), encoding="utf-8")

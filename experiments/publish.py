"""Write the summaries and figures of results/published, from the run of all-lineups.toml.

Usage: python experiments/publish.py RUN_FOLDER PUBLISHED_FOLDER
"""

import sys
from pathlib import Path

import lichsim


def publish(results: lichsim.Results, folder: Path) -> None:
    """Write the published tables, as CSV, and the published figures into a folder."""
    expert, trios = results.where(policy="expert"), results.where(players=3)
    against_heuristic = {"by": "policy", "baseline": "heuristic", "within": ["players", "difficulty"]}
    tables = {
        "cells": results.summary(),
        "compare": results.compare(**against_heuristic),
        "heroes-by-difficulty": results.heroes(by="difficulty"),
        **{kind: results.table(kind) for kind in ("difficulty", "players", "lineups", "heroes", "synergy", "despair")},
        **{kind: results.table(kind) for kind in ("finishes", "endings", "causes", "quests", "rewards")},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.4g", lineterminator="\n")
    for kind in ("difficulty", "players", "finishes", "causes", "quests", "rewards"):
        results.plot(kind, folder / f"{kind}.png")
    for kind in ("lineups", "heroes", "synergy"):
        trios.plot(kind, folder / f"{kind}.png")
    for kind in ("despair", "endings"):
        expert.plot(kind, folder / f"{kind}.png")
    expert.where(difficulty="mythic").plot("despair", folder / "despair-mythic.png")


if __name__ == "__main__":
    run_folder, published_folder = sys.argv[1:]
    publish(lichsim.load(run_folder), Path(published_folder))

"""Write the summaries and figures of results/published, from the run of all-lineups.toml.

Usage: python experiments/publish.py RUN_FOLDER PUBLISHED_FOLDER
"""

import sys
from pathlib import Path

import lichsim
from lichsim.analysis.figures.panels import chart_of
from lichsim.analysis.figures.turns import tension_at_a_glance
from lichsim.analysis.files import save_figure


def publish(results: lichsim.Results, folder: Path) -> None:
    """Write the published tables, as CSV, and the published figures into a folder."""
    regular, trios = results.where(policy="regular"), results.where(players=3)
    tables = {
        "cells": results.summary(),
        "compare": results.compare("policy", "regular", within=["players", "difficulty"]),
        "trios": trios.table("difficulty"),
        "heroes-by-difficulty": results.heroes(by="difficulty"),
        **{kind: results.table(kind) for kind in ("difficulty", "players", "lineups", "heroes", "synergy", "despair")},
        **{kind: results.table(kind) for kind in ("finishes", "endings", "causes", "quests", "rewards")},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.4g", lineterminator="\n")
    for kind in ("difficulty", "heroes"):
        trios.plot(kind, folder / f"{kind}.png")
    for kind in ("players", "quests", "rewards"):
        results.plot(kind, folder / f"{kind}.png")
    for kind in ("lineups", "synergy", "despair", "endings", "finishes", "causes"):
        regular.where(players=3).plot(kind, folder / f"{kind}.png")
    despair = regular.where(players=3)._questions.ask("despair")
    save_figure(chart_of(despair, tension_at_a_glance(despair), despair.table), folder / "despair-at-a-glance.png")


if __name__ == "__main__":
    run_folder, published_folder = sys.argv[1:]
    publish(lichsim.load(run_folder), Path(published_folder))

"""Win rates by group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.intervals import cautious_variance, effective_games, wilson

NEEDED_COLUMNS = ("cell", "game_index", "outcome")


def summarise(games: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """One row a group. A group that pools cells weights them equally and clusters by game index."""
    grouped = games.groupby(list(by), observed=True, dropna=False)
    summary = grouped.size().index.to_frame(index=False)
    group, groups = grouped.ngroup().to_numpy(np.int64), len(summary)
    won = (games["outcome"] == "win").to_numpy()
    summary["games"] = np.bincount(group, minlength=groups)
    for column, outcome in (("wins", "win"), ("draws", "draw"), ("capped", "capped")):
        summary[column] = np.bincount(group[(games["outcome"] == outcome).to_numpy()], minlength=groups)

    stratum, stratum_group = _number_pairs(group, pd.factorize(games["cell"])[0])
    stratum_games = np.bincount(stratum)
    stratum_wins = np.bincount(stratum, won)
    stratum_rate = stratum_wins / stratum_games
    cells = np.bincount(stratum_group)
    rate = np.bincount(stratum_group, stratum_rate) / cells
    worth = summary["games"].to_numpy(float)
    if (cells > 1).any():
        influence = (won - stratum_rate[stratum]) / (stratum_games * cells[stratum_group])[stratum]
        cluster, cluster_group = _number_pairs(group, games["game_index"].to_numpy())
        squares = np.bincount(cluster_group, np.bincount(cluster, influence) ** 2)
        # Cells of unlike rates pin their mean down better than as many games of one cell would.
        if_independent = np.bincount(stratum_group, cautious_variance(stratum_wins, stratum_games)) / cells**2
        most = np.maximum(worth, rate * (1 - rate) / if_independent)
        worth = np.where(cells > 1, effective_games(rate, squares, np.bincount(cluster_group), most), worth)
    summary["win_rate"] = rate
    summary["ci_low"], summary["ci_high"] = wilson(rate, worth)
    return summary


def _number_pairs(group: np.ndarray, member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number each distinct (group, member). Return each row's number, and each number's group."""
    width = int(member.max()) + 1
    numbers, pairs = pd.factorize(group * width + member)
    return numbers, pairs // width

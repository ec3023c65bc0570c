"""The difference between two sets of games that met the same luck."""

import pandas as pd
from scipy.stats import t


def paired_difference(games: pd.DataFrame, baseline: pd.DataFrame) -> str:
    """In points of win rate, with its 95% interval. Cells share luck, so each game index counts once."""
    one, other = (side.groupby("game_index")["won"].mean() for side in (games, baseline))
    points = 100 * (one - other)
    low, high = t.interval(0.95, len(points) - 1, points.mean(), points.sem())
    return f"{points.mean():+.1f} ({low:+.1f} to {high:+.1f})"

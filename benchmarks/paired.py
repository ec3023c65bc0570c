"""Paired differences as the docs give them."""

import pandas as pd

from lichsim.analysis.words import points


def in_points(comparison: pd.DataFrame) -> list[str]:
    """Each row of `Results.compare`, with its 95% interval."""
    return [
        f"{points(row.difference)} ({points(row.ci_low)} to {points(row.ci_high)})" for row in comparison.itertuples()
    ]

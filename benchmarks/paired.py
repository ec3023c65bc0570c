"""Writes paired differences the way the docs give them."""

import pandas as pd

from lichsim.analysis.words import points


def in_points(comparison: pd.DataFrame) -> list[str]:
    """Return each row of `Results.compare` in points, with its 95% interval."""
    return [
        f"{points(row.difference)} ({points(row.ci_low)} to {points(row.ci_high)})" for row in comparison.itertuples()
    ]

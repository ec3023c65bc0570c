"""Splits the tension at the end of a game, such as despair, by what caused it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.statistics.intervals import Array
from lichsim.constants import Outcome


def causes_of(dataset: Dataset, by: Sequence[str]) -> pd.DataFrame:
    """Return what each cause added to a lost game, and to a won one, on average. Each cell weighs the same."""
    causes = dataset.metadata.causes
    if not causes:
        raise UnanswerableError(f"{dataset.metadata.title} does not record causes.")
    totals: dict[int, Array] = defaultdict(lambda: np.zeros((1 + len(causes), len(Outcome))))
    for span, table in dataset.scan(list(causes)):
        endings = dataset.outcomes[span.cell][span.first : span.end] == np.arange(len(Outcome), dtype=np.int8)[:, None]
        totals[span.cell] += np.array([np.ones(span.games), *map(np.asarray, table.columns)]) @ endings.T
    rows = []
    for key, cells in dataset.groups(by):
        by_cell = np.array([totals[cell] for cell in cells.index])
        pooled = (by_cell / cells["games"].to_numpy()[:, None, None]).sum(axis=0)
        for outcome in (Outcome.LOSS, Outcome.WIN):
            if games := int(by_cell[:, 0, outcome].sum()):
                means = pooled[1:, outcome] / pooled[0, outcome]
                group = {**key, "outcome": outcome.name.lower()}
                rows += [
                    {**group, "cause": cause, "games": games, "mean": mean, "share": mean / (means.sum() or 1)}
                    for cause, mean in zip(causes.values(), means, strict=True)
                ]
    if not rows:
        raise UnanswerableError("none of these games was won or lost.")
    return plain(rows)

"""Makes a study's paired comparisons. Each cell shares its luck with its counterparts, and with no other cell."""

from typing import Any

import numpy as np

from lichsim.analysis.caveats.abilities import Side, unused_changes
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.sides import deal_size
from lichsim.analysis.statistics.claims import MARGIN, Evidence, exception_in
from lichsim.analysis.statistics.contrasts import difference, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import blank_for, present
from lichsim.analysis.tables.differences import Comparison, labels_of, weighed
from lichsim.constants import Outcome
from lichsim.errors import InputError


def end_to_end(dataset: Dataset, cells: list[int]) -> tuple[Array, int]:
    """Return the games of equally long cells as one series, and the games of a deal. No deal spans two cells."""
    deal = deal_size(dataset, dataset.cells.loc[cells])
    stretches = [dataset.measured[cell] for cell in cells]
    padded = [np.pad(own, (0, -len(own) % deal), constant_values=blank_for(own)) for own in stretches]
    return np.concatenate(padded), deal


def _difference(dataset: Dataset, cells: list[int], baselines: list[int]) -> Evidence:
    (series, deal), (others, _) = end_to_end(dataset, cells), end_to_end(dataset, baselines)
    if not (present(series).any() and present(others).any()):
        raise InputError(f"metric: some of these games have no {dataset.metric.column}. Choose another column.")
    return difference([series], [others], equally(1), equally(1), deal)


def paired(dataset: Dataset, key: dict[str, Any], cells: list[int], baselines: list[int]) -> Comparison:
    """Compare each of `cells` with the baseline in the same place. Each side is of one variant."""

    def at(places: list[int]) -> Evidence:
        return _difference(dataset, [cells[place] for place in places], [baselines[place] for place in places])

    side, baseline = (Side(dataset, dataset.cells.loc[numbers]) for numbers in (cells, baselines))
    capped, metric = sum(dataset.count(half.cells, Outcome.CAPPED) for half in (side, baseline)), dataset.metric
    found = weighed(_difference(dataset, cells, baselines), metric, capped, side.cells["games"].sum())
    labels = [labels_of(dataset.manifest.cells[cell]) for cell in cells]
    evidence = found._replace(
        unused=unused_changes(side, baseline, found.difference.value != 0),
        exception=exception_in(found, labels, at, MARGIN, lambda gap: metric.gap(gap) + metric.unit),
    )
    return Comparison(key, evidence, int(side.cells["games"].sum()), capped, side.cells)

"""Makes a study's paired comparisons. Each cell shares its luck with its counterparts, and with no other cell."""

from typing import Any

import numpy as np

from lichsim.analysis.caveats.abilities import Side, unused_changes
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.sides import deal_size
from lichsim.analysis.statistics.claims import MARGIN, Evidence, exception_in
from lichsim.analysis.statistics.contrasts import difference, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import ABSENT
from lichsim.analysis.tables.differences import Comparison, labels_of
from lichsim.constants import Outcome


def end_to_end(dataset: Dataset, cells: list[int]) -> tuple[Array, int]:
    """Return the wins of equally long cells as one series, and the games of a deal. No deal spans two cells."""
    deal = deal_size(dataset, dataset.cells.loc[cells])
    stretches = [dataset.won[cell] for cell in cells]
    return np.concatenate([np.pad(wins, (0, -len(wins) % deal), constant_values=ABSENT) for wins in stretches]), deal


def _difference(dataset: Dataset, cells: list[int], baselines: list[int]) -> Evidence:
    (series, deal), (others, _) = end_to_end(dataset, cells), end_to_end(dataset, baselines)
    return difference([series], [others], equally(1), equally(1), deal)


def paired(dataset: Dataset, key: dict[str, Any], cells: list[int], baselines: list[int]) -> Comparison:
    """Compare each of `cells` with the baseline in the same place. Each side is of one variant."""

    def at(places: list[int]) -> Evidence:
        return _difference(dataset, [cells[place] for place in places], [baselines[place] for place in places])

    found = _difference(dataset, cells, baselines)
    side, baseline = (Side(dataset, dataset.cells.loc[numbers]) for numbers in (cells, baselines))
    evidence = found._replace(
        unused=unused_changes(side, baseline, found.difference.value != 0),
        exception=exception_in(found, [labels_of(dataset.manifest.cells[cell]) for cell in cells], at, MARGIN),
    )
    capped = sum(dataset.count(half.cells, Outcome.CAPPED) for half in (side, baseline))
    return Comparison(key, evidence, int(side.cells["games"].sum()), capped, side.cells)

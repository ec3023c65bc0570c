"""A study's paired comparisons. Each cell shares its luck with its counterparts, and with no other cell."""

from typing import Any

import numpy as np

from lichsim.analysis.abilities import Side, unused_changes
from lichsim.analysis.contrasts import capped_in, counts_of, difference, equally
from lichsim.analysis.differences import Comparison
from lichsim.analysis.intervals import Array
from lichsim.analysis.sides import deal_size
from lichsim.analysis.source import ABSENT, Source


def end_to_end(source: Source, cells: list[int]) -> tuple[Array, int]:
    """Return the wins of equally long cells as one series, and the games of a deal. No deal spans two cells."""
    deal = deal_size(source, source.cells.loc[cells])
    stretches = [source.won[cell] for cell in cells]
    return np.concatenate([np.pad(own, (0, -len(own) % deal), constant_values=ABSENT) for own in stretches]), deal


def paired(source: Source, key: dict[str, Any], cells: list[int], baselines: list[int]) -> Comparison:
    """Compare each of `cells` with the baseline in the same place. Each side is of one variant."""
    (series, deal), (others, _) = end_to_end(source, cells), end_to_end(source, baselines)
    evidence = difference([series], [others], equally(1), equally(1), deal)
    side, baseline = (Side(source, source.cells.loc[own]) for own in (cells, baselines))
    evidence = evidence._replace(unused=unused_changes(side, baseline, evidence.difference.value != 0))
    return Comparison(key, evidence, int(counts_of([series])[1][0]), int(capped_in([series, others]).sum()), side.cells)

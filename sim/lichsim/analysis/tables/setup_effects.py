"""Measures what each component that set-up draws, such as a quest, does to the win rate.

Games are split by what set-up laid out, which is luck alone. Splitting by what was reached or played would credit a
card with the good play that led to it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.abilities import Side, unused_by_owner, unused_notes
from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.sides import deal_size
from lichsim.analysis.statistics.claims import Reason, clear_columns
from lichsim.analysis.statistics.contrasts import capped_in, counts_of, difference, equally
from lichsim.analysis.statistics.estimates import Estimate
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import ABSENT, only, present
from lichsim.constants import SEPARATOR


def _is_among(key: str, joined: str) -> bool:
    """Return whether a key is one of some joined keys. The key may hold the separator itself."""
    return f"{SEPARATOR}{key}{SEPARATOR}" in f"{SEPARATOR}{joined}{SEPARATOR}"


def split_within_cells(won: Sequence[Array], sides: Iterable[tuple[Array, Array]]) -> tuple[list[Array], list[Array]]:
    """Split each cell's series in two by a pair of masks, and return the two lists of series.

    A cell with fewer than two games on a side shows no spread, and is left out.
    """
    ones, others = [], []
    for values, (one, other) in zip(won, sides, strict=True):
        if min(np.count_nonzero(side & present(values)) for side in (one, other)) >= 2:
            ones.append(only(values, one))
            others.append(only(values, other))
    return ones, others


def _effect_of(
    won: Sequence[Array], codes: Sequence[Array], holds: Array, deal: int
) -> tuple[Estimate, dict[str, Any]] | None:
    """Return one component's effect and its row's numbers, or None if no cell has games both with and without it.

    `codes` has a series of set-ups for each cell, and `holds` says which set-ups have the component.
    """
    sides = ((within := holds.take(own), ~within & (own != ABSENT)) for own in codes)
    ones, others = split_within_cells(won, sides)
    if not ones:
        return None
    effect, with_it, without, *_ = difference(ones, others, equally(len(ones)), equally(len(others)), deal)
    counts = {"games": counts_of(ones)[1].sum(), "capped": capped_in(ones).sum()}
    return effect, {**counts, "rate_with": with_it, "rate_without": without, **effect.columns("effect")}


def laid_out_effects(dataset: Dataset, by: Sequence[str], column: str, caveats: Caveats) -> pd.DataFrame:
    """Return, for each component of a column, the win rate when it was laid out less that when it was not."""
    kinds, codes = dataset.kinds([column])
    measured, unused_names = [], list[str]()
    for key, cells in dataset.groups(by):
        found, deal, unused = [], deal_size(dataset, cells), unused_by_owner(Side(dataset, cells))
        won, set_ups = ([series[cell] for cell in cells.index] for series in (dataset.won, codes))
        for piece_key, piece in dataset.metadata_of(key["variant"]).laid_out[column].items():
            holds = np.array([_is_among(piece_key, kind) for (kind,) in kinds] + [False])
            if measurement := _effect_of(won, set_ups, holds, deal):
                effect, numbers = measurement
                unused_names += (names := unused.get((column, piece_key), []))
                row = {**key, "component": piece_key, **piece.model_dump(), **numbers}
                found.append((row, effect, Reason.UNUSED if names else None))
        measured += sorted(found, key=lambda entry: -np.nan_to_num(entry[1].value))
    if not measured:
        raise UnanswerableError(f"the {column} hardly vary in these games. Play more games, with a random set-up.")
    caveats.add(*unused_notes(unused_names))
    rows, effects, withheld = zip(*measured, strict=True)
    return plain(rows).assign(**clear_columns(effects, withheld))

"""What each quest or reward does to the win rate.

Games are split by what set-up laid out, which is luck alone. Splitting by what was reached or played would credit a
card with the good play that led to it.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.claims import clear_of_zero
from lichsim.analysis.contrasts import counts_of, difference, equally
from lichsim.analysis.intervals import Array
from lichsim.analysis.sides import deal_size
from lichsim.analysis.source import ABSENT, Source, UnanswerableError, only, plain
from lichsim.core.columns import SEPARATOR


def _is_among(key: str, joined: str) -> bool:
    """A key may hold the separator itself."""
    return f"{SEPARATOR}{key}{SEPARATOR}" in f"{SEPARATOR}{joined}{SEPARATOR}"


def split_within_cells(won: Sequence[Array], sides: Sequence[tuple[Array, Array]]) -> tuple[list[Array], list[Array]]:
    """Two series a cell, by two masks. A cell with fewer than two games on a side shows no spread, and is left out."""
    ones, others = [], []
    for values, (one, other) in zip(won, sides, strict=True):
        if min(np.count_nonzero(one), np.count_nonzero(other)) >= 2:
            ones.append(only(values, one))
            others.append(only(values, other))
    return ones, others


def laid_out_effects(source: Source, by: Sequence[str], column: str) -> pd.DataFrame:
    kinds, codes = source.kinds([column])
    measured = []
    for key, cells in source.groups(by):
        found, deal = [], deal_size(source, cells)
        for piece_key, piece in source.guide_to(key["variant"]).laid_out[column].items():
            holds = np.array([_is_among(piece_key, kind) for (kind,) in kinds] + [False])
            sides = []
            for cell in cells.index:
                within = holds[codes[cell]]
                sides.append((within, ~within & (codes[cell] != ABSENT)))
            ones, others = split_within_cells([source.won[cell] for cell in cells.index], sides)
            if ones:
                effect, with_it, without, _ = difference(ones, others, equally(len(ones)), equally(len(others)), deal)
                numbers = {"games": counts_of(ones)[1].sum(), "rate_with": with_it, "rate_without": without}
                row = {**key, "component": piece_key, **piece.model_dump(), **numbers, **effect.columns("effect")}
                found.append((row, effect))
        measured += sorted(found, key=lambda own: -np.nan_to_num(own[1].value))
    if not measured:
        raise UnanswerableError(f"the {column} hardly vary in these games. Play more games, with a random set-up.")
    rows, effects = zip(*measured, strict=True)
    return plain(rows).assign(clear=clear_of_zero(effects))

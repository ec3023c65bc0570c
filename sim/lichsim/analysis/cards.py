"""What each card is worth: how far its deck's win rate falls when every copy is a blank.

The win rate of games in which a card was played would credit it with the luck and the good play that led there.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats import Caveats
from lichsim.analysis.claims import clear_columns
from lichsim.analysis.contrasts import capped_in, counts_of, difference, equally
from lichsim.analysis.dataset import ABSENT, Dataset, UnanswerableError, plain
from lichsim.analysis.estimates import Estimate
from lichsim.analysis.intervals import Array
from lichsim.analysis.matching import shared_games
from lichsim.analysis.sides import ENTRANT, deal_size
from lichsim.analysis.standings import Winners
from lichsim.api.metadata import Blank
from lichsim.store.manifest import BASE_VARIANT, Manifest


def _blank_of(manifest: Manifest, variant: str) -> Blank | None:
    """A card that is blank in the base too is part of the game."""
    blank = manifest.variants[variant].guide.blank if variant in manifest.variants else None
    return None if blank == manifest.guide.blank else blank


def blanks_in(dataset: Dataset) -> dict[str, Blank]:
    """By variant."""
    return {name: blank for name in dataset.cells["variant"].unique() if (blank := _blank_of(dataset.manifest, name))}


def has_cards(manifest: Manifest) -> bool:
    return manifest.guide.entrant == "deck" or any(_blank_of(manifest, name) for name in manifest.variants)


def without_blanks(dataset: Dataset) -> Dataset:
    """Blanks are there to measure cards. Other questions leave them out, unless the user chose the variants."""
    manifest, blanked = dataset.manifest, dataset.cells["variant"].isin(list(blanks_in(dataset)))
    if not blanked.any() or blanked.all() or "variant" in dataset.conditions:
        return dataset
    planned = [cell for cell in dataset.chosen if not _blank_of(manifest, manifest.cells[cell].variant)]
    return Dataset(manifest, dataset.parts, planned, dataset.conditions)


def _table_at(manifest: Manifest, cell: int) -> str:
    """All that a cell shares with its blanked counterparts. In a sweep, that includes the swept values."""
    entry = manifest.cells[cell]
    return entry.model_dump_json(exclude={"key", "variant", "luck"}) + repr(manifest.variants[entry.variant].values)


def card_worth(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Paired by game index, with each of the deck's tables weighing equally. Rows take the unblanked variant's name."""
    manifest, blanks, variants = dataset.manifest, blanks_in(dataset), dataset.cells["variant"]
    if not blanks:
        raise UnanswerableError(
            "a card's worth needs games in which it is a blank, and these have none. Play them with --blank all."
        )
    counterparts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    cards = {(blank.entrant, blank.card): blank for blank in blanks.values()}
    for cell in variants.index[variants.isin(list(blanks))]:
        blank = blanks[variants[cell]]
        counterparts[blank.entrant, blank.card][_table_at(manifest, cell)] = cell
    bases = variants.isin([name for name, variant in manifest.variants.items() if variant.family == BASE_VARIANT])
    winners, measured = Winners(dataset), []
    for key, cells in dataset.groups(by, dataset.cells[bases]):
        tables, found = {cell: _table_at(manifest, cell) for cell in cells.index}, []
        for card, blank in cards.items():
            seated = [cell for cell in tables if blank.entrant in manifest.cells[cell].lineup]
            pairs = [(cell, counterparts[card][tables[cell]]) for cell in seated if tables[cell] in counterparts[card]]
            series = [shared_games([winners.of_entrant(cell, blank.entrant) for cell in pair]) for pair in pairs]
            series = [pair for pair in series if (pair[0] != ABSENT).any()]
            if len(series) < len(seated):
                caveats.add("Some cards have not been blanked at every table yet, so they met different opponents.")
            if series:
                found.append(_measured(key, blank, series, deal_size(dataset, cells)))
        measured += sorted(found, key=lambda own: (own[0][ENTRANT], -np.nan_to_num(own[1].value)))
    if not measured:
        raise UnanswerableError(
            f"a card's worth needs the same games in the variant {BASE_VARIANT}. Choose it too, or finish the run."
        )
    rows, worths = zip(*measured, strict=True)
    return plain(rows).assign(**clear_columns(worths))


def _measured(
    key: dict[str, Any], blank: Blank, pairs: list[list[Array]], deal: int
) -> tuple[dict[str, Any], Estimate]:
    (whole, blanked), weights = zip(*pairs, strict=True), equally(len(pairs))
    worth, with_it, without, *_ = difference(whole, blanked, weights, weights, deal)
    row = {
        **key,
        **blank.model_dump(),
        "games": counts_of(whole)[1].sum(),
        "capped": capped_in([*whole, *blanked]).sum(),
        "rate_with": with_it,
        "rate_without": without,
        **worth.columns("worth"),
        "worth_per_copy": worth.value / blank.copies,
    }
    return row, worth

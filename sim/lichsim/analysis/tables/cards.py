"""Measures what each card is worth: how far its owner's win rate falls when every copy of it is a blank.

The win rate of games in which a card was played would credit it with the luck and the good play that led there.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.sides import ENTRANT, deal_size
from lichsim.analysis.statistics.claims import clear_columns
from lichsim.analysis.statistics.contrasts import capped_in, counts_of, difference, equally
from lichsim.analysis.statistics.estimates import Estimate
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import ABSENT
from lichsim.analysis.tables.campaigns import trial_of
from lichsim.analysis.tables.matching import shared_games
from lichsim.analysis.tables.standings import Winners
from lichsim.api.metadata import Blank
from lichsim.store.manifest import BASE_VARIANT, Manifest
from lichsim.text import setting


def _blank_of(manifest: Manifest, variant: str) -> Blank | None:
    """Return the card that a variant blanks, if any. A card that is blank in the base too does not count."""
    blank = manifest.variants[variant].guide.blank if variant in manifest.variants else None
    return None if blank == manifest.guide.blank else blank


def blanks_in(dataset: Dataset) -> dict[str, Blank]:
    """Return the card that each variant blanks, for the variants that blank one."""
    return {name: blank for name in dataset.cells["variant"].unique() if (blank := _blank_of(dataset.manifest, name))}


def _only_measures(manifest: Manifest, variant: str) -> bool:
    """Return whether a variant is there only to measure a card or an upgrade."""
    return bool(_blank_of(manifest, variant) or trial_of(manifest, variant))


def without_blanks(dataset: Dataset) -> Dataset:
    """Return the dataset without the variants that blank a card or try an upgrade, unless the user chose variants."""
    manifest, variants = dataset.manifest, dataset.cells["variant"]
    blanked = variants.isin([name for name in variants.unique() if _only_measures(manifest, name)])
    if not blanked.any() or blanked.all() or "variant" in dataset.conditions:
        return dataset
    planned = [cell for cell in dataset.chosen if not _only_measures(manifest, manifest.cells[cell].variant)]
    return Dataset(manifest, dataset.parts, planned, dataset.conditions)


def _scenario_of(manifest: Manifest, cell: int) -> str:
    """Return a text for all that a cell shares with its blanked counterparts, including any swept values."""
    entry = manifest.cells[cell]
    return entry.model_dump_json(exclude={"key", "variant", "luck"}) + repr(manifest.variants[entry.variant].values)


def card_worth(dataset: Dataset, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return a row for each blanked card. Games are paired by index, and each opponent weighs the same.

    The rows take the name of the variant in which the card is not blank.
    """
    manifest, blanks, variants = dataset.manifest, blanks_in(dataset), dataset.cells["variant"]
    if not blanks:
        raise UnanswerableError(
            "a card's worth needs games in which the card is a blank, and these have none. "
            f"If the game can blank cards, play it with {setting('blank', 'all')}."
        )
    counterparts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    cards = {(blank.entrant, blank.card): blank for blank in blanks.values()}
    for cell in variants.index[variants.isin(list(blanks))]:
        blank = blanks[variants[cell]]
        counterparts[blank.entrant, blank.card][_scenario_of(manifest, cell)] = cell
    bases = variants.isin([name for name, variant in manifest.variants.items() if variant.family == BASE_VARIANT])
    winners, measured = Winners(dataset), []
    for key, cells in dataset.groups(by, dataset.cells[bases]):
        scenarios, found = {cell: _scenario_of(manifest, cell) for cell in cells.index}, []
        for card, blank in cards.items():
            seated = [cell for cell in scenarios if blank.entrant in manifest.cells[cell].lineup]
            pairs = [
                (cell, counterparts[card][scenarios[cell]]) for cell in seated if scenarios[cell] in counterparts[card]
            ]
            series = [shared_games([winners.of_entrant(cell, blank.entrant) for cell in pair]) for pair in pairs]
            series = [pair for pair in series if (pair[0] != ABSENT).any()]
            if len(series) < len(seated):
                caveats.add("Some cards have not been blanked against every opponent yet, so they met different ones.")
            if series:
                found.append(_measured(key, blank, series, deal_size(dataset, cells)))
        measured += sorted(found, key=lambda card_row: (card_row[0][ENTRANT], -np.nan_to_num(card_row[1].value)))
    if not measured:
        raise UnanswerableError(
            f"a card's worth needs the same games in the variant {BASE_VARIANT}. Choose it too, or finish the run."
        )
    rows, worths = zip(*measured, strict=True)
    return plain(rows).assign(**clear_columns(worths))


def _measured(
    key: dict[str, Any], blank: Blank, pairs: list[list[Array]], deal: int
) -> tuple[dict[str, Any], Estimate]:
    """Return one card's row and its worth, from pairs of series with the card and without it."""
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

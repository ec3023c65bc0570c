"""Tells a campaign's story month by month, and measures what each upgrade is worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lichsim.analysis.dataset import Dataset, UnanswerableError, plain
from lichsim.analysis.metrics import Metric
from lichsim.analysis.statistics.claims import clear_columns
from lichsim.analysis.statistics.contrasts import counts_of, difference, equally
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.matching import shared_games
from lichsim.api.metadata import CampaignRecord, UpgradeTrial
from lichsim.constants import Outcome
from lichsim.store.manifest import BASE_VARIANT, Manifest
from lichsim.text import setting

ANY_GAME = "any game"
"""In place of a month, this says that the team takes an upgrade whenever it likes, and as often."""


def _sums_by_month(table: pa.Table, campaign: CampaignRecord) -> Array:
    """Return sums by month: the campaigns that reached it, won its first game, won it, and each track as it ended."""

    def flat(name: str) -> Array:
        return np.asarray(table[f"{name}_by_game"].combine_chunks().flatten())

    rows, months = np.asarray(table["month_by_game"].combine_chunks().value_parent_indices()), flat("month") - 1
    is_last = np.append(np.diff(rows * len(campaign.months) + months) != 0, True)[: len(months)]
    won = flat("won")
    parts = [is_last, np.roll(is_last, 1) * won, won, *(is_last * flat(name) for name in campaign.story)]
    return np.array([np.bincount(months, part, len(campaign.months)) for part in parts])


def story(dataset: Dataset, by: Sequence[str]) -> pd.DataFrame:
    """Return a row for each month of each group, with the wins, and the mean of each track in the month's last game."""
    campaign, sums, tables = dataset.metadata.campaign, dict[int, Any](), []
    assert campaign
    for span, table in dataset.scan([f"{name}_by_game" for name in ("month", "won", *campaign.story)]):
        own = dataset.metadata_of(dataset.manifest.cells[span.cell].variant).campaign or campaign
        sums[span.cell] = sums.get(span.cell, 0) + _sums_by_month(table, own)
    for key, cells in dataset.groups(by):
        games, *totals = np.sum([sums[cell] for cell in cells.index], axis=0)
        means = dict(
            zip(["share_won_at_once", "share_won", *campaign.story], totals / np.maximum(games, 1), strict=True)
        )
        months = (dataset.metadata_of(key["variant"]).campaign or campaign).months
        tables.append(pd.DataFrame({**key, "month": months, "games": games.astype(np.int64), **means})[games > 0])
    return plain(pd.concat(tables))


def trial_of(manifest: Manifest, variant: str) -> UpgradeTrial | None:
    """Return the upgrade that a variant puts on trial, if any. One that the base has on trial too does not count."""
    campaign = manifest.variants[variant].guide.campaign if variant in manifest.variants else None
    is_new = campaign and manifest.guide.campaign and campaign.trial != manifest.guide.campaign.trial
    return campaign.trial if campaign and is_new else None


def upgrade_worth(dataset: Dataset, by: Sequence[str]) -> pd.DataFrame:
    """Return, for each upgrade and month, the games won if it is taken then, less those won if it never is.

    The two campaigns of a pair are the same until it is taken, so the difference is all in the games that follow.
    """
    manifest, campaign = dataset.manifest, dataset.metadata.campaign
    assert campaign
    dataset, variants = dataset.measuring(Metric(campaign.won, is_share=False)), dataset.cells["variant"]
    trials = {name: trial for name in variants.unique() if (trial := trial_of(manifest, name))}
    if any(variant.values for variant in manifest.variants.values()):
        raise UnanswerableError(f"upgrades are not measured over a sweep. Play them without {setting('sweep')}.")
    without = {trial.upgrade: name for name, trial in trials.items() if trial.after is None}
    measured = []
    for key, cells in dataset.groups([name for name in by if name != "variant"]):
        tables = cells.drop(columns=["cell", "variant", "games"]).astype(str).agg("/".join, axis=1)
        by_table = {
            name: dict(zip(tables[own.index], own.index, strict=True))
            for name, own in cells.groupby("variant", observed=True)
        }
        found = []
        for name, trial in trials.items():
            taken, never = (
                by_table.get(name if trial.after else BASE_VARIANT, {}),
                by_table.get(without.get(trial.upgrade, ""), {}),
            )
            pairs = [
                shared_games([dataset.measured[taken[table]], dataset.measured[never[table]]])
                for table in taken
                if table in never
            ]
            if pairs:
                (ones, others), weights = zip(*pairs, strict=True), equally(len(pairs))
                worth, with_it, lacking, *_ = difference(ones, others, weights, weights)
                capped = dataset.outcome_counts[[*taken.values(), *never.values()], Outcome.CAPPED].sum()
                about = trial.model_dump() | {"after": trial.after or ANY_GAME}
                counts = {"metric": campaign.won, "games": counts_of(ones)[1].sum(), "capped": capped}
                numbers = {"baseline_mean": lacking, "mean": with_it, **worth.columns("difference")}
                found.append(({**key, "variant": BASE_VARIANT, **about, **counts, **numbers}, worth))
        measured += sorted(found, key=lambda pair: -pair[1].value)
    if not measured:
        raise UnanswerableError(
            "an upgrade's worth needs campaigns with it and without it, and these have none. "
            f"Play them with {setting('upgrade', 'all')}."
        )
    rows, worths = zip(*measured, strict=True)
    return plain(rows).assign(**clear_columns(worths))

"""Gathers what some results say about each hero, for a sheet of their own in the report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.report.exhibits import Exhibits
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.tables.summary import summarise
from lichsim.analysis.words import marked
from lichsim.constants import SEPARATOR

MOST_SHEETS = 24
_GAMES_FOR_USES = 1_000_000
"""The uses of abilities are averaged over about this many of a larger run's games, which are the first of each cell."""


@dataclass(frozen=True)
class HeroSheet:
    """One hero's card, win rates and use of abilities."""

    key: str
    name: str
    card: list[str]
    rates: pd.DataFrame | None
    """The win rates of the teams that hold the hero. Rivals have a section of their own instead."""
    uses: dict[str, float]
    """How often each ability was used in a game, on average."""


def _uses(dataset: Dataset) -> tuple[dict[str, Array], Array]:
    """Return each cell's total uses of every hero's ability, by column, and the games in which they were counted."""
    columns = [own.column for own in dataset.metadata.abilities if own.hero and own.column in dataset.manifest.columns]
    games, end = np.zeros(len(dataset.manifest.cells)), _GAMES_FOR_USES // len(dataset.cells)
    totals = {column: games.copy() for column in columns}
    starts = {span.cell: span.first for span in sorted(dataset.spans, reverse=True)}
    early = [part for part in dataset.parts if any(own.first <= starts.get(own.cell, 0) + end for own in part.spans)]
    for span, table in Dataset(dataset.manifest, early, dataset.chosen).scan(columns) if columns else ():
        games[span.cell] += span.games
        for column, own in totals.items():
            own[span.cell] += np.nansum(np.asarray(table[column]), dtype=float)
    return totals, games


def hero_sheets(dataset: Dataset, exhibits: Exhibits) -> list[HeroSheet]:
    """Return a sheet for each of the first heroes who played."""
    sheets, (uses, games) = list[HeroSheet](), _uses(dataset)
    lineups = dataset.cells["lineup"].astype(str).str.split(SEPARATOR, regex=False)
    for key, hero in dataset.metadata.heroes.items():
        cells = dataset.cells[[key in lineup for lineup in lineups]]
        if cells.empty or len(sheets) == MOST_SHEETS:
            continue
        own, path = Dataset(dataset.manifest, dataset.parts, cells.index.tolist()), f"{exhibits.hero_table}.{key}."
        # Reading the outcomes once more for each hero would take longer than the rest of the report.
        own.outcomes, own.outcome_counts = dataset.outcomes, dataset.outcome_counts
        rates = None if dataset.is_competitive else summarise(own, [*PLAYER_COLUMNS, "players", *dataset.axes])
        rates = None if rates is None else rates.drop(columns="wins")
        card = [text for name, text in exhibits.components.items() if f"{name}.".startswith(path)]
        abilities = [
            ability for ability in dataset.metadata.abilities if ability.hero == key and ability.column in uses
        ]
        means = {one.name: uses[one.column][cells.index].sum() / games[cells.index].sum() for one in abilities}
        sheets.append(HeroSheet(key, marked(hero.name, hero.assumed), card, rates, means))
    return sheets

"""Says who plays against whom in a competitive game, and whose wins the `won` column counts."""

import math
from collections.abc import Sequence

import pandas as pd

from lichsim.analysis.dataset import Dataset
from lichsim.store.manifest import CellEntry

ENTRANT = "entrant"


def sides_of(cell: CellEntry) -> list[list[str]]:
    """Return the sides in a cell's games: its teams, or else each entrant alone."""
    return list(cell.settings.get("teams") or ([entrant] for entrant in cell.lineup))


def duels_in(dataset: Dataset) -> pd.DataFrame:
    """Return the cells whose games have exactly two sides."""
    return dataset.cells[[len(sides_of(dataset.manifest.cells[cell])) == 2 for cell in dataset.cells.index]]


def has_fixed_seats(cell: CellEntry) -> bool:
    """Return whether a cell's entrants keep their seats, and do not take turns to go first."""
    return cell.settings.get("seating") == "fixed"


def deal_size(dataset: Dataset, cells: pd.DataFrame) -> int:
    """Return how many games in a row make one cluster, so that no deal of these cells is cut in two."""
    if not dataset.manifest.guide.shares_deals:
        return 1
    entries = (dataset.manifest.cells[cell] for cell in cells.index)
    return math.lcm(*(len(entry.lineup) for entry in entries if not has_fixed_seats(entry)))


def first_entrants(dataset: Dataset, cells: pd.DataFrame) -> list[str]:
    """Return the entrants that these cells list first, whose wins the `won` column counts."""
    return list(dict.fromkeys(dataset.manifest.cells[cell].lineup[0] for cell in cells.index))


def is_of_one_side(dataset: Dataset) -> bool:
    """Return whether a competitive game's metric speaks of the entrant listed first, and not of the whole game."""
    return dataset.metric.column not in ("turns", "decisions", *dataset.metadata.of_the_whole_game)


def mixes_entrants(dataset: Dataset, by: Sequence[str]) -> bool:
    """Return whether some group pools cells in which `won` counts the wins of different entrants."""
    if not dataset.is_competitive or not is_of_one_side(dataset):
        return False
    return any(len(first_entrants(dataset, cells)) > 1 for _, cells in dataset.groups(by))


def whose_wins(dataset: Dataset, by: Sequence[str]) -> list[str]:
    """Return a note that says whose wins are counted in rows split by these columns, if one is needed."""
    if not dataset.is_competitive or "cell" in by:
        return []
    word, firsts = dataset.metadata.entrant, first_entrants(dataset, dataset.cells)
    if not dataset.metric.is_win_rate:
        whose = f"the {word} listed first{f', {firsts[0]}' * (len(firsts) == 1)}"
        return [f"The {dataset.metric.noun} is that of {whose}."] * is_of_one_side(dataset)
    if len(firsts) == 1:
        return [f"Wins and losses are those of {firsts[0]}. That is the {word} listed first."]
    lineups = (dataset.manifest.cells[cell].lineup for cell in dataset.cells.index)
    # The lineup column is sorted.
    place = "lineup" if all(lineup[0] == min(lineup) for lineup in lineups) else "cell's key"
    whose = f"Wins and losses are those of the {word} that a {place} lists first."
    if mixes_entrants(dataset, [name for name in by if name in dataset.cells]):
        return [
            f"{whose} Different {word}s are mixed here, so no rate belongs to any one {word}. "
            f"For that, see `lichsim table DIR {word}s`."
        ]
    return [whose]


def viewpoints(dataset: Dataset) -> pd.DataFrame:
    """Return the cells, with a column for the entrant whose side of the games each one records.

    With two players, the rival's track is the second entrant's own. So that cell comes again, numbered `~cell`.
    """
    entries, cells = dataset.manifest.cells, dataset.cells
    seconds = [cell for cell in cells.index if dataset.metadata.tension.rival_column and len(entries[cell].lineup) == 2]
    views = pd.concat([cells, cells.loc[seconds].rename(index=lambda cell: ~cell)])
    names = [entries[cell].lineup[0] for cell in cells.index] + [entries[cell].lineup[1] for cell in seconds]
    entrants = pd.Series(pd.Categorical(names, list(dict.fromkeys(names)), ordered=True), views.index)
    views.insert(len(cells.columns) - 1, ENTRANT, entrants)
    return views


def without_mirror_images(views: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Drop the second entrant's view where a group has one lineup, since it only repeats the first's."""
    lineups = views.groupby([name for name in by if name != ENTRANT], observed=True)["lineup"].transform("nunique")
    return views[(views.index >= 0) | (lineups > 1)]

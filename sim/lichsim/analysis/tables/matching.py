"""Chooses which games a comparison holds against which: cells that are otherwise alike, on the luck that they share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.abilities import Side
from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset, UnanswerableError
from lichsim.analysis.players import who
from lichsim.analysis.selection import match_value
from lichsim.analysis.sides import deal_size
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import only, present
from lichsim.analysis.tables.setup_effects import split_within_cells
from lichsim.analysis.words import group_in_words
from lichsim.errors import InputError
from lichsim.text import listed

FOLDER = "folder"
_MOST_VALUES = 1000


class Match(NamedTuple):
    """Cells of the two sides that are otherwise alike, with only the games that count."""

    series: list[Array]
    baselines: list[Array]
    cells: list[int]
    """The cells of the side that is not the baseline. It is empty if the sides are games of the same cells."""
    pair: tuple[str, str] | None = None
    """The keys of the two cells, if each game has exactly one counterpart."""


@dataclass(frozen=True)
class Matchup:
    """The games behind one row of a comparison."""

    key: dict[str, Any]
    matches: list[Match]
    deal: int
    side: Side
    baseline: Side
    is_one_run: bool = False
    """True if both sides are the very same games."""


def shared_games(series: list[Array]) -> list[Array]:
    """Return the series with only the game indices that all of them have."""
    end = min(map(len, series))
    shared = np.logical_and.reduce([present(values[:end]) for values in series])
    return [values[:end] if shared.all() else only(values[:end], shared) for values in series]


def _match_cells(side: Side, base: Side, ignored: Sequence[str], caveats: Caveats) -> list[Match]:
    """Match the cells of two sides on every cell column, but the `ignored`, in which they share a value."""
    others = [name for name in side.dataset.manifest.cell_columns if name not in ("cell", *ignored)]
    alike = [name for name in others if set(side.cells[name]) & set(base.cells[name])]
    for name in others:
        if name not in alike and not {name, *ignored} >= {"lineup", "players"} and "cell" not in ignored:
            caveats.add(f"The two sides differ in {name}{' too' if ignored else ''}.")
    same_luck = side.dataset.manifest.seed == base.dataset.manifest.seed
    if not same_luck:
        caveats.add("The two runs have different seeds, so they met different luck and a difference is less precise.")
    baselines = {tuple(key.values()): cells for key, cells in base.dataset.groups(alike, base.cells)}
    matches, counted, counted_baselines = [], list[int](), list[int]()
    for key, cells in side.dataset.groups(alike, side.cells):
        if (theirs := baselines.get(tuple(key.values()))) is not None:
            series = [side.dataset.measured[cell] for cell in cells.index] + [
                base.dataset.measured[cell] for cell in theirs.index
            ]
            series = shared_games(series) if same_luck else series
            lucks = {half.dataset.manifest.cells[rows.index[0]].luck for half, rows in ((side, cells), (base, theirs))}
            is_pair = same_luck and len(series) == 2 and len(lucks) == 1
            pair = (cells["cell"].iloc[0], theirs["cell"].iloc[0]) if is_pair else None
            if all(present(values).any() for values in series):
                matches.append(Match(series[: len(cells)], series[len(cells) :], cells.index.tolist(), pair))
                counted.extend(cells.index)
                counted_baselines.extend(theirs.index)
    if 0 < len(counted) + len(counted_baselines) < len(side.cells) + len(base.cells):
        caveats.add("Cells with no counterpart on the other side are left out.")
    caveats.sides += [side.cells.loc[counted], base.cells.loc[counted_baselines]]
    return matches


def players_apart(sides: Sequence[pd.DataFrame]) -> list[str]:
    """Return the policy, mistakes and variant columns that vary on some side, and so must split the rows."""
    return [name for name in PLAYER_COLUMNS if any(cells[name].nunique() > 1 for cells in sides)]


def _opposite(side: Side, base: Side, within: Sequence[str]) -> Iterator[tuple[dict[str, Any], Side, Side, str]]:
    """Split a side by `within`, and yield each part's key, its cells, its baseline, and what sets that baseline apart.

    A part meets the baseline's cells of the same values. Where the sides have no policy in common, or no rate of
    mistakes or variant, it meets each of the baseline's in a row of its own.
    """
    unshared = [
        name for name in within if name in PLAYER_COLUMNS and set(side.cells[name]).isdisjoint(base.cells[name])
    ]
    shared = [name for name in within if name not in unshared]
    several = [name for name in unshared if base.cells[name].nunique() > 1]
    baselines = {tuple(key.values()): cells for key, cells in base.dataset.groups(shared, base.cells)}
    for key, cells in side.dataset.groups(within, side.cells):
        if (theirs := baselines.get(tuple(key[name] for name in shared))) is not None:
            for player, baseline_cells in base.dataset.groups(several, theirs):
                yield key, Side(side.dataset, cells), Side(base.dataset, baseline_cells), group_in_words(player)


def _baseline_of(dataset: Dataset, values: list[Any], asked: Any, column: str) -> Any:
    """Return the value that the user chose as the baseline, or else the first. Raises InputError if none varies."""
    if len(values) == 1:
        raise UnanswerableError(f"all these games have {column} = {values[0]}. Compare by a column that varies.")
    return values[0] if asked is None else match_value(asked, values, column, dataset.metadata)


def across_cells(
    dataset: Dataset, column: str, baseline: Any, within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    """Yield a matchup against the baseline for each other value of a cell column, in each group of `within`."""
    baseline = _baseline_of(dataset, dataset.cells[column].drop_duplicates().sort_values().tolist(), baseline, column)
    base, matchups = Side(dataset, dataset.cells[dataset.cells[column] == baseline]), []
    for value, cells in dataset.groups([column]):
        for key, side, theirs, player in (
            _opposite(Side(dataset, cells), base, within) if value[column] != baseline else ()
        ):
            matches = _match_cells(side, theirs, [column], caveats)
            named = key | value | {"baseline": f"{baseline}, {player}" if player else baseline}
            matchups.append(Matchup(named, matches, _deal_of(side, theirs), side, theirs))
    order = {tuple(key.values()): place for place, (key, _) in enumerate(dataset.groups(within))}
    yield from sorted(matchups, key=lambda matchup: order[tuple(matchup.key[name] for name in within)])


def _deal_of(*sides: Side) -> int:
    return math.lcm(*(deal_size(*side) for side in sides))


def across_games(
    dataset: Dataset, column: str, baseline: Any, within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    """Yield matchups for a column that varies within a cell, such as the seats. No game can flip in those."""
    kinds, codes = dataset.kinds([column])
    number = {value: place for place, (value,) in enumerate(kinds) if value is not None}
    if len(number) > _MOST_VALUES or column == "game_index":
        raise InputError(f"{column} has too many values to compare. Choose a column with at most {_MOST_VALUES:,}.")
    if not number:
        raise UnanswerableError(f"none of these games has a {column}.")
    baseline = _baseline_of(dataset, sorted(number), baseline, column)
    if column not in ("seats", "seat_policies", *dataset.metadata.laid_out):
        caveats.add(f"The column {column} is a result of play, so it may go with winning without causing it.")
    for key, cells in dataset.groups(within):
        caveats.sides.append(cells)
        both = Side(dataset, cells)
        for value in sorted(number.keys() - {baseline}):
            sides = [(codes[cell] == number[value], codes[cell] == number[baseline]) for cell in cells.index]
            ones, others = split_within_cells([dataset.measured[cell] for cell in cells.index], sides)
            matches = [Match([one], [other], []) for one, other in zip(ones, others, strict=True)]
            if not matches:
                # With fixed seats, each order of play is a cell of its own.
                ones, others = (
                    [
                        only(dataset.measured[cell], side[half])
                        for cell, side in zip(cells.index, sides, strict=True)
                        if side[half].all()
                    ]
                    for half in (0, 1)
                )
                matches = [Match(ones, others, [])] if ones and others else []
            yield Matchup(key | {column: value, "baseline": baseline}, matches, _deal_of(both), both, both)


def across_folders(
    dataset: Dataset, base: Dataset, names: tuple[str, str], within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    """Yield the matchups of one run against another. `names` are what the table calls the two runs."""
    if dataset.manifest.game != base.manifest.game:
        raise InputError(
            f"one run is of {base.manifest.game} and the other of {dataset.manifest.game}. Give two runs of one game."
        )
    if dataset.manifest.cells[0].settings.get("teams") != base.manifest.cells[0].settings.get("teams"):
        caveats.add("The two runs have different teams, so a win does not mean the same in both.")
    ours, theirs_played = (list(run.cells["policy"].unique()) for run in (dataset, base))
    if not set(ours) & set(theirs_played):
        caveats.add(
            f"{names[0]} was played by {listed(list(map(who, ours)))}, and {names[1]} by "
            f"{listed(list(map(who, theirs_played)))}. So the difference is partly one of skill."
        )
    for key, side, theirs, player in _opposite(Side(dataset, dataset.cells), Side(base, base.cells), within):
        matches = _match_cells(side, theirs, [], caveats)
        is_one_run = dataset.manifest.plays_like(base.manifest) and all(
            match.pair and match.pair[0] == match.pair[1] for match in matches
        )
        named = key | {FOLDER: names[0], "baseline": ", ".join(filter(None, [names[1], player]))}
        yield Matchup(named, matches, _deal_of(side, theirs), side, theirs, is_one_run)

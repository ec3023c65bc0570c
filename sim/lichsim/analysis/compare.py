"""Did it matter? Differences from a baseline, on games that met the same luck."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.caveats import Caveats
from lichsim.analysis.contrasts import Difference, counts_of, difference, equally
from lichsim.analysis.intervals import Array
from lichsim.analysis.selection import match_value
from lichsim.analysis.setup_effects import split_within_cells
from lichsim.analysis.sides import deal_size
from lichsim.analysis.source import ABSENT, PLAYER_COLUMNS, Source, UnanswerableError, only, plain
from lichsim.core.errors import InputError

FOLDER = "folder"
_MOST_VALUES = 1000


class Side(NamedTuple):
    source: Source
    cells: pd.DataFrame


class Match(NamedTuple):
    """Cells of the two sides that are otherwise alike, with only the games that count."""

    series: list[Array]
    baselines: list[Array]
    pair: tuple[str, str] | None = None
    """The keys of the two cells, if each game has exactly one counterpart."""


@dataclass(frozen=True)
class Matchup:
    key: dict[str, Any]
    matches: list[Match]
    deal: int
    is_one_run: bool = False
    """Both sides are the very same games."""


def shared_games(series: list[Array]) -> list[Array]:
    end = min(map(len, series))
    shared = np.logical_and.reduce([values[:end] != ABSENT for values in series])
    return [values[:end] if shared.all() else only(values[:end] == 1, shared) for values in series]


def _match_cells(side: Side, base: Side, ignored: Sequence[str], caveats: Caveats) -> list[Match]:
    """Sides are matched on every other cell column in which they have a value in common."""
    others = [name for name in side.source.manifest.cell_columns if name not in ("cell", *ignored)]
    alike = [name for name in others if set(side.cells[name]) & set(base.cells[name])]
    for name in others:
        if name not in alike and not {name, *ignored} >= {"lineup", "players"} and "cell" not in ignored:
            caveats.add(f"The two sides differ in {name}{' too' * bool(ignored)}.")
    same_luck = side.source.manifest.seed == base.source.manifest.seed
    if not same_luck:
        caveats.add("The two runs have different seeds, so their games are not paired.")
    baselines = {tuple(key.values()): cells for key, cells in base.source.groups(alike, base.cells)}
    matches, counted, counted_baselines = [], list[int](), list[int]()
    for key, cells in side.source.groups(alike, side.cells):
        if (theirs := baselines.get(tuple(key.values()))) is not None:
            series = [side.source.won[cell] for cell in cells.index] + [base.source.won[cell] for cell in theirs.index]
            series = shared_games(series) if same_luck else series
            lucks = {own.source.manifest.cells[rows.index[0]].luck for own, rows in ((side, cells), (base, theirs))}
            is_pair = same_luck and len(series) == 2 and len(lucks) == 1
            pair = (cells["cell"].iloc[0], theirs["cell"].iloc[0]) if is_pair else None
            if (series[0] != ABSENT).any():
                matches.append(Match(series[: len(cells)], series[len(cells) :], pair))
                counted.extend(cells.index)
                counted_baselines.extend(theirs.index)
    if 0 < len(counted) + len(counted_baselines) < len(side.cells) + len(base.cells):
        caveats.add("Cells with no counterpart on the other side are left out.")
    for cells in (side.cells.loc[counted], base.cells.loc[counted_baselines]):
        _count_side(cells, caveats)
    return matches


def _count_side(cells: pd.DataFrame, caveats: Caveats) -> None:
    caveats.sides.append(cells)
    for name in PLAYER_COLUMNS:
        if cells[name].nunique() > 1:
            caveats.add(f"A side is the mean over more than one value of {name}. Choose one with --where.")


def players_apart(sides: Sequence[pd.DataFrame]) -> list[str]:
    """The columns of who played that can split a comparison: every side has the same few values of them."""
    return [name for name in PLAYER_COLUMNS if len(set.intersection(*(set(cells[name]) for cells in sides))) > 1]


def _baseline_of(source: Source, values: list[Any], asked: Any, column: str) -> Any:
    if len(values) == 1:
        raise UnanswerableError(f"all these games have {column} = {values[0]}. Compare by a column that varies.")
    return values[0] if asked is None else match_value(asked, values, column, source.guide)


def across_cells(
    source: Source, column: str, baseline: Any, within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    baseline = _baseline_of(source, source.cells[column].drop_duplicates().sort_values().tolist(), baseline, column)
    for key, cells in source.groups(within):
        base = Side(source, cells[cells[column] == baseline])
        for value, own in source.groups([column], cells):
            if value[column] != baseline and len(base.cells):
                matches = _match_cells(Side(source, own), base, [column], caveats)
                yield Matchup(key | value | {"baseline": baseline}, matches, deal_size(source, cells))


def across_games(
    source: Source, column: str, baseline: Any, within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    """For a column that varies within a cell. Its values never meet in one game index, so no game can flip."""
    kinds, codes = source.kinds([column])
    number = {value: place for place, (value,) in enumerate(kinds) if value is not None}
    if len(number) > _MOST_VALUES or column == "game_index":
        raise InputError(f"{column} has too many values to compare. Choose a column with at most {_MOST_VALUES:,}.")
    if not number:
        raise UnanswerableError(f"none of these games has a {column}.")
    baseline = _baseline_of(source, sorted(number), baseline, column)
    if column not in ("seats", "seat_policies", *source.guide.laid_out):
        caveats.add(f"The column {column} is a result of play, so a difference by it need not be its effect.")
    for key, cells in source.groups(within):
        _count_side(cells, caveats)
        for value in sorted(number.keys() - {baseline}):
            sides = [(codes[cell] == number[value], codes[cell] == number[baseline]) for cell in cells.index]
            ones, others = split_within_cells([source.won[cell] for cell in cells.index], sides)
            matches = [Match([one], [other]) for one, other in zip(ones, others, strict=True)]
            if not matches:
                # With fixed seats, each order of play is a cell of its own.
                ones, others = (
                    [
                        only(source.won[cell] == 1, side[n])
                        for cell, side in zip(cells.index, sides, strict=True)
                        if side[n].all()
                    ]
                    for n in (0, 1)
                )
                matches = [Match(ones, others)] if ones and others else []
            yield Matchup(key | {column: value, "baseline": baseline}, matches, deal_size(source, cells))


def across_folders(
    source: Source, base: Source, names: tuple[str, str], within: Sequence[str], caveats: Caveats
) -> Iterator[Matchup]:
    if source.manifest.game != base.manifest.game:
        raise InputError(
            f"one run is of {base.manifest.game} and the other of {source.manifest.game}. Give two of one."
        )
    if source.manifest.cells[0].settings.get("teams") != base.manifest.cells[0].settings.get("teams"):
        caveats.add("The two runs have different teams, so a win does not mean the same in both.")
    baselines = {tuple(key.values()): cells for key, cells in base.groups(within)}
    for key, cells in source.groups(within):
        if (theirs := baselines.get(tuple(key.values()))) is not None:
            matches = _match_cells(Side(source, cells), Side(base, theirs), [], caveats)
            is_one_run = source.manifest.plays_like(base.manifest) and all(
                match.pair and match.pair[0] == match.pair[1] for match in matches
            )
            deal = math.lcm(deal_size(source, cells), deal_size(base, theirs))
            yield Matchup(key | {FOLDER: names[0], "baseline": names[1]}, matches, deal, is_one_run)


def verdict(low: float, high: float, margin: float) -> str:
    if -margin <= low and high <= margin:
        return "same"
    return "easier" if low > 0 else "harder" if high < 0 else "undecided"


def _flips(match: Match) -> Array:
    """By game index: 1 where only the baseline lost, and -1 where only the baseline won."""
    return np.asarray(match.series[0] - match.baselines[0])


def _difference(matchup: Matchup) -> Difference:
    matches = matchup.matches
    found = difference(
        [values for match in matches for values in match.series],
        [values for match in matches for values in match.baselines],
        np.concatenate([equally(len(match.series)) for match in matches]) / len(matches),
        np.concatenate([equally(len(match.baselines)) for match in matches]) / len(matches),
        deal=matchup.deal,
    )
    return found._replace(low=0.0, high=0.0) if matchup.is_one_run else found


def _some(rows: list[Any]) -> None:
    if not rows:
        raise UnanswerableError(
            "the two sides have no cells or games in common. Play both with the same lineups and difficulties."
        )


def differences(matchups: Iterator[Matchup], margin: float, caveats: Caveats) -> pd.DataFrame:
    rows, skipped = [], 0
    for matchup in matchups:
        if not matchup.matches:
            skipped += 1
            continue
        found, is_paired = _difference(matchup), all(match.pair for match in matchup.matches)
        flips = {
            name: sum(np.count_nonzero(_flips(match) == way) for match in matchup.matches) if is_paired else None
            for name, way in (("flipped_to_win", 1), ("flipped_to_loss", -1))
        }
        rows.append(
            {
                **matchup.key,
                "games": sum(counts_of(match.series)[1].sum() for match in matchup.matches),
                "baseline_rate": found.other_rate,
                "win_rate": found.rate,
                "difference": found.value,
                "ci_low": found.low,
                "ci_high": found.high,
                "verdict": verdict(found.low, found.high, margin),
                **flips,
            }
        )
    _some(rows)
    if skipped:
        caveats.add(f"Rows that share too few games, or no cell, with the baseline are left out: {skipped}.")
    return plain(rows).astype({"flipped_to_win": "Int64", "flipped_to_loss": "Int64"})


def flipped_games(matchups: Iterator[Matchup]) -> pd.DataFrame:
    """The games that only one side won, ready for `replay`."""
    tables = []
    for match in (match for matchup in matchups for match in matchup.matches):
        if match.pair is None:
            raise UnanswerableError("these games are not paired one to one, so none can be said to flip.")
        index = np.flatnonzero(flips := _flips(match))
        cell, baseline = match.pair
        tables.append(pd.DataFrame({"cell": cell, "baseline": baseline, "game_index": index, "won": flips[index] > 0}))
    _some(tables)
    return pd.concat(tables, ignore_index=True)

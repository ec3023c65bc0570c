"""Answers `compare`: works out which games to hold against which, and adds the caveats that the comparison needs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.caveats.skills import SKILL_COLUMNS, disagreement, disagreement_in_words
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.kinds import COMPARE
from lichsim.analysis.metrics import WIN_RATE, Metric, metric_named
from lichsim.analysis.selection import cell_columns_named, plain_columns
from lichsim.analysis.sides import first_entrants, is_of_one_side, mixes_entrants, whose_wins
from lichsim.analysis.statistics.claims import MARGIN, Reason
from lichsim.analysis.tables import matching
from lichsim.analysis.tables.answer import Answer, Question
from lichsim.analysis.tables.cards import without_blanks
from lichsim.analysis.tables.paired_rows import differences, flipped_games
from lichsim.analysis.words import group_in_words
from lichsim.content.names import match
from lichsim.content.validation import share, split_list
from lichsim.errors import InputError
from lichsim.text import setting, some_of

_MOST_NAMED = 5


def for_report(question: Question) -> Answer:
    """Compare the values of the column `question.name`, separately for each other way in which the cells differ."""
    within = [*(name for name in PLAYER_COLUMNS if name != question.name), *question.levels, *question.by]
    return compare(question.dataset, question.name, None, within, MARGIN, ("", ""))


def compare(
    dataset: Dataset,
    by: Any,
    baseline: Any,
    within: Any,
    margin: Any,
    names: tuple[str, str],
    flipped: bool = False,
    metric: Any = None,
) -> Answer:
    """Return the paired differences from a baseline or, with `flipped`, the games that only one side won.

    `baseline` is a value of the column `by`, or another dataset. In that case `names` are what the table calls the two
    datasets. `by`, `within`, `margin` and `metric` are as the user wrote them.
    """
    columns = [] if by is None else list(map(str, split_list(by)))
    try:
        margin = share(margin, 0, 0.5)
    except InputError as error:
        raise InputError(f"margin: {error}") from None
    groups, caveats = cell_columns_named(dataset, within), Caveats()
    measured = _metric_of([dataset, *[baseline] * isinstance(baseline, Dataset)], metric, flipped)
    pairings: Iterator[matching.Matchup]
    if isinstance(baseline, Dataset):
        dataset, baseline = dataset.measuring(measured), baseline.measuring(measured)
        column, apart = matching.FOLDER, matching.players_apart([dataset.cells, baseline.cells])
        groups = list(dict.fromkeys([*apart, *cell_columns_named(dataset, columns), *groups]))
        groups = _with_entrants_apart(dataset, groups)
        pairings = matching.across_folders(dataset, baseline, names, groups, caveats)
    else:
        column = _column_to_compare(dataset, columns, groups)
        if column not in ("variant", "cell") and "variant" not in groups:
            dataset = without_blanks(dataset)
        dataset = dataset.measuring(measured)
        is_cell_column = column in dataset.manifest.cell_columns
        sides = [cells for _, cells in dataset.groups([column] if is_cell_column else [])]
        groups = list(dict.fromkeys([*matching.players_apart(sides), *groups]))
        if column not in ("lineup", "cell", "players", "seats"):
            groups = _with_entrants_apart(dataset, groups)
        across = matching.across_cells if is_cell_column else matching.across_games
        pairings = across(dataset, column, baseline, groups, caveats)
    table = flipped_games(pairings, caveats) if flipped else differences(pairings, column, margin, caveats)
    if column in (matching.FOLDER, "variant"):
        caveats.add(*dataset.manifest.cautions)
        if isinstance(baseline, Dataset):
            caveats.add(*baseline.manifest.cautions)
        caveats.add(*_idle_variant_notes(table, column), *_disagreement_notes(table, column, groups))
    if isinstance(baseline, Dataset) and baseline.metadata.notice != dataset.metadata.notice:
        sides_named = zip(names, (dataset, baseline), strict=True)
        caveats.add(*(f"Of {name} alone: {own.metadata.notice}" for name, own in sides_named if own.metadata.notice))
    if isinstance(baseline, Dataset) and (note := _different_entrants(dataset, baseline, names)):
        caveats.add(note)
    elif dataset.is_competitive:
        is_counted = dataset.cells["cell"].isin(pd.concat(caveats.sides)["cell"])
        counted = Dataset(dataset.manifest, dataset.parts, dataset.cells.index[is_counted].tolist()).measuring(measured)
        # An order of seats names its lineup, so comparing seats keeps the lineups apart.
        caveats.sentences += whose_wins(counted, [*groups, "lineup" if column == "seats" else column])
    return Answer(COMPARE, column, measured.named(table), groups, dataset, caveats, margin)


def _different_entrants(dataset: Dataset, baseline: Dataset, names: tuple[str, str]) -> str:
    """Return a note that says whose results are counted, if two folders list different entrants first."""
    ours, theirs = (first_entrants(own, own.cells) for own in (dataset, baseline))
    if not dataset.is_competitive or not is_of_one_side(dataset) or set(ours) & set(theirs):
        return ""
    return f"The results are those of {some_of(ours, 3)} in {names[0]}, and of {some_of(theirs, 3)} in {names[1]}."


def _metric_of(datasets: list[Dataset], asked: Any, flipped: bool) -> Metric:
    """Return the metric that the user names, among the columns that all these runs have."""
    first = datasets[0]
    columns = {name: kind for name, kind in first.manifest.columns.items() if name in datasets[-1].manifest.columns}
    if first.manifest.game != datasets[-1].manifest.game or (flipped and asked is None):
        return WIN_RATE
    metric = metric_named(asked, columns, first.metadata)
    if flipped and not metric.is_win_rate:
        raise InputError(f"only a win or a loss can flip. Leave out {setting('metric')} or {setting('flipped', True)}.")
    return metric


def _column_to_compare(dataset: Dataset, asked: list[str], groups: list[str]) -> str:
    """Return the one column that the user asked to compare, or raise InputError."""
    if len(asked) != 1:
        varying = [name for name in dataset.manifest.cell_columns[1:] if dataset.varies(name)]
        raise InputError(
            f"name one column to compare with {setting('by')}, or give a second folder. "
            f"To split the rows, use {setting('within')}. These cells differ in: {', '.join(varying) or 'nothing'}."
        )
    column = match(asked[0], plain_columns(dataset.manifest), "column to compare")
    if column in groups:
        raise InputError(f"{column} is both compared and split by. Take it out of {setting('within')}.")
    return column


def _with_entrants_apart(dataset: Dataset, groups: list[str]) -> list[str]:
    """Add `lineup` to the groups if a row would otherwise pool the wins of different entrants."""
    return [*groups, "lineup"] if "lineup" not in groups and mixes_entrants(dataset, groups) else groups


def _idle_variant_notes(table: pd.DataFrame, column: str) -> Iterator[str]:
    """Yield a warning about the variants that changed the result of no game at all."""
    if column != "variant" or "flipped_to_win" not in table:
        return
    flips = (table["flipped_to_win"] + table["flipped_to_loss"]).fillna(1).groupby(table[column], sort=False).sum()
    # Lopsided games or too few games explain a lack of flips, and have notes of their own.
    explained = set(table.loc[~table["reason"].isin(["", Reason.CHANCE, Reason.UNUSED]), column])
    if idle := [str(name) for name in flips.index[flips == 0] if name not in explained]:
        yield (
            f"No game's result changed with {some_of(idle, _MOST_NAMED)}. What it changes may not be in play "
            "in the lineups that both sides played. To judge a new hero, use `lichsim balance`."
        )


def _disagreement_notes(table: pd.DataFrame, column: str, groups: list[str]) -> list[str]:
    """Return a warning if the skill levels give different verdicts on some row."""
    if "verdict" not in table or not set(SKILL_COLUMNS) & set(groups):
        return []
    subject = [column, *(name for name in groups if name not in SKILL_COLUMNS)]
    disputed = table[disagreement(table, subject)].to_dict("records")
    return disagreement_in_words([group_in_words({name: row[name] for name in subject}) for row in disputed])

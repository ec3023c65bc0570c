"""Finds what limits any answer: capped games, too few games, and games that are nearly all won or lost."""

import dataclasses
from collections.abc import Iterator

import pandas as pd

from lichsim.analysis.caveats.lopsided import lopsided_notes
from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import FEWEST_GAMES, has_enough_games, lopsided
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import group_in_words
from lichsim.constants import Outcome
from lichsim.text import some_of

_MOST_NAMED = 3


def with_limits(answer: Answer, with_blanks: Dataset) -> Answer:
    """Return the answer with a `capped` column, and with the caveats that its games call for.

    `with_blanks` holds the answer's games and also those in which a card is a blank.
    """
    dataset, table = answer.dataset, answer.table
    groups = dataset.groups(answer.groups, answer.cells)
    if "capped" not in table:
        capped = {tuple(key.values()): dataset.count(cells, Outcome.CAPPED) for key, cells in groups}
        counts = [capped[key] for key in table[answer.groups].itertuples(index=False, name=None)]
        table = table.copy()
        table.insert(list(table.columns).index("games") + 1, "capped", counts)
    notes = capped_notes_on(with_blanks if answer.kind.uses_blanks else dataset)
    if notes and answer.kind.is_by_turn:
        notes.append("A capped game counts here only up to the turn at which it was stopped.")
    answer.caveats.add(*notes, *_few_games_notes(answer, groups), *_lopsided_notes(answer))
    return dataclasses.replace(answer, table=table)


def _few_games_notes(answer: Answer, groups: list[tuple[dict[str, object], pd.DataFrame]]) -> Iterator[str]:
    outcome = answer.kind.rests_on
    thin = [key for key, cells in groups if not has_enough_games(answer.dataset.separate_games(cells, outcome))]
    if not thin:
        return
    verb = {Outcome.LOSS: "lost", Outcome.WIN: "won", None: "played"}[outcome]
    names = some_of([f"({group_in_words(key)})" for key in thin], _MOST_NAMED)
    where = f" with {names}" if len(thin) < len(groups) else ""
    yield (
        f"Fewer than {FEWEST_GAMES} games were {verb}{where}, which is too few for a finding. "
        "Games with the same cards and dice count as one."
    )


def _lopsided_notes(answer: Answer) -> Iterator[str]:
    """Yield a warning if, in some group, every win rate that the answer compares is near 0 or near 100%."""
    dataset, compared = answer.dataset, answer.kind.compares
    groups = []
    if "rate_with" in answer.table and answer.kind.uses_blanks:
        for _, rows in answer.table.groupby(answer.groups, sort=False):
            groups.append((answer.cells_behind(rows), [*rows["rate_with"], *rows["rate_without"]]))
    elif answer.kind.is_about_differences:
        for _, cells in dataset.groups([name for name in answer.groups if name != compared]):
            sides = dataset.groups([compared] if compared else [], cells)
            groups.append((cells, [rate for _, side in sides for rate in dataset.rate_bounds(side)]))
    tested = [(lopsided(*rates), cells) for cells, rates in groups if has_enough_games(dataset.separate_games(cells))]
    yield from lopsided_notes(dataset, tested)

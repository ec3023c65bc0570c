"""What limits an answer to any question: capped games, too few games, and games that are nearly all won or lost."""

import dataclasses
from collections.abc import Iterator

import pandas as pd

from lichsim.analysis.answer import BOTH_SIDES, LAID_OUT, Answer
from lichsim.analysis.caveats import capped_notes
from lichsim.analysis.claims import FEWEST_GAMES, has_enough_games, lopsided
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.lopsided import lopsided_notes
from lichsim.analysis.words import group_in_words
from lichsim.constants import Outcome
from lichsim.text import some_of

RESTS_ON = {"causes": Outcome.LOSS, "finishes": Outcome.WIN}
"""The kinds of answer that speak only of the games with one outcome."""
_ABOUT_DIFFERENCES = ("lineups", "heroes", "synergy", "players", "sweep", LAID_OUT)
_BY_TURN = ("tension", BOTH_SIDES, "endings", "length", "progress")
_MOST_NAMED = 3


def with_limits(answer: Answer, whole: Dataset) -> Answer:
    """Give the answer a `capped` column and the caveats that its games call for. `whole` has the blanked games too."""
    dataset, table = answer.dataset, answer.table
    groups = dataset.groups(answer.groups, answer.cells)
    if "capped" not in table:
        capped = {tuple(key.values()): dataset.count(cells, Outcome.CAPPED) for key, cells in groups}
        counts = [capped[key] for key in table[answer.groups].itertuples(index=False, name=None)]
        table = table.copy()
        table.insert(list(table.columns).index("games") + 1, "capped", counts)
    counted = whole if answer.kind == "cards" else dataset
    notes = capped_notes(counted.count(counted.cells, Outcome.CAPPED), int(counted.cells["games"].sum()))
    if notes and answer.kind in _BY_TURN:
        notes.append("A capped game counts here only up to the turn at which it was stopped.")
    answer.caveats.add(*notes, *_few_games_notes(answer, groups), *_lopsided_notes(answer))
    return dataclasses.replace(answer, table=table)


def _few_games_notes(answer: Answer, groups: list[tuple[dict[str, object], pd.DataFrame]]) -> Iterator[str]:
    outcome = RESTS_ON.get(answer.kind)
    thin = [key for key, cells in groups if not has_enough_games(answer.dataset.separate_games(cells, outcome))]
    if thin:
        what = {Outcome.LOSS: "lost", Outcome.WIN: "won", None: "played"}[outcome]
        where = f" with {some_of([f'({group_in_words(key)})' for key in thin], _MOST_NAMED)}" * (
            len(thin) < len(groups)
        )
        yield (
            f"Fewer than {FEWEST_GAMES} games were {what}{where}, counting those with the same cards and dice as one. "
            "That is too few for a finding."
        )


def _lopsided_notes(answer: Answer) -> Iterator[str]:
    dataset = answer.dataset
    if answer.kind == "cards":
        table = answer.table.groupby(answer.groups, sort=False)
        groups = [(answer.cells_behind(rows), [*rows["rate_with"], *rows["rate_without"]]) for _, rows in table]
    elif answer.kind in _ABOUT_DIFFERENCES:
        compared = {"players": "players", "sweep": "variant"}.get(answer.kind)
        groups = [
            (
                cells,
                [
                    rate
                    for _, own in dataset.groups([compared] if compared else [], cells)
                    for rate in dataset.rate_bounds(own)
                ],
            )
            for _, cells in dataset.groups([name for name in answer.groups if name != compared])
        ]
    else:
        return
    tested = [(lopsided(*rates), cells) for cells, rates in groups if has_enough_games(dataset.separate_games(cells))]
    yield from lopsided_notes(dataset, tested)

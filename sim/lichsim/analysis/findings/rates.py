"""Findings on win rates: by difficulty, by player count, over a sweep, and against a baseline."""

import math

import pandas as pd

from lichsim.analysis.caveats.notes import WHY_NO_VERDICT, Caveats
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.findings.rows import NoFindingError, Row, finished, level_in_words, what_could_be_hidden, win_rate
from lichsim.analysis.metrics import WIN_RATE
from lichsim.analysis.statistics.claims import Reason, is_clear_among
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.matching import across_cells
from lichsim.analysis.tables.paired_rows import evidence_of
from lichsim.analysis.words import percent, value_in_words
from lichsim.text import listed

_MOST_NAMED = 6


def difficulty(answer: Answer, rows: list[Row]) -> str:
    """Say how often the bot wins at each difficulty."""
    return f"The bot wins {listed([f'{win_rate(row)} {level_in_words(answer, row)}' for row in rows])}."


def players(answer: Answer, rows: list[Row]) -> str:
    """Say whether the player count matters, by testing the widest gap between two counts at one difficulty."""
    dataset, known = answer.dataset, finished(rows)
    by_level = pd.DataFrame(known).groupby(dataset.axes or PLAYER_COLUMNS, sort=False)["win_rate"]
    widest = max(by_level, key=lambda group: group[1].max() - group[1].min())[1]
    ordered = [known[place] for place in widest.sort_values(kind="stable").index]
    low, high = ordered[0], ordered[-1]
    unclear = f"No two player counts clearly differ in win rate. {what_could_be_hidden(answer, rows)}"
    if low["win_rate"] == high["win_rate"]:
        return unclear
    ends = Dataset(dataset.manifest, dataset.parts, answer.cells_behind(pd.DataFrame([low, high])).index.tolist())
    (matchup,) = across_cells(ends, "players", low["players"], [], Caveats())
    counts = answer.table.groupby([name for name in answer.groups if name != "players"]).size()
    pairs = sum(math.comb(count, 2) for count in counts)
    if not matchup.matches or not is_clear_among(gap := evidence_of(matchup).difference, pairs):
        return unclear
    where = f" {level_in_words(answer, low)}" if dataset.axes else ""
    most, least = (f"{percent(row['win_rate'])} of {row['players']}-player games" for row in (high, low))
    size = WIN_RATE.size_of(gap.columns("difference"))
    return f"The player count matters{where}. The bot wins {most} and {least}, a gap of {size}."


def sweep(answer: Answer, rows: list[Row]) -> str:
    """Say where in a sweep the lowest and the highest win rate were measured."""
    ordered = sorted(finished(rows), key=lambda row: row["win_rate"])
    low, high = (f"{win_rate(row)} with {row['variant']}" for row in (ordered[0], ordered[-1]))
    return f"The measured win rate runs from {low} to {high}."


def comparison(answer: Answer, rows: list[Row]) -> str:
    """Give the verdict on each value against the baseline, or on the few that differ most."""
    if all(row["reason"] == Reason.FEW_GAMES for row in rows):
        raise NoFindingError("There are too few games for a verdict.")
    # Rows with a verdict are chosen first, and then those with the largest differences.
    chosen = sorted(range(len(rows)), key=lambda place: (bool(rows[place]["reason"]), -abs(rows[place]["difference"])))
    sentences = [_verdict(answer, rows[place]) for place in sorted(chosen[:_MOST_NAMED])]
    if len(rows) > len(sentences):
        sentences.append(f"The table has {len(rows) - len(sentences)} more.")
    return " ".join(sentences)


def _verdict(answer: Answer, row: Row) -> str:
    name, baseline = (value_in_words(answer.subject, row[column]) for column in (answer.subject, "baseline"))
    if row["reason"] in WHY_NO_VERDICT:
        return f"There is no verdict on {name}, since {WHY_NO_VERDICT[row['reason']]}."
    metric = answer.dataset.metric
    measured = f"The measured difference is {metric.gap_of(row)}."
    if not metric.is_win_rate:
        if row["verdict"] in metric.verdicts:
            return f"With {name}, the {metric.noun} is {row['verdict']} than with {baseline}, by {metric.size_of(row)}."
        if row["verdict"] == "same":
            return f"With {name}, the {metric.noun} is about the same as with {baseline}. {measured}"
        return f"These games cannot tell whether the {metric.noun} differs between {name} and {baseline}. {measured}"
    if row["verdict"] in metric.verdicts:
        direction = "more" if row["verdict"] == "easier" else "fewer"
        return f"With {name}, {direction} games are won than with {baseline}, by {metric.size_of(row)}."
    if row["verdict"] == "same":
        return f"With {name}, about as many games are won as with {baseline}. {measured}"
    return f"These games cannot tell whether {name} does better or worse than {baseline}. {measured}"

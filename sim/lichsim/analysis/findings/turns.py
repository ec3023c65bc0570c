"""Findings on how games go and end: the tension, narrow wins, the last turn, and the causes of defeat."""

from collections import Counter
from typing import Any

from lichsim.analysis.findings.rows import NoFindingError, Row, level_in_words, rests_on_enough
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.summary import summarise
from lichsim.analysis.tables.trajectories import finishes_in_words
from lichsim.analysis.words import percent, with_interval
from lichsim.constants import Outcome
from lichsim.text import counted, listed

_MOST_ROWS_LISTED = 6


def _middle_half(row: Row) -> str:
    """Say where the middle half of the games end, from a row of the last turn."""
    if row["p25"] == row["p75"]:
        return "At least half of them end exactly there."
    return f"The middle half of them end between {row['p25']} and {row['p75']}."


def tension(answer: Answer, rows: list[Row]) -> str:
    """Say how near defeat a typical win ends."""
    track, last_turn = answer.dataset.metadata_of(rows[0]["variant"]).tension, {row["outcome"]: row for row in rows}

    def typical(outcome: str) -> str:
        return f"{track.name} at {last_turn[outcome]['median']}, on a scale from {track.low} to {track.high}"

    if not rests_on_enough(answer, rows, Outcome.WIN):
        return f"Too few games are won to say how wins end. A typical game ends with {typical('all')}."
    return f"Wins typically end with {typical('win')}. {_middle_half(last_turn['win'])}"


def both_sides(answer: Answer, rows: list[Row]) -> str:
    """Say how near defeat the winner is at the end, in an entrant's wins and in its losses."""
    name, entrant = answer.dataset.metadata.tension.name, rows[0][ENTRANT]
    last_turn = {(row["whose"] == entrant, row["outcome"]): row for row in rows}
    openings = {
        Outcome.WIN: f"Games that {entrant} wins typically end with its {name}",
        Outcome.LOSS: f"Games that {entrant} loses typically end with the winner's {name}",
    }
    sentences = []
    for outcome, opening in openings.items():
        end = last_turn.get((outcome == Outcome.WIN, outcome.name.lower()))
        if end and rests_on_enough(answer, rows, outcome):
            sentences.append(f"{opening} at {end['median']}. {_middle_half(end)}")
    if not sentences:
        raise NoFindingError("Too few games were won or lost to say how they end.")
    return " ".join(sentences)


def finishes(answer: Answer, rows: list[Row]) -> str:
    """Say what shares of the wins are narrow, and are comebacks."""
    rows = [row for row in rows if rests_on_enough(answer, [row], Outcome.WIN)]
    if not rows:
        raise NoFindingError("Too few games were won to say how close the wins are.")
    narrow, comebacks = ([row for row in rows if row["finish"] == finish] for finish in ("narrow", "comeback"))
    if answer.subject == ENTRANT and len(rows) > _MOST_ROWS_LISTED:
        return (
            f"Depending on the {answer.dataset.metadata.entrant}, narrow wins make up from {_span(narrow)} "
            f"of its wins, and comebacks from {_span(comebacks)}. {finishes_in_words(answer)}"
        )

    def shares(chosen: list[Row]) -> str:
        return listed([f"{percent(row['share'])} {level_in_words(answer, row)}" for row in chosen])

    return (
        f"Of all wins, the narrow ones make up {shares(narrow)}. Comebacks make up {shares(comebacks)}. "
        f"{finishes_in_words(answer)}"
    )


def _span(rows: list[Row]) -> str:
    ordered = sorted(rows, key=lambda row: row["share"])
    return " to ".join(with_interval(row, "share", percent) for row in (ordered[0], ordered[-1]))


def endings(answer: Answer, rows: list[Row]) -> str:
    """Say by which turn half of the wins, and half of the losses, have come."""
    sentences = []
    for noun, column, outcome in (("wins", "share_won", Outcome.WIN), ("losses", "share_lost", Outcome.LOSS)):
        if rests_on_enough(answer, rows, outcome):
            turn = next(row["turn"] for row in rows if row[column] >= rows[-1][column] / 2)
            sentences.append(f"Half of all {noun} come by turn {turn}.")
    if not sentences:
        raise NoFindingError("Too few games were won or lost to say when they end.")
    return " ".join(sentences)


def causes(answer: Answer, rows: list[Row]) -> str:
    """Say how lost games end, and name the two largest causes of their tension at each difficulty."""
    by_level: dict[Any, list[Row]] = {}
    for row in rows:
        if row["outcome"] == "loss":
            by_level.setdefault(row[answer.subject], []).append(row)
    levels = [level for level in by_level.values() if rests_on_enough(answer, level, Outcome.LOSS)]
    if not levels:
        losses = sum(level[0]["games"] for level in by_level.values())
        raise NoFindingError(f"With {counted(losses, 'lost game')}, there are too few to say why games are lost.")

    def largest_causes(level: list[Row]) -> str:
        largest = sorted((row for row in level if row["share"]), key=lambda row: -row["share"])[:2]
        names = listed([f"{row['cause']} ({row['share']:.0%})" for row in largest]) or "none"
        return f"{names} {level_in_words(answer, level[0])}"

    name = answer.dataset.metadata.tension.name
    sources = f"In lost games, the largest sources of {name} are {'; '.join(map(largest_causes, levels))}."
    column = answer.dataset.metadata.ending_column
    return f"{_ways_to_lose(answer, levels[0][0], column)} {sources}" if column else sources


def main_causes(answer: Answer, rows: list[Row]) -> str:
    """Say how lost games end or, if there is one way only, name the largest causes over all difficulties together."""
    metadata, lost = answer.dataset.metadata, [row for row in rows if row["outcome"] == "loss"]
    if not lost or not rests_on_enough(answer, lost, Outcome.LOSS):
        raise NoFindingError("There are too few lost games to say why games are lost.")
    if metadata.ending_column:
        return _ways_to_lose(answer, lost[0], metadata.ending_column)
    totals = Counter[str]()
    for row in lost:
        cause = str(row["cause"])
        totals[metadata.cause_phrases.get(cause, cause)] += row["mean"] * row["games"]
    shares = [f"{total / totals.total():.0%} from {cause}" for cause, total in totals.most_common(2) if total]
    return f"In lost games, {metadata.tension.name} comes {listed(shares)}." if shares else causes(answer, rows)


def _ways_to_lose(answer: Answer, row: Row, ending_column: str) -> str:
    """Say how the lost games of a row's group end, at all its difficulties together."""
    by = [name for name in answer.groups if name != answer.subject]
    table = summarise(answer.dataset, [*by, ending_column])
    lost = table[(table["wins"] + table["capped"] == 0) & (table[by] == [row[name] for name in by]).all(axis=1)]
    shares = lost.set_index(ending_column)["games"].sort_values(ascending=False) / lost["games"].sum()
    return f"Of the lost games, {listed([f'{share:.0%} end on {name}' for name, share in shares.items()])}."

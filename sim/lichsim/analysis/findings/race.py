"""Findings on a race: how long it lasts, how far the entrants get, and whether the leader wins."""

from lichsim.analysis.findings.rows import NoFindingError, Row, win_rate
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.statistics.claims import has_enough_games
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import percent


def length(answer: Answer, rows: list[Row]) -> str:
    """Say how many rounds a typical game takes, and a long one."""
    (row,) = rows
    # A capped game counts as long as it ran, and would have gone on.
    at_least = "at least " if row["capped"] else ""
    return f"A typical game takes {at_least}{row['median']} rounds. One in ten takes {row['p90']} or more."


def progress(answer: Answer, rows: list[Row]) -> str:
    """Say how far the entrants have come by the last round that half of the games go on from."""
    middle = max((row["round"] for row in rows if row["playing"] >= 0.5), default=1)
    means = {row[ENTRANT]: row["mean"] for row in rows if row["round"] <= middle}.values()
    return (
        f"After round {middle}, the average {answer.subject} is between {min(means):.1f} and {max(means):.1f}, "
        f"depending on the {answer.dataset.metadata.entrant}."
    )


def leaders(answer: Answer, rows: list[Row]) -> str:
    """Say how often the leader wins, a quarter of the way and half of the way through the rounds."""
    rows = [row for row in rows if has_enough_games(row["games"])]
    if not rows:
        raise NoFindingError("Too few games have a leader for a finding.")
    early, late = (min(rows, key=lambda row: abs(row["round"] - share * rows[-1]["round"])) for share in (0.25, 0.5))
    sentences = [f"Whoever leads after round {early['round']} goes on to win {win_rate(early)} of the time."]
    if late is not early:
        sentences.append(f"After round {late['round']}, the leader wins {win_rate(late)}.")
    return " ".join([*sentences, f"If leading made no difference, that would be {percent(early['even_share'])}."])

"""The findings of a competitive game."""

import pandas as pd

from lichsim.analysis.answer import Answer
from lichsim.analysis.claims import has_enough_games
from lichsim.analysis.differences import resolution_in_words
from lichsim.analysis.report.rows import NoFindingError, Row, clearly, rests_on_enough
from lichsim.analysis.sides import ENTRANT, has_fixed_seats
from lichsim.analysis.words import percent, points, with_interval
from lichsim.constants import Outcome
from lichsim.text import listed, some_of

_MOST_NAMED = 4


def _rate(row: Row) -> str:
    return with_interval(row, "win_rate", percent)


def _from_even(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    return clearly(rows, "win_rate", "even_share")


def _two_sides(one: Row, other: Row) -> str:
    ahead, _ = _from_even([one, other])
    verdict = f"{ahead[0][ENTRANT]} is clearly ahead" if ahead else "neither is clearly ahead"
    verdict = f"there is no verdict: {one['reason']}" if one["reason"] else verdict
    return f"{one[ENTRANT]} wins {_rate(one)} and {other[ENTRANT]} {_rate(other)}, so {verdict}."


def matchups(answer: Answer, rows: list[Row]) -> str:
    if len(rows) == 2:
        return _two_sides(*rows)
    ahead, _ = _from_even(rows)
    if not ahead:
        missed = resolution_in_words(pd.DataFrame(rows), len(answer.table) // 2)
        return f"none of the {len(rows) // 2} matchups clearly favours one side. {missed}"
    top = ahead[0]
    return (
        f"one side is clearly ahead in {len(ahead)} of {len(rows) // 2} matchups. "
        f"The highest rate measured is that of {top[ENTRANT]} against {top['opponent']}, at {_rate(top)}."
    )


def entrants(answer: Answer, rows: list[Row]) -> str:
    if len(rows) == 2:
        return _two_sides(*rows)
    span = f"win rates run from {_rate(rows[-1])} to {_rate(rows[0])}."
    if any(cell.settings.get("teams") for cell in answer.dataset.manifest.cells):
        return f"{span} Team mates share their wins, so see the matchups."
    told = [
        f"Clearly {word} an even share: {some_of([row[ENTRANT] for row in own], _MOST_NAMED)}."
        for word, own in zip(("above", "below"), _from_even(rows), strict=True)
        if own
    ]
    missed = resolution_in_words(pd.DataFrame(rows), len(answer.table))
    return " ".join([span, *(told or [f"None of the {len(rows)} is clearly off an even share.", missed])])


def seats(answer: Answer, rows: list[Row]) -> str:
    first = rows[0]
    rates = f"the first seat wins {_rate(first)}, where an even share is {percent(first['even_share'])}"
    if len(rows) > 2:
        rates += f", and the later ones {listed([percent(row['win_rate']) for row in rows[1:]])}"
    if any(map(has_fixed_seats, answer.dataset.manifest.cells)):
        return f"{rates}."
    above, below = _from_even([first])
    if above or below:
        told = f"{rates}. Going first is {'an advantage' if above else 'a disadvantage'}."
    else:
        why = f": {first['reason']}" * bool(first["reason"])
        told = f"{rates}. These games show no clear effect of going first{why}."
    for best in _from_even(rows[1:])[0][: len(rows) > 2]:
        told += f" Seat {best['seat']} is clearly above an even share, at {_rate(best)}."
    return told


def cards(answer: Answer, rows: list[Row]) -> str:
    def worth(row: Row) -> str:
        copies = "1 copy" if row["copies"] == 1 else f"{row['copies']} copies"
        return f"{with_interval(row, 'worth', points, ' points')} for {copies}"

    decks = listed(list(dict.fromkeys(row[ENTRANT] for row in rows)))
    better, worse = clearly(rows, "worth")
    if len(rows) == 1 and rows[0]["reason"]:
        return f"in {decks}, there is no verdict on {rows[0]['name']}: {rows[0]['reason']}."
    if len(rows) == 1:
        return (
            f"in {decks}, {rows[0]['name']} is worth {worth(rows[0])}{', which may be chance' * (not better + worse)}."
        )
    if not better + worse:
        missed = resolution_in_words(pd.DataFrame(rows), len(answer.table))
        return f"in {decks}, none of {len(rows)} cards clearly differs from a blank. {missed}"
    told = [
        f"in {decks}, {len(better)} of {len(rows)} cards clearly {'beats' if len(better) == 1 else 'beat'} a blank."
    ]
    if better:
        told.append(f"{better[0]['name']} measured highest, at {worth(better[0])}.")
    if worse:
        names = some_of([row["name"] for row in worse], _MOST_NAMED)
        told.append(f"As this policy plays, a blank does clearly better than {names}.")
    return " ".join(told)


def both_sides(answer: Answer, rows: list[Row]) -> str:
    name, entrant = answer.dataset.metadata.tension.name, rows[0][ENTRANT]
    last = {(row["whose"] == entrant, row["outcome"]): row for row in rows}
    ends = {Outcome.WIN: f"win ends with its {name}", Outcome.LOSS: f"loss ends with the winner's {name}"}
    told = [
        f"the median {what} at {end['median']} (the middle half, {end['p25']} to {end['p75']})"
        for outcome, what in ends.items()
        if rests_on_enough(answer, rows, outcome) and (end := last.get((outcome == Outcome.WIN, outcome.name.lower())))
    ]
    if not told:
        raise NoFindingError("too few games were won or lost to say how they end.")
    return ", and ".join(told) + "."


def finishes(answer: Answer, rows: list[Row]) -> str:
    spans = {}
    for finish in ("narrow", "comeback"):
        low, *_, high = sorted((row for row in rows if row["finish"] == finish), key=lambda row: row["share"])
        spans[finish] = " to ".join(with_interval(row, "share", percent) for row in (low, high))
    word = answer.dataset.metadata.entrant
    return (
        f"from {word} to {word}, the share of wins that are narrow runs from {spans['narrow']}. "
        f"Comebacks run from {spans['comeback']}."
    )


def lengths(answer: Answer, rows: list[Row]) -> str:
    (row,) = rows
    # A capped game counts as long as it ran, and would have gone on.
    at_least = "at least " * bool(row["capped"])
    return f"the median game takes {at_least}{row['median']} rounds, and one in ten takes {row['p90']} or more."


def progress(answer: Answer, rows: list[Row]) -> str:
    middle = max((row["round"] for row in rows if row["playing"] >= 0.5), default=1)
    last = {row[ENTRANT]: row for row in rows if row["round"] <= middle}
    means = [row["mean"] for row in last.values()]
    word = answer.dataset.metadata.entrant
    return (
        f"after round {middle}, each {word}'s mean {answer.subject} is between {min(means):.1f} and {max(means):.1f}."
    )


def leaders(answer: Answer, rows: list[Row]) -> str:
    rows = [row for row in rows if has_enough_games(row["games"])]
    if not rows:
        raise NoFindingError("too few games have a leader for a finding.")
    early, late = (min(rows, key=lambda row: abs(row["round"] - share * rows[-1]["round"])) for share in (0.25, 0.5))
    told = f"whoever leads after round {early['round']} wins {_rate(early)}"
    told += f", and after round {late['round']}, {_rate(late)}" * (late is not early)
    return f"{told}. An even share is {percent(early['even_share'])}."

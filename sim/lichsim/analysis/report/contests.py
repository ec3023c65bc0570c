"""The findings of a competitive game."""

from collections.abc import Hashable, Mapping
from typing import Any

from lichsim.analysis.answers import Answer
from lichsim.analysis.sides import ENTRANT, has_fixed_seats
from lichsim.analysis.words import listed, percent, points, with_interval

Row = Mapping[Hashable, Any]
_MOST_NAMED = 4


def _lean(row: Row, column: str, even: float, is_one_of_many: bool) -> int:
    """1 if it is clearly above `even`, and -1 if clearly below. One of many must clear it by half its reach again."""
    value, stretch = row[column], 1.5 if is_one_of_many else 1
    low, high = (value + stretch * (row[end] - value) for end in ("ci_low", "ci_high"))
    return int(low > even) - int(high < even)


def _rate(row: Row) -> str:
    return with_interval(row, "win_rate", percent)


def _some(names: list[str]) -> str:
    return listed(
        names if len(names) <= _MOST_NAMED + 1 else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    )


def _two_sides(one: Row, other: Row) -> str:
    is_clear = _lean(one, "win_rate", one["even_share"], False) > 0
    verdict = f"{one[ENTRANT]} is clearly ahead" if is_clear else "neither is clearly ahead"
    return f"{one[ENTRANT]} wins {_rate(one)} and {other[ENTRANT]} {_rate(other)}, so {verdict}."


def matchups(answer: Answer, rows: list[Row]) -> str:
    if len(rows) == 2:
        return _two_sides(*rows)
    clear = [row for row in rows if _lean(row, "win_rate", row["even_share"], True) > 0]
    if not clear:
        return f"none of the {len(rows) // 2} matchups clearly favours one side, allowing for their number."
    top = max(clear, key=lambda row: row["win_rate"])
    return (
        f"one side is clearly ahead in {len(clear)} of {len(rows) // 2} matchups, allowing for their number. "
        f"The highest rate is that of {top[ENTRANT]} against {top['opponent']}, at {_rate(top)}."
    )


def entrants(answer: Answer, rows: list[Row]) -> str:
    if len(rows) == 2:
        return _two_sides(*rows)
    top, last = rows[0], rows[-1]
    span = f"win rates run from {_rate(last)} for {last[ENTRANT]} to {_rate(top)} for {top[ENTRANT]}."
    if any(cell.settings.get("teams") for cell in answer.source.manifest.cells):
        return f"{span} Team mates share their wins, so see the matchups."
    told = [
        f"Clearly {word} an even share: {_some(names)}."
        for word, lean, ordered in (("above", 1, rows), ("below", -1, rows[::-1]))
        if (names := [row[ENTRANT] for row in ordered if _lean(row, "win_rate", row["even_share"], True) == lean])
    ]
    return " ".join([span, *(told or [f"None stands clear of an even share, allowing for there being {len(rows)}."])])


def seats(answer: Answer, rows: list[Row]) -> str:
    first = rows[0]
    rates = f"the first seat wins {_rate(first)}, where an even share is {percent(first['even_share'])}"
    if len(rows) > 2:
        rates += f", and the later ones {listed([percent(row['win_rate']) for row in rows[1:]])}"
    if any(map(has_fixed_seats, answer.source.manifest.cells)):
        return f"{rates}."
    verdicts = {
        1: "Going first is an advantage.",
        0: "These games show no clear effect of going first.",
        -1: "Going first is a disadvantage.",
    }
    told = f"{rates}. {verdicts[_lean(first, 'win_rate', first['even_share'], False)]}"
    best = max(rows[1:], key=lambda row: row["win_rate"])
    if len(rows) > 2 and _lean(best, "win_rate", best["even_share"], True) > 0:
        told += f" Seat {best['seat']} is clearly above an even share, at {_rate(best)}."
    return told


def cards(answer: Answer, rows: list[Row]) -> str:
    def worth(row: Row) -> str:
        copies = "1 copy" if row["copies"] == 1 else f"{row['copies']} copies"
        return f"{with_interval(row, 'worth', points, ' points')} for {copies}"

    decks = listed(list(dict.fromkeys(row[ENTRANT] for row in rows)))
    better, worse = ([row for row in rows if _lean(row, "worth", 0, len(rows) > 1) == lean] for lean in (1, -1))
    if len(rows) == 1:
        return f"in {decks}, {rows[0]['name']} is worth {worth(rows[0])}{', which may be luck' * (not better + worse)}."
    if not better + worse:
        return f"in {decks}, none of {len(rows)} cards can be told from a blank, allowing for their number."
    verb = "beats" if len(better) == 1 else "beat"
    told = [f"in {decks}, {len(better)} of {len(rows)} cards clearly {verb} a blank, allowing for their number."]
    if better:
        top = max(better, key=lambda row: row["worth"])
        told.append(f"{top['name']} measures highest, at {worth(top)}.")
    if worse:
        told.append(f"As this policy plays, a blank does clearly better than {_some([row['name'] for row in worse])}.")
    return " ".join(told)


def both_sides(answer: Answer, rows: list[Row]) -> str:
    name, entrant = answer.source.guide.tension.name, rows[0][ENTRANT]
    last = {(row["whose"] == entrant, row["outcome"]): row for row in rows}
    ends = {f"win ends with its {name}": (True, "win"), f"loss ends with the winner's {name}": (False, "loss")}
    told = [
        f"the median {what} at {end['median']} (the middle half, {end['p25']} to {end['p75']})"
        for what, view in ends.items()
        if (end := last.get(view))
    ]
    return ", and ".join(told or ["no game is won or lost"]) + "."


def finishes(answer: Answer, rows: list[Row]) -> str:
    spans = {}
    for finish in ("narrow", "comeback"):
        low, *_, high = sorted((row for row in rows if row["finish"] == finish), key=lambda row: row["share"])
        spans[finish] = " to ".join(f"{with_interval(row, 'share', percent)} for {row[ENTRANT]}" for row in (low, high))
    return f"the share of wins that are narrow runs from {spans['narrow']}. Comebacks run from {spans['comeback']}."


def lengths(answer: Answer, rows: list[Row]) -> str:
    (row,) = rows
    return f"the median game takes {row['median']} rounds, and four in five take {row['p10']} to {row['p90']}."


def progress(answer: Answer, rows: list[Row]) -> str:
    middle = max((row["round"] for row in rows if row["playing"] >= 0.5), default=1)
    last = {row[ENTRANT]: row for row in rows if row["round"] <= middle}
    low, *_, high = sorted(last.values(), key=lambda row: row["mean"])
    return (
        f"after round {middle}, mean {answer.subject} runs from {low['mean']:.1f} for {low[ENTRANT]} "
        f"to {high['mean']:.1f} for {high[ENTRANT]}."
    )


def leaders(answer: Answer, rows: list[Row]) -> str:
    early, late = (min(rows, key=lambda row: abs(row["round"] - share * rows[-1]["round"])) for share in (0.25, 0.5))
    told = f"whoever leads after round {early['round']} wins {_rate(early)}"
    told += f", and after round {late['round']}, {_rate(late)}" * (late is not early)
    return f"{told}. An even share is {percent(early['even_share'])}."

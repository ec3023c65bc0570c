"""What a panel's numbers say, in plain sentences that claim no more than the intervals allow."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from lichsim.analysis.answers import BOTH_SIDES, LAID_OUT, Answer
from lichsim.analysis.caveats import Caveats
from lichsim.analysis.compare import across_cells, differences
from lichsim.analysis.report import contests
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.source import PLAYER_COLUMNS, Source, UnanswerableError
from lichsim.analysis.summary import summarise
from lichsim.analysis.words import (
    counted,
    group_in_words,
    listed,
    marked,
    percent,
    points,
    signed,
    value_in_words,
    with_interval,
)

Row = Mapping[Hashable, Any]
_MOST_NAMED = 6


def _level(answer: Answer, row: Row) -> str:
    return {"players": "with ", ENTRANT: ""}.get(answer.subject, "on ") + value_in_words(
        answer.subject, row[answer.subject]
    )


def _difficulty(answer: Answer, rows: list[Row]) -> str:
    return "wins " + listed([f"{with_interval(row, 'win_rate', percent)} {_level(answer, row)}" for row in rows]) + "."


def _players(answer: Answer, rows: list[Row]) -> str:
    by_level = pd.DataFrame(rows).groupby(answer.source.axes or PLAYER_COLUMNS, sort=False)["win_rate"]
    level = max(by_level, key=lambda group: group[1].max() - group[1].min())[1]
    ordered = [rows[place] for place in level.sort_values(kind="stable").index]
    low, high = ordered[0], ordered[-1]
    if low["win_rate"] == high["win_rate"]:
        return "these games show no difference between player counts."
    source, cells = answer.source, answer.source.cells
    for name in answer.groups:
        cells = cells[cells[name].isin([low[name], high[name]])]
    ends, unsaid = Source(source.manifest, source.parts, cells.index.tolist()), Caveats()
    where = f"{_level(answer, low)}, " * bool(source.axes)
    span = " to ".join(
        f"{percent(row['win_rate'])} ({value_in_words('players', row['players'])})" for row in (low, high)
    )
    try:
        (gap,) = differences(across_cells(ends, "players", low["players"], [], unsaid), 0, unsaid).to_dict("records")
    except UnanswerableError:
        return f"{where}the win rate runs from {span}."
    doubt = "" if gap["ci_low"] > 0 else ", which may be luck"
    size = with_interval(gap, "difference", points, " points")
    return f"{where}the win rate runs from {span}. That widest gap is {size}{doubt}."


def _lineups(answer: Answer, rows: list[Row]) -> str:
    best, tied = rows[0], sum(row["tied_with_best"] for row in rows)
    rate = with_interval(best, "win_rate", percent)
    if len(rows) == 1:
        return f"{best['lineup']} wins {rate}."
    if tied == len(rows):
        return f"these games cannot tell the {len(rows)} lineups apart. The highest win rate is {rate}."
    others = f"{counted(tied - 1, 'other')} cannot be told from it" if tied > 1 else "no other ties with it"
    last = f"{rows[-1]['lineup']} is last, with {percent(rows[-1]['win_rate'])}"
    return f"of {len(rows)} lineups, {best['lineup']} leads with {rate}, and {others}. {last}."


def _effects(answer: Answer, rows: list[Row]) -> str:
    # The extremes of many are chosen after the fact, so each must clear 0 by half its interval again.
    def is_clear(row: Row) -> bool:
        return bool(abs(row["effect"]) > 0.75 * (row["ci_high"] - row["ci_low"]))

    sentences = []
    for ordered, verb, sign in ((rows, "add", 1), (rows[::-1], "cost", -1)):
        if clear := [row for row in ordered if sign * row["effect"] > 0 and is_clear(row)]:
            names = [marked(row["name"], row["assumed"]) for row in clear if row["effect"] == clear[0]["effect"]]
            claim = f"{verb}{'s' * (len(names) == 1)} {'most' if clear[0] is ordered[0] else 'clearly'}"
            sentences.append(f"{listed(names)} {claim}, at {with_interval(clear[0], 'effect', points, ' points')}")
    return ". ".join(sentences or [f"none stands clear of luck, allowing for there being {len(rows)}"]) + "."


def _synergy(answer: Answer, rows: list[Row]) -> str:
    clear = sorted((row for row in rows if row["clear"]), key=lambda row: -abs(row["synergy"]))
    if not clear:
        return "no pair does clearly better or worse than its two heroes' own effects predict."
    top = clear[0]
    return (
        f"synergy is clear of luck for {len(clear)} of {len(rows)} pairs. The largest is {top['hero']} with "
        f"{top['partner']}, at {with_interval(top, 'synergy', signed, ' in log-odds')}."
    )


def _comparison(answer: Answer, rows: list[Row]) -> str:
    verdicts = {
        "easier": "wins more",
        "harder": "wins less",
        "same": "wins about as often",
        "undecided": "is undecided",
    }
    told = [
        f"{value_in_words(answer.subject, row[answer.subject])} {verdicts[row['verdict']]}, "
        f"at {with_interval(row, 'difference', points, ' points')}"
        for row in rows
        if abs(row["difference"]) >= sorted(abs(own["difference"]) for own in rows)[-_MOST_NAMED:][0]
    ][:_MOST_NAMED]
    told += [f"the table has {len(rows) - len(told)} more, with smaller differences"] * (len(rows) > len(told))
    return f"against {value_in_words(answer.subject, rows[0]['baseline'])}, {'; '.join(told)}."


def _sweep(answer: Answer, rows: list[Row]) -> str:
    low, *_, high = sorted(rows * 2, key=lambda row: row["win_rate"])
    ends = [f"{with_interval(row, 'win_rate', percent)} with {row['variant']}" for row in (low, high)]
    return f"the win rate runs from {ends[0]} to {ends[1]}."


def _tension(answer: Answer, rows: list[Row]) -> str:
    name, last = answer.source.guide.tension.name, {row["outcome"]: row for row in rows}
    if "win" not in last:
        return f"no game is won, and the median one ends with {name} at {last['all']['median']}."
    end = last["win"]
    return f"the median win ends with {name} at {end['median']}, and the middle half from {end['p25']} to {end['p75']}."


def _finishes(answer: Answer, rows: list[Row]) -> str:
    if answer.subject == ENTRANT and len(rows) > _MOST_NAMED:
        return contests.finishes(answer, rows)
    shares = {
        finish: listed([f"{percent(row['share'])} {_level(answer, row)}" for row in rows if row["finish"] == finish])
        for finish in ("narrow", "comeback")
    }
    return f"the share of wins that are narrow is {shares['narrow']}. Comebacks are {shares['comeback']}."


def _endings(answer: Answer, rows: list[Row]) -> str:
    halves = [
        f"half of all {what} come by turn {next(row['turn'] for row in rows if row[column] >= rows[-1][column] / 2)}"
        for what, column in (("wins", "share_won"), ("losses", "share_lost"))
        if rows[-1][column]
    ]
    return listed(halves or ["no game is won or lost"]) + "."


def _ways_to_lose(answer: Answer, row: Row) -> str:
    """In the group of that row, at all its difficulties together."""
    if (column := answer.source.guide.ending_column) is None:
        return ""
    by = [name for name in answer.groups if name != answer.subject]
    endings = summarise(answer.source, [*by, column])
    lost = endings[(endings["wins"] + endings["capped"] == 0) & (endings[by] == [row[name] for name in by]).all(axis=1)]
    shares = lost.set_index(column)["games"].sort_values(ascending=False) / lost["games"].sum()
    return f"of lost games, {listed([f'{share:.0%} end on {name}' for name, share in shares.items()])}"


def _causes(answer: Answer, rows: list[Row]) -> str:
    lost = [row for row in rows if row["outcome"] == "loss"]
    if not lost:
        return "no game is lost."
    chief = {row[answer.subject]: row for row in sorted(lost, key=lambda row: row["share"])}
    by_cause: dict[str, list[str]] = {}
    for row in (chief[level] for level in dict.fromkeys(row[answer.subject] for row in lost)):
        by_cause.setdefault(row["cause"], []).append(f"{row['share']:.0%} {_level(answer, row)}")
    told = [f"{cause} ({listed(shares)})" for cause, shares in by_cause.items()]
    cause = f"chief cause of {answer.source.guide.tension.name} in lost games is {' or '.join(told)}."
    return f"{ways}. The {cause}" if (ways := _ways_to_lose(answer, lost[0])) else f"the {cause}"


_TELLERS = {
    "difficulty": _difficulty,
    "players": _players,
    "lineups": _lineups,
    "heroes": _effects,
    "synergy": _synergy,
    "compare": _comparison,
    "sweep": _sweep,
    "tension": _tension,
    "finishes": _finishes,
    "endings": _endings,
    "causes": _causes,
    LAID_OUT: _effects,
    "matchups": contests.matchups,
    "entrants": contests.entrants,
    "seats": contests.seats,
    "cards": contests.cards,
    BOTH_SIDES: contests.both_sides,
    "progress": contests.progress,
    "leaders": contests.leaders,
    "length": contests.lengths,
}


def findings(answer: Answer, rows: pd.DataFrame) -> list[tuple[dict[str, Any], str]]:
    """For each group in a panel's rows, its values and its sentence."""
    spanned = {"difficulty": [answer.subject], "players": ["players", answer.subject], "sweep": ["variant"]}
    spanned |= dict.fromkeys(("finishes", "causes"), spanned["difficulty"])
    by = [name for name in answer.groups if name not in spanned.get(answer.kind, [])]
    told = []
    for values, own in rows.groupby(by, sort=False) if by else [((), rows)]:
        key = dict(zip(by, values, strict=True))
        who, sentence = group_in_words(key), _TELLERS[answer.kind](answer, list(own.to_dict("records")))
        told.append((key, f"{who}: {sentence}" if who else sentence[0].upper() + sentence[1:]))
    return told

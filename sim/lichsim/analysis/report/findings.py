"""What a panel's numbers say, in plain sentences. A sentence makes no claim that its table does not."""

import math
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.answer import BOTH_SIDES, LAID_OUT, Answer
from lichsim.analysis.caveats import Caveats, capped_in_words
from lichsim.analysis.claims import Reason, is_clear_among, lopsided
from lichsim.analysis.compare import evidence_of
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset
from lichsim.analysis.differences import resolution_in_words
from lichsim.analysis.matching import across_cells
from lichsim.analysis.report import contests
from lichsim.analysis.report.rows import NoFindingError, Row, clearly, rests_on_enough
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.summary import summarise
from lichsim.analysis.words import group_in_words, marked, percent, points, signed, value_in_words, with_interval
from lichsim.constants import Outcome
from lichsim.text import counted, listed, some_of

_MOST_NAMED = 6
_MOST_LISTED = 3
_NO_VERDICT = {
    Reason.FEW_GAMES: "has too few games for a verdict",
    Reason.UNUSED: "gets no verdict, since the bot did not use its ability",
    Reason.CAPPED: "gets no verdict, since the capped games could overturn it",
    Reason.UNEVEN: "gets no verdict, since its effect differs from table to table",
    Reason.CEILING: "gets no verdict, since nearly every game is won",
    Reason.FLOOR: "gets no verdict, since nearly every game is lost",
    Reason.CHANCE: "is undecided",
}


class Finding(NamedTuple):
    key: dict[str, Any]
    """The values of the group that it speaks of."""
    sentence: str
    is_answer: bool
    """False if it only says why there is no finding."""


def _level(answer: Answer, row: Row) -> str:
    return {"players": "with ", ENTRANT: ""}.get(answer.subject, "on ") + value_in_words(
        answer.subject, row[answer.subject]
    )


def _difficulty(answer: Answer, rows: list[Row]) -> str:
    return "wins " + listed([f"{with_interval(row, 'win_rate', percent)} {_level(answer, row)}" for row in rows]) + "."


def _nothing_clear(answer: Answer, rows: list[Row], sentence: str) -> str:
    """Follow a sentence which says that no row stands out with what could have hidden an effect."""
    table = pd.DataFrame(rows)
    if extreme := lopsided(*answer.dataset.rate_bounds(answer.cells_behind(table))):
        outcome = "won" if extreme == Reason.CEILING else "lost"
        return f"{sentence} Nearly every game is {outcome}, which can hide a large effect."
    if "effect" in table or table.get("reason", pd.Series()).any():
        return f"{sentence} {resolution_in_words(table, len(answer.table))}"
    if (table["capped"] / table["games"] > (table["ci_high"] - table["ci_low"]) / 2).any():
        return f"{sentence} The capped games could hide a difference."
    return f"{sentence} More games could show a difference."


def _players(answer: Answer, rows: list[Row]) -> str:
    known = pd.DataFrame(rows).dropna(subset="win_rate")
    if known.empty:
        raise NoFindingError("no game was finished.")
    by_level = known.groupby(answer.dataset.axes or PLAYER_COLUMNS, sort=False)["win_rate"]
    level = max(by_level, key=lambda group: group[1].max() - group[1].min())[1]
    ordered = [rows[place] for place in level.sort_values(kind="stable").index]
    low, high = ordered[0], ordered[-1]
    unclear = _nothing_clear(answer, rows, "no two player counts clearly differ.")
    if low["win_rate"] == high["win_rate"]:
        return unclear
    dataset = answer.dataset
    ends = Dataset(dataset.manifest, dataset.parts, answer.cells_behind(pd.DataFrame([low, high])).index.tolist())
    (matchup,) = across_cells(ends, "players", low["players"], [], Caveats())
    counts = answer.table.groupby([name for name in answer.groups if name != "players"]).size()
    pairs = sum(math.comb(count, 2) for count in counts)
    if not matchup.matches or not is_clear_among(gap := evidence_of(matchup).difference, pairs):
        return unclear
    where = f"{_level(answer, low)}, " * bool(dataset.axes)
    span = " to ".join(
        f"{percent(row['win_rate'])} ({value_in_words('players', row['players'])})" for row in (low, high)
    )
    size = with_interval(gap.columns("difference"), "difference", points, " points")
    return f"{where}the win rate runs from {span}. That gap is {size}."


def _lineups(answer: Answer, rows: list[Row]) -> str:
    rows = [row for row in rows if not math.isnan(row["win_rate"])]
    if not rows:
        raise NoFindingError("no game was finished.")
    best, tied = rows[0], sum(row["tied_with_best"] for row in rows)
    rate = with_interval(best, "win_rate", percent)
    if len(rows) == 1:
        return f"{best['lineup']} wins {rate}."
    if tied == len(rows):
        return _nothing_clear(answer, rows, f"these games cannot tell the {len(rows)} lineups apart.")
    top = (
        f"{best['lineup']} is the best of {len(rows)} lineups, with {rate}."
        if tied == 1
        else f"{tied} of {len(rows)} lineups are tied for best. Of those, {best['lineup']} measured highest, at {rate}."
    )
    lasts, last = sum(row["worst_rank"] >= len(rows) for row in rows), rows[-1]
    if lasts == 1:
        return f"{top} {last['lineup']} is the worst, with {percent(last['win_rate'])}."
    return f"{top} {lasts} are tied for worst, and the lowest rate is {percent(last['win_rate'])}."


def _effects(answer: Answer, rows: list[Row]) -> str:
    def named(own: list[Row]) -> str:
        names = [f"{marked(row['name'], row['assumed'])} at {with_interval(row, 'effect', points)}" for row in own]
        return some_of(names, _MOST_LISTED)

    told = [
        f"clearly {word} the average, in points: {named(own)}."
        for word, own in zip(("above", "below"), clearly(rows, "effect"), strict=True)
        if own
    ]
    if not told:
        return _nothing_clear(answer, rows, f"none of the {len(rows)} clearly changes the win rate.")
    return " ".join([told[0], *(_capitalised(sentence) for sentence in told[1:])])


def _synergy(answer: Answer, rows: list[Row]) -> str:
    clear = sorted((row for row in rows if row["clear"]), key=lambda row: -abs(row["synergy"]))
    if not clear:
        return _nothing_clear(
            answer, rows, "no pair does clearly better or worse than its heroes' own effects predict."
        )
    top = clear[0]
    return (
        f"{len(clear)} of {len(rows)} pairs do clearly better or worse than their heroes' own effects predict. "
        f"{top['hero']} with {top['partner']} measured furthest from that, "
        f"at {with_interval(top, 'synergy', signed, ' in log-odds')}."
    )


def _comparison(answer: Answer, rows: list[Row]) -> str:
    if all(row["reason"] == Reason.FEW_GAMES for row in rows):
        raise NoFindingError("there are too few games for a verdict.")
    verdicts = {"easier": "wins more", "harder": "wins less", "same": "wins about as often"}

    def in_words(row: Row) -> str:
        name = value_in_words(answer.subject, row[answer.subject])
        if row["reason"] not in ("", Reason.CHANCE):
            return f"{name} {_NO_VERDICT[row['reason']]}"
        verdict = verdicts.get(row["verdict"], _NO_VERDICT[Reason.CHANCE])
        return f"{name} {verdict}, at {with_interval(row, 'difference', points, ' points')}"

    # Verdicts come first, and then the largest differences.
    chosen = sorted(range(len(rows)), key=lambda n: (bool(rows[n]["reason"]), -abs(rows[n]["difference"])))
    told = [in_words(rows[place]) for place in sorted(chosen[:_MOST_NAMED])]
    told += [f"the table has {len(rows) - len(told)} more"] * (len(rows) > len(told))
    return f"against {value_in_words(answer.subject, rows[0]['baseline'])}, {'; '.join(told)}."


def _sweep(answer: Answer, rows: list[Row]) -> str:
    known = [row for row in rows if not math.isnan(row["win_rate"])]
    if not known:
        raise NoFindingError("no game was finished.")
    low, *_, high = sorted(known * 2, key=lambda row: row["win_rate"])
    ends = [f"{with_interval(row, 'win_rate', percent)} with {row['variant']}" for row in (low, high)]
    return f"the measured win rates run from {ends[0]} to {ends[1]}."


def _tension(answer: Answer, rows: list[Row]) -> str:
    name, last = answer.dataset.metadata.tension.name, {row["outcome"]: row for row in rows}
    if not rests_on_enough(answer, rows, Outcome.WIN):
        return (
            f"too few games are won to say how wins end. The median game ends with {name} at {last['all']['median']}."
        )
    end = last["win"]
    return f"the median win ends with {name} at {end['median']}, and the middle half from {end['p25']} to {end['p75']}."


def _finishes(answer: Answer, rows: list[Row]) -> str:
    rows = [row for row in rows if rests_on_enough(answer, [row], Outcome.WIN)]
    if not rows:
        raise NoFindingError("too few games were won to say how close the wins are.")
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
        for what, column, outcome in (("wins", "share_won", Outcome.WIN), ("losses", "share_lost", Outcome.LOSS))
        if rests_on_enough(answer, rows, outcome)
    ]
    if not halves:
        raise NoFindingError("too few games were won or lost to say when they end.")
    return listed(halves) + "."


def _ways_to_lose(answer: Answer, row: Row) -> str:
    """Say how the lost games of that row's group end, at all its difficulties together."""
    if (column := answer.dataset.metadata.ending_column) is None:
        return ""
    by = [name for name in answer.groups if name != answer.subject]
    endings = summarise(answer.dataset, [*by, column])
    lost = endings[(endings["wins"] + endings["capped"] == 0) & (endings[by] == [row[name] for name in by]).all(axis=1)]
    shares = lost.set_index(column)["games"].sort_values(ascending=False) / lost["games"].sum()
    return f"of lost games, {listed([f'{share:.0%} end on {name}' for name, share in shares.items()])}"


def _causes(answer: Answer, rows: list[Row]) -> str:
    by_level: dict[Any, list[Row]] = {}
    for row in (row for row in rows if row["outcome"] == "loss"):
        by_level.setdefault(row[answer.subject], []).append(row)
    levels = [own for own in by_level.values() if rests_on_enough(answer, own, Outcome.LOSS)]
    if not levels:
        losses = sum(own[0]["games"] for own in by_level.values())
        raise NoFindingError(f"with {counted(losses, 'lost game')}, there are too few to say why games are lost.")

    def shares(own: list[Row]) -> str:
        largest = sorted((row for row in own if row["share"]), key=lambda row: -row["share"])[:2]
        parts = listed([f"{row['cause']} ({row['share']:.0%})" for row in largest]) or "no cause"
        return f"{parts} {_level(answer, own[0])}"

    cause = f"lost games, {answer.dataset.metadata.tension.name} comes from {'; '.join(map(shares, levels))}."
    return f"{ways}. In {cause}" if (ways := _ways_to_lose(answer, levels[0][0])) else f"in {cause}"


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


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]


def _sentence(answer: Answer, rows: list[Row]) -> str:
    # A rate with its interval is true of any number of games, and a comparison's rows carry their own reasons.
    if answer.kind not in ("difficulty", "compare") and not rests_on_enough(answer, rows):
        raise NoFindingError("there are too few games for a finding.")
    return _TELLERS[answer.kind](answer, rows)


def _capped(answer: Answer, rows: pd.DataFrame) -> str:
    """Return a sentence that counts the capped games behind these rows, if there are any."""
    if not rows["capped"].any():
        return ""
    if answer.kind in ("compare", "cards"):
        low, high = rows["capped"].min(), rows["capped"].max()
        return f" Capped games behind each comparison: {f'{low:,} to ' * int(low < high)}{high:,}."
    cells = answer.cells_behind(rows).drop_duplicates("cell")
    return f" {capped_in_words(answer.dataset.count(cells, Outcome.CAPPED), cells['games'].sum())}."


def findings(answer: Answer, rows: pd.DataFrame) -> list[Finding]:
    """Return a finding for each group in a panel's rows."""
    spanned = {"difficulty": [answer.subject], "players": ["players", answer.subject], "sweep": ["variant"]}
    spanned |= dict.fromkeys(("finishes", "causes"), spanned["difficulty"])
    by = [name for name in answer.groups if name not in spanned.get(answer.kind, [])]
    told = []
    for values, own in rows.groupby(by, sort=False) if by else [((), rows)]:
        key = dict(zip(by, values, strict=True))
        try:
            sentence, is_answer = _sentence(answer, list(own.to_dict("records"))), True
        except NoFindingError as reason:
            sentence, is_answer = str(reason), False
        sentence = f"{who}: {sentence}" if (who := group_in_words(key)) else _capitalised(sentence)
        told.append(Finding(key, sentence + _capped(answer, own), is_answer))
    return told

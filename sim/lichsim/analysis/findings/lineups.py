"""Findings on lineups, heroes, pairs of heroes, and the components that set-up draws."""

import pandas as pd

from lichsim.analysis.display import synergy_in_points
from lichsim.analysis.findings.rows import Row, clearly, finished, what_could_be_hidden, win_rate
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import marked, percent, points_of
from lichsim.text import some_of

_MOST_LISTED = 3


def ranking(answer: Answer, rows: list[Row]) -> str:
    """Name the best and the worst lineup, or say how many are tied for those places."""
    rows = finished(rows)
    best, last, count = rows[0], rows[-1], len(rows)
    tied_for_best = sum(row["tied_with_best"] for row in rows)
    tied_for_worst = sum(row["worst_rank"] >= count for row in rows)
    if count == 1:
        return f"The lineup {best['lineup']} wins {win_rate(best)}."
    if tied_for_best == count:
        return f"These games cannot tell the {count} lineups apart. {what_could_be_hidden(answer, rows)}"
    if tied_for_best == 1:
        top = f"The best of {count} lineups is {best['lineup']}, which wins {win_rate(best)}."
    else:
        top = (
            f"No single lineup is clearly the best: {tied_for_best} of the {count} are tied for it. "
            f"The highest win rate measured is {win_rate(best)}, by {best['lineup']}."
        )
    if tied_for_worst == 1:
        return f"{top} The worst is {last['lineup']}, which wins {percent(last['win_rate'])}."
    return f"{top} Any of {tied_for_worst} could be the worst, and the lowest rate is {percent(last['win_rate'])}."


def heroes(answer: Answer, rows: list[Row]) -> str:
    """Name the heroes with whom a team clearly wins more, or less, than with another hero in that seat."""
    return _effects(answer, rows, "heroes")


def strongest_and_weakest(answer: Answer, rows: list[Row]) -> str:
    """Name only the hero who measured highest and the one who measured lowest, of those who clearly stand out."""
    helping, hurting = clearly(rows, "effect")
    sentences = [
        f"The {end} hero measured is {marked(row['name'], row['assumed'])}: "
        f"teams win {points_of(row, 'effect')} {direction} than with an average one."
        for end, direction, chosen in (("strongest", "more", helping), ("weakest", "less", hurting))
        for row in chosen[:1]
    ]
    return " ".join(sentences) or heroes(answer, rows)


def components(answer: Answer, rows: list[Row]) -> str:
    """Name the components with which games are clearly won more, or less, than with another in its place."""
    return _effects(answer, rows, answer.subject)


def _effects(answer: Answer, rows: list[Row], things: str) -> str:
    """Name the rows that clearly help and those that clearly hurt. `things` is what the rows are, in the plural."""
    sentences = []
    helping, hurting = clearly(rows, "effect")
    for verb, side, chosen in (("raise", "above", helping), ("lower", "below", hurting)):
        if chosen:
            verb += "s" if len(chosen) == 1 else ""
            names = [f"{marked(row['name'], row['assumed'])} by {points_of(row, 'effect')}" for row in chosen]
            sentences.append(
                f"{len(chosen)} of the {len(rows)} {things} clearly {verb} the win rate {side} the average: "
                f"{some_of(names, _MOST_LISTED)}."
            )
    if sentences:
        return " ".join(sentences)
    return (
        f"None of the {len(rows)} {things} changes the win rate by more than chance could. "
        f"{what_could_be_hidden(answer, rows)}"
    )


def synergy(answer: Answer, rows: list[Row]) -> str:
    """Say how many pairs do better or worse than their heroes' strengths predict, and name the furthest."""
    clear = [row for row in rows if row["clear"]]
    if not clear:
        return (
            "No pair of heroes does clearly better or worse together than their separate strengths predict. "
            f"{what_could_be_hidden(answer, rows)}"
        )
    in_points = synergy_in_points(pd.DataFrame(clear)).to_dict("records")
    top = max(in_points, key=lambda row: abs(row["synergy"]))
    pieces = answer.dataset.metadata.heroes
    pair = " and ".join(marked(pieces[key].name, pieces[key].assumed) for key in (top["hero"], top["partner"]))
    together = (
        f"Together they win {points_of(top, 'synergy')} {'more' if top['synergy'] > 0 else 'less'} "
        "than their separate strengths predict."
    )
    if len(clear) == 1:
        return f"Of {len(rows)} pairs, only {pair} stand out. {together}"
    return (
        f"{len(clear)} of {len(rows)} pairs do clearly better or worse together than expected. "
        f"The largest effect measured is that of {pair}. {together}"
    )

"""Findings on a competitive game: who wins, against whom, from which seat, and with which cards."""

import pandas as pd

from lichsim.analysis.caveats.notes import WHY_NO_VERDICT
from lichsim.analysis.findings.rows import Row, clearly, win_rate
from lichsim.analysis.sides import ENTRANT, has_fixed_seats
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.differences import resolution_in_words
from lichsim.analysis.words import percent, points, points_of, with_interval
from lichsim.text import listed, setting, some_of

_MOST_NAMED = 4


def _clearly_off_even(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    return clearly(rows, "win_rate", "even_share")


def _two_sides(one: Row, other: Row) -> str:
    """Say which of two sides is ahead, if either is."""
    ahead, _ = _clearly_off_even([one, other])
    if one["reason"]:
        verdict = f"There is no verdict, since {WHY_NO_VERDICT[one['reason']]}"
    elif ahead:
        verdict = f"Of the two, {ahead[0][ENTRANT]} is clearly ahead"
    else:
        verdict = "Of the two, neither is clearly ahead"
    return f"{verdict}: {one[ENTRANT]} wins {win_rate(one)}, and {other[ENTRANT]} wins {win_rate(other)}."


def matchups(answer: Answer, rows: list[Row]) -> str:
    """Say how many matchups clearly favour one side, and name the most one-sided. Each matchup has two rows."""
    if len(rows) == 2:
        return _two_sides(*rows)
    ahead, _ = _clearly_off_even(rows)
    if not ahead:
        missed = resolution_in_words(pd.DataFrame(rows), len(answer.table) // 2)
        return f"None of the {len(rows) // 2} matchups clearly favours one side. {missed}"
    top = ahead[0]
    return (
        f"One side is clearly ahead in {len(ahead)} of {len(rows) // 2} matchups. "
        f"In the most one-sided that was measured, {top[ENTRANT]} beats {top['opponent']} in {win_rate(top)} of games."
    )


def entrants(answer: Answer, rows: list[Row]) -> str:
    """Name the entrants that clearly win more, or less, than an even share of the games."""
    if len(rows) == 2:
        return _two_sides(*rows)
    span = f"Win rates run from {win_rate(rows[-1])} to {win_rate(rows[0])}."
    if any(cell.settings.get("teams") for cell in answer.dataset.manifest.cells):
        return f"{span} Team mates share their wins, so see the matchups."
    sentences = [
        f"Clearly {direction} than an even share of the wins goes to "
        f"{some_of([row[ENTRANT] for row in clear_rows], _MOST_NAMED)}."
        for direction, clear_rows in zip(("more", "less"), _clearly_off_even(rows), strict=True)
        if clear_rows
    ]
    if sentences:
        return " ".join([*sentences, span])
    return (
        f"None of the {len(rows)} {answer.dataset.metadata.entrant}s wins clearly more or less than an even share. "
        f"{span} {resolution_in_words(pd.DataFrame(rows), len(answer.table))}"
    )


def field(answer: Answer, rows: list[Row]) -> str:
    """Say how the entrant does against the whole field, and which matchups are clearly good or bad."""
    whole, *matchups = rows
    if not matchups:
        return f"Against {whole['opponent']}, {whole[ENTRANT]} wins {win_rate(whole)}."
    sentences = [f"Against the whole field, {whole[ENTRANT]} wins {win_rate(whole)}."]
    for verb, clear_rows in zip(("ahead of", "behind"), _clearly_off_even(matchups), strict=True):
        names = [f"{row['opponent']} ({percent(row['win_rate'])})" for row in clear_rows]
        sentences += [f"It is clearly {verb} {some_of(names, _MOST_NAMED)}."] if names else []
    return " ".join(sentences)


def packs(answer: Answer, rows: list[Row]) -> str:
    """Name the cards whose decks clearly win more than the others, or less."""
    sentences = []
    for direction, clear_rows in zip(("more", "less"), _clearly_off_even(rows), strict=True):
        names = [f"{row['name']} ({percent(row['win_rate'])})" for row in clear_rows]
        sentences += [f"Decks clearly win {direction} with {some_of(names, _MOST_NAMED)}."] if names else []
    return (
        " ".join(sentences)
        or f"None of the {len(rows)} cards stands out. More {setting('pods')} could show a difference."
    )


def seats(answer: Answer, rows: list[Row]) -> str:
    """Say whether going first helps. With fixed seats, give only the rates, since seat and entrant are mixed up."""
    first, *later = rows
    rates = f"The first seat wins {win_rate(first)}, where an even share is {percent(first['even_share'])}."
    if len(later) > 1:
        rates += f" The later seats win {listed([percent(row['win_rate']) for row in later])}."
    if any(map(has_fixed_seats, answer.dataset.manifest.cells)):
        return rates
    above, below = _clearly_off_even([first])
    if above or below:
        verdict = f"Going first is {'an advantage' if above else 'a disadvantage'}."
    elif first["reason"]:
        verdict = f"There is no verdict on going first, since {WHY_NO_VERDICT[first['reason']]}."
    else:
        verdict = "These games show no clear effect of going first."
    favoured, _ = _clearly_off_even(later)
    if favoured and len(later) > 1:
        rates += f" Seat {favoured[0]['seat']} wins clearly more than an even share, at {win_rate(favoured[0])}."
    return f"{verdict} {rates}"


def cards(answer: Answer, rows: list[Row]) -> str:
    """Say which cards do clearly better or worse than a blank in their place."""

    def copies(row: Row) -> str:
        return "its 1 copy" if row["copies"] == 1 else f"its {row['copies']} copies"

    owners = listed(list(dict.fromkeys(row[ENTRANT] for row in rows)))
    better, worse = clearly(rows, "worth")
    if len(rows) == 1:
        (row,) = rows
        if row["reason"]:
            return f"There is no verdict on {row['name']} in {owners}, since {WHY_NO_VERDICT[row['reason']]}."
        verdict = "clearly better" if better else "clearly worse" if worse else "neither clearly better nor worse"
        worth = with_interval(row, "worth", points, " points")
        return (
            f"In {owners}, {row['name']} does {verdict} than a blank. The measured worth of {copies(row)} is {worth}."
        )
    if not better and not worse:
        missed = resolution_in_words(pd.DataFrame(rows), len(answer.table))
        return f"In {owners}, none of the {len(rows)} cards does clearly better or worse than a blank. {missed}"
    verb = "does" if len(better) == 1 else "do"
    sentences = [f"In {owners}, {len(better)} of {len(rows)} cards {verb} clearly better than a blank."]
    if better:
        top = better[0]
        sentences.append(f"{top['name']} measured highest, at {points_of(top, 'worth')} for {copies(top)}.")
    if worse:
        names = some_of([row["name"] for row in worse], _MOST_NAMED)
        sentences.append(f"The way this bot plays, a blank does clearly better than {names}.")
    return " ".join(sentences)

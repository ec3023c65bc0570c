"""Says what a review found, in sentences and as plain data."""

from collections.abc import Iterator, Mapping
from typing import Any

from lichsim.analysis.words import whole_percent
from lichsim.text import counted
from lichsim.workflows.advice.answer import in_words
from lichsim.workflows.advice.estimates import Difference
from lichsim.workflows.advice.review import Review
from lichsim.workflows.advice.skill import Skill

_BAR = 40


def _points(difference: Difference) -> str:
    return f"{round(100 * difference.size):+d} points (give or take {max(1, round(100 * difference.margin))})"


def review_in_words(review: Review, players: str) -> Iterator[str]:
    """Yield the lines of one game's review. `players` says whose chances these are, such as "a regular team"."""
    whose = f"{review.seat}'s chance of winning" if review.seat else "The chance of winning"
    yield f"{whose}, if {players} played on from the start of each turn:"
    for turn, chance in review.curve.items():
        yield f"  Turn {turn:>3}  {'#' * round(_BAR * chance.win_rate):<{_BAR}}  {in_words(chance)}"
    yield ""
    yield from lessons_in_words(review, players)


def lessons_in_words(review: Review, players: str) -> Iterator[str]:
    """Yield the lines on the costliest moves, and on how much was luck. Those under a heading are indented."""
    yield "The costliest moves:" if review.costliest else "No move was found to cost anything."
    for move in review.costliest:
        cost = move.cost
        doubt = "" if cost.size > cost.margin else ", which could be chance"
        size = f"{100 * cost.size:.1f} points (give or take {100 * cost.margin:.1f}){doubt}"
        yield f"  Turn {move.turn}: '{move.played}' cost {size}. Better: '{move.better}'."
    yield ""
    luck = (
        "Luck with the dice, the cards and the other seats"
        if review.has_other_seats
        else "Luck with the dice and the cards"
    )
    yield f"From {whole_percent(review.start.win_rate)} at the start to {whole_percent(review.result)}:"
    yield f"  {luck}: {_points(review.luck)}."
    yield f"  The moves, against those of {players}: {_points(review.moves_effect)}."


def skill_in_words(skill: Skill, named: Mapping[str, int]) -> str:
    """Return the sentences that say what skill some moves suggest. `named` holds the skill of each named level."""
    levels = ", ".join(f"{name} is {own}" for name, own in named.items())
    return (
        f"These {counted(skill.moves, 'move')} are most like those of the level {skill.level}: skill {skill.skill} "
        f"({skill.ci_low} to {skill.ci_high}), where {levels}."
    )


def _with_interval(name: str, difference: Difference) -> dict[str, float]:
    size, margin = difference.size, difference.margin
    return {name: round(size, 5), "ci_low": round(size - margin, 5), "ci_high": round(size + margin, 5)}


def curve_rows(review: Review) -> list[dict[str, Any]]:
    """Return a row for each turn, with the chance of winning at its start."""
    return [
        {"turn": turn, **{key: round(value, 5) for key, value in chance._asdict().items()}}
        for turn, chance in review.curve.items()
    ]


def review_as_data(review: Review) -> dict[str, Any]:
    """Return one game's review as JSON takes it."""
    return {
        "ending": review.ending,
        "seat": review.seat,
        "turns": curve_rows(review),
        "costliest": [
            {"turn": move.turn, "action": move.played, "better": move.better, **_with_interval("cost", move.cost)}
            for move in review.costliest
        ],
        "luck": _with_interval("effect", review.luck),
        "moves": _with_interval("effect", review.moves_effect),
    }

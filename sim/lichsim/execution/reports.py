"""Makes a report's page from a run's rows and from what only its game can show."""

import functools

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.overview import lead_cell
from lichsim.analysis.report.exhibits import Exhibits
from lichsim.analysis.report.page import render
from lichsim.analysis.tables.questions import Questions
from lichsim.execution.workers import in_a_helper

MANY_GAMES = 500_000
"""From this many games on, another process loads the game, whose compiler would add 180 MB to this one."""


def _exhibits(cell: Dataset, variants: list[str]) -> Exhibits:
    from lichsim.execution.exhibits import exhibits_of

    return exhibits_of(cell, variants)


def report_on(questions: Questions) -> str:
    """Return the report's HTML."""
    dataset = questions.dataset
    exhibits = functools.partial(_exhibits, lead_cell(dataset), list(dataset.cells["variant"].unique()))
    if dataset.cells["games"].sum() < MANY_GAMES:
        return render(questions, exhibits)
    with in_a_helper(exhibits) as from_the_helper:
        return render(questions, from_the_helper)

"""Draws answers as figures. This package imports matplotlib, so it is itself imported only when a figure is wanted.

Each function that `KINDS` names here takes an `Answer` and returns a `Drawing`, which says how to draw one panel.
"""

from lichsim.analysis.figures.panels import Drawing, chart_of
from lichsim.analysis.figures.style import Chart
from lichsim.analysis.kinds import function_named
from lichsim.analysis.tables.answer import Answer


def drawing_of(answer: Answer) -> Drawing:
    """Return how an answer's panels are drawn."""
    drawing: Drawing = function_named(__name__, answer.kind.figure)(answer)
    return drawing


def opening_drawing_of(answer: Answer) -> Drawing | None:
    """Return how the simpler figure that opens a team game's section is drawn, if the answer has one."""
    if answer.kind.opening_figure is None or answer.dataset.is_competitive:
        return None
    drawing: Drawing = function_named(__name__, answer.kind.opening_figure)(answer)
    return drawing


def draw(answer: Answer) -> Chart:
    """Return a figure of the whole answer."""
    return chart_of(answer, drawing_of(answer), answer.table)

"""A figure for each kind of answer."""

from lichsim.analysis.answers import LAID_OUT, Answer
from lichsim.analysis.figures import forests, rates, turns
from lichsim.analysis.figures.panels import chart_of
from lichsim.analysis.figures.style import Chart

DRAWINGS = {
    "difficulty": rates.difficulty,
    "players": rates.players,
    "lineups": forests.lineups,
    "heroes": forests.heroes,
    "synergy": forests.synergy,
    "compare": forests.comparison,
    "tension": turns.tension,
    "finishes": rates.finishes,
    "endings": turns.endings,
    "causes": turns.causes,
    LAID_OUT: forests.laid_out,
}


def draw(answer: Answer) -> Chart:
    return chart_of(answer, DRAWINGS[answer.kind](answer), answer.table)

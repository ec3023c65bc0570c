"""A figure for each kind of answer."""

from lichsim.analysis.answer import BOTH_SIDES, LAID_OUT, Answer
from lichsim.analysis.figures import contests, forests, race, rates, sweeps, turns
from lichsim.analysis.figures.panels import Drawing, chart_of
from lichsim.analysis.figures.style import Chart
from lichsim.analysis.sweeps import swept_keys


def _comparison(answer: Answer) -> Drawing:
    is_sweep = answer.subject == "variant" and swept_keys(answer.dataset.manifest)
    return sweeps.paired_response(answer) if is_sweep else forests.comparison(answer)


def _finishes(answer: Answer) -> Drawing:
    return rates.finishes(answer) if answer.views is None else contests.finishes(answer)


DRAWINGS = {
    "difficulty": rates.difficulty,
    "players": rates.players,
    "lineups": forests.lineups,
    "heroes": forests.heroes,
    "synergy": forests.synergy,
    "compare": _comparison,
    "sweep": sweeps.response,
    "tension": turns.tension,
    "finishes": _finishes,
    "endings": turns.endings,
    "causes": turns.causes,
    LAID_OUT: forests.laid_out,
    "matchups": contests.matchups,
    "entrants": contests.entrants,
    "seats": contests.seats,
    "cards": contests.cards,
    BOTH_SIDES: turns.both_sides,
    "progress": race.progress,
    "leaders": race.leaders,
    "length": race.lengths,
}


def draw(answer: Answer) -> Chart:
    return chart_of(answer, DRAWINGS[answer.kind](answer), answer.table)

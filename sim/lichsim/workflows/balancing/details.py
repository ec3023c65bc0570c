"""Says what each of a design's abilities is worth and how often it is used, and who goes best with the design."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import Evidence, has_enough_games, is_clear_among
from lichsim.analysis.statistics.contrasts import difference, equally, finished_rates
from lichsim.analysis.statistics.intervals import Array
from lichsim.analysis.statistics.series import only
from lichsim.analysis.words import whole_percent
from lichsim.api.diagnostics import Severity
from lichsim.content.paths import dotted
from lichsim.text import capitalized, listed
from lichsim.workflows.balancing.card import Ability, abilities_of
from lichsim.workflows.balancing.side_games import SideGames, Stage
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Trial, Wins
from lichsim.workflows.balancing.verdicts import usages

RARELY = 0.05
"""If an ability is used less often than this, per game, the findings point out that its worth may not show."""
ALWAYS = 0.9
"""A choice that is taken this often, per turn in which it could be, is no choice."""
_SHARE = 0.5
"""The share of a full measurement that each ability gets."""


def details(dataset: Dataset, games: SideGames, key: str) -> list[str]:
    """Return a finding on each ability of a design, and one on its partners."""
    game, content = games.experiment.game, games.experiment.content
    abilities = list(abilities_of(game, content, (games.trial.kind.table, key)))
    removable = [ability for ability in abilities if ability.without is not None]
    whole, *lacking = games.play([(key, content), *((key, own.without) for own in removable)], Stage.WORTH, _SHARE)
    worths = {ability.path: games.trial.gap(whole, wins) for ability, wins in zip(removable, lacking, strict=True)}
    findings = [" ".join(_about(dataset, games, key, ability, worths.get(ability.path))) for ability in abilities]
    stored = games.trial.wins(dataset, games.trial.lead, Contender(key))
    both = {team: games.trial.in_line([wins, whole[team]]) for team, wins in stored.items()}
    return [*findings, *_partners(dataset, games.trial, games.trial.name_of(Contender(key)), both)]


def _about(dataset: Dataset, games: SideGames, key: str, ability: Ability, worth: Evidence | None) -> Iterator[str]:
    """Yield the sentences on one ability."""
    trial, design, name = games.trial, Contender(key), capitalized(ability.name)
    if worth is None:
        yield f"{name} cannot be taken off the card, so its worth was not measured."
    elif has_enough_games(worth.difference.games):
        amount = trial.metric.gap_of(worth.difference.columns("difference"))
        yield (
            f"{name} is worth {amount}."
            if trial.metric.is_win_rate
            else f"{name} moves the {trial.metric.noun} by {amount}."
        )
    else:
        yield f"{name} has too few games to show its worth."
    by_skill = {
        where.skill: usages(dataset, trial, design, where).get(ability.path) for where in _first_of_each_skill(trial)
    }
    counted = {skill: usage for skill, usage in by_skill.items() if usage}
    rates = {skill: usage.uses / usage.games for skill, usage in counted.items()}
    if not rates:
        yield "It needs no decision, and its uses are not counted."
    elif all(usage.is_unused for usage in counted.values()):
        yield "It is never used, or almost never: either its moment does not come, or the bots see no gain in it."
    else:
        uses = [f"{rate:.2f} times a {games.row_word} by {skill}" for skill, rate in rates.items()]
        yield f"It is used {listed(uses)}."
        if min(rates.values()) < RARELY:
            yield "That is so seldom that its worth may not show."
        if _is_always_used(dataset, games, key, ability):
            yield "It is always used, about once a turn or more, so it may offer no real choice."
    for hazard in games.experiment.game.diagnostics(games.experiment.content, Severity.HAZARD):
        if hazard.key == dotted(ability.path):
            yield f"It can loop: {hazard.text}"


def _first_of_each_skill(trial: Trial) -> list[PlayedBy]:
    """Return a setting for each skill level, since the user may have asked for several difficulties."""
    return [next(settings) for _, settings in itertools.groupby(trial.cells, lambda where: where.skill)]


def _is_always_used(dataset: Dataset, games: SideGames, key: str, ability: Ability) -> bool:
    """Return whether the leading skill level chooses an ability about once in each turn that it could, or more."""
    trial = games.trial
    cells = list(trial.cells[trial.lead][Contender(key)].values())
    counted = next(own for own in dataset.metadata.abilities if tuple(own.path) == ability.path)
    seats = len(dataset.manifest.cells[cells[0]].lineup)
    turns = dataset.totals("turns")[cells].sum() / (seats if trial.kind.is_hero else 1)
    return bool(counted.is_chosen and dataset.totals(counted.column)[cells].sum() >= ALWAYS * turns)


def _partners(dataset: Dataset, trial: Trial, name: str, wins: Wins) -> Iterator[str]:
    """Yield a sentence on the partners, or opponents, with whom a design does best and worst, if it met several."""

    def beside(hero: str) -> list[Array]:
        return [trial.in_line(only(own, np.array(hero in team.heroes)) for team, own in wins.items())]

    metric, pieces = trial.metric, dataset.metadata.heroes
    heroes = [
        hero
        for hero in dict.fromkeys(hero for team in wins for hero in team.heroes)
        if any(hero not in team.heroes for team in wins)
    ]
    rates = {hero: float(finished_rates(beside(hero), equally(1))) for hero in heroes}
    if len(rates) < 2 or any(map(math.isnan, rates.values())) or not metric.more_is_better:
        return
    worst, *_, best = sorted(rates, key=rates.__getitem__)
    spread = difference(beside(best), beside(worst), equally(1), equally(1), trial.deal).difference
    levels = {
        hero: f"{whole_percent(rate)} won" if metric.is_win_rate else f"{metric.level(rate)} {metric.words}"
        for hero, rate in rates.items()
    }
    ends = [f"{pieces[hero].name if hero in pieces else hero} ({levels[hero]})" for hero in (best, worst)]
    doubt = "" if is_clear_among(spread, math.comb(len(rates), 2)) else " A gap of that size may be chance."
    if trial.is_competitive:
        yield f"{name} does best against {ends[0]}, and worst against {ends[1]}.{doubt}"
    elif trial.kind.is_hero:
        yield f"The best partner for {name} is {ends[0]}, and the worst is {ends[1]}.{doubt}"
    else:
        yield f"With {name} dealt, the best hero to have is {ends[0]}, and the worst is {ends[1]}.{doubt}"

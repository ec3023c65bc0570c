"""Ranks the moves of one decision by rollouts, most of which go to the moves that could be the best."""

from dataclasses import dataclass

import numpy as np

from lichsim.engine.records import NONE
from lichsim.play.live_game import Decision
from lichsim.play.rollouts import Array, Request, Rollouts, Samples
from lichsim.workflows.advice.estimates import (
    Chance,
    Estimates,
    chance_covering,
    drawn_to_scores,
    estimates_from,
    priced,
    without_luck,
)

WORK = 3_600_000
"""The work behind one answer. It takes about that many microseconds of CPU time."""
_ROUNDS = ((0.52, None), (0.22, 6), (0.14, 3))
"""Each round has a share of the work, for this many of the leading moves."""
_SCORING_SHARE, _MOST_SCORED = 0.08, 32
_FEWEST, _MOST = 4, 10_000
"""A round gives each of its moves at least and at most this many rollouts."""
_THREAT_ROLLOUTS = 600
_TIE_ERRORS = 2.4
"""A move is told apart from the best if it trails by this many standard errors. The best was picked from several."""


@dataclass(frozen=True)
class RankedMove:
    """One legal move, and how it fared."""

    place: int
    """The move's place among the legal ones."""
    chance: Chance
    is_tied: bool
    """The rollouts cannot tell it from the best move. That goes for the best move itself too."""
    games: int
    threats: Array
    """The chance of each of the game's threats, and lastly of a loss, before the next turn."""


@dataclass(frozen=True)
class Ranking:
    """The moves of a decision, best first."""

    moves: list[RankedMove]
    unaided: Chance
    """The chance of winning if the policy makes every move, this one included."""


def short_scores(request: Request, count: int) -> Request:
    """Return a request that scores a move by the network, once the strongest policy has ended the turn."""
    return request._replace(games=count, has_opener=True, measures_luck=True, turns=1)


def rank_moves(rollouts: Rollouts, decision: Decision, games: int | None = None) -> Ranking:
    """Return the chance of winning after each move. A team's turn is finished by the game's strongest policy.

    Every move gets `games` rollouts if that is given. Otherwise they share a fixed amount of work.
    """
    return _Race(rollouts, decision).run(games)


class _Race:
    """Holds the rollouts of each move, and lastly those in which the policy is left to itself."""

    def __init__(self, rollouts: Rollouts, decision: Decision) -> None:
        self.rollouts, self.count = rollouts, len(decision.legal)
        request = Request(decision.state, 0, 0, has_opener=not rollouts.game.info.competitive)
        self.request, self.price = priced(rollouts, request)
        self.scores = self._scores()
        self.samples: dict[int, Samples] = {}

    def _scores(self) -> Array:
        """Return the network's score for each move. With no network, the strongest policy's choice scores 1."""
        request, rollouts = self.request, self.rollouts
        if not rollouts.has_gauge:
            (asked,) = rollouts.play([request._replace(games=1, steps=1, has_opener=True)])
            return np.asarray(np.arange(self.count) == asked.first_choice[0], float)
        (pilot,) = rollouts.play([short_scores(request, _FEWEST)])
        count = int(np.clip(WORK * _SCORING_SHARE / self.count / pilot.work.mean(), 2, _MOST_SCORED))
        scored = rollouts.play([short_scores(request._replace(choice=place), count) for place in range(self.count)])
        return np.array([own.score.mean() for own in scored])

    def _roll(self, places: list[int], count: int) -> None:
        """Give some moves more rollouts, until all have `count` more than any had."""
        wanted = count + max((len(own.won) for own in self.samples.values()), default=0)
        requests = []
        for place in places:
            played = len(self.samples[place].won) if place in self.samples else 0
            own = self.request._replace(first=played, games=wanted - played, choice=place)
            requests.append(own if place < self.count else own._replace(choice=NONE, has_opener=False))
        for place, fresh in zip(places, self.rollouts.play(requests), strict=True):
            self.samples[place] = Samples.joined([self.samples[place], fresh]) if place in self.samples else fresh

    def _standings(self) -> tuple[Estimates, Array, list[int]]:
        """Return the rollouts' own estimates, the chances once the network has had its say, and the moves by those."""
        estimates = estimates_from(without_luck([self.samples[place] for place in range(self.count + 1)]))
        rates = estimates.rates.copy()
        if self.rollouts.has_gauge:
            rates[:-1] = drawn_to_scores(Estimates(*(own[:-1] for own in estimates)), self.scores)
        rates = rates.clip(0, 1)
        return estimates, rates, sorted(range(self.count), key=lambda place: (-rates[place], -self.scores[place]))

    def run(self, games: int | None) -> Ranking:
        racing = list(range(self.count + 1))
        for share, leaders in _ROUNDS[: 1 if games else None]:
            if leaders:
                racing = [place for place in self._standings()[2] if place in racing][:leaders]
            self._roll(racing, games or int(np.clip(WORK * share / len(racing) / self.price, _FEWEST, _MOST)))
        estimates, rates, order = self._standings()
        counts = [len(self.samples[place].won) for place in range(self.count + 1)]
        chances = [chance_covering(*own) for own in zip(rates, *estimates[:2], counts, strict=True)]
        best, noise = order[0], estimates.own_variances
        threats, is_tied = self._threats(best), rates[best] - rates <= _TIE_ERRORS * np.sqrt(noise[best] + noise)
        moves = [RankedMove(at, chances[at], bool(is_tied[at]), counts[at], threats[at]) for at in order]
        return Ranking(moves, chances[-1])

    def _threats(self, best: int) -> list[Array]:
        """Return the chance of each threat after each move. The best move and the pass get rollouts enough to quote."""
        threats = [self.samples[place].threats for place in range(self.count)]
        quoted = [
            place for place in {best, 0} if len(threats[place]) < _THREAT_ROLLOUTS and self.rollouts.game.positions
        ]
        request = self.request._replace(games=_THREAT_ROLLOUTS, turns=1, measures_luck=False)
        for place, own in zip(quoted, self.rollouts.play([request._replace(choice=at) for at in quoted]), strict=True):
            threats[place] = own.threats
        return [own.mean(axis=0) for own in threats]

"""Reviews a saved game: the chance of winning turn by turn, the costliest moves, and how much was luck."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lichsim.api.queries import sides_in
from lichsim.play.live_game import Decision
from lichsim.play.rollouts import Request, Rollouts
from lichsim.workflows.advice.estimates import Chance, Difference, chance_of, difference_between, priced, without_luck
from lichsim.workflows.advice.ranking import WORK
from lichsim.workflows.advice.skill import JudgedMove, MadeMove, picks_of
from lichsim.workflows.sitting import Sitting

_CURVE_WORK, _EFFECT_WORK, _COST_WORK = 0.7 * WORK, 1.5 * WORK, 1.2 * WORK
_SUSPECTS, SHOWN = 6, 3
"""This many moves are measured afresh, and the costliest of them are shown."""
_FEWEST, _MOST = 8, 10_000
_APART = 1 << 20
"""The rollouts of different questions start this far apart, so that their noise is independent."""


class CostlyMove(NamedTuple):
    """A move, a better one, and the difference between their chances of winning."""

    turn: int
    played: str
    better: str
    cost: Difference


@dataclass(frozen=True)
class Review:
    """What one game's review found. In a competitive game, the chances are those of one seat."""

    ending: str
    seat: str | None
    curve: dict[int, Chance]
    """The chance of winning at the first decision of each turn."""
    result: float
    """This is 1 for a win and 0 for a loss. A game that is not over has its chance of winning."""
    moves_effect: Difference
    """What the moves added to the chance of winning, against those that the policy would have made."""
    costliest: list[CostlyMove]
    has_other_seats: bool
    """Some moves were not reviewed, and so count as luck."""

    @property
    def start(self) -> Chance:
        return next(iter(self.curve.values()))

    @property
    def luck(self) -> Difference:
        """The part of the result that neither the deal nor the moves explain."""
        start_variance = ((self.start.ci_high - self.start.ci_low) / 4) ** 2
        size = self.result - self.start.win_rate - self.moves_effect.size
        return Difference(size, self.moves_effect.variance + start_variance)


class Reviewer:
    """Goes through a saved game. It reviews the people's moves or, if bots made all of them, the bots'.

    In a competitive game, only the first such seat is reviewed.
    """

    def __init__(self, sitting: Sitting) -> None:
        self.sitting, is_team = sitting, not sitting.game.info.competitive
        has_people = any(move.by_person for move in sitting.saved.moves)
        self.moves: list[MadeMove] = []
        self._turn_starts: dict[int, Decision] = {}
        self._seat: int | None = None
        for decision, move, place in sitting.decisions():
            is_reviewed = move.by_person or not has_people
            self._seat = decision.state.seat if is_reviewed and self._seat is None else self._seat
            if is_team or decision.state.seat == self._seat:
                self._turn_starts.setdefault(max(1, decision.state.turn), decision)
                self.moves += [MadeMove(decision, place)] * is_reviewed

    def review(self, rollouts: Rollouts, judged: Sequence[JudgedMove]) -> Review:
        """Return the review. `judged` is empty if the game has no network to judge its moves by."""
        sitting, self._rollouts = self.sitting, rollouts
        middle = self.moves[len(self.moves) // 2].decision
        self._request, self._price = priced(rollouts, Request(middle.state, 0, 0))
        starts = list(self._turn_starts.values())
        is_own_move = not sitting.live.is_over and (not sitting.game.info.competitive or sitting.seat == self._seat)
        starts += [sitting.live.decision()] if is_own_move else []
        chances = chances_at(rollouts, starts, self._request, self._price)
        curve = dict(zip(self._turn_starts, chances, strict=False))
        effect, suspects = self._effect_of_moves()
        if judged:
            suspects = [
                (move.losses[move.made.place] * _spread(curve, move.made), move.made, move.best) for move in judged
            ]
        seat = sitting.saved.scenario.lineup[self._seat or 0] if sitting.game.info.competitive else None
        result = self._result() if sitting.live.is_over else chances[-1].win_rate
        return Review(
            sitting.ending(),
            seat,
            curve,
            result,
            effect,
            self._costliest(suspects),
            len(self.moves) < len(sitting.saved.moves),
        )

    def _result(self) -> float:
        sitting = self.sitting
        if not sitting.game.info.competitive:
            return float(sitting.outcome() == "win")
        own = sides_in(sitting.game, sitting.saved.scenario)[self._seat or 0]
        return 0.5 if sitting.winner() is None else float(sitting.winner() == own)

    def _gaps(self, request: Request, questions: Sequence[tuple[MadeMove, int, int]]) -> list[Difference]:
        """Return by how much each other move beats the one that was made, given its place and how many rollouts."""
        requests = [
            request._replace(
                state=move.decision.state, first=request.first + number * _APART, games=count, choice=place
            )
            for number, (move, other, count) in enumerate(questions, 1)
            for place in (other, move.place)
        ]
        values = without_luck(self._rollouts.play(requests)) if requests else []
        return list(map(difference_between, values[::2], values[1::2]))

    def _effect_of_moves(self) -> tuple[Difference, list[tuple[float, MadeMove, int]]]:
        """Return what the moves added against the policy's, and each of its other picks with what that would gain."""
        others = [
            (move, place, times / len(picks))
            for move, picks in zip(self.moves, picks_of(self._rollouts, self.moves), strict=True)
            for place, times in Counter(picks.tolist()).items()
            if place != move.place
        ]
        work = _EFFECT_WORK / 2 / max(1, sum(share for _, _, share in others))
        questions = [(move, place, _rollouts_for(work * share, self._price)) for move, place, share in others]
        gaps = list(zip(others, self._gaps(self._request, questions), strict=True))
        effect = Difference(
            -sum(share * gap.size for (_, _, share), gap in gaps),
            sum(share**2 * gap.variance for (_, _, share), gap in gaps),
        )
        return effect, [(gap.size - gap.variance**0.5, move, place) for (move, place, _), gap in gaps]

    def _costliest(self, suspects: list[tuple[float, MadeMove, int]]) -> list[CostlyMove]:
        """Measure the most suspect moves on fresh luck, as advice would, and return those that cost the most."""
        worst: dict[int, tuple[MadeMove, int]] = {}
        for _, move, better in sorted(suspects, key=lambda suspect: -suspect[0]):
            if better != move.place and len(worst) < _SUSPECTS:
                worst.setdefault(id(move), (move, better))
        opening = self._request._replace(first=_APART**2, has_opener=not self.sitting.game.info.competitive)
        request, price = priced(self._rollouts, opening)
        count = _rollouts_for(_COST_WORK / 2 / max(1, len(worst)), price)
        gaps = self._gaps(request, [(move, better, count) for move, better in worst.values()])
        costly = [
            CostlyMove(
                max(1, move.decision.state.turn), move.decision.moves[move.place], move.decision.moves[better], gap
            )
            for (move, better), gap in zip(worst.values(), gaps, strict=True)
            if gap.size > 0
        ]
        return sorted(costly, key=lambda move: -move.cost.size)[:SHOWN]


def chances_at(rollouts: Rollouts, decisions: Sequence[Decision], request: Request, price: float) -> list[Chance]:
    """Return the chance of winning at each of a game's decisions. `request` and `price` are what `priced` gave."""
    count = _rollouts_for(_CURVE_WORK / len(decisions), price)
    samples = rollouts.play([request._replace(state=own.state, games=count) for own in decisions])
    return list(map(chance_of, without_luck(samples)))


def _rollouts_for(work: float, price: float) -> int:
    return int(np.clip(work / price, _FEWEST, _MOST))


def _spread(curve: dict[int, Chance], move: MadeMove) -> float:
    """Return p(1 - p) for the turn of a move. A mistake costs the most where the game is in doubt."""
    rate = curve[max(1, move.decision.state.turn)].win_rate
    return rate * (1 - rate)

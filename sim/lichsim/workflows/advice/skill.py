"""Judges moves by the network, and says which level of the skill dial would have given up as much.

Each level is asked in the very positions that the people met, so a hard game does not make them look worse.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import find_policy, policies_for
from lichsim.constants import NAMED_LEVELS, SKILL_POLICY, TOP_SKILL
from lichsim.play.live_game import Decision
from lichsim.play.rollouts import Array, Request, Rollouts
from lichsim.play.stepper import Stepper
from lichsim.workflows.advice.ranking import short_scores

_ASKED, _SCORED = 32, 12
"""Each level is asked this many times, since its lapses are random. Each move that comes up is scored this often."""
_LEAST_SPREAD = 0.02
_LEAST_VARIANCE, _SHARE_FOR_ANY_MOVE = 0.002, 0.2
_RESAMPLINGS = 400
FEWEST_MOVES = 40


class MadeMove(NamedTuple):
    """A move that is under review."""

    decision: Decision
    place: int


@dataclass(frozen=True)
class JudgedMove:
    """A move, and those that the levels would have made instead."""

    made: MadeMove
    losses: dict[int, float]
    """What each of those moves gives up against the best of them, by its place, on a scale that suits any position."""
    level_picks: list[Array]
    """The places that each level picked."""

    @property
    def best(self) -> int:
        return min(self.losses, key=self.losses.__getitem__)


class Skill(NamedTuple):
    """A place on the skill dial with its 95% interval, and the named level that is nearest."""

    skill: int
    ci_low: int
    ci_high: int
    level: str
    moves: int


def named_skills(game: Game) -> dict[str, int]:
    """Return the skill of each named level and of the strongest policy, or nothing if moves cannot be judged."""
    known = policies_for(game)
    if SKILL_POLICY not in known or known[game.info.strongest].gauge is None:
        return {}
    return {name: known[name].skill or 0 for name in NAMED_LEVELS} | {game.info.strongest: TOP_SKILL}


def _levels(game: Game) -> list[int]:
    *named, top = sorted(named_skills(game).values())
    return sorted({0, *named, (named[-1] + top) // 2, top})


def picks_of(rollouts: Rollouts, moves: Sequence[MadeMove]) -> list[Array]:
    """Return, for each decision, the places that a policy picks when it is asked several times."""
    requests = [Request(move.decision.state, _ASKED * number, _ASKED, steps=1) for number, move in enumerate(moves)]
    return [own.first_choice for own in rollouts.play(requests)]


def judge_moves(stepper: Stepper, moves: Sequence[MadeMove], seed: int, jobs: int | None) -> list[JudgedMove]:
    """Return each move with what it gave up, and with what each level would have done."""
    game, picks = stepper.game, []
    for level in _levels(game):
        policy = find_policy(f"{SKILL_POLICY}:{level}", game)
        rollouts = Rollouts(game, stepper.content, stepper.scenario, policy, seed=seed, jobs=jobs)
        picks.append(picks_of(rollouts, moves))
    by_move = list(map(list, zip(*picks, strict=True)))
    places = [sorted({move.place, *np.concatenate(own).tolist()}) for move, own in zip(moves, by_move, strict=True)]
    requests = [
        short_scores(Request(move.decision.state, _SCORED * number, 0, place), _SCORED if len(own) > 1 else 1)
        for number, (move, own) in enumerate(zip(moves, places, strict=True))
        for place in own
    ]
    scored, judged = iter(rollouts.play(requests)), []
    for move, own, level_picks in zip(moves, places, by_move, strict=True):
        scores = np.array([samples.score.mean() for samples in itertools.islice(scored, len(own))])
        best = min(1.0, max(0.0, scores.max()))
        losses = (scores.max() - scores) / (best * (1 - best) + _LEAST_SPREAD)
        judged.append(JudgedMove(move, dict(zip(own, losses.tolist(), strict=True)), level_picks))
    return judged


def _faults(move: JudgedMove, levels: Sequence[int]) -> tuple[Array, float]:
    """Return what the move gave up and then each level's average, and how well this decision tells levels apart.

    Roots keep one blunder from outweighing a game.
    """
    roots = {place: loss**0.5 for place, loss in move.losses.items()}
    by_level = np.array([[roots[place] for place in picks.tolist()] for picks in move.level_picks])
    improvement = -np.polyfit(levels, by_level.mean(axis=1), 1)[0]
    faults = np.array([roots[move.made.place], *by_level.mean(axis=1)])
    return faults, max(0.0, improvement) / (by_level.var() + _LEAST_VARIANCE)


def skill_of(game: Game, games: Sequence[Sequence[JudgedMove]]) -> Skill | None:
    """Return the skill that the moves of some games suggest, or None if they are too few."""
    moves = [(number, move) for number, own in enumerate(games) for move in own]
    if len(moves) < FEWEST_MOVES:
        return None
    levels = _levels(game)
    faults, weights = map(np.array, zip(*(_faults(move, levels) for _, move in moves), strict=True))
    # People also go wrong where no bot does, so every decision counts for something.
    weighted = faults * (weights + _SHARE_FOR_ANY_MOVE * weights.mean() + 1e-12)[:, None]
    turn_of = [(number, move.made.decision.state.turn) for number, move in moves]
    turns = np.add.reduceat(weighted, [at for at, turn in enumerate(turn_of) if not at or turn != turn_of[at - 1]])

    def fitted(sample: Array) -> float:
        own, *of_levels = sample.sum(axis=0)
        return float(np.interp(-own, np.maximum.accumulate(-np.array(of_levels)), levels))

    # A lapse lasts a whole turn, so turns are what is resampled.
    draws = np.random.default_rng(0).integers(len(turns), size=(_RESAMPLINGS, len(turns)))
    skill, (low, high) = fitted(turns), np.quantile([fitted(turns[own]) for own in draws], [0.025, 0.975])
    names = named_skills(game)
    nearest = min(names, key=lambda name: abs(names[name] - skill))
    return Skill(round(skill), round(min(low, skill)), round(max(high, skill)), nearest, len(moves))

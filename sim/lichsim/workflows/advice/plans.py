"""Finds what the strongest policy would most often do with the rest of a turn."""

from collections import Counter
from typing import NamedTuple

from lichsim.api.policies import Policy
from lichsim.play.live_game import Bots, Decision, LiveGame
from lichsim.play.stepper import Stepper

_LONGEST = 40
"""A sampled turn is cut short after this many decisions."""


class Step(NamedTuple):
    """One move of a plan."""

    words: str
    share: float
    """The share of the sampled turns that follow the plan this far. Dice send the others another way."""


class Planner:
    """Plays a turn several times with different luck, and keeps the moves that come most often."""

    def __init__(self, stepper: Stepper, strongest: Policy, seed: int) -> None:
        assert stepper.game.positions, "Only a game with positions says which decisions belong in a plan."
        self._is_planned, self._seed = stepper.game.positions.is_planned, seed
        self._live, self._bots = LiveGame(stepper), Bots(stepper.game, stepper.content, stepper.scenario, [strongest])

    def _sample(self, decision: Decision, first: int, number: int) -> list[str]:
        """Return the planned moves of one turn that starts with the move at the place `first`."""
        live, moves, seed = self._live, [decision.moves[first]], self._seed ^ number + 1
        live.imagine(decision.state, decision.legal, seed)
        self._bots.begin(seed)
        live.apply(first)
        for _ in range(_LONGEST):
            if live.is_over or live.state.turn != decision.state.turn:
                break
            later = live.decision()
            place = self._bots.choose(later)
            if self._is_planned(later.state) and later.described.moves[place].kind != "pass":
                moves.append(later.moves[place])
            live.apply(place)
        return moves

    def plan(self, decision: Decision, first: int, samples: int) -> list[Step]:
        """Return the likeliest way for a turn to go, move by move, from the move at the place `first`."""
        turns = [self._sample(decision, first, number) for number in range(samples)]
        steps: list[Step] = []
        while True:
            ((words, count),) = Counter(next(iter(turn[len(steps) :]), None) for turn in turns).most_common(1)
            if words is None:
                return steps
            turns = [turn for turn in turns if turn[len(steps) : len(steps) + 1] == [words]]
            steps.append(Step(words, count / samples))

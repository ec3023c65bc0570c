"""Puts advice on one decision together: the ranked moves, the plan, the threats, and the words for all three."""

import math
from dataclasses import dataclass
from typing import Any

from lichsim.analysis.players import who
from lichsim.analysis.words import whole_percent
from lichsim.api.policies import Policy
from lichsim.play.live_game import Decision
from lichsim.play.rollouts import Array, Rollouts
from lichsim.play.stepper import Stepper
from lichsim.text import counted, listed
from lichsim.workflows.advice.estimates import Chance
from lichsim.workflows.advice.plans import Planner, Step
from lichsim.workflows.advice.ranking import Ranking, rank_moves

_TURNS_FOR_THE_BEST, _TURNS_FOR_OTHERS, _OTHERS_PLANNED = 30, 3, 11
"""The best move's plan rests on this many sampled turns, and the plans of this many other moves on fewer."""
_AS_GOOD_AS_SURE = 0.9


def in_words(chance: Chance) -> str:
    """Write a chance with its interval, such as "62% (60% to 64%)"."""
    low, high = math.floor(100 * chance.ci_low + 1e-9), math.ceil(100 * chance.ci_high - 1e-9)
    return f"{whole_percent(chance.win_rate)} ({low}% to {high}%)"


@dataclass(frozen=True)
class Advice:
    """The answer to "what should I do here?"."""

    rollouts: Rollouts
    decision: Decision
    ranking: Ranking
    plans: dict[int, list[Step]]
    """The plan that starts with each of the leading moves, by that move's place. Only some games have plans."""

    def _threats(self) -> dict[str, str]:
        """Return the words for each threat by its key, in the order of the rollouts' chances."""
        positions = self.rollouts.game.positions
        return {threat.key: threat.words for threat in positions.threats} | {"loss": "losing"} if positions else {}

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each move, best first."""
        return [
            {
                "action": self.decision.moves[move.place],
                **{key: round(value, 5) for key, value in move.chance._asdict().items()},
                "as_good_as_best": move.is_tied,
                "games": move.games,
                **{
                    f"risk_of_{key}": round(float(risk), 5)
                    for key, risk in zip(self._threats(), move.threats, strict=False)
                },
                "then": "; ".join(step.words for step in self.plans.get(move.place, [])[1:]),
            }
            for move in self.ranking.moves
        ]

    def _risks(self, chances: Array) -> str:
        return listed(
            [f"{words} {whole_percent(risk)}" for words, risk in zip(self._threats().values(), chances, strict=True)]
        )

    def sentences(self) -> list[str]:
        """Return the plan, the chance of winning with it, and what threatens."""
        if plan := self.plan():
            lines = ["The best plan for this turn:", *(f"  {at}. {step}" for at, step in enumerate(plan, 1))]
        else:
            lines = [f"The best move: {self.decision.moves[self.ranking.moves[0].place]}."]
        return [*lines, *self.outlook()]

    def plan(self) -> list[str]:
        """Return the steps of the best plan in words. There are none in a game without positions."""
        return list(map(_step_in_words, self.plans.get(self.ranking.moves[0].place, [])))

    def outlook(self) -> list[str]:
        """Return the chance of winning with the best plan, and what threatens."""
        moves, policy, lines = self.ranking.moves, self.rollouts.policy, []
        best, ties = moves[0], sum(move.is_tied for move in moves) - 1
        if self.rollouts.game.info.competitive:
            lines.append(f"If {who(policy.name)} then plays every seat, you win {in_words(best.chance)}.")
        else:
            lines.append(
                f"If you play this turn so, and then as {who(policy.name, self.rollouts.mistakes)} does, you win "
                f"{in_words(best.chance)}. With no advice, {in_words(self.ranking.unaided)}."
            )
        if self._threats():
            lines.append(f"Before the next turn, the chances are: {self._risks(best.threats)}.")
            idle = next(move for move in moves if move.place == 0)
            if idle is not best and self.decision.described.moves[0].kind == "pass":
                lines.append(f"If you {self.decision.moves[0]} instead: {self._risks(idle.threats)}.")
        if ties:
            lines.append(f"The mark = shows {counted(ties, 'other move')} that cannot be told apart from the best.")
        return lines


def _step_in_words(step: Step) -> str:
    odds = f" (the dice lead here in about {round(10 * step.share) or 1} of 10 turns)"
    return f"{step.words}{odds * (step.share < _AS_GOOD_AS_SURE)}"


class Adviser:
    """Advises on any decision of one scenario. The chances are those of `policy`, at this rate of `mistakes`."""

    def __init__(self, stepper: Stepper, policy: Policy, mistakes: float, seed: int, jobs: int | None) -> None:
        game = stepper.game
        self._rollouts = Rollouts(
            game, stepper.content, stepper.scenario, policy, seed=seed, mistakes=mistakes, jobs=jobs
        )
        self._planner = Planner(stepper, self._rollouts.strongest, seed) if game.positions else None

    def advise(self, decision: Decision, games: int | None = None) -> Advice:
        """Return the advice on a decision. `games` is the number of rollouts for each move, if it is to be fixed."""
        ranking, plans = rank_moves(self._rollouts, decision, games), {}
        if self._planner:
            for rank, move in enumerate(ranking.moves[: 1 + _OTHERS_PLANNED]):
                turns = _TURNS_FOR_OTHERS if rank else _TURNS_FOR_THE_BEST
                plans[move.place] = self._planner.plan(decision, move.place, turns)
        return Advice(self._rollouts, decision, ranking, plans)

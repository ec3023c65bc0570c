"""Puts a user's policy through the checks that every policy must pass."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.registry import find_game
from lichsim.constants import DEFAULT_GAME, Outcome
from lichsim.content.validation import validate
from lichsim.errors import RunError
from lichsim.execution.workers import in_workers
from lichsim.experiment.cells import Cell
from lichsim.experiment.layers import read_content
from lichsim.experiment.policy_resolver import PolicyResolver, policies_asked_of

GAMES = 40
MISTAKES = 0.3
_HOW_TO_REPEAT = "Take random numbers from {rng}, and keep notes in {notes}, which is emptied for each game."
Rows = np.ndarray[Any, Any]


@dataclass(frozen=True)
class Verdict:
    """The result of one check on one policy."""

    policy: str
    claim: str
    fault: str | None = None
    """Why the claim does not hold, or None if it does."""

    @property
    def passed(self) -> bool:
        return self.fault is None

    def __str__(self) -> str:
        if self.passed:
            return f"ok   {self.policy}: {self.claim}"
        return f"FAIL {self.policy}: {self.claim}\n     {self.fault}"


def _play(game_name: str, content: Any, cell: Cell, first: int = 0, games: int = GAMES) -> Rows:
    try:
        return cell.simulator(find_game(game_name), content).play(0, first, games)
    except RunError as error:
        raise RunError(f"cell {cell.key}, {error}") from None


def _play_keyed(game_name: str, content: Any, numbered: tuple[int, Cell]) -> tuple[int, Rows]:
    """Play a cell and return its number too, since workers finish in any order."""
    return numbered[0], _play(game_name, content, numbered[1])


class _Suite:
    """The checks on one policy in one game. Each raises a RunError if it fails."""

    def __init__(self, game: Game, content: Any, policy: Policy) -> None:
        self.game, self.content, self.policy = game, content, policy
        scenarios = [
            game.scenarios(content, validate(game.options_model, keys))[0] for keys in game.sample_options(content)
        ]
        self.cells = [
            Cell(scenario, (policy,) * (len(scenario.lineup) if game.info.competitive else 1)) for scenario in scenarios
        ]
        self.rows: list[Rows] = []
        is_plain = policy.choose.__code__.co_argcount < 5
        sources = ("view.random", "view.memory") if is_plain else ("context.stream", "context.scratch")
        self.advice = _HOW_TO_REPEAT.format(rng=sources[0], notes=sources[1])

    def play(self, cell: Cell, first: int = 0, games: int = GAMES) -> Rows:
        return _play(self.game.info.name, self.content, cell, first, games)

    def plays_legally(self) -> None:
        self.rows = [self.play(cell) for cell in self.cells]

    def ends_its_games(self) -> None:
        for cell, rows in zip(self.cells, self.rows, strict=True):
            for index in np.flatnonzero(rows["outcome"] == Outcome.CAPPED):
                raise RunError(
                    f"cell {cell.key}, game {index} never ended. Does the policy repeat a free action for ever?"
                )

    def copes_with_odd_positions(self) -> None:
        for cell in self.cells:
            self.play(dataclasses.replace(cell, mistakes=MISTAKES))

    def _compare(self, cell: Cell, index: int, row: Any, expected: Any, how: str) -> None:
        if row != expected:
            raise RunError(f"cell {cell.key}, game {index} went differently {how}. {self.advice}")

    def repeats_a_game_alone(self) -> None:
        for cell, rows in zip(self.cells, self.rows, strict=True):
            for index in (GAMES - 1, GAMES // 2, 0):
                self._compare(cell, index, self.play(cell, index, 1)[0], rows[index], "when played alone")

    def repeats_in_workers(self) -> None:
        play = functools.partial(_play_keyed, self.game.info.name, self.content)
        try:
            played = dict(in_workers(play, enumerate(self.cells), 2, [self.policy.source_hash]))
        except Exception as error:
            raise RunError(f"a worker could not play it: {error}") from None
        for number, (cell, rows) in enumerate(zip(self.cells, self.rows, strict=True)):
            for index in range(GAMES):
                self._compare(cell, index, played[number][index], rows[index], "in another process")

    def verdicts(self) -> Iterator[Verdict]:
        """Run the checks in turn. If the policy cannot even play, the later ones are left out."""
        total = f"{GAMES * len(self.cells)} games with {len(self.cells)} set-ups"
        claims: dict[str, Callable[[], None]] = {
            f"makes only legal moves, and leaves the rules alone, in {total}": self.plays_legally,
            "ends every game": self.ends_its_games,
            "copes with positions that mistakes lead to": self.copes_with_odd_positions,
            "plays a game the same way alone as in a batch": self.repeats_a_game_alone,
            "plays the same way in worker processes": self.repeats_in_workers,
        }
        for claim, test in claims.items():
            try:
                test()
            except RunError as error:
                yield Verdict(self.policy.name, claim, str(error))
                if not self.rows:
                    return
            else:
                yield Verdict(self.policy.name, claim)


def check_file(
    file: str, game_name: str | None, content_files: Sequence[str], values: Sequence[str] = ()
) -> Iterator[Verdict]:
    """Yield the result of each check on each policy in a file."""
    policies = policies_asked_of(file, Path()) or []
    for policy in PolicyResolver(find_game(game_name)).every([file]) if game_name else policies:
        game = find_game(game_name or policy.game or DEFAULT_GAME)
        yield from _Suite(game, read_content(game, content_files, values), policy).verdicts()

"""Says what a game's network trains on, and plays such games."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lichsim.api.game import Game
from lichsim.api.policies import find_policy
from lichsim.api.scenarios import Scenario
from lichsim.engine.context import LIST_LENGTH
from lichsim.engine.entry_points import argument, array_argument
from lichsim.engine.records import Record, aligned_zeros, allocate, dtype_of
from lichsim_policies.learned.parameters import LearnedPlayer
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.training.self_play import SelfPlayJob, TrainingSample, compile_self_play
from lichsim_policies.learned.weights import Array

SAMPLES_A_GAME = 600


class TrainingScenario(NamedTuple):
    """Holds one scenario to train on."""

    rules: Record
    static: Record
    """The game's own part of the parameters."""


class Curriculum(NamedTuple):
    """Tells the trainer what to train, and on what."""

    game: Game
    player: LearnedPlayer
    teacher: Settings
    """The wider planner whose choices the policy head learns."""
    scenarios: Callable[[Any, int, np.random.RandomState], Callable[[np.random.RandomState], TrainingScenario]]
    """`scenarios(content, rounds, rng)` returns a function that picks a random scenario to train on."""

    def records_of(self, content: Any, scenario: Scenario) -> TrainingScenario:
        return TrainingScenario(self.game.build_rules(content, scenario), self.player.static_for(content, scenario))


def self_play_of(game: Game) -> Callable[..., Any]:
    """Return the compiled self-play of a game's strongest policy."""
    return compile_self_play(game.engine, find_policy(game.info.strongest, game).source_hash)


class SelfPlayer:
    """Plays games with one network, in one thread. Its `job` says which, and how."""

    def __init__(self, curriculum: Curriculum, self_play: Callable[..., Any], network: Array) -> None:
        engine, layout = curriculum.game.engine, dtype_of(curriculum.player.record)
        self._self_play, self._context = self_play, engine.context(aligned_zeros(engine.context, 1))
        self._parameters = self._context.parameters.raw.view("u1")[: layout.itemsize].view(layout)
        self._parameters["player"]["network"] = network
        self._records = (allocate(engine.state), allocate(engine.chance))
        self._legal = array_argument(engine.action, np.zeros(LIST_LENGTH, dtype_of(engine.action)))
        self.job = allocate(SelfPlayJob)

    def play(self, scenario: TrainingScenario, breadth: Settings) -> Array:
        """Play the job's games, and return their `TrainingSample`s. Their wins are added to the job's."""
        self._parameters["player"]["breadth"], self._parameters["static"] = breadth, scenario.static.raw
        samples, self.job.samples = np.empty(self.job.games * SAMPLES_A_GAME, dtype_of(TrainingSample)), 0
        records = map(argument, (self.job, scenario.rules, *self._records))
        self._self_play(*records, self._legal, argument(self._context), array_argument(TrainingSample, samples))
        return samples[: self.job.samples]

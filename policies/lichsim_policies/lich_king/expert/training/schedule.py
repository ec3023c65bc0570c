"""Runs a training as rounds of games, each played while the network learns from the rounds before.

Threads only share out a round's scenarios, so the weights do not depend on how many threads there are.
"""

import functools
import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.training import FIRST_TRAINING_SEED, Trainer, Training
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.entry_points import argument, array_argument
from lichsim.engine.records import Record, aligned_zeros, allocate, dtype_of
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.state import Action, Chance, State
from lichsim.games.lich_king.engine.state_machine import ENGINE
from lichsim_policies.lich_king.expert.memory import ExpertParameters
from lichsim_policies.lich_king.expert.static_features import static_features_for
from lichsim_policies.lich_king.expert.training.homebrew import with_made_up_heroes
from lichsim_policies.lich_king.expert.training.learner import Learner
from lichsim_policies.lich_king.expert.training.self_play import SelfPlayJob, TrainingSample, compile_self_play
from lichsim_policies.lich_king.expert.weights import SHIPPED, network_from, read_weights, write_weights
from lichsim_policies.lich_king.scenarios import every_scenario

GAMES_A_SCENARIO = 4
SCENARIOS_A_TASK = 8
TASKS_A_ROUND = 12
ROUNDS_A_CHECKPOINT = 40
ROUNDS_REMEMBERED = 6
"""Samples are drawn from this many rounds, once each on average. Using them more often would fit their noise."""
SAMPLES_A_GAME = 600
FIRST_RATE, LAST_RATE = 1e-3, 2e-5
FIRST_LAMBDA, LAST_LAMBDA = 980, 300
"""TD's lambda, in thousandths. A new network learns best from how games end, and a good one from its next values."""
HEAD_START = 0.5
"""A training that starts from weights begins this far along the schedules of the rate and of lambda."""
MADE_UP_HERO_SETS = 100
MADE_UP_PERCENT = 20
Array = np.ndarray[Any, Any]


@dataclass(frozen=True, eq=False)
class TrainingScenario:
    """Holds one scenario to train on, with the content that it belongs to."""

    content: Content
    scenario: Scenario

    @functools.cached_property
    def records(self) -> tuple[Record, Record]:
        """Return the scenario's rules record and its static features."""
        return build_rules(self.content, self.scenario), static_features_for(self.content, self.scenario)


class ScenarioPool:
    """Holds the scenarios to train on, with the content's own heroes and with made-up ones."""

    def __init__(self, content: Content, hero_sets: int, rng: np.random.RandomState) -> None:
        by_piles = sorted(content.difficulties, key=lambda name: content.difficulties[name].piles)
        self.difficulties = [name for rank, name in enumerate(by_piles, 1) for _ in range(rank)]
        self.originals = {
            name: [TrainingScenario(content, scenario) for scenario in every_scenario(content, [name])]
            for name in by_piles
        }
        self.made_up = []
        for made_up in (with_made_up_heroes(content, rng) for _ in range(hero_sets)):
            scenarios = every_scenario(made_up, self.difficulties)
            self.made_up += [TrainingScenario(made_up, scenarios[pick]) for pick in rng.randint(len(scenarios), size=5)]

    def pick(self, rng: np.random.RandomState) -> TrainingScenario:
        """Return a random scenario. Harder difficulties come up more often, since close games teach more."""
        originals = self.originals[self.difficulties[rng.randint(len(self.difficulties))]]
        entries = self.made_up if rng.randint(100) < MADE_UP_PERCENT else originals
        return entries[rng.randint(len(entries))]


def _play(
    network: Array, entries: list[TrainingScenario], seed: int, first_index: int, progress: float
) -> tuple[Array, int]:
    """Play a few games of each scenario, and return their training samples and the number of wins."""
    context = ENGINE.context(aligned_zeros(ENGINE.context, 1))
    parameters = context.parameters.raw.view("u1")[: dtype_of(ExpertParameters).itemsize].view(
        dtype_of(ExpertParameters)
    )
    parameters["network"] = network
    job, state, chance = allocate(SelfPlayJob), allocate(State), allocate(Chance)
    legal = array_argument(Action, np.zeros(MAX_ACTIONS, dtype_of(Action)))
    samples = np.empty(len(entries) * GAMES_A_SCENARIO * SAMPLES_A_GAME, dtype_of(TrainingSample))
    job.seed, job.games = seed, GAMES_A_SCENARIO
    job.lambda_permille = round(FIRST_LAMBDA + (LAST_LAMBDA - FIRST_LAMBDA) * math.sqrt(progress))
    for place, entry in enumerate(entries):
        rules, static = entry.records
        parameters["static"], job.first_index = static.raw, first_index + place * GAMES_A_SCENARIO
        records = map(argument, (job, rules, state, chance))
        compile_self_play()(*records, legal, argument(context), array_argument(TrainingSample, samples))
    return samples[: job.samples], job.wins


def _learn(learner: Learner, remembered: list[Array], progress: float, seed: list[int]) -> float:
    """Learn from one round's worth of the remembered samples, and return the root of the mean squared error."""
    samples = np.concatenate(remembered).view(dtype_of(TrainingSample))[:, 0]
    picks = np.random.RandomState(seed).randint(len(samples), size=len(remembered[-1]))
    rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - progress) * (1 - progress)
    averaging = 0.5 - 0.45 * math.sqrt(progress)
    return learner.learn(samples["codes"]["values"], samples["target"], picks, rate, averaging)


def train(training: Training) -> bytes:
    """Train the expert, going on from any checkpoint, and return the bytes of its weights file."""
    seed = [*divmod(training.seed, 1 << 32)]
    task_scenarios = min(SCENARIOS_A_TASK, training.games // GAMES_A_SCENARIO)
    task_games = task_scenarios * GAMES_A_SCENARIO
    tasks = min(TASKS_A_ROUND, training.games // task_games)
    rounds = training.games // (tasks * task_games)
    start = read_weights(training.start) if training.start else None
    saved = dict(training.resume())
    done = int(saved.pop("rounds", 0))
    learner = Learner(saved) if saved else Learner.starting_from(start, np.random.RandomState(seed))
    head_start = HEAD_START if start else 0
    pool = ScenarioPool(training.content, min(MADE_UP_HERO_SETS, rounds), np.random.RandomState(seed))
    compile_self_play()
    with ThreadPoolExecutor(training.jobs) as threads:
        while done < rounds:
            # Nothing but the learner outlasts a checkpoint, so a training that goes on from one is the same.
            remembered, end = deque[Array](maxlen=ROUNDS_REMEMBERED), min(rounds, done + ROUNDS_A_CHECKPOINT)
            for number in range(done, end + 1):
                network, rng = network_from(learner.whole_numbers()), np.random.RandomState([*seed, number])
                progress = head_start + (1 - head_start) * number / rounds
                arguments = (learner, list(remembered), progress, [*seed, number, 1])
                learning = threads.submit(_learn, *arguments) if remembered else None
                playing = [
                    threads.submit(
                        _play,
                        network,
                        [pool.pick(rng) for _ in range(task_scenarios)],
                        FIRST_TRAINING_SEED + training.seed,
                        (number * tasks + task) * task_games,
                        progress,
                    )
                    for task in range(tasks if number < end else 0)
                ]
                played = [future.result() for future in playing]
                error = f", error {learning.result():.3f}" if learning else ""
                if played:
                    # Samples are kept as bytes, which NumPy joins far faster than records.
                    remembered.append(np.concatenate([task_samples[:, None].view("u1") for task_samples, _ in played]))
                    wins = sum(wins for _, wins in played) / (tasks * task_games)
                    status = f"won {wins:.0%}{error}"
                    training.report((number + 1) * tasks * task_games, rounds * tasks * task_games, status)
            done = end
            training.save(learner.state | {"rounds": np.array(done)})
    return write_weights(learner.whole_numbers())


def _comparable(path: Path) -> object:
    """Return a file's weights in a form that `==` can compare."""
    return {name: array.tolist() for name, array in read_weights(path).items()}


TRAINER = Trainer(train, _comparable, SHIPPED, games=1_728_000, least_games=lambda _: GAMES_A_SCENARIO)

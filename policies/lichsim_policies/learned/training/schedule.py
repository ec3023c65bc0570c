"""Trains a network in rounds: it plays games with the present weights while it learns from the rounds before."""

import functools
import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.training import FIRST_TRAINING_SEED, Trainer, Training
from lichsim.engine.records import dtype_of
from lichsim_policies.learned.training.curriculum import Curriculum, SelfPlayer, TrainingScenario, self_play_of
from lichsim_policies.learned.training.learner import Fit, Learner
from lichsim_policies.learned.training.self_play import TrainingSample
from lichsim_policies.learned.weights import Array, network_from, read_weights, write_weights

GAMES_A_SCENARIO = 4
SCENARIOS_A_TASK = 8
TASKS_A_ROUND = 12
ROUNDS_A_CHECKPOINT = 40
ROUNDS_REMEMBERED = 8
"""Samples are drawn from this many rounds, once each on average. Using them more often would fit their noise."""
FIRST_RATE, LAST_RATE = 1e-3, 1e-5
FIRST_LAMBDA, LAST_LAMBDA = 980, 700
"""TD's lambda for each draw, in thousandths. A new network learns best from how games end."""
LONG_TRAINING = 500_000
"""A training of this many games that starts from weights begins halfway along the schedules of the rate and of lambda.
A shorter one begins further along, since it would have no time to recover from larger steps."""
EXPLORE_PERMILLE = 40
TEACHER_EVERY = 4
"""The teacher plays one scenario in this many, and the policy head learns only from those. From choices that it had
narrowed itself, it would never hear of its blind spots."""


def _play(
    curriculum: Curriculum, self_play: Callable[..., Any], network: Array,
    scenarios: Sequence[TrainingScenario], seed: int, first_index: int, progress: float,
) -> tuple[Array, int]:  # fmt: skip
    """Play a few games of each scenario. Return their training samples as rows of bytes, and the number of wins."""
    player, parts = SelfPlayer(curriculum, self_play, network), []
    job = player.job
    job.seed, job.games, job.explore_permille = seed, GAMES_A_SCENARIO, EXPLORE_PERMILLE
    job.lambda_permille = round(FIRST_LAMBDA + (LAST_LAMBDA - FIRST_LAMBDA) * math.sqrt(progress))
    for place, scenario in enumerate(scenarios):
        job.first_index, job.learns_choices = first_index + place * GAMES_A_SCENARIO, place % TEACHER_EVERY == 0
        samples = player.play(scenario, curriculum.teacher if job.learns_choices else curriculum.player.breadth)
        # NumPy joins bytes far faster than records.
        parts.append(samples.view("u1").reshape(-1, samples.itemsize))
    return np.concatenate(parts), job.wins


def _learn(learner: Learner, remembered: list[Array], progress: float, seed: list[int]) -> Fit:
    """Learn from one round's worth of the remembered samples."""
    samples = np.concatenate(remembered).view(dtype_of(TrainingSample))[:, 0]
    picks = np.random.RandomState(seed).randint(max(1, len(samples)), size=len(remembered[-1]))
    rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - progress) * (1 - progress)
    return learner.learn(samples, picks, rate, 0.5 - 0.45 * math.sqrt(progress))


def _train(curriculum: Curriculum, training: Training) -> bytes:
    """Train a network, going on from any checkpoint, and return the bytes of its weights file."""
    inputs, seed = curriculum.player.inputs, [*divmod(training.seed, 1 << 32)]
    task_scenarios = min(SCENARIOS_A_TASK, training.games // GAMES_A_SCENARIO)
    task_games = task_scenarios * GAMES_A_SCENARIO
    tasks = min(TASKS_A_ROUND, training.games // task_games)
    rounds = training.games // (tasks * task_games)
    start = read_weights(training.start, inputs) if training.start else None
    saved = dict(training.resume())
    done = int(saved.pop("rounds", 0))
    learner = Learner(inputs, saved) if saved else Learner.starting_from(inputs, start, np.random.RandomState(seed))
    head_start = 1 - math.sqrt(min(1, training.games / LONG_TRAINING)) / 2 if start else 0
    pick = curriculum.scenarios(training.content, rounds, np.random.RandomState(seed))
    play = functools.partial(_play, curriculum, self_play_of(curriculum.game))
    with ThreadPoolExecutor(training.jobs) as threads:
        while done < rounds:
            # Nothing but the learner outlasts a checkpoint, so a training that goes on from one is the same.
            remembered, end = deque[Array](maxlen=ROUNDS_REMEMBERED), min(rounds, done + ROUNDS_A_CHECKPOINT)
            for number in range(done, end + 1):
                network, rng = network_from(learner.whole_numbers(), inputs), np.random.RandomState([*seed, number])
                progress = head_start + (1 - head_start) * number / rounds
                arguments = (learner, list(remembered), progress, [*seed, number, 1])
                learning = threads.submit(_learn, *arguments) if remembered else None
                playing = [
                    threads.submit(
                        play,
                        network,
                        [pick(rng) for _ in range(task_scenarios)],
                        FIRST_TRAINING_SEED + training.seed,
                        (number * tasks + task) * task_games,
                        progress,
                    )
                    for task in range(tasks if number < end else 0)
                ]
                played = [future.result() for future in playing]
                fit = ", error {:.3f}, agreement {:.0%}".format(*learning.result()) if learning else ""
                if played:
                    remembered.append(np.concatenate([samples for samples, _ in played]))
                    wins = sum(wins for _, wins in played) / (tasks * task_games)
                    status = f"won {wins:.0%}{fit}"
                    training.report((number + 1) * tasks * task_games, rounds * tasks * task_games, status)
            done = end
            training.save(learner.state | {"rounds": np.array(done)})
    return write_weights(learner.whole_numbers(), inputs)


def trainer_for(curriculum: Curriculum, games: int) -> Trainer:
    """Return the trainer of a game's network, which plays `games` games unless it is told otherwise."""

    def comparable(path: Path) -> object:
        return {name: array.tolist() for name, array in read_weights(path, curriculum.player.inputs).items()}

    return Trainer(
        functools.partial(_train, curriculum), comparable, curriculum.player.shipped, games, lambda _: GAMES_A_SCENARIO
    )

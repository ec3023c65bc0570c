"""The course of a training: rounds of games, each played while the network learns from the ones before.

Threads only share out a round's tables, so the weights do not depend on how many there are.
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
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.state import Action, Chance, State
from lichsim.games.lich_king.engine.state_machine import ENGINE
from lichsim.games.lich_king.game import GAME
from lichsim_policies.lich_king.expert.memory import Knowledge
from lichsim_policies.lich_king.expert.static_features import briefing_for
from lichsim_policies.lich_king.expert.training.homebrew import with_made_up_heroes
from lichsim_policies.lich_king.expert.training.learner import Learner
from lichsim_policies.lich_king.expert.training.self_play import Errand, TrainingSample, compile_self_play
from lichsim_policies.lich_king.expert.weights import SHIPPED, network_from, read_weights, write_weights
from lichsim_policies.lich_king.tables import every_table

GAMES_A_TABLE = 4
TABLES_A_TASK = 8
TASKS_A_ROUND = 12
ROUNDS_A_CHECKPOINT = 40
ROUNDS_REMEMBERED = 6
"""Lessons are drawn from these, once each on average. More often would fit their luck."""
LESSONS_A_GAME = 600
FIRST_RATE, LAST_RATE = 1e-3, 2e-5
FIRST_LAMBDA, LAST_LAMBDA = 980, 300
"""In thousandths. A new network learns fastest from how games end, and a good one from its own next values."""
HEAD_START = 0.5
"""How far along those two a training begins if it has weights to start from."""
MADE_UP_CASTS = 100
MADE_UP_PERCENT = 20
Array = np.ndarray[Any, Any]


@dataclass(frozen=True, eq=False)
class Venue:
    content: Content
    table: Scenario

    @functools.cached_property
    def records(self) -> tuple[Record, Record]:
        return GAME.build_rules(self.content, self.table), briefing_for(self.content, self.table)


class Venues:
    """Harder difficulties come up more often: there is more to learn where games are close."""

    def __init__(self, content: Content, casts: int, random: np.random.RandomState) -> None:
        by_piles = sorted(content.difficulties, key=lambda name: content.difficulties[name].piles)
        self.difficulties = [name for rank, name in enumerate(by_piles, 1) for _ in range(rank)]
        self.own = {name: [Venue(content, table) for table in every_table(content, [name])] for name in by_piles}
        self.made_up = []
        for cast in (with_made_up_heroes(content, random) for _ in range(casts)):
            tables = every_table(cast, self.difficulties)
            self.made_up += [Venue(cast, tables[pick]) for pick in random.randint(len(tables), size=5)]

    def pick(self, random: np.random.RandomState) -> Venue:
        own = self.own[self.difficulties[random.randint(len(self.difficulties))]]
        venues = self.made_up if random.randint(100) < MADE_UP_PERCENT else own
        return venues[random.randint(len(venues))]


def _play(network: Array, venues: list[Venue], seed: int, first_index: int, progress: float) -> tuple[Array, int]:
    """The lessons of a few tables' games, and the wins."""
    context = ENGINE.context(aligned_zeros(ENGINE.context, 1))
    knowledge = context.parameters.raw.view("u1")[: dtype_of(Knowledge).itemsize].view(dtype_of(Knowledge))
    knowledge["network"] = network
    errand, state, chance = allocate(Errand), allocate(State), allocate(Chance)
    legal = array_argument(Action, np.zeros(MAX_ACTIONS, dtype_of(Action)))
    lessons = np.empty(len(venues) * GAMES_A_TABLE * LESSONS_A_GAME, dtype_of(TrainingSample))
    errand.seed, errand.games = seed, GAMES_A_TABLE
    errand.lambda_permille = round(FIRST_LAMBDA + (LAST_LAMBDA - FIRST_LAMBDA) * math.sqrt(progress))
    for place, venue in enumerate(venues):
        rules, briefing = venue.records
        knowledge["briefing"], errand.first_index = briefing.raw, first_index + place * GAMES_A_TABLE
        records = map(argument, (errand, rules, state, chance))
        compile_self_play()(*records, legal, argument(context), array_argument(TrainingSample, lessons))
    return lessons[: errand.lessons], errand.wins


def _learn(learner: Learner, remembered: list[Array], progress: float, seed: list[int]) -> float:
    lessons = np.concatenate(remembered).view(dtype_of(TrainingSample))[:, 0]
    picks = np.random.RandomState(seed).randint(len(lessons), size=len(remembered[-1]))
    rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - progress) * (1 - progress)
    averaging = 0.5 - 0.45 * math.sqrt(progress)
    return learner.learn(lessons["codes"]["values"], lessons["target"], picks, rate, averaging)


def train(training: Training) -> bytes:
    seed = [*divmod(training.seed, 1 << 32)]
    tables = min(TABLES_A_TASK, training.games // GAMES_A_TABLE)
    task_games = tables * GAMES_A_TABLE
    tasks = min(TASKS_A_ROUND, training.games // task_games)
    rounds = training.games // (tasks * task_games)
    start = read_weights(training.start) if training.start else None
    saved = dict(training.resume())
    done = int(saved.pop("rounds", 0))
    learner = Learner(saved) if saved else Learner.starting_from(start, np.random.RandomState(seed))
    head_start = HEAD_START if start else 0
    venues = Venues(training.content, min(MADE_UP_CASTS, rounds), np.random.RandomState(seed))
    compile_self_play()
    with ThreadPoolExecutor(training.jobs) as threads:
        while done < rounds:
            # Nothing but the learner outlasts a checkpoint, so a training that goes on from one is the same.
            remembered, end = deque[Array](maxlen=ROUNDS_REMEMBERED), min(rounds, done + ROUNDS_A_CHECKPOINT)
            for number in range(done, end + 1):
                network, random = network_from(learner.whole_numbers()), np.random.RandomState([*seed, number])
                progress = head_start + (1 - head_start) * number / rounds
                lessons = (learner, list(remembered), progress, [*seed, number, 1])
                learning = threads.submit(_learn, *lessons) if remembered else None
                playing = [
                    threads.submit(
                        _play,
                        network,
                        [venues.pick(random) for _ in range(tables)],
                        FIRST_TRAINING_SEED + training.seed,
                        (number * tasks + task) * task_games,
                        progress,
                    )
                    for task in range(tasks if number < end else 0)
                ]
                played = [future.result() for future in playing]
                error = f", error {learning.result():.3f}" if learning else ""
                if played:
                    # As bytes, which NumPy joins far faster than records.
                    remembered.append(np.concatenate([each[:, None].view("u1") for each, _ in played]))
                    wins = sum(wins for _, wins in played) / (tasks * task_games)
                    status = f"won {wins:.0%}{error}"
                    training.report((number + 1) * tasks * task_games, rounds * tasks * task_games, status)
            done = end
            training.save(learner.state | {"rounds": np.array(done)})
    return write_weights(learner.whole_numbers())


def _comparable(path: Path) -> object:
    return {name: array.tolist() for name, array in read_weights(path).items()}


TRAINER = Trainer(train, _comparable, SHIPPED, games=1_728_000, least_games=lambda _: GAMES_A_TABLE)

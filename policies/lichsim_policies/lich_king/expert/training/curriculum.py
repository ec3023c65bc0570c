"""Chooses the scenarios that the expert trains on."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.game import GAME
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.training.curriculum import Curriculum, TrainingScenario
from lichsim_policies.learned.training.schedule import trainer_for
from lichsim_policies.lich_king.expert.parameters import PLAYER
from lichsim_policies.lich_king.expert.training.homebrew import with_made_up_components
from lichsim_policies.lich_king.scenarios import every_scenario

TEACHER = Settings(width=6, prior_gap=6 * A_NAT, slack_percent=60, trust_permille=10)
MADE_UP_SETS = 200
SCENARIOS_A_SET = 5
MADE_UP_PERCENT = 20


@dataclass(frozen=True, eq=False)
class _Entry:
    """Holds one scenario with its content, and builds its records only if it is picked."""

    content: Content
    scenario: Scenario

    @functools.cached_property
    def records(self) -> TrainingScenario:
        return CURRICULUM.records_of(self.content, self.scenario)


def _scenarios(
    content: Content, rounds: int, rng: np.random.RandomState
) -> Callable[[np.random.RandomState], TrainingScenario]:
    """Return a function that picks a scenario. Harder difficulties come up more often, since close games teach more."""
    by_piles = sorted(content.difficulties, key=lambda name: content.difficulties[name].piles)
    difficulties = [name for rank, name in enumerate(by_piles, 1) for _ in range(rank * (rank + 1) // 2)]
    originals = {name: [_Entry(content, own) for own in every_scenario(content, [name])] for name in by_piles}
    made_up: list[_Entry] = []
    for homebrew in (with_made_up_components(content, rng) for _ in range(min(MADE_UP_SETS, rounds))):
        scenarios = every_scenario(homebrew, difficulties)
        made_up += [_Entry(homebrew, scenarios[pick]) for pick in rng.randint(len(scenarios), size=SCENARIOS_A_SET)]

    def pick(rng: np.random.RandomState) -> TrainingScenario:
        entries = originals[difficulties[rng.randint(len(difficulties))]]
        entries = made_up if rng.randint(100) < MADE_UP_PERCENT else entries
        return entries[rng.randint(len(entries))].records

    return pick


CURRICULUM = Curriculum(GAME, PLAYER, TEACHER, _scenarios)
TRAINER = trainer_for(CURRICULUM, games=1_728_000)

"""Chooses the scenarios that the expert's network trains on, with made-up roles, events and numbers among them."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.pandemic.content.checks import errors_in
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.content.vocabulary import Event, Traits
from lichsim.games.pandemic.engine.codes import Op
from lichsim.games.pandemic.game import GAME
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.training.curriculum import Curriculum, TrainingScenario
from lichsim_policies.learned.training.schedule import trainer_for
from lichsim_policies.pandemic.expert.parameters import PLAYER
from lichsim_policies.pandemic.tuning import every_lineup

T = TypeVar("T")
Rng = np.random.RandomState
TEACHER = Settings(width=8, prior_gap=6 * A_NAT, slack_percent=60, trust_permille=8)
MADE_UP_SETS = 400
SCENARIOS_A_SET = 5
MADE_UP_PERCENT = 20
CHANGED_PERCENT = 12
"""In a made-up set, each number is changed this often."""
EXTRA_DISEASE_PERCENT = 30
TRIES = 10
_CHANGES = {
    "actions": (-1, 1),
    "draws": (-1, 1),
    "hand_limit": (-1, 1, 2),
    "cure_cards": (-1, 1),
    "cubes": (-6, -3, 6),
    "cubes_per_city": (1,),
    "stations": (-4, -2),
    "outbreak_limit": (-3, -1, 2, 4),
}
_TRAIT_VALUES = {
    "actions": (-1, 1, 1, 2),
    "hand_limit": (-2, 1, 2),
    "cure_cards": (-2, -1, -1, 1),
    "sees_infections": (2, 3),
}
_TRAITS = [name for name, field in Traits.model_fields.items() if field.annotation is bool or field.default == 0]


def _one_of(rng: Rng, values: Sequence[T]) -> T:
    return values[rng.randint(len(values))]


def _add_a_disease(data: dict[str, Any], rng: Rng) -> None:
    """Give a share of the cities to a new disease. Each colour then has fewer cards, so a cure takes one less."""
    cities = list(data["cities"].values())
    data["diseases"]["made-up"] = {"name": "made-up"}
    for number in rng.permutation(len(cities))[: len(cities) // len(data["diseases"])]:
        cities[number]["disease"] = "made-up"
    data["numbers"]["cure_cards"] -= 1


def _drafted(content: Content, rng: Rng) -> dict[str, Any]:
    """Return the content as plain data, with new roles and events, and perhaps other numbers or one more disease."""
    data: dict[str, Any] = content.model_dump(mode="json", exclude_unset=True)
    for key in data["roles"]:
        names = [_one_of(rng, _TRAITS) for _ in range(_one_of(rng, (0, 1, 1, 2, 2, 3)))]
        traits = {name: _one_of(rng, _TRAIT_VALUES.get(name, (1,))) for name in names}
        data["roles"][key] = data["roles"][key] if rng.randint(3) == 0 else {"name": key, **traits}
    for key, event in data["events"].items():
        if rng.randint(3) == 0:
            event = data["events"][key] = {"name": key, "do": _one_of(rng, list(Op)).name.lower()}
            event |= {"amount": _one_of(rng, (2, 2, 3, 4))} if Event(**event).has_amount else {}
        event["enabled"] = bool(rng.randint(5))
    for name, changes in _CHANGES.items():
        if rng.randint(100) < CHANGED_PERCENT:
            data["numbers"][name] = max(1, data["numbers"][name] + _one_of(rng, changes))
    for difficulty in data["difficulties"].values():
        difficulty["epidemics"] = max(1, difficulty["epidemics"] + _one_of(rng, (-1, 0, 0, 1)))
    if rng.randint(100) < EXTRA_DISEASE_PERCENT:
        _add_a_disease(data, rng)
    return data


def with_made_up_components(content: Content, rng: Rng) -> Content:
    """Return the content with components drawn from the whole vocabulary, or as it is if it leaves no room for them."""
    for _ in range(TRIES):
        with contextlib.suppress(InputError):
            made_up = validate(Content, _drafted(content, rng))
            if not errors_in(made_up):
                return made_up
    return content


def _scenarios(content: Content, rounds: int, rng: Rng) -> Callable[[Rng], TrainingScenario]:
    """Return a function that picks a scenario. Harder difficulties come up more often, since close games teach more."""
    by_epidemics = sorted(content.difficulties, key=lambda name: content.difficulties[name].epidemics)
    difficulties = [name for rank, name in enumerate(by_epidemics, 1) for _ in range(min(rank, 2))]
    originals = [(content, scenario) for name in difficulties for scenario in every_lineup(content, name)]
    made_up: list[tuple[Content, Scenario]] = []
    for homebrew in (with_made_up_components(content, rng) for _ in range(min(MADE_UP_SETS, rounds))):
        made_up += [(homebrew, _one_of(rng, originals)[1]) for _ in range(SCENARIOS_A_SET)]
    entries = originals + made_up

    @functools.cache
    def records(number: int) -> TrainingScenario:
        return CURRICULUM.records_of(*entries[number])

    def pick(rng: Rng) -> TrainingScenario:
        is_made_up = rng.randint(100) < MADE_UP_PERCENT
        return records(rng.randint(len(originals), len(entries)) if is_made_up else rng.randint(len(originals)))

    return pick


CURRICULUM = Curriculum(GAME, PLAYER, TEACHER, _scenarios)
TRAINER = trainer_for(CURRICULUM, games=576_000)

"""Made-up content at the edges of what the schema allows plays to the end, with bounds checks on."""

import random

import pytest

from lichsim.content.overlay import Layer
from lichsim.errors import InputError
from lichsim.games.pandemic.content.vocabulary import Traits
from lichsim.games.pandemic.engine.codes import Op
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.support import play

NUMBERS = {
    "actions": [0, 1, 4, 12],
    "draws": [1, 2, 4],
    "hand_limit": [4, 7, 20],
    "cure_cards": [1, 5, 12],
    "cubes": [24, 120],
    "cubes_per_city": [1, 3, 6],
    "stations": [1, 6, 12],
    "outbreak_limit": [1, 8, 60],
    "infection_rates": [[0], [2], [1, 12]],
    "starting_cubes": [[], [1] * 9, [1] * 48],
    "starting_hands": [[0, 0, 0], [4, 3, 2]],
}


def traits(rng):
    """Return six random traits."""
    names = rng.sample([name for name in Traits.model_fields if name not in ("name", "standing", "standing_of")], 6)
    ranges = {"actions": (-6, 6), "hand_limit": (-6, 6), "cure_cards": (-6, 6), "sees_infections": (0, 12)}
    is_flag = {name: Traits.model_fields[name].annotation is bool for name in names}
    return {name: is_flag[name] or rng.randint(*ranges.get(name, (0, 3))) for name in names}


def event(rng, name):
    """Return a random event."""
    op = rng.choice(list(Op))
    has_amount = op >= Op.EXTRA_ACTIONS or op is Op.REORDER_INFECTIONS
    return {"name": name, "do": op.name, "amount": rng.choice([1, 12]) if has_amount else 1}


def changes_to(game, rng):
    """Return random changes to a game's content, which it may refuse."""
    changes = {
        "numbers": {name: rng.choice(values) for name, values in NUMBERS.items()},
        "difficulties": {"standard": {"epidemics": rng.choice([0, 5, 12])}},
        "roles": {role: traits(rng) for role in ("medic", "dispatcher", "researcher", "scientist")},
        "events": {f"e{number}": event(rng, f"E{number}") for number in range(6)},
    }
    if game is LEGACY:
        levels = dict(
            zip(("riot_level", "collapse_level", "fall_level"), sorted(rng.choices([1, 2, 5], k=3)), strict=True)
        )
        changes["campaign"] = levels | {"upgrades": rng.randint(0, 4), "first_funding": 10, "tries": rng.randint(1, 2)}
        changes["scars"] = {key: traits(rng) | {"copies": rng.choice([0, 12])} for key in game.boxed_content.scars}
        changes["upgrades"] = {key: traits(rng) for key in game.boxed_content.upgrades}
        changes["unfunded_events"] = {"more": event(rng, "More") | {"copies": 12}}
        changes["objectives"] = {"cure-all": {"do": rng.choice(["cure", "eradicate", "build"]), "count": 1}}
        changes["months"] = {"remove": list(game.boxed_content.months)[3:]}
    return changes


@pytest.mark.parametrize("game", [GAME, LEGACY], ids=lambda game: game.info.name)
@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 150))])
def test_it_plays_to_the_end(game, seed):
    rng, content = random.Random(seed), None
    while content is None:
        try:
            content = game.content_with([Layer(changes_to(game, rng))])
        except InputError:
            continue
    heroes = ["medic", "dispatcher", "researcher", "scientist"][: rng.randint(2, 4)]
    for policy, rows in (("random", 30), ("heuristic", 4), ("expert", 1)):
        games = play(game, policy, rows, content, mistakes=0.1, heroes=heroes)
        assert set(games["outcome"]) <= {"win", "loss"}
        assert (games["outbreaks_by_turn"].map(len) == games["turns"]).all()
        assert (games["turns"] > 0).all()

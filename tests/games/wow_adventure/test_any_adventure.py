"""Made-up cards, of any words that the schema allows, play with bounds checks on and lose no piece."""

import itertools
import random

import pytest

from lichsim.api.policies import find_policy
from lichsim.games.wow_adventure.content.phrases import WHENS, WHOS
from lichsim.games.wow_adventure.content.schema import TABLES
from lichsim.games.wow_adventure.content.unplayable import first_unplayable, unplayable_entry
from lichsim.games.wow_adventure.game import GAME
from tests.games.wow_adventure.profile import pieces
from tests.support import Stepper, first_scenario, play

EFFECTS = """attack +9, defense -9, damage +2, ranged, move +9, move -3, energy +2, health -3, reroll, negate, wound 1,
wound 9, heal 2, draw 9, discard 2, item, item red, lose 2, spill 1, offer 1, offer 2 beast, valor 1, level red,
trophy rift key, quest, discover, teleport, shift, flip, spend, attach, attach weapon, counter"""
NUMBERS = {"starting_hand": [0, 20], "hand_limit": [0, 10], "enemy_markers": [0, 1, 16], "most_quests": [2, 3]}


def effects(rng):
    return ", ".join(
        f"{rng.choice(['', '', *WHOS])} {rng.choice(EFFECTS.split(',')).strip()}" for _ in range(rng.randint(1, 2))
    )


def can_be_played(table, key, data):
    try:
        entry = TABLES[table].model_validate(data)
    except ValueError:
        return False
    return not any(unplayable_entry(table, key, entry, None))


def made_up(number):
    """Return the boxed content with many texts replaced at random, leaving out those that cannot be played."""
    rng, box = random.Random(number), GAME.boxed_content
    data = box.model_dump(mode="json", exclude_unset=True)
    data["numbers"] |= {key: rng.choice(values) for key, values in NUMBERS.items()}
    for _ in range(400):
        table = rng.choice(["abilities", "items", "challenges", "challenges", "characters", "board_enemies"])
        key = rng.choice(list(data[table]))
        field = "effects" if table == "abilities" and "powers" not in data[table][key] else "powers"
        when = rng.choice(list(WHENS)).replace("roll", "roll 1-4")
        entry = data[table][key] | {field: effects(rng) if field == "effects" else f"{when}: {effects(rng)}"}
        if can_be_played(table, key, entry):
            data[table][key] = entry
    return type(box).model_validate(data)


@pytest.mark.parametrize(
    ("number", "steps"),
    [(0, 300), (1, 300), *(pytest.param(number, 1500, marks=pytest.mark.slow) for number in range(30))],
)
def test_made_up_content_plays(number, steps):
    content = made_up(number)
    assert first_unplayable(content) is None
    for policy in ("random", "heuristic"):
        games = play(GAME, policy, 60, content, players=2 + number % 3)
        assert (games["turns"] > 0).all()
        stepper = Stepper(GAME, first_scenario(GAME, content), content)
        at_start = pieces(stepper)
        for _ in itertools.islice(stepper.steps(find_policy(policy, GAME)), steps):
            assert pieces(stepper) == at_start

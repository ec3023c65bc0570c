"""Helpers for the tests that are generated from the vocabulary."""

import random

import pytest

from lichsim.games.pandemic.content.vocabulary import Named
from lichsim.games.pandemic.game import LEGACY
from tests.games.pandemic.scene import Scene

BLUE = ["Paris", "London", "Essen", "Milan", "Madrid", "Montreal", "New York"]
PLAIN = {"name": "Ann"}
WITHOUT_EFFECT = {*Named.model_fields, "copies", "upgrade_slots", "scar_slots"}


def staged(changes, game=LEGACY):
    """Return a scene with two players, Ann and Bob, who have no traits but those in `changes`."""
    roles = {"ann": PLAIN | changes.get("roles", {}).get("ann", {}), "bob": {"name": "Bob"}}
    return Scene("ann,bob", changes | {"roles": roles}, game.info.name)


def sampled(cases, count):
    """Keep a seeded sample for every run, and mark the rest as slow."""
    kept = set(random.Random(0).sample(range(len(cases)), count))
    return [pytest.param(*case, marks=() if number in kept else pytest.mark.slow) for number, case in enumerate(cases)]


def takes(scene, start):
    """Take the first action that starts with these words, and tell whether there was one."""
    found = scene.offers(start)[:1]
    scene.do(*found)
    return bool(found)

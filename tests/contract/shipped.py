"""The games that lichsim ships, and the profile of each in `tests/games/<folder>/profile.py`."""

import importlib
from importlib.metadata import distribution

NAMES = sorted(distribution("lichsim").entry_points.select(group="lichsim.games").names)


def folder_of(name):
    return name.replace("-", "_")


def profile_of(name):
    return importlib.import_module(f"tests.games.{folder_of(name)}.profile")

"""Helpers that the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa

from lichsim import testing
from lichsim.api.diagnostics import Severity
from lichsim.testing.playing import cell_for, first_scenario, play, simulator_for

__all__ = [
    "ROOT",
    "Stepper",
    "cautions_in",
    "cell_for",
    "errors_in",
    "first_scenario",
    "hazards_in",
    "play",
    "python",
    "simulator_for",
]

ROOT = Path(__file__).parents[1]


def errors_in(game, content):
    return [str(diagnostic) for diagnostic in game.diagnostics(content, Severity.ERROR)]


def hazards_in(game, content):
    return [str(diagnostic) for diagnostic in game.diagnostics(content, Severity.HAZARD)]


def cautions_in(game, content):
    return [diagnostic.text for diagnostic in game.diagnostics(content, Severity.CAUTION)]


def python(*arguments, cwd=None, **environment):
    """Run a fresh interpreter with these arguments and extra environment variables, and return the finished process."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600, check=False)


class Stepper(testing.Stepper):
    """A stepper whose scenario is also called `table`, as some of the games' tests call it."""

    table = property(lambda self: self.scenario, lambda self, scenario: setattr(self, "scenario", scenario))


def assert_same_rows(one, other):
    """Compare two tables of games by their values, whichever way each holds its names, lists and counts."""
    rows = [pa.Table.from_pandas(table, preserve_index=False).to_pylist() for table in (one, other)]
    assert (list(one.columns), rows[0]) == (list(other.columns), rows[1])

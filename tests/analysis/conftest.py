"""Fixtures that the tests of analysis share."""

from typing import NamedTuple

import pytest

import lichsim
from tests.analysis.awkward import CONTENT, HERO
from tests.analysis.planted import coverage


class Effort(NamedTuple):
    """How much of a statistical test is run, and how much wider its bounds are for that."""

    divisor: int
    slack: float

    def runs(self, in_full):
        return range(in_full // self.divisor)

    def covers(self, table, truth, least, most):
        """Return whether the share of the intervals that hold the truth is within these bounds."""
        return least - self.slack <= coverage(table, truth) <= most + self.slack


@pytest.fixture(
    params=[pytest.param(Effort(8, 0.07), id="small"), pytest.param(Effort(1, 0), id="full", marks=pytest.mark.slow)]
)
def effort(request):
    """Run a statistical test twice: on a small seeded sample by default, and in full among the slow tests."""
    return request.param


@pytest.fixture(scope="session")
def awkward_run(tmp_path_factory):
    """Play every duo of four heroes, with names that a page, a plot, a terminal or a spreadsheet might obey."""
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "my content.toml").write_text(CONTENT, encoding="utf-8")
    heroes = ["jaina", "thrall", "tirion", HERO]
    return lichsim.run(
        heroes=[[one, other] for number, one in enumerate(heroes) for other in heroes[:number]],
        difficulty="heroic",
        policy="heuristic",
        mistakes=[0, 0.1],
        content=folder / "my content.toml",
        games=60,
        out=folder / "run",
    )

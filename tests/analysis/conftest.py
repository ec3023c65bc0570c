import pytest

import lichsim
from tests.analysis.awkward import CONTENT, HERO


@pytest.fixture(scope="session")
def awkward_run(tmp_path_factory):
    """Every duo of four heroes, with names that a page, a plot, a terminal or a spreadsheet might obey."""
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

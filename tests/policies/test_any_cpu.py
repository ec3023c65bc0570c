"""Vector instructions change the speed, and never a row or a weight."""

import pytest

import lichsim
from lichsim.api.registry import game_names
from tests.support import python

RUN = ("run", "--players", "2,5", "--difficulty", "heroic", "--policy", "heuristic,expert,search:50", "--games", 2)
STEPS = """
import hashlib, sys, lichsim
games, seen = lichsim.env(sys.argv[1], batch=16), hashlib.sha256()
step = games.reset(seed=1)
for _ in range(300):
    step = games.step(step.masks.argmax(axis=1))
    seen.update(step.observations.tobytes())
print(seen.hexdigest())
"""


@pytest.mark.slow
def test_code_for_the_plainest_cpu_gives_the_same_rows_and_weights(tmp_path):
    for name, environment in (("native", {}), ("generic", {"NUMBA_CPU_NAME": "generic"})):
        for command, out in ((RUN, name), (("train", "--games", 1200), f"{name}.npz")):
            finished = python("-m", "lichsim", *command, "--out", tmp_path / out, **environment)
            assert finished.returncode == 0, finished.stderr
    assert lichsim.load(tmp_path / "generic").games.equals(lichsim.load(tmp_path / "native").games)
    assert (tmp_path / "generic.npz").read_bytes() == (tmp_path / "native.npz").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_the_plainest_cpu_gives_the_same_observations(game):
    native, generic = (python("-c", STEPS, game, **own) for own in ({}, {"NUMBA_CPU_NAME": "generic"}))
    assert (native.returncode, generic.returncode) == (0, 0), native.stderr + generic.stderr
    assert native.stdout == generic.stdout

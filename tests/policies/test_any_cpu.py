"""Vector instructions change the speed, and never a row or a weight."""

import pytest

import lichsim
from tests.support import python

RUN = ("run", "--players", "2,5", "--difficulty", "heroic", "--policy", "heuristic,expert,search:50", "--games", 2)


@pytest.mark.slow
def test_code_for_the_plainest_cpu_gives_the_same_rows_and_weights(tmp_path):
    for name, environment in (("native", {}), ("generic", {"NUMBA_CPU_NAME": "generic"})):
        for command, out in ((RUN, name), (("train", "--games", 1200), f"{name}.npz")):
            finished = python("-m", "lichsim", *command, "--out", tmp_path / out, **environment)
            assert finished.returncode == 0, finished.stderr
    assert lichsim.load(tmp_path / "generic").games.equals(lichsim.load(tmp_path / "native").games)
    assert (tmp_path / "generic.npz").read_bytes() == (tmp_path / "native.npz").read_bytes()

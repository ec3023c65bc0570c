"""The first step of docs/add-a-game.md, done in a copy of the source."""

import re
import shutil
import subprocess

import pytest

from tests.support import ROOT, python


@pytest.mark.slow
def test_a_copy_of_tricks_is_a_game_that_passes_the_shared_suite(tmp_path):
    for name in ("sim", "policies", "tests"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    script = re.findall(
        r"```bash\n(.*?)make playthroughs", (ROOT / "docs/add-a-game.md").read_text("utf-8"), re.DOTALL
    )[0]
    subprocess.run(["bash", "-e", "-c", script], cwd=tmp_path, check=True)
    paths = {"cwd": tmp_path, "PYTHONPATH": f"{tmp_path}/sim:{tmp_path}/policies"}
    write = "from tests.contract.playthroughs import *; (ROOT / path_of(GAMES[-1])).write_text(tell(GAMES[-1]))"
    assert python("-c", write, **paths).returncode == 0
    done = python("-m", "pytest", "-q", "tests/contract", "tests/games/duel", "-k", "duel", **paths)
    assert done.returncode == 0, done.stdout[-3000:]
    assert int(re.findall(r"(\d+) passed", done.stdout)[0]) > 30

"""The compile cache never serves old rules, and works wherever lichsim is installed."""

import json
import os
import shutil

import pytest

import lichsim
from tests.contract.shipped import NAMES
from tests.support import ROOT, python

COMPILED_BUT_NOT_HASHED = """
import sys
from numba.core import event
from lichsim.api.policies import policies_for
from lichsim.api.registry import find_game
from lichsim.compiler import code_hash
from tests.support import play

hashed, describe = set(), code_hash._Walk._function
code_hash._Walk._function = lambda walk, own, *rest: hashed.add(own.__code__) or describe(walk, own, *rest)
game = find_game(sys.argv[1])
with event.install_recorder("numba:compile") as seen:
    play(game, policies_for(game)["search"], 1)
compiled = {record.data["dispatcher"].py_func.__code__ for _, record in seen.buffer}
ours = [code for code in compiled - hashed if "/numba/" not in code.co_filename]
print(sorted(code.co_qualname for code in ours if "numba.extending" not in open(code.co_filename).read()))
"""
TRICKS = ("-m", "lichsim", "run", "--game", "tricks", "--policy", "idle", "--games", "300", "--format", "json")


@pytest.mark.slow
def test_a_first_run_has_a_helper_compile_its_policy(tmp_path):
    script = """
import lichsim
from numba.core import event
with event.install_recorder("numba:compile") as seen:
    lichsim.run(heroes="jaina,thrall", policy="heuristic", games=1, jobs=2)
print({record.data["dispatcher"].py_func.__module__.split(".")[0] for _, record in seen.buffer} - {"numba"})
"""
    assert python("-c", script, LICHSIM_CACHE_DIR=tmp_path).stdout == "{'lichsim'}\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_cache_key_covers_every_function_that_is_compiled(name, tmp_path):
    done = python("-c", COMPILED_BUT_NOT_HASHED, name, cwd=ROOT, LICHSIM_CACHE_DIR=tmp_path)
    assert done.stdout == "[]\n", done.stderr


@pytest.fixture
def installed_copy(tmp_path):
    """Return a copy of the package, and a function that runs Tricks from it and returns the summary and stderr."""
    package = shutil.copytree(
        lichsim.__path__[0], tmp_path / "site" / "lichsim", ignore=shutil.ignore_patterns("__pycache__")
    )

    def run(name, **environment):
        environment = {
            "PYTHONPATH": f"{package.parent}{os.pathsep}{ROOT / 'policies'}",
            "LICHSIM_CACHE_DIR": tmp_path / "cache",
        } | environment
        finished = python(*TRICKS, "--out", tmp_path / name, PYTHONDONTWRITEBYTECODE=1, **environment)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)[0], finished.stderr

    return package, run


def test_the_next_process_plays_an_edited_rule(installed_copy):
    package, run = installed_copy
    before, stderr = run("before")
    assert "Compiling the rules of Tricks" in stderr
    assert before["wins"] > 50

    # A callee in another file, which numba alone would not notice. Now every card dealt is the lowest left.
    decks = package / "engine" / "decks.py"
    decks.write_text(decks.read_text().replace("position = random_below(stream, bag.total)", "position = 0"))
    after, stderr = run("after")
    assert "Compiling" in stderr
    assert after["draws"] == 0 != before["draws"]


@pytest.mark.slow
def test_a_read_only_install_and_an_unusable_cache_folder_work(installed_copy, tmp_path):
    package, run = installed_copy
    files = sorted(package.rglob("*"))
    for path in [package, *files]:
        path.chmod(0o555)
    blocked = tmp_path / "a-file"
    blocked.touch()
    elsewhere = {
        "LICHSIM_CACHE_DIR": blocked / "cache",
        "XDG_CACHE_HOME": blocked,
        "HOME": blocked,
        "TMPDIR": tmp_path,
    }
    try:
        first, _ = run("first", **elsewhere)
        second, stderr = run("second", **elsewhere)
    finally:
        for path in [package, *files]:
            path.chmod(0o755)
    assert second == first
    assert "Compiling" not in stderr
    assert sorted(package.rglob("*")) == files

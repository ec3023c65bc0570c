"""The cache never serves old rules, and never makes a second process compile."""

import json
import shutil

import pytest

import lichsim
from lichsim.api.policies import Policy, policies_for
from tests.contract import misbehaving
from tests.contract.profiles import every_game, profile_of
from tests.support import ROOT, play, python

SECOND_PROCESS = """
import json, sys
from numba.core import event
from lichsim.core.policies import Policy, policies_for
from lichsim.games import find_game
from tests.contract import misbehaving
from tests.support import play

game = find_game(sys.argv[1])
with event.install_recorder("numba:compile") as compilations:
    for policy in [*policies_for(game).values(), Policy("last", misbehaving.last)]:
        play(game, policy, 3, **json.loads(sys.argv[2]))
print(len(compilations.buffer))
"""
COMPILED_BUT_NOT_HASHED = """
import sys
from numba.core import event
from lichsim.api.policies import policies_for
from lichsim.api.registry import find_game
from lichsim.compiler import code_hash
from tests.support import play

hashed, describe = set(), code_hash._Walk._function
code_hash._Walk._function = lambda walk, function: hashed.add(function.__code__) or describe(walk, function)
game = find_game(sys.argv[1])
with event.install_recorder("numba:compile") as seen:
    play(game, policies_for(game)["search"], 1)
compiled = {own.data["dispatcher"].py_func.__code__ for _, own in seen.buffer}
ours = [code for code in compiled - hashed if "/numba/" not in code.co_filename]
print(sorted(code.co_qualname for code in ours if "numba.extending" not in open(code.co_filename).read()))
"""
TRICKS = (
    "-m",
    "lichsim",
    "run",
    "--game",
    "tricks",
    "--policy",
    "idle",
    "--games",
    "300",
    "--format",
    "json",
)


@every_game
def test_a_second_process_compiles_nothing(game):
    options = profile_of(game).TABLES[0]
    for policy in [*policies_for(game).values(), Policy("last", misbehaving.last)]:
        play(game, policy, 3, **options)
    second = python("-c", SECOND_PROCESS, game.info.name, json.dumps(options), cwd=ROOT)
    assert (second.stdout, second.stderr) == ("0\n", "")


@pytest.mark.slow
def test_a_first_run_has_a_helper_compile_its_policy(tmp_path):
    script = """
import lichsim
from numba.core import event
with event.install_recorder("numba:compile") as seen:
    lichsim.run(heroes="jaina,thrall", policy="heuristic", games=1, jobs=2)
print({own.data["dispatcher"].py_func.__module__.split(".")[0] for _, own in seen.buffer} - {"numba"})
"""
    assert python("-c", script, LICHSIM_CACHE_DIR=tmp_path).stdout == "{'lichsim'}\n"


@pytest.mark.slow
@every_game
def test_the_cache_key_covers_every_function_that_is_compiled(game, tmp_path):
    done = python("-c", COMPILED_BUT_NOT_HASHED, game.info.name, cwd=ROOT, LICHSIM_CACHE_DIR=tmp_path)
    assert done.stdout == "[]\n", done.stderr


@pytest.fixture
def installed_copy(tmp_path):
    """Runs Tricks from a copy of the package, and returns its wins and what it said."""
    package = shutil.copytree(
        lichsim.__path__[0], tmp_path / "site" / "lichsim", ignore=shutil.ignore_patterns("__pycache__")
    )

    def run(name, **environment):
        environment = {"PYTHONPATH": package.parent, "LICHSIM_CACHE_DIR": tmp_path / "cache"} | environment
        finished = python(*TRICKS, "--out", tmp_path / name, PYTHONDONTWRITEBYTECODE=1, **environment)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)[0], finished.stderr

    return package, run


def test_the_next_process_plays_an_edited_rule(installed_copy):
    package, run = installed_copy
    before, said = run("before")
    assert "Compiling the rules of Tricks" in said
    assert before["wins"] > 50

    # A callee in another file, which numba alone would not notice. Now every card dealt is the lowest left.
    decks = package / "engine" / "decks.py"
    decks.write_text(decks.read_text().replace("position = random_below(stream, bag.total)", "position = 0"))
    after, said = run("after")
    assert "Compiling" in said
    assert after["draws"] == 0 != before["draws"]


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
        second, said = run("second", **elsewhere)
    finally:
        for path in [package, *files]:
            path.chmod(0o755)
    assert second == first
    assert "Compiling" not in said
    assert sorted(package.rglob("*")) == files

"""The cache never serves old rules, and never makes a second process compile."""

import ast
import dataclasses
import inspect
import json
import shutil
import sys
from pathlib import Path

import pytest

import lichsim
from lichsim.api.policies import Policy, policies_for
from lichsim.compiler.cache import hash_sources, sources_around
from lichsim_policies.lich_king.expert.training import self_play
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


@every_game
def test_every_source_file_of_a_game_is_in_its_cache_key(game, tmp_path):
    copy = shutil.copytree(game.engine.folder, tmp_path / "game")
    hashes = {hash_sources([copy])}
    files = list(copy.rglob("*.py"))
    for file in files:
        file.write_text(file.read_text() + "\n")
        hashes.add(hash_sources([copy]))
    assert len(hashes) == len(files) + 1
    assert game.engine.set_up.py_func.__code__.co_filename.startswith(str(game.engine.folder))


def our_files_behind(files):
    """Return these files, and all of ours that they import when loaded, however indirectly."""
    found = list(files)
    for file in found:
        names = []
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        modules = (sys.modules[name] for name in names if name.startswith("lichsim") and name in sys.modules)
        found += {Path(module.__file__) for module in modules if not hasattr(module, "__path__")} - set(found)
    return set(found)


@every_game
def test_every_module_that_a_policy_can_compile_in_is_in_its_cache_key(game, monkeypatch):
    hashed = set()
    monkeypatch.setattr("lichsim.api.policies.hash_sources", lambda files: hashed.update(files) or "")
    engine = {*(Path(lichsim.__path__[0]) / "core").rglob("*.py"), *game.engine.folder.rglob("*.py")}
    for policy in policies_for(game).values():
        hashed.clear()
        guide = policy.calls and dataclasses.replace(policy.calls)
        assert dataclasses.replace(policy, calls=guide).source_hash == ""
        functions = [function for own in (policy, guide) if own for function in (own.choose, own.judge) if function]
        assert our_files_behind({Path(inspect.getfile(function)) for function in functions}) <= hashed | engine


def test_every_module_that_self_play_can_compile_in_is_in_its_cache_key():
    file = Path(self_play.__file__)
    assert {own for own in our_files_behind([file]) if "lichsim_policies" in own.parts} <= set(sources_around(file))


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
    decks = package / "core" / "decks.py"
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

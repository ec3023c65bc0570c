"""A folder can be extended whenever the same games would be played, and only then."""

import dataclasses
import shutil

import pandas as pd
import pytest

import lichsim
from lichsim.api import policies
from lichsim.api.registry import find_game
from lichsim.store.manifest import read_manifest
from tests.support import ROOT, assert_same_rows, python

TRICKS = {"game": "tricks", "players": [2, 3]}


@pytest.fixture
def change_policy(own_registry):
    """Replaces fields of Tricks' heuristic, as an edit or a new release would."""

    def change(**fields):
        policies.add_policy(dataclasses.replace(policies.find_policy("heuristic", find_game("tricks")), **fields))

    return change


def always_the_first(state, rules, legal, count, context):
    return 0


def also_the_first(state, rules, legal, count, context):
    return count - count


def test_other_code_that_plays_the_same_games_extends_the_folder(change_policy, tmp_path, caplog):
    change_policy(choose=always_the_first)
    lichsim.run(**TRICKS, games=300, out=tmp_path)
    change_policy(choose=also_the_first)
    extended = lichsim.run(**TRICKS, games=500, out=tmp_path)
    assert "400 stored games played again came out the same" in caplog.text
    pd.testing.assert_frame_equal(extended.games, lichsim.run(**TRICKS, games=500).games)
    pd.testing.assert_frame_equal(lichsim.load(tmp_path).games, extended.games)


def test_code_that_plays_other_games_is_refused_and_nothing_is_lost(change_policy, tmp_path):
    before = lichsim.run(**TRICKS, games=50, out=tmp_path).games
    change_policy(choose=always_the_first)
    with pytest.raises(lichsim.InputError, match=r"holds games that now go differently, such as game \d+ of a\+b"):
        lichsim.run(**TRICKS, games=100, out=tmp_path)
    pd.testing.assert_frame_equal(lichsim.load(tmp_path).games, before)


def test_other_weights_are_refused_though_no_probe_would_show_them(change_policy, tmp_path):
    lichsim.run(**TRICKS, games=5, out=tmp_path)
    change_policy(parameters=lambda content, scenario: [1])
    with pytest.raises(lichsim.InputError, match="another version of a policy"):
        lichsim.run(**TRICKS, games=10, out=tmp_path)


def test_an_edited_policy_of_a_users_own_is_refused_without_playing_a_game_twice(tmp_path):
    file, out = tmp_path / "mine.py", tmp_path / "out"
    file.write_text("import lichsim\n@lichsim.policy\ndef mine(view, actions): return 0\n")
    lichsim.run(**TRICKS, policy=file, games=5, out=out)
    file.write_text(file.read_text() + "# A comment.\n")
    assert len(lichsim.run(**TRICKS, policy=file, games=6, out=out).games) == 12
    file.write_text(file.read_text().replace("return 0", "return 1 if view.turn > 99 else 0"))
    with pytest.raises(lichsim.InputError, match="another version of a policy"):
        lichsim.run(**TRICKS, policy=file, games=10, out=out)


def test_confirming_an_assumed_value_changes_no_game(tmp_path):
    request = {"heroes": "jaina,thrall", "policy": "random", "out": tmp_path}
    lichsim.run(**request, games=5)
    confirmed = {"heroes.thrall.abilities.chain-lightning.standing": "yours"}
    assert len(lichsim.run(**request, games=9, set=confirmed).games) == 9
    assert not any("Chain Lightning" in name for name in read_manifest(tmp_path).assumptions)
    with pytest.raises(lichsim.InputError, match=r"another content \(heroes.thrall.health"):
        lichsim.run(**request, games=9, set={"heroes.thrall.health": 9})


def test_a_folder_from_an_earlier_release_is_extended(tmp_path):
    folder = shutil.copytree(ROOT / "tests/store/pandemic", tmp_path / "old")
    stored, old = read_manifest(folder), lichsim.load(folder).games
    games = lichsim.run(**stored.experiment | {"games": stored.games + 2}, out=folder).games
    assert len(games) == len(old) + 2 * len(stored.cells)
    assert_same_rows(games[games["game_index"] < stored.games].reset_index(drop=True), old)


def test_edits_that_change_no_compiled_code_need_neither_probes_nor_compiling(tmp_path):
    package = shutil.copytree(lichsim.__path__[0], tmp_path / "site" / "lichsim")

    def run(games):
        command = ("-m", "lichsim", "run", "--game", "tricks", "--games", games)
        return python(*command, cwd=tmp_path, PYTHONPATH=package.parent).stderr

    run(10)
    for name in ("content/spreadsheets.py", "engine/decks.py", "engine/loop.py"):
        (package / name).write_text("# A new comment.\n" + (package / name).read_text() + "\nUNUSED = 1\n")
    said = run(20)
    assert ("already holds 10" in said, "Compiling" in said, "played again" in said) == (True, False, False), said


def test_an_edit_to_a_games_set_up_never_gets_the_old_results(cli, monkeypatch, tmp_path):
    """The set-up is not compiled, so only the probes can tell."""
    game = find_game("tricks")
    build_rules = game.build_rules

    def with_smaller_hands(content, scenario):
        return build_rules(content.model_copy(update={"hand": 3}), scenario)

    assert cli("run", "--game", "tricks", "--games", 20)[0] == 0
    monkeypatch.setitem(vars(game), "build_rules", with_smaller_hands)
    assert cli("run", "--game", "tricks", "--games", 20)[0] == 0
    assert [set(lichsim.load(folder).games["turns"]) for folder in sorted(tmp_path.glob("results/*"))] == [{6}, {3}]

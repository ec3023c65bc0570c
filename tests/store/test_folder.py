"""The result folder: its shape, and that nothing in it is overwritten or mixed."""

import dataclasses
import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

import lichsim
from lichsim.api.registry import find_game
from tests.support import assert_same_rows

REQUEST = {"game": "tricks", "players": "2,3", "games": 50}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 20)
    return lichsim.run(**REQUEST, out=tmp_path / "my run").folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def parts_of(folder):
    return sorted((folder / "games").iterdir())


def test_pandas_reads_the_games_as_they_are(folder):
    assert_same_rows(pd.read_parquet(folder / "games"), lichsim.run(**REQUEST).games)


def test_all_loss_two_player_and_five_player_parts_share_the_declared_schema(tmp_path, monkeypatch):
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 10)
    lineups = ["thrall,jaina", "thrall,jaina,tirion,varian,liadrin"]
    lichsim.run(heroes=lineups, policy="idle,heuristic", difficulty="beginner", games=10, out=tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    schemas = [pq.read_schema(part) for part in parts_of(tmp_path)]
    assert len(schemas) >= 4
    for schema in schemas:
        assert {field.name: str(field.type).replace("element", "item") for field in schema} == manifest["columns"]
    assert (manifest["format"], manifest["seed"], manifest["content"]["heroes"]["jaina"]["health"]) == (
        1,
        0,
        6,
    )
    assert manifest["policy_hashes"].keys() == {"idle", "heuristic"}


def test_a_manifests_experiment_runs_again_as_it_stands(folder):
    experiment = json.loads((folder / "manifest.json").read_text())["experiment"]
    pd.testing.assert_frame_equal(lichsim.run(**experiment).games, lichsim.load(folder).games)


def test_the_same_run_again_changes_nothing(folder):
    before = contents(folder)
    assert len(lichsim.run(**REQUEST, out=folder).games) == 100
    assert contents(folder) == before


def test_the_same_run_again_plays_what_is_missing(folder, monkeypatch, caplog):
    whole = lichsim.load(folder).games
    for part in parts_of(folder)[0::2]:
        part.unlink()
    (folder / ".unfinished").write_bytes(b"half a part")
    assert len(lichsim.load(folder).games) < 100
    assert "is partial" in caplog.text
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 1000)
    pd.testing.assert_frame_equal(lichsim.run(**REQUEST, out=folder).games, whole)
    stored, order = pd.read_parquet(folder / "games"), {"by": ["cell", "game_index"], "ignore_index": True}
    assert_same_rows(stored.sort_values(**order), whole.sort_values(**order))


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"seed": 1}, r"another seed \(0 there, 1 here\)"),
        ({"games": 49}, "another number of games"),
        ({"precision": 0.1}, r"another precision \(none there, 0.1 here\)"),
        ({"policy": "idle"}, r"another list of cells \(a\+b/2p/heuristic is only there\)"),
        ({"seating": "fixed"}, r"another set-up \(seating: random there, fixed here\)"),
        ({"set": "hand=5"}, r"another content \(hand: 6 there, 5 here\)"),
        ({"game": "lich-king"}, "another game"),
    ],
)
def test_another_run_is_refused_and_the_difference_named(folder, change, difference):
    before = contents(folder)
    with pytest.raises(lichsim.InputError, match=difference):
        lichsim.run(**REQUEST | change, out=folder)
    assert contents(folder) == before


def test_other_rules_and_an_edited_policy_are_refused_by_name(folder, tmp_path, monkeypatch):
    policy = tmp_path / "mine.py"
    policy.write_text("import lichsim\n@lichsim.policy\ndef mine(view, actions):\n    return 0")
    own = REQUEST | {"policy": policy, "games": 2, "out": tmp_path / "own"}
    lichsim.run(**own)
    policy.write_text(policy.read_text().replace("0", "1"))
    with pytest.raises(lichsim.InputError, match=r"version of a policy \(mine has changed\)"):
        lichsim.run(**own)
    game = find_game("tricks")
    monkeypatch.setitem(vars(game), "info", dataclasses.replace(game.info, rules_version=2))
    with pytest.raises(lichsim.InputError, match=r"another rules version \(1 there, 2 here\)"):
        lichsim.run(**REQUEST, out=folder)


@pytest.mark.parametrize("extent", [{}, {"precision": 0.04}])
def test_more_games_extend_a_run_and_only_the_new_ones_are_played(tmp_path, extent):
    lichsim.run(**REQUEST | extent, out=tmp_path)
    before = {path: data for path, data in contents(tmp_path).items() if path.suffix == ".parquet"}
    lichsim.run(**REQUEST | extent | {"games": 1000}, out=tmp_path)
    assert before.items() < contents(tmp_path).items()
    pd.testing.assert_frame_equal(lichsim.load(tmp_path).games, lichsim.run(**REQUEST | extent | {"games": 1000}).games)


def test_with_no_folder_named_more_games_extend_and_fewer_start_anew(cli, tmp_path):
    for games, folders, held in ((20, 1, None), (50, 1, 20), (30, 2, None), (60, 2, 50)):
        err = cli("run", "--game", "tricks", "--games", games)[2]
        assert len(list((tmp_path / "results").iterdir())) == folders
        assert f"already holds {held} " in err if held else "already" not in err


@pytest.mark.parametrize("kept", [0, 200, -1])
def test_a_half_written_part_is_named_set_aside_and_played_again(folder, caplog, kept):
    whole, part = lichsim.load(folder).games, parts_of(folder)[1]
    part.write_bytes(half := part.read_bytes()[:kept])
    lichsim.run(**REQUEST, out=folder)
    pd.testing.assert_frame_equal(lichsim.load(folder).games, whole)
    assert (part.name in caplog.text, [path.read_bytes() for path in (folder / "damaged").iterdir()]) == (True, [half])


@pytest.mark.parametrize(("old", "new"), [(b"decisions", b"decisiont"), (b", 20]]", b", 29]]")])
def test_damage_to_a_footer_is_found_and_repaired_too(folder, old, new):
    whole, part = lichsim.load(folder).games, parts_of(folder)[0]
    data = part.read_bytes()
    assert old in data
    part.write_bytes(data.replace(old, new))
    with pytest.raises(lichsim.InputError, match="is damaged"):
        lichsim.load(folder)
    pd.testing.assert_frame_equal(lichsim.run(**REQUEST, out=folder).games, whole)


def test_a_run_that_asked_for_too_many_can_settle_for_those_it_has(folder, caplog):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"games": 10**8}))
    lichsim.run(**REQUEST, out=folder)
    assert (len(lichsim.load(folder).games), "is partial" in caplog.text) == (100, False)


def test_a_change_deep_in_a_policys_late_imports_is_refused(tmp_path):
    (tmp_path / "late_pack").mkdir()
    (tmp_path / "late_pack" / "__init__.py").touch()
    (tmp_path / "late_pack" / "first.py").write_text("from .deep import PICK")
    (tmp_path / "late_pack" / "deep.py").write_text("PICK = 0")
    code = "import lichsim\n@lichsim.policy\ndef mine(v, a):\n    from late_pack import first\n    return first.PICK"
    (tmp_path / "mine.py").write_text(code)
    own = REQUEST | {"policy": tmp_path / "mine.py", "games": 2, "out": tmp_path / "own"}
    lichsim.run(**own)
    (tmp_path / "late_pack" / "deep.py").write_text("PICK = 1")
    with pytest.raises(lichsim.InputError, match="mine has changed"):
        lichsim.run(**own)


def test_a_foreign_part_stops_a_run_too_and_stays_where_it_is(folder):
    pd.DataFrame({"won": [True]}).to_parquet(parts_of(folder)[0])
    before = contents(folder)
    with pytest.raises(lichsim.InputError, match="is not a part of this run"):
        lichsim.run(**REQUEST | {"games": 60}, out=folder)
    assert contents(folder) == before


def test_opening_and_analysing_a_folder_runs_no_code_from_it(tmp_path, cli):
    code = (
        "import pathlib, lichsim\npathlib.Path('ran').touch()\n@lichsim.policy\ndef mine(view, actions):\n    return 0"
    )
    (tmp_path / "mine.py").write_text(code)
    cli("run", "--game", "tricks", "--policy", "mine.py,idle", "--games", 20, "--out", "theirs")
    (tmp_path / "ran").unlink()
    for name in ("mine.py", "sitecustomize.py", "games/_hook.py"):
        (tmp_path / "theirs" / name).write_text(code)
    commands = (["summary"], ["compare", "--by", "policy"], ["report"], ["replay", "--cell", "mine"])
    assert [cli(command, "theirs", *flags)[0] for command, *flags in commands] == [0, 0, 0, 2]
    assert not (tmp_path / "ran").exists()


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    with pytest.raises(lichsim.InputError, match="not empty"):
        lichsim.run(**REQUEST, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_what_operating_systems_leave_in_folders_is_ignored(tmp_path):
    clutter = ["Thumbs.db", "thumbs.db", "desktop.ini", "Desktop.ini", ".DS_Store", "._part-0-0.parquet", "Icon\r"]
    clutter += ["ehthumbs.db", "part-0-0.parquet:Zone.Identifier"]

    def litter(folder):
        (folder / "@eaDir").mkdir(exist_ok=True)
        for name in clutter:
            (folder / name).write_bytes(b"not ours")

    litter(tmp_path)
    games = lichsim.run(**REQUEST, out=tmp_path).games
    litter(tmp_path / "games")
    pd.testing.assert_frame_equal(lichsim.load(tmp_path).games, games)
    assert len(lichsim.run(**REQUEST | {"games": 60}, out=tmp_path).games) == 120
    assert all((folder / name).exists() for folder in (tmp_path, tmp_path / "games") for name in clutter)


def test_a_folder_in_use_is_refused(folder):
    with FileLock(folder / ".lock"), pytest.raises(lichsim.InputError, match="another run is writing"):
        lichsim.run(**REQUEST, out=folder)


@pytest.mark.parametrize("fault", ["foreign", "copied", "truncated", "corrupted", "of another run"])
def test_a_part_that_does_not_belong_is_named(folder, tmp_path, fault):
    part = culprit = parts_of(folder)[1]
    data = part.read_bytes()
    if fault == "foreign":
        pd.DataFrame({"won": [True]}).to_parquet(culprit := part.with_name("mine.parquet"))
    elif fault == "copied":
        shutil.copy(part, culprit := part.with_name("copy.parquet"))
    elif fault == "truncated":
        part.write_bytes(data[:200])
    elif fault == "corrupted":
        part.write_bytes(data[:20] + bytes(200) + data[220:])
    else:
        shutil.copy(
            parts_of(lichsim.run(**REQUEST, seed=1, out=tmp_path / "other").folder)[0],
            culprit := parts_of(folder)[0],
        )
    with pytest.raises(lichsim.InputError, match=culprit.name):
        lichsim.load(folder).summary()


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 99}', "Upgrade")])
def test_an_unreadable_manifest_is_explained(folder, text, message):
    (folder / "manifest.json").write_text(text)
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.load(folder)


def test_a_stored_folder_of_format_1_opens_whole():
    """Never regenerate this folder: it stands for those that users already have."""
    results = lichsim.load(Path(__file__).with_name("format-1"))
    assert results.games.shape == (
        40,
        len(json.loads((results.folder / "manifest.json").read_text())["columns"]),
    )
    assert list(results.summary("policy")["games"]) == [20, 20]
    assert results.summary("policy")["wins"].iloc[1] == 0 < results.summary("policy")["wins"].iloc[0]


def test_a_stored_card_game_folder_opens():
    """Never write this folder again: it stands for users' own."""
    results = lichsim.load(Path(__file__).with_name("wow-tcg"))
    assert results.table("cards")[["name", "games"]].to_numpy().tolist() == [["Vanquish", 4]]
    with pytest.raises(lichsim.InputError, match="rules version 1"):
        lichsim.replay(results, "blank-vanquish", index=3)


def test_a_stored_adventure_folder_opens_and_replays():
    """Never write this folder again: it stands for users' own."""
    results = lichsim.load(Path(__file__).with_name("wow-adventure"))
    assert results.table("characters")["games"].tolist() == [4, 4]
    assert set(results.games["content"]) == {"stand-in"}
    assert "This matches the stored row" in lichsim.replay(results, index=3)


@pytest.mark.parametrize("game", ["pandemic", "pandemic-legacy"])
def test_a_stored_pandemic_folder_opens_and_replays_unless_the_rules_changed(game):
    """Never write these folders again: they stand for users' own."""
    results = lichsim.load(Path(__file__).with_name(game))
    assert results.summary()[["games", "wins"]].to_numpy().tolist() == [[3, 0]]
    assert results.table("outbreaks")["turn"].max() == results.games["turns"].max()
    if game == "pandemic":
        assert "This matches the stored row" in lichsim.replay(results, index=2)
    else:
        with pytest.raises(lichsim.InputError, match="under rules version 1"):
            lichsim.replay(results, index=2)

import json

import pyarrow.parquet as pq
import pytest

import lichsim
from lichsim.games.lich_king.game import GAME
from lichsim.store.parts import encode_part
from lichsim_policies import weight_sets
from lichsim_policies.lich_king.heuristic.weights import SETS


@pytest.fixture
def results(tmp_path):
    return lichsim.run(
        heroes=["thrall,jaina", "thrall,jaina,tirion"],
        difficulty="normal,mythic",
        policy="heuristic",
        games=12,
        out=tmp_path / "run",
    )


def test_a_replay_tells_dice_cards_and_each_point_of_despair(results):
    lost = results.games.query("outcome == 'loss'").iloc[0]
    story = lichsim.replay(results.folder, lost["cell"], lost["game_index"])
    assert all(words in story for words in ("Dice: [", " draws ", "Scourge card: ", "to 7 of 7, for "))
    assert story.count("for an overrun") == lost["despair_overrun"]
    ends = [int(line.split(" at ")[1].split()[0]) for line in story.splitlines() if "The turn ends" in line]
    assert ends == list(lost["despair_by_turn"][:-1])


def test_a_cell_is_found_by_enough_of_its_words(results):
    assert "cell jaina+thrall/2p/mythic/heuristic" in lichsim.replay(results, "2p myth")
    assert "cell jaina+thrall+tirion/3p/normal/heuristic" in lichsim.replay(results, "Tirion, Normal")


@pytest.mark.parametrize(
    ("cell", "index", "message"),
    [
        (None, 0, "4 cells fit"),
        ("mythic", 0, "2 cells fit"),
        ("varian", 0, "no cell fits"),
        ("2p mythic", 12, "from 0 to 11"),
    ],
)
def test_a_game_that_is_not_there_is_refused(results, cell, index, message):
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.replay(results, cell, index)


def test_a_row_that_the_replay_contradicts_is_reported(results):
    part = sorted((results.folder / "games").iterdir())[0]
    table, label = pq.read_table(part), json.loads(pq.read_metadata(part).metadata[b"lichsim"])
    forged = table.set_column(table.column_names.index("turns"), "turns", [[99] * len(table)]).cast(table.schema)
    part.write_bytes(encode_part(label["run"], label["spans"], forged).source)
    assert label["spans"][0][:2] == [0, 0]
    with pytest.raises(lichsim.RunError, match="turns was 99"):
        lichsim.replay(results.folder, "2p normal")


def test_other_rules_are_named(results, monkeypatch):
    monkeypatch.setitem(vars(GAME.info), "rules_version", GAME.info.rules_version + 1)
    with pytest.raises(lichsim.InputError, match="played under rules version"):
        lichsim.replay(results, "2p normal")


def test_a_changed_policy_is_named(results, monkeypatch):
    changed = {"normal": weight_sets.shipped_sets(SETS)["normal"] | {"advance": 0}}
    monkeypatch.setattr(weight_sets, "shipped_sets", lambda kind: changed)
    with pytest.raises(lichsim.RunError, match="The policy heuristic has changed"):
        lichsim.replay(results, "2p normal")


def test_a_race_names_its_winner_and_no_loss():
    results = lichsim.run(game="tricks", games=60, jobs=1)
    games = results.games.drop_duplicates("outcome").set_index("outcome")
    assert set(games.index) == {"win", "loss", "draw"}
    for outcome, row in games.iterrows():
        ending = "draw" if outcome == "draw" else f"won by {row['winner']}"
        last_line = lichsim.replay(results, row["cell"], row["game_index"]).splitlines()[-1]
        assert last_line == f"Outcome: {ending} in turn {row['turns']}. This matches the stored row."


def test_a_capped_game_is_told_as_unfinished():
    results = lichsim.run(game="wow-adventure", characters="mage,warrior", policy="idle", games=1, jobs=1)
    ending = "capped in turn 1000, unfinished and neither won nor lost"
    assert f"\nOutcome: {ending}. " in lichsim.replay(results)
    assert any(f"The end: {ending}" in text.get_text() for text in lichsim.board(results).texts)

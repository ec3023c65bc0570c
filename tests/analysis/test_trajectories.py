"""Curves, endings, causes and picks."""

import numpy as np
import pandas as pd
import pytest

import lichsim
from lichsim.analysis.picks import pick_game
from tests.analysis.planted import cell, coverage, games_sharing_luck, planted

REQUEST = {"heroes": ["thrall,jaina", "tirion,varian"], "difficulty": "heroic", "policy": "heuristic", "games": 300}


@pytest.fixture(scope="module")
def results():
    return lichsim.run(**REQUEST)


def test_finished_games_carry_forward_so_the_curve_never_falls():
    results = planted([cell([0, 0, 1], track=[[3, 7], [2, 7], [0, 0, 1, 1]])])
    curves = results.table("despair").set_index("outcome")
    assert list(curves.loc["all", "median"]) == [2, 7, 7, 7]
    assert list(curves.loc["all", "playing"]) == pytest.approx([1, 1 / 3, 1 / 3, 0])
    assert list(curves.loc["win", "mean"]) == [0, 0, 1, 1]


def test_curves_weight_cells_equally():
    results = planted([cell([1], "ab", track=[[0]]), cell([1] * 9, "ac", track=[[4]] * 9)])
    assert set(results.table("despair")["mean"]) == {2}


def test_curves_agree_with_numpy_on_real_games(results):
    games, curves = results.games, results.table("despair")
    padded = np.array([np.pad(row, (0, games["turns"].max() - len(row)), "edge") for row in games["despair_by_turn"]])
    for outcome, chosen in (("all", padded), ("win", padded[games["won"]]), ("loss", padded[~games["won"]])):
        rows = curves[curves["outcome"] == outcome]
        expected = np.quantile(chosen, [0.1, 0.25, 0.5, 0.75, 0.9], axis=0, method="inverted_cdf")
        assert (expected == rows[["p10", "p25", "median", "p75", "p90"]].to_numpy().T).all()
        assert list(rows["mean"]) == pytest.approx(chosen.mean(axis=0))
        assert set(rows["games"]) == {len(chosen)}


def test_endings_and_causes_agree_with_the_games(results):
    games, endings, causes = results.games, results.table("endings"), results.table("causes")
    by_turn = [(games["won"] & (games["turns"] <= turn)).mean() for turn in endings["turn"]]
    assert list(endings["share_won"]) == pytest.approx(by_turn)
    assert endings["share_won"].iloc[-1] == pytest.approx(results.summary("policy")["win_rate"].item())
    lost = causes[causes["outcome"] == "loss"].set_index("cause")
    assert (lost["mean"].sum(), lost["share"].sum()) == pytest.approx((7, 1))
    assert lost.loc["hero defeat", "mean"] == pytest.approx(games.loc[~games["won"], "despair_hero_defeat"].mean())


def test_narrow_wins_and_comebacks():
    tracks = [[0, 0, 6], [0, 4, 5], [0, 3, 5, 5], [4, 6, 7]]
    table = planted([cell([1, 1, 1, 0], track=tracks)]).table("finishes")
    assert table[["finish", "wins", "count"]].to_numpy().tolist() == [["narrow", 3, 1], ["comeback", 3, 1]]


def test_the_interval_of_a_share_of_wins_covers():
    rng, cells = np.random.default_rng(0), []
    for run in range(400):
        track = np.where(rng.random((200, 1)) < 0.25, 6, 0).tolist()
        for lineup, won in zip(["ab", "ac", "bc"], games_sharing_luck(rng, [0.3, 0.5, 0.7], 200), strict=True):
            cells.append(cell(won, lineup, variant=str(run), track=track))
    assert 0.93 <= coverage(planted(cells).table("finishes"), 0.25) <= 0.975


def test_no_answer_depends_on_how_games_fall_into_parts_and_blocks(monkeypatch):
    request = REQUEST | {"heroes": None, "players": 2, "games": 150}
    kinds = ["lineups", "heroes", "synergy", "despair", "finishes", "endings", "causes", "quests"]

    def answers():
        results = lichsim.run(**request)
        return [*map(results.table, kinds), results.summary("quests"), results.compare("lineup")]

    whole = answers()
    monkeypatch.setattr("lichsim.execution.dispatch.MOST_GAMES_A_CHUNK", 70)
    monkeypatch.setattr("lichsim.analysis.statistics.series._GAMES_A_BLOCK", 1)
    for one, other in zip(whole, answers(), strict=True):
        pd.testing.assert_frame_equal(one, other)


TRACKS = [[0, 1, 2], [0, 5, 6], [6, 6, 6, 6], [7], [0, 1, 2], [0, 0, 3], [3, 7], [1, 7]]


@pytest.mark.parametrize(
    ("won", "pick", "index"),
    [
        ([1, 1, 1, 0, 1, 1, 0, 0], "closest", 2),
        ([1, 1, 1, 0, 1, 1, 0, 0], "Typical", 0),
        ([1, 1, 1, 0, 1, 1, 0, 0], "fastest_loss", 3),
        ([0] * 8, "closest", 6),
    ],
)
def test_picks(won, pick, index):
    results = planted([cell(won, track=TRACKS, progress=[0, 0, 0, 0, 0, 0, 3, 1])])
    assert pick_game(results._dataset, pick) == (0, index)


def test_a_pick_is_replayed_from_all_the_cells_that_fit(results):
    games = results.games
    assert f"loss in turn {games.loc[~games['won'], 'turns'].min()}." in lichsim.replay(results, pick="fastest-loss")
    story = lichsim.replay(results, "varian", pick="closest")
    assert ("tirion+varian" in story, "despair at 6 of 7" in story, "Outcome: win" in story) == (True, True, True)
    with pytest.raises(lichsim.InputError, match="Give one"):
        lichsim.replay(results, "varian", 3, pick="closest")
    with pytest.raises(lichsim.InputError, match="none of these games was lost"):
        pick_game(planted([cell([1], track=[[0]], progress=[4])])._dataset, "fastest-loss")

import numpy as np
import pytest
from scipy.stats import binomtest
from statsmodels.regression.linear_model import OLS

import lichsim
from tests.analysis.planted import cell, games_sharing_luck, planted


def pooled(won):
    """Return the summary of one pool of cells, given who won by cell and game index."""
    return planted(cell(row, difficulty=str(number)) for number, row in enumerate(won)).summary("policy").iloc[0]


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 50), (17, 50), (50, 50), (3, 7500)])
def test_one_cell_gets_the_wilson_interval(wins, games):
    row = pooled([np.arange(games) < wins])
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((expected.low, expected.high))
    assert row["ci_low"] <= row["win_rate"] <= row["ci_high"]


def test_a_pool_weights_cells_equally():
    row = pooled([np.ones(10, bool), np.zeros(990, bool)])
    assert (row["win_rate"], row["wins"], row["games"]) == (0.5, 10, 1000)


def test_copies_of_one_cell_are_no_more_certain_than_the_cell():
    won = np.random.default_rng(0).random(2000) < 0.3
    one, copies = pooled([won]), pooled([won] * 20)
    assert (copies["ci_low"], copies["ci_high"]) == pytest.approx((one["ci_low"], one["ci_high"]), abs=1e-4)


def test_a_pool_with_no_wins_has_a_positive_upper_bound():
    row = pooled(np.zeros((5, 100), bool))
    assert row["ci_low"] == 0
    assert row["ci_high"] == pytest.approx(binomtest(0, 100).proportion_ci(method="wilson").high)


@pytest.mark.parametrize("shared_luck", [0, 0.7])
@pytest.mark.parametrize("rates", [[0.2, 0.5, 0.6, 0.9], [0.01, 0.02, 0.03, 0.04]])
def test_pooled_intervals_cover_the_truth_95_percent_of_the_time(rates, shared_luck, effort):
    rng = np.random.default_rng(1)
    results = planted(
        cell(won, difficulty=str(number), variant=str(run))
        for run in effort.runs(1500)
        for number, won in enumerate(games_sharing_luck(rng, rates, 200, shared_luck))
    )
    assert effort.covers(results.summary("variant"), np.mean(rates), 0.935, 0.97)


def test_a_pooled_interval_agrees_with_statsmodels():
    won = games_sharing_luck(np.random.default_rng(2), [0.3, 0.5, 0.6], 5000)
    index = np.tile(np.arange(5000), 3)
    fit = OLS(won.ravel() * 1.0, np.ones(won.size)).fit(cov_type="cluster", cov_kwds={"groups": index})
    row = pooled(won)
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(fit.conf_int()[0], abs=5e-5)


@pytest.fixture(scope="module")
def results():
    return lichsim.run(heroes=["thrall,jaina", "tirion,varian"], difficulty="all", policy="heuristic", games=60)


def test_the_summary_has_one_row_a_cell_and_agrees_with_the_games(results):
    summary = results.summary()
    counts = ["games", "wins", "draws", "capped", "win_rate", "ci_low", "ci_high"]
    assert list(summary.columns) == [
        "cell",
        "lineup",
        "players",
        "difficulty",
        "policy",
        "mistakes",
        "variant",
        *counts,
    ]
    assert list(summary["wins"]) == list(results.games.groupby("cell", sort=False)["won"].sum())


def test_groups_keep_the_games_order_of_difficulties(results):
    assert list(results.summary("Difficulty")["difficulty"]) == ["beginner", "normal", "heroic", "mythic"]


@pytest.mark.parametrize("column", ["policy", "variant"])
def test_policies_and_variants_are_never_pooled(column):
    cells = [cell([won] * 9, lineup, **{column: name}) for lineup in ("ab", "ac") for name, won in (("x", 1), ("y", 0))]
    found = planted(cells).summary("difficulty")
    assert found[["difficulty", column, "win_rate"]].to_numpy().tolist() == [["normal", "x", 1], ["normal", "y", 0]]
    assert list(planted(cells).summary("cell").columns[:2]) == ["cell", "games"]


def test_any_plain_column_can_group(results):
    summary = results.summary(["lineup", "quests"])
    assert summary["games"].sum() == 480
    assert summary["wins"].sum() == results.games["won"].sum()
    with pytest.raises(lichsim.InputError, match="unknown column to group by 'despair_by_turn'"):
        results.summary("despair_by_turn")


def test_draws_are_counted_and_have_a_group_of_no_winner():
    results = lichsim.run(game="tricks", games=500)
    by_winner = results.summary("winner")
    assert list(by_winner["winner"].isna()) == [False, False, True]
    assert by_winner["games"].iloc[2] == results.summary()["draws"].item() > 0


def test_where_takes_names_as_people_write_them(results):
    chosen = results.where(Lineup="Thrall, jai", difficulty=["myth", "Beginner"], players="2")
    assert list(chosen.summary()["cell"]) == [f"jaina+thrall/2p/{level}/heuristic" for level in ("beginner", "mythic")]
    assert list(chosen.games["cell"].unique()) == list(chosen.summary()["cell"])
    with pytest.raises(lichsim.InputError, match="Did you mean 'heroic'"):
        results.where(difficulty="heroik")
    with pytest.raises(lichsim.InputError, match="no cell meets all"):
        results.where(cell="jaina+thrall/2p/normal/heuristic", difficulty="mythic")

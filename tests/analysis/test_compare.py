import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

import lichsim
from tests.analysis.planted import cell, games_sharing_luck, planted


def two_policies(base, other, **more):
    return planted([cell(base, policy="base"), cell(other, policy="other")], **more)


def test_a_run_against_itself_is_exactly_nothing():
    won = games_sharing_luck(np.random.default_rng(0), [0.3, 0.7], 40)
    row = two_policies(*won).compare(baseline=two_policies(*won)).iloc[0]
    assert list(row[["difference", "ci_low", "ci_high", "flipped_to_win", "flipped_to_loss"]]) == [0] * 5
    assert row["verdict"] == "same"


def test_a_few_equal_games_do_not_prove_two_policies_the_same():
    few, many = (two_policies(*[[0, 1] * pairs] * 2).compare("policy").iloc[0] for pairs in (20, 1000))
    assert (few["difference"], few["verdict"], many["verdict"]) == (0, "undecided", "same")
    assert few["ci_high"] == pytest.approx(3 / 40, rel=0.05)


def test_one_game_decides_nothing():
    row = two_policies([0], [1]).compare("policy").iloc[0]
    assert (row["ci_low"], row["ci_high"], row["verdict"]) == (-1, 1, "undecided")


def test_flips_are_counted_and_listed_on_the_games_that_both_played():
    results = two_policies([1, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 1, 1])
    row = results.compare("policy").iloc[0]
    assert list(row[["games", "baseline_rate", "win_rate", "flipped_to_win", "flipped_to_loss"]]) == [5, 0.4, 0.6, 2, 1]
    flipped = results.compare("policy", flipped=True)
    assert (list(flipped["game_index"]), list(flipped["won"])) == ([1, 2, 3], [True, True, False])
    assert results.compare("policy", baseline="Oth")["difference"].item() == -0.2


def test_a_pooled_difference_agrees_with_statsmodels():
    won = games_sharing_luck(np.random.default_rng(1), [0.3, 0.35, 0.6, 0.62], 8000)
    results = planted(cell(row, difficulty=str(n // 2), policy=str(n % 2)) for n, row in enumerate(won))
    design = np.column_stack([np.repeat([0, 1, 0, 1], 8000), np.ones(won.size)])
    fit = OLS(won.ravel() * 1.0, design).fit(cov_type="cluster", cov_kwds={"groups": np.tile(np.arange(8000), 4)})
    row = results.compare("policy").iloc[0]
    assert list(row[["difference", "ci_low", "ci_high"]]) == pytest.approx(
        [fit.params[0], *fit.conf_int()[0]], abs=1e-5
    )


@pytest.mark.parametrize(
    ("rates", "games", "shared", "most"),
    [([0.5, 0.55], 300, 0.8, 0.97), ([0.3, 0.35, 0.8, 0.85], 200, 0.6, 0.97), ([0.01, 0.06], 40, 0.9, 1)],
)
def test_intervals_cover_a_planted_effect(rates, games, shared, most, effort):
    rng = np.random.default_rng(2)
    results = planted(
        cell(won, difficulty=str(number // 2), policy=str(number % 2), variant=str(run))
        for run in effort.runs(500)
        for number, won in enumerate(games_sharing_luck(rng, rates, games, shared))
    )
    assert effort.covers(results.compare("policy", within="variant"), 0.05, 0.93, most)


def test_player_counts_pool_their_lineups_and_have_no_flips():
    results = planted([cell([1] * 9, "ab"), cell([0] * 9, "ac"), cell([1] * 9, "abc")])
    row = results.compare("players").iloc[0]
    assert (row["players"], row["baseline"], row["difference"], row.isna()["flipped_to_win"]) == (3, 2, 0.5, True)
    with pytest.raises(lichsim.InputError, match="not paired one to one"):
        results.compare("players", flipped=True)


def test_cells_without_a_counterpart_do_not_tilt_a_comparison(caplog):
    results = planted([cell([1] * 9, difficulty="easy"), cell([0] * 9), cell([0] * 9, policy="q")])
    assert results.compare("policy")["difference"].item() == 0
    assert "no counterpart" in caplog.text


def test_a_second_difference_between_the_sides_is_told(caplog):
    planted([cell([1] * 9, difficulty="easy"), cell([0] * 9, policy="q")]).compare("difficulty")
    assert "differ in policy too" in caplog.text


def test_folders_of_different_seeds_are_not_paired(caplog):
    row = planted([cell([1, 0] * 50)], seed=1).compare(baseline=planted([cell([1, 0] * 20)])).iloc[0]
    assert (row["games"], row.isna()["flipped_to_win"]) == (100, True)
    assert "different seeds" in caplog.text


def test_a_column_that_varies_by_game_is_compared_within_cells(caplog):
    easy = cell([1] * 100, difficulty="easy", defeats=[0] * 90 + [1] * 10)
    hard = cell([0] * 100, difficulty="hard", defeats=[0] * 10 + [1] * 90)
    assert planted([easy, hard]).compare("defeats")["difference"].item() == 0
    assert "without causing it" in caplog.text


def test_fixed_orders_of_play_can_be_compared():
    results = planted([cell([1, 0] * 5, "ab", seats=["a+b"] * 10), cell([1] * 10, "ba", seats=["b+a"] * 10)])
    assert results.compare("seats", "b,a")["difference"].item() == -0.5


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "differ in: policy"),
        ({"by": "difficulty"}, "all these games have difficulty = normal"),
        ({"by": "polcy"}, "Did you mean 'policy'"),
        ({"by": "policy", "baseline": "third"}, "Choose from: base, other"),
        ({"by": "policy", "within": "policy"}, "both compared and split"),
        ({"by": "policy", "margin": 2}, "margin: 2 is too large"),
    ],
)
def test_a_wrong_request_is_explained(asked, message):
    with pytest.raises(lichsim.InputError, match=message):
        two_policies([0, 1], [1, 1]).compare(**asked)
